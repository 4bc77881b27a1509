(* A type variable that a quantifier ranges over takes only instances with no refinement. *)

let rec has (v : 'a) (xs : 'a list) : bool @ ghost =
  ghost_ (match xs with [] -> false | x :: rest -> x === v || has v rest)

let within (xs : 'a list) (ys : 'a list) : bool @ ghost = ghost_ (forall_ (v : 'a) -> has v xs ==> has v ys)

let rec (onto @ total) (xs : 'a list) (ys : 'a list)
  : {r : 'a list | forall_ (v : 'a) -> has v r = (has v xs || has v ys)} =
  match xs with [] -> ys | x :: rest -> onto rest (x :: ys)

let both (xs : string list) (ys : string list) : {r : string list | within xs r} = onto xs ys

(* expect: refuted *)
let only (xs : string list) (ys : string list) : {r : string list | within r xs} = onto xs ys

let (some @ total) (x : 'a) : {u : unit | exists_ (y : 'a) -> y === x} = ()

let (any @ total) (xs : 'a list) : {u : unit | xs = [] || (exists_ (y : 'a) -> has y xs)} =
  match xs with [] -> () | x :: _ -> ()

(* expect: unproved *)
let (none @ total) (xs : 'a list) : {u : unit | exists_ (y : 'a) -> true} = ()

let every (p : ('a -> bool) @ total) : bool @ ghost = ghost_ (forall_ (x : 'a) -> p x)

let (above_zero @ total) (n : {n : int | n > 0}) = n > 0

(* expect: refuted|unproved *)
let narrowed () = prove_ (every above_zero)

(* expect: R0332 *)
let of_functions (fs : (int -> int) list) = onto fs []

(* expect: R0332 *)
let of_characters () = onto ['a'] []

let passed_on xs = onto xs xs

(* expect: R0332 *)
let of_cells (rs : int ref list) = passed_on rs

(* expect: R0332 *)
module Open (X : sig type t : logical_data end) = struct
  let join (xs : X.t list) = onto xs xs
end

module Shown : sig
  val join : (xs : 'a list) -> (ys : 'a list) -> {r : 'a list | within xs r}
end = struct
  let join xs ys = onto xs ys
end

(* expect: R0333 *)
module Hidden : sig val test : ('a -> bool) @ total -> bool @ ghost @@ total end = struct let test = every end

(* expect: unsupported *)
type 'a complete = {l : 'a list | forall_ (v : 'a) -> has v l}

(* expect: rejected *)
module Restated : sig let single () : bool @ ghost = ghost_ (forall_ (x : bool) (y : bool) -> x === y) end = struct
  let single () : bool @ ghost = ghost_ (forall_ (x : unit) (y : unit) -> x === y)
end

(* A functor's binder ranges over the argument's type, refinement and all. *)
module Every (X : sig type t : logical_data val good : t -> bool @@ total end) = struct
  let all () : bool @ ghost = ghost_ (forall_ x -> X.good x)
end

module Naturals = Every (struct type t = {n : int | n >= 0} let good (n : int) = n >= 0 end)

let all_good () = prove_ (Naturals.all ())

(* expect: refuted *)
let all_integers (n : int) = prove_ (Naturals.all ()); prove_ (n >= 0)

(* The witness of one quantifier is an argument for another, at an abstract type too. *)
module Witnesses (E : sig type t : logical_data val ok : t -> bool @@ total end) = struct
  let weaken (p : {p : bool | forall_ x -> p && E.ok x}) : {u : unit | forall_ x -> E.ok x} = ()

(* expect: unproved *)
  let guess (p : {p : bool | forall_ x -> p || E.ok x}) : {u : unit | forall_ x -> E.ok x} = ()

(* The type may be empty. *)
(* expect: unproved *)
  let extract (p : {p : bool | forall_ x -> p && E.ok x}) : {u : unit | p} = ()
end
