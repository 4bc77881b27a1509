//! A second round of guesses, for an operation that the first does not prove safe. It is dearer,
//! so it goes only to the values that the operation turns on, and takes its landmarks from there.

use indexmap::{IndexMap, IndexSet};
use refrain_logic::{Arith, Op, Sort, Term, Terms};
use rustc_hash::FxHashSet;

use super::{Budget, Outcome, Prover, Trial};
use crate::symbolic::{Fact, Goal, GuessId, Obligation, Scope};

/// The most rounds in one definition, and the most that may prove nothing.
const MOST_ROUNDS: usize = 16;
const MOST_FRUITLESS: usize = 3;
/// The most guesses that one round takes up, and the most landmarks that it adds to each.
const MOST_GUESSES: usize = 24;
const MOST_LANDMARKS: usize = 6;
/// How many of the latest facts are read at each point.
const MOST_FACTS: usize = 400;
/// The largest `int` whose square does not wrap.
const LARGEST_ROOT: i64 = (1 << 31) - 1;

#[derive(Clone, Copy, Default)]
pub struct Rounds {
    all: usize,
    fruitless: usize,
}

/// The guesses that an obligation turns on, each with the terms that may say what it needs.
type Suspects = IndexMap<GuessId, Vec<Term>>;

impl<'p> Prover<'p> {
    pub(super) fn may_guess_again(&self, obligation: &Obligation<'p>) -> bool {
        let Rounds { all, fruitless } = self.second_guesses;
        matches!(obligation.goal, Goal::Safe(_) | Goal::Raises(_))
            && all < MOST_ROUNDS
            && fruitless < MOST_FRUITLESS
    }

    /// Tries a round, unless there is nothing to guess or a run shows that none can help.
    pub(super) fn follows_from_second_guess(
        &mut self,
        obligation: &Obligation<'p>,
        is_broken: Trial<'_, 'p>,
    ) -> bool {
        let suspects = self.suspects(obligation);
        if suspects.is_empty() || is_broken(obligation) {
            return false;
        }
        if !self.guesses.is_settled() {
            self.settle_guesses();
        }
        self.reopen(&suspects, obligation);
        self.settle_reopened();
        let mut query = self.query(obligation);
        let is_proved = self.decide(&mut query, &[], Budget::GLANCE) == Outcome::Proved;
        self.second_guesses.all += 1;
        self.second_guesses.fruitless += usize::from(!is_proved);
        is_proved
    }

    fn reopen(&mut self, suspects: &Suspects, obligation: &Obligation<'p>) {
        let compared = compared_in(&self.executor.terms, obligation.claim);
        let demanded = self.with_equals(&obligation.scope, &compared);
        for (&guess, context) in suspects {
            let mut found = IndexSet::<_>::from_iter(self.first_length(guess));
            found.extend(&demanded);
            let terms = &mut self.executor.terms;
            context.iter().for_each(|&root| found.extend(compared_in(terms, root)));
            let mut landmarks = vec![terms.int(0)];
            if context.iter().any(|&root| has_square(terms, root)) {
                landmarks.push(terms.int(LARGEST_ROOT));
            }
            found.retain(|&term| !landmarks.contains(&term) && self.executor.predates(term, guess));
            landmarks.extend(found.into_iter().take(MOST_LANDMARKS));
            self.executor.reopen_bounds(guess, &landmarks);
        }
    }

    /// Follows the claim back through the guessed values in it, to what flows into their guesses.
    fn suspects(&mut self, obligation: &Obligation<'p>) -> Suspects {
        let mut suspects = Suspects::new();
        let mut points = vec![(obligation.scope.clone(), obligation.claim)];
        let mut next = 0;
        while let Some((scope, root)) = points.get(next).cloned() {
            next += 1;
            for guess in self.guesses_behind(&scope, root) {
                if suspects.len() == MOST_GUESSES || suspects.contains_key(&guess) {
                    continue;
                }
                let mut context = vec![obligation.scope.path, scope.path];
                for flow in self.guesses.flows.iter().filter(|flow| flow.guess == guess) {
                    context.extend([flow.scope.path, flow.value]);
                    points.push((flow.scope.clone(), flow.value));
                }
                suspects.insert(guess, context);
            }
        }
        suspects
    }

