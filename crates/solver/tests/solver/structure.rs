//! Data, models, long queries, and solvers that are used again and again.

use refrain_logic::{Arith, MAX_INT, Sort, Term, Terms};
use refrain_solver::{Answer, Effort, Solver, Value, check_version};

use crate::notation::Notation;

const NIL: usize = 0;
const CONS: usize = 1;

fn list_of(terms: &mut Terms, element: Sort) -> Sort {
    let list = terms.data_sort();
    terms.define(list, vec![vec![], vec![element, list]]);
    list
}

fn check(terms: &Terms, assertions: &[Term]) -> Answer {
    Solver::default().check(terms, assertions, Effort::Full)
}

#[test]
fn the_pinned_z3_is_loaded() {
    assert_eq!(check_version(), Ok(()));
}

#[test]
fn an_unknown_answer_leaves_a_hint() {
    let (mut notation, mut solver) = (Notation::default(), Solver::default());
    let query = notation.query("X > 0Z; Y > 0Z |- X * X <> 2Z * Y * Y");
    assert_eq!(solver.check(&notation.terms, &query, Effort::Quick), Answer::Unknown);
    assert_eq!(solver.value(&notation.terms, query[0]), Some(Value::Bool(true)));
}

#[test]
fn a_selected_int_is_in_range() {
    let mut terms = Terms::default();
    let list = list_of(&mut terms, Sort::INT);
    let (a, b) = (terms.fresh(list), terms.fresh(list));
    let (a, b) = (terms.select(CONS, 0, a), terms.select(CONS, 0, b));
    let (largest, ordered) = (terms.int(MAX_INT), terms.lt(a, b));
    let at_top = terms.eq(a, largest);
    assert_eq!(check(&terms, &[ordered]), Answer::Sat);
    assert_eq!(check(&terms, &[ordered, at_top]), Answer::Unsat);
}

#[test]
fn data_is_finite() {
    let mut terms = Terms::default();
    let list = list_of(&mut terms, Sort::INT);
    let (head, tail) = (terms.fresh(Sort::INT), terms.fresh(list));
    let longer = terms.construct(list, CONS, &[head, tail]);
    let cyclic = terms.eq(tail, longer);
    assert_eq!(check(&terms, &[cyclic]), Answer::Unsat);
}

#[test]
fn numbers_that_z3_refuses_are_not_taken_for_equal() {
    let mut terms = Terms::default();
    let endless = terms.data_sort();
    terms.define(endless, vec![vec![Sort::BIG, Sort::BIG, endless]]);
    let value = terms.fresh(endless);
    let (a, b) = (terms.select(0, 0, value), terms.select(0, 1, value));
    let query = [terms.lt(a, b)];
    let mut solver = Solver::default();
    assert_eq!(solver.check(&terms, &query, Effort::Quick), Answer::Unknown);

    let (x, y) = (terms.fresh(Sort::BIG), terms.fresh(Sort::BIG));
    let unrelated = [terms.lt(x, y)];
    assert_eq!(solver.check(&terms, &unrelated, Effort::Quick), Answer::Sat);
}

#[test]
fn a_model_covers_mutual_data_and_terms_made_later() {
    let mut terms = Terms::default();
    let (label, tree) = (terms.opaque_sort(), terms.data_sort());
    let forest = list_of(&mut terms, tree);
    terms.define(tree, vec![vec![label, forest]]);
    let root = terms.fresh(tree);
    let children = terms.select(0, 1, root);
    let child = terms.select(CONS, 0, children);
    let (outer, inner) = (terms.select(0, 0, root), terms.select(0, 0, child));
    let same = terms.eq(outer, inner);
    let query = [terms.is(CONS, children), terms.not(same)];
    let mut solver = Solver::default();
    assert_eq!(solver.check(&terms, &query, Effort::Quick), Answer::Sat);

    assert!(matches!(solver.value(&terms, children), Some(Value::Construct(CONS, _))));
    assert_ne!(solver.value(&terms, outer), solver.value(&terms, inner));
    let later = terms.fresh(tree);
    let leaf = Value::Construct(0, vec![Value::Opaque(0), Value::Construct(NIL, vec![])]);
    assert_eq!(solver.value(&terms, later), Some(leaf));
}

