//! Proving that a recursion ends: each call is compared by more and more measures, until no cycle
//! of calls is left that makes nothing smaller.

use std::rc::Rc;

use refrain_logic::Term;
use refrain_modes::size_change::{Change, Graph, Size, endless_cycle};

use super::{Budget, Failure, Outcome, Prover, Query};
use crate::symbolic::{Endless, Goal, Obligation, Proposal, Recursion, Scope, Visit};

const BUDGET: Budget = Budget { rounds: 8, depth: 3, calls: 40, ..Budget::GLANCE };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Zeal {
    /// A claim with no call in it gets a query that does not grow.
    Plain,
    Full,
}

/// One call in the text, and how far the comparison with its caller has come.
#[derive(Clone, Copy)]
struct Progress<'a, 'p> {
    call: usize,
    /// Absent if it was passed on rather than called, so that only its structure is known.
    visit: Option<&'a Visit<'p>>,
    /// How many of each function's measures have been tried.
    tried: usize,
}

impl<'p> Prover<'p> {
    pub(super) fn prove_end(
        &mut self,
        recursion: &Recursion<'p>,
        obligation: &Obligation<'p>,
    ) -> Option<Failure<'p>> {
        let members = 0..recursion.group.len();
        let measures: Vec<_> = members.map(|at| self.executor.proposals(recursion, at)).collect();
        // Most measures that are tried are wrong, and a right one on plain numbers seldom needs unfolding.
        self.find_endless(recursion, &measures, Zeal::Plain)?;
        let cycle = self.find_endless(recursion, &measures, Zeal::Full)?;
        Some(self.endless(recursion, obligation, &cycle, &measures))
    }

    /// A cycle of calls that is not shown to make anything smaller.
    fn find_endless<'a>(
        &mut self,
        recursion: &'a Recursion<'p>,
        measures: &[Vec<Proposal>],
        zeal: Zeal,
    ) -> Option<Vec<(Progress<'a, 'p>, Graph)>> {
        let (mut calls, mut graphs) = starting_point(recursion);
        while let Some(cycle) = endless_cycle(&graphs) {
            let has_more = |&at: &usize| {
                let most = measures[graphs[at].caller].len().max(measures[graphs[at].callee].len());
                calls[at].visit.is_some() && calls[at].tried < most
            };
            let open: Vec<_> = cycle.iter().copied().filter(has_more).collect();
            if let Some(least) = open.iter().map(|&at| calls[at].tried).min() {
                for at in open {
                    if let Progress { visit: Some(visit), tried, .. } = &mut calls[at]
                        && *tried == least
                    {
                        self.compare(visit, &mut graphs[at], measures, least, zeal);
                        *tried += 1;
                    }
                }
                continue;
            }
            let is_dead = |&at: &usize| {
                calls[at].visit.is_some_and(|visit| self.shows(&visit.scope, Term::FALSE, zeal))
            };
            let Some(dead) = cycle.iter().copied().find(is_dead) else {
                return Some(cycle.iter().map(|&at| (calls[at], graphs[at].clone())).collect());
            };
            calls.remove(dead);
            graphs.remove(dead);
        }
        None
    }

    /// Adds to a call's graph what the measure at `newest` shows, together with those before it.
    fn compare(
        &mut self,
        visit: &Visit<'p>,
        graph: &mut Graph,
        measures: &[Vec<Proposal>],
        newest: usize,
        zeal: Zeal,
    ) {
        let older = (0..newest).flat_map(|old| [(old, newest), (newest, old)]);
        for (from, to) in std::iter::once((newest, newest)).chain(older) {
            let (Some(before), Some(now)) =
                (measures[graph.caller].get(from), measures[graph.callee].get(to))
            else {
                continue;
            };
            let claims = self.executor.within(visit.scope.clone(), |executor| {
                Some((executor.changes(visit, before, now, from == to)?, executor.scope.clone()))
            });
            let Some(((falls, holds), scope)) = claims else { continue };
            let change = if falls != Term::FALSE && self.shows(&scope, falls, zeal) {
                Change::Smaller
            } else if holds != Term::FALSE && self.shows(&scope, holds, zeal) {
                Change::NoLarger
            } else {
                continue;
            };
            graph.changes.insert((Size::Measure(from), Size::Measure(to)), change);
        }
    }

    fn shows(&mut self, scope: &Scope<'p>, claim: Term, zeal: Zeal) -> bool {
        let terms = &self.executor.terms;
        let is_plain = |part: Term| self.executor.as_application(part).is_none();
        let is_plain = zeal == Zeal::Plain && terms.subterms(&[claim]).into_iter().all(is_plain);
        let budget = if is_plain { Budget { rounds: 0, ..BUDGET } } else { BUDGET };
        claim == Term::TRUE || self.attempt(scope, claim, budget).1 == Outcome::Proved
    }

    fn attempt(&mut self, scope: &Scope<'p>, claim: Term, budget: Budget) -> (Query, Outcome) {
        let (goal, site) = (Goal::Unreachable, Default::default());
        let obligation = Obligation { scope: scope.clone(), claim, goal, site };
        let mut query = self.query(&obligation);
        let outcome = self.decide(&mut query, &[], budget);
        if outcome == Outcome::Proved || !query.awaits_guesses {
            return (query, outcome);
        }
        self.settle_guesses();
        let mut query = self.query(&obligation);
        let outcome = self.decide(&mut query, &[], budget);
        (query, outcome)
    }

    /// The failure of a cycle, placed at its first call that makes nothing smaller.
    fn endless(
        &mut self,
        recursion: &Recursion<'p>,
        obligation: &Obligation<'p>,
        cycle: &[(Progress<'_, 'p>, Graph)],
        measures: &[Vec<Proposal>],
    ) -> Failure<'p> {
        let gain = |(_, graph): &&(_, Graph)| graph.changes.values().max().copied();
        let (blamed, graph) = cycle.iter().min_by_key(gain).expect("a cycle has a call");
        let scope = blamed.visit.map_or(&obligation.scope, |visit| &visit.scope).clone();
        let (query, outcome) = self.attempt(&scope, Term::FALSE, BUDGET);
        let goal = Goal::Endless(Rc::new(Endless {
            caller: &recursion.group[graph.caller],
            cycle: cycle.iter().map(|(call, _)| recursion.calls[call.call].span).collect(),
            is_passed_on: blamed.visit.is_none(),
            tried: measures[graph.caller].clone(),
            reliance: recursion.reliance,
        }));
        let site = recursion.calls[blamed.call].span;
        self.failure(Obligation { scope, claim: Term::FALSE, goal, site }, &query, outcome)
    }
}

/// Each visit of each call, with what its structure shows. A written measure has to do alone.
fn starting_point<'a, 'p>(recursion: &'a Recursion<'p>) -> (Vec<Progress<'a, 'p>>, Vec<Graph>) {
    let mut found = Vec::new();
    for (index, call) in recursion.calls.iter().enumerate() {
        let mut graph = call.graph.clone();
        if recursion.is_measured() {
            graph.changes.clear();
        }
        let mut visits: Vec<_> =
            recursion.visits.iter().filter(|visit| visit.call == index).map(Some).collect();
        if visits.is_empty() {
            visits.push(None);
        }
        let start = |visit| (Progress { call: index, visit, tried: 0 }, graph.clone());
        found.extend(visits.into_iter().map(start));
    }
    found.into_iter().unzip()
}
