//! `refrain spec --audit`.

use serde_json::{Value, json};

use crate::{column, project};

const SORT: &str = "
let rec sorted (xs : int list) = match xs with a :: (b :: _ as rest) -> a <= b && sorted rest | _ -> true
let rec count (v : int) xs = match xs with [] -> 0Z | x :: rest -> if x = v then Bigint.succ (count v rest) else count v rest
let rec insert (x : int) (xs : {l : int list | sorted l}) : {r : int list | sorted r} =
  match xs with [] -> [x] | y :: rest -> if x <= y then x :: xs else y :: insert x rest
let rec sort (xs : int list) : {r : int list | sorted r} =
  match xs with [] -> [] | x :: rest -> insert x (sort rest)
";
const PERMUTES: &str =
    "let (permutes @ total) v xs : {u : unit | count v (sort xs) = count v xs} = ()";

const SET: &str = "type t = int list
let rec mem (x : int) s = match s with [] -> false | y :: rest -> x = y || mem x rest
let empty = []
let add (x : int) s = if mem x s then s else x :: s
let mem_add x y s = ()
";
const SET_INTERFACE: &str = "type t : logical_data
val mem : int -> t -> bool @@ total
val empty : t @@ total
val add : int -> t -> t @@ total
val mem_add : (x : int) -> (y : int) -> (s : t) -> {u : unit | mem x (add y s) = (x = y || mem x s)} @@ total
";

fn audit(files: &[(&str, &str)]) -> Value {
    let ran = project(files).refrain(&format!("spec --audit --json {}", files[0].0));
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(ran.status, i32::from(report["ok"] != true), "{ran:?}");
    assert_eq!(report["diagnostics"], json!([]));
    report
}

fn function<'a>(report: &'a Value, name: &str) -> &'a Value {
    let mut functions = report["audit"]["functions"].as_array().unwrap().iter();
    functions.find(|it| it["name"] == name).unwrap_or_else(|| panic!("no {name} in {report}"))
}

fn trivial<'a>(report: &'a Value, name: &str) -> Vec<&'a Value> {
    column(&function(report, name)["trivial"], "code")
}

#[test]
fn a_sort_that_is_only_sorted_is_flagged() {
    let report = audit(&[("a.ml", SORT)]);
    assert_eq!(column(&report["audit"]["functions"], "name"), ["insert", "sort"]);
    let survivor = json!({"code": "fun _ -> []", "line": 6, "call": "sort [0]", "before": "gives [0]", "after": "gives []"});
    assert_eq!(function(&report, "sort")["trivial"], json!([survivor]));
    assert_eq!(report["ok"], false);
}

#[test]
fn a_sorted_permutation_passes() {
    let report = audit(&[("a.ml", &format!("{SORT}{PERMUTES}"))]);
    assert_eq!(column(&report["audit"]["functions"], "name"), ["insert", "sort"]);
    assert!(function(&report, "insert")["tried"].as_u64().unwrap() > 5);
    assert_eq!(report["ok"], true, "{report}");
}

#[test]
fn a_mutant_passes_where_no_trivial_body_does() {
    let text =
        "let bump (x : {x : int | 0 <= x && x < 9}) : {r : int | x < r && r < x + 3} = x + 1";
    let report = audit(&[("a.ml", text)]);
    assert_eq!(report["audit"]["trivial"], 0);
    let mutants = &function(&report, "bump")["mutants"];
    assert_eq!(column(mutants, "after"), ["gives 2"]);
    assert_eq!(audit(&[("a.ml", &text.replace("+ 3", "+ 2"))])["ok"], true);
    let quick = |text| project(&[("a.ml", text)]).refrain("spec --audit --no-mutants").status;
    assert_eq!([quick(text), quick(SORT)], [0, 1]);
}

#[test]
fn a_law_is_proved_again_without_the_old_lemmas() {
    let code = "let rec double xs = match xs with [] -> [] | (x : int) :: rest -> x :: x :: double rest
        let (grows @ total) x xs : {u : unit | double (x :: xs) <> []} = ()
        let (keeps_empty @ total) (xs : int list) = match xs with [] -> () | x :: rest -> grows x rest";
    let interface = "val double : int list -> int list @@ total
        val keeps_empty : (xs : int list) -> {u : unit | xs = [] ==> double xs = []} @@ total";
    let report = audit(&[("a.ml", code), ("a.mli", interface)]);
    assert_eq!(trivial(&report, "double"), ["fun _ -> []", "fun xs -> xs"]);
}

#[test]
fn an_abstract_type_is_judged_by_what_its_clients_see() {
    let weak = audit(&[("a.ml", SET), ("a.mli", SET_INTERFACE)]);
    assert_eq!(trivial(&weak, "mem"), ["fun _ _ -> true"]);
    assert_eq!(trivial(&weak, "mem, add").len(), 1);

    // To add an element twice changes the list, but not the set.
    let law = "val mem_empty : (x : int) -> {u : unit | not (mem x empty)} @@ total";
    let (code, interface) = (format!("{SET}let mem_empty x = ()"), format!("{SET_INTERFACE}{law}"));
    let strong = audit(&[("a.ml", &code), ("a.mli", &interface)]);
    assert_eq!(strong["ok"], true, "{strong}");
}

