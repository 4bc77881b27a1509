//! The modes of a top-level value: what its definition implies of the slots in its type.
//!
//! Each use gets a copy, so one `List.rev` serves unique lists and aliased ones.

use indexmap::IndexSet;
use refrain_ir::Facets;
use rustc_hash::FxBuildHasher;

use super::errors::{Link, Why};
use super::graph::{Fact, Graph, Reached, Reason, Slot};
use super::place::{Place, Substitution};

/// A longer chain of reasons loses its middle.
const LONGEST_CHAIN: usize = 10;

#[derive(Clone)]
pub struct Scheme {
    pub place: Place,
    pub graph: Graph,
}

impl Scheme {
    /// The reasons of a library function leave out its code.
    pub fn of(place: &Place, whole: &Graph, truths: &Reached, is_library: bool) -> Scheme {
        let mut slots = IndexSet::<Slot, FxBuildHasher>::default();
        let place = place.map(&mut |slot| Slot(slots.insert_full(slot).0), &Substitution::new());
        let own = |(slot, index): Fact| Some((Slot(slots.get_index_of(&slot)?), index));
        let reason = |mut links: Vec<Link>| {
            links.retain(|link| !is_library || matches!(link.why, Why::Declared { .. }));
            if links.len() > LONGEST_CHAIN {
                links.drain(LONGEST_CHAIN / 2..links.len() - LONGEST_CHAIN / 2);
            }
            if links.is_empty() { Reason::Obvious } else { Reason::Chain(links.into()) }
        };

        let mut graph = Graph { slots: slots.len(), ..Graph::default() };
        for (position, &slot) in slots.iter().enumerate() {
            for index in Facets::all().indices() {
                let (fact, copy) = ((slot, index), (Slot(position), index));
                if truths.0.contains_key(&fact) && !whole.falsehoods.contains_key(&fact) {
                    graph.truths.push((copy, reason(truths.path(fact).1)));
                    continue;
                }
                if !whole.consequences.contains_key(&fact) && !whole.falsehoods.contains_key(&fact)
                {
                    continue;
                }
                let stops = |it| own(it).is_some() || truths.0.contains_key(&it);
                let reached = whole.reach([(fact, &Reason::Obvious)], stops);
                let falsehood = reached.0.keys().find_map(|it| whole.falsehoods.get_key_value(it));
                if let Some((&end, last)) = falsehood {
                    let links = [&reached.path(end).1, last.links()].concat();
                    graph.falsehoods.insert(copy, reason(links));
                    continue;
                }
                for &end in reached.0.keys().skip(1) {
                    if let Some(conclusion) = own(end) {
                        graph.imply(copy, conclusion, &reason(reached.path(end).1));
                    }
                }
            }
        }
        Scheme { place, graph }
    }

    pub fn instance(&self, graph: &mut Graph, types: &Substitution) -> Place {
        let first = graph.slots;
        graph.slots += self.graph.slots;
        let moved = |&(Slot(slot), index): &Fact| (Slot(first + slot), index);
        graph.truths.extend(self.graph.truths.iter().map(|(it, why)| (moved(it), why.clone())));
        let falsehoods = self.graph.falsehoods.iter();
        graph.falsehoods.extend(falsehoods.map(|(it, why)| (moved(it), why.clone())));
        for (premise, conclusions) in &self.graph.consequences {
            conclusions.iter().for_each(|(it, why)| graph.imply(moved(premise), moved(it), why));
        }
        self.place.map(&mut |Slot(slot)| Slot(first + slot), types)
    }
}

/// Leaves no choice in these slots, and keeps as near to the default modes as it can. A value that
/// was computed may hold a mutable cell, on whose contents all its uses must agree.
pub fn settle(graph: &mut Graph, slots: &[Slot], reason: &Reason) {
    let doomed = graph.doomed([]);
    let facts = |facets: Facets| {
        slots.iter().flat_map(move |&slot| facets.indices().map(move |index| (slot, index)))
    };
    let defaults = facts(Facets::DEFAULT).filter(|it| !doomed.contains(it));
    graph.truths.extend(defaults.map(|it| (it, reason.clone())));
    let truths = graph.all_truths();
    let open: Vec<_> = facts(Facets::all()).filter(|it| !truths.0.contains_key(it)).collect();
    for (slot, index) in open {
        graph.deny(slot, Facets::at(index), reason);
    }
}
