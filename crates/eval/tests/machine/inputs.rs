//! Which inputs a replay accepts, and the runs that settle nothing.

use refrain_eval::{Call, Sample};

use crate::{Fixture, fixture, int, table};

#[test]
fn an_input_outside_its_type_is_discarded() {
    let it = fixture("let test (xs : {n : int | n > 0} list) (k : {k : int | [k] = xs}) = ()");
    assert_eq!(it.replay(&[it.list(&[1]), int(1)]), "Passed");
    assert_eq!(it.replay(&[it.list(&[0]), int(0)]), "Discarded");
    assert_eq!(it.replay(&[it.list(&[1]), int(2)]), "Discarded");

    let it = fixture("let test : {n : int | n > 0} -> int = fun _ -> 0");
    assert_eq!(it.replay(&[int(0)]), "Discarded");
}

#[test]
fn the_fields_of_an_input_are_checked_even_with_no_annotation() {
    let it = fixture(
        "type range = { lo : int; hi : {h : int | lo <= h} }
         let test r = prove_ (r.lo <= r.hi)",
    );
    let range = |lo, hi| Sample::Construct(it.constructor(""), vec![int(lo), int(hi)]);
    assert_eq!(it.replay(&[range(0, 0)]), "Passed");
    assert_eq!(it.replay(&[range(1, 0)]), "Discarded");
}

#[test]
fn a_table_must_keep_its_contract() {
    let it = fixture("let test (f : int -> {r : int | r >= 0}) : {r : int | r > 0} = f 0");
    assert_eq!(it.replay(&[table(&[(0, 1)], Some(-1))]), "Passed");
    assert_eq!(it.replay(&[table(&[(1, 1)], Some(-1))]), "Discarded");
    assert_eq!(it.replay(&[table(&[], Some(0))]), "Result at `f 0` is 0, not `r > 0` r=0");
}

#[test]
fn a_table_raises_only_where_a_function_may() {
    let replay = |ty: &str| {
        let text = format!("let test (f : {ty}) = try f 0 with _ -> unreachable_ ()");
        fixture(&text).replay(&[table(&[], None)])
    };
    assert_eq!(replay("int -> int"), "Unreachable at `unreachable_ ()`");
    assert_eq!(replay("(int -> int) @ total"), "Inconclusive");
}

#[test]
fn the_exception_of_a_callback_is_not_the_library_s() {
    let it = fixture("let (test @ total) (f : int -> int) = List.init 1 f");
    assert_eq!(it.replay(&[table(&[], None)]), "Passed");
}

#[test]
fn a_table_is_shown_as_it_was_given() {
    let it = fixture("let test (f : int -> {r : int | r > 0}) = prove_ (f 0 = 2)");
    let violation = "Prove at `prove_ (f 0 = 2)`, not `(f 0 = 2)` f=function 0 -> 1 | _ -> 2";
    assert_eq!(it.replay(&[table(&[(0, 1)], Some(2))]), violation);
}

#[test]
fn a_probe_calls_a_local_function() {
    let it = fixture(
        "let test base = let inner (n : {n : int | n > 0}) : {r : int | r > base} = n in ()",
    );
    let probe = |n| {
        it.perform(&Call { probe: Some((it.var("inner"), vec![int(n)])), ..it.call(&[int(1)]) })
    };
    assert_eq!(probe(0), "Discarded");
    assert_eq!(probe(1), "Result at `n` is 1, not `r > base` r=1 base=1");
    assert_eq!(probe(2), "Passed");
}

#[test]
fn a_definition_can_run_alone() {
    let it = fixture("let test : {n : int | n > 0} = 1 - 1");
    let outcome = it.perform(&Call { function: None, ..it.call(&[]) });
    assert_eq!(outcome, "Annotation at `1 - 1` is 0, not `n > 0` n=0");
}

#[test]
fn each_call_starts_afresh_with_only_what_it_reaches() {
    let it = fixture(
        "let calls = ref 0
         let () = while true do () done
         let test (n : int) : {r : int | r = 1} = print_int n; incr calls; !calls",
    );
    assert_eq!(it.replay(&[int(0)]), "Passed");
}

#[test]
fn exit_passes() {
    assert_eq!(fixture("let test n : {u : unit | false} = exit n").replay(&[int(1)]), "Passed");
}

#[test]
fn a_run_that_cannot_finish_settles_nothing() {
    for body in [
        "while true do () done",
        "let rec deep n = 1 + deep n in try ignore (deep 0) with _ -> ()",
        "try ignore (read_line ()) with _ -> ()",
        "ignore Sys.argv",
        "ignore (Array.make 1_000_000_000 0)",
        "ignore (Printf.sprintf \"%*d\" 1_000_000_000 0)",
        "let rec grow s = grow (s ^ s) in grow \"a\"",
        "let rec grow n = grow (Bigint.mul n n) in grow 2Z",
        "let rec twice k t = if k = 0 then t else twice (k - 1) (Node (t, t)) in
         ignore (twice 99 Leaf = twice 99 Leaf)",
        "ignore raises",
        "ignore false_claim",
    ] {
        let text = format!(
            "type tree = Leaf | Node of tree * tree
             let raises : int = failwith \"early\"
             let false_claim : {{n : int | n > 0}} = 0
             let test (_ : int) : {{u : unit | false}} = {body}"
        );
        assert_eq!(fixture(&text).replay(&[int(0)]), "Inconclusive", "{body}");
    }
}

#[test]
fn a_predicate_that_raises_settles_nothing() {
    let it = fixture(
        "let ratio n = 10 / n
         let test n = try ignore (n : {m : int | ratio m > 0}) with _ -> unreachable_ ()",
    );
    assert_eq!(it.replay(&[int(0)]), "Inconclusive");
}

#[test]
fn broken_code_matters_only_if_it_is_reached() {
    let (it, errors) = Fixture::with_errors(
        "let broken (n : int) : int = n + true
         let test n : {r : int | r > 0} = if n > 0 then broken n else n",
    );
    assert_eq!(errors.len(), 1);
    assert_eq!(it.replay(&[int(1)]), "Inconclusive");
    assert_eq!(it.replay(&[int(0)]), "Result at `n` is 0, not `r > 0` r=0");
}
