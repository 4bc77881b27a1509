module Pile : sig
  type 'a t
  val empty : 'a t
  val height : 'a t -> int @@ total
  val put : 'a -> 'a t -> 'a t
  val drop : {p : 'a t | height p > 0} -> 'a t
  val take : 'a t -> ('a * 'a t) option
end = struct
  type 'a t = 'a list
  let empty = []
  let height p = List.length p
  let put x p = x :: p
  let drop p = match p with [] -> [] | _ :: rest -> rest
  let take p = match p with [] -> None | x :: rest -> Some (x, rest)
end

let any_stack (p : int Pile.t) = ()
let deep_stack (p : {p : int Pile.t | Pile.height p >= 5}) = ()
let stack_of_digits (p : {d : int | 0 <= d && d <= 9} Pile.t) = ()

module Interval : sig
  type t
  val make : (low : int) -> {high : int | low + 50 <= high} -> t
  val has : t -> int -> bool @@ total
end = struct
  type t = int * int
  let make low high = (low, high)
  let has (low, high) (x : int) = low <= x && x <= high
end

let interval (i : Interval.t) = ()
let inside (i : Interval.t) (x : {x : int | x > 900 && Interval.has i x}) = ()
