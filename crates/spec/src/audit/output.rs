//! An audit as text and as JSON.

use itertools::Itertools;
use refrain_driver::Report;
use serde_json::{Value, json};

use super::{Audit, Audited, Survivor};

/// How many survivors of one function the text shows.
const MOST_SHOWN: usize = 3;

impl Audit {
    /// The report of `check`, with the audit beside it.
    pub fn to_json(&self, reports: &[Report]) -> Value {
        let mut json = refrain_driver::to_json(reports);
        let (trivial, mutants) =
            (self.count(|it| it.trivial.len()), self.count(|it| it.mutants.len()));
        json["ok"] = json!(json["ok"] == true && self.is_clean());
        json["audit"] =
            json!({"trivial": trivial, "mutants": mutants, "functions": self.functions});
        json
    }

    pub fn to_text(&self) -> String {
        let findings: String = self.functions.iter().map(Audited::to_text).collect();
        let audited = self.count(|it| usize::from(it.skipped.is_none()));
        let verdict = match self.is_clean() {
            _ if self.functions.is_empty() => {
                return "No function has a specification to audit.\n".into();
            }
            true => "none behaves differently and still verifies".to_owned(),
            false => format!(
                "{} and {} pass",
                counted(self.count(|it| it.trivial.len()), "trivial body", "trivial bodies"),
                counted(self.count(|it| it.mutants.len()), "mutant", "mutants"),
            ),
        };
        format!(
            "{findings}Audited {} with {}: {verdict}.\n",
            counted(audited, "specification", "specifications"),
            counted(self.count(|it| it.tried), "other body", "other bodies"),
        )
    }

    fn count(&self, each: fn(&Audited) -> usize) -> usize {
        self.functions.iter().map(each).sum()
    }
}

impl Audited {
    fn to_text(&self) -> String {
        let Audited { name, file, line, .. } = self;
        let trivial = self.trivial.iter().map(|it| match it.code.contains('\n') {
            true => self.block(it, "these trivial bodies together also meet"),
            false => format!(
                "{file}:{line}: `{}` also meets the specification of `{name}`\n{}",
                it.code,
                it.run()
            ),
        });
        let mutants = self.mutants.iter().map(|it| self.block(it, "this mutant also meets"));
        let mut paragraphs: Vec<_> = trivial.chain(mutants).collect();
        if let more @ 1.. = paragraphs.len().saturating_sub(MOST_SHOWN) {
            paragraphs.truncate(MOST_SHOWN);
            paragraphs.push(format!(
                "{file}:{line}: and {more} more for `{name}`, which `--json` lists\n"
            ));
        }
        let partial = "is not total, so a body that never returns meets its specification";
        let notes = self.skipped.map(|why| format!("is not audited: {why}"));
        let notes = notes.into_iter().chain(self.need_not_return.then(|| partial.to_owned()));
        paragraphs.extend(notes.map(|note| format!("{file}:{line}: note: `{name}` {note}\n")));
        paragraphs.into_iter().map(|it| it + "\n").collect()
    }

    fn block(&self, survivor: &Survivor, claim: &str) -> String {
        let Audited { name, file, .. } = self;
        let code = survivor.code.lines().map(|line| format!("    {line}")).join("\n");
        let (line, run) = (survivor.line, survivor.run());
        format!("{file}:{line}: {claim} the specification of `{name}`\n{code}\n{run}")
    }
}

impl Survivor {
    fn run(&self) -> String {
        let super::Difference { call, before, after } = &self.difference;
        format!("  `{call}` {before}; with that code it {after}\n")
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
