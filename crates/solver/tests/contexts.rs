//! Easy checks never reach Z3. The count is the whole process's, so this test runs alone.

use refrain_logic::{Sort, Term, Terms};
use refrain_solver::{Answer, Effort, Solver, contexts_made};

#[test]
fn a_context_is_made_only_when_needed_and_only_once() {
    let (mut terms, mut solver) = (Terms::default(), Solver::default());
    let (x, y, zero) = (terms.fresh(Sort::INT), terms.fresh(Sort::INT), terms.int(0));
    let (positive, negative) = (terms.lt(zero, x), terms.lt(x, zero));
    let (less, more) = (terms.lt(x, y), terms.lt(y, x));
    let mut check = |assertions: &[Term]| solver.check(&terms, assertions, Effort::Quick);

    assert_eq!(check(&[]), Answer::Sat);
    assert_eq!(check(&[Term::FALSE]), Answer::Unsat);
    assert_eq!(check(&[positive]), Answer::Sat);
    assert_eq!(check(&[positive, negative]), Answer::Unsat);
    assert_eq!(check(&[less, more]), Answer::Unsat);
    assert_eq!(contexts_made(), 0);

    assert_eq!(check(&[less]), Answer::Sat);
    assert_eq!(check(&[more]), Answer::Sat);
    assert_eq!(contexts_made(), 1);
}
