//! The warnings for what nothing reaches.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::{ExprId, ExprKind, VarId};

use super::Reporter;
use crate::symbolic::Place;

const VACUOUS: Code = Code(Kind::Unproved, 5);
const DEAD_CODE: Code = Code(Kind::Unproved, 6);
const EMPTY_TYPE: Code = Code(Kind::Unproved, 7);
const STUB: Code = Code(Kind::Unproved, 8);

impl Reporter<'_> {
    pub fn unreached(&self, place: Place) -> Diagnostic {
        let program = self.program;
        match place {
            Place::Entry(function, _) => {
                let (name, span) = (self.name(Some(function)), program[function].span);
                Diagnostic::warning(VACUOUS, span, format!("{name} can never be called")).label(
                    span,
                    "no arguments meet all its preconditions, so its proof says nothing",
                )
            }
            Place::Branch { fork, code } => self.dead_branch(fork, code),
            Place::After { call, code } => {
                Diagnostic::warning(DEAD_CODE, program[code].span, "this code is never reached")
                    .label(program[call].span, "by its contract, this call cannot return")
            }
            Place::Alias(decl) => empty_type(&program[decl].name, program[decl].span),
            Place::Constructor(id) if program[id].name.is_empty() => {
                let record = &program[program[id].owner];
                empty_type(&record.name, record.span)
            }
            Place::Constructor(id) => {
                let (name, span) = (&program[id].name, program[id].span);
                Diagnostic::warning(EMPTY_TYPE, span, format!("`{name}` can never be built"))
                    .label(span, "no values meet the refinements of its fields")
            }
        }
    }

    pub fn stub(&self, var: VarId, code: ExprId) -> Diagnostic {
        let message = format!("{} never gets a value", self.name(Some(var)));
        let span = self.program[code].span;
        Diagnostic::warning(STUB, span, message)
            .label(span, "the program stops here as it starts")
            .help("until this is written out, proofs about it and its users say nothing")
    }

    fn dead_branch(&self, fork: ExprId, code: ExprId) -> Diagnostic {
        let span = |id: ExprId| self.program[id].span;
        let warning = |at, message| Diagnostic::warning(DEAD_CODE, at, message);
        let never_runs = || warning(span(code), "the body of this loop never runs");
        match &self.program[fork].kind {
            ExprKind::If { condition, then, .. } => {
                warning(span(code), "this branch is never taken")
                    .label(span(*condition), format!("this is always {} here", *then != code))
                    .label(span(code), "so this never runs")
                    .help("remove it, or write `unreachable_ ()` to say that it is impossible")
            }
            ExprKind::While { condition, .. } => {
                never_runs().label(span(*condition), "this is always false here")
            }
            ExprKind::For { first, last, .. } => {
                never_runs().label(span(*first).to(span(*last)), "this range is always empty")
            }
            ExprKind::Match { cases, .. }
                if let Some(case) = cases.iter().find(|case| case.body == code) =>
            {
                let pattern = self.program[case.pattern].span;
                let head = case.guard.map_or(pattern, |guard| pattern.to(span(guard)));
                warning(head, "this case is never taken")
                    .label(head, "what is known here, with the cases above, excludes it")
                    .help("remove it, or write `unreachable_ ()` to say that it is impossible")
            }
            _ => warning(span(code), "this code is never reached"),
        }
    }
}

fn empty_type(name: &str, span: Span) -> Diagnostic {
    Diagnostic::warning(EMPTY_TYPE, span, format!("the type `{name}` has no values"))
        .label(span, "nothing meets its refinements, so anything is proved of it")
}
