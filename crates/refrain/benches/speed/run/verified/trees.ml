(* Trees and allocation: a persistent search tree, with a ghost record of its last key. *)

type tree = Leaf | Node of tree * int * tree

let rec mem (key : int) (t : tree) : bool =
  match t with
  | Leaf -> false
  | Node (left, k, right) -> if key < k then mem key left else key = k || mem key right

let rec insert (key : int) (t : tree) : {r : tree | mem key r} =
  match t with
  | Leaf -> Node (Leaf, key, Leaf)
  | Node (left, k, right) ->
    if key < k then Node (insert key left, k, right)
    else if key > k then Node (left, k, insert key right)
    else t

type set = { last : int @@ ghost; root : {t : tree | mem last t}; additions : int }

let add (key : int) (s : set) : set =
  { last = ghost_ key; root = insert key s.root; additions = s.additions + 1 }

let rec fill (seed : int) (s : set) : set =
  if s.additions = 10_000 then s
  else fill ((seed * 1103515245 + 12345) land 0x3FFFFFFF) (add (seed / 16384) s)

let () =
  let hits = ref 0 in
  for round = 1 to 16 do
    let s = fill round { last = ghost_ 0; root = insert 0 Leaf; additions = 0 } in
    for key = 0 to 9_999 do
      if mem (key * 6) s.root then incr hits
    done
  done;
  Printf.printf "%d\n" !hits
