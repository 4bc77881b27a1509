(** Finite sets for specifications. Two sets with the same members are [===]. The operations take
    linear time or more: programs use [Set]. *)

module type ExactType = Finite_map.ExactType

module Make (O : ExactType) = struct
  open struct module M = Finite_map.Make (O) end

  type elt = O.t
  type t = unit M.t

  let empty : t = M.empty
  let is_empty (s : t) = M.is_empty s
  let mem x (s : t) = M.mem x s
  let cardinal (s : t) = M.cardinal s
  let add x s : t = M.add x () s
  let singleton x = add x empty
  let remove x s : t = M.remove x s
  let union a b : t = M.union a b
  let inter a b : t = M.inter a b
  let diff a b : t = M.diff a b
  let subset a b = is_empty (diff a b)
  let disjoint a b = is_empty (inter a b)
  let rec of_list xs = match xs with [] -> empty | x :: rest -> add x (of_list rest)

  (** In increasing order. *)
  let elements (s : t) = List.map fst (M.bindings s)

  (** {1 Laws} *)

  let (mem_add @ total) x y s : {u : unit | mem x (add y s) = (x === y || mem x s)} =
    M.find_add x y () s
  [@@auto]

  let (mem_remove @ total) x y s : {u : unit | mem x (remove y s) = (not (x === y) && mem x s)} =
    M.find_remove x y s
  [@@auto]

  let (mem_union @ total) x a b : {u : unit | mem x (union a b) = (mem x a || mem x b)} =
    M.find_union x a b
  [@@auto]

  let (mem_inter @ total) x a b : {u : unit | mem x (inter a b) = (mem x a && mem x b)} =
    M.find_inter x a b
  [@@auto]

  let (mem_diff @ total) x a b : {u : unit | mem x (diff a b) = (mem x a && not (mem x b))} =
    M.find_diff x a b
  [@@auto]

  (** Extensionality: two sets are the same, or else this is a member of just one. *)
  let[@opaque] (difference @ total) (a : t) (b : t) :
      {r : elt option | match r with None -> a === b | Some x -> mem x a <> mem x b} @ ghost =
    ghost_ (M.difference a b)
end
