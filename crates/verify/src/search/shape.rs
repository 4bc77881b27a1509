//! Reading terms as calls, and matching them against patterns.

use std::rc::Rc;

use refrain_logic::{Op, Term, Terms};

use super::Search;
use crate::theory::Function;

/// A function with all its arguments.
pub struct Call {
    pub term: Term,
    pub function: Rc<Function>,
    /// A value for each variable of the function's schema.
    pub arguments: Vec<Term>,
}

/// Values for some of a pattern's variables.
pub type Match = Vec<Option<Term>>;

impl Search<'_, '_> {
    pub(super) fn function(&mut self, head: Term) -> Option<Rc<Function>> {
        let &Op::Apply(code) = self.executor.terms.op(head) else { return None };
        if self.executor.is_unknown(head) {
            return None;
        }
        self.known.theory.function(self.executor, code)
    }

    pub(super) fn as_call(&mut self, term: Term) -> Option<Call> {
        self.executor.as_application(term)?;
        let (head, given) = self.executor.spine(term);
        let function = self.function(head).filter(|it| it.schema.arity == given.len())?;
        Some(Call { term, function, arguments: [self.executor.terms.args(head), &given].concat() })
    }

    /// Inner ones first.
    pub(super) fn calls(&mut self, roots: &[Term]) -> Vec<Call> {
        let subterms = self.in_reading_order(roots);
        subterms.into_iter().filter_map(|term| self.as_call(term)).collect()
    }

    /// Each subterm once, left to right, and after its own parts.
    pub(super) fn in_reading_order(&self, roots: &[Term]) -> Vec<Term> {
        let mut found = indexmap::IndexSet::<Term, rustc_hash::FxBuildHasher>::default();
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((term, is_entered)) = pending.pop() {
            if is_entered {
                found.insert(term);
            } else if !found.contains(&term) {
                pending.push((term, true));
                pending.extend(self.executor.terms.args(term).iter().rev().map(|&it| (it, false)));
            }
        }
        found.into_iter().collect()
    }

    pub(super) fn variables(&self, roots: &[Term]) -> Vec<Term> {
        let mut found = self.in_reading_order(roots);
        found.retain(|&term| self.executor.is_unknown(term));
        found
    }

    pub(super) fn occurs(&self, part: Term, whole: Term) -> bool {
        part <= whole && self.executor.terms.subterms(&[whole]).contains(&part)
    }

    pub(super) fn size(&self, roots: &[Term]) -> usize {
        self.executor.terms.subterms(roots).len()
    }

    /// A new variable that stands for `term`.
    pub(super) fn name(&mut self, term: Term) -> Term {
        let terms = &mut self.executor.terms;
        let variable = terms.fresh(terms.sort(term));
        self.known.origins.insert(variable, term);
        variable
    }
}

/// Extends `found` so that the pattern becomes the term.
pub fn matches(
    terms: &Terms,
    variables: &[Term],
    pattern: Term,
    term: Term,
    found: &mut Match,
) -> bool {
    if terms.sort(pattern) != terms.sort(term) {
        return false;
    }
    if let Some(index) = variables.iter().position(|&variable| variable == pattern) {
        return *found[index].get_or_insert(term) == term;
    }
    let mut parts = terms.args(pattern).iter().zip(terms.args(term));
    terms.op(pattern) == terms.op(term)
        && parts.all(|(&pattern, &term)| matches(terms, variables, pattern, term, found))
}

/// A value for every variable, if the pattern has them all and matches the term.
pub fn arguments(
    terms: &Terms,
    variables: &[Term],
    pattern: Term,
    term: Term,
) -> Option<Vec<Term>> {
    if terms.op(pattern) != terms.op(term) {
        return None;
    }
    let mut found = vec![None; variables.len()];
    matches(terms, variables, pattern, term, &mut found).then_some(())?;
    found.into_iter().collect()
}
