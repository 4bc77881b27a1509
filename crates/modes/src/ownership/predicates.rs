//! Predicates, which use nothing up.

use refrain_ir::{DefId, DefinitionKind, ExprKind, Modes, Node, Type, TypeId, VarId};

use super::Inference;
use super::place::Place;
use super::types::Reading;

impl Inference<'_> {
    /// What the walk has left out never runs. It may mention any value, any number of times, so it
    /// must not call a function whose contract rests on a unique argument.
    pub fn predicates(&mut self, id: DefId) {
        let program = self.program;
        let constructors = match &program[id].kind {
            DefinitionKind::Types(decls) => {
                decls.iter().flat_map(|&it| program[it].constructors()).collect()
            }
            DefinitionKind::Exception(constructor) => vec![constructor],
            _ => Vec::new(),
        };
        for field in constructors.into_iter().flat_map(|&it| &program[it].fields) {
            self.logical_variable(field.binder, field.ty);
        }
        let (named, taken, calls) = (self.named.len(), self.taken.len(), self.calls.len());
        for (number, node) in (1..).zip(program.descendants(Node::Definition(id))) {
            match node {
                Node::Type(ty) => match &program[ty] {
                    Type::Arrow(arrow) => self.logical_variable(arrow.binder, arrow.parameter),
                    Type::Refined(it) => self.logical_variable(Some(it.binder), it.base),
                    _ => {}
                },
                Node::Expr(expr) => {
                    if let ExprKind::Quantified(it) = &program[expr].kind {
                        it.binders
                            .iter()
                            .for_each(|&(var, ty)| self.logical_variable(Some(var), ty));
                    }
                    if !self.visited.contains(&expr) {
                        self.predicate = number;
                        self.subject(expr);
                        self.predicate = 0;
                    }
                }
                Node::Definition(_) | Node::Pattern(_) => {}
            }
        }
        self.named.truncate(named);
        self.taken.truncate(taken);
        self.calls.truncate(calls);
    }

    fn logical_variable(&mut self, var: Option<VarId>, ty: TypeId) {
        let Some(var) = var.filter(|var| !self.variables.contains_key(var)) else { return };
        let (shape, span) = (self.program[var].shape, self.program[var].span);
        let inside = self.written(ty, Some(shape), Modes::default(), Reading::declaration(span));
        let slot = self.graph.slot();
        self.bind(var, Place { slot, inside }, None);
    }
}
