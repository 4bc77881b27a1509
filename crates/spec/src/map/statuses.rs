//! The status of a name as its clients must see it, and of a stretch of source.

use refrain_diagnostics::Span;
use refrain_driver::{Analysis, Report, Status, badness};
use refrain_ir::{DefId, ExprKind, Hidden, Program, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Statuses<'a> {
    analysis: &'a Analysis,
    /// The report has the last word on a name.
    reported: FxHashMap<(&'a str, Span), Status>,
    /// The user's definitions that are no copies, in order of position.
    written: Vec<(Span, DefId)>,
}

pub fn worst(statuses: impl IntoIterator<Item = Status>) -> Option<Status> {
    statuses.into_iter().max_by_key(|&status| badness(status))
}

pub fn holds(status: Status) -> bool {
    badness(status) <= badness(Status::Trusted)
}

impl<'a> Statuses<'a> {
    pub fn new(analysis: &'a Analysis, report: &'a Report) -> Statuses<'a> {
        let reported = report.definitions.iter().map(|it| ((it.name.as_str(), it.span), it.status));
        let mut written: Vec<_> = analysis.written().map(|(id, it)| (it.span, id)).collect();
        written.sort();
        Statuses { analysis, reported: reported.collect(), written }
    }

    /// Of a definition and all that it stands for: the code behind a `val`, the original of a copy.
    /// So a `val` whose code is refuted is refuted, where the verifier only calls it blocked.
    pub fn of(&self, id: DefId) -> Status {
        let program = &self.analysis.program;
        let (mut pending, mut seen, mut all) = (vec![id], FxHashSet::default(), Vec::new());
        while let Some(id) = pending.pop() {
            all.extend(self.own(id));
            let next = program[id].original.into_iter().chain(behind(program, id));
            pending.extend(next.filter(|&id| seen.insert(id)));
        }
        worst(all).unwrap_or(Status::Proved)
    }

    /// The user's definitions that start in a span.
    pub fn written_in(&self, span: Span) -> impl Iterator<Item = DefId> {
        let first =
            self.written.partition_point(|it| (it.0.file, it.0.start) < (span.file, span.start));
        let inside = move |it: &&(Span, DefId)| it.0.file == span.file && it.0.start <= span.end;
        self.written[first..].iter().take_while(inside).map(|it| it.1)
    }

    pub fn within(&self, span: Span) -> Option<Status> {
        worst(self.written_in(span).filter_map(|id| self.own(id)))
    }

    /// The tests prove the library, so it has a verdict only where the user's code needed one.
    pub fn own(&self, id: DefId) -> Option<Status> {
        let definition = &self.analysis.program[id];
        let names = definition.names.iter();
        let reported = names.filter_map(|(name, span)| self.reported.get(&(name.as_str(), *span)));
        let verdict = self.analysis.verdict(id).map(|verdict| verdict.status);
        let after_a_crash = (!definition.library).then_some(Status::Invalid);
        worst(verdict.or(after_a_crash).into_iter().chain(reported.copied()))
    }
}

/// The definition that a `val`, or the check of one, is another name for.
pub fn behind(program: &Program, id: DefId) -> Option<DefId> {
    program[var_behind(program, id)?].definition
}

pub fn var_behind(program: &Program, id: DefId) -> Option<VarId> {
    let value = program[id].bindings().first()?.value;
    let named = match program[value].kind {
        ExprKind::Hidden(Hidden::Sealed(named)) => named,
        _ if program[id].is_inclusion => value,
        _ => return None,
    };
    program.variable(named)
}
