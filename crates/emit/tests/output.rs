//! The OCaml for small programs. The tests of `refrain build` compile and run such output.

use refrain_diagnostics::Span;
use refrain_driver::{Analysis, Project, with_workers};
use refrain_emit::{Emitted, External, Modules, Options, Support, emit};
use refrain_ir::Primitive;

/// An OCaml that has all of `Stdlib`, and all of `List` but `size`.
struct Small(Modules);

impl Support for Small {
    fn modules(&self) -> &Modules {
        &self.0
    }

    fn is_native(&self, module: &str) -> bool {
        matches!(module, "Stdlib" | "List")
    }

    fn provides(&self, module: &str, name: &str) -> bool {
        self.is_native(module) && name != "size"
    }

    fn handwritten(&self, _: &str) -> &str {
        ""
    }

    fn overrides(&self, _: &str, _: &str) -> bool {
        false
    }

    fn primitive(&self, op: Primitive) -> Option<&str> {
        Some(&op.name()[1..])
    }

    fn external(&self, _: Span, _: &str, symbol: &str) -> External {
        External::Value(symbol.into())
    }
}

fn emitted(files: &[(&str, &str)], executable: bool) -> Result<Emitted, Vec<String>> {
    let [library, iarray, frozen, slice] =
        ["Library", "Iarray", "Frozen", "Slice"].map(String::from);
    let support = Small(Modules { library, iarray, frozen, slice });
    let projects = [Project::in_memory(files)];
    let work = || {
        let indexed = refrain_driver::Options { index: true, ..Default::default() };
        let analysis = Analysis::new(&projects[0], indexed);
        assert_eq!(analysis.check(indexed).outcome(), refrain_driver::Outcome::Accepted);
        emit(&analysis, &support, Options { executable, check_contracts: false })
    };
    let result = with_workers(Some(1.try_into().unwrap()), &projects, work).unwrap();
    result.map_err(|errors| errors.into_iter().map(|error| error.message).collect())
}

/// Every file, without the lines that they all start with.
fn text(emitted: &Emitted) -> String {
    let own = emitted.files.iter().flat_map(|file| file.interface.iter().chain([&file.text]));
    let bodies = emitted.library.iter().chain(own).map(|it| it.splitn(3, "\n\n").nth(2).unwrap());
    bodies.collect::<Vec<_>>().join("-----\n")
}

fn program(source: &str) -> String {
    text(&emitted(&[("main.ml", source)], true).unwrap())
}

#[test]
fn ghosts_leave_only_their_effects() {
    insta::assert_snapshot!(program(
        "type t = { size : int; model : int list @@ ghost }
let (grows @ total) (n : {n : int | n < 9}) : {u : unit | n + 1 > n} = ()
let next (model : int list @ ghost) t = grows 1; { size = t.size + 1; model = ghost_ (0 :: model) }
let () = print_int (next (print_newline (); []) { size = 0; model = [] }).size"
    ));
}

#[test]
fn order_is_fixed_only_where_it_could_matter() {
    insta::assert_snapshot!(program(
        "let rec length xs = match xs with [] -> 0 | _ :: rest -> 1 + length rest
let pure xs ys = length xs + length ys
let reads a b = !a + !b
let one_effect n = n + read_int ()
let two_effects cell = !cell - read_int ()
let in_declared_order f = let g ~a ~b = a - b in g ~b:(f 1) ~a:(f 2)
let short_circuit ?(first = true) f = f first && f false
let shifts n count = (n lsl 3, n lsl count)"
    ));
}

#[test]
fn a_pattern_that_can_fail_waits_for_the_last_argument() {
    insta::assert_snapshot!(program("let pick (Some x) ?(y = x + 1) x = x * y"));
}

#[test]
fn an_implementation_inherits_from_its_interface() {
    let interface = "type colour = Red | Black

(** Never negative. *)
val weight : colour -> {n : int | n >= 0} @@ total
let heavier a b = weight a > weight b
val red_is_light : unit -> {u : unit | heavier Black Red} @@ total";
    let implementation = "let weight c = match c with Red -> 0 | Black -> 1
let red_is_light () = ()";
    let files = [("paint.mli", interface), ("paint.ml", implementation)];
    insta::assert_snapshot!(text(&emitted(&files, false).unwrap()));
}

#[test]
fn a_contract_cannot_end_its_comment() {
    let source = r#"let apply f (a : int) = f a a
let square (n : int) (s : string) : {r : int | r = apply ( *) n || s = "*)"} = n * n"#;
    insta::assert_snapshot!(text(&emitted(&[("main.ml", source)], false).unwrap()));
}

#[test]
fn zarith_is_needed_only_by_running_code() {
    let specified = "let same (xs : int list) : {ys : int list | List.size ys = List.size xs} = xs";
    let unneeded = emitted(&[("main.ml", specified)], false).unwrap();
    assert!(!unneeded.needs_zarith && unneeded.library.is_none());

    let needed = emitted(&[("main.ml", "let many xs = List.size xs > 3Z")], true).unwrap();
    assert!(needed.needs_zarith);
    insta::assert_snapshot!(text(&needed));
}

#[test]
fn a_test_names_what_its_type_meant() {
    let range = "let limit = 10\ntype small = {n : int | n < limit}";
    let main = "let limit = 99\nlet checked n : Range.small = assume_ (n + limit)";
    let files = [("main.ml", main), ("range.ml", range)];
    insta::assert_snapshot!(text(&emitted(&files, true).unwrap()));
}

#[test]
fn a_test_that_needs_a_hidden_name_is_refused() {
    let source = "let limit = 10
type small = {n : int | n < limit}
let limit = 99
let checked n : small = assume_ n";
    let errors = emitted(&[("main.ml", source)], true).err().unwrap();
    assert_eq!(errors, ["the OCaml for this needs `limit`, which has no name here"]);
}
