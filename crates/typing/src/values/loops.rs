//! Loops, with their invariants and measures.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, ExprKind, LoopSpec, Scalar};
use refrain_syntax::ast::{self, Attribute, AttributeKind};

use crate::errors;
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Typer};

impl Typer<'_> {
    pub fn while_loop(
        &mut self,
        attributes: &[Attribute],
        condition: &ast::Expr,
        body: &ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let (condition, body) = (self.check_scalar(condition, Scalar::Bool)?, self.infer(body)?);
        let spec = self.loop_spec(attributes)?;
        Ok(self.statement(ExprKind::While { condition, body, spec }, span))
    }

    pub fn for_loop(&mut self, for_loop: &ast::ForLoop, span: Span) -> Checked<ExprId> {
        let first = self.check_scalar(&for_loop.from, Scalar::Int)?;
        let last = self.check_scalar(&for_loop.to, Scalar::Int)?;
        let index = self.made_up_var(self.scalar(Scalar::Int), for_loop.index.span);
        match &for_loop.index.kind {
            ast::PatternKind::Wildcard => {}
            ast::PatternKind::Variable(name) => {
                self.program[index].name = name.text.clone();
                self.declare(Namespace::Value, name, Entry::Var(index));
            }
            _ => return Err(errors::loop_index(for_loop.index.span).into()),
        }
        let (body, upward) = (self.infer(&for_loop.body)?, !for_loop.downward);
        let spec = self.loop_spec(&for_loop.attributes)?;
        Ok(self.statement(ExprKind::For { index, first, last, upward, body, spec }, span))
    }

    /// Comes after the code, which so decides the shapes of the variables.
    fn loop_spec(&mut self, attributes: &[Attribute]) -> Checked<Box<LoopSpec>> {
        let mut spec = LoopSpec::default();
        for attribute in attributes {
            match &attribute.kind {
                AttributeKind::Invariant(claim) => spec.invariants.push(self.predicate(claim)?),
                AttributeKind::Decreases(measure) => {
                    spec.measure = self.measure_components(measure, Self::infer)?
                }
                _ => return Err(errors::attribute_not_yet(attribute).into()),
            }
        }
        Ok(Box::new(spec))
    }
}
