//! Interfaces, functors and manifests.

use super::{DELETED, expect, expect_of_files};

const INTERFACE: &str = "\
type t : logical_data
let is_small (n : int) = n < 100
val size : t -> {n : int | n >= 0} @@ total
val empty : {s : t | size s = 0} @@ total
val cap : (s : t) -> {n : int | is_small n && n <= size s} @@ total
val reset : t -> t @@ total
val reset_empties : (s : t) -> {u : unit | size (reset s) = 0} @@ total
let is_big (n : int) = n > 1000
";
const CODE: &str = "\
type t = {n : int | n >= 0}
let size s = s
let empty = 0
let cap s = min s 5
let reset (_ : t) : t = 0
let reset_empties _ = ()
";
const BAG: [(&str, &str); 2] = [("bag.mli", INTERFACE), ("bag.ml", CODE)];

#[track_caller]
fn expect_of_interface(from: &str, to: &str, expected: &str) {
    assert!(INTERFACE.contains(from));
    expect_of_files(&BAG, &[("bag.mli", &INTERFACE.replace(from, to))], expected);
}

#[test]
fn an_interface_is_the_whole_specification() {
    let code = CODE.replace("min s 5", "0") + "let private_helper : {n : int | n > 0} = 1\n";
    expect_of_files(&BAG, &[("bag.ml", &code)], "passes:");
    expect_of_interface(" && n <= size s", "", "fails: weaker Bag.cap");
    // No bag that a run can build is large enough to show it.
    expect_of_interface("n < 100", "n < 200", "fails: unknown Bag.cap");
    expect_of_interface("n < 100", "n < 50", "passes: stronger Bag.cap");
    expect_of_interface("n > 1000", "n > 999", "fails: unknown Bag.is_big");
    expect_of_interface(
        "size (reset s) = 0",
        "0 = size (reset s)",
        "passes: equivalent Bag.reset_empties",
    );
    expect_of_interface(
        "size (reset s) = 0",
        "size (reset s) <= 1",
        "fails: unknown Bag.reset_empties",
    );
    expect_of_interface("n <= size s} @@ total", "n <= size s}", "fails: weaker Bag.cap");
    expect_of_interface("logical_data", "immutable_data", "fails: weaker Bag.t");
    let law = INTERFACE.lines().find(|line| line.contains("reset_empties")).unwrap();
    expect_of_interface(law, "", "fails: removed Bag.reset_empties");
}

#[test]
fn deleting_either_half_of_a_module_fails() {
    let counter = [("c.mli", "type t\nval zero : t\n"), ("c.ml", "type t = int\nlet zero = 0\n")];
    expect_of_files(
        &counter,
        &[("c.mli", DELETED)],
        "fails: incomparable C.t, incomparable C.zero",
    );
    expect_of_files(
        &counter,
        &[("c.ml", DELETED)],
        "fails: interface C, interface C.zero, status C.zero",
    );
    expect_of_files(
        &counter,
        &[("c.ml", DELETED), ("c.mli", DELETED)],
        "fails: removed C.t, removed C.zero",
    );
    let one = [("one.mli", "val one : {n : int | n > 0}\n"), ("one.ml", "let one = 1\n")];
    expect_of_files(&one, &[("one.mli", DELETED)], "fails: weaker One.one");
    let written = [("one.ml", "let one : {n : int | n > 0} = 1\n")];
    expect_of_files(&written, &one, "passes:");
    expect_of_files(&written, &[("one.mli", "val one : int\n")], "fails: weaker One.one");
}

#[test]
fn a_file_with_a_dot_in_its_name_counts() {
    expect_of_files(
        &[("a.b.ml", "let one : {n : int | n > 0} = 1")],
        &[("a.b.ml", DELETED)],
        "fails: removed A.b.one",
    );
}

#[test]
fn an_include_cannot_bring_in_an_old_assumption() {
    let old = "module Unsure = struct let one () : {n : int | n > 0} = assume_ 1 end
        let one () : {n : int | n > 0} = 1 (* end *)";
    expect(old, &[("(* end *)", "include Unsure")], "fails: status A.one");
}

#[test]
fn a_private_type_must_stay_so() {
    let module =
        "module Id : sig type t = private { n : int } end = struct type t = { n : int } end";
    expect(module, &[("private ", "")], "fails: weaker A.Id.t");
}

#[test]
fn a_module_that_hides_the_library_changes_a_contract() {
    let old =
        [("a.ml", "let same (xs : int list) : {r : int list | List.size r = List.size xs} = xs")];
    let list = ("list.ml", "let size (_ : int list) = 0Z");
    expect_of_files(&old, &[list], "fails: weaker A.same, added List.size");
}

