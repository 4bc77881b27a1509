//! Each rule of the monitors, with a run that breaks it and one that does not.

use refrain_ir::{MAX_INT, MIN_INT};

use crate::{fixture, int};

/// Replays `test` on an integer that passes, and on one that gives the violation.
#[track_caller]
fn check(text: &str, good: i64, bad: i64, violation: &str) {
    let fixture = fixture(&format!("type pos = {{p : int | p > 0}}\n{text}"));
    assert_eq!(fixture.replay(&[int(good)]), "Passed");
    assert_eq!(fixture.replay(&[int(bad)]), violation);
}

#[test]
fn a_result_is_blamed_on_its_branch() {
    let text = "let test n : {r : int | r <> 7 && r >= n} =
                  let m = n in match m with 0 -> 0 | _ -> if m > 5 then m else (ignore m; m - 1)";
    check(text, 6, 2, "Result at `m - 1` is 1, not `r >= n` r=1 n=2");
    let text = "let test n : pos = try if n > 0 then n else raise Exit with Exit -> n * 2";
    check(text, 1, -1, "Result at `n * 2` is -2, not `p > 0` p=-2");
}

#[test]
fn an_argument_is_blamed_at_the_call() {
    let text = "let gap lo (hi : {h : int | h >= lo}) = hi - lo
                let test n = gap 3 n";
    check(text, 3, 2, "Argument of gap at `n` is 2, not `h >= lo` h=2 lo=3");
}

#[test]
fn a_partial_application_checks_the_arguments_that_it_has() {
    let text = "let scale (by : pos) x = by * x
                let test n = let _unused = scale n in ()";
    check(text, 1, 0, "Argument of scale at `n` is 0, not `p > 0` p=0");
}

#[test]
fn a_fault_in_another_definition_says_how_it_was_reached() {
    let text = "let wrong n : pos = n
                let test n = 1 + wrong n";
    check(text, 1, 0, "Result at `n` in wrong through `wrong n` is 0, not `p > 0` p=0");
}

#[test]
fn annotations_are_checked() {
    let violation = "Annotation at `n` is 0, not `p > 0` p=0";
    check("let test n = let m : pos = if n > 5 then 1 else n in m", 1, 0, violation);
    check("let test n = 1 + (n : pos)", 1, 0, violation);
    let text = "let test n = match n, n with (m : pos), (0 | 1) -> m | _ -> 0";
    check(text, -1, 0, "Annotation at `(m : pos)` is 0, not `p > 0` p=0");
}

#[test]
fn an_annotation_is_the_contract_of_its_lambda() {
    let text =
        "let add : (a : int) -> int -> {r : int | r >= a} = fun a b -> if b = 0 then a else a + b
                let test n = add 1 n";
    check(text, 1, -1, "Result at `a + b` in add through `add 1 n` is 0, not `r >= a` r=0 a=1");
    let violation = "Argument of down at `(k - 2)` is 0, not `p > 0` p=0";
    let down = "let rec down : pos -> int = fun k -> if k = 1 then 0 else down (k - 2)";
    check(&format!("let test n = {down} in down n"), 3, 4, violation);
    check(&down.replace("down", "test"), 3, 4, &violation.replace("down", "test"));
}

#[test]
fn an_annotation_promises_its_whole_domain() {
    let text = "let strict (n : pos) = n
                let test : int -> int = strict";
    check(text, 1, 0, "Annotation at `strict` is 0, not `p > 0` p=0");
}

#[test]
fn fields_are_checked_when_built_and_written() {
    let text = "type range = { lo : int; hi : {h : int | lo <= h} }
                let test n = { hi = n; lo = 2 }";
    check(text, 2, 1, "Field at `n` is 1, not `lo <= h` lo=2 h=1");
    let violation = "Field at `n` is 0, not `p > 0` p=0";
    check("exception Bad of pos let test n = raise (Bad n)", 1, 0, violation);
    check("type t = { mutable v : pos } let test n = { v = 1 }.v <- n", 1, 0, violation);
}

