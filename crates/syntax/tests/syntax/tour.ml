(* Every form, (* with a nested comment *) and a "string with *) in it". *)
open! List
module L = Stdlib.List

type colour = Red | Green | Mixed of colour * {n : int | n > 0} [@@inductive]
type ('k, +'v) table = private { keys : 'k list; mutable count : int; model : 'v @@ ghost total }
type range = { lo : int; hi : {h : int | lo <= h}; }
type ('a : immutable_data) box : immutable_data mod total with 'a = Box : { it : 'a } -> 'a box
type 'a pair = #{ left : 'a; global_ right : 'a }
and both = Both of int @@ global * #(int * bool)
type nonrec alias = Set.Make(Int).t [@@deriving show { with_path = false }]
exception Bad of string * int
exception Same = Not_found

external add : int -> int -> int @@ total = "%addint" [@@noalloc]

let[@def] rec (length @ total) (xs : 'a list) : {n : Bigint.t | n >= 0Z} =
  match xs with
  | [] -> 0Z
  | _ :: rest -> Bigint.(1Z + length rest)
[@@decreases xs]

let rec even n = n = 0 || odd (n - 1)
and odd n = n <> 0 && even (n - 1)

let pick : len:(n : int) -> ?by:(b : int) -> (f : (int -> int)) @ total -> int @ ghost =
  fun ~len ?(by = 1) (f @ total) -> ghost_ (f len + by)

let identity : type (a : value mod separable) b. a -> a = fun x -> x

let labels (type a) ~(x : a @ immutable) ?y:(z : int = 2) ~w:(p, q) () @ ghost =
  pick ~len:z ?by:None ~x (fun v : int -> v)

let sorted a =
  prove_ (forall_ (i : int) (j : int) -> i < j ==> a.:(i) <= a.:(j));
  assume_ (exists_ (k : int) -> k === 0)

let total cells =
  let mutable sum = 0 in
  for[@invariant sum >= 0] i = Array.length cells - 1 downto 0 do
    sum <- sum + cells.(i);
    cells.(i) <- 0;
  done;
  while[@invariant true] [@decreases sum] sum > 0 do sum <- sum - 1 done;
  sum
[@@raises Not_found -> sum < 0 | Failure _] [@@cost 10Z]

let classify value =
  let exception Stop in
  let open Char in
  let module S = String in
  try
    begin match value with
    | ('a' .. 'z' | '\n') as c when c <> 'q' -> "lower\t\065\x41"
    | exception Stop -> {raw|a "b"|raw}
    | _ -> unreachable_ ()
    end
  with Stop | Exit -> if true then "x" else raise Stop

let shapes { lo; hi = h; _ } [| -1; _ |] [: one :] =
  let refine_ r = { lo; hi = 0x1f } in
  ({ r with lo = -2 } :> range), [ 1.5e3; -. 2. ], [: :], "s".[0], (one : @ local), r.#lo

let ( >>= ) o f = exclave_ (match o with None -> None | Some x -> stack_ (f (borrow_ x)))

module type ORDER = sig
  @@ portable
  type t : logical_data
  type u := int
  val compare : t -> t -> int @@ total [@@def transparent]
  val map : ('a : immutable_data) 'b. ('a -> 'b) @ once -> 'a -> 'b
  let same a b = compare a b = 0
  module Inner (X : sig end) : module type of List
  include Set.OrderedType with type t := t and module M = N @@ portable
end

module Make (O : ORDER) () : sig type t end = struct
  type t = O.t list
  let empty = []
  let add x xs =
    let ys = x :: xs in
    ys
  include F (O) (struct let zero = 0 end) ()
end

let last = ()
