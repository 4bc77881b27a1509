//! Facts, paths and obligations.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, VarId};
use refrain_logic::Term;
use refrain_modes::{Reliance, Safety};
use rpds::List;

use super::cells::Store;
use super::{CallId, Env, Executor, GuessId, Val};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FactId(usize);

/// Facts form a tree: each one points to the one before it.
#[derive(Clone, Copy, Debug)]
pub enum Fact {
    Holds(Term),
    /// It holds too, but speaks of the bound on lists in memory.
    InMemory(Term),
    /// On this path the call is made and returns. If `open`, its unfolding is already in use.
    Reaches {
        call: CallId,
        path: Term,
        open: bool,
    },
    /// A quantifier is evaluated, so its witness and its instances may be asked for.
    Quantifies(super::QuantifierId),
    /// On this path the code holds a value, which therefore has its type.
    InHand {
        value: Term,
        ty: super::membership::HeldType,
        path: Term,
    },
    /// On this path the value has whichever refinements the guess keeps.
    Guessed {
        guess: GuessId,
        value: Term,
        path: Term,
    },
}

/// A point in the run.
#[derive(Clone)]
pub struct Scope<'p> {
    /// The last fact that is known.
    pub known: Option<FactId>,
    /// The condition under which this point is reached.
    pub path: Term,
    /// The facts on this path as the user wrote them, latest first. Only for reports.
    pub notes: List<Note<'p>>,
    pub inputs: Inputs<'p>,
    pub store: Store<'p>,
    /// What has happened to the mutable fields.
    pub moment: super::memory::Moment,
}

impl Default for Scope<'_> {
    fn default() -> Self {
        let (notes, inputs, moment, store) = Default::default();
        Scope { known: None, path: Term::TRUE, notes, inputs, moment, store }
    }
}

/// The values that a counterexample has to give.
#[derive(Clone, Default)]
pub struct Inputs<'p> {
    pub outermost: Option<Input<'p>>,
    /// The innermost local function whose parameters all have written types.
    pub local: Option<Input<'p>>,
}

#[derive(Clone)]
pub struct Input<'p> {
    pub function: VarId,
    /// Latest first.
    pub arguments: List<Val<'p>>,
}

#[derive(Clone)]
pub enum Note<'p> {
    Predicate(ExprId, Env<'p>),
    Condition(Span, bool),
    Invariant(Span),
    Equation(VarId, Span),
    Matches { value: Span, pattern: Span },
    Range { index: VarId, low: Span, high: Span },
}

