module Pile : sig
  type 'a t : logical_data with 'a
  val empty : 'a t @@ total
  val push : 'a -> 'a t -> 'a t @@ total
  val of_list : 'a list -> 'a t @@ total
  val flatten : 'a t t -> 'a t
  val size : 'a t -> int @@ total
  val top : 'a -> 'a t -> 'a @@ total
end = struct
  type 'a t = 'a list
  let empty = []
  let push x s = x :: s
  let of_list xs = xs
  let flatten = List.concat
  let rec size s = match s with [] -> 0 | _ :: rest -> 1 + size rest
  let top default s = match s with [] -> default | x :: _ -> x
end

(* expect: refuted with s = Pile.push 0 Pile.empty *)
let is_bare (s : 'a Pile.t) : {n : int | n = 0} = Pile.size s

type positive = {n : int | n > 0}

(* expect: refuted with s = Pile.push 3 Pile.empty *)
let small_top (s : positive Pile.t) : {n : int | n < 3} = Pile.top 1 s

(* A pile that holds 0 is no input. *)
let opaque (n : int) = try n with Exit -> n

(* expect: unproved *)
let positive_top (s : positive Pile.t) : positive = opaque (Pile.top 1 s)

(* expect: refuted with f = function arg when compare arg Pile.empty = 0 -> 0 | _ -> 1 *)
let is_flat (f : int Pile.t -> int) : {n : int | n = 0} = f (Pile.push 0 Pile.empty) - f Pile.empty

module Range : sig
  type t = private { low : int; high : int }
  val make : low:int -> count:{n : int | 10 <= n && n < 100} -> t
end = struct
  type t = { low : int; high : int }
  let make ~low ~count = { low; high = low + count }
end

(* expect: refuted with r = Range.make ~low:0 ~count:10 *)
let is_wide (r : Range.t) : {n : int | n > 10} = r.high - r.low

(* Only a record that no client can build would break it. *)

(* expect: unproved *)
let is_proper (r : Range.t) : {n : int | n >= 10} = r.high - r.low

module Even : sig
  type t = private int
  val check : int -> t
  val parse : int -> (t, string) result
end = struct
  type t = int
  let check n = if n mod 2 = 0 && n <> 0 && n <> 2 then n else invalid_arg "odd"
  let parse n = if n = 2 then Ok n else Error "no"
end

(* expect: refuted with e = match Even.parse 2 with Ok it -> it | _ -> assert false *)
let is_not_two (e : Even.t) : {n : int | n <> 2} = (e :> int)

(* expect: unproved *)
let is_even (e : Even.t) : {n : int | n mod 2 = 0} = (e :> int)

module Counter : sig
  type t
  val create : unit -> t
  val next : t -> int
  val peek : t -> int
end = struct
  type t = int ref
  let create () = ref 0
  let next c = incr c; !c
  let peek c = !c
end

(* expect: refuted with c = let it = Counter.create () in ignore (Counter.next it); it *)
let is_new (c : Counter.t) : {n : int | n = 0} = Counter.peek c

module Broken : sig
  type t
  val make : int -> t
  val read : t -> int
end = struct
  type t = positive

(* expect: refuted *)
  let make (n : int) : t = n

  let read (n : t) : int = n
end

(* What [make] breaks is its own fault. *)

(* expect: unproved *)
let reads_well (b : Broken.t) : positive = Broken.read b

module Plain = Set.Make (Int)
module Total = Set.MakeTotal (Int)

(* expect: refuted with s = Plain.singleton 0 *)
let plain (s : Plain.t) : {n : int | n = 0} = Plain.cardinal s

(* expect: refuted with s = Total.singleton 0 *)
let total (s : Total.t) : {n : int | n = 0} = Total.cardinal s

(* expect: refuted with t = let it = Hashtbl.create 0 in Hashtbl.add it 0 false; it *)
let table (t : (int, bool) Hashtbl.t) : {n : int | n = 0} = Hashtbl.length t

(* expect: refuted with b = let it = Buffer.create 0 in Buffer.add_char it 'a'; it *)
let buffer (b : Buffer.t) : {n : int | n = 0} = Buffer.length b

(* No run can confirm the contract of `constant`, and yet what it gives is a valid input. *)
module Table : sig
  type t : immutable_data
  val get : t -> int -> int @@ total
  val constant : (n : int) -> {t : t | forall_ key -> get t key = n} @@ total
end = struct
  type t = int
  let get (table : t) _ = table
  let constant n = n
end

let of_constant (n : int) : {r : int | r = n} = Table.get (Table.constant n) 7

(* expect: refuted with table = Table.constant 0 *)
let of_any (table : Table.t) : {r : int | r <> 0} = Table.get table 7
