(* A functor is proved once, and each application must supply what it assumes. *)

type pos = {n : int | n > 0}

module type Source = sig
  type t
  val default : t
  val weight : t -> pos
end

module Weigh (S : Source) = struct
  type bag = Empty | Add of S.t * bag
  let of_default = Add (S.default, Empty)
  let weight x = S.weight x
  let first bag : pos = match bag with Empty -> 1 | Add (x, _) -> S.weight x
  let keep x = [x; S.default]
end

module Positive = struct
  type t = pos
  let default = 1
  let weight (n : t) : pos = n
end

module W = Weigh (Positive)

let heavy () : pos = W.weight 3
let kept () : pos list = W.keep 2
let first_of () : pos = W.(first (Add (5, of_default)))

(* What was inferred to be `S.t` keeps the refinement of the argument's type. *)

(* expect: refuted *)
let weightless () = W.weight 0

(* expect: refuted *)
let stored () = W.(Add (0, Empty))

(* expect: refuted *)
module Bad_default = Weigh (struct type t = pos let default = 0 let weight n = n end)

(* expect: type *)
module No_weight = Weigh (struct type t = int let default = 0 end)

(* Applications to one named module have the same types, and others do not. *)

module Again = Weigh (Positive)
module Other = Weigh (struct include Positive end)

let shared : Weigh(Positive).bag = Again.Add (1, W.Empty)

(* expect: type *)
let mixed : W.bag = Other.Empty

module Curried (A : sig val lo : int end) (B : sig val hi : {h : int | h > A.lo} end) = struct
  let inside : {n : int | A.lo <= n && n < B.hi} = A.lo
end

module One = struct let lo = 1 end
module Range = Curried (One) (struct let hi = 2 end)

let inside : {n : int | n = 1} = Range.inside

(* expect: refuted *)
module Backwards = Curried (One) (struct let hi = 1 end)

(* A functor in a signature: its body has the declared contracts, and its types are sealed. *)

module Library : sig
  type stamp
  module Stack (E : sig type t val blank : t end) : sig
    type t
    val empty : t
    val push : E.t -> t -> t
    val top : t -> E.t
    val depth : t -> {n : int | n >= 0}
    val stamp : t -> stamp
  end
end = struct
  type stamp = int
  module Stack (E : sig type t val blank : t end) = struct
    type t = E.t list
    let empty = []
    let push x s = x :: s
    let top s = match s with [] -> E.blank | x :: _ -> x
    let depth s = max 0 (List.length s)
    let stamp = List.length
  end
end

module Positives = Library.Stack (struct type t = pos let blank = 1 end)

let top () : pos = Positives.(top (push 2 empty))

(* expect: refuted *)
let pushed_zero () = Positives.(push 0 empty)

(* expect: type *)
let seen_through : int list = Positives.empty

module type Maker = functor (N : sig val n : pos end) -> sig val m : pos end

module Halve (N : sig val n : int end) = struct let m : {m : int | m = N.n / 2} = N.n / 2 end
module Keep (N : sig val n : int end) = struct let m : {m : int | m = N.n} = N.n end

module Kept : Maker = Keep

(* expect: rejected *)
module Halved : Maker = Halve

(* A weak type variable cannot come to mean a functor's parameter. *)

let stash = ref []

(* expect: type *)
module Stash (X : sig type t val x : t end) = struct let () = stash := [X.x] end

(* A broken functor blocks its users and gives them no error. *)

(* expect: rejected *)
module Boast (N : sig val n : int end) = struct let m () : pos = N.n end

module Boasted = Boast (struct let n = 0 end)

(* status: blocked *)
let believed () : pos = Boasted.m ()
