//! Finding weak specifications: other code that behaves differently, and verifies all the same.
//!
//! `survey` picks the functions, `bodies` writes other code for them, and `trial` runs it and then
//! proves it. Nothing is reported without both a run and a proof.

mod bodies;
mod counterpart;
mod output;
mod runs;
mod slips;
mod survey;
mod trial;

use std::slice;

use itertools::Itertools;
use rayon::prelude::*;
use refrain_diagnostics::Span;
use refrain_driver::{Analysis, Options, Project, Report};
use refrain_ide::Edit;
use refrain_ir::VarId;
use serde::Serialize;

pub use self::slips::slips;
use self::{
    counterpart::Counterparts, runs::Difference, survey::Function, survey::Survey, trial::Bench,
};

/// How many ways to make all the operations of a module trivial are tried.
const MOST_COMBINATIONS: usize = 64;

#[derive(Default, Serialize)]
pub struct Audit {
    pub functions: Vec<Audited>,
}

/// A function, or all the operations of a module at once.
#[derive(Default, Serialize)]
pub struct Audited {
    pub name: String,
    pub file: String,
    pub line: i64,
    /// How many other bodies were tried.
    pub tried: usize,
    pub trivial: Vec<Survivor>,
    /// Looked for only if no trivial body passes.
    pub mutants: Vec<Survivor>,
    /// It is not total, so a body that never returns passes. No postcondition can mend that.
    pub need_not_return: bool,
    /// Why it is not audited.
    pub skipped: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Survivor {
    /// The whole of a trivial body, or the changed lines of a mutant.
    pub code: String,
    pub line: i64,
    #[serde(flatten)]
    pub difference: Difference,
}

impl Audit {
    pub fn is_clean(&self) -> bool {
        self.functions.iter().all(|it| it.trivial.is_empty() && it.mutants.is_empty())
    }
}

/// Checks each project, and audits what verifies. Call it inside a pool of workers.
pub fn audit(projects: &[Project], options: Options, with_mutants: bool) -> (Audit, Vec<Report>) {
    // With a review to come, an analysis remembers its proofs for the edits that are tried.
    let options = Options { review: Some(refrain_fix::add_help), ..options };
    let audit = |project| {
        let written = Analysis::new(project, options);
        let report = written.check(options);
        let applied = written.with_instances();
        let analysis = applied.as_ref().unwrap_or(&written);
        let (survey, originals) = (Survey::of(analysis), Counterparts::new(analysis, &written));
        (Auditor { analysis, written: &written, originals, survey, with_mutants }.all(), report)
    };
    let (functions, reports): (Vec<_>, _) = projects.par_iter().map(audit).unzip();
    let functions = functions.into_iter().flatten();
    let functions = functions.unique_by(|it| (it.file.clone(), it.line, it.name.clone())).collect();
    (Audit { functions }, reports)
}

struct Auditor<'a> {
    /// The program with its functors applied, so that they can be run.
    analysis: &'a Analysis,
    written: &'a Analysis,
    originals: Counterparts<'a>,
    survey: Survey<'a>,
    with_mutants: bool,
}

