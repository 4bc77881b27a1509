(* Nothing makes an aliased value unique, a once function many, or a view outlive its borrow. *)
module Coin : sig
  type t
  val mint : int -> t @ unique
  val worth : t @ local -> int
  val polish : t @ unique -> t @ unique
  val spend : t @ unique -> int
end = struct
  type t = { worth : int }
  let mint n = { worth = n }
  let worth c = c.worth
  let polish c = c
  let spend c = c.worth
end
open Coin

let same x = x
let twice x = (x, x)
let apply f x = f x
let through_generic (c : t @ unique) = spend (same c)
let through_list (cs : t list @ unique) = List.map spend (List.rev cs)
let through_function (c : t @ unique) = apply (same spend) c
let in_data (c : t @ unique) = match [spend] with f :: _ -> f c | [] -> 0
let piped (c : t @ unique) = c |> polish |> spend

(* expect: R0340 *)
let generic_from_aliased (c : t @ aliased) = spend (same c)

(* expect: R0340 *)
let copied (c : t @ unique) = spend (fst (twice c))

(* expect: R0340 *)
let function_in_data (c : t @ aliased) = match [spend] with f :: _ -> f c | [] -> 0

(* expect: R0340 *)
let function_in_cell (c : t @ aliased) = let r = Array.make 1 spend in r.(0) c

(* expect: R0340 *)
let as_plain_function : t -> int = spend

type action = { run : t -> int }

(* expect: R0340 *)
let in_field = { run = spend }

type consumer = t @ unique -> int

let by_alias (f : consumer) (c : t @ unique) = f c

(* expect: R0340 *)
let alias_keeps_modes (f : consumer) (c : t @ aliased) = f c

external cast : (int list -> int) -> int list -> int = "%identity"
let eat (xs : int list @ unique) = List.length xs

(* expect: R0340 *)
let through_primitive (xs : int list @ aliased) = cast eat xs

let slot : (t -> int) option ref = ref None
let unwritten = ref (fun c -> worth c)

(* expect: R0340 *)
let into_global () = slot := Some spend

(* expect: R0340 *)
let into_inferred_global () = unwritten := spend

let kept = mint 1

(* expect: R0340 *)
let top_level () = spend kept

exception Dropped of t

(* expect: R0340 *)
let through_exception (c : t @ unique) = try raise (Dropped c) with Dropped d -> spend d

(* expect: R0342 *)
let view_in_exception (c : t @ unique) = let view = borrow_ c in (raise (Dropped view) : unit)

(* expect: R0340 *)
let through_array (c : t @ unique) = match [| c |] with [| d |] -> spend d | _ -> 0

(* expect: R0340 *)
let through_iarray (c : t @ unique) = spend (Iarray.get [: c :] 0)

type box = { mutable content : t }

(* expect: R0340 *)
let through_mutable_field (b : box @ unique) = spend b.content

(* expect: R0342 *)
let view_in_field (b : box) (c : t @ unique) = let view = borrow_ c in b.content <- view

type stronger = { claimed : t @@ unique; later : (unit -> int) @@ once }

(* expect: R0340 *)
let field_says_unique (s : stronger @ aliased) = spend s.claimed

(* expect: R0340 *)
let field_says_once (c : t @ unique) =
  let s = { claimed = mint 0; later = (fun () -> spend c) } in
  s.later () + s.later ()

(* expect: R0340 *)
let once_through_library (c : t @ unique) = List.map (fun () -> spend c) [(); ()]

(* expect: R0340 *)
let once_at_top_level = let c = mint 1 in fun () -> spend c

let partly (f : t @ unique -> int -> int) (c : t @ unique) = let g = f c in g 1

(* expect: R0341 *)
let partly_twice (f : t @ unique -> int -> int) (c : t @ unique) = let g = f c in g 1 + g 2

(* expect: R0342 *)
let local_returned (c : t @ local) : t @ global = c

(* expect: R0342 *)
let local_in_closure (c : t @ unique) = let view = borrow_ c in fun () -> worth view

(* expect: R0340 *)
module Drops_unique : sig val use : t -> int end = struct let use = spend end

(* expect: R0340 *)
module Claims_unique : sig val copy : t -> t @ unique end = struct let copy c = c end

(* expect: R0340 *)
module Hides_function : sig type f val it : f val call : f -> t -> int end = struct
  type f = t -> int
  let it = spend
  let call f c = f c
end

module Twice (X : sig val use : t -> int end) = struct let both c = X.use c + X.use c end
module Looks = Twice (struct let use = worth end)

(* expect: R0340 *)
module Spends = Twice (struct let use = spend end)

(* expect: R0340 *)
let local_module (c : t @ unique) =
  let module M = struct let go () = spend c end in
  M.go () + M.go ()

type general = { pass : 'a. 'a -> 'a }

let general_once (c : t @ unique) = { pass = (fun x -> ignore (spend c); x) }.pass 1

(* expect: R0340 *)
let general_twice (c : t @ unique) =
  let g = { pass = (fun x -> ignore (spend c); x) } in
  g.pass 1 + g.pass 2
