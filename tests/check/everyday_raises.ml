(* What escapes a function, and what its handlers catch. *)

exception Bad of int
exception Stop

let half (n : int) : int = n / 2
[@@raises nothing]

(* expect: refuted with a = 0 and b = 0 *)
let ratio (a : int) (b : int) : int = a / b
[@@raises nothing]

let ratio_declared (a : int) (b : int) : int = a / b
[@@raises Division_by_zero -> b = 0]

(* expect: refuted *)
let ratio_misnamed (a : int) (b : int) : int = a / b
[@@raises Failure _ -> b = 0]

let ratio_or_zero a b = if b = 0 then 0 else ratio_declared a b
[@@raises nothing]

(* expect: refuted *)
let ratio_or_one a b = if b = 1 then 1 else ratio_declared a b
[@@raises nothing]

let shifted (n : int) (by : int) : int = n lsl (by land 31)
[@@raises nothing]

(* expect: refuted *)
let shifted_far (n : int) (by : int) : int = n lsl (by land 127)
[@@raises nothing]

let asserted (n : {n : int | n > 0}) : unit = assert (n <> 0)
[@@raises nothing]

(* expect: refuted with n = 0 *)
let asserted_wrongly (n : int) : unit = assert (n <> 0)
[@@raises nothing]

(* status: tested *)
let assumed (n : {n : int | n > 5}) : {r : int | r > 0} = assume_ n
[@@raises nothing]

(* expect: refuted|unproved *)
let assumed_wrongly (n : int) : {r : int | r > 0} = assume_ n
[@@raises nothing]

let first (xs : {xs : int list | xs <> []}) = match xs with x :: _ -> x
[@@raises nothing]

(* expect: refuted with xs = [] *)
let first_of_any (xs : int list) = match xs with x :: _ -> x
[@@raises nothing]

(* expect: refuted with o = None *)
let unwrapped (o : int option) = let Some x = o in x
[@@raises nothing]

let head_or_zero xs = if xs = [] then 0 else List.hd xs
[@@raises nothing]

let joined (a : string) (b : string) = Printf.sprintf "%s, %d" (a ^ b) 3
[@@raises nothing]

let shown (n : int) = Printf.printf "%d\n" n; print_endline "done"
[@@raises Sys_error _]

(* expect: refuted *)
let shown_by (n : int) = Printf.sprintf "%a" (fun () n -> string_of_int (1 / n)) n
[@@raises nothing]

(* Comparisons *)

let same (a : int list * float) b = a = b
[@@raises nothing]

(* expect: refuted|unproved *)
let same_anything a b = a = b
[@@raises nothing]

(* expect: refuted *)
let has_function (f : int -> int) = List.mem f [ (fun x -> x) ]
[@@raises nothing]

let has_name (name : string) names = List.mem name names
[@@raises nothing]

(* Payloads *)

let checked n = if n < 0 then raise (Bad n) else n
[@@raises Bad k -> k < 0 && k = n]

(* expect: refuted *)
let checked_off_by_one n = if n <= 0 then raise (Bad n) else n
[@@raises Bad k -> k < 0]

let chosen n = raise (if n > 0 then Stop else Bad n)
[@@raises Stop -> n > 0 | Bad _ -> n <= 0]

(* Handlers *)

let guarded n = try checked n with Bad k when k < 0 -> 0
[@@raises nothing]

(* expect: refuted with n = -1 *)
let guarded_too_much n = try checked n with Bad k when k < -1 -> 0
[@@raises nothing]

(* expect: refuted *)
let one_payload n = try checked n with Bad (-1) -> 0
[@@raises nothing]

(* expect: refuted *)
let guard_reads_later () =
  let ready = ref true in
  try (ready := false; raise Stop) with Stop when !ready -> ()
[@@raises nothing]

let either n = try chosen n with Stop | Bad _ -> 0
[@@raises nothing]

let anything (f : int -> int) = try f 0 with _ -> 0
[@@raises nothing]

(* expect: refuted|unproved *)
let only_one (f : int -> int) = try f 0 with Stop -> 0
[@@raises nothing]

let all_but_one (f : int -> int) = try f 0 with Stop -> 0
[@@raises Stop -> false | _]

(* expect: refuted *)
let handler_raises a b = try a / b with Division_by_zero -> failwith "zero"
[@@raises nothing]

let passed_on a b (log : int ref) = try a / b with e -> incr log; raise e
[@@raises Division_by_zero -> b = 0]

(* expect: refuted *)
let passed_on_unsaid a b = try a / b with Stop -> 0 | e -> raise e
[@@raises nothing]

let matched a b = match a / b with q -> q | exception Division_by_zero -> 0
[@@raises nothing]

(* expect: refuted *)
(* The cases are outside the handler. *)
let matched_late a b = match a + b with s -> a / s | exception Division_by_zero -> 0
[@@raises nothing]

let early_exit (cells : int array) =
  let exception Found of int in
  try
    for i = 0 to Array.length cells - 1 do if cells.(i) = 0 then raise (Found i) done;
    -1
  with Found i -> i
[@@raises nothing]

let with_exception k =
  let exception Own in
  k (fun () -> raise Own) (fun f -> try f () with Own -> ())

let own_exception () = with_exception (fun throw catch -> catch throw)
[@@raises nothing]

(* expect: refuted *)
(* Each evaluation makes another exception. *)
let other_exception () = with_exception (fun throw _ -> with_exception (fun _ catch -> catch throw))
[@@raises nothing]

type switch = { mutable on : bool }

(* expect: refuted|unproved *)
let slips_past (s : switch) =
  match s with { on = false } -> 0 | _ when (s.on <- false; false) -> 1 | { on = true } -> 2
[@@raises nothing]

(* Conditions are predicates. *)

(* expect: mode *)
let reads (r : int ref) = ()
[@@raises Stop -> !r > 0]

(* expect: rejected *)
let divides (n : int) = ()
[@@raises Stop -> 1 / n > 0]

(* Claims on values and on local functions *)

let three = 6 / 2
[@@raises nothing]

let local_claim (n : int) =
  let inverse d = 100 / d [@@raises Division_by_zero -> d = 0] in
  inverse (if n = 0 then 1 else n)
[@@raises nothing]

(* expect: refuted *)
let wrong_local_claim (n : int) =
  let inverse (d : int) = 100 / d [@@raises nothing] in
  inverse n

(* expect: refuted *)
let wrong (n : int) = 1 / n
[@@raises nothing]

(* status: blocked *)
let uses_wrong n = wrong n
[@@raises nothing]
