//! What running an expression may do, which decides whether it can be moved or left out.

use refrain_diagnostics::deep;
use refrain_ir::{
    self as ir, ExprId, ExprKind, IarrayOp, Node, OpaqueOp, Primitive, Program, StringOp, VarId,
};
use refrain_modes::{Conditions, Modes, has_logical_meaning};
use rustc_hash::FxHashMap;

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
    totals: FxHashMap<VarId, bool>,
}

impl<'a> Effects<'a> {
    pub fn new(program: &'a Program, modes: &'a Modes) -> Effects<'a> {
        Effects { program, modes, exprs: FxHashMap::default(), totals: FxHashMap::default() }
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

    /// Whether it is total with no proof that the checker may have left out.
    pub fn is_total(&mut self, global: VarId) -> bool {
        if let Some(&known) = self.totals.get(&global) {
            return known;
        }
        self.totals.insert(global, false);
        let is_total = self.program.top_level_binding(global).is_some_and(|it| it.modes.total)
            || deep(|| self.are_met(self.modes.conditions(global)));
        self.totals.insert(global, is_total);
        is_total
    }

    fn are_met(&mut self, conditions: Option<Conditions>) -> bool {
        conditions.is_some_and(|Conditions { operations, globals }| {
            operations.iter().all(|&operation| self.modes.must_not_fail(operation))
                && globals.iter().all(|&(global, _)| self.is_total(global))
        })
    }

    fn own(&mut self, id: ExprId) -> Effect {
        use ExprKind::*;
        let (program, is_safe) = (self.program, self.modes.must_not_fail(id));
        let unless = |is_harmless| if is_harmless { Effect::None } else { Effect::Acts };
        match &program[id].kind {
            Primitive { op, args, .. } => self.primitive(*op, args, is_safe),
            Apply { .. } => unless(self.are_met(self.modes.call_conditions(id, false))),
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
