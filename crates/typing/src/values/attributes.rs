//! The attributes of bindings and loops.

use refrain_ir::{Binding, Case, ExprId, ExprKind, Node, PatternId, Scalar, Shape, TypeId, Var};
use refrain_syntax::ast::{self, Attribute, AttributeKind};

use crate::errors;
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Typer};

impl Typer<'_> {
    pub fn refuse_attributes(&self, attributes: &[Attribute]) -> Checked<()> {
        attributes.first().map_or(Ok(()), |first| Err(errors::attribute_not_yet(first).into()))
    }

    pub fn read_attributes(
        &mut self,
        attributes: &[Attribute],
        binding: &mut Binding,
    ) -> Checked<()> {
        for attribute in attributes {
            match &attribute.kind {
                AttributeKind::Def { .. } => binding.modes.total = true,
                AttributeKind::Opaque => binding.opaque = true,
                AttributeKind::Budget(scale) => binding.budget = *scale,
                AttributeKind::Terminates => binding.terminates = true,
                _ if self.attempt.salvaging => {}
                AttributeKind::Auto => {
                    (binding.auto, binding.modes.total, self.has_auto) = (true, true, true)
                }
                AttributeKind::Decreases(measure) => {
                    binding.measure = self.measure(measure, binding)?
                }
                AttributeKind::Raises(cases) => self.read_raises(cases, attribute.span, binding)?,
                AttributeKind::Cost(bound) => self.read_cost(bound, attribute.span, binding)?,
                _ => return Err(errors::attribute_not_yet(attribute).into()),
            }
        }
        Ok(())
    }

    fn measure(&mut self, measure: &ast::Expr, binding: &Binding) -> Checked<Vec<ExprId>> {
        if self.program.lambda(binding.value).is_none() {
            return Err(errors::needs_function(measure.span, "[@@decreases]").into());
        }
        self.measure_components(measure, |typer, written| {
            typer.over_parameters(binding.value, binding.annotation, |typer| typer.infer(written))
        })
    }

    pub fn measure_components(
        &mut self,
        measure: &ast::Expr,
        infer: impl Fn(&mut Self, &ast::Expr) -> Checked<ExprId>,
    ) -> Checked<Vec<ExprId>> {
        let components = match &measure.kind {
            ast::ExprKind::Tuple(components) => components,
            _ => std::slice::from_ref(measure),
        };
        let component = |written| {
            let component = infer(self, written)?;
            let shape = self.program[component].shape;
            match self.head(shape) {
                Some(Shape::Scalar(Scalar::Int | Scalar::Bigint)) => Ok(component),
                None => self.fit(component, self.scalar(Scalar::Int)),
                Some(_) => {
                    Err(errors::measure_type(written.span, &self.printer().show(shape)).into())
                }
            }
        };
        components.iter().map(component).collect()
    }

    /// Checks an expression that sees the parameters of a function. Where it uses a variable of a
    /// parameter's pattern, it takes the parameter apart again, as the body does.
    pub(super) fn over_parameters(
        &mut self,
        function: ExprId,
        annotation: Option<TypeId>,
        check: impl FnOnce(&mut Self) -> Checked<ExprId>,
    ) -> Checked<ExprId> {
        let (parameters, mut body) = self.program.spine(function);
        let mut prologues = Vec::new();
        while let Some((pattern, inner)) = self.prologue(body, &parameters) {
            prologues.push((body, self.program.bound_vars(pattern)));
            body = inner;
        }
        let declared =
            annotation.map_or(Vec::new(), |ty| self.leading_arrows(ty, parameters.len()));
        let annotated =
            declared.iter().zip(&parameters).filter_map(|(arrow, &var)| Some((arrow.binder?, var)));
        let mut own: Vec<_> =
            prologues.iter().flat_map(|(_, vars)| vars).chain(&parameters).copied().collect();
        own.sort_unstable();
        let mut expr = self.scoped(|typer| {
            for (named, var) in annotated.chain(own.into_iter().map(|var| (var, var))) {
                let Var { name, span, .. } = &typer.program[named];
                typer.scope.bind_declared(Namespace::Value, name, Entry::Var(var), Some(*span));
            }
            check(typer)
        })?;
        let (shape, span) = (self.program[expr].shape, self.program[expr].span);
        let mut used = self.program.mentions(Node::Expr(expr)).vars;
        for (prologue, vars) in prologues.into_iter().rev() {
            if vars.iter().any(|var| used.contains(var)) {
                let mut kind = self.program[prologue].kind.clone();
                match &mut kind {
                    ExprKind::Match { cases, .. } => cases[0].body = expr,
                    ExprKind::Let { binding, body } => {
                        used.extend(self.program.mentions(Node::Expr(binding.value)).vars);
                        *body = expr;
                    }
                    _ => unreachable!("a prologue is a match or a let"),
                }
                expr = self.expr(kind, shape, span);
            }
        }
        Ok(expr)
    }

    /// If `expr` takes a nameless parameter apart or gives it its default: the pattern, and the rest.
    fn prologue(
        &self,
        expr: ExprId,
        parameters: &[refrain_ir::VarId],
    ) -> Option<(PatternId, ExprId)> {
        let examines_parameter = |expr: ExprId| match self.program[expr].kind {
            ExprKind::Match { scrutinee, .. } => matches!(&self.program[scrutinee].kind,
                ExprKind::Var(used) if self.program[used.var].name.is_empty() && parameters.contains(&used.var)),
            _ => false,
        };
        match &self.program[expr].kind {
            ExprKind::Let { binding, body } if examines_parameter(binding.value) => {
                Some((binding.pattern, *body))
            }
            ExprKind::Match { cases, .. } if examines_parameter(expr) => match cases[..] {
                [Case { pattern, guard: None, body }] => Some((pattern, body)),
                _ => None,
            },
            _ => None,
        }
    }
}
