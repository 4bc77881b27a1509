(* Insertion keeps a search tree ordered and adds one key. Lookup down one path agrees with membership. *)
open Bigint

type tree = Leaf | Node of tree * t * tree

let rec mem (x : t) (tree : tree) =
  match tree with Leaf -> false | Node (l, k, r) -> x = k || mem x l || mem x r

let rec ordered (tree : tree) : bool @ ghost =
  ghost_ (match tree with
    | Leaf -> true
    | Node (l, k, r) ->
      ordered l && ordered r && (forall_ (x : t) -> mem x l ==> x < k) && (forall_ (x : t) -> mem x r ==> k < x))

let rec (insert @ total) (x : t) (tree : {tree : tree | ordered tree})
  : {r : tree | ordered r && (forall_ (y : t) -> mem y r === (y = x || mem y tree))} =
  match tree with
  | Leaf -> Node (Leaf, x, Leaf)
  | Node (l, k, r) -> if x < k then Node (insert x l, k, r) else if k < x then Node (l, k, insert x r) else tree

let rec (lookup @ total) (x : t) (tree : {tree : tree | ordered tree}) : {found : bool | found === mem x tree} =
  match tree with
  | Leaf -> false
  | Node (l, k, r) -> if x < k then lookup x l else if k < x then lookup x r else true
