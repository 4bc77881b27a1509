//! Polymorphic record fields, such as `{ apply : 'a. 'a -> 'a }`.
//!
//! The logic has one sort for each field, so such a field holds a packed value that no proof looks
//! inside. Its shape wraps the field's type, with a marker in place of each bound variable. A value
//! is packed once it is shown to be that general, and each use unpacks it at types of its own.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Binding, ExprId, ExprKind, Hidden, Modes, Scalar, Shape, ShapeId, Type};
use refrain_syntax::ast::{self, TypeKind};
use rustc_hash::FxHashMap;

use crate::build::plain_binding;
use crate::errors;
use crate::infer::Slot;
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Typer};
use crate::types::Written;

impl Typer<'_> {
    pub fn written_field(&mut self, written: &ast::Type) -> Checked<Written> {
        let TypeKind::Forall(binders, body) = &written.kind else { return self.written(written) };
        let (packed, bound) = (self.program.builtins.packed, self.program.builtins.bound);
        let body = self.scoped(|typer| {
            let mut marker = typer.scalar(Scalar::Unit);
            for binder in binders {
                marker = typer.named(bound, &[marker]);
                typer.declare(Namespace::TypeVariable, &binder.name, Entry::Shape(marker));
            }
            typer.written(body)
        })?;
        if self.has_contract(body.ty) {
            return Err(errors::not_yet(
                written.span,
                "polymorphic fields with refinements or modes",
            )
            .into());
        }
        Ok(Written {
            ty: self.ty(Type::Named(packed, vec![body.ty])),
            shape: self.named(packed, &[body.shape]),
        })
    }

    /// The type with markers, if this is the shape of a packed value.
    pub fn packed_type(&self, shape: ShapeId) -> Option<ShapeId> {
        match self.head(shape)? {
            Shape::Named(decl, body) if *decl == self.program.builtins.packed => Some(body[0]),
            _ => None,
        }
    }

    pub fn pack(&mut self, written: &ast::Expr, body: ShapeId, packed: ShapeId) -> Checked<ExprId> {
        self.attempt.level += 1;
        let rigid = Slot::Rigid(self.attempt.level);
        let shape = self.unmarked(body, &mut FxHashMap::default(), &mut |typer| {
            let (variable, shape) = typer.type_variable("a".into(), rigid);
            typer.attempt.pending_kinds.close(variable);
            shape
        });
        let value = self.argument(written, shape);
        self.attempt.level -= 1;
        let value = value?;
        if !self.is_value(value) {
            return Err(errors::not_a_value(written.span, "'a").into());
        }
        Ok(self.cast(value, packed, written.span))
    }

    /// The expression itself, unless its value is packed.
    pub fn unpack(&mut self, value: ExprId) -> ExprId {
        let Some(body) = self.packed_type(self.program[value].shape) else { return value };
        let shape = self.unmarked(body, &mut FxHashMap::default(), &mut Self::unknown);
        self.cast(value, shape, self.program[value].span)
    }

    /// Markers are told apart by how deep they nest.
    fn unmarked(
        &mut self,
        shape: ShapeId,
        chosen: &mut FxHashMap<usize, ShapeId>,
        choose: &mut dyn FnMut(&mut Self) -> ShapeId,
    ) -> ShapeId {
        let inner_marker = |&shape: &ShapeId| match self.head(shape)? {
            Shape::Named(decl, inner) if *decl == self.program.builtins.bound => Some(inner[0]),
            _ => None,
        };
        match (
            std::iter::successors(Some(shape), inner_marker).count() - 1,
            self.head(shape).cloned(),
        ) {
            (0, Some(node)) => {
                let inner =
                    node.parts().map(|part| deep(|| self.unmarked(part, chosen, choose))).collect();
                self.with_parts(shape, inner)
            }
            (0, None) => shape,
            (depth, _) => *chosen.entry(depth).or_insert_with(|| choose(self)),
        }
    }

    /// `value` at another shape. No refinement gets through: both sides are checked to have none.
    fn cast(&mut self, value: ExprId, shape: ShapeId, span: Span) -> ExprId {
        let [from, to] = [self.program[value].shape, shape].map(|shape| self.plain(shape));
        let var = self.made_up_var(from.shape, span);
        let binding = Binding {
            annotation: Some(from.ty),
            ..plain_binding(self.variable_pattern(var), value)
        };
        let behind = self.read(var, span);
        let value = self.expr(ExprKind::Hidden(Hidden::Sealed(behind)), shape, span);
        let result = self.expr(
            ExprKind::Annotated { value, ty: Some(to.ty), modes: Modes::default() },
            shape,
            span,
        );
        self.let_in(binding, result, span)
    }
}
