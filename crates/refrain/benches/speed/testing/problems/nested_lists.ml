(* False: a list of lists has at most ten elements in all. *)

let prop (rows : int list list) : {u : unit | List.length (List.concat rows) <= 10} = assume_ ()
