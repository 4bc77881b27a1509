//! Unfolding every call in a term at once, where the constructors of the inputs lead the way.
//!
//! It ignores the domains of functions, so what it gives is only good for guessing inputs.

use refrain_diagnostics::deep;
use refrain_logic::{Op, Term};
use rustc_hash::FxHashMap;

use crate::symbolic::Executor;
use crate::theory::Theory;

/// A value can double at each call, and neither arithmetic nor the solver's walk over it is metered.
const HEAVIEST_VALUE: u64 = 5000;

/// What some terms come to: the variables of one call, and the parts of its body so far.
pub type Frame = FxHashMap<Term, Term>;

pub struct Expander {
    theory: Theory,
    /// What each call comes to. It also holds the lengths of sequences, where those are fixed.
    pub results: Frame,
    /// How many more terms may be visited.
    fuel: u64,
    /// How many more undecided conditions a call may lie under, and still be unfolded.
    pub open_branches: isize,
}

impl Expander {
    pub fn new(fuel: u64) -> Expander {
        Expander { theory: Theory::default(), results: Frame::default(), fuel, open_branches: 0 }
    }

    /// Gives nothing once the fuel is spent, or a value is too heavy.
    pub fn expand(
        &mut self,
        executor: &mut Executor,
        term: Term,
        frame: &mut Frame,
    ) -> Option<Term> {
        if let Some(&known) = frame.get(&term) {
            return Some(known);
        }
        if executor.terms.is_value(term) {
            return Some(term);
        }
        self.fuel = self.fuel.checked_sub(1)?;
        let result = deep(|| self.expand_parts(executor, term, frame))?;
        frame.insert(term, result);
        Some(result)
    }

    fn expand_parts(
        &mut self,
        executor: &mut Executor,
        term: Term,
        frame: &mut Frame,
    ) -> Option<Term> {
        let mut args = smallvec::SmallVec::<[Term; 4]>::from_slice(executor.terms.args(term));
        let Some((first, rest)) = args.split_first_mut() else { return Some(term) };
        *first = self.expand(executor, *first, frame)?;
        let is_open = match (executor.terms.op(term), *first) {
            (Op::Ite, Term::TRUE) => return self.expand(executor, rest[0], frame),
            (Op::Ite, Term::FALSE) => return self.expand(executor, rest[1], frame),
            (Op::And, Term::FALSE) | (Op::Or, Term::TRUE) => return Some(*first),
            (op, first) => {
                matches!(op, Op::Ite | Op::And | Op::Or) && !executor.terms.is_value(first)
            }
        };
        self.open_branches -= isize::from(is_open);
        for arg in rest {
            *arg = self.expand(executor, *arg, frame)?;
        }
        self.open_branches += isize::from(is_open);
        let result = executor.terms.rebuild(term, &args);
        if executor.terms.weight(result) > HEAVIEST_VALUE {
            return None;
        }
        match executor.terms.op(term) {
            Op::Apply(_) => self.unfold(executor, result),
            _ => Some(result),
        }
    }

    /// The body of a call at its arguments. Any other application stays as it is.
    fn unfold(&mut self, executor: &mut Executor, call: Term) -> Option<Term> {
        if let Some(&known) = self.results.get(&call) {
            return Some(known);
        }
        let (head, given) = executor.spine(call);
        let function = match *executor.terms.op(head) {
            Op::Apply(code) if !given.is_empty() => self.theory.function(executor, code),
            _ => None,
        };
        let schema = function.as_ref().map(|function| &function.schema);
        let schema = schema.filter(|it| it.arity == given.len() && self.open_branches > 0);
        let Some((schema, body)) = schema.and_then(|it| Some((it, it.body?))) else {
            return Some(call);
        };
        let arguments = executor.terms.args(head).iter().chain(&given).copied();
        let mut frame = schema.variables.iter().copied().zip(arguments).collect();
        let result = self.expand(executor, body, &mut frame)?;
        self.results.insert(call, result);
        Some(result)
    }
}