/// Why a value is unknown.
#[derive(Clone, Copy, Debug)]
pub enum Gap {
    PartialCall(Span, Option<VarId>),
    OpaqueCall(Span, VarId),
    /// The function has a loop or a tracked variable.
    ImperativeCall(Span, VarId),
    /// This loop assigns the tracked variable.
    Loop(Span, VarId),
    /// This code assigns it, and has raised.
    Raised(Span, VarId),
    MutableRead(Span),
    /// This code may have changed the mutable field.
    Forgotten(Span, VarId, super::Lapse),
    Comparison(Span),
    /// The words complete "this …".
    Effect(Span, &'static str),
}

impl Gap {
    pub fn span(self) -> Span {
        let (Gap::PartialCall(span, _)
        | Gap::OpaqueCall(span, _)
        | Gap::ImperativeCall(span, _)
        | Gap::Loop(span, _)
        | Gap::Raised(span, _)
        | Gap::MutableRead(span)
        | Gap::Forgotten(span, ..)
        | Gap::Comparison(span)
        | Gap::Effect(span, _)) = self;
        span
    }
}

#[derive(Clone)]
pub enum Goal<'p> {
    /// A conjunct of a refinement, or of a `prove_`.
    Predicate(ExprId, Env<'p>),
    /// A conjunct of a loop invariant, on entry or else after an iteration.
    Invariant {
        on_entry: bool,
    },
    /// An iteration lowers the loop's measure, which may be written.
    Turn(Option<Span>),
    /// The operation does not raise.
    Safe(ExprId),
    /// The operation does not raise, or else a local function is not total.
    SafeFor(ExprId, Reliance),
    /// A claim allows an exception, or it is not raised.
    Raises(std::rc::Rc<super::Allowed>),
    Unreachable,
    /// A function keeps to its `[@@cost]`.
    Cost(super::Excess),
    /// A recursive call makes the measure smaller.
    Decreases(Span),
    /// Some measure ends a recursion. The claim is `false`, since only `prove_end` can show this.
    Ends(std::rc::Rc<super::Recursion<'p>>),
    /// What that becomes if none is found.
    Endless(std::rc::Rc<super::Endless<'p>>),
}

#[derive(Clone)]
pub struct Obligation<'p> {
    pub scope: Scope<'p>,
    pub claim: Term,
    pub goal: Goal<'p>,
    /// The code that is at fault if the claim is false.
    pub site: Span,
}

impl<'p> Executor<'p> {
    /// A fact, and the one before it.
    pub fn fact(&self, id: FactId) -> (Fact, Option<FactId>) {
        self.facts[id.0]
    }

    /// The facts up to and including `last`, oldest first.
    pub fn facts_until(&self, last: Option<FactId>) -> Vec<(FactId, Fact)> {
        let ids = std::iter::successors(last, |id| self.facts[id.0].1);
        let mut facts: Vec<_> = ids.map(|id| (id, self.facts[id.0].0)).collect();
        facts.reverse();
        facts
    }

    /// The plain facts at a point, and then its path.
    pub fn premises(&self, scope: &Scope<'p>) -> Vec<Term> {
        let facts = self.facts_until(scope.known).into_iter();
        let plain = |(_, fact)| if let Fact::Holds(term) = fact { Some(term) } else { None };
        facts.filter_map(plain).chain([scope.path]).collect()
    }

    pub(super) fn record(&mut self, fact: Fact) {
        self.facts.push((fact, self.scope.known));
        self.scope.known = Some(FactId(self.facts.len() - 1));
    }

    /// Records that `claim` holds on the current path.
    pub fn learn(&mut self, claim: Term) {
        let guarded = self.terms.implies(self.scope.path, claim);
        if guarded != Term::TRUE {
            self.record(Fact::Holds(guarded));
        }
    }

    pub(super) fn note(&mut self, note: impl FnOnce() -> Note<'p>) {
        if self.is_checking() {
            self.scope.notes.push_front_mut(note());
        }
    }

    /// Demands a proof of `claim`, and then goes on as if there were one.
    pub(super) fn oblige(&mut self, claim: Term, goal: Goal<'p>, site: Span) {
        if self.is_checking() && claim != Term::TRUE && self.scope.path != Term::FALSE {
            self.obligations.push(Obligation { scope: self.scope.clone(), claim, goal, site });
        }
        self.learn(claim);
    }

    /// Whether `operation` has to be proved safe, and as what.
    pub(super) fn safety_goal(&self, operation: ExprId) -> Option<Goal<'p>> {
        let safety = match &self.on_trial {
            _ if !self.is_checking() => None,
            Some(operations) => operations.contains(&operation).then_some(Safety::Demanded),
            None => self.modes.safety(operation),
        };
        safety.map(|safety| match safety {
            Safety::Demanded => Goal::Safe(operation),
            Safety::Relied(reliance) => Goal::SafeFor(operation, reliance),
        })
    }

    /// `operation` raises unless `domain` holds, so the code after it knows that it does.
    pub(super) fn survive(&mut self, operation: ExprId, domain: Term) {
        match self.safety_goal(operation) {
            Some(goal) => self.oblige(domain, goal, self.span(operation)),
            None => {
                self.raise_outside(operation, domain);
                self.learn(domain)
            }
        }
    }

    /// Runs a branch. Its facts and its writes stay, under its condition.
    pub(super) fn under<T>(&mut self, condition: Term, run: impl FnOnce(&mut Self) -> T) -> T {
        let (path, notes) = (self.scope.path, self.scope.notes.clone());
        self.scope.path = self.terms.and(path, condition);
        let (before, moment) = (self.scope.store.clone(), self.scope.moment);
        let result = run(self);
        (self.scope.path, self.scope.notes) = (path, notes);
        let after = std::mem::replace(&mut self.scope.store, before);
        self.prefer(condition, &after);
        let after = std::mem::replace(&mut self.scope.moment, moment);
        self.prefer_moment(condition, after);
        result
    }

    /// Runs code that may never run, such as the body of a closure. It leaves no fact behind.
    pub(super) fn isolated<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.within(self.scope.clone(), run)
    }

    /// Runs code at another point, and comes back.
    pub fn within<T>(&mut self, scope: Scope<'p>, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = run(self);
        self.scope = outer;
        result
    }
}
