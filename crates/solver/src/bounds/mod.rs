//! What the assertions imply about each term: an interval, which for a proposition is its truth.
//!
//! Knowledge flows up from a term's children and down from its parents. This is unit propagation
//! and interval analysis in one, and it settles the easiest queries without Z3.

pub mod operators;
mod order;
mod ranges;

use refrain_logic::{Arith, Op, Sort, Term, Terms};
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::ranges::Ranges;
use crate::interval::Interval;

/// Bounds can creep for ever (`x < y` and `y < x`), so the work is cut short.
const MAX_ROUNDS: usize = 6;

pub struct Bounds<'a> {
    terms: &'a Terms,
    /// Every subterm of the assertions, children first.
    subterms: Vec<Term>,
    known: FxHashMap<Term, Interval>,
    /// Each interval that has given way to a narrower one.
    replaced: Vec<(Term, Interval)>,
}

impl<'a> Bounds<'a> {
    /// `None` if the assertions cannot all hold while each pinned term has its value.
    pub fn infer(terms: &'a Terms, assertions: &[Term], pins: &[(Term, i128)]) -> Option<Self> {
        let subterms = terms.subterms(assertions);
        let known = FxHashMap::with_capacity_and_hasher(subterms.len(), FxBuildHasher);
        let mut bounds = Bounds { terms, subterms: Vec::new(), known, replaced: Vec::new() };
        assertions.iter().try_for_each(|&term| bounds.restrict(term, Interval::TRUE))?;
        pins.iter().try_for_each(|&(term, value)| bounds.restrict(term, Interval::point(value)))?;
        bounds.propagate(&subterms)?;
        Some(Bounds { subterms, ..bounds })
    }

    fn propagate(&mut self, children_first: &[Term]) -> Option<()> {
        let mut changes = 0;
        for _ in 0..MAX_ROUNDS {
            children_first.iter().try_for_each(|&term| self.revise(term))?;
            if std::mem::replace(&mut changes, self.replaced.len()) == self.replaced.len() {
                break;
            }
            children_first.iter().rev().try_for_each(|&term| self.revise(term))?;
        }
        Some(())
    }

    pub fn of(&self, term: Term) -> Interval {
        self.known.get(&term).copied().unwrap_or_else(|| range(self.terms.sort(term)))
    }

    pub fn truth(&self, proposition: Term) -> Option<bool> {
        self.of(proposition).as_point().map(|truth| truth == 1)
    }

    pub fn size(&self) -> usize {
        self.subterms.len()
    }

    /// The terms whose bounds do not follow from their children's. To say that each of these lies
    /// within its bounds is to say exactly what the assertions do.
    pub fn constrained(&self) -> impl Iterator<Item = Term> {
        self.subterms.iter().copied().filter(|&term| !self.of(term).contains(self.upward(term)))
    }

    /// Whether the arithmetic at the root of `term` is known not to wrap.
    pub fn cannot_wrap(&self, op: Arith, term: Term) -> bool {
        range(self.terms.sort(term)).contains(self.unwrapped(op, term))
    }

    /// The interval of an arithmetic term before it wraps.
    pub fn unwrapped(&self, op: Arith, term: Term) -> Interval {
        let args = self.terms.args(term);
        let (a, b) = (self.of(args[0]), self.of(args[1]));
        if op == Arith::Mul && args[0] == args[1] {
            return a.square();
        }
        operators::unwrapped(op, self.terms.sort(term), a, b)
    }

    fn revise(&mut self, term: Term) -> Option<()> {
        self.restrict(term, self.upward(term))?;
        self.downward(term)
    }

    fn restrict(&mut self, term: Term, to: Interval) -> Option<()> {
        let known = self.known.entry(term).or_insert_with(|| range(self.terms.sort(term)));
        if !to.contains(*known) {
            self.replaced.push((term, *known));
        }
        *known = known.meet(to);
        (!known.is_empty()).then_some(())
    }

