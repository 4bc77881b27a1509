//! Declarations of types and exceptions.

use refrain_ir::{Decl, Variance};

use crate::{accepted, twins};

fn declared(text: &str) -> Decl {
    let program = accepted(text).program;
    program.arenas.decls.values().rfind(|decl| decl.name == "t").expect("it declares `t`").clone()
}

#[test]
fn variance() {
    use Variance::*;
    for (text, variance) in [
        ("type 'a t = int", Unused),
        ("type 'a t = Leaf | Node of 'a t * 'a", Covariant),
        ("type 'a t = ('a -> int) -> int", Covariant),
        ("type 'a t = T of 'a u and 'b u = U of 'b v and 'c v = 'c -> int", Contravariant),
        ("type 'a t = Last of 'a | More of ('a t -> int)", Invariant),
        ("type 'a t = {mutable item : 'a}", Invariant),
        ("type 'a t = 'a array list", Invariant),
        ("type 'a t = {l : 'a list | l <> []}", Covariant),
        ("type 'a t = {l : 'a list | l <> ([] : 'a list)}", Invariant),
        ("type 'a t", Invariant),
    ] {
        assert_eq!(declared(text).parameters[0].1, variance, "{text}");
    }
    twins("type $'a t = 'a -> int", "-", "+", "R0256");
}

#[test]
fn logical_types() {
    for text in [
        "type t = Rose of int * t list",
        "type t = Wide of t iarray",
        "type t = {mutable n : int; next : t option}",
        "type t = {next : t option}",
        "type 'a t = A of 'a u | Stop and 'b u = B of 'b t",
        "type t = Call of (int -> int)",
        "type t = Holds of u and u = {mutable n : int}",
        "type 'a box = Box of 'a type t = Stop | More of t box",
    ] {
        assert!(declared(text).logical, "{text}");
    }
    for text in [
        "type t = Stop | Take of (t -> int)",
        "type t = Stop | Give of (unit -> t)",
        "type t = Stop | Cell of t ref",
        "type t = Stop | Cells of t array",
        "type t = {n : int; mutable next : t option}",
        "type t = Stop | A of u and u = {mutable back : t}",
        "type t = Stop | A of u and u = B of f and f = t -> int",
        "type 'a hidden type t = Stop | A of t hidden",
        "type 'a sink = Sink of ('a -> int) type 'a pipe = 'a sink list type t = Stop | A of t pipe",
        "type t = Stop | A of t sink and 'a sink = Sink of ('a -> int)",
        "type 'a t = One of 'a | Two of ('a * 'a) t",
        "type t = Again of t",
        "type 'a box = Box of 'a type t = More of t box",
        "type t = |",
    ] {
        assert!(!declared(text).logical, "{text}");
    }
    twins("type t = Stop | More of $ [@@inductive]", "t", "t ref", "R0255");
}

#[test]
fn abbreviations() {
    twins("type a = b list and b = $", "int", "a", "R0252");
    twins("type t = int type $ t = t list", "nonrec", "", "R0252");
    twins("type 'a t = $ list", "'a", "'b", "R0251");
    twins("type t = $ list", "int", "(int, int)", "R0250");
}

#[test]
fn dependent_fields() {
    twins("type t = {$ a : int; b : {b : int | b > a}}", "", "mutable", "R0208");
    twins("type t = {z : int; a : {a : int | a > $}; b : int}", "z", "b", "R0207");
    twins("type t = Leaf | Node of {x : t | $}", "x === x", "x <> Leaf", "R0209");
    twins("type t = {n : int; next : {x : t | $} list}", "n > 0", "x.n > 0", "R0209");
    twins("type t = {$ n : int @@ ghost}", "", "mutable", "R0254");
}

#[test]
fn constructors_and_exceptions() {
    twins("type 'a t = C : 'b -> $ t", "'b", "int", "R0851");
    twins("type ('a, 'b) t = C : ('a, $) t", "'b", "'a", "R0851");
    twins("exception E of $ list", "int", "'a", "R0251");
    twins("let f (type a) () = let exception E of $ in ()", "int", "a", "R0251");
    twins("exception Gone = $ let f () = raise Gone", "Not_found", "None", "R0214");
}
