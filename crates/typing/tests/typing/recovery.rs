//! An error in one definition neither hides nor causes errors in the others.

use crate::typed;

fn broken_names(text: &str) -> Vec<String> {
    let program = typed(text).program;
    let broken = program.definitions().filter(|(_, definition)| definition.broken);
    broken.flat_map(|(_, definition)| &definition.names).map(|(name, _)| name.to_string()).collect()
}

#[test]
fn a_header_survives_its_body() {
    let text = "let f (n : int) ~by : bool = n ^ by let g = f 1 ~by:() let h = f true ~by:1";
    assert_eq!(typed(text).codes(), "R0220 R0220");
    assert_eq!(broken_names(text), ["f", "h"]);
    assert_eq!(typed("let (f @ total) (n : int) x : bool = oops").last_type(), "int -> 'a -> bool");
    assert!(typed("let (f @ total) n = oops").last_binding().modes.total);
}

#[test]
fn a_broken_header_leaves_every_type() {
    assert_eq!(typed("let f (n : oops) = n let a = f 1 + f 'c' 2").codes(), "R0201");
    assert_eq!(typed("let Oops (a, b) = 1 let c = (a + 1, a ^ b)").codes(), "R0201");
    assert_eq!(typed("let[@def] f (n : oops) = n let a = f_def 1").codes(), "R0201");
    assert_eq!(typed("let[@def] f n = oops let a = f_def 1").codes(), "R0201");
    assert_eq!(typed("let f (n : oops) = n let a n = f (assume_ n)").codes(), "R0201");
}

#[test]
fn only_the_users_own_types_put_a_field_in_doubt() {
    let rest = "type r = { cell : int } let g k = ignore oops; (k.cell : string)";
    assert_eq!(typed(&format!("module C = Unique_cell {rest}")).codes(), "R0201 R0220");
    assert_eq!(typed(&format!("type q = {{ cell : string }} {rest}")).codes(), "R0201");
}

#[test]
fn uses_of_a_broken_type_are_silent() {
    let text = "type t = A of oops and r = {x : int} let a = A 1 let b v = v.x let c (v : t) = v let d = 1";
    assert_eq!(typed(text).codes(), "R0201");
    assert_eq!(broken_names(text), ["t", "r", "a", "b", "c"]);
}

#[test]
fn uses_of_a_broken_module_are_silent() {
    assert_eq!(typed("module M = Nowhere let a = M.x open M let b = x").codes(), "R0201");
}

#[test]
fn a_failure_decides_no_weak_type() {
    let text =
        "let cell = ref [] let () = cell := [1]; oops let () = cell := [true] let copy = cell";
    assert_eq!(
        (typed(text).codes(), typed(text).last_type()),
        ("R0201".into(), "bool list ref".into())
    );
}

#[test]
fn a_module_loaded_by_a_failure_stays_whole() {
    let text = "let a = (List.length [], oops) let b = List.map succ [1]";
    assert_eq!((typed(text).codes(), typed(text).last_type()), ("R0201".into(), "int list".into()));
}

#[test]
fn errors_name_their_definition() {
    let errors = typed("let a = oops and b = oops let rec c () = () and d () = oops").errors;
    let names: Vec<_> = errors.iter().filter_map(|error| error.definition.as_deref()).collect();
    assert_eq!(names, ["a", "b", "d"]);
}

#[test]
fn independent_errors_come_in_one_run() {
    for (text, codes) in [
        ("let f n = (n + true, oops, 1 ^ \"\")", "R0220 R0201 R0220"),
        ("let f () = (1 + true, 2 + true)", "R0220 R0220"),
        ("let f (a : oops) (b : other) = missing", "R0201 R0201 R0201"),
        ("let f () = oops (1 + true) (Other missing)", "R0201 R0220 R0201 R0201"),
        ("let f v = match v with Oops a -> a + true | Other -> 0", "R0201 R0201 R0220"),
        ("let rec f n = n + true and g n = oops", "R0220 R0201"),
        (";; print_int true; oops", "R0220 R0201"),
    ] {
        assert_eq!(typed(text).codes(), codes, "{text}");
    }
}

#[test]
fn one_mistake_is_one_error() {
    for text in [
        "let f () = let g = oops in (g 1, g true, g ~a:1)",
        "let f nmae = name + name",
        "let f (s : string) = s + s",
        "let f n = match n with 0 -> 1 | 1 -> \"a\" | _ -> \"b\"",
        "let f (n : int) = match n with \"a\" -> 1 | \"b\" -> 2 | _ -> 3",
        "let f (g : oops) = g ~a:1 ~b:2 + g ~b:1 ~a:2",
        "module M = struct type r = {x : int} end let f () = (oops ()).x",
        "type a = {x : int} type b = {x : bool} let f () = (oops ()).x + 1",
        "type t = C of {x : int} let v = Oops {x = 1}",
        "let f = function (a, 0) | (0, b) -> a + b | _ -> 0",
        "let f : int = fun a b -> a + b",
        "let f () : {n : int | oops n} = assume_ 1",
    ] {
        assert_eq!(typed(text).errors.len(), 1, "{text}: {}", typed(text).codes());
    }
}

#[test]
fn a_syntax_error_silences_the_type_errors_around_it() {
    for text in ["let f n = (n + true, oops", "module M = F (struct let a = oops end"] {
        assert!(!typed(text).codes().contains("R02"), "{text}");
        assert!(!broken_names(text).is_empty(), "{text}");
    }
}
