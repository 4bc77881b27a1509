//! The wording of each error.

use refrain_diagnostics::render;

use crate::typed;

fn reports(programs: &[&str]) -> String {
    let report = |text: &&str| {
        let typed = typed(text);
        assert_eq!(typed.errors.len(), 1, "{text}\n{:#?}", typed.errors);
        render(&typed.errors[0], &typed.sources, false)
    };
    programs.iter().map(report).collect::<Vec<_>>().join("\n")
}

#[test]
fn names() {
    insta::assert_snapshot!(reports(&[
        "let length = 1 let n = lenght",
        "let n = List.lenght []",
        "let n = Lisst.length []",
        "type t = {width : int} let f (r : t) = r.widht",
        "type t = Green let c : t = Gren",
        "let f (a, a) = a",
        "let f n = f n",
        "let f n : {r : int | r = f n} = n",
        "let f (a, b) : {r : int | r = a} = a",
        "type t = {a : {a : int | a < b}; b : int}",
        "type t = {mutable a : int; b : {b : int | a < b}}",
        "type t = Leaf | Node of {x : t | x <> Leaf}",
        "let f = function Some x | None -> 0",
        "let f () = let mutable n = 0 in fun () -> n",
        "let f n = n <- 1",
        "type t = C of {n : int} let f (C r) = r",
        "exception E = None",
    ]));
}

#[test]
fn values() {
    insta::assert_snapshot!(reports(&[
        "let n = 1 + 1Z",
        "let f (xs : int list) : string list = xs",
        "let n : int = max 1",
        "let n : int = Some 1",
        "type t = A let a = A type t = B let b : t = a",
        "let f (n : int) = match n with \"one\" -> 1",
        "let f (n : int) = n.contents",
        "let f b = if b then 1",
        "let f : int -> int = fun n : bool -> true",
        "let f : int * bool -> unit = function (x, _) | (_, x) -> ()",
        "let f x = x x",
        "let f : 'a. 'a -> 'a = fun x -> 1",
        "let c = ref [] let f (type t) (x : t) = c := [x]",
        "let n = succ 1 2",
        "let n = succ ~by:1",
        "let n = 1 2",
        "let f : by:int -> int = fun n -> n",
        "let n : int = fun x -> x",
        "let f : int -> int = fun x y -> x",
        "let o = Some",
        "type t = C of {n : int} let c = C 1",
        "type t = {a : int; b : int; c : int} let r = {b = 1}",
        "type t = {a : int} let f r = r.a <- 1",
        "let f = function exception Exit -> 0",
        "let f g = match g () with exception Exit -> 0",
        "let () = for (i, j) = 1 to 2 do () done",
        "let f s = s.[0] <- 'a'",
        "let c : 'a. 'a list ref = ref []",
        "let[@def] n = 1",
        "let rec f (l : int list) : int = f l [@@decreases l]",
        "let f n = assume_ n",
        "let s = Printf.sprintf \"%y\"",
        "let s = Printf.sprintf \"100%\"",
        "external f : int -> bool = \"%negint\"",
    ]));
}

#[test]
fn types() {
    insta::assert_snapshot!(reports(&[
        "type t = list",
        "type t = 'a list",
        "type t = t list",
        "type t = C : int",
        "type t = C of int @@ ghost",
        "type t = C of (t -> t) [@@inductive]",
        "type +'a t = 'a ref",
        "type t : immutable_data = int -> int",
        "type t : imutable_data = int",
        "let (f @ totl) x = x",
        "let (f @ total partial) x = x",
    ]));
}

#[test]
fn refusals() {
    insta::assert_snapshot!(reports(&[
        "module F (G : functor () () -> sig end) = struct end",
        "module type S",
        "let rec ones = 1 :: ones",
        "let n : int = Obj.magic ()",
        "let c = String.unsafe_get \"a\" 0",
        "let t = Random.int 1",
        "type _ t = Int : int t",
        "type t = ('a. 'a -> 'a) -> int",
        "let f (x : {n : int | n > 0} as 'a) = x",
        "external f : int -> int = \"%nothing\"",
        "external f : int -> int = \"from_c\"",
    ]));
}
