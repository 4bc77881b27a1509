//! The uses that some code makes of each value, and which of them cannot be the only one.

use std::collections::{BTreeMap, BTreeSet};

use refrain_diagnostics::Span;
use refrain_ir::{Facets, VarId};
use rustc_hash::FxHashSet;

use super::errors::{Link, Why};
use super::graph::{Graph, Reason, Slot};

/// A value that is not part of another. They are numbered as they come into scope.
pub type Root = usize;

/// The part of a root that these fields lead to. Two names for one value have one path.
#[derive(Clone)]
pub struct Path {
    pub root: Root,
    pub fields: Vec<usize>,
    /// If not, it may be any part of that, as is a variable of an or-pattern.
    pub is_exact: bool,
}

#[derive(Clone, Copy)]
pub enum Manner {
    /// It is passed on in this slot. That consumes it if a unique value is wanted there.
    Taken(Slot),
    Borrowed,
    /// It is matched or projected, which does not touch its parts.
    Inspected,
}

#[derive(Clone)]
struct Use {
    fields: Vec<usize>,
    at: (Span, Option<VarId>),
    state: State,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    /// Until it is known not to be the only use.
    slot: Option<Slot>,
    /// Whether being unique, or being used once, matters to it.
    facets: Facets,
    covers_parts: bool,
    /// The reference may still be there when later code runs.
    lasts: bool,
    /// Of a tracked variable: whether it may see the value from before this code, and that for after.
    is_first: bool,
    is_last: bool,
}

#[derive(Clone, Default)]
pub struct Uses {
    by_root: BTreeMap<Root, Vec<Use>>,
    /// The tracked variables that every normal run assigns.
    assigned: BTreeSet<Root>,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Successive,
    Repeated,
    Simultaneous,
}

impl Use {
    fn touches(&self, other: &Use) -> bool {
        self.fields.starts_with(&other.fields)
            || self.state.covers_parts && other.fields.starts_with(&self.fields)
    }

    fn share_with(&mut self, other: &Use, order: Order, graph: &mut Graph) {
        let Some(slot) = self.state.slot.filter(|_| other.touches(self)) else { return };
        let why = if order == Order::Repeated { Why::Loop } else { Why::Again(other.at.1) };
        let links = [(other.at.0, why), (self.at.0, Why::Used(self.at.1))];
        let reason = Reason::Chain(links.map(|(span, why)| Link { span, why }).into());
        let shared = self.state.facets & other.state.facets;
        graph.affirm(slot, shared, &reason);
        self.state.slot = self.state.slot.filter(|_| shared != self.state.facets);
    }
}

fn clash(earlier: &mut [Use], later: &mut [Use], order: Order, graph: &mut Graph) {
    let is_simultaneous = order == Order::Simultaneous;
    for first in earlier.iter_mut().filter(|it| it.state.is_last || is_simultaneous) {
        for second in later.iter_mut().filter(|it| it.state.is_first || is_simultaneous) {
            if first.state.lasts || is_simultaneous {
                second.share_with(first, order, graph);
            }
            first.share_with(second, order, graph);
        }
    }
}

impl Uses {
    pub fn of(path: &Path, manner: Manner, facets: Facets, at: (Span, Option<VarId>)) -> Uses {
        let (slot, facets) = match manner {
            Manner::Taken(slot) => (Some(slot), facets & Facets::DEFAULT),
            Manner::Borrowed => (None, facets & Facets::DEFAULT),
            Manner::Inspected => (None, facets & Facets::ALIASED),
        };
        let covers_parts = !(path.is_exact && matches!(manner, Manner::Inspected));
        let lasts = slot.is_some();
        let state = State { slot, facets, covers_parts, lasts, is_first: true, is_last: true };
        let only = (path.root, vec![Use { fields: path.fields.clone(), at, state }]);
        let by_root = BTreeMap::from_iter((!facets.is_empty()).then_some(only));
        Uses { by_root, ..Uses::default() }
    }

    pub fn assigning(cell: Root) -> Uses {
        Uses { assigned: BTreeSet::from([cell]), ..Uses::default() }
    }

    pub fn then(self, later: Uses, graph: &mut Graph) -> Uses {
        self.followed_by(later, Order::Successive, graph)
    }

    /// Two operands, or a borrow and its region: what one consumes, the other cannot even borrow.
    pub fn alongside(self, later: Uses, graph: &mut Graph) -> Uses {
        self.followed_by(later, Order::Simultaneous, graph)
    }

    fn followed_by(mut self, mut later: Uses, order: Order, graph: &mut Graph) -> Uses {
        let fewer = if self.by_root.len() < later.by_root.len() { &self } else { &later };
        for root in Vec::from_iter(fewer.by_root.keys().copied()) {
            if let Some((a, b)) = self.by_root.get_mut(&root).zip(later.by_root.get_mut(&root)) {
                clash(a, b, order, graph);
            }
        }
        for cell in &later.assigned {
            self.by_root
                .get_mut(cell)
                .into_iter()
                .flatten()
                .for_each(|it| it.state.is_last = false);
        }
        for cell in &self.assigned {
            later
                .by_root
                .get_mut(cell)
                .into_iter()
                .flatten()
                .for_each(|it| it.state.is_first = false);
        }
        let assigned = &self.assigned | &later.assigned;
        Uses { assigned, ..self.or(later) }
    }

    /// Two branches.
    pub fn or(self, other: Uses) -> Uses {
        let assigned = &self.assigned & &other.assigned;
        let (mut by_root, mut fewer) = (self.by_root, other.by_root);
        if by_root.len() < fewer.len() {
            std::mem::swap(&mut by_root, &mut fewer);
        }
        for (root, mut others) in fewer {
            let uses = by_root.entry(root).or_default();
            uses.append(&mut others);
            let mut seen = FxHashSet::default();
            uses.retain(|it| seen.insert((it.fields.clone(), it.state)));
        }
        Uses { by_root, assigned }
    }

    /// The handlers may start at any point of this code.
    pub fn handled_by(self, handlers: Uses, normal: Uses, graph: &mut Graph) -> Uses {
        let cut_short = self.clone().changed(|state| state.is_last = true);
        self.then(normal, graph).or(cut_short.then(handlers, graph))
    }

    /// The body of a loop, which may run any number of times.
    pub fn repeated(mut self, graph: &mut Graph) -> Uses {
        for uses in self.by_root.values_mut() {
            let mut earlier = uses.clone();
            clash(&mut earlier, uses, Order::Repeated, graph);
        }
        Uses { assigned: BTreeSet::new(), ..self }
    }

    /// The body of a closure, which keeps all that it has captured.
    pub fn captured(self) -> Uses {
        self.changed(|state| (state.lasts, state.is_first, state.is_last) = (true, true, true))
    }

    fn changed(mut self, change: impl Fn(&mut State)) -> Uses {
        self.by_root.values_mut().flatten().for_each(|it| change(&mut it.state));
        Uses { assigned: BTreeSet::new(), ..self }
    }

    /// Leaves out this root and the later ones, whose scope has ended.
    pub fn before(mut self, first: Root) -> Uses {
        self.by_root.split_off(&first);
        self.assigned.split_off(&first);
        self
    }
}
