//! `forall_` and `exists_`.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, ExprKind, Quantified, Scalar};
use refrain_syntax::ast::{self, QuantifiedVariable, Quantifier};

use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Typer};

impl Typer<'_> {
    pub fn quantified(
        &mut self,
        which: Quantifier,
        variables: &[QuantifiedVariable],
        body: &ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let (mut variables, mut body) = (Vec::from_iter(variables), body);
        while let ast::ExprKind::Quantified(inner, more, rest) = &body.kind
            && *inner == which
        {
            variables.extend(more);
            body = rest;
        }
        self.scoped(|typer| {
            let mut binders = Vec::new();
            for QuantifiedVariable { name, annotation } in variables {
                let written = match annotation {
                    Some(ty) => typer.written(ty)?,
                    None => typer.any_type(),
                };
                let var = typer.var(name.text.clone(), written.shape, name.span);
                typer.declare(Namespace::Value, name, Entry::Var(var));
                binders.push((var, written.ty));
            }
            let (universal, body) =
                (which == Quantifier::Forall, typer.check_scalar(body, Scalar::Bool)?);
            Ok(typer.condition(ExprKind::Quantified(Quantified { universal, binders, body }), span))
        })
    }
}
