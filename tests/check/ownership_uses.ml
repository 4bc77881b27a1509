(* On each path a unique value is consumed once, after its borrows and before anything else. *)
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

type purse = { gold : t; silver : t; label : string @@ global }

let by_branch b (c : t @ unique) = if b then spend c else worth (borrow_ c)
let by_field (p : purse @ unique) = spend p.gold + spend p.silver + String.length p.label
let by_tuple (a : t @ unique) (b : t @ aliased) = match a, b with x, y -> spend x + worth y
let inferred c = spend (polish c)
let after_guard (c : t @ unique) = match 0 with _ when worth (borrow_ c) > 0 -> 0 | _ -> spend c
let in_handler (c : t @ unique) = try worth (borrow_ c) with Exit -> spend c

let either (o : (t, t) Either.t @ unique) = match o with Left c | Right c -> spend c

(* expect: R0340 *)
let inferred_from_aliased (c : t @ aliased) = inferred c

(* expect: R0340 *)
let frozen (c : t @ unique) = let n = worth c in n + spend c

(* expect: R0340 *)
let simultaneous (c : t @ unique) = spend c + worth (borrow_ c)

(* expect: R0340 *)
let in_guard (c : t @ unique) = match 0 with _ when spend c > 0 -> 0 | _ -> worth (borrow_ c)

(* expect: R0340 *)
let before_handler (c : t @ unique) = try spend c with Exit -> worth (borrow_ c)

(* expect: R0340 *)
let before_exception_case (c : t @ unique) = match spend c with n -> n | exception Exit -> spend c

(* expect: R0340 *)
let whole_then_part (p : purse @ unique) (eat : purse @ unique -> int) = let n = eat p in n + worth p.gold

(* expect: R0340 *)
let by_alias (p : purse @ unique) = match p with { gold; _ } as q -> let n = spend gold in n + spend q.gold

(* expect: R0340 *)
let by_alternative (p : (bool * t * t) @ unique) =
  let _, first, _ = p in
  match p with (true, c, _) | (false, _, c) -> let n = spend c in n + spend first

(* expect: R0340 *)
let in_for (c : t @ unique) = for _ = 1 to 2 do ignore (spend c) done

(* expect: R0340 *)
let in_condition (c : t @ unique) = while spend c > 0 do () done

(* expect: R0340 *)
let in_recursion (c : t @ unique) = let rec go n = if n = 0 then spend c else go (n - 1) in go 1

(* expect: R0340 *)
let captured_view (c : t @ unique) = let look () = worth (borrow_ c) in let n = spend c in n + look ()

let threaded (c : t @ unique) =
  let held = ref c in
  for _ = 1 to 3 do
    if worth (borrow_ !held) > 0 then held := polish !held
  done;
  spend !held

let threaded_variable (c : t @ unique) =
  let mutable held = c in
  while worth (borrow_ held) < 0 do held <- polish held done;
  spend held

let refilled (c : t @ unique) =
  let held = ref c in
  (try held := polish !held with Exit -> held := mint 0);
  spend !held

(* expect: R0340 *)
let not_put_back b (c : t @ unique) =
  let held = ref c in
  for _ = 1 to 3 do
    let next = polish !held in
    if b then held := next
  done

(* expect: R0340 *)
let interrupted (c : t @ unique) =
  let held = ref c in
  (try held := polish !held with Exit -> ());
  spend !held

(* expect: R0340 *)
let read_early (c : t @ unique) =
  let held = ref c in
  let old = !held in
  held := polish !held;
  worth old

(* expect: R0342 *)
let view_in_variable (c : t @ unique) =
  let held = ref (mint 0) in
  (let view = borrow_ c in held := view);
  let n = spend c in
  n + worth !held

(* expect: R0345 *)
let no_region (c : t @ unique) = [borrow_ c]

(* A variable of an or-pattern may be any part of the whole, and so may each of its own parts. *)
let either (both : ((int * Coin.t) * (int * Coin.t)) @ unique) =
  match both with (x, _) | (_, x) -> let _, coin = x in Coin.spend coin

(* expect: R0340 *)
let either_and_first (both : ((int * Coin.t) * (int * Coin.t)) @ unique) =
  match both with
  | (x, _) | (_, x) ->
    let _, coin = x and (_, first), _ = both in
    Coin.spend coin + Coin.spend first
