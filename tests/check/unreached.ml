(* Warnings for what nothing reaches. A line that no marker covers must get none. *)

let rec length xs : {n : Bigint.t | n >= 0Z} =
  match xs with [] -> 0Z | _ :: rest -> Bigint.succ (length rest)

(* warn: R0505 *)
let both (x : {x : int | x > 0 && x < 0}) = x

(* warn: R0505 *)
let between (low : int) (high : {h : int | h < low}) (x : {x : int | low <= x && x <= high}) = x

(* warn: R0505 *)
let (idle_lemma @ total) (xs : {l : int list | length l < 0Z}) : {u : unit | xs = []} = ()

(* warn: R0505 *)
let outer (n : {n : int | n > 0}) =
  let inner (k : {k : int | n < k && k < 0}) = k in
  n

module type S = sig
(* warn: R0505 *)
  val pick : (n : {n : int | n < 0}) -> {i : int | 0 <= i && i < n} -> int

  val take : (n : {n : int | n > 0}) -> {i : int | 0 <= i && i < n} -> int
end

(* warn: R0507 *)
type nothing = {x : int | x > 3 && x < 4}

type digit = {x : int | x > 3 && x < 5}

type state =
  | Open of {n : int | n > 1000}
(* warn: R0507 *)
  | Stuck of { low : int; high : {h : int | h < low && h > low} }

(* warn: R0506 *)
let sign (x : {x : int | x > 0}) = if x < 0 then -1 else 1

(* warn: R0506 *)
let head (xs : {l : int list | length l > 0Z}) = match xs with [] -> 0 | x :: _ -> x

(* warn: R0506 *)
let shadowed (x : digit) (y : int) = match y with n when n > 0 -> x | 1 -> 1 | _ -> 2

(* warn: R0506 *)
let empty_range (n : {n : int | n < 0}) = for i = 0 to n do print_int i done

(* warn: R0506 *)
let empty_loop (n : {n : int | n < 0}) = while n > 0 do print_int n done

let stop () : {u : unit | false} = failwith "stopped"

(* warn: R0506 *)
let after_stop () = stop (); print_string "later"

(* These say what they mean. *)

let rare (x : {x : int | x > 0}) = if x = 123456 then 0 else 1
let defended (x : {x : int | x > 0}) = if x < 0 then invalid_arg "negative" else x
let raised (x : {x : int | x > 0}) = if x < 0 then raise Exit else x
let asserted (x : {x : int | x > 0}) = if x < 0 then assert false else x
let first (xs : {l : int list | length l > 0Z}) = match xs with [] -> unreachable_ () | x :: _ -> x
let one_armed (x : {x : int | x > 0}) = if x > 0 then print_int x
let debug = false
let traced (x : digit) = if debug && x > 0 then print_int x; if false then 0 else x
let unfinished (x : digit) = failwith "later"; x
let absurd (u : {u : unit | false}) = 0

type never = {u : unit | false}

let (by_cases @ total) (x : {x : int | x > 0}) : {u : unit | x <> 0} = if x < 0 then () else ()
let (contradiction @ total) (x : {x : int | x > 0 && x < 0}) : {u : unit | false} = ()

(* warn: R0508 *)
let stub : int -> {r : int | r > 0} = assert false

let unwritten (x : int) : {r : int | r > 0} = failwith "later"
let () = if debug then exit 1
