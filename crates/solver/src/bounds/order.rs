//! Chains of comparisons, which intervals cannot follow and which cost Z3 quadratic time.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use refrain_logic::{Arith, Op, Term};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Bounds;
use crate::interval::Interval;

/// That a term is at most another, and whether it is strictly less.
type Link = (Term, Term, bool);

impl Bounds<'_> {
    /// Whether some number would have to be less than itself.
    pub fn has_strict_cycle(&self) -> bool {
        let links: Vec<Link> = self.subterms.iter().flat_map(|&term| self.links(term)).collect();
        let graph: DiGraphMap<_, (), FxBuildHasher> =
            links.iter().map(|&(low, high, _)| (low, high)).collect();
        let component_of: FxHashMap<Term, usize> = (kosaraju_scc(&graph).into_iter().enumerate())
            .flat_map(|(number, members)| members.into_iter().map(move |term| (term, number)))
            .collect();
        (links.iter())
            .any(|(low, high, is_strict)| *is_strict && component_of[low] == component_of[high])
    }

    fn links(&self, term: Term) -> Vec<Link> {
        let terms = self.terms;
        let equal = |a, b| differ_by(a, b, Interval::point(0));
        match (terms.op(term), terms.args(term)) {
            (Op::Le, &[a, b]) => match self.truth(term) {
                Some(true) => vec![(a, b, false)],
                Some(false) => vec![(b, a, true)],
                None => Vec::new(),
            },
            (Op::Eq, &[a, b]) if self.truth(term) == Some(true) => equal(a, b),
            (Op::Arith(Arith::Add), &[a, b]) if self.cannot_wrap(Arith::Add, term) => {
                [differ_by(a, term, self.of(b)), differ_by(b, term, self.of(a))].concat()
            }
            (Op::Arith(Arith::Sub), &[a, b]) if self.cannot_wrap(Arith::Sub, term) => {
                differ_by(term, a, self.of(b))
            }
            (Op::Ite, &[condition, a, b]) => match (self.truth(condition), terms.op(condition)) {
                (Some(truth), _) => equal(term, if truth { a } else { b }),
                // The lesser of the two, and the greater.
                (None, Op::Le) if terms.args(condition) == [a, b] => {
                    vec![(term, a, false), (term, b, false)]
                }
                (None, Op::Le) if terms.args(condition) == [b, a] => {
                    vec![(a, term, false), (b, term, false)]
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

/// What follows when `to - from` lies within `gap`.
fn differ_by(from: Term, to: Term, gap: Interval) -> Vec<Link> {
    let up = (gap.low >= 0).then_some((from, to, gap.low > 0));
    let down = (gap.high <= 0).then_some((to, from, gap.high < 0));
    up.into_iter().chain(down).collect()
}
