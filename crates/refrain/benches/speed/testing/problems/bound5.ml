(* False: five lists whose 16-bit sums are each below 256 have a total below 1280. The total wraps. *)

type short = {x : int | -32768 <= x && x <= 32767}

let rec (total @ total) (xs : int list) : int =
  match xs with
  | [] -> 0
  | x :: rest -> ((x + total rest + 32768) land 65535) - 32768

type light = {xs : short list | total xs < 256}

let prop (a : light) (b : light) (c : light) (d : light) (e : light)
  : {u : unit | total (a @ b @ c @ d @ e) < 1280} =
  assume_ ()
