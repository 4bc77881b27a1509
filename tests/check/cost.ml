(* What is charged. Each bound is exact, and its twin is one step short. *)

let next n = n + 1
let twice n = next (next n) [@@cost 2Z]

(* expect: R0440 *)
let twice_in_one n = next (next n) [@@cost 1Z]

let free n = ghost_ (ignore (next n)); prove_ (next n = n + 1); n [@@cost 0Z]

let counted (n : {n : int | n >= 0}) = for _ = n downto 1 do ignore (next 0) done [@@cost Bigint.(2Z * of_int n)]

(* expect: refuted with n = 0 *)
let one_more (n : {n : int | n >= 0}) = for _ = 0 to n do () done [@@cost Bigint.of_int n]

let triangle (n : {n : int | n >= 0}) = for i = 1 to n do for _ = 1 to i do () done done
[@@cost Bigint.(of_int n * of_int n + of_int n)]

(* Its first iteration is cheap, and its last is not. *)
(* expect: R0440 *)
let dearest_last (n : {n : int | n >= 0}) = for i = 1 to n do if i > 2 then counted 5 done [@@cost Bigint.of_int n]

let searching (a : int iarray) =
  let i = ref 0 and found = ref false in
  while not !found && !i < Iarray.length a do
    if Iarray.get a !i = 0 then found := true else incr i
  done
[@@cost Bigint.(of_int (Iarray.length a) + 2Z)]

(* The state of the dearest iteration is not the state after the loop. *)
(* expect: refuted *)
let state_moves_on (n : {n : int | n > 0}) : {r : int | r = 0} =
  let last = ref 0 in
  for _ = 1 to n do last := 1 done;
  !last
[@@cost Bigint.of_int n]

(* expect: R0440 *)
let slow_condition (n : {n : int | n >= 0}) =
  let i = ref 0 in
  while[@decreases n - !i] counted 3; !i < n do incr i done
[@@cost Bigint.(of_int n + 20Z)]

(* expect: rejected *)
let cut_short (n : {n : int | n >= 0}) : unit = while[@decreases -1] true do counted n; raise Exit done [@@cost 5Z]

(* The condition runs once, however low the measure is. *)
(* expect: R0440 *)
let cut_shorter (n : {n : int | n >= 0}) : unit = while[@decreases -1] counted n; raise Exit do () done [@@cost 5Z]

let one_test (n : {n : int | n >= 0}) : unit = while[@decreases -1] counted n; raise Exit do () done
[@@cost Bigint.(2Z * of_int n + 1Z)]

let joined (a : string) (b : string) = a ^ b [@@cost Bigint.(of_int (String.length a) + of_int (String.length b))]

(* expect: R0440 *)
let copied (a : string) = a ^ "" [@@cost 3Z]

(* expect: R0541 *)
let compared (xs : int list) = xs = [1] [@@cost 100Z]

let through_a_helper (n : {n : int | n >= 0}) =
  let run f = f () in
  run (fun () -> counted n)
[@@cost Bigint.(2Z * of_int n + 3Z)]

(* expect: R0541 *)
let unknown f = f () [@@cost 100Z]

(* Steps before an exception count, whether or not it is caught. *)
(* expect: R0440 *)
let raises (n : {n : int | n >= 0}) : unit = counted n; raise Exit [@@cost 5Z]

let give_up (n : {n : int | n >= 0}) : unit = counted n; raise Exit [@@terminates]

(* expect: R0440 *)
let caught (n : {n : int | n >= 0}) = try give_up n with Exit -> () [@@cost 5Z]

let paid_for (n : {n : int | n >= 0}) = try give_up n with Exit -> () [@@cost Bigint.(2Z * of_int n + 2Z)]

(* A helper that never returns says nothing of the code before it. *)
(* expect: refuted *)
let still_raises () = give_up 0 [@@cost 5Z] [@@raises nothing]

(* expect: refuted *)
let negative (n : int) = n [@@cost Bigint.of_int n]

let reversed (xs : 'a list) = List.rev xs [@@cost Bigint.(List.size xs + 2Z)]

module type Walk = sig val walk : (xs : 'a list) -> int [@@cost Bigint.(List.size xs + 1Z)] end

module Inherited : Walk = struct let rec walk xs = match xs with [] -> 0 | _ :: rest -> walk rest end
module Named : Walk = struct let walk = List.length end

(* expect: refuted *)
module Slow : Walk = struct let walk xs = List.length xs + List.length xs end

module Twice (W : Walk) = struct
  let both xs = W.walk xs + W.walk xs [@@cost Bigint.(2Z * List.size xs + 4Z)]
end

module Copy = Twice (Inherited)

let client (xs : int list) = Copy.both xs [@@cost Bigint.(2Z * List.size xs + 5Z)]

(* expect: refuted *)
let client_in_a_hurry (xs : int list) = Inherited.walk xs [@@cost List.size xs]

module Sealed : sig val next : int -> int [@@terminates] end = struct let next = next end

(* expect: R0541 *)
let behind_a_signature n = Sealed.next n [@@cost 100Z]

(* Only a long list shows this. *)
(* expect: R0440 *)
let roomy (xs : int list) = List.length xs [@@cost 40Z]