#[test]
fn types_are_checked_through_data() {
    let declarations = "type 'a two = 'a * 'a
                        type 'a tree = Leaf | Node of 'a tree * 'a two list";
    for (ty, value) in [
        ("pos list", "[1; n]"),
        ("pos two option", "Some (1, n)"),
        ("pos iarray", "[: 1; n :]"),
        ("pos array", "[| 1; n |]"),
        ("pos ref", "ref n"),
        ("pos tree", "Node (Node (Leaf, [n, 1]), [])"),
    ] {
        let text = format!("{declarations} let test n : {ty} = {value}");
        check(&text, 1, 0, &format!("Result at `{value}` is 0, not `p > 0` p=0"));
    }
}

#[test]
fn a_mutable_value_remembers_its_type() {
    let violation = "Field at `n` is 0, not `p > 0` p=0";
    check("let cell : pos ref = ref 1 let test n = cell := n", 1, 0, violation);
    check("let test n = let a : pos array = [| 1 |] in a.(0) <- n", 1, 0, violation);
    let text = "type 'a box = { mutable item : 'a }
                let put box x = box.item <- x
                let test n = let box : pos box = { item = 1 } in put box n";
    check(text, 1, 0, "Field at `x` in put through `put box n` is 0, not `p > 0` p=0");
    let text = "let test n = let cell : pos ref = ref n in decr cell";
    check(text, 2, 1, "Field at `decr cell` is 0, not `p > 0` p=0");
}

#[test]
fn an_empty_array_remembers_nothing() {
    let text = "let empty = [||]
                let test (n : int) = ignore (empty : {p : int | p > 0} array); empty.(0) <- n";
    assert_eq!(fixture(text).replay(&[int(0)]), "Passed");
}

#[test]
fn a_callback_is_blamed_where_it_was_passed() {
    let text = "let apply (f : int -> pos) n = f n
                let test n = apply succ n";
    check(text, 0, -1, "Argument of apply at `succ` is 0, not `p > 0` p=0");
    let text = "let first (fs : (int -> pos) list) n = List.hd fs n
                let test n = first [succ] n";
    check(text, 0, -1, "Argument of first at `[succ]` is 0, not `p > 0` p=0");
}

#[test]
fn a_callback_s_caller_answers_for_its_argument() {
    let text = "let apply (f : pos -> int) n = f n
                let test n = apply succ n";
    let violation = "Argument of f at `n` in apply through `apply succ n` is 0, not `p > 0` p=0";
    check(text, 1, 0, violation);
}

#[test]
fn wrapping_changes_no_identity() {
    let text = "let test n : {b : bool | b} =
                  let fs = [fun _ -> 1] in
                  let gs : (int -> pos) list = fs in
                  fs == gs && List.hd fs == List.hd gs && compare fs gs = 0 && n > 0";
    let fixture = fixture(&format!("type pos = {{p : int | p > 0}}\n{text}"));
    assert_eq!(fixture.replay(&[int(1)]), "Passed");
}

#[test]
fn claims_are_checked_and_ghost_code_runs() {
    let text = "let test n = let m = ghost_ (n + 1) in prove_ (m > 0 && m < 5)";
    check(text, 1, 4, "Prove at `prove_ (m > 0 && m < 5)`, not `m < 5` m=5");
    let text = "let test n = if n > 0 then 1 else unreachable_ ()";
    check(text, 1, 0, "Unreachable at `unreachable_ ()`");
}

#[test]
fn a_partial_operation_fails_only_where_totality_is_demanded() {
    for (body, violation) in [
        ("10 / n", "Division_by_zero at `10 / n`"),
        ("match n with 1 -> 1", "Match_failure at `match n with 1 -> 1`"),
        ("if n = 0 then assert false else n", "Assert_failure at `assert false`"),
        ("List.nth [1] (n - 1)", "Invalid_argument at `List.nth [1] (n - 1)`"),
    ] {
        check(&format!("let (test @ total) n = {body}"), 1, 0, violation);
        assert_eq!(fixture(&format!("let test n = {body}")).replay(&[int(0)]), "Passed");
    }
    let text = "let test n = try let _share = ghost_ (10 / n) in 1 with _ -> 0";
    check(text, 1, 0, "Division_by_zero at `(10 / n)`");
}

