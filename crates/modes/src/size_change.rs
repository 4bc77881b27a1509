//! The size-change principle: calls end if every cycle of them makes some value smaller.

use std::collections::{BTreeMap, VecDeque};

use rustc_hash::{FxHashMap, FxHashSet};

/// The most chains of calls that are compared. Past it, the calls are not shown to end.
const MOST_CHAINS: usize = 50_000;

/// Something of one call that cannot fall for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    /// The number of constructors in an argument, or in a component of one.
    Structure(usize),
    /// A number that the verifier has proposed.
    Measure(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    NoLarger,
    Smaller,
}

/// How the sizes of a call compare with those of its caller. Functions go by place in their group.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    pub caller: usize,
    pub callee: usize,
    /// From a size of the caller to one of the callee.
    pub changes: BTreeMap<(Size, Size), Change>,
}

impl Graph {
    fn then(&self, next: &Graph) -> Graph {
        let mut changes = BTreeMap::new();
        for (&(from, middle), &first) in &self.changes {
            for (&(_, to), &second) in next.changes.iter().filter(|(edge, _)| edge.0 == middle) {
                let known = changes.entry((from, to)).or_insert(first);
                *known = first.max(second).max(*known);
            }
        }
        Graph { caller: self.caller, callee: next.callee, changes }
    }

    /// Whether some size comes back smaller than it was.
    fn shrinks(&self) -> bool {
        self.changes.iter().any(|((from, to), &change)| from == to && change == Change::Smaller)
    }

    fn can_repeat_for_ever(&self) -> bool {
        self.caller == self.callee && !self.shrinks() && self.then(self) == *self
    }
}

/// The calls, by position, of a shortest cycle that makes nothing smaller.
pub fn endless_cycle(calls: &[Graph]) -> Option<Vec<usize>> {
    let mut seen = FxHashSet::default();
    let mut made_by: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    // Each chain is its last call and the chain before that.
    let mut chains: Vec<(usize, Option<usize>)> = Vec::new();
    let mut pending = VecDeque::new();
    for (index, call) in calls.iter().enumerate().filter(|(_, call)| seen.insert((*call).clone())) {
        made_by.entry(call.caller).or_default().push(index);
        pending.push_back((call.clone(), chains.len()));
        chains.push((index, None));
    }
    while let Some((graph, chain)) = pending.pop_front() {
        if graph.can_repeat_for_ever() || chains.len() > MOST_CHAINS {
            let links = std::iter::successors(Some(chain), |&link| chains[link].1);
            let mut cycle: Vec<_> = links.map(|link| chains[link].0).collect();
            cycle.reverse();
            return Some(cycle);
        }
        // Every cycle passes through its first function, so no chain need go before its start.
        let onward = made_by.get(&graph.callee).into_iter().flatten();
        for &next in onward.filter(|&&next| calls[next].callee >= graph.caller) {
            let longer = graph.then(&calls[next]);
            if seen.insert(longer.clone()) {
                pending.push_back((longer, chains.len()));
                chains.push((next, Some(chain)));
            }
        }
    }
    None
}
