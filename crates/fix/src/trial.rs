//! Checking the program that some edits would give.

use refrain_diagnostics::{Diagnostic, Span};
use refrain_driver::{Analysis, Status};
use refrain_ir::DefId;
use refrain_verify::{Adviser, Verifier};

use crate::{Context, Edit, Fault, NewFile};

pub(crate) struct Trial<'a> {
    context: Context<'a>,
    edits: &'a [Edit],
    pub after: Analysis,
}

/// The program after some edits, unless they add a syntax or type error.
pub fn edited(before: &Analysis, edits: &[Edit], new_file: Option<&NewFile>) -> Option<Analysis> {
    let mut in_order = edits.to_vec();
    in_order.sort_by_key(|edit| edit.span);
    let mut texts = refrain_ide::apply(before, &in_order);
    texts.extend(new_file.map(|it| (it.path.clone(), it.text.clone())));
    let after = before.edited(&texts);
    let is_no_worse = error_count(&after.diagnostics) <= error_count(&before.diagnostics);
    (after.crash.is_none() && is_no_worse).then_some(after)
}

impl<'a> Context<'a> {
    pub(crate) fn trial(self, edits: &'a [Edit], new_file: Option<&NewFile>) -> Option<Trial<'a>> {
        Some(Trial { context: self, edits, after: edited(self.analysis, edits, new_file)? })
    }

    pub(crate) fn advise<T>(
        self,
        definition: DefId,
        ask: impl FnOnce(&mut Adviser) -> Option<T>,
    ) -> Option<T> {
        // Nothing would make it hold, and the errors of the others would be looked for again.
        let program = &self.analysis.program;
        let has_error = |id: DefId| {
            self.diagnostics.iter().any(|it| it.is_error() && program[id].span.contains(it.span))
        };
        (!program.all_dependencies(definition).skip(1).any(has_error)).then_some(())?;
        let ask = |verifier: &Verifier| ask(&mut Adviser::new(verifier, definition)?);
        self.analysis.with_verifier(self.cancel, false, ask)?
    }
}

pub(crate) fn error_count(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().filter(|it| it.is_error()).count()
}

impl Trial<'_> {
    /// Where a span lies after the edits. It takes in what is inserted at its ends.
    pub fn moved(&self, span: Span) -> Option<Span> {
        let shifted = |offset: u32, is_before: &dyn Fn(Span) -> bool| {
            let earlier =
                self.edits.iter().filter(|it| it.span.file == span.file && is_before(it.span));
            earlier.fold(offset, |at, it| at + it.text.len() as u32 - (it.span.end - it.span.start))
        };
        Some(Span {
            file: self.after.file(self.context.analysis.path(span.file)?)?,
            start: shifted(span.start, &|edit| edit.start < span.start),
            end: shifted(span.end, &|edit| edit.end <= span.end),
        })
    }

    /// What a definition has become: itself, any lemma put in front, and its check against a `val`.
    fn successors(&self, definition: DefId) -> Option<Vec<DefId>> {
        let whole = self.moved(self.context.analysis.program[definition].span)?;
        let inside = self.after.program.definitions().filter(|(_, it)| {
            let mut places = it.names.iter().map(|(_, span)| *span).chain([it.span]);
            it.original.is_none() && places.any(|place| whole.contains(place))
        });
        Some(inside.map(|(id, _)| id).collect::<Vec<_>>()).filter(|ids| !ids.is_empty())
    }

    fn judge(&self, definition: DefId, test: impl Fn(&Verifier, DefId) -> bool) -> bool {
        let all = |ids: Vec<DefId>| {
            let passes = |verifier: &Verifier| ids.iter().all(|&id| test(verifier, id));
            self.after.with_verifier(self.context.cancel, false, passes)
        };
        self.successors(definition).and_then(all) == Some(true)
    }

    /// A verdict would look for a counterexample if there were no proof, so a proof is asked for first.
    pub fn holds(&self, definition: DefId) -> bool {
        self.judge(definition, |verifier, id| {
            Adviser::new(verifier, id).is_some_and(|mut it| it.holds_quickly())
                && holds(verifier, id)
        })
    }

    /// Whether it holds, and neither it nor a definition that the edits add needs the search.
    pub fn holds_as_written(&self, definition: DefId) -> bool {
        self.judge(definition, |verifier, id| {
            let used = self.after.program.all_dependencies(id);
            let mut new =
                used.filter(|&used| used == id || self.is_new(self.after.program[used].span));
            new.all(|id| Adviser::new(verifier, id).is_some_and(|mut it| it.holds_without_search()))
                && holds(verifier, id)
        })
    }

    fn is_new(&self, span: Span) -> bool {
        self.edits.iter().any(|edit| self.moved(edit.span).is_some_and(|it| it.contains(span)))
    }

    /// Whether the error is gone, with none in its place. Others of the definition may remain.
    pub fn mends(&self, fault: Fault) -> bool {
        let others =
            self.context.faults(fault.definition).into_iter().filter(|it| it.index != fault.index);
        let others: Vec<_> = others.filter_map(|it| self.moved(it.site)).collect();
        self.judge(fault.definition, |verifier, id| {
            let errors: Vec<_> =
                verifier.verdict(id).diagnostics.iter().filter(|it| it.is_error()).collect();
            let is_old = |error: &&Diagnostic| {
                crate::is_of_proof(error)
                    && others.iter().any(|it| it.contains(error.span) && it.end == error.span.end)
            };
            holds(verifier, id) || !errors.is_empty() && errors.iter().all(is_old)
        })
    }
}

fn holds(verifier: &Verifier, definition: DefId) -> bool {
    matches!(verifier.verdict(definition).status, Status::Proved | Status::Tested | Status::Trusted)
}
