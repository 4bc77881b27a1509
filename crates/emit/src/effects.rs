//! What running an expression may do, which decides whether it can be moved or left out.

use refrain_diagnostics::deep;
use refrain_ir::{
    self as ir, ExprId, ExprKind, IarrayOp, Node, OpaqueOp, Primitive, Program, StringOp, VarId,
};
use refrain_modes::{Conditions, Modes, has_logical_meaning};
use rustc_hash::FxHashMap;

use crate::handles::Updates;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// It may allocate.
    None,
    Reads,
    /// It reads, or else raises what any other such read would.
    Indexes,
    Acts,
}

pub struct Effects<'a> {
    program: &'a Program,
    modes: &'a Modes,
    exprs: FxHashMap<ExprId, Effect>,
    globals: FxHashMap<VarId, Effect>,
    updates: Updates<'a>,
}

impl<'a> Effects<'a> {
    pub fn new(program: &'a Program, modes: &'a Modes) -> Effects<'a> {
        let (exprs, globals) = Default::default();
        Effects { program, modes, exprs, globals, updates: Updates::new(program) }
    }

    pub fn of(&mut self, id: ExprId) -> Effect {
        if let Some(&known) = self.exprs.get(&id) {
            return known;
        }
        let own = self.own(id);
        let parts = match self.program[id].kind {
            ExprKind::Lambda(_) => Vec::new(),
            _ => running_parts(self.program, id),
        };
        let effect = parts.into_iter().map(|part| deep(|| self.of(part))).fold(own, Effect::max);
        self.exprs.insert(id, effect);
        effect
    }

    /// What a call of a top-level function may do.
    fn of_global(&mut self, global: VarId) -> Effect {
        if let Some(&known) = self.globals.get(&global) {
            return known;
        }
        self.globals.insert(global, Effect::Acts);
        let effect = match self.program.top_level_binding(global) {
            Some(binding) if binding.modes.total => Effect::None,
            _ => deep(|| self.under(self.modes.conditions(global))),
        };
        self.globals.insert(global, effect);
        effect
    }

    /// The effect of code that is total on these conditions, which the checker may not have tried.
    fn under(&mut self, conditions: Option<Conditions>) -> Effect {
        let Some(Conditions { operations, globals }) = conditions else { return Effect::Acts };
        let of_operation = |operation: ExprId| match &self.program[operation].kind {
            _ if self.modes.must_not_fail(operation) => Effect::None,
            ExprKind::Primitive { op, args, .. } => self.primitive(*op, args, false),
            _ => Effect::Acts,
        };
        let own = operations.into_iter().map(of_operation).fold(Effect::None, Effect::max);
        globals.into_iter().map(|(global, _)| self.of_global(global)).fold(own, Effect::max)
    }

    /// Apart from that of its parts.
    pub fn own(&mut self, id: ExprId) -> Effect {
        use ExprKind::*;
        let (program, is_safe) = (self.program, self.modes.must_not_fail(id));
        let unless = |is_harmless| if is_harmless { Effect::None } else { Effect::Acts };
        match &program[id].kind {
            Primitive { op, args, .. } => self.primitive(*op, args, is_safe),
            // An operation on a tracked array or buffer counts as total, but it is still a write.
            Apply { .. } if self.modes.cells.operation(program, id).is_some() => Effect::Acts,
            Apply { .. } if self.modes.cells.access(program, id).is_some() => Effect::Acts,
            Apply { callee, args } if self.updates.in_call(*callee, args) => Effect::Acts,
            Apply { .. } => self.under(self.modes.call_conditions(id, false)),
            Let { binding, .. } => unless(binding.exhaustive || is_safe),
            Match { exhaustive, .. } => unless(*exhaustive || is_safe),
            Field { constructor, index, .. } if program[*constructor].fields[*index].mutable => {
                Effect::Reads
            }
            Unreachable => Effect::None,
            SetField { .. } | While { .. } | For { .. } | Assert(_) | Assume { .. } | Error => {
                Effect::Acts
            }
            Constant(_) | Var(_) | Lambda(_) | LetRec { .. } | LetException { .. } => Effect::None,
            Sequence(_) | If { .. } | Connective { .. } | Try { .. } | Tuple(_) => Effect::None,
            Construct { .. } | Iarray(_) | Array(_) | Field { .. } | Hidden(_) => Effect::None,
            Annotated { .. } | Same { .. } | Quantified(_) | Ghost(_) | Prove(_) | Unfold(_) => {
                Effect::None
            }
        }
    }

    fn primitive(&self, op: Primitive, args: &[ExprId], is_safe: bool) -> Effect {
        let program = self.program;
        match (op.effect(), op) {
            (ir::Effect::Total, _) | (_, Primitive::Opaque(OpaqueOp::Ref)) => Effect::None,
            (ir::Effect::Guarded, Primitive::Raise(_)) => Effect::Acts,
            (ir::Effect::Guarded, _)
                if is_safe || refrain_modes::is_plainly_safe(program, op, args) =>
            {
                Effect::None
            }
            (_, Primitive::Opaque(OpaqueOp::Read)) => Effect::Reads,
            (
                _,
                Primitive::Iarray(IarrayOp::Get)
                | Primitive::String(StringOp::Get)
                | Primitive::Opaque(OpaqueOp::ArrayGet | OpaqueOp::BytesGet),
            ) => Effect::Indexes,
            (ir::Effect::Partial(_), Primitive::Compare(_)) => Effect::Reads,
            (_, Primitive::Compare(op)) if has_logical_meaning(program, op, args) => Effect::None,
            (_, Primitive::Compare(_)) if !program.contents(program[args[0]].shape).function => {
                Effect::Indexes
            }
            _ => Effect::Acts,
        }
    }
}

/// The expressions directly inside one that are not erased, in the order that they run.
pub fn running_parts(program: &Program, id: ExprId) -> Vec<ExprId> {
    use ExprKind::*;
    let all = || {
        let children = program.children(Node::Expr(id)).into_iter();
        children.filter_map(|child| if let Node::Expr(part) = child { Some(part) } else { None })
    };
    match &program[id].kind {
        Ghost(_) | Prove(_) | Unfold(_) => Vec::new(),
        Let { binding, body } => vec![binding.value, *body],
        LetRec { bindings, body } => bindings.iter().map(|it| it.value).chain([*body]).collect(),
        Primitive { .. } | Apply { .. } | Construct { .. } | SetField { .. } => {
            all().rev().collect()
        }
        Tuple(_) | Iarray(_) | Array(_) => all().rev().collect(),
        _ => all().collect(),
    }
}
