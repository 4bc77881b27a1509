(** Finite sets on balanced trees. *)

module type OrderedType = Tree_store.OrderedType
module type TotalOrderedType = Tree_store.TotalOrderedType

module type S = sig
  type elt
  type t
  val empty : t
  val singleton : elt -> t
  val add : elt -> t -> t
  val remove : elt -> t -> t
  val union : t -> t -> t
  val inter : t -> t -> t
  val diff : t -> t -> t
  val split : elt -> t -> t * bool * t
  val is_empty : t -> bool
  val mem : elt -> t -> bool
  val disjoint : t -> t -> bool
  val subset : t -> t -> bool
  val equal : t -> t -> bool
  val compare : t -> t -> int
  val cardinal : t -> int
  val find : elt -> t -> elt
  val find_opt : elt -> t -> elt option
  val find_first : (elt -> bool) -> t -> elt
  val find_first_opt : (elt -> bool) -> t -> elt option
  val find_last : (elt -> bool) -> t -> elt
  val find_last_opt : (elt -> bool) -> t -> elt option
  val min_elt : t -> elt
  val min_elt_opt : t -> elt option
  val max_elt : t -> elt
  val max_elt_opt : t -> elt option
  val choose : t -> elt
  val choose_opt : t -> elt option
  val iter : (elt -> unit) -> t -> unit
  val fold : (elt -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  val for_all : (elt -> bool) -> t -> bool
  val exists : (elt -> bool) -> t -> bool
  val map : (elt -> elt) -> t -> t
  val filter : (elt -> bool) -> t -> t
  val filter_map : (elt -> elt option) -> t -> t
  val partition : (elt -> bool) -> t -> t * t
  val elements : t -> elt list
  val to_list : t -> elt list
  val of_list : elt list -> t
  val to_seq : t -> unit -> elt Seq_node.t
  val to_seq_from : elt -> t -> unit -> elt Seq_node.t
  val to_rev_seq : t -> unit -> elt Seq_node.t
  val add_seq : (unit -> elt Seq_node.t) -> t -> t
  val of_seq : (unit -> elt Seq_node.t) -> t
end

open struct
  module Tree = Search_tree

  let key k () = k
  let key_opt found = match found with Some (k, ()) -> Some k | None -> None

  (** A set is a map to [()]. Each operation is as total as those of the store that it uses. *)
  module Over (Store : Tree_store.S) = struct
    type elt = Store.key
    type t = unit Store.t

    let empty : t = Store.empty
    let add x s = Store.add_key x s
    let singleton x = Store.add_key x empty
    let remove x (s : t) = Store.remove x s
    let union (a : t) b = Store.combine Tree.union a b
    let inter (a : t) b = Store.combine Tree.inter a b
    let diff (a : t) b = Store.combine Tree.diff a b
    let split x (s : t) = let l, found, r = Store.split x s in l, found <> None, r

    let is_empty (s : t) = Tree.is_empty (Store.tree s)
    let mem x (s : t) = Store.find_opt x s <> None
    let disjoint a b = is_empty (inter a b)
    let subset a b = is_empty (diff a b)
    let equal a b = subset a b && subset b a
    let cardinal (s : t) = Tree.cardinal (Store.tree s)

    let find_opt x (s : t) = Store.find_key x s
    let find_first_opt p s = key_opt (Tree.first p None (Store.tree s))
    let find_last_opt p s = key_opt (Tree.last p None (Store.tree s))
    let min_elt_opt s = find_first_opt (fun _ -> true) s
    let max_elt_opt s = find_last_opt (fun _ -> true) s
    let choose_opt s = min_elt_opt s
    let find x s = Tree.required (find_opt x s)
    let find_first p s = Tree.required (find_first_opt p s)
    let find_last p s = Tree.required (find_last_opt p s)
    let min_elt s = Tree.required (min_elt_opt s)
    let max_elt s = Tree.required (max_elt_opt s)
    let choose s = min_elt s

    let fold f s acc = Tree.fold (fun x () acc -> f x acc) (Store.tree s) acc
    let iter f s = fold (fun x () -> f x) s ()
    let exists p s = Tree.exists (fun x () -> p x) (Store.tree s)
    let for_all p s = not (exists (fun x -> not (p x)) s)

    let filter p s =
      let kept = Store.prune (Store.mapi (fun x () -> if p x then Some () else None) s) in
      if cardinal kept = cardinal s then s else kept

    let partition p s = let passed = filter p s in passed, diff s passed

    let filter_map f s =
      fold (fun x images -> match f x with Some y -> add y images | None -> images) s empty

    let map f s = filter_map (fun x -> Some (f x)) s

    let elements s = Tree.to_list key (Store.tree s) []
    let to_list s = elements s
    let rec of_list xs = match xs with [] -> empty | x :: rest -> add x (of_list rest)
    let compare a b = List.compare Store.order (elements a) (elements b)
    let to_seq s = Tree.to_seq (fun _ -> true) key (Store.tree s) Tree.no_more
    let to_seq_from x s =
      Tree.to_seq (fun k -> Store.order k x >= 0) key (Store.tree s) Tree.no_more
    let to_rev_seq s = Tree.to_rev_seq key (Store.tree s) Tree.no_more
    let add_seq xs s = Tree.fold_seq (fun s x -> add x s) s xs
    let of_seq xs = add_seq xs empty
  end
end

(** Sets under any comparison. Proofs know nothing of them. *)
module Make (O : OrderedType) : S with type elt = O.t = struct
  include Over (Tree_store.Plain (O))

  (* OCaml promises the very same set if [f] changes no element. *)
  let filter_map f s =
    let is_same = ref true in
    let image x =
      let y = f x in
      (match y with Some y when y == x -> () | _ -> is_same := false);
      y in
    let images = filter_map image s in
    if !is_same then s else images

  let map f s = filter_map (fun x -> Some (f x)) s
  let of_list xs = List.fold_left (fun s x -> add x s) empty xs
end

(** The operations of [S], total unless they raise or use a [Seq.t]. Proofs know [mem] and [find]
    after [empty], [singleton], [add], [remove], [union], [inter], [diff] and [of_list].
    Unlike [Make], it does not promise the very same set ([==]) when nothing changes. *)
module MakeTotal (O : TotalOrderedType) = struct
  open struct module Store = Tree_store.Verified (O) end
  include Over (Store)

  let find x s = match find_opt x s with Some found -> found | None -> raise Not_found
  [@@raises Not_found -> not (mem x s)]

  (** [find] takes the set first, and needs a proof of [mem]. The others are as above. *)
  module Refined = struct
    let singleton x = singleton x
    let add x s = add x s
    let remove x s = remove x s
    let union a b = union a b
    let inter a b = inter a b
    let diff a b = diff a b
    let (find @ total) s (x : {x : elt | mem x s}) : elt = find x s
  end

  (** The lemmas [congruent x y s], [none_if_empty x s] and [some_unless_empty s], which gives a
      member. The last two also serve for [subset], [disjoint] and [equal]. *)
  module Proof = Store.Proof
end
