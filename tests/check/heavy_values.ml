(* Unfolding stops short of values that double at each call. *)

type tree = Leaf | Fork of tree * tree

let rec (full @ total) (height : int) : tree =
  if height <= 0 then Leaf else let side = full (height - 1) in Fork (side, side)
[@@decreases height]

let small () : {u : unit | full 2 = Fork (Fork (Leaf, Leaf), Fork (Leaf, Leaf))} = ()

(* expect: refuted|unproved *)
let huge () : {u : unit | full 100 = Leaf} = ()

let rec (square @ total) (times : int) (x : Bigint.t) : Bigint.t =
  if times > 0 then square (times - 1) (Bigint.mul x x) else x
[@@decreases times]

let few () : {u : unit | square 3 2Z = 256Z} = ()

(* expect: refuted|unproved *)
let many () : {u : unit | square 100 3Z = 1Z} = ()
