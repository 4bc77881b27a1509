(** Finite maps on balanced trees, and maps for specifications. *)

module type OrderedType = Tree_store.OrderedType
module type TotalOrderedType = Tree_store.TotalOrderedType

module type S = sig
  type key
  type +'a t
  val empty : 'a t
  val singleton : key -> 'a -> 'a t
  val add : key -> 'a -> 'a t -> 'a t
  val add_to_list : key -> 'a -> 'a list t -> 'a list t
  val update : key -> ('a option -> 'a option) -> 'a t -> 'a t
  val remove : key -> 'a t -> 'a t
  val merge : (key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
  val union : (key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
  val split : key -> 'a t -> 'a t * 'a option * 'a t
  val is_empty : 'a t -> bool
  val mem : key -> 'a t -> bool
  val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
  val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
  val cardinal : 'a t -> int
  val find : key -> 'a t -> 'a
  val find_opt : key -> 'a t -> 'a option
  val find_first : (key -> bool) -> 'a t -> key * 'a
  val find_first_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val find_last : (key -> bool) -> 'a t -> key * 'a
  val find_last_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val min_binding : 'a t -> key * 'a
  val min_binding_opt : 'a t -> (key * 'a) option
  val max_binding : 'a t -> key * 'a
  val max_binding_opt : 'a t -> (key * 'a) option
  val choose : 'a t -> key * 'a
  val choose_opt : 'a t -> (key * 'a) option
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val for_all : (key -> 'a -> bool) -> 'a t -> bool
  val exists : (key -> 'a -> bool) -> 'a t -> bool
  val map : ('a -> 'b) -> 'a t -> 'b t
  val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t
  val filter : (key -> 'a -> bool) -> 'a t -> 'a t
  val filter_map : (key -> 'a -> 'b option) -> 'a t -> 'b t
  val partition : (key -> 'a -> bool) -> 'a t -> 'a t * 'a t
  val bindings : 'a t -> (key * 'a) list
  val to_list : 'a t -> (key * 'a) list
  val of_list : (key * 'a) list -> 'a t
  val to_seq : 'a t -> unit -> (key * 'a) Seq_node.t
  val to_seq_from : key -> 'a t -> unit -> (key * 'a) Seq_node.t
  val to_rev_seq : 'a t -> unit -> (key * 'a) Seq_node.t
  val add_seq : (unit -> (key * 'a) Seq_node.t) -> 'a t -> 'a t
  val of_seq : (unit -> (key * 'a) Seq_node.t) -> 'a t
end

open struct
  module Tree = Search_tree

  let pair k v = k, v

  (** Each operation is as total as those of the store that it uses. *)
  module Over (Store : Tree_store.S) = struct
    type key = Store.key
    type 'a t = 'a Store.t

    let empty = Store.empty
    let add k v m = Store.add k v m
    let singleton k v = Store.add k v empty
    let remove k m = Store.remove k m
    let split k m = Store.split k m
    let find_opt k m = Store.find_opt k m
    let update k f m = match f (find_opt k m) with Some v -> add k v m | None -> remove k m
    let add_to_list k v m = add k (match find_opt k m with Some vs -> v :: vs | None -> [v]) m

    let is_empty m = Tree.is_empty (Store.tree m)
    let mem k m = find_opt k m <> None
    let cardinal m = Tree.cardinal (Store.tree m)

    let find_first_opt p m = Tree.first p None (Store.tree m)
    let find_last_opt p m = Tree.last p None (Store.tree m)
    let min_binding_opt m = find_first_opt (fun _ -> true) m
    let max_binding_opt m = find_last_opt (fun _ -> true) m
    let choose_opt m = min_binding_opt m
    let find k m = Tree.required (find_opt k m)
    let find_first p m = Tree.required (find_first_opt p m)
    let find_last p m = Tree.required (find_last_opt p m)
    let min_binding m = Tree.required (min_binding_opt m)
    let max_binding m = Tree.required (max_binding_opt m)
    let choose m = min_binding m

    let fold f m acc = Tree.fold f (Store.tree m) acc
    let iter f m = fold (fun k v () -> f k v) m ()
    let exists p m = Tree.exists p (Store.tree m)
    let for_all p m = not (exists (fun k v -> not (p k v)) m)

    let mapi f m = Store.mapi f m
    let map f m = mapi (fun _ v -> f v) m
    let filter_map f m = Store.prune (mapi f m)

    let filter p m =
      let kept = filter_map (fun k v -> if p k v then Some v else None) m in
      if cardinal kept = cardinal m then m else kept

    let partition p m = let passed = filter p m in passed, Store.combine Tree.diff m passed

    let merge f a b =
      let with_first = mapi (fun k v -> Some v, find_opt k b) a in
      let aligned = Store.combine Tree.union with_first (map (fun w -> None, Some w) b) in
      filter_map (fun k (v, w) -> f k v w) aligned

    let union f a b =
      let resolve k v = match find_opt k b with Some w -> f k v w | None -> None in
      let shared = filter_map resolve (Store.combine Tree.inter a b) in
      Store.combine Tree.union shared (Store.combine Tree.unshared a b)

    let bindings m = Tree.to_list pair (Store.tree m) []
    let to_list m = bindings m
    let of_list pairs = List.fold_left (fun m (k, v) -> add k v m) empty pairs

    let equal same a b =
      List.equal (fun (j, v) (k, w) -> Store.order j k = 0 && same v w) (bindings a) (bindings b)

    let compare order a b =
      let by_key (j, v) (k, w) = match Store.order j k with 0 -> order v w | sign -> sign in
      List.compare by_key (bindings a) (bindings b)

    let to_seq m = Tree.to_seq (fun _ -> true) pair (Store.tree m) Tree.no_more
    let to_seq_from x m =
      Tree.to_seq (fun k -> Store.order k x >= 0) pair (Store.tree m) Tree.no_more
    let to_rev_seq m = Tree.to_rev_seq pair (Store.tree m) Tree.no_more
    let add_seq pairs m = Tree.fold_seq (fun m (k, v) -> add k v m) m pairs
    let of_seq pairs = add_seq pairs empty
  end
end

(** Maps under any comparison. Proofs know nothing of them. *)
module Make (O : OrderedType) : S with type key = O.t = Over (Tree_store.Plain (O))

(** The operations of [S], total unless they raise or use a [Seq.t]. Proofs know [mem], [find] and
    [find_opt] after [empty], [singleton], [add], [remove] and [update]. Ghost code records the
    values, so they must hold no function. *)
module MakeTotal (O : TotalOrderedType) = struct
  open struct module Store = Tree_store.Verified (O) end
  include Over (Store)

  let find k m = match find_opt k m with Some v -> v | None -> raise Not_found
  [@@raises Not_found -> not (mem k m)]

  (** [find] takes the map first, and needs a proof of [mem]. *)
  module Refined = struct
    let empty () = empty
    let singleton k v = singleton k v
    let add k v m = add k v m
    let remove k m = remove k m
    let (find @ total) m (k : {k : key | mem k m}) = find k m
  end

  (** The lemmas [congruent x y m], [none_if_empty x m] and [some_unless_empty m]. *)
  module Proof = Store.Proof
end

module type EquatableType = Logical_map.EquatableType

(** Maps for specifications: see [Logical_map]. *)
module MakeLogical = Logical_map.Make
