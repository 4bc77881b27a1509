(* The library's reads and writes of elements leave every field as it was. *)

type writer = { out : bytes; mutable at : {n : int | 0 <= n && n <= Bytes.length out} }

let put w c = if w.at < Bytes.length w.out then (Bytes.set w.out w.at c; w.at <- w.at + 1)
[@@raises nothing]

let put_all w s =
  let n = String.length s in
  if n <= Bytes.length w.out - w.at then (Bytes.blit_string s 0 w.out w.at n; w.at <- w.at + n)
[@@raises nothing]

let echo w log = if w.at > 0 then (Buffer.add_char log '-'; w.at <- w.at - 1)

(* expect: refuted *)
let with_a_callback w = if w.at > 0 then (Bytes.iter (fun _ -> w.at <- 0) w.out; w.at <- w.at - 1)

(* One value stands for two parameters only if it can have both types. *)

(* expect: unproved *)
let unlike_cells (a : int ref) (b : {n : int | n > 0} ref) : {r : int | r = 0} = a := 0; b := 1; !a

(* expect: unproved *)
let unlike_arrays (a : {n : int | n > 0} array) (b : int array) : {r : int | r = 1} =
  a.(0) <- 1; b.(0) <- 0; a.(0)

(* expect: refuted *)
let like_cells (a : {m : int | m > 0} ref) (b : {n : int | n > 0} ref) : {r : int | r = 2} =
  a := 2; b := 1; !a

(* A counterexample starts from the state that the earlier code has left. *)

let count = ref 0
let bump () = incr count
let () = bump (); bump ()

(* expect: unproved *)
let twice : {n : int | n = 2} = !count

(* expect: refuted *)
let never : {n : int | n = 0} = !count

let next = let last = ref 0 in fun () -> incr last; !last
let first = next ()

(* expect: unproved *)
let second : {n : int | n = 2} = next ()

(* Compiled code may read a field once for all the cases of a `match`. *)

type dial = { mutable mark : int }

(* expect: unproved *)
let in_a_later_pattern d : {r : int | r = 1} =
  match d with { mark } when (d.mark <- 1; mark = 1) -> mark | { mark } -> mark

let in_a_later_body d : {r : int | r = 1} =
  match d with { mark } when (d.mark <- 1; mark = 1) -> mark | _ -> d.mark

let after_a_pure_guard d : {r : int | r > 0} =
  match d with { mark } when mark <= 0 -> 1 | { mark } -> mark
