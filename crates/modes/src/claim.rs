//! `[@@terminates]`: code with effects that returns or raises, given arguments that do.
//!
//! Code can only fail to end by a loop, a recursion, or a function that it gets from elsewhere.
//! Effects add one more way: a function that is kept in mutable or non-inductive data can be tied
//! into a knot with no recursion in sight. So such code takes no function out of such data.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Binding, ConstructorId, DefId, Effect, ExprId, ExprKind, Hidden, Instance, Node, OpaqueOp,
    Pattern, PatternKind, Primitive, Program, ShapeId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::Checker;
use crate::comparison::{compared, may_be_cyclic};
use crate::totality::Risk;
use crate::{Cause, Demand, Safety, errors};

#[derive(Clone, Default)]
pub(crate) struct Claims {
    /// Set inside a function that makes the claim, which covers its local functions.
    pub is_inside: bool,
    /// For each group that only ever repeats its call, by its first lambda: that call.
    pub repetitions: FxHashMap<ExprId, Span>,
    claimed: FxHashSet<VarId>,
    plainly_ends: FxHashMap<DefId, bool>,
}

/// Why some code may not end.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// A loop or a recursion that needs a proof.
    Unproved(ExprId),
    Repetition(Span),
    /// It uses a function from outside.
    Uses(Span, VarId),
    StoredFunction(Span),
    /// Generic code with effects could store the function that a type variable stands for.
    FunctionInstance(Span),
    /// A structural comparison, here or in generic code, can go round a cycle for ever.
    CyclicComparison(Span),
    /// `exit` does not return, and the actions that it runs first may not end.
    Exit(Span),
}

