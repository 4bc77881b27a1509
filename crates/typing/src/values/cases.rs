//! `match`, `try`, and their cases.

use refrain_diagnostics::Span;
use refrain_ir::{Case, ExprId, ExprKind, Scalar, ShapeId};
use refrain_syntax::ast::{self, PatternKind};

use super::pattern::Binders;
use crate::errors;
use crate::typer::{Checked, Typer};

/// The alternatives at the top of a pattern, each with whether it is an `exception` pattern.
fn top_alternatives(pattern: &ast::Pattern) -> Vec<(&ast::Pattern, bool)> {
    let (mut found, mut pending) = (Vec::new(), vec![pattern]);
    while let Some(pattern) = pending.pop() {
        match &pattern.kind {
            PatternKind::Or(alternatives) => pending.extend(alternatives.iter().rev()),
            PatternKind::Exception(inner) => found.push((&**inner, true)),
            _ => found.push((pattern, false)),
        }
    }
    found
}

/// What a list of cases looks at.
#[derive(Clone, Copy)]
pub enum Examined {
    /// In a `match`, which can have `exception` cases too.
    Value(ExprId),
    Parameter(ExprId),
    Exception,
}

impl Typer<'_> {
    pub fn match_expr(
        &mut self,
        written: &ast::Expr,
        cases: &[ast::Case],
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let scrutinee = self.infer(written)?;
        let (cases, handlers) = self.cases(cases, Examined::Value(scrutinee), expected)?;
        if cases.is_empty() {
            return Err(errors::no_value_case(span).into());
        }
        let (mut written, mut bare) = (written, scrutinee);
        while let ast::ExprKind::Annotated(inner, _, modes) = &written.kind
            && modes.is_empty()
            && let ExprKind::Annotated { value, .. } = self.program[bare].kind
        {
            (written, bare) = (inner, value);
        }
        // OCaml runs a tuple that is written here left to right, unless a case is for an exception.
        let mut temporaries = Vec::new();
        if let (ast::ExprKind::Tuple(_), ExprKind::Tuple(components)) =
            (&written.kind, self.program[bare].kind.clone())
            && handlers.is_empty()
        {
            let atoms =
                components.into_iter().map(|part| self.atom(part, &mut temporaries)).collect();
            self.program[bare].kind = ExprKind::Tuple(atoms);
        }
        let matched = self.match_node(scrutinee, cases, handlers, expected, span);
        Ok(self.with_temporaries(temporaries, matched))
    }

    pub fn match_node(
        &mut self,
        scrutinee: ExprId,
        cases: Vec<Case>,
        handlers: Vec<Case>,
        shape: ShapeId,
        span: Span,
    ) -> ExprId {
        let sure = cases.iter().filter(|case| case.guard.is_none());
        let exhaustive = self.covers(&sure.map(|case| case.pattern).collect::<Vec<_>>());
        self.expr(ExprKind::Match { scrutinee, cases, handlers, exhaustive }, shape, span)
    }

    pub fn try_expr(
        &mut self,
        body: &ast::Expr,
        cases: &[ast::Case],
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let body = self.check(body, expected)?;
        let (_, handlers) = self.cases(cases, Examined::Exception, expected)?;
        Ok(self.expr(ExprKind::Try { body, handlers }, expected, span))
    }

    /// The cases for values, and those for exceptions. Every pattern is checked before any body,
    /// so that the bodies know all that the patterns say of the scrutinee.
    pub fn cases(
        &mut self,
        written: &[ast::Case],
        examined: Examined,
        expected: ShapeId,
    ) -> Checked<(Vec<Case>, Vec<Case>)> {
        let exn = self.named(self.program.builtins.exn, &[]);
        let (shape, ty) = match examined {
            Examined::Value(value) | Examined::Parameter(value) => {
                (self.program[value].shape, self.type_of(value))
            }
            Examined::Exception => (exn, None),
        };
        let mut heads = Vec::new();
        for case in written {
            let found = match examined {
                Examined::Value(_) => top_alternatives(&case.pattern),
                _ => vec![(&case.pattern, matches!(examined, Examined::Exception))],
            };
            let alternatives: Vec<_> = found
                .iter()
                .map(|&(pattern, catches)| (pattern, if catches { exn } else { shape }))
                .collect();
            let mut binders = Binders::default();
            let mut sides = [Vec::new(), Vec::new()];
            for (pattern, (_, catches)) in
                self.alternatives(&alternatives, &mut binders)?.into_iter().zip(found)
            {
                sides[usize::from(catches)].push(pattern);
            }
            if let ([only], []) = (&sides[0][..], &sides[1][..]) {
                self.note_pattern(*only, ty);
            }
            heads.push((sides, binders));
        }
        let (mut cases, mut handlers) = (Vec::new(), Vec::new());
        for (case, (sides, binders)) in written.iter().zip(heads) {
            let (guard, body) = self.scoped(|typer| -> Checked<_> {
                typer.bind_values(binders.entries());
                let guard =
                    case.guard.as_ref().map(|guard| typer.check_scalar(guard, Scalar::Bool));
                Ok((guard.transpose()?, typer.check(&case.body, expected)?))
            })?;
            for (side, list) in sides.iter().zip([&mut cases, &mut handlers]) {
                if !side.is_empty() {
                    list.push(Case { pattern: self.any_of(side), guard, body });
                }
            }
        }
        Ok((cases, handlers))
    }
}
