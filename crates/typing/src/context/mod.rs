//! Written types, carried through a finished definition.

use refrain_diagnostics::deep;
use refrain_ir::{Binding, DefinitionKind, ExprId, ExprKind, Node, TypeId};

use crate::errors;
use crate::typer::{Checked, Typer};

impl Typer<'_> {
    pub fn read_written_types(&mut self, kind: &mut DefinitionKind) -> Checked<()> {
        match kind {
            DefinitionKind::Value(binding) if self.attempt.has_assume => self.push_binding(binding),
            DefinitionKind::Recursive(bindings) if self.attempt.has_assume => {
                bindings.iter().try_for_each(|binding| self.push_binding(binding))
            }
            _ => Ok(()),
        }
    }

    fn push_binding(&mut self, binding: &Binding) -> Checked<()> {
        self.push(binding.value, binding.annotation)
    }

    fn push(&mut self, expr: ExprId, wanted: Option<TypeId>) -> Checked<()> {
        let mut known: Vec<(ExprId, Option<TypeId>)> = Vec::new();
        match self.program[expr].kind.clone() {
            ExprKind::Assume { value, .. } => {
                let ty = wanted.filter(|&ty| self.has_contract(ty));
                let ty = ty.ok_or_else(|| errors::assume_without_type(self.program[expr].span))?;
                self.program[expr].kind = ExprKind::Assume { value, ty };
            }
            ExprKind::Let { binding, body } => {
                known.extend([(binding.value, binding.annotation), (body, wanted)])
            }
            ExprKind::LetRec { body, .. } => known.push((body, wanted)),
            ExprKind::Sequence(steps) => known.extend(steps.last().map(|&last| (last, wanted))),
            ExprKind::If { then, otherwise, .. } => {
                known.extend([(then, wanted), (otherwise, wanted)])
            }
            ExprKind::Match { cases, .. } => {
                known.extend(cases.iter().map(|case| (case.body, wanted)))
            }
            ExprKind::Annotated { value, ty, .. } => known.push((value, ty.or(wanted))),
            ExprKind::Lambda(lambda) => {
                known.push((lambda.body, Some(self.program.signature(&lambda).1)))
            }
            ExprKind::Apply { callee, args } => {
                if let ExprKind::Var(instance) = &self.program[callee].kind
                    && let Some(ty) = self.program[instance.var].declared
                {
                    let arrows = self.leading_arrows(ty, args.len());
                    known.extend(
                        args.into_iter().zip(arrows.iter().map(|arrow| Some(arrow.parameter))),
                    );
                }
            }
            _ => {}
        }
        for child in self.program.children(Node::Expr(expr)) {
            if let Node::Expr(child) = child {
                let wanted =
                    known.iter().find(|(known, _)| *known == child).and_then(|(_, ty)| *ty);
                deep(|| self.push(child, wanted))?;
            }
        }
        Ok(())
    }
}
