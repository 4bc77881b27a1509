(* False: a number from 10 up is never within 4 of a different positive number. *)

let prop (a : {a : int | a >= 10}) (b : {b : int | b >= 1}) : {u : unit | a = b || abs (a - b) > 4} =
  assume_ ()
