//! Replacing parts of terms.

use refrain_diagnostics::deep;
use rustc_hash::FxHashMap;

use crate::{Op, Term, Terms};

impl Terms {
    /// The head of `term` over other arguments of the same sorts, simplified.
    pub fn rebuild(&mut self, term: Term, args: &[Term]) -> Term {
        if self.args(term) == args {
            return term;
        }
        match *self.op(term) {
            Op::Bool(_) | Op::Int(_) | Op::Big(_) => term,
            Op::Apply(symbol) => self.apply(symbol, args),
            Op::Not => self.not(args[0]),
            Op::And => self.and(args[0], args[1]),
            Op::Or => self.or(args[0], args[1]),
            Op::Ite => self.ite(args[0], args[1], args[2]),
            Op::Eq => self.eq(args[0], args[1]),
            Op::Le => self.le(args[0], args[1]),
            Op::Arith(op) => self.arith(op, args[0], args[1]),
            Op::Widen => self.widen(args[0]),
            Op::Narrow => self.narrow(args[0]),
            Op::Construct(tag) => self.construct(self.sort(term), tag, args),
            Op::Is(tag) => self.is(tag, args[0]),
            Op::Select(tag, index) => self.select(tag, index, args[0]),
        }
    }

    /// Replaces each of `from` by its partner in `to`, all at once.
    pub fn substitute(&mut self, term: Term, from: &[Term], to: &[Term]) -> Term {
        let sorts = |terms: &[Term]| terms.iter().map(|&it| self.sort(it)).collect::<Vec<_>>();
        assert_eq!(sorts(from), sorts(to));
        self.replace(term, &mut from.iter().copied().zip(to.iter().copied()).collect())
    }

    fn replace(&mut self, term: Term, replaced: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&known) = replaced.get(&term) {
            return known;
        }
        let mut args = self.args(term).to_vec();
        args.iter_mut().for_each(|arg| *arg = deep(|| self.replace(*arg, replaced)));
        let result = self.rebuild(term, &args);
        replaced.insert(term, result);
        result
    }
}