impl Auditor<'_> {
    fn all(&self) -> Vec<Audited> {
        let is_subject =
            |it: &&Function| self.survey.is_specified(it) && self.originals.var(it.var).is_some();
        let subjects: Vec<_> = self.survey.functions.iter().filter(is_subject).collect();
        let mut found: Vec<_> = subjects.par_iter().map(|it| self.alone(it)).collect();
        let exported = subjects.iter().copied().filter(|it| !it.views.is_empty());
        let modules = exported.clone().map(|it| it.module).unique();
        for module in modules {
            let operations: Vec<_> = exported.clone().filter(|it| it.module == module).collect();
            found.extend((operations.len() > 1).then(|| self.together(&operations)).flatten());
        }
        found.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        found
    }

    fn alone(&self, function: &Function) -> Audited {
        let program = &self.analysis.program;
        let mut audited = self.blank(&[function]);
        let bench = match Bench::new(self.analysis, &self.survey, &[function]) {
            Ok(bench) => bench,
            Err(why) => return Audited { skipped: Some(why), ..audited },
        };
        let line = audited.line;
        let whole = |body: &bodies::Body, may_not_return| {
            let difference = bench.survives(slice::from_ref(&body.edit), may_not_return)?;
            Some(Survivor { code: body.code.clone(), line, difference })
        };
        let trivial = bodies::trivial(program, function);
        audited.tried = trivial.len();
        audited.trivial = trivial.par_iter().filter_map(|body| whole(body, false)).collect();
        if self.with_mutants && audited.trivial.is_empty() {
            let mutants = bodies::mutants(self.analysis, function);
            let mutant = |edit: &Edit| {
                let difference = bench.survives(slice::from_ref(edit), false)?;
                let line = self.line(function, edit.span);
                Some(Survivor { code: self.changed_lines(edit), line, difference })
            };
            audited.tried += mutants.len();
            audited.mutants = mutants.par_iter().filter_map(mutant).collect();
        }
        // Callers know that a function is total, unless a signature keeps that from them.
        let is_total = |var: VarId| self.analysis.modes().conditions(var).is_some();
        let is_concealed = !function.views.iter().copied().all(is_total);
        if is_concealed || !is_total(function.var) {
            let bodies = [bodies::RAISING, bodies::ENDLESS].into_iter();
            let survivor = bodies
                .inspect(|_| audited.tried += 1)
                .find_map(|code| whole(&bodies::just(program, function, code, None), true));
            match is_total(function.var) {
                true => audited.trivial.extend(survivor),
                false => audited.need_not_return = survivor.is_some(),
            }
        }
        audited
    }

    fn together(&self, operations: &[&Function]) -> Option<Audited> {
        let program = &self.analysis.program;
        let choices = operations.iter().map(|&it| (it, bodies::trivial(program, it)));
        let (operations, choices): (Vec<_>, Vec<_>) =
            choices.filter(|(_, bodies)| !bodies.is_empty()).unzip();
        (operations.len() > 1).then_some(())?;
        let bench = Bench::new(self.analysis, &self.survey, &operations).ok()?;
        let mut audited = self.blank(&operations);
        // The earlier a body is in its list the plainer it is, so low sums of positions come first.
        let mut combinations = vec![Vec::new()];
        for bodies in &choices {
            let longer = combinations.into_iter().cartesian_product(0..bodies.len());
            let longer = longer.map(|(picks, next): (Vec<usize>, _)| [picks, vec![next]].concat());
            let longer = longer.sorted_by_key(|picks| picks.iter().sum::<usize>());
            combinations = longer.take(MOST_COMBINATIONS).collect();
        }
        let survivor = combinations.par_iter().find_map_first(|picks| {
            let bodies = picks.iter().zip(&choices).map(|(&pick, bodies)| &bodies[pick]);
            let edits: Vec<_> = bodies.clone().map(|it| it.edit.clone()).collect();
            let difference = bench.survives(&edits, false)?;
            let names = operations.iter().map(|it| self.analysis.sources.text(it.span));
            let code =
                names.zip(bodies).map(|(name, it)| format!("let {name} = {}", it.code)).join("\n");
            Some(Survivor { code, line: audited.line, difference })
        });
        audited.tried = combinations.len();
        audited.trivial.extend(survivor);
        Some(audited)
    }

    fn blank(&self, functions: &[&Function]) -> Audited {
        let (program, first) = (&self.analysis.program, functions[0]);
        let name = |it: &&Function| {
            let mut names = program[it.definition].names.iter();
            let listed = names.find(|(_, span)| *span == it.span);
            listed.map_or(&program[it.var].name, |(name, _)| name)
        };
        Audited {
            name: functions.iter().map(name).join(", "),
            file: self.analysis.sources[first.span.file].name.to_string(),
            line: self.line(first, first.span),
            ..Audited::default()
        }
    }

    /// The line of a place in a function, in the text that the user wrote.
    fn line(&self, function: &Function, place: Span) -> i64 {
        let line = |analysis: &Analysis, span| analysis.sources.start(span).line as i64;
        let original = self.originals.var(function.var).expect("a subject is written");
        line(self.written, self.written.program[original].span) + line(self.analysis, place)
            - line(self.analysis, function.span)
    }

    fn changed_lines(&self, Edit { span, text }: &Edit) -> String {
        let source = &self.analysis.sources[span.file].text;
        let before = source[..span.start as usize].rsplit('\n').next().unwrap_or_default();
        let after = source[span.end as usize..].lines().next().unwrap_or_default();
        format!("{before}{text}{after}").trim().to_owned()
    }
}
