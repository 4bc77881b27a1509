//! What a function with no `[@@raises]` may raise, as far as its code shows with no proof.

use refrain_driver::Analysis;
use refrain_ir::{Shape, VarId};
use refrain_modes::Summaries;

pub struct Inference<'a> {
    analysis: &'a Analysis,
    summaries: Summaries<'a>,
}

impl<'a> Inference<'a> {
    pub fn new(analysis: &'a Analysis) -> Inference<'a> {
        Inference { analysis, summaries: Summaries::new(&analysis.program, analysis.modes()) }
    }

    /// In words, with names between backquotes. None if a claim, totality or a `val` has the say.
    pub fn may_raise(&mut self, function: VarId) -> Option<String> {
        let program = &self.analysis.program;
        let binding = program.top_level_binding(function)?;
        let is_total = self.analysis.modes().conditions(function).is_some_and(|needs| {
            binding.modes.total || needs.operations.is_empty() && needs.globals.is_empty()
        });
        if is_total
            || binding.raises.is_some()
            || program.is_hidden(function)
            || program[program[function].definition?].broken
            || !matches!(program[program[function].shape], Shape::Arrow(..))
        {
            return None;
        }
        let summary = self.summaries.of(function);
        if summary.anything {
            return Some("any exception".into());
        }
        let mut parts: Vec<_> =
            summary.exceptions.iter().map(|&it| format!("`{}`", program[it].name)).collect();
        parts.sort();
        parts.extend((!summary.callbacks.is_empty()).then(|| "what its arguments raise".into()));
        Some(if parts.is_empty() { "nothing".into() } else { parts.join(", ") })
    }
}
