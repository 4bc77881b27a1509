//! Implications between the facets of values, and what follows from them.
//!
//! Every rule of ownership says that one fact is true, that one is false, or that one implies
//! another. So an error is a path from a truth to a falsehood, and that path is its explanation.

use std::sync::Arc;

use indexmap::IndexMap;
use refrain_diagnostics::Span;
use refrain_ir::{Facets, Ownership};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::errors::{Link, Why};

/// The modes of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot(pub usize);

/// That a slot has the facet at this index.
pub type Fact = (Slot, usize);

#[derive(Clone, Default)]
pub enum Reason {
    #[default]
    Obvious,
    One(Link),
    Chain(Arc<[Link]>),
}

impl Reason {
    pub fn at(span: Span, why: Why) -> Reason {
        Reason::One(Link { span, why })
    }

    pub fn links(&self) -> &[Link] {
        match self {
            Reason::Obvious => &[],
            Reason::One(link) => std::slice::from_ref(link),
            Reason::Chain(links) => links,
        }
    }
}

#[derive(Clone, Default)]
pub struct Graph {
    pub slots: usize,
    pub truths: Vec<(Fact, Reason)>,
    pub falsehoods: IndexMap<Fact, Reason, FxBuildHasher>,
    pub consequences: FxHashMap<Fact, Vec<(Fact, Reason)>>,
}

/// The facts that follow from some others, nearest first, each with the last step to it.
pub struct Reached<'g>(pub IndexMap<Fact, (Option<Fact>, &'g Reason), FxBuildHasher>);

impl Reached<'_> {
    /// The fact that the path to one starts from, and the links along it.
    pub fn path(&self, mut fact: Fact) -> (Fact, Vec<Link>) {
        let mut links = Vec::new();
        loop {
            let (before, reason) = self.0[&fact];
            links.extend(reason.links().iter().rev());
            let Some(before) = before else { break };
            fact = before;
        }
        links.reverse();
        (fact, links)
    }
}

impl Graph {
    pub fn slot(&mut self) -> Slot {
        self.slots += 1;
        Slot(self.slots - 1)
    }

    pub fn imply(&mut self, premise: Fact, conclusion: Fact, reason: &Reason) {
        self.consequences.entry(premise).or_default().push((conclusion, reason.clone()));
    }

    pub fn affirm(&mut self, slot: Slot, facets: Facets, reason: &Reason) {
        self.truths.extend(facets.indices().map(|index| ((slot, index), reason.clone())));
    }

    pub fn deny(&mut self, slot: Slot, facets: Facets, reason: &Reason) {
        for index in facets.indices() {
            self.falsehoods.entry((slot, index)).or_insert_with(|| reason.clone());
        }
    }

    /// A value goes from one slot to another.
    pub fn flow(&mut self, from: Slot, to: Slot, facets: Facets, reason: &Reason) {
        for index in facets.indices() {
            match Facets::DEMANDS.intersects(Facets::at(index)) {
                true => self.imply((to, index), (from, index), reason),
                false => self.imply((from, index), (to, index), reason),
            }
        }
    }

    /// Gives a slot the modes that are `written` at a place, and else those that go without saying.
    pub fn declare(&mut self, slot: Slot, written: Ownership, implied: Ownership, span: Span) {
        let modes = written.or(implied);
        for facet in modes.stated().indices().map(Facets::at) {
            let holds = modes.affirmed.intersects(facet);
            let reason = Reason::at(span, Why::Declared { facet, holds, written });
            if holds { self.affirm(slot, facet, &reason) } else { self.deny(slot, facet, &reason) }
        }
    }

    /// It does not look beyond a fact that is false, or that `stops` it.
    pub fn reach<'g>(
        &'g self,
        starts: impl IntoIterator<Item = (Fact, &'g Reason)>,
        stops: impl Fn(Fact) -> bool,
    ) -> Reached<'g> {
        let mut reached = IndexMap::default();
        for (fact, reason) in starts {
            reached.entry(fact).or_insert((None, reason));
        }
        let mut next = 0;
        while let Some((&fact, &(before, _))) = reached.get_index(next) {
            next += 1;
            if self.falsehoods.contains_key(&fact) || before.is_some() && stops(fact) {
                continue;
            }
            for (conclusion, reason) in self.consequences.get(&fact).into_iter().flatten() {
                reached.entry(*conclusion).or_insert((Some(fact), reason));
            }
        }
        Reached(reached)
    }

    pub fn all_truths(&self) -> Reached<'_> {
        self.reach(self.truths.iter().map(|(fact, reason)| (*fact, reason)), |_| false)
    }

    /// The facts that imply a falsehood, or one of the `others`.
    pub fn doomed(&self, others: impl IntoIterator<Item = Fact>) -> FxHashSet<Fact> {
        let mut premises = FxHashMap::<Fact, Vec<Fact>>::default();
        for (&premise, conclusions) in &self.consequences {
            conclusions.iter().for_each(|it| premises.entry(it.0).or_default().push(premise));
        }
        let mut pending: Vec<_> = self.falsehoods.keys().copied().chain(others).collect();
        let mut doomed = FxHashSet::default();
        while let Some(fact) = pending.pop() {
            if doomed.insert(fact) {
                pending.extend(premises.get(&fact).into_iter().flatten());
            }
        }
        doomed
    }
}

/// The fact that a slot has one facet.
pub fn fact(slot: Slot, facet: Facets) -> Fact {
    (slot, facet.indices().next().expect("it is one facet"))
}