#[test]
fn a_function_in_a_model_depends_only_on_values() {
    let mut notation = Notation::default();
    let query = notation.query("x + y = 9; y = 2; f(x) > y |- f(x) > 3");
    let mut solver = Solver::default();
    assert_eq!(solver.check(&notation.terms, &query, Effort::Quick), Answer::Sat);
    let later = notation.term("f(7)");
    assert_eq!(solver.value(&notation.terms, later), Some(Value::Int(3)));
}

#[test]
fn nothing_leaks_from_one_check_into_the_next() {
    let (mut notation, mut solver) = (Notation::default(), Solver::default());
    for (text, expected) in [
        ("y = x + 1; x < z |- x < y", Answer::Unsat),
        ("y = x + 1 |- x < y", Answer::Sat),
        ("y = x + 1; x < z; z < w |- y < w", Answer::Unsat),
        ("x < z; z < w |- y < w", Answer::Sat),
        ("(x < z ==> y = x + 1); x < z |- x < y", Answer::Unsat),
        ("(x < z ==> y = x + 1) |- x < y", Answer::Sat),
    ] {
        let query = notation.query(text);
        assert_eq!(solver.check(&notation.terms, &query, Effort::Quick), expected, "{text}");
        assert_eq!(solver.value(&notation.terms, Term::TRUE).is_some(), expected == Answer::Sat);
    }
}

#[test]
fn conditional_additions_need_no_case_split() {
    let mut notation = Notation::default();
    let mut total = notation.term("x");
    for step in 0..400 {
        let (condition, amount) =
            (notation.term(&format!("c{step} > x")), notation.terms.int(step % 3 + 1));
        let more = notation.terms.arith(Arith::Add, total, amount);
        total = notation.terms.ite(condition, more, total);
    }
    let result = notation.term("r");
    let named = notation.terms.eq(result, total);
    for (text, expected) in [
        ("0 <= x; x <= 1000000 |- x <= r && r <= x + 799", Answer::Unsat),
        ("r - x >= 0 && r - x <= 799", Answer::Unsat),
        ("0 <= x; x <= 1000000 |- r < x + 799", Answer::Sat),
        ("r >= x", Answer::Sat),
    ] {
        let query = [vec![named], notation.query(text)].concat();
        assert_eq!(check(&notation.terms, &query), expected, "{text}");
    }
}

#[test]
fn deep_terms_do_not_overflow_the_stack() {
    let mut terms = Terms::default();
    let list = list_of(&mut terms, Sort::INT);
    let (x, y) = (terms.fresh(Sort::INT), terms.fresh(Sort::INT));
    let (mut sum, mut xs) = (x, terms.fresh(list));
    let mut ys = xs;
    for _ in 0..100_000 {
        sum = terms.arith(Arith::Add, sum, y);
        xs = terms.construct(list, CONS, &[x, xs]);
        ys = terms.construct(list, CONS, &[y, ys]);
    }
    let (same, unmoved) = (terms.eq(xs, ys), terms.eq(sum, x));
    let moved = terms.not(unmoved);
    assert_eq!(check(&terms, &[same, moved]), Answer::Sat);
}

#[test]
fn repeated_squaring_is_not_multiplied_out() {
    let mut notation = Notation::default();
    let mut power = notation.term("X + Y");
    for _ in 0..100 {
        power = notation.terms.arith(Arith::Mul, power, power);
    }
    let mut query = notation.query("X < Y; Y < W |- X + 1Z < W");
    let bound = notation.term("W");
    query.insert(0, notation.terms.lt(bound, power));
    assert_eq!(check(&notation.terms, &query), Answer::Unsat);
}

#[test]
fn solvers_on_other_threads_do_not_change_a_model() {
    let solve = || {
        let (mut notation, mut solver) = (Notation::default(), Solver::default());
        let query = notation.query("a > 5; b > a; a * b < 1000 |- (a + b) mod 7 <> 3");
        assert_eq!(solver.check(&notation.terms, &query, Effort::Full), Answer::Sat);
        notation.variables.iter().map(|&it| solver.value(&notation.terms, it)).collect::<Vec<_>>()
    };
    let alone = solve();
    for thread in [(); 4].map(|()| std::thread::spawn(solve)) {
        assert_eq!(thread.join().unwrap(), alone);
    }
}
