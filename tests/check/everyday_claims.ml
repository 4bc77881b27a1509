(* Where `[@@raises]` can stand, and what its cases mean. *)

exception Bad of int

module Errors = struct
  exception Late
end

let payload n = if n < 0 then raise (Bad n) else n [@@raises Bad m -> m = n && n < 0]

(* expect: refuted with n = -1 *)
let other_payload n = if n < 0 then raise (Bad 0) else n [@@raises Bad m -> m = n]

let qualified n = if n = 0 then raise Errors.Late else n [@@raises Errors.Late -> n = 0]

let either n = if n = 0 then raise Exit else if n = 1 then raise Not_found else n
[@@raises (Exit | Not_found) -> n < 2]

(* expect: refuted with n = 2 *)
let either_too_often n = if n = 0 then raise Exit else if n = 2 then raise Not_found else n
[@@raises (Exit | Not_found) -> n < 2]

let anything (f : int -> int) n = if n = 0 then f 0 else n [@@raises _ -> n = 0]

(* expect: refuted with n = 0 *)
let first_case_decides n = if n = 0 then raise Not_found else n [@@raises Not_found -> n < 0 | _]

let joined n = if n = 0 || n = 5 then failwith "no" else n [@@raises Failure _ -> n = 0 | Failure _ -> n = 5]

let of_a_pair (a, b) = a / b [@@raises Division_by_zero -> b = 0]

(* expect: refuted *)
let wrong_half (a, b) = a / b [@@raises Division_by_zero -> a = 0]

let rec even n = if n < 0 then raise Exit else n = 0 || odd (n - 1) [@@raises Exit -> n < 0]
and odd n = if n < 0 then raise Exit else n <> 0 && even (n - 1) [@@raises Exit -> n < 0]

let with_a_local n =
  let halve d = n / d [@@raises Division_by_zero -> d = 0] in
  halve 2
[@@raises nothing]

(* expect: refuted *)
let with_a_wrong_local n =
  let halve d = n / d [@@raises nothing] in
  halve n

let alias = payload [@@raises Bad _]

(* expect: refuted *)
let wrong_alias = payload [@@raises nothing]

let a_value = payload 1 [@@raises nothing]

(* expect: refuted *)
let a_wrong_value = payload (-1) [@@raises nothing]

external quotient : int -> (d : int) -> int = "%divint" [@@raises Division_by_zero -> d = 0]

(* expect: refuted *)
external wrong_quotient : int -> int -> int = "%divint" [@@raises nothing]

let rec never_ends (n : int) : int = 1 + never_ends n [@@raises nothing]

(* expect: R0238 *)
let computed = List.map payload [@@raises nothing]

(* expect: type *)
let no_exception n = n + 1 [@@raises Some _]

(* expect: type *)
let no_predicate n = n + 1 [@@raises Exit -> n]

(* expect: mode *)
let with_an_effect n = n + 1 [@@raises Exit -> print_int n = ()]

(* expect: R0244 *)
let refined n = n + 1 [@@raises Bad (_ : {m : int | m < 0})]

(* expect: R0243 *)
module type No_calls = sig val size : int [@@raises nothing] end

(* A parameter that a condition mentions is total. *)
let needs (p : int -> bool) n = if p n then n else raise Exit [@@raises Exit -> not (p n)]

let even_only () = needs (fun n -> n land 1 = 0) 4 [@@raises nothing]

(* expect: rejected *)
let given_an_effect () = needs (fun _ -> failwith "no") 4 [@@raises Exit]
