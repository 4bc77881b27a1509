//! The search for proofs by induction. Nothing here is trusted: `theory` checks each proof.
//!
//! A goal is rewritten with the definitions (`rewrite`), and split where they are stuck (`cases`).
//! `induct` chooses a variable, and `settle` uses the `hypothesis` on each case. What is stuck becomes a
//! more general lemma (`generalize`), if runs on small values (`evaluate`) do not show it false.
//! When all that fails, `explore` looks for small equations between the functions involved.

mod cases;
mod evaluate;
mod explore;
mod found;
mod generalize;
mod hypothesis;
mod induct;
mod laws;
mod order;
mod rewrite;
mod settle;
mod shape;

use refrain_ir::VarId;
use refrain_logic::{Sort, Term};
use refrain_solver::Solver;
use rustc_hash::FxHashMap;

use self::cases::Goal;
pub use self::found::Writer;
pub use self::shape::{Match, matches};
use crate::symbolic::Executor;
use crate::theory::{Step, Theorem, TheoremId, Theory};

/// How deep lemmas may lie under lemmas.
const DEEPEST_LEMMA: usize = 4;
/// The depth that is tried before, and between, the rounds of exploring.
const SHALLOW_LEMMA: usize = 2;
/// One attempt gets this fraction of the fuel.
const SHARES: u64 = 12;
const FEW_PREMISES: usize = 4;
/// A goal with more terms than this is left alone.
const LARGEST_GOAL: usize = 600;

struct OutOfFuel;

type Work<T> = Result<T, OutOfFuel>;

/// What the searches for one definition's obligations share.
#[derive(Default)]
pub struct Knowledge {
    theory: Theory,
    lemmas: induct::Lemmas,
    rules: Vec<rewrite::Rule>,
    laws: Vec<laws::Law>,
    /// The lemma that states each law.
    seen_laws: FxHashMap<TheoremId, Option<VarId>>,
    found: FxHashMap<TheoremId, found::Found>,
    runs: evaluate::Runs,
    /// The term that each invented variable stands for.
    origins: FxHashMap<Term, Term>,
    /// The variables in which lemmas are stated.
    names: FxHashMap<(Sort, usize), Term>,
}

impl Knowledge {
    /// Whether a search has met this function, and could not use its definition.
    pub fn lacks_body(&self, function: VarId) -> bool {
        self.theory.schemas().any(|it| it.function == Some(function) && it.body.is_none())
    }
}

pub struct Search<'a, 'p> {
    executor: &'a mut Executor<'p>,
    solver: &'a mut Solver,
    known: &'a mut Knowledge,
    fuel: &'a mut u64,
    /// The steps so far of the proof at hand.
    steps: Vec<Step>,
}

impl<'a, 'p> Search<'a, 'p> {
    pub fn new(
        executor: &'a mut Executor<'p>,
        solver: &'a mut Solver,
        known: &'a mut Knowledge,
        fuel: &'a mut u64,
    ) -> Self {
        Search { executor, solver, known, fuel, steps: Vec::new() }
    }

    /// A theorem with no variables, by which the claim follows from what is given.
    pub fn prove(mut self, given: Vec<Term>, claim: Term) -> Option<(TheoremId, Term)> {
        let goal = Goal { given, claim, values: Vec::new() };
        if self.size(&goal.parts()) > LARGEST_GOAL || !self.find_steps(&goal).ok()? {
            return None;
        }
        let statement = goal.statement(&mut self.executor.terms);
        let id = self.admit(&Theorem { variables: Vec::new(), statement }, None)?;
        Some((id, self.known.theory.instance(&mut self.executor.terms, id, &[])))
    }

    fn find_steps(&mut self, goal: &Goal) -> Work<bool> {
        self.learn_laws();
        let Some((goal, _)) = self.tidy(goal.clone())? else { return Ok(true) };
        if !self.calls(&goal.parts()).iter().any(|call| call.function.schema.is_recursive) {
            return Ok(false);
        }
        let Some(needed) = self.test(&goal)? else { return Ok(false) };
        self.known.lemmas.forget_failures();
        let share = *self.fuel / SHARES;
        // Runs can miss what a premise is needed for, so a short list of them is tried whole.
        let starts =
            if goal.given.len() <= FEW_PREMISES { [&goal, &needed] } else { [&needed, &goal] };
        let attempt = |this: &mut Self, level: usize, share: u64| {
            this.with_fuel(share, |this| this.by_induction(starts[0], level))
                || this.with_fuel(share / 2, |this| {
                    Ok(this.by_lemma(&goal, level, LARGEST_GOAL)?
                        || this.by_induction(starts[1], level)?)
                })
        };
        let shallow = |this: &mut Self| (0..=SHALLOW_LEMMA).any(|it| attempt(this, it, share));
        Ok(shallow(self)
            || self.with_fuel(*self.fuel / 4 * 3, |this| this.explore(&goal, &shallow))
            || (SHALLOW_LEMMA + 1..=DEEPEST_LEMMA).any(|it| attempt(self, it, *self.fuel)))
    }

    fn spend(&mut self, amount: u64) -> Work<()> {
        refrain_diagnostics::stop_if_cancelled();
        let left = self.fuel.checked_sub(amount);
        *self.fuel = left.unwrap_or(0);
        left.map(|_| ()).ok_or(OutOfFuel)
    }

    /// Makes an attempt on a share of the fuel.
    fn with_fuel(&mut self, share: u64, attempt: impl FnOnce(&mut Self) -> Work<bool>) -> bool {
        let kept = self.fuel.saturating_sub(share);
        *self.fuel -= kept;
        let succeeded = self.attempt(attempt).unwrap_or(false);
        *self.fuel += kept;
        succeeded
    }

    /// Forgets the steps of an attempt that fails.
    fn attempt(&mut self, attempt: impl FnOnce(&mut Self) -> Work<bool>) -> Work<bool> {
        let before = self.steps.len();
        let outcome = attempt(self);
        if !matches!(outcome, Ok(true)) {
            self.steps.truncate(before);
        }
        outcome
    }
}
