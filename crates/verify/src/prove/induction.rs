//! Taking an obligation to the search for inductions, and using the theorem that it brings back.

use refrain_diagnostics::{Sources, Span};
use refrain_ir::DefinitionKind;
use refrain_logic::Term;

use super::{Budget, Failure, Outcome, Prover};
use crate::search::{Knowledge, Search, Writer};
use crate::symbolic::{Goal, Obligation};
use crate::theory::TheoremId;

/// The fuel of one glance, and of all the glances and all the thorough searches of a definition.
const GLANCE_FUEL: u64 = 600_000;
const FUEL: [u64; 2] = [1_800_000, 5_000_000];
/// A brief search gets this fraction of the fuel.
const BRIEF_SHARE: u64 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    /// For a goal that may yet be refuted, or be proved by unfolding alone.
    Glance,
    Thorough,
}

pub struct Searches {
    known: Knowledge,
    fuel: [u64; 2],
    used: Vec<Induction>,
}

/// An obligation that the search has settled, and the theorem that did it.
#[derive(Clone)]
pub struct Induction {
    pub site: Span,
    pub claim: Term,
    pub theorem: TheoremId,
}

impl Searches {
    pub fn new(scale: usize) -> Searches {
        let fuel = FUEL.map(|fuel| fuel * scale as u64);
        Searches { known: Knowledge::default(), fuel, used: Vec::new() }
    }
}

impl<'p> Prover<'p> {
    /// Unfolding to the full depth is slow where an induction is needed, so that gets an early try.
    pub(super) fn follows_quickly(&mut self, obligation: &Obligation<'p>) -> bool {
        // A definition that recurs has its induction written already.
        matches!(self.executor.definition().kind, DefinitionKind::Value(_))
            && self.follows_by_induction(obligation, Depth::Glance)
    }

    /// The failures that a thorough search leaves, with those of the obligations that had to wait.
    pub fn without_inductions(&mut self, mut failures: Vec<Failure<'p>>) -> Vec<Failure<'p>> {
        loop {
            failures.retain(|it| !self.follows_by_induction(&it.obligation, Depth::Thorough));
            if !failures.is_empty() || self.executor.obligations.is_empty() {
                let known = &self.searches.known;
                for Failure { endless, unsearched, .. } in &mut failures {
                    *unsearched = endless.iter().copied().rfind(|&it| known.lacks_body(it));
                }
                return failures;
            }
            failures = self.failures(|_| true);
        }
    }

    fn follows_by_induction(&mut self, obligation: &Obligation<'p>, depth: Depth) -> bool {
        if matches!(obligation.goal, Goal::Decreases(_) | Goal::Endless(_)) {
            return false;
        }
        let Prover { executor, solver, searches, .. } = self;
        let given = executor.premises(&obligation.scope);

        let store = &mut searches.fuel[depth as usize];
        let mut fuel = if depth == Depth::Glance { GLANCE_FUEL.min(*store) } else { *store };
        *store -= fuel;
        let search = Search::new(executor, solver, &mut searches.known, &mut fuel);
        let found = search.prove(given, obligation.claim);
        *store += fuel;
        found.is_some_and(|(theorem, statement)| {
            let mut query = self.query(obligation);
            let is_proved =
                self.decide(&mut query, &[statement], Budget::GLANCE) == Outcome::Proved;
            let Obligation { site, claim, .. } = *obligation;
            self.searches.used.extend(is_proved.then_some(Induction { site, claim, theorem }));
            is_proved
        })
    }

    pub fn shorten_search(&mut self) {
        self.searches.fuel[Depth::Thorough as usize] /= BRIEF_SHARE;
    }

    pub fn forgo_search(&mut self) {
        self.searches.fuel = [0; 2];
    }

    pub fn inductions(&self) -> &[Induction] {
        &self.searches.used
    }

    pub fn writer<'a>(&'a mut self, sources: &'a Sources) -> Writer<'a, 'p> {
        let roots: Vec<_> = self.inductions().iter().map(|it| it.theorem).collect();
        Writer::new(&mut self.executor, sources, &self.searches.known, &roots)
    }

    /// The lemmas that the search has used, as source that can be pasted in front of the definition.
    pub fn lemma_sources(&mut self, sources: &Sources) -> Vec<String> {
        let mut writer = self.writer(sources);
        let ids: Vec<_> = writer.lemmas.keys().copied().collect();
        let nameless = "(* A lemma about values that have no name here. *)";
        let write = |id| writer.lemma(id).map_or(nameless.into(), |it| it + "\n[@@auto]");
        ids.into_iter().map(write).collect()
    }
}
