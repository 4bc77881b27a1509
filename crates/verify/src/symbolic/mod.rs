//! The trusted core: runs a definition on symbolic values, and records what is known and what has
//! to be proved. It never calls the solver.
//!
//! Two rules keep it sound. A type is an obligation first and a fact second. And every fact is
//! stored under the path on which its code ran, where only later obligations can see it.

mod arguments;
mod arrays;
mod bounds;
mod call;
mod cells;
mod code;
mod containers;
mod cost;
mod data;
mod definition;
mod elements;
mod expr;
mod facts;
mod forward;
mod function;
mod guess;
mod heap_laws;
mod heap_results;
mod heaps;
mod inspect;
mod lemma;
mod lists;
mod loans;
mod loops;
mod measure;
mod membership;
mod memory;
mod pattern;
mod predicate;
mod primitive;
mod progress;
mod proposal;
mod quantifier;
mod raises;
mod relation;
mod rows;
mod schema;
mod sequence;
mod sorts;
mod subtype;
mod ty;
mod unfold;
mod variable;
mod waypoint;

use refrain_diagnostics::Span;
use refrain_ir::{ConstructorId, DefId, ExprId, Program, VarId};
use refrain_logic::{Term, Terms};
use refrain_modes::Modes;
use rustc_hash::{FxHashMap, FxHashSet};

pub use cost::{Doubt, Excess};
pub use elements::{Part, SequenceLaw};
pub use facts::{Fact, FactId, Gap, Goal, Input, Note, Obligation, Scope};
pub use guess::{Candidate, Flow, GuessId};
pub use heap_laws::{HeapLaw, Pointwise};
pub use inspect::{Head, Point};
pub use lemma::LawId;
pub use measure::{Endless, Recursion, Visit};
pub use membership::InHand;
pub use memory::Lapse;
pub use proposal::{Proposal, Trend};
pub use quantifier::{QuantifierId, Template};
pub use raises::{Allowed, Cause};
pub use relation::{Relation, rebalanced};
pub use schema::Schema;
pub use sequence::{Read, Sequences};
pub use ty::{Bound, Env, Ty, TyKind, Val};
pub use unfold::{CallId, Unfolding};
pub use waypoint::{Place, Waypoint};

/// What checking one definition needs to know of the earlier ones.
pub trait Earlier {
    /// Whether it has an error of its own.
    fn has_failed(&self, definition: DefId) -> bool;
    /// Whether neither it nor anything that it uses has an error.
    fn holds(&self, definition: DefId) -> bool;
    fn status(&self, definition: DefId) -> crate::Status;
    fn is_total(&self, global: VarId) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stance {
    /// The code has obligations.
    Checking,
    /// A predicate, whose obligations are proved where it is written.
    Trusting,
    /// The body of a call that has returned. The caller's refinements do not reach in, so what is
    /// learnt holds wherever that call is made.
    Unfolding,
}

pub struct Executor<'p> {
    pub program: &'p Program,
    modes: &'p Modes,
    earlier: &'p dyn Earlier,
    definition: DefId,
    /// Set when the question is whether these operations are safe, given total arguments.
    on_trial: Option<FxHashSet<ExprId>>,

    pub terms: Terms,
    sorts: sorts::Sorts,
    facts: Vec<(Fact, Option<FactId>)>,
    pub obligations: Vec<Obligation<'p>>,
    pub calls: unfold::Calls<'p>,
    pub guesses: guess::Guesses<'p>,
    pub sequences: Sequences<'p>,
    pub arrays: arrays::Arrays,
    pub heaps: heaps::Heaps,
    memory: memory::Memory,
    pub quantifiers: quantifier::Quantifiers<'p>,
    pub lemmas: lemma::Lemmas<'p>,
    membership: membership::Membership<'p>,
    /// Each application of a function that is not known by its code.
    pub applications: Vec<call::Application>,
    /// The values of which less is known than a user may think.
    pub gaps: FxHashMap<Term, Gap>,
    /// What is read from local variables that are not tracked.
    pub escapes: FxHashMap<Term, refrain_modes::Escape>,

    pub waypoints: Vec<Waypoint<'p>>,

    pub scope: Scope<'p>,
    stance: Stance,
    /// Set in code that the mode checker has found to be total.
    in_total_code: bool,
    /// The measure on entry of each enclosing function that has one.
    measures: Vec<function::Measure<'p>>,
    /// The enclosing groups whose end is to be proved.
    recursions: Vec<Recursion<'p>>,
    /// Where each local exception is declared, since its type may mention what is in scope there.
    exception_scopes: FxHashMap<ConstructorId, Env<'p>>,
    helpers: bounds::Helpers,
    codes: code::Codes,
    costs: cost::Costs<'p>,
    raising: raises::Raising<'p>,
    /// Kept only for advice.
    points: Option<Vec<Point<'p>>>,
    captured: FxHashMap<ExprId, std::rc::Rc<[VarId]>>,
}

impl<'p> Executor<'p> {
    pub fn new(
        program: &'p Program,
        modes: &'p Modes,
        earlier: &'p dyn Earlier,
        definition: DefId,
        on_trial: Option<FxHashSet<ExprId>>,
    ) -> Self {
        Executor {
            program,
            modes,
            earlier,
            definition,
            raising: raises::Raising::new(program, modes, definition, on_trial.is_some()),
            on_trial,
            terms: Terms::default(),
            sorts: sorts::Sorts::default(),
            facts: Vec::new(),
            obligations: Vec::new(),
            calls: unfold::Calls::default(),
            guesses: guess::Guesses::default(),
            sequences: Sequences::default(),
            arrays: Default::default(),
            heaps: Default::default(),
            memory: Default::default(),
            quantifiers: Default::default(),
            lemmas: Default::default(),
            membership: Default::default(),
            applications: Vec::new(),
            gaps: FxHashMap::default(),
            escapes: FxHashMap::default(),
            waypoints: Vec::new(),
            scope: Scope::default(),
            stance: Stance::Checking,
            in_total_code: false,
            measures: Vec::new(),
            recursions: Vec::new(),
            exception_scopes: FxHashMap::default(),
            helpers: bounds::Helpers::default(),
            codes: code::Codes::default(),
            costs: cost::Costs::default(),
            points: None,
            captured: FxHashMap::default(),
        }
    }

    fn is_checking(&self) -> bool {
        self.stance == Stance::Checking
    }

    fn with_stance<T>(
        &mut self,
        stance: Stance,
        total: bool,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = (self.stance, self.in_total_code);
        (self.stance, self.in_total_code) = (stance, total);
        let result = self.unmetered(run);
        (self.stance, self.in_total_code) = outer;
        result
    }

    /// Runs a predicate, or other total code whose obligations are proved elsewhere.
    fn trusting<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let stance = if self.is_checking() { Stance::Trusting } else { self.stance };
        self.with_stance(stance, true, run)
    }

    /// Runs a predicate or ghost code, with its obligations if there are any to be had.
    fn totally<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.with_stance(self.stance, true, run)
    }

    fn span(&self, expr: ExprId) -> Span {
        self.program[expr].span
    }
}
