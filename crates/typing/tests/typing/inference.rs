//! The types of values.

use crate::{has_type, twins};

#[test]
fn principal_types() {
    has_type("let compose f g x = f (g x)", "('a -> 'b) -> ('c -> 'a) -> 'c -> 'b");
    has_type(
        "let pair x = let twice y = (y, y) in (twice x, twice 1)",
        "'a -> ('a * 'a) * (int * int)",
    );
    has_type("let keep (x : 'key) y = (x, y)", "'key -> 'a -> 'key * 'a");
    has_type("let bump (x : 'a) = x + 1", "int -> int");
    has_type("let rec even n = n = 0 || odd (n - 1) and odd n = not (even n)", "int -> bool");
    has_type("let stop () = assert false", "unit -> 'a");
    has_type("let at a = (a.(0), [: 1Z :].:(0), \"s\".[0])", "'a array -> 'a * Bigint.t * char");
    has_type("type nat = {n : int | n >= 0} let id (n : nat) = n", "int -> int");
}

#[test]
fn value_restriction() {
    twins("let c = $ let _ = (1 :: c, true :: c)", "List.rev []", "[0]", "R0220");
    twins(
        "let f = $ let _ = (f 1, f true)",
        "fun x -> Some x",
        "(fun g -> g) Option.some",
        "R0220",
    );
    twins("let c = $ let _ = (c = [|1|], c = [|true|])", "[||]", "Array.of_list []", "R0220");
    twins("let x : 'a. 'a list $", "= List.rev []", "ref = ref []", "R0237");
    twins(
        "type 'a t = {$ v : 'a list} let b = {v = []} let _ = (1 :: b.v, true :: b.v)",
        "",
        "mutable",
        "R0220",
    );
    has_type("let cell = ref [] let () = cell := [1] let copy = cell", "int list ref");
}

#[test]
fn explicit_polymorphism() {
    twins("let f : 'a. 'a -> 'a = fun x -> $", "x", "x + 1", "R0220");
    twins("let f : 'a. 'a -> $ = fun x -> x", "'a", "'b", "R0222");
    twins("let f : 'a. 'a -> $ = fun x -> x", "'a", "_", "R0222");
    twins("let c = ref [] let f (type t) (x : t) = c := $", "[]", "[x]", "R0222");
    twins("let f (type a) (type b) (x : a) (y : b) : a = $", "x", "y", "R0220");
    twins("let rec f : $ 'a -> int = fun x -> f (x, x)", "'a.", "", "R0221");
    twins("let f () = let id (x : $) = x in (id 1, id true)", "_", "'a", "R0220");
    has_type("let id (type t) (x : t) = x let both = (id 1, id true)", "int * bool");
}

#[test]
fn labels() {
    let area = "let area ~w ?(h = 1) () = w * h ";
    has_type(&format!("{area} let f = area ~h:2"), "w:int -> unit -> int");
    has_type(&format!("{area} let f = area ~w:2"), "?h:int -> unit -> int");
    has_type(&format!("{area} let f = area 2 ()"), "int");
    has_type("let by ?(k = 2) n = k * n let f = List.map by", "int list -> int list");
    has_type("let by ?(k = 2) n = k * n let f = by 1 |> by", "int");
    has_type(
        "let rec f n = g ~b:n ~a:true and g ~a ~b = if a then b else 0",
        "a:bool -> b:int -> int",
    );
    twins("let f ~a = a + 1 let n = f $:1", "~a", "~b", "R0224");
    twins("let f : a:int -> int = fun $ -> a", "~a", "a", "R0226");
}

#[test]
fn records_and_variants() {
    let two = "type a = {x : int; y : int} type b = {x : bool} ";
    has_type(&format!("{two} let f r = r.x"), "b -> bool");
    has_type(&format!("{two} let f (r : a) = r.x"), "a -> int");
    has_type(&format!("{two} let r = {{x = 1; y = 2}}"), "a");
    has_type(
        &format!("{two} let f (rs : a list) = rs |> List.map (fun r -> r.x)"),
        "a list -> int list",
    );
    has_type("type a = A | B type b = A let f (v : a) = match v with A -> 0 | B -> 1", "a -> int");
    has_type("type 'a t = {v : 'a; n : int} let f r = {r with v = true}", "'a t -> bool t");
    twins(
        "type t = C of {mutable n : int} let f (C r) = $",
        "r.n <- 1; C {r with n = 2}",
        "r",
        "R0213",
    );
    twins("type t = C of int * int let f p = C $", "(p, p)", "p", "R0229");
    twins("let f = function (x, 0) | (0, $) -> x | _ -> 0", "x", "_", "R0210");
}

#[test]
fn formats() {
    has_type(
        "let f = Printf.sprintf \"%d%% %*.*f %S %c %b%!\"",
        "int -> int -> int -> float -> string -> char -> bool -> string",
    );
    has_type("let f p = Printf.sprintf \"%a\" p 1", "(unit -> int -> string) -> string");
    has_type("let format_int = 0 let f = Printf.sprintf \"%x\" 1", "string");
    twins("let s = Printf.sprintf \"$\" 1", "%5d", "%y", "R0241");
    twins("let s = Printf.sprintf \"%d\" $", "1", "true", "R0220");
}

#[test]
fn what_a_signature_may_mention() {
    twins("let f x = x let $ f x : {r : int | r = f x} = x", "", "rec", "R0205");
    twins(
        "let rec f (x : int) : int = g x and g (x : {x : int | $ x > 0}) = x",
        "abs",
        "f",
        "R0205",
    );
    twins("let rec f n : int = f n [@@decreases $ n]", "abs", "f", "R0205");
    twins("let f $ : {r : int | r = a} = a", "a", "(a, _)", "R0206");
    twins("let f $ (b : {b : int | b > a}) = b", "~a", "?(a = 0)", "R0206");
    twins("let f () = let mutable n = 0 in $", "n <- n + 1", "fun () -> n", "R0211");
}

#[test]
fn externals() {
    twins("external same : $ -> int = \"%identity\"", "int", "bool", "R0242");
    twins("external cast : 'a -> $ = \"%identity\"", "'a", "'b", "R0242");
    twins("external plus : int -> int -> int = \"$\"", "%addint", "%plus", "R0855");
    twins("external plus : int -> int -> int = \"$\" let n = plus 1 2", "%addint", "plus", "R0701");
    twins("$ external neg : int -> int = \"%negint\"", "", "type int = Zero", "R0242");
}

#[test]
fn modes_and_kinds() {
    twins("let f (x @ total $) = x", "ghost", "partial", "R0181");
    twins(
        "let f : ('a : immutable_data). 'a -> 'a = fun x -> x let n = f $",
        "[1]",
        "[succ]",
        "R0257",
    );
    twins("let f (x : ('a : immediate)) = x let g y = f y let n = g $", "'c'", "1.5", "R0257");
    twins("type ('a : immutable_data) t = T of 'a let x = T $", "1", "(ref 1)", "R0257");
    twins("type t : immutable_data = { $ n : int }", "", "mutable", "R0257");
}
