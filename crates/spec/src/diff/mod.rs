//! What changed in the specifications since a git revision. `docs/diff.md` gives the rules.
//!
//! Both versions are typed into one program. `items` lists what each specifies, and `pairing` says
//! which old name is which new one. An item whose tokens differ is left to the verifier.

mod compare;
mod errors;
mod excerpt;
mod items;
mod laws;
mod output;
mod pairing;
mod projects;
mod proof;
mod revision;
mod tokens;
mod trust;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use indexmap::IndexMap;
use rayon::prelude::*;
use refrain_driver::{Options, Project, Report, Status, Versions, with_workers};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};

use compare::Comparer;
pub use errors::Error;
use items::Items;
use pairing::Pairing;
use projects::Projects;
use proof::Claims;

#[derive(Default)]
pub struct Diff {
    pub revision: String,
    pub changes: Vec<Change>,
    pub trust: Vec<Trust>,
    /// Why a project could not be compared.
    pub problems: Vec<String>,
    pub notes: Vec<String>,
    /// Of each new project that is not a well-formed program, or that met a fault in Refrain.
    pub invalid: Vec<Report>,
}

/// An item whose specification is not what it was.
#[derive(Serialize)]
pub struct Change {
    pub name: String,
    pub kind: &'static str,
    #[serde(rename = "change")]
    pub verdict: Verdict,
    /// Whether nothing is lost.
    pub ok: bool,
    pub old: Option<Excerpt>,
    pub new: Option<Excerpt>,
    pub reasons: Vec<String>,
    pub witnesses: Vec<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Weaker,
    Incomparable,
    /// Not shown to be at least as strong.
    Unknown,
    Removed,
    Stronger,
    Equivalent,
    Added,
}

#[derive(Serialize)]
pub struct Excerpt {
    pub file: String,
    pub line: u32,
    pub text: String,
}

/// Values that one version allows and the other does not, as a run of both has shown.
#[derive(Serialize)]
pub struct Witness {
    pub allowed_by: Age,
    /// Arguments or fields in source syntax, by name.
    #[serde(serialize_with = "as_object")]
    pub values: IndexMap<String, String>,
    pub result: Option<String>,
    /// The part of the other version that is false.
    pub condition: Option<String>,
    /// The case of its `[@@raises]` that applies, if the other version rules that exception out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raises: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Age {
    Old,
    New,
}

/// Something that is no longer proved, or that is newly taken on trust.
#[derive(Serialize)]
pub struct Trust {
    pub kind: TrustKind,
    pub name: String,
    pub place: Option<Excerpt>,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TrustKind {
    Assume,
    Axiom,
    /// A `val` with no implementation.
    Interface,
    /// A line of `trusted` in the manifest.
    Entry,
    Status,
}

fn as_object<S: Serializer>(values: &IndexMap<String, String>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_map(values)
}

impl Age {
    fn other(self) -> Age {
        if self == Age::Old { Age::New } else { Age::Old }
    }
}

impl Diff {
    /// Compares the projects at these paths, as `check` finds them, with what was there before.
    pub fn since(
        revision: &str,
        paths: &[PathBuf],
        options: Options,
        jobs: Option<NonZeroUsize>,
    ) -> Result<Diff, Error> {
        let found = Projects::find(revision, paths)?;
        let mut diff =
            Diff { revision: revision.to_owned(), notes: found.notes, ..Diff::default() };
        let all: Vec<Project> = found.pairs.iter().map(|(_, new)| new.clone()).collect();
        with_workers(jobs, &all, || {
            found.pairs.iter().for_each(|(old, new)| diff.compare(old, new, options))
        })?;

        let scratch = format!("{}/", found.revision.old(&found.revision.repository).display());
        let old_files = diff.changes.iter_mut().filter_map(|it| Some(&mut it.old.as_mut()?.file));
        old_files.chain(&mut diff.problems).for_each(|text| *text = text.replace(&scratch, ""));
        Ok(diff)
    }

    /// Whether everything is shown to be at least as strong as it was.
    pub fn is_ok(&self) -> bool {
        self.changes.iter().all(|change| change.ok)
            && self.trust.is_empty()
            && self.problems.is_empty()
    }

    fn compare(&mut self, old: &Project, new: &Project, options: Options) {
        let mut versions = Versions::new(old, new, options);
        let Report { crashes, definitions, .. } = &versions.report;
        if !versions.new.errors.is_empty()
            || !crashes.is_empty()
            || definitions.iter().any(|it| it.status == Status::Invalid)
        {
            self.problems.push("the new version does not check, so it is not compared".into());
            return self.invalid.push(versions.report);
        }
        if let Some(error) = versions.old.errors.first() {
            let at = excerpt::at(&versions, error.span);
            self.problems.push(format!(
                "the old version has an error, so what it specified is not all known: {}:{}: {}",
                at.file, at.line, error.message
            ));
        }

        let items = Items::new(&versions);
        let mut pairing = Pairing::new(&versions, &items);
        proof::equate_helpers(&mut versions, &mut pairing);
        self.trust.extend(trust::new_entries(old, new));
        self.trust.extend(trust::lost_implementations(&versions));
        self.trust.extend(trust::new_assumptions(&versions, &mut pairing));

        // A dependency's module matters only while something uses it.
        let in_use = old.roots().chain(versions.new.files.iter().map(|(_, module)| &**module));
        let in_use: FxHashSet<&str> = in_use.collect();
        let is_retired =
            |path: &str| !path.match_indices('.').any(|(end, _)| in_use.contains(&path[..end]));
        let mut claims = Claims::default();
        let cases = Comparer {
            versions: &versions,
            items: &items,
            pairing: &mut pairing,
            claims: &mut claims,
            takers: None,
        }
        .cases(is_retired);
        claims.state(&mut versions, &pairing);
        versions.with_verifier(|verifier| {
            let answer = |inquiry: &_| claims.answer(inquiry, &versions, verifier);
            self.changes.par_extend(cases.into_par_iter().map(|case| case.decide(answer)));
            self.trust.extend(trust::fallen(&versions, verifier));
        });
    }
}
