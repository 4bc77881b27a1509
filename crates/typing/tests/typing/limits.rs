//! Programs that are wide, deep or explosive.

use refrain_typing::MAX_ARITY;

use crate::{accepted, typed};

fn numbered(count: usize, separator: &str, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect::<Vec<_>>().join(separator)
}

#[test]
fn types_that_explode_are_refused() {
    let functions = numbered(40, " in ", |i| format!("let f{} x = f{i} (f{i} x)", i + 1));
    assert_eq!(typed(&format!("let f0 x = (x, x) let g () = {functions} in ()")).codes(), "R0920");
    let calls = format!("let f x = (x, x) let v = {}0{}", "f (".repeat(99), ")".repeat(99));
    assert_eq!(typed(&calls).codes(), "R0920");
    let aliases = numbered(40, " ", |i| format!("type t{} = t{i} * t{i}", i + 1));
    assert_eq!(typed(&format!("type t0 = int {aliases}")).codes(), "R0920");
}

#[test]
fn modules_that_explode_are_refused() {
    let aliases = numbered(17, " ", |i| {
        format!("module M{} = struct module A = M{i} module B = M{i} end", i + 1)
    });
    assert_eq!(typed(&format!("module M0 = struct let v = 1 end {aliases}")).codes(), "R0922");
}

#[test]
fn wide_signatures() {
    let declared = numbered(2_000, " ", |i| format!("val f{i} : int @@ total let g{i} = f{i}"));
    let defined = numbered(2_000, " ", |i| format!("let f{i} = {i}"));
    accepted(&format!("module M : sig {declared} end = struct {defined} end"));
}

#[test]
fn wide_programs() {
    let count = 5_000;
    accepted(&format!("let xs = [{}]", numbered(count, ";", |i| i.to_string())));
    let constructors = numbered(count, "|", |i| format!("C{i}"));
    accepted(&format!("type t = {constructors} let f = function {constructors} -> 0"));
    let (fields, values) = (
        numbered(count, ";", |i| format!("f{i} : int")),
        numbered(count, ";", |i| format!("f{i} = 0")),
    );
    accepted(&format!("type t = {{{fields}}} let r = {{{values}}}"));
    accepted(&format!(
        "type {} and t{count} = Last",
        numbered(count, " and ", |i| format!("t{i} = C{i} of t{}", i + 1))
    ));
}

#[test]
fn deep_programs() {
    let depth = 3_000;
    accepted(&format!("let v = {} 0", "let x = 1 in ".repeat(depth)));
    accepted(&format!("let v = {}0{}", "Some (".repeat(depth), ")".repeat(depth)));
    accepted(&format!("let f {}_{} = 0", "(Some ".repeat(depth), ")".repeat(depth)));
    accepted(&format!("let f (x : int{}) = x", " list".repeat(depth)));
}

#[test]
fn functors_that_explode_a_type_are_refused() {
    let first = "module type S = sig type t end module F0 (X : S) = struct type t = X.t * X.t end";
    let doubled = numbered(8, " ", |i| format!("module F{} (X : S) = F{i} (F{i} (X))", i + 1));
    assert_eq!(typed(&format!("{first} {doubled}")).codes(), "R0920");
}

#[test]
fn too_many_parameters_or_arguments_are_refused() {
    for (before, each, after) in [("let f", " _", " = 0"), ("let f g = g", " 0", "")] {
        accepted(&format!("{before}{}{after}", each.repeat(MAX_ARITY)));
        let past = format!("{before}{}{after}", each.repeat(MAX_ARITY + 1));
        assert_eq!(typed(&past).codes(), "R0923");
    }
}
