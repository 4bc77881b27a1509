//! What the constructors of terms simplify, and what they must leave alone.

use num_bigint::BigInt;
use refrain_logic::{Arith, MAX_INT, MIN_INT, Sort, Term, Terms, narrow};

fn option_of_int(terms: &mut Terms) -> Sort {
    let sort = terms.data_sort();
    terms.define(sort, vec![vec![], vec![Sort::INT]]);
    sort
}

#[test]
fn ints_wrap_and_truncate() {
    for (op, a, b, expected) in [
        (Arith::Add, MAX_INT, 1, MIN_INT),
        (Arith::Sub, 0, MIN_INT, MIN_INT),
        (Arith::Mul, 1 << 31, 1 << 31, MIN_INT),
        (Arith::Mul, MAX_INT, MAX_INT, 1),
        (Arith::Div, -7, 2, -3),
        (Arith::Div, MIN_INT, -1, MIN_INT),
        (Arith::Div, 5, 0, 0),
        (Arith::Rem, -7, 2, -1),
        (Arith::Rem, 5, 0, 5),
        (Arith::ShiftLeft, 1, 62, MIN_INT),
        (Arith::ShiftLeft, 1, 63, 0),
        (Arith::ShiftLeft, 1, -1, 0),
        (Arith::ShiftRightLogical, -1, 0, -1),
        (Arith::ShiftRightLogical, -1, 1, MAX_INT),
        (Arith::ShiftRightLogical, -1, 63, 0),
        (Arith::ShiftRight, -5, 1, -3),
        (Arith::ShiftRight, -5, 64, -1),
    ] {
        assert_eq!(op.on_ints(a, b), expected, "{op:?} {a} {b}");
    }
}

#[test]
fn bigs_divide_as_euclid_did() {
    for (a, b, expected) in [(-7, 2, [-4, 1]), (-7, -2, [4, 1]), (7, -2, [-3, 1]), (-7, 0, [0, -7])]
    {
        let results = [Arith::Div, Arith::Rem].map(|op| op.on_bigs(&a.into(), &b.into()));
        assert_eq!(results, expected.map(BigInt::from));
    }
    assert_eq!(narrow(&(BigInt::from(-1) << 62u32)), MIN_INT);
    assert_eq!(narrow(&((BigInt::from(1) << 100u32) - 3)), -3);
}

#[test]
fn offsets_combine() {
    let mut terms = Terms::default();
    let (x, one, two) = (terms.fresh(Sort::INT), terms.int(1), terms.int(2));
    let once = terms.arith(Arith::Sub, x, one);
    let twice = terms.arith(Arith::Sub, once, one);
    assert_eq!(twice, terms.arith(Arith::Sub, x, two));
    assert_eq!(terms.arith(Arith::Add, two, twice), x);
    // This is false of `min_int`.
    let smaller = terms.lt(once, x);
    assert!(![Term::TRUE, Term::FALSE].contains(&smaller));
}

#[test]
fn tests_and_selections_reach_constructors_under_a_conditional() {
    let mut terms = Terms::default();
    let option = option_of_int(&mut terms);
    let (condition, x) = (terms.fresh(Sort::BOOL), terms.fresh(Sort::INT));
    let (none, some) = (terms.construct(option, 0, &[]), terms.construct(option, 1, &[x]));
    let either = terms.ite(condition, some, none);
    assert_eq!(terms.is(1, either), condition);
    assert_eq!(terms.eq(either, none), terms.not(condition));
    assert_eq!(terms.eq(some, none), Term::FALSE);
    let unknown = terms.select(1, 0, none);
    assert_eq!(terms.select(1, 0, either), terms.ite(condition, x, unknown));
    assert!(terms.is_value(none) && !terms.is_value(some));
}

#[test]
fn shared_and_deep_conditionals_cost_linear_work() {
    let mut terms = Terms::default();
    let option = option_of_int(&mut terms);
    let (mut left, mut right) = (terms.construct(option, 0, &[]), terms.fresh(option));
    for _ in 0..50_000 {
        let condition = terms.fresh(Sort::BOOL);
        (left, right) = (terms.ite(condition, left, right), terms.ite(condition, right, left));
    }
    let before = terms.newest().index();
    terms.select(1, 0, left);
    assert!(terms.newest().index() < 2 * before);
}

#[test]
fn a_query_can_be_printed() {
    let mut terms = Terms::default();
    let (x, three) = (terms.fresh(Sort::INT), terms.int(3));
    let small = terms.le(x, three);
    assert_eq!(terms.text(&[small]), "(define t4 (le s0 3))\n(assert t4)\n");
}