    /// What the children's bounds say of `term`.
    fn upward(&self, term: Term) -> Interval {
        let sort = self.terms.sort(term);
        let arg = |index: usize| self.of(self.terms.args(term)[index]);
        let decided = |always: bool, never: bool| Interval::new(always.into(), (!never).into());
        match *self.terms.op(term) {
            Op::Bool(value) => Interval::point(value.into()),
            Op::Int(value) => Interval::point(value.into()),
            Op::Big(ref value) => Interval::around(value),
            Op::Not => Interval::TRUE - arg(0),
            Op::And => arg(0) * arg(1),
            Op::Or => (arg(0) + arg(1)).map(|count| count.min(1)),
            Op::Ite if arg(0) == Interval::TRUE => arg(1),
            Op::Ite if arg(0) == Interval::FALSE => arg(2),
            Op::Ite => arg(1).join(arg(2)),
            Op::Eq => decided(arg(0) - arg(1) == Interval::FALSE, arg(0).meet(arg(1)).is_empty()),
            Op::Le => decided(arg(0).high <= arg(1).low, arg(0).low > arg(1).high),
            Op::Arith(op) if sort == Sort::INT => self.unwrapped(op, term).wrapped(),
            Op::Arith(op) => self.unwrapped(op, term),
            Op::Widen => arg(0),
            Op::Narrow => arg(0).wrapped(),
            Op::Apply(_) | Op::Construct(_) | Op::Is(_) | Op::Select(..) => range(sort),
        }
    }

    /// Passes on what the bounds of `term` say of its children.
    fn downward(&mut self, term: Term) -> Option<()> {
        let own = self.of(term);
        match (self.terms.op(term), self.terms.args(term)) {
            (Op::Not, &[a]) => self.restrict(a, Interval::TRUE - own),
            (Op::Widen, &[a]) => self.restrict(a, own),
            (Op::And | Op::Or | Op::Eq | Op::Le, _) if own == Interval::BOOL => Some(()),
            (Op::And, &[a, b]) if own == Interval::TRUE => self.both(a, b, |_, _| own),
            (Op::Or, &[a, b]) if own == Interval::FALSE => self.both(a, b, |_, _| own),
            (Op::And | Op::Or, &[a, b]) => {
                self.both(a, b, |this, other| if other.contains(own) { this } else { own })
            }
            (Op::Eq, &[a, b]) if own == Interval::TRUE => self.both(a, b, Interval::meet),
            (Op::Eq, &[a, b]) => self.both(a, b, Interval::without),
            (Op::Le, &[a, b]) if own == Interval::TRUE => self.order(a, b, 0),
            (Op::Le, &[a, b]) => self.order(b, a, 1),
            (Op::Ite, &[condition, a, b]) => match self.truth(condition) {
                Some(truth) => self.restrict(if truth { a } else { b }, own),
                None if own.meet(self.of(a)).is_empty() => {
                    self.restrict(condition, Interval::FALSE)
                }
                None if own.meet(self.of(b)).is_empty() => self.restrict(condition, Interval::TRUE),
                None => Some(()),
            },
            (Op::Arith(Arith::Add), &[a, b]) if self.cannot_wrap(Arith::Add, term) => {
                self.both(a, b, |_, other| own - other)
            }
            (Op::Arith(Arith::Sub), &[a, b]) if self.cannot_wrap(Arith::Sub, term) => {
                self.restrict(a, own + self.of(b))?;
                self.restrict(b, self.of(a) - own)
            }
            _ => Some(()),
        }
    }

    /// Restricts each of two terms by a rule that is given its bounds, then the other's.
    fn both(
        &mut self,
        a: Term,
        b: Term,
        rule: impl Fn(Interval, Interval) -> Interval,
    ) -> Option<()> {
        self.restrict(a, rule(self.of(a), self.of(b)))?;
        self.restrict(b, rule(self.of(b), self.of(a)))
    }

    /// Uses `a + gap <= b`.
    fn order(&mut self, a: Term, b: Term, gap: i128) -> Option<()> {
        self.restrict(a, self.of(b).and_below() - Interval::point(gap))?;
        self.restrict(b, self.of(a).and_above() + Interval::point(gap))
    }
}

/// The bounds that come with a sort. Terms that are not numbers or propositions never get any.
pub fn range(sort: Sort) -> Interval {
    match sort {
        Sort::BOOL => Interval::BOOL,
        Sort::INT => Interval::INT,
        _ => Interval::ALL,
    }
}
