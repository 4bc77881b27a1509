//! Whatever replaces a type variable must have its kind. A variable takes on the kinds that its uses ask for.

use refrain_diagnostics::Span;
use refrain_ir::{Shape, ShapeId, TypeVarId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::kinds::Demand;
use crate::errors;
use crate::typer::{Attempt, Checked, Typer};

/// What is checked when the definition ends and its shapes are known.
#[derive(Default)]
pub struct PendingKinds {
    wanted: Vec<Wanted>,
    /// What has replaced each type variable, whose kind may not be known yet.
    instances: Vec<(TypeVarId, ShapeId, Span)>,
    /// The variables whose users see only their written kind, so that no more may be inferred.
    closed: FxHashSet<TypeVarId>,
}

#[derive(Clone, Copy)]
struct Wanted {
    shape: ShapeId,
    demand: Demand,
    span: Span,
    /// Whether the type variables in the shape take the demand on.
    spreads: bool,
}

impl PendingKinds {
    pub(super) fn want(&mut self, shape: ShapeId, demand: Demand, span: Span, spreads: bool) {
        self.wanted.push(Wanted { shape, demand, span, spreads });
    }

    /// From here on, code that asks more of the variable than its kind says is an error.
    pub fn close(&mut self, variable: TypeVarId) {
        self.closed.insert(variable);
    }

    /// An item of a local module mentions types that only the expression around it settles.
    pub fn absorb(&mut self, inner: PendingKinds) {
        self.wanted.extend(inner.wanted);
        self.instances.extend(inner.instances);
        self.closed.extend(inner.closed);
    }
}

impl Typer<'_> {
    pub fn inherit_kind(&mut self, variable: TypeVarId, shape: ShapeId, span: Span) {
        let pending = &mut self.attempt.pending_kinds;
        pending.instances.push((variable, shape, span));
        if let Some(&demand) = self.kinds.get(&variable) {
            pending.want(shape, demand, span, true);
        }
    }

    pub fn check_pending_kinds(&mut self, definition: Span) -> Checked<()> {
        let Attempt { pending_kinds: pending, trail, .. } = &mut self.attempt;
        for (weak, _) in trail {
            if let Some(&demand) = self.weak_kinds.get(weak) {
                pending.want(*weak, demand, definition, true);
            }
        }
        if pending.wanted.is_empty() {
            return Ok(());
        }
        let mut instances: FxHashMap<TypeVarId, Vec<_>> = FxHashMap::default();
        for &(variable, shape, span) in &pending.instances {
            instances.entry(variable).or_default().push((shape, span));
        }
        let mut left: Vec<_> = pending.wanted.iter().rev().copied().collect();
        while let Some(wanted) = left.pop() {
            for variable in self.check_kind(wanted)? {
                let uses = instances.get(&variable).into_iter().flatten();
                left.extend(uses.map(|&(shape, span)| Wanted { shape, span, ..wanted }));
            }
        }
        Ok(())
    }

    /// Gives the variables whose kind has grown.
    fn check_kind(&mut self, wanted: Wanted) -> Checked<Vec<TypeVarId>> {
        let Wanted { shape, demand, span, spreads } = wanted;
        if let Some(fault) = self.lack_of_kind(shape, demand, spreads) {
            return Err(errors::wrong_kind(span, &self.printer().show(shape), fault).into());
        }
        let mut grown = Vec::new();
        for part in self.variables_in(&[shape]).into_iter().filter(|_| spreads) {
            let Some(&Shape::Var(variable)) = self.head(part) else {
                self.weak_kinds.entry(part).or_default().0 |= demand.0;
                continue;
            };
            let known = self.kinds.get(&variable).copied().unwrap_or_default();
            let whole = Demand(known.0 | demand.0);
            if whole == known {
                continue;
            }
            if self.attempt.pending_kinds.closed.contains(&variable) {
                let name = self.printer().show(part);
                return Err(errors::looser_kind(span, &name, &whole.written()).into());
            }
            self.kinds.insert(variable, whole);
            grown.push(variable);
        }
        Ok(grown)
    }
}