#[test]
fn an_interface_that_leaves_out_total_lets_a_body_raise() {
    let interface = "val same : (x : int) -> {r : int | r = x}";
    let with = |interface: &str| audit(&[("a.ml", "let same x = x"), ("a.mli", interface)]);
    assert_eq!(trivial(&with(interface), "same"), ["fun _ -> raise Exit"]);
    assert_eq!(with(&format!("{interface} @@ total"))["ok"], true);
}

#[test]
fn a_change_to_an_argument_is_behaviour() {
    let text = "let bump (cell : int ref) : {r : int | r = 0} = cell := !cell + 1; 0";
    let report = audit(&[("a.ml", text)]);
    assert_eq!(trivial(&report, "bump"), ["fun _ -> 0"]);
    assert_eq!(function(&report, "bump")["need_not_return"], true);
}

#[test]
fn a_functor_that_is_never_applied_is_audited_too() {
    let text = "module Make (O : sig type t val compare : t -> t -> int @@ total end) = struct
        let keep (xs : O.t list) : {r : O.t list | xs === [] ==> r === []} = xs end
        let later (x : int) : {r : int | r >= x} = x";
    let report = audit(&[("a.ml", text)]);
    assert_eq!(report["audit"]["functions"][0]["trivial"][0]["code"], "fun _ -> []");
    assert_eq!(function(&report, "later")["line"], 3);
}

#[test]
fn what_a_functor_asks_of_its_argument_is_no_specification() {
    let text =
        "module Make (S : sig val step : (n : int) -> {r : int | r >= n} @@ total end) = struct
        let twice (n : int) : {r : int | r >= n} = S.step (S.step n) end
        module Ten = Make (struct let step n = max n 10 end)";
    let report = audit(&[("a.ml", text)]);
    assert_eq!(column(&report["audit"]["functions"], "name"), ["Make.twice"]);
    assert_eq!(trivial(&report, "Make.twice"), ["fun _ -> max_int", "fun n -> n"]);
}

#[test]
fn a_contract_that_ranges_over_every_integer_is_audited() {
    let interface = "val above : (n : int) -> {r : int | forall_ k -> k < n ==> k < r} @@ total";
    let report = audit(&[("a.ml", "let above n = max n 10"), ("a.mli", interface)]);
    assert_eq!(trivial(&report, "above"), ["fun _ -> max_int", "fun n -> n"]);
}

#[test]
fn the_report_is_the_same_for_any_jobs_and_cache() {
    let folder = project(&[("a.ml", SET), ("a.mli", SET_INTERFACE)]);
    let first = folder.refrain("spec --audit a.ml --jobs 1");
    assert!(first.stdout.contains("also meets the specification of `mem`"), "{first:?}");
    assert_eq!(first, folder.refrain("spec --audit a.ml --jobs 4"));
    assert_eq!(first, folder.refrain("spec --audit a.ml --no-cache"));
}

#[test]
fn what_does_not_verify_is_not_audited() {
    let ran = project(&[("a.ml", crate::REFUTED)]).refrain("spec --audit a.ml");
    assert!(ran.stdout.contains("`same` is not audited"), "{ran:?}");
    assert_eq!(ran.status, 1);
}

#[test]
fn warnings_of_check_are_the_same_from_the_cache() {
    let folder = project(&[("a.ml", "let sign (x : {x : int | x > 0}) = if x < 0 then -1 else 1")]);
    let first = folder.json("a.ml");
    assert_eq!((&first["ok"], &first["diagnostics"][0]["code"]), (&json!(true), &json!("R0506")));
    assert_eq!(first["diagnostics"], folder.json("a.ml")["diagnostics"]);
}

#[test]
fn a_result_that_holds_an_owned_array_is_compared() {
    let code = "open Borrow_iarray
let clear a = if Owned_array.length (borrow_ a) > 0 then Owned_array.set a 0 0 else a";
    let interface = "open Borrow_iarray
val clear : (a : int Owned_array.t) @ unique ->
  {b : int Owned_array.t | Owned_array.length b = Owned_array.length a} @ unique @@ total";
    let report = audit(&[("a.ml", code), ("a.mli", interface)]);
    assert_eq!(trivial(&report, "clear"), ["fun a -> a"]);
}

#[test]
fn an_exported_function_whose_every_run_is_long_is_audited() {
    let code = "let[@opaque] rec spin (n : int) : unit = if n > 0 then spin (n - 1)
let sign (x : int) = spin 40_000; if x < 0 then 0 else 1";
    let interface = "val sign : int -> {r : int | r = 0 || r = 1} @@ total";
    let report = audit(&[("a.ml", code), ("a.mli", interface)]);
    assert!(trivial(&report, "sign").contains(&&json!("fun _ -> 0")), "{report}");
}
