let rec countdown (n : int) = if n <= 0 then 0 else 1 + countdown (n - 1)

(* This needs one unfolding for each value, which is more than the usual budget. *)
let (with_more @ total) (n : {n : int | n = 12 || n = 11}) : {u : unit | countdown n mod 13 > 10} = ()
[@@budget 3]

(* expect: refuted with n = 10 *)
let (still_false @ total) (n : {n : int | n = 12 || n = 10}) : {u : unit | countdown n mod 13 > 10} = ()
[@@budget 3]

(* expect: syntax *)
let none (n : int) = n [@@budget 0]
