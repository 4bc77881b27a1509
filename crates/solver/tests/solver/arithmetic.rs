//! Goals about numbers: the true ones are proved, and the false ones get a least counterexample.

use refrain_logic::{Sort, Term};
use refrain_solver::{Answer, Effort, Solver, Value};

use crate::notation::Notation;

fn goals(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.starts_with('#'))
}

#[test]
fn true_goals_are_proved() {
    let is_open = |goal: &&str| {
        let mut notation = Notation::default();
        let query = notation.query(goal);
        Solver::default().check(&notation.terms, &query, Effort::Full) != Answer::Unsat
    };
    let open: Vec<&str> = goals(include_str!("true.txt")).filter(is_open).collect();
    assert!(open.is_empty(), "not proved: {open:#?}");
}

#[test]
fn false_goals_are_refuted() {
    let is_missed = |line: &&str| {
        let (goal, expected) = line.split_once('@').unwrap_or((line, ""));
        let mut notation = Notation::default();
        let query = notation.query(goal);
        let read = |text| {
            let term = notation.term(text);
            notation.terms.as_int(term).expect("a literal")
        };
        let expected: Vec<i64> = expected.split_terminator(',').map(read).collect();
        let found = least_counterexample(&mut notation, query);
        !found.is_some_and(|found| found.starts_with(&expected))
    };
    let missed: Vec<&str> = goals(include_str!("false.txt")).filter(is_missed).collect();
    assert!(missed.is_empty(), "not refuted as expected: {missed:#?}");
}

/// Shrinks each `INT` variable in turn, by binary search on its magnitude.
fn least_counterexample(notation: &mut Notation, mut query: Vec<Term>) -> Option<Vec<i64>> {
    let (mut solver, terms) = (Solver::default(), &mut notation.terms);
    (solver.check(terms, &query, Effort::Full) == Answer::Sat).then_some(())?;
    notation.variables.retain(|&variable| terms.sort(variable) == Sort::INT);
    let read = |solver: &mut Solver, terms: &_| -> Vec<i64> {
        let values = notation.variables.iter().map(|&variable| solver.value(terms, variable));
        values
            .map(|it| if let Some(Value::Int(int)) = it { int } else { panic!("{it:?}") })
            .collect()
    };
    let mut best = read(&mut solver, terms);
    for (index, &variable) in notation.variables.iter().enumerate() {
        let mut least = 0;
        while least < best[index].abs() {
            let bound = least + (best[index].abs() - least) / 2;
            let (low, high) = (terms.int(-bound), terms.int(bound));
            let within = [terms.le(low, variable), terms.le(variable, high)];
            match solver.check(terms, &[&query[..], &within].concat(), Effort::Quick) {
                Answer::Sat => best = read(&mut solver, terms),
                Answer::Unsat | Answer::Unknown => least = bound + 1,
            }
        }
        let value = terms.int(best[index]);
        query.push(terms.eq(variable, value));
    }
    Some(best)
}