    /// The guesses that speak of `root` at a point, latest first. Those of loops and helpers also
    /// count if they speak of the path, and they leave the types of their numbers nothing to add.
    fn guesses_behind(&self, scope: &Scope<'p>, root: Term) -> Vec<GuessId> {
        let (terms, guesses) = (&self.executor.terms, &self.executor.guesses.all);
        let mut direct: FxHashSet<_> = terms.subterms(&[root]).into_iter().collect();
        let mut near: FxHashSet<_> = terms.subterms(&[root, scope.path]).into_iter().collect();
        let mut found = Vec::new();
        for fact in self.latest_facts(scope) {
            let Fact::Guessed { guess, value, .. } = fact else { continue };
            let bounds = &guesses[guess].bounds;
            let is_behind = match terms.as_construct(value) {
                _ if bounds.numbers.is_empty() => false,
                Some((_, state)) => {
                    let own = &state[..bounds.own];
                    let is_near = own.iter().any(|number| near.contains(number));
                    if is_near {
                        let starts = bounds.numbers.iter().filter_map(|number| number.start);
                        near.extend(terms.subterms(&starts.collect::<Vec<_>>()));
                    }
                    own.iter().for_each(|number| _ = direct.remove(number));
                    is_near
                }
                None => direct.contains(&value) && !terms.is_value(value),
            };
            found.extend(is_behind.then_some(guess));
        }
        found
    }

    /// What is known of the length of the first sequence that flows into a guess.
    fn first_length(&mut self, guess: GuessId) -> Vec<Term> {
        let Some(flow) = self.guesses.flows.iter().find(|flow| flow.guess == guess) else {
            return Vec::new();
        };
        let terms = &self.executor.terms;
        if terms.sort(flow.value).is_number() || terms.as_construct(flow.value).is_some() {
            return Vec::new();
        }
        let length = self.executor.length(flow.value);
        self.with_equals(&flow.scope, &[length])
    }

    /// These terms, and those that the facts at a point equate with them.
    fn with_equals(&self, scope: &Scope<'p>, compared: &[Term]) -> Vec<Term> {
        let terms = &self.executor.terms;
        let facts = self.latest_facts(scope).filter_map(|fact| match fact {
            Fact::Holds(term) => Some(term),
            _ => None,
        });
        let parts = terms.subterms(&facts.collect::<Vec<_>>());
        let equations = parts.into_iter().filter(|&term| *terms.op(term) == Op::Eq);
        let equals = equations.map(|term| terms.args(term)).filter(|sides| {
            sides.iter().any(|side| compared.contains(side) && !terms.is_value(*side))
        });
        compared.iter().chain(equals.flatten()).copied().collect()
    }

    fn latest_facts(&self, scope: &Scope<'p>) -> impl Iterator<Item = Fact> {
        let step = |id| self.executor.fact(id);
        let facts =
            std::iter::successors(scope.known.map(step), move |(_, before)| before.map(step));
        facts.map(|(fact, _)| fact).take(MOST_FACTS)
    }
}

/// The sides of each comparison of `int`s in a term, latest first.
fn compared_in(terms: &Terms, root: Term) -> Vec<Term> {
    let parts = terms.subterms(&[root]).into_iter().rev();
    let comparisons = parts.filter(|&term| matches!(terms.op(term), Op::Le | Op::Eq));
    let sides = comparisons.flat_map(|term| terms.args(term)).copied();
    sides.filter(|&side| terms.sort(side) == Sort::INT).collect()
}

fn has_square(terms: &Terms, root: Term) -> bool {
    terms.subterms(&[root]).into_iter().any(|term| {
        *terms.op(term) == Op::Arith(Arith::Mul) && terms.args(term)[0] == terms.args(term)[1]
    })
}
