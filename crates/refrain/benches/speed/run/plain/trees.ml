(* Trees and allocation: a persistent search tree. *)

type tree = Leaf | Node of tree * int * tree

let rec mem key t =
  match t with
  | Leaf -> false
  | Node (left, k, right) -> if key < k then mem key left else key = k || mem key right

let rec insert key t =
  match t with
  | Leaf -> Node (Leaf, key, Leaf)
  | Node (left, k, right) ->
    if key < k then Node (insert key left, k, right)
    else if key > k then Node (left, k, insert key right)
    else t

type set = { root : tree; additions : int }

let add key s = { root = insert key s.root; additions = s.additions + 1 }

let rec fill seed s =
  if s.additions = 10_000 then s
  else fill ((seed * 1103515245 + 12345) land 0x3FFFFFFF) (add (seed / 16384) s)

let () =
  let hits = ref 0 in
  for round = 1 to 16 do
    let s = fill round { root = insert 0 Leaf; additions = 0 } in
    for key = 0 to 9_999 do
      if mem (key * 6) s.root then incr hits
    done
  done;
  Printf.printf "%d\n" !hits
