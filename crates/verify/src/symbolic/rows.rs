//! The length of the rows of a matrix, as a guess. It cannot be in a contract: arrays are
//! invariant, so such a matrix could not be given to a function that takes any.

use refrain_diagnostics::Span;
use refrain_ir::{Binding, ExprId, ExprKind, Node, OpaqueOp, Primitive, Program, VarId};

use super::{Executor, Ty, TyKind, Val};

fn is_library(program: &Program, function: VarId, names: &[&str]) -> bool {
    names.contains(&program[function].name.as_str()) && program.is_library_var(function)
}

const MATRIX_MAKERS: [&str; 2] = ["Array.make_matrix", "Array.init_matrix"];

/// In `let m = <a new array> in ...; m`, the last `m`, if nothing else can hold the array by then.
fn release(program: &Program, binding: &Binding, body: ExprId) -> Option<ExprId> {
    let var = program.bound_var(binding)?;
    let is_new = match &program[binding.value].kind {
        ExprKind::Primitive { op, .. } => *op == Primitive::Opaque(OpaqueOp::ArrayMake),
        ExprKind::Apply { callee, .. } => matches!(&program[*callee].kind, ExprKind::Var(it)
            if is_library(program, it.var, &MATRIX_MAKERS) || is_library(program, it.var, &["Array.init"])),
        _ => false,
    };
    let is_it = |id: ExprId| matches!(&program[id].kind, ExprKind::Var(it) if it.var == var);
    let ends = std::iter::successors(is_new.then_some(body), |&id| match &program[id].kind {
        ExprKind::Sequence(steps) => steps.last().copied(),
        ExprKind::Let { body, .. } => Some(*body),
        _ => None,
    });
    let last = ends.last().filter(|&id| is_it(id))?;
    let mut subjects = rustc_hash::FxHashSet::from_iter([last]);
    let is_harmless = |node| {
        let Node::Expr(id) = node else { return true };
        match &program[id].kind {
            ExprKind::Primitive {
                op:
                    Primitive::Opaque(OpaqueOp::ArrayGet | OpaqueOp::ArraySet | OpaqueOp::ArrayLength),
                args,
                ..
            } => {
                subjects.insert(args[0]);
                true
            }
            ExprKind::Lambda(_) => !program.mentions(node).vars.contains(&var),
            _ => !is_it(id) || subjects.contains(&id),
        }
    };
    program.descendants(Node::Expr(body)).all(is_harmless).then_some(last)
}

impl<'p> Executor<'p> {
    pub(super) fn note_release(&mut self, binding: &Binding, body: ExprId) {
        self.arrays.released.extend(release(self.program, binding, body));
    }

    /// An array that its maker hands over need not keep the refinement of its elements, since no
    /// code that relies on that can read it again.
    pub(super) fn handed_over(&mut self, id: ExprId, value: Val<'p>, wanted: &Ty<'p>) -> Val<'p> {
        match (&wanted.parts()[..], &value.ty.parts()[..]) {
            ([any], [element]) if self.arrays.released.contains(&id) && any.is(any.payload()) => {
                let kind =
                    TyKind::Named(self.program.builtins.array, vec![element.payload().clone()]);
                Val { ty: self.make(kind), ..value }
            }
            _ => value,
        }
    }

    /// The result of a call. If that makes a matrix, nothing else holds its rows, so they may have
    /// any type that a new array of their length has.
    pub(super) fn with_guessed_rows(
        &mut self,
        function: VarId,
        arguments: &[Val<'p>],
        result: Val<'p>,
    ) -> Val<'p> {
        let program = self.program;
        let makes_matrix = is_library(program, function, &MATRIX_MAKERS);
        let ([_, columns, _], true) = (arguments, makes_matrix && self.may_guess()) else {
            return result;
        };
        let row = result.ty.parts()[0].clone();
        let guess = self.new_guess(self.latent_bounds(&row));
        self.isolated(|this| {
            let made = this.new_array(columns.term, row.sort);
            this.flow_into(guess, made, Span::default());
        });
        let row = self.make(TyKind::Guessed(row, guess));
        Val { ty: self.make(TyKind::Named(program.builtins.array, vec![row])), ..result }
    }
}