#[test]
fn a_functor_may_ask_less_and_promise_more() {
    let functor = "module Twice (Step : sig
          val step : (n : int) -> {r : int | r >= n} @@ total
        end) = struct
          let run (n : int) : {r : int | r >= n} = max n (Step.step n)
        end
        module Still = Twice (struct let step n = n end)";
    let asked = "r >= n} @@ total";
    expect(functor, &[("Step", "Other")], "passes:");
    expect(functor, &[(asked, "true} @@ total")], "passes: stronger A.Twice(parameter).step");
    expect(functor, &[(asked, "r = n} @@ total")], "fails: weaker A.Twice(parameter).step");
    let more = [(asked, "r >= n} @@ total val zero : int"), ("let step", "let zero = 0 let step")];
    expect(functor, &more, "fails: added A.Twice(parameter).zero");
    expect(
        functor,
        &[("r >= n} =", "true} =")],
        "fails: weaker A.Twice(_).run, weaker A.Still.run",
    );
}

#[test]
fn the_demands_of_a_functor_cannot_justify_each_other() {
    let old = "module F (X : sig val a : int @@ total val b : {r : int | a = a} @@ total end) = struct end";
    let new = "module F (X : sig val b : {r : int | false} @@ total val a : {r : int | b <> b} @@ total end) = struct end";
    let report = super::edited(&[("a.ml", old)], &[("a.ml", new)]).diff("");
    assert_eq!(crate::column(&report["changes"], "ok"), [false, false]);
}

#[test]
fn a_signature_keeps_its_laws() {
    let signature = "module type Order = sig
          type t : logical_data
          val le : t -> t -> bool @@ total
          val reflexive : (a : t) -> {u : unit | le a a} @@ total
        end";
    let name = "A.(module type Order).reflexive";
    expect(signature, &[("le a a", "true")], &format!("fails: unknown {name}"));
    expect(
        signature,
        &[("val reflexive", "val other")],
        &format!("fails: added A.(module type Order).other, removed {name}"),
    );
}

#[test]
fn applications_of_the_library_are_the_same_in_both() {
    let table = "module Table = Map.Make (Int)\nlet count (t : int Table.t) : {n : int | n >= 0} = max 0 (Table.cardinal t)";
    expect(table, &[("max 0", "max 1")], "passes:");
    expect(table, &[("n >= 0", "n >= -1")], "fails: weaker A.count");
}

#[test]
fn an_axiom_is_new_trust() {
    let axiom = "external size : {n : int | n > 0} = \"page_size\"\n";
    let manifest = ("refrain.toml", "trusted = [\"Host.size\"]");
    let proved = [("refrain.toml", ""), ("host.ml", "let size : {n : int | n > 0} = 1\n")];
    let assumed = [manifest, ("host.ml", axiom)];
    expect_of_files(&proved, &assumed, "fails: entry Host.size, axiom Host.size, status Host.size");
    expect_of_files(&assumed, &[("host.ml", &format!("\n{axiom}"))], "passes:");
    expect_of_files(
        &assumed,
        &[("host.ml", &axiom.replace("n > 0", "n > 9"))],
        "fails: stronger Host.size, axiom Host.size",
    );
    expect_of_files(&assumed, &proved, "passes:");
}

#[test]
fn a_module_may_move_but_must_stay_among_the_sources() {
    let one = "let one : {n : int | n > 0} = 1\n";
    let old = [
        ("refrain.toml", "sources = [\"src\", \"lib\"]"),
        ("src/main.ml", ""),
        ("lib/one.ml", one),
        ("lib/keep.ml", ""),
    ];
    let moved = [("lib/one.ml", DELETED), ("src/deep/one.ml", one)];
    expect_of_files(&old, &moved, "passes:");
    for manifest in ["sources = [\"src\"]", "sources = [\"src\"]\ndependencies = [\"lib\"]"] {
        expect_of_files(&old, &[("refrain.toml", manifest)], "fails: removed One.one");
    }
    expect_of_files(
        &old,
        &[("lib/one.ml", DELETED), ("lib/two.ml", one)],
        "fails: added Two.one, removed One.one",
    );
    expect_of_files(&old, &[("refrain.toml", "sources = 3")], "fails: problem");
    let weakened = super::edited(&old, &[moved[0], ("src/one.ml", "let one = 1")]);
    assert_eq!(super::digest(&weakened.diff("src/one.ml")), "fails: weaker One.one");
}

#[test]
fn a_dependency_counts_while_it_is_used() {
    let old = [
        ("app/refrain.toml", "dependencies = [\"../rules\"]"),
        ("app/main.ml", "let age () : {n : int | Rules.is_adult n} = 30"),
        ("rules/rules.ml", "let (is_adult @ total) (n : int) = n >= 18"),
    ];
    let compare = |edit| super::digest(&super::edited(&old, &[edit]).diff("app"));
    assert_eq!(
        compare(("rules/rules.ml", "let (is_adult @ total) (n : int) = n >= 0")),
        "fails: weaker Main.age"
    );
    assert_eq!(
        compare(("app/main.ml", "let age () : {n : int | n >= 21} = 30")),
        "passes: stronger Main.age"
    );
}
