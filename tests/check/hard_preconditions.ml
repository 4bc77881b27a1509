(* Almost no enumerated input meets these preconditions, and the solver is told nothing of them. *)

let rec (total @ total) (xs : Bigint.t list) : Bigint.t =
  match xs with [] -> 0Z | x :: rest -> Bigint.add x (total rest)
[@@opaque]

let rec (rising @ total) (low : Bigint.t) (xs : Bigint.t list) : bool =
  match xs with [] -> true | x :: rest -> x = Bigint.add low 7Z && rising x rest
[@@opaque]

let[@opaque] is_small (xs : Bigint.t list) = List.size xs < 6Z

(* expect: refuted with low = 0Z and xs = [7Z; 14Z; 21Z; 28Z; 35Z; 42Z] *)
let (few @ total) (low : Bigint.t) (xs : {l : Bigint.t list | rising low l})
    (ys : {l : Bigint.t list | rising (total xs) l && List.size l = List.size xs})
    (zs : {l : Bigint.t list | rising (total ys) l && List.size l = List.size xs})
    : {u : unit | is_small zs} = ()

let (fewer @ total) (xs : {l : Bigint.t list | is_small l}) (ys : {l : Bigint.t list | l = xs})
    : {u : unit | is_small ys} = ()
