//! The inputs that the solver lends to the generator.

use refrain_driver::{Analysis, Options, Project};
use refrain_eval::show;
use refrain_verify::Verifier;

/// The seeds of the function named `f`, as sorted text.
fn seeds(text: &str) -> Vec<String> {
    let analysis = Analysis::new(&Project::in_memory(&[("main.ml", text)]), Options::default());
    assert!(analysis.diagnostics.is_empty(), "{:#?}", analysis.diagnostics);
    let program = &analysis.program;
    let verifier = Verifier::new(program, analysis.modes(), &analysis.sources, Default::default());
    let (function, _) = program.arenas.vars.iter().rfind(|(_, var)| var.name == "f").unwrap();
    let shown =
        |seed: &Vec<_>| seed.iter().map(|it| show(program, it)).collect::<Vec<_>>().join(" ");
    let mut found: Vec<String> = verifier.seeds(function).iter().map(shown).collect();
    found.sort();
    found
}

#[test]
fn each_solution_comes_once() {
    assert_eq!(seeds("let f (n : {n : int | n lor 1 = 5631}) = ()"), ["5630", "5631"]);
}

#[test]
fn the_result_type_rules_nothing_out() {
    let claim = "let f (n : {n : int | n lxor 5555 = 77}) : {u : unit | n < 0} = assume_ ()";
    assert_eq!(seeds(claim), ["5630"]);
}

#[test]
fn data_is_solved_for_too() {
    let list =
        "let f (xs : {l : int list | match l with [x] -> x lxor 1 = 90210 | _ -> false}) = ()";
    assert_eq!(seeds(list), ["[90211]"]);
}

#[test]
fn what_nothing_satisfies_has_none() {
    assert_eq!(seeds("let f (n : {n : int | n land 1 = 2}) (rest : 'a list) = ()"), [""; 0]);
}