impl Checker<'_> {
    /// Checks the claim of a binding or a group, if it makes one. One member speaks for all.
    pub fn claim(&mut self, bindings: &[Binding]) {
        let program = self.program;
        let Some(claimant) = bindings.iter().find(|binding| binding.terminates) else { return };
        self.claims.claimed.extend(bindings.iter().flat_map(|b| program.bound_vars(b.pattern)));
        // What stands behind a signature makes the same claim in a definition of its own.
        if self.claims.is_inside || matches!(program[claimant.value].kind, ExprKind::Hidden(_)) {
            return;
        }
        let demand = Demand { cause: Cause::Terminates, span: program[claimant.pattern].span };
        for doubt in self.doubts(bindings) {
            match doubt {
                Doubt::Unproved(code) => _ = self.modes.safety.insert(code, Safety::Demanded),
                Doubt::Uses(_, var) if self.is_known_to_end(var) => {}
                Doubt::Uses(span, var) if !self.has_effects(var) => {
                    let totality = match program[var].definition {
                        Some(_) => self.modes.ledger.risk(Risk::Global(span, var)),
                        None => self.vars[&var].totality,
                    };
                    self.require(totality, demand);
                }
                _ => return self.errors.push(errors::doubtful(program, claimant, doubt)),
            }
        }
    }

    pub fn has_effects(&self, var: VarId) -> bool {
        let totality = self.vars.get(&var).map(|value| value.totality);
        totality.and_then(|totality| self.modes.ledger.conditions(totality, true)).is_none()
    }

    /// Nobody can add the attribute to the library, so there it is inferred.
    fn is_known_to_end(&mut self, var: VarId) -> bool {
        let in_library = self.program.is_library_var(var);
        self.claims.claimed.contains(&var) || in_library && self.plainly_ends(var)
    }

    /// Whether a top-level value ends, with no proof but those that its own code asks for.
    fn plainly_ends(&mut self, var: VarId) -> bool {
        let program = self.program;
        let Some(id) = program[var].definition else { return false };
        let is_promised =
            |binding: &Binding| binding.modes.total || self.modes.is_guarded(program, var);
        if self.claims.claimed.contains(&var)
            || program.top_level_binding(var).is_some_and(is_promised)
        {
            return true;
        }
        if let Some(&known) = self.claims.plainly_ends.get(&id) {
            return known;
        }
        let doubts = match program.top_level_binding(var).map(|b| &program[b.value].kind) {
            Some(ExprKind::Hidden(Hidden::Sealed(behind))) => {
                let used = program.mentions(Node::Expr(*behind)).vars.into_iter();
                used.map(|var| Doubt::Uses(program[var].span, var)).collect()
            }
            _ => self.doubts(program[id].bindings()),
        };
        let ends = doubts.into_iter().all(|doubt| match doubt {
            Doubt::Unproved(code) => self.modes.must_not_fail(code),
            Doubt::Uses(_, used) => deep(|| self.plainly_ends(used)),
            Doubt::Repetition(_)
            | Doubt::StoredFunction(_)
            | Doubt::FunctionInstance(_)
            | Doubt::CyclicComparison(_)
            | Doubt::Exit(_) => false,
        });
        self.claims.plainly_ends.insert(id, ends);
        ends
    }

    fn doubts(&self, bindings: &[Binding]) -> Vec<Doubt> {
        let program = self.program;
        let own: Vec<_> = bindings.iter().flat_map(|b| program.bound_vars(b.pattern)).collect();
        let mut found = Vec::new();
        for code in bindings.iter().map(|binding| Node::Expr(binding.value)) {
            let mut outside = program.mentions(code).vars;
            outside.retain(|var| !own.contains(var));
            for node in program.descendants(code) {
                found.extend(self.doubt(node));
                if let Node::Expr(id) = node
                    && let ExprKind::Var(Instance { var, .. }) = program[id].kind
                    && program.contents(program[id].shape).callable
                    && outside.swap_remove(&var)
                {
                    found.push(Doubt::Uses(program[id].span, var));
                }
            }
        }
        found
    }

    fn doubt(&self, node: Node) -> Option<Doubt> {
        let program = self.program;
        let is_callable = |shape: ShapeId| program.contents(shape).callable;
        if let Some(span) = takes_out(program, node, is_callable) {
            return Some(Doubt::StoredFunction(span));
        }
        let Node::Expr(id) = node else { return None };
        let is_cyclic = |shape| may_be_cyclic(program, shape);
        match &program[id].kind {
            _ if compared(program, node).is_some_and(is_cyclic) => {
                Some(Doubt::CyclicComparison(program[id].span))
            }
            ExprKind::Var(Instance { var, shapes })
                if shapes.iter().copied().any(is_cyclic) && self.may_compare(*var) =>
            {
                Some(Doubt::CyclicComparison(program[id].span))
            }
            ExprKind::Lambda(_) if self.modes.recursion(id).is_some() => Some(Doubt::Unproved(id)),
            ExprKind::Lambda(_) => self.claims.repetitions.get(&id).copied().map(Doubt::Repetition),
            ExprKind::Primitive { op: Primitive::Opaque(OpaqueOp::Exit), .. } => {
                Some(Doubt::Exit(program[id].span))
            }
            ExprKind::While { .. } => Some(Doubt::Unproved(id)),
            ExprKind::Var(Instance { var, shapes })
                if shapes.iter().any(|&shape| is_callable(shape)) && self.may_store(*var) =>
            {
                Some(Doubt::FunctionInstance(program[id].span))
            }
            _ => None,
        }
    }

    /// Whether generic code may take a value of a type variable out of mutable data.
    fn may_store(&self, var: VarId) -> bool {
        let is_generic = |shape| self.program.contents(shape).type_variable;
        self.may_run(var, |node| takes_out(self.program, node, is_generic).is_some())
    }

    /// Whether generic code may compare values of a type variable.
    fn may_compare(&self, var: VarId) -> bool {
        let is_generic = |shape| self.program.contents(shape).type_variable;
        self.may_run(var, |node| compared(self.program, node).is_some_and(is_generic))
    }

    /// Whether a function has effects, and its code has such a node or is out of sight.
    fn may_run(&self, var: VarId, is_such: impl Fn(Node) -> bool) -> bool {
        let program = self.program;
        let has_one = |id| {
            let mut code = program.descendants(Node::Definition(id));
            let is_hidden = |node| matches!(node, Node::Expr(id) if matches!(program[id].kind, ExprKind::Hidden(_)));
            code.any(|node| is_hidden(node) || is_such(node))
        };
        self.has_effects(var)
            && program[var].definition.is_none_or(|id| program.all_dependencies(id).any(has_one))
    }
}

/// Where a node takes a value of a `wanted` shape out of data that is mutable or not inductive.
fn takes_out(program: &Program, node: Node, wanted: impl Fn(ShapeId) -> bool) -> Option<Span> {
    let is_fixed = |constructor: ConstructorId, index: usize| {
        program[program[constructor].owner].logical && !program[constructor].fields[index].mutable
    };
    match node {
        Node::Expr(id) => {
            let reads = match &program[id].kind {
                ExprKind::Primitive { op, .. } => matches!(op.effect(), Effect::Partial(_)),
                ExprKind::Field { constructor, index, .. } => !is_fixed(*constructor, *index),
                ExprKind::Hidden(_) => true,
                _ => false,
            };
            (reads && wanted(program[id].shape)).then_some(program[id].span)
        }
        Node::Pattern(id) => {
            let parts = match &program[id].kind {
                PatternKind::Array(parts) => parts.clone(),
                PatternKind::Construct { constructor, fields } => {
                    let loose = (0..fields.len()).filter(|&index| !is_fixed(*constructor, index));
                    loose.map(|index| fields[index]).collect()
                }
                _ => return None,
            };
            let is_taken =
                |part: &&Pattern| !matches!(part.kind, PatternKind::Any) && wanted(part.shape);
            parts.iter().map(|&part| &program[part]).find(is_taken).map(|part| part.span)
        }
        Node::Definition(_) | Node::Type(_) => None,
    }
}
