//! Looking only at the top of terms, so that the cost does not depend on how deep they go.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Op, Term, Terms};

#[derive(Clone, Copy)]
pub struct Reach {
    /// How many terms in all.
    pub terms: usize,
    /// How many applications, one inside the other, are entered.
    pub applications: usize,
}

impl Terms {
    /// The subterms within `reach`, nearest to the roots first. It does not enter those `skipped`.
    pub fn nearest_subterms(
        &self,
        roots: &[Term],
        reach: Reach,
        skipped: impl Fn(Term) -> bool,
    ) -> Vec<Term> {
        let mut found = IndexMap::<Term, usize, FxBuildHasher>::default();
        let (mut next, mut nesting, mut visited) = (roots, 0, 0);
        loop {
            for &term in next.iter().filter(|&&term| !skipped(term)).take(reach.terms - found.len())
            {
                found.entry(term).or_insert(nesting);
            }
            let Some((&term, &outer)) = found.get_index(visited) else {
                return found.into_keys().collect();
            };
            nesting = outer + usize::from(matches!(self.op(term), Op::Apply(_)));
            next = if nesting <= reach.applications { self.args(term) } else { &[] };
            visited += 1;
        }
    }

    /// The roots, cut down to what is within `reach`. Below that an unknown stands in for each subterm, and
    /// what `is_true` becomes `true`.
    ///
    /// A model of the roots in which all that `is_true` holds extends to a model of the outline:
    /// give each unknown the value of the term that it stands for.
    pub fn outline(
        &mut self,
        roots: &[Term],
        reach: Reach,
        is_true: impl Fn(Term) -> bool,
    ) -> Vec<Term> {
        let mut kept = self.nearest_subterms(roots, reach, &is_true);
        kept.sort_unstable();
        let mut outlined = FxHashMap::default();
        let outline_of = |terms: &mut Terms, outlined: &FxHashMap<_, _>, term| {
            outlined
                .get(&term)
                .copied()
                .unwrap_or_else(|| if is_true(term) { Term::TRUE } else { terms.stand_in(term) })
        };
        for term in kept {
            let mut args = self.args(term).to_vec();
            args.iter_mut().for_each(|arg| *arg = outline_of(self, &outlined, *arg));
            outlined.insert(term, self.intern(self.op(term).clone(), &args, self.sort(term)));
        }
        roots.iter().map(|&root| outline_of(self, &outlined, root)).collect()
    }

    fn stand_in(&mut self, term: Term) -> Term {
        if self.args(term).is_empty() {
            return term;
        }
        if !self.stand_ins.contains_key(&term) {
            let unknown = self.fresh(self.sort(term));
            self.stand_ins.insert(term, unknown);
        }
        self.stand_ins[&term]
    }
}
