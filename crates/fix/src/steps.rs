//! Adding steps to a proof: calls of lemmas, and the inductions that the search has found.

use refrain_diagnostics::{Kind, Span};
use refrain_ir::{DefId, DefinitionKind};
use refrain_syntax::ast::ItemKind;
use refrain_verify::{Adviser, ProofStep, WrittenProof};

use crate::layout::{end_of, hanging, start_of};
use crate::{Context, Edit, Fault, Fix, FixKind, Suggestion};

/// After these a sequence needs no parentheses.
const BEFORE_SEQUENCE: [&str; 8] = ["=", "->", "in", ";", "do", "try", "begin", "("];

impl Context<'_> {
    pub(crate) fn lemma_calls(self, fault: Fault) -> Option<Suggestion> {
        // No lemma proves what a run has broken.
        (self.diagnostics[fault.index].kind() != Kind::Refuted).then_some(())?;
        let step = self.advise(fault.definition, |adviser| adviser.lemma_calls(fault.site))?;
        let edits = self.step(&step);
        let is_mended = self.trial(&edits, None)?.mends(fault);
        is_mended.then_some(Suggestion { code: step.code, edits })
    }

    /// Ghost code, so that the program runs as it did.
    fn step(self, ProofStep { before, code }: &ProofStep) -> Vec<Edit> {
        let margin = self.margin(*before);
        let ghost = match code.contains('\n') {
            true => hanging(&format!("ghost_ (\n  {})", hanging(code, "  ")), margin),
            false => format!("ghost_ ({code})"),
        };
        if self.text(*before) == "()" {
            return vec![self.edit(*before, ghost)];
        }
        let gap = if self.starts_line(*before) { format!("\n{margin}") } else { " ".into() };
        match self.follows(*before, &BEFORE_SEQUENCE) {
            true => vec![self.edit(start_of(*before), format!("{ghost};{gap}"))],
            false => vec![
                self.edit(start_of(*before), format!("({ghost};{gap}")),
                self.edit(end_of(*before), ")"),
            ],
        }
    }

    pub(crate) fn written_proof(self, definition: DefId) -> Option<Fix> {
        let program = &self.analysis.program;
        let mut used = program.all_dependencies(definition);
        used.any(|id| matches!(program[id].kind, DefinitionKind::Recursive(_))).then_some(())?;
        let WrittenProof { lemmas, steps, recursion } =
            self.advise(definition, |it: &mut Adviser| it.written_proof())?;

        let whole = program[definition].span;
        let items = self.structure_at(whole).items;
        let item = items.iter().find(|item| item.span.contains(start_of(whole)))?;
        let margin = self.margin(item.span);
        let mut edits: Vec<_> = steps.iter().flat_map(|step| self.step(step)).collect();
        if !lemmas.is_empty() {
            let text = hanging(&(lemmas.join("\n\n") + "\n\n"), margin) + margin;
            edits.push(self.edit(self.above_comment(item.span), text));
        }
        if let (Some((body, code)), ItemKind::Let(group)) = (recursion, &item.kind) {
            let header = Span { end: body.start, ..item.span };
            if !group.recursive {
                let keyword = Span { end: header.start + "let".len() as u32, ..header };
                edits.push(self.edit(end_of(keyword), " rec"));
            }
            let start = header.start + self.text(header).trim_end().len() as u32;
            edits.push(self.edit(Span { start, ..body }, hanging(&format!("\n{code}"), margin)));
        }
        let is_proved = self.trial(&edits, None)?.holds_as_written(definition);
        is_proved.then(|| {
            Fix::new(FixKind::Proof, "Write out the proof by induction".into(), edits, None)
        })
    }
}
