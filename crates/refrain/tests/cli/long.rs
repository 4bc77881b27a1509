//! Definitions that are long enough to be proved from slices of what is known.

use super::project;

const STEPS: usize = 150;
const HEADER: &str = "type nat = {n : int | 0 <= n}
let next (x : {x : int | 0 <= x && x < 1000}) : {r : int | r = x + 1} = x + 1
let lower (m : int) (x : {x : int | x <= m}) : {r : int | r <= x} = x
let f (m : int) (x : {x : int | 0 <= x && x < 9 && x <= m}) (xs : nat list) =
";

/// Whether a function that repeats `step` and ends with `last` is proved.
#[track_caller]
fn is_proved(step: &str, last: &str) -> bool {
    let steps: String = (0..STEPS).map(|i| step.replace('#', &i.to_string()) + "\n").collect();
    let ran = project(&[("a.ml", format!("{HEADER}{steps}{last}\n"))]).feed("check a.ml", "");
    let has_failed = ["1 refuted", "1 unproved"]
        .iter()
        .any(|count| ran.stdout.contains(count) || ran.stderr.contains(count));
    assert_eq!(ran.status, i32::from(has_failed), "{ran:?}");
    !has_failed
}

#[test]
fn facts_pass_along_a_chain_of_calls() {
    assert!(is_proved("let x = next x in", "prove_ (x <= 158)"));
    assert!(!is_proved("let x = next x in", "prove_ (x <= 157)"));
    assert!(is_proved("let x = lower m x in", "prove_ (x <= m)"));
    assert!(!is_proved("let x = lower m x in", "prove_ (x < m)"));
}

#[test]
fn a_branch_knows_the_conditions_before_it_and_no_others() {
    let step = "if m <= # then prove_ (m = #) else";
    assert!(is_proved(step, "prove_ (m >= 150)"));
    assert!(!is_proved(step, "prove_ (m > 150)"));
    assert!(!is_proved("if m > # then prove_ (m >= #);", "prove_ (m > 0)"));
}

#[test]
fn code_that_may_not_run_leaves_no_fact() {
    let step = "let x = next x in";
    let learns = "(assert (m > 20); prove_ (m > 19))";
    assert!(is_proved(step, &format!("{learns}; prove_ (m > 18)")));
    for skips in ["if m > 3 then #", "let _g () = # in ()", "try # with _ -> ()"] {
        let last = format!("({}); prove_ (m > 18)", skips.replace('#', learns));
        assert!(!is_proved(step, &last), "{skips}");
    }
}

#[test]
fn guesses_pass_along_a_chain_of_closures() {
    assert!(is_proved("let xs = List.map (fun x -> x / 2) xs in", "(xs : nat list)"));
    assert!(!is_proved("let xs = List.map (fun x -> x - # / 149) xs in", "(xs : nat list)"));
    assert!(is_proved("let g y = y / 2 in let x = g x in", "(x : nat)"));
}
