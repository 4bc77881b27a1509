(* Wherever a refined type is asked for, assume_ tests that type. *)

type pos = {n : int | n > 0}

type range = { lo : int; hi : {h : int | h >= lo}; mutable step : pos }

(* status: tested *)
let in_a_tuple n : pos * int = (assume_ n, n)

(* status: tested *)
let in_a_list n : pos list = [ 1; assume_ n ]

(* status: tested *)
let in_an_option n : pos option = if n = 0 then None else Some (assume_ n)

(* status: tested *)
let in_a_record a b = { lo = a + 1; hi = assume_ b; step = assume_ a }

(* status: tested *)
let in_a_field r n = r.step <- assume_ n

(* status: tested *)
let in_a_cell (cell : pos ref) n = cell := assume_ n

(* status: tested *)
let in_an_array (slots : pos array) n = slots.(0) <- assume_ n

(* status: tested *)
let in_a_variable n : pos =
  let mutable best : pos = 1 in
  best <- assume_ n;
  best

let span (lo : int) (hi : {h : int | h >= lo}) : int = hi - lo

(* status: tested *)
let after_a_variable lo hi = span hi (assume_ lo)

(* status: tested *)
let after_a_call lo hi = span (lo + 1) (assume_ (hi - 1))

(* status: tested *)
let rec swapped (a : int) (b : {b : int | b > a}) : int = if a > 9 then a else swapped b (assume_ a)

(* status: tested *)
let generic (words : string list) = List.Refined.hd (assume_ words)

(* status: tested *)
let under_an_annotation : (lo : int) -> int -> {r : int | r > lo} = fun a b -> assume_ (a + b)

(* status: tested *)
let piped n = assume_ n |> span 0

let with_a_default ?(size : pos = 1) () : pos = size

(* status: tested *)
let as_an_option n = with_a_default ~size:(assume_ n) ()

(* expect: R0240 *)
let nothing_asked n = print_int (assume_ n)

(* expect: refuted *)
let only_that_type n : {r : int | r > 1} = (assume_ n : pos)
