//! An edit costs only the proofs that can see it.

use refrain_driver::{Options, Outcome};

use crate::Folder;

/// Three proofs that use `Base.next`, the last only through the contracts of the others.
const CLIENTS: &str = "
let one (x : {x : int | x < 9}) : {r : int | r > x} = print_newline (); Base.next x
let two (x : {x : int | x < 8}) : {r : int | r > x} = print_newline (); Base.next (x + 1)
let far () : {r : int | r > 0} = one 0";
const CONTRACT: &str = "(x : {x : int | x < 99}) : {r : int | r > x}";

/// The number of proofs that it takes to check a change from `x + 1` to `x + 2`.
fn misses_after_a_new_body(interface: &str, code: &str) -> usize {
    let before = code.replace("BODY", "x + 1");
    let folder =
        Folder::new(&[("base.mli", interface), ("base.ml", &before), ("clients.ml", CLIENTS)]);
    assert!(folder.misses() >= 4);
    assert_eq!(Outcome::of(&folder.cached(1)), Outcome::Accepted);
    folder.write("base.ml", &code.replace("BODY", "x + 2"));
    folder.misses()
}

#[test]
fn a_body_behind_an_interface_is_not_seen() {
    let interface = "val next : (x : {x : int | x < 99}) -> {r : int | r > x} @@ total";
    // The function, and the check of it against its `val`.
    assert!((1..=2).contains(&misses_after_a_new_body(interface, "let next x = BODY")));
}

#[test]
fn the_body_of_a_partial_or_opaque_function_is_not_seen() {
    assert_eq!(misses_after_a_new_body("", &format!("let next {CONTRACT} = print_int x; BODY")), 1);
    assert_eq!(misses_after_a_new_body("", &format!("let[@opaque] next {CONTRACT} = BODY")), 1);
}

#[test]
fn the_body_of_a_total_function_is_seen_by_its_callers_alone() {
    assert_eq!(misses_after_a_new_body("", &format!("let next {CONTRACT} = BODY")), 3);
}

#[test]
fn layout_local_names_and_other_definitions_do_not_matter() {
    let base = format!("let next {CONTRACT} = let y = List.length [x] in x + y");
    let folder = Folder::new(&[("base.ml", &base), ("clients.ml", CLIENTS)]);
    assert!(folder.misses() >= 4);
    let other = "type t = A | B\nlet other = String.length \"\"\nlet () = ()\n(* A remark. *)\n";
    folder.write("base.ml", &(other.to_owned() + &base.replace('y', "length")));
    folder.write("another.ml", other);
    assert_eq!(folder.misses(), 0);
}

#[test]
fn copies_made_by_functors_and_proofs_of_totality_are_remembered() {
    let text =
        "module type S = sig type t val zero : t val size : t -> {n : int | n >= 0} @@ total end
        module Box (X : S) = struct
          type t = Empty | Full of X.t
          let size (b : t) : {n : int | n >= 0} = match b with Empty -> 0 | Full x -> X.size x
        end
        module Flag : S = struct type t = bool let zero = false let size b = if b then 1 else 0 end
        module B = Box (Flag)
        let half n = n / (B.size B.Empty + 2)
        let (quarter @ total) n : {r : int | r = half (half n)} = half (half n)";
    let folder = Folder::new(&[("a.ml", text)]);
    folder.misses();
    folder.write("a.ml", &format!("\n{text}"));
    let result =
        |reports: &[refrain_driver::Report]| (Outcome::of(reports), reports[0].cache_misses);
    assert_eq!(result(&folder.cached(1)), (Outcome::Accepted, 0));
}

#[test]
fn failures_and_warnings_are_found_again_in_each_run() {
    let text = "let right : {n : int | n > 0} = 1
        let wrong : {n : int | n > 0} = 0
        let never (x : {x : int | x > 0 && x < 0}) (y : int) : {r : int | r > y} = x";
    let folder = Folder::new(&[("a.ml", text)]);
    assert_eq!([folder.misses(), folder.misses()], [3, 2]);
}

#[test]
fn a_run_with_nothing_changed_does_not_even_parse() {
    let folder = Folder::new(&[("a.ml", "let n = List.length []")]);
    let loads_the_library = || format!("{:?}", folder.cached(1)[0].sources).contains("list.ml");
    assert_eq!([loads_the_library(), loads_the_library()], [true, false]);
    assert_eq!(folder.misses(), 0);
}

#[test]
fn a_run_that_trusted_interfaces_does_not_vouch_for_one_that_does_not() {
    let folder = Folder::new(&[("a.mli", "val n : int")]);
    let cache = Some(folder.cache.path());
    let outcome = |interfaces| {
        Outcome::of(&folder.check(1, Options { interfaces, cache, ..Options::default() }))
    };
    assert_eq!([outcome(true), outcome(false)], [Outcome::Accepted, Outcome::Rejected]);
}
