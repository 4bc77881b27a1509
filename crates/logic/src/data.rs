//! Building constructors, and the tests and selections that take them apart.

use refrain_diagnostics::deep;

use crate::{Op, Sort, Term, Terms};

impl Terms {
    pub fn construct(&mut self, sort: Sort, tag: usize, fields: &[Term]) -> Term {
        debug_assert!(
            fields.iter().map(|&field| self.sort(field)).eq(self.constructors(sort)[tag].clone())
        );
        self.intern(Op::Construct(tag), fields, sort)
    }

    pub fn as_construct(&self, term: Term) -> Option<(usize, &[Term])> {
        match *self.op(term) {
            Op::Construct(tag) => Some((tag, self.args(term))),
            _ => None,
        }
    }

    /// Whether `term` was made by the constructor `tag`.
    pub fn is(&mut self, tag: usize, term: Term) -> Term {
        let constructors = self.constructors(self.sort(term)).len();
        debug_assert!(tag < constructors);
        match self.as_construct(term) {
            Some((made_by, _)) => self.bool(made_by == tag),
            None if constructors == 1 => Term::TRUE,
            // One atom serves both constructors, so that ruling out one decides the other.
            None if constructors == 2 && tag == 1 => {
                let is_first = self.is(0, term);
                self.not(is_first)
            }
            None => self.inspect(Op::Is(tag), term, Sort::BOOL, |terms, it| terms.is(tag, it)),
        }
    }

    /// Field `index` of the constructor `tag`; some unknown value if another one made `term`.
    pub fn select(&mut self, tag: usize, index: usize, term: Term) -> Term {
        match self.as_construct(term) {
            Some((made_by, fields)) if made_by == tag => fields[index],
            _ => {
                let sort = self.constructors(self.sort(term))[tag][index];
                self.inspect(Op::Select(tag, index), term, sort, |terms, branch| {
                    terms.select(tag, index, branch)
                })
            }
        }
    }

    /// `a = b`, if constructors reduce it to something simpler.
    pub(crate) fn eq_by_fields(&mut self, a: Term, b: Term) -> Option<Term> {
        match (self.as_construct(a), self.as_construct(b)) {
            (Some((left, _)), Some((right, _))) if left != right => Some(Term::FALSE),
            (Some(_), Some(_)) => Some(self.once((Op::Eq, a, b), |terms| {
                (0..terms.args(a).len()).fold(Term::TRUE, |all, index| {
                    let same = terms.eq(terms.args(a)[index], terms.args(b)[index]);
                    terms.and(all, same)
                })
            })),
            (Some((tag, [])), None) => Some(self.is(tag, b)),
            (None, Some((tag, []))) => Some(self.is(tag, a)),
            _ => None,
        }
    }

    /// Applies a test or a selection, inside an `ite` if it will meet a constructor there.
    fn inspect(
        &mut self,
        op: Op,
        term: Term,
        sort: Sort,
        on_branch: impl Fn(&mut Terms, Term) -> Term,
    ) -> Term {
        match (self.op(term), self.args(term)) {
            (Op::Ite, &[condition, a, b]) if self.shows_constructor(term) => {
                self.once((op, term, term), |terms| {
                    let (a, b) = (on_branch(terms, a), on_branch(terms, b));
                    terms.ite(condition, a, b)
                })
            }
            _ => self.intern(op, &[term], sort),
        }
    }

    fn once(&mut self, key: (Op, Term, Term), simplify: impl FnOnce(&mut Terms) -> Term) -> Term {
        if let Some(&known) = self.simplified.get(&key) {
            return known;
        }
        let result = deep(|| simplify(self));
        self.simplified.insert(key, result);
        result
    }
}
