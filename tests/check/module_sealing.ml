(* A signature is a goal for its module, and all that a client knows. *)

type pos = {n : int | n > 0}

module Counter : sig
  type t : logical_data
  type step = Up | By of pos
  exception Stuck of t
  val value : t -> pos @@ total
  let above (c : t) (n : int) = value c > n
  val start : {c : t | value c = 1}
  val advance : (c : {c : t | not (above c 99)}) -> step -> {r : t | value r > value c}
end = struct
  type t = pos
  let value c = c
  let start = 1
  let advance c step = match step with Up -> c + 1 | By n -> if n > 9 then raise (Stuck c) else c + n
end

let after_one () : {n : int | n > 1} = Counter.(value (advance start Up))

(* expect: unproved *)
let exactly_two () : {n : int | n = 2} = Counter.(value (advance start Up))

(* expect: refuted with n = 0 *)
let any_step (n : int) = Counter.(advance start (By n))

let caught () : pos = try Counter.(value (advance start (By 50))) with Counter.Stuck c -> Counter.value c

(* expect: type *)
let forged : Counter.t = 1

(* Only the last definition of a name has the contract. *)

module Last : sig val n : pos end = struct
  let n = 0
  let n = n + 1
end

(* expect: refuted *)
module Not_last : sig val n : pos end = struct
  let n = 1
  let n = n - 1
end

module Zero = struct let n = 0 end

(* expect: refuted *)
module Hidden_by_include : sig val n : pos end = struct
  let n = 1
  include Zero
end

(* The module may know more of a value than its clients do. *)

module Stronger : sig val f : int -> pos val g : int -> {n : int | n > 9} end = struct
  let f (_ : int) : {n : int | n > 9} = print_newline (); 10
  let g n = f n
end

(* expect: unproved *)
let as_the_module_knows () : {n : int | n > 9} = Stronger.f 0

module General : sig val first : 'a -> 'b -> 'a val none : 'a list end = struct
  let first a _ = a
  let none = []
end

(* expect: type *)
module Too_special : sig val first : 'a -> 'b -> 'a end = struct let first a b = if true then a else b end

(* expect: type *)
module Weak : sig val cell : 'a list ref end = struct let cell = ref [] end

(* expect: type *)
module Missing : sig val needed : int end = struct end

(* A `let` of a signature is computed twice, so it may have no effect. *)

module Constant : sig let width = 4 * 2 val fits : {n : int | n < width} end = struct let fits = 7 end

(* expect: mode *)
module type Changing = sig let width = read_int () end

module Restated : sig let double (n : int) = n + n end = struct let double k = k + k end

(* expect: type *)
module Reworded : sig let double (n : int) = n + n end = struct let double n = n + 1 end

module Already_sealed : sig val double : int -> int @@ total end = Restated

(* expect: type *)
module Unsealed_again : sig let double (n : int) = n + n end = Already_sealed

(* Kinds and variance are checked. *)

module Data : sig type t : immutable_data end = struct type t = int list end

(* expect: type *)
module Not_data : sig type t : immutable_data end = struct type t = int -> int end

(* expect: type *)
module Not_data_either : sig type t : immutable_data end = struct type t = Missing_kind of exn end

(* A value of an abstract type may hide a closure, so calls on it need not agree. *)

module Thunk : sig
  type t
  val pure : t @@ total
  val counting : t
  val force : t -> int @@ total
end = struct
  type t = unit -> int
  let calls = ref 0
  let pure () = 0
  let counting () = incr calls; !calls
  let force t = t ()
end

let forced_twice () : {b : bool | b} = Thunk.(force pure = force pure)

(* expect: refuted *)
let counted_twice () : {b : bool | b} = Thunk.(force counting = force counting)

(* An abstract type may be the type that holds it. *)

module Knot : sig
  type u
  type t = Tie of (u -> int)
  val hide : t -> u @@ total
end = struct
  type u = t and t = Tie of (u -> int)
  let hide x = x
end

let pulled (t : Knot.t) = match t with Knot.Tie f -> f (Knot.hide t)

(* expect: mode *)
let (pulled_totally @ total) (t : Knot.t) = match t with Knot.Tie f -> f (Knot.hide t)

(* Private types can be read and not built. *)

module Id : sig type t = private pos val one : t end = struct type t = pos let one = 1 end

let as_number () : pos = (Id.one :> pos)

(* expect: type *)
let made_up : Id.t = 1

(* expect: refuted *)
module Bad_id : sig type t = private pos end = struct type t = int end

module Cell : sig type t = private { mutable n : int } val make : unit -> t end = struct let make () = { n = 0 } end

let read () = (Cell.make ()).n

(* expect: type *)
let write () = (Cell.make ()).n <- 1

(* expect: type *)
module Public_again : sig type t = { mutable n : int } end = Cell

(* expect: type *)
type reexported = Cell.t = { mutable n : int }

(* A ghost result stays ghost. *)

module Model : sig val size : int -> int @ ghost @@ total end = struct let size n = ghost_ (n + 1) end

(* expect: mode *)
let printed () = print_int (Model.size 1)

(* expect: mode *)
module Unghosted : sig val size : int -> int end = Model

(* A total `val` gives its definition a type, at which comparison is total. *)

module Compared : sig
  val same : int -> int -> bool @@ total
  val has : char -> char list -> bool @@ total
  val first : 'a -> int -> 'a @@ total
  val keep : int -> int
end = struct
  let same x y = x = y
  let rec has x xs = match xs with [] -> false | y :: rest -> x = y || has x rest
  let first x _ = x
  let keep x = x
  let still_general = first (keep "text") 0, first true 1
end

(* expect: R0301 *)
module Compared_blindly : sig
  val same : 'a -> 'a -> bool @@ total
end = struct
  let same x y = x = y
end