#[test]
fn a_refined_external_is_checked() {
    let text = "let test n = Iarray.Refined.get [: 1 :] n";
    check(text, 0, -1, "Argument of Iarray.Refined.get at `n` is -1, not `0 <= i` i=-1");
}

#[test]
fn a_failed_assumption_is_an_ordinary_exception() {
    let text = "let test n : pos = try (assume_ n : pos) with Assert_failure _ -> -n";
    check(text, -1, 0, "Result at `-n` is 0, not `p > 0` p=0");
}

#[test]
fn a_ghost_lemma_may_assume_its_premise() {
    let text = "let (needs @ total) (n : pos) = ()
                let (test @ total) n : {u : unit | if n >= 0 then n + 1 > 0 else true} @ ghost =
                  ghost_ (needs n)";
    check(text, -1, 0, "Argument of needs at `n` is 0, not `p > 0` p=0");
}

#[test]
fn a_defining_equation_holds() {
    let text = "let[@def] double (n : pos) = 2 * n
                let test n = double_def n";
    check(text, 1, 0, "Argument of double_def at `n` is 0, not `p > 0` p=0");
}

#[test]
fn wraparound_is_reported_outside_the_library() {
    let violation =
        "Result at `n + 1` is min_int, not `p > 0` p=min_int; addition wraps in `n + 1`";
    check("let test n : pos = n + 1", 1, MAX_INT, violation);
    let violation =
        "Result at `abs n` is min_int, not `p > 0` p=min_int; negation wraps in `abs n`";
    check("let test n : pos = abs n", 1, MIN_INT, violation);
}

#[test]
fn logical_equality_sees_what_equality_does_not() {
    let claim = |claim: &str| {
        let text = format!(
            "type t = {{ real : int; model : int @@ ghost }}
             let test n =
               let a = {{ real = 0; model = 1 }} and b = {{ real = 0; model = n }} in
               let r = ref 0 and s = ref 0 and f x = x + n and g x = n + x in
               prove_ ({claim}); if a <> b then unreachable_ ()"
        );
        fixture(&text).replay(&[int(2)])
    };
    assert_eq!(claim("not (a === b) && [a] === [a]"), "Passed");
    assert_eq!(claim("r === r && not (r === s)"), "Passed");
    assert_eq!(claim("nan === nan && not (0.0 === -0.0)"), "Passed");
    assert_eq!(claim("f === f"), "Passed");
    assert_eq!(claim("f === g"), "Inconclusive");
}

#[test]
fn a_large_or_cyclic_value_is_clipped() {
    let text = "type ring = { mutable next : ring option }
                let test (n : int) : {r : ring | n > 0} =
                  let ring = { next = None } in ring.next <- Some ring; ring";
    check(text, 1, 0, "Result at `ring` is { next = Some ... }, not `n > 0` n=0");
    let long =
        fixture("let test n : {l : int list | false} = List.init n succ").replay(&[int(500)]);
    assert!(long.contains("; 99; 100; ...]"), "{long}");
}

#[test]
fn a_consumed_token_is_stale_whatever_the_modes_say() {
    let outcome = |last: &str| {
        let fixture = fixture(&format!(
            "let test _ = let c = Pref.alloc 0 (Pref.empty ()) in
               let old = c.Pref.state in let latest = Pref.write c.Pref.value 1 old in ignore ({last})"
        ));
        fixture.replay(&[int(0)])
    };
    assert_eq!(outcome("Pref.read c.Pref.value latest"), "Passed");
    for misuse in ["Pref.read c.Pref.value old", "Pref.join latest old", "Pref.join latest latest"]
    {
        assert!(outcome(misuse).contains("a token that is stale"), "{misuse}");
    }
}
