(* Claims where a guard, a second name or a second `raise` hides what escapes. *)

exception Pair of int * int
exception Wrapped of exn

let first_side () = try raise (Pair (1, 0)) with (Pair (x, _) | Pair (_, x)) when x > 0 -> 0
[@@raises nothing]

(* expect: refuted *)
(* The guard fails on the first side, and the second is not tried. *)
let second_side () = try raise (Pair (0, 1)) with (Pair (x, _) | Pair (_, x)) when x > 0 -> 0
[@@raises nothing]

let other_side () = try raise (Pair (0, 1)) with (Pair (x, 0) | Pair (0, x)) when x > 0 -> 0
[@@raises nothing]

let cell n = let r = ref (n / 2) [@@raises nothing] in !r

(* expect: refuted with n = 0 *)
let failing_cell n = let r = ref (2 / n) [@@raises nothing] in !r

let rec wrap n : int =
  if n = 0 then raise Not_found
  else try wrap (n - 1) with e -> (try raise e with again -> raise (Wrapped again))

let wrapped () = try wrap 1 with Not_found -> 0
[@@raises Wrapped _]

(* expect: refuted *)
let never_wrapped () = try wrap 1 with Not_found -> 0
[@@raises nothing]

module Make (X : sig exception Given end) = struct
  exception Low
  exception High

  let own n = if n < 0 then raise Low else if n > 9 then raise High else if n = 5 then raise Exit
  [@@raises Low -> n < 0 | High -> n > 9 | Exit]

  let either n = if n < 0 then raise X.Given else raise Not_found
  [@@raises X.Given | Not_found -> n >= 0]
end

(* expect: unproved *)
(* `X.Given` may be `Not_found`, and then the first case decides. *)
module Aliased (X : sig exception Given end) = struct
  let either n = if n < 0 then raise X.Given else raise Not_found
  [@@raises X.Given -> n < 0 | Not_found]
end

module Errors = struct exception Given end

(* expect: unproved *)
module Like (X : module type of Errors) = struct
  let either n = if n < 0 then raise X.Given else raise Not_found
  [@@raises X.Given -> n < 0 | Not_found]
end

let made_in_place () = (let cells = Array.make 2 0 in cells.(0) <- 1; cells).(1)
[@@raises nothing]

(* expect: refuted *)
let made_too_short () = (let cells = Array.make 2 0 in cells.(0) <- 1; cells).(2)
[@@raises nothing]

let copied (q : int Queue.t) = Queue.copy q
[@@raises nothing]

(* expect: unproved *)
(* `at_zero_def` takes `f` to be total, but `at_zero` does not. *)
let[@def] at_zero (f : int -> int) : int = f 0
[@@raises nothing]

let[@def] at_one (f : int -> int) : int = f 1

let total_at_one (f : (int -> int) @ total) = at_one f
[@@raises nothing]

(* expect: unproved *)
let any_at_one (f : int -> int) = at_one f
[@@raises nothing]
