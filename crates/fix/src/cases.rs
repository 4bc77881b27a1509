//! Adding the cases that a `match` lacks.

use refrain_diagnostics::Span;
use refrain_ide::HOLE;
use refrain_ir::{Case, DefId, ExprId, ExprKind, Node, Program};

use crate::layout::{end_of, start_of};
use crate::uncovered::uncovered;
use crate::{Context, Fix, FixKind};

impl Context<'_> {
    pub(crate) fn missing_cases(self, at: Span) -> Option<Fix> {
        let program = &self.analysis.program;
        let definition = self.definition_at(at)?;
        let written = |&(span, _): &(Span, _)| {
            let code =
                self.text(span).trim_start_matches('(').trim_start_matches("begin").trim_start();
            span.touches(at) && (code.starts_with("match") || code.starts_with("function"))
        };
        let (whole, cases) = partial_matches(program, definition)
            .filter(written)
            .min_by_key(|it| it.0.range().len())?;
        let patterns: Vec<_> =
            cases.iter().filter(|it| it.guard.is_none()).map(|it| it.pattern).collect();
        let missing = uncovered(program, &self.analysis.sources, &patterns)?;

        let (last, mut edits) = (cases.last()?, Vec::new());
        let (pattern, body) = (program[last.pattern].span, program[last.body].span);
        let is_one_line = !self.text(whole).contains('\n');
        let gap = if is_one_line { " ".into() } else { format!("\n{}", self.margin(pattern)) };
        let text: String = missing.iter().map(|it| format!("{gap}| {it} -> {HOLE}")).collect();
        if ends_in_cases(program, last.body) {
            edits.push(self.edit(start_of(body), "("));
            edits.push(self.edit(end_of(body), ")"));
        }
        edits.push(self.edit(self.after_comment(body), text));

        let trial = self.trial(&edits, None)?;
        let after = Context { analysis: &trial.after, ..self };
        let edited = after.definition_at(trial.moved(whole)?)?;
        let count = |program, definition| partial_matches(program, definition).count();
        (count(&trial.after.program, edited) < count(program, definition)).then_some(())?;
        let title = match &missing[..] {
            [only] => format!("Add the missing case `{only}`"),
            _ => format!("Add the {} missing cases", missing.len()),
        };
        let solves = self.diagnostics.iter().position(|it| it.span == whole);
        Some(Fix::new(FixKind::Cases, title, edits, solves))
    }
}

fn partial_matches(program: &Program, definition: DefId) -> impl Iterator<Item = (Span, &[Case])> {
    program.descendants(Node::Definition(definition)).filter_map(|node| match node {
        Node::Expr(id)
            if let ExprKind::Match { cases, exhaustive: false, .. } = &program[id].kind =>
        {
            Some((program[id].span, &cases[..]))
        }
        _ => None,
    })
}

/// Whether a case that is written after it would become one of its own.
fn ends_in_cases(program: &Program, body: ExprId) -> bool {
    program.descendants(Node::Expr(body)).any(|node| {
        let Node::Expr(id) = node else { return false };
        let cases = match &program[id].kind {
            ExprKind::Match { cases, handlers, .. } => [&cases[..], handlers].concat(),
            ExprKind::Try { handlers, .. } => handlers.clone(),
            _ => return false,
        };
        cases.iter().any(|case| program[case.body].span.end == program[body].span.end)
    })
}
