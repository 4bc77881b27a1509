(* False: removing a key from a search tree keeps the others. A node with two children loses its right one. *)

type tree = Tip | Fork of tree * int * tree

let rec (between @ total) (low : int) (high : int) (t : tree) : bool =
  match t with
  | Tip -> true
  | Fork (left, key, right) -> low < key && key < high && between low key left && between key high right

let rec (size @ total) (t : tree) : int =
  match t with
  | Tip -> 0
  | Fork (left, _, right) -> size left + 1 + size right

let rec (remove @ total) (gone : int) (t : tree) : tree =
  match t with
  | Tip -> Tip
  | Fork (left, key, right) ->
    if gone < key then Fork (remove gone left, key, right)
    else if key < gone then Fork (left, key, remove gone right)
    else (match left with Tip -> right | Fork _ -> left)

let prop (t : {t : tree | between (-1000) 1000 t}) (key : int) : {u : unit | size (remove key t) >= size t - 1} =
  assume_ ()
