(* False: no number above 100 leaves 3 when divided by 7. The failures are not contiguous. *)

let prop (n : int) : {u : unit | n <= 100 || n mod 7 <> 3} = assume_ ()
