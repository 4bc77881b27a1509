//! The monitor of `[@@raises]`.

use crate::{fixture, int};

/// Replays `test` on an integer that passes, and on one that gives the violation.
#[track_caller]
fn check(text: &str, good: i64, bad: i64, violation: &str) {
    let fixture = fixture(&format!("exception Bad of int\n{text}"));
    assert_eq!(fixture.replay(&[int(good)]), "Passed");
    assert_eq!(fixture.replay(&[int(bad)]), violation);
}

#[test]
fn an_exception_is_followed_from_where_it_was_raised() {
    let text = "let inner n = if n > 3 then raise (Bad n) else n
                let middle n = try inner n with Not_found -> 0
                let test n = middle n * 2 [@@raises nothing]";
    check(text, 3, 4, "Bad 4 from `raise (Bad n)` at `middle n`");
    let text = "let test n = List.nth [1] n + 1 [@@raises Failure _]";
    check(text, 1, -1, "Invalid_argument \"List.nth\" from `List.nth [1] n` at `List.nth [1] n`");
}

#[test]
fn a_condition_sees_the_parameters_and_not_what_shadows_them() {
    let text = "let test n = let n = n + 1 in raise (Bad n) [@@raises Bad m -> m > n && n < 5]";
    check(text, 4, 5, "Bad 6 from `raise (Bad n)` at `raise (Bad n)`, not `n < 5` n=5");
}

#[test]
fn no_handler_outside_hides_a_broken_claim() {
    let text = "let test n = let part d = 6 / d [@@raises nothing] in try part n with _ -> 0";
    check(text, 1, 0, "Division_by_zero from `6 / d` at `6 / d`");
}

#[test]
fn a_wrapped_function_still_does_its_work_early() {
    let text = "let count = ref 0
                let staged n = incr count; fun d -> n / d
                let named = staged [@@raises Division_by_zero]
                let test n : {r : int | r = n} = let _later = named 1 in !count";
    check(text, 1, 2, "Result at `!count` is 1, not `r = n` r=1 n=2");
}

#[test]
fn exhaustion_breaks_no_claim() {
    for body in ["1 + test n", "Array.length (Array.make 1_000_000_000 n)"] {
        let text = format!("let rec test (n : int) : int = {body} [@@raises nothing]");
        assert_eq!(fixture(&text).replay(&[int(0)]), "Inconclusive", "{body}");
    }
}
