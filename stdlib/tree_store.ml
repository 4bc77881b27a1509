(** The few operations that [Set] and [Map] are made from, in a plain and a verified form. *)

open struct
  module Tree = Search_tree
  module Laws = Search_tree_laws
end

module type OrderedType = sig
  type t
  val compare : t -> t -> int
end

(** Ghost code records the keys, so they must hold no function that it could call. *)
module type TotalOrderedType = sig
  type t : immutable_data
  val compare : t -> t -> int @@ total
  val reflexive : (x : t) -> {u : unit | compare x x = 0} @ ghost @@ total
  val antisymmetric : (x : t) -> (y : t) ->
    {u : unit | (compare x y < 0) = (compare y x > 0) && (compare x y = 0) = (compare y x = 0)}
    @ ghost @@ total
  val transitive : (x : t) -> (y : t) -> (z : t) ->
    {u : unit | compare x y <= 0 && compare y z <= 0 ==> compare x z <= 0} @ ghost @@ total
end

module type S = sig
  type key
  type +'v t
  val order : key -> key -> int
  val tree : 'v t -> (key, 'v) Tree.t
  val empty : 'v t
  val find_opt : key -> 'v t -> 'v option

  (** The key that the store holds in place of this one. *)
  val find_key : key -> 'v t -> key option

  val add : key -> 'v -> 'v t -> 'v t

  (** A key that is already there stays. *)
  val add_key : key -> unit t -> unit t

  val remove : key -> 'v t -> 'v t
  val combine : Tree.keep -> 'v t -> 'v t -> 'v t
  val split : key -> 'v t -> 'v t * 'v option * 'v t
  val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t
  val prune : 'v option t -> 'v t
end

(** A bare tree. As in OCaml, a change that changes nothing gives back the very same one. *)
module Plain (O : OrderedType) = struct
  type key = O.t
  type 'v t = (key, 'v) Tree.t

  let order = O.compare
  let tree m = m
  let empty = Tree.Empty
  let find_opt k m = Tree.find order k m
  let find_key k m = match Tree.binding order k m with Some (k, _) -> Some k | None -> None
  let add k v m = match find_opt k m with Some old when old == v -> m | _ -> Tree.add order k v m
  let add_key k m = add k () m
  let remove k m = if find_opt k m = None then m else Tree.remove order k m
  let combine keep a b = Tree.combine order keep a b
  let split k m = Tree.split order k m
  let mapi f m : 'b t = Tree.mapi f m
  let prune = Tree.prune
end

(** {1 Verified stores}

    Each keeps a ghost history of the operations that made it. A search promises the answer that the
    history gives, so a client's proof has only to unfold [recall], and calls no lemma. *)

type ('k, 'v) history =
  | Nothing
  | Bound of 'k * 'v option * ('k, 'v) history
  | Combined of Tree.keep * ('k, 'v) history * ('k, 'v) history
  | Forgotten of ('k, 'v) Tree.t

(** Whether the order identifies two keys. Its contract spares clients the laws of the order. *)
let[@opaque] (same @ total) (o : 'k Laws.order) x y :
    {b : bool | b = (o.compare x y = 0) && b = (o.compare y x = 0) && o.compare x x = 0} =
  ghost_ (o.laws x y y; o.laws x x x);
  o.compare x y = 0

let rec recall (o : 'k Laws.order) x history =
  match history with
  | Nothing -> None
  | Bound (k, v, earlier) -> if same o x k then v else recall o x earlier
  | Combined (keep, a, b) -> Tree.kept keep (recall o x a) (recall o x b)
  | Forgotten tree -> Tree.find o.compare x tree

module Verified (O : TotalOrderedType) = struct
  open Laws

  type key = O.t

  let order = O.compare

  let o : key order =
    { compare = O.compare; laws = ghost_ (fun x y z -> O.antisymmetric x y; O.transitive x y z) }

  type 'v t = {
    tree : (key, 'v) Tree.t;
    history : (key, 'v) history @@ ghost;
    agrees : (x : key) ->
      {u : unit | (view o x tree).ordered && (view o x tree).found === recall o x history}
      @@ ghost total;
  }

  let tree m = m.tree
  let empty = { tree = Tree.Empty; history = Nothing; agrees = fun _ -> () }

  let[@opaque] (search @ total) x m : {r : 'v option | r === recall o x m.history} =
    ghost_ (m.agrees x; binding_law o x m.tree);
    Tree.find O.compare x m.tree

  let find_opt x m : 'v option = search x m

  (** What the history cannot tell, since it holds of every key. *)
  module Proof = struct
    let[@opaque] (congruent @ total) x y m :
        {u : unit | O.compare x y = 0 ==> find_opt x m === find_opt y m} =
      ghost_ (m.agrees x; m.agrees y; same_view o x y m.tree);
      ()

    let[@opaque] (none_if_empty @ total) x m :
        {u : unit | Tree.is_empty m.tree ==> find_opt x m = None} =
      ghost_ (m.agrees x);
      ()

    let[@opaque] (some_unless_empty @ total) m :
        {r : key option |
          match r with Some k -> find_opt k m <> None | None -> Tree.is_empty m.tree} =
      match m.tree with
      | Empty -> None
      | Node (_, k, _, _, _) -> ghost_ (m.agrees k; O.reflexive k); Some k
  end

  let[@opaque] (search_key @ total) x m :
      {r : key option |
        match r with
        | Some k -> same o x k && find_opt x m <> None && find_opt k m <> None
        | None -> find_opt x m = None} =
    ghost_ (m.agrees x; binding_law o x m.tree);
    match Tree.binding O.compare x m.tree with
    | Some (k, _) -> ghost_ (Proof.congruent x k m); Some k
    | None -> None

  let find_key x m : key option = search_key x m

  let add k v m =
    { tree = Tree.add O.compare k v m.tree;
      history = ghost_ (Bound (k, Some v, m.history));
      agrees = ghost_ (fun x -> m.agrees x; add_law o x k v m.tree) }

  let add_key k m =
    { tree = if find_opt k m = None then Tree.add O.compare k () m.tree else m.tree;
      history = ghost_ (Bound (k, Some (), m.history));
      agrees = ghost_ (fun x -> m.agrees x; add_law o x k () m.tree; Proof.congruent x k m) }

  let remove k m =
    { tree = Tree.remove O.compare k m.tree;
      history = ghost_ (Bound (k, None, m.history));
      agrees = ghost_ (fun x -> m.agrees x; remove_law o x k m.tree) }

  let combine keep a b =
    { tree = Tree.combine O.compare keep a.tree b.tree;
      history = ghost_ (Combined (keep, a.history, b.history));
      agrees = ghost_ (fun x -> a.agrees x; b.agrees x; combine_law o x keep a.tree b.tree) }

  let of_tree tree (ordered : ((x : key) -> {u : unit | (view o x tree).ordered}) @ ghost total) =
    { tree;
      history = ghost_ (Forgotten tree);
      agrees = ghost_ (fun x -> ordered x; binding_law o x tree) }

  let[@opaque] split k m =
    let l, found, r = Tree.split O.compare k m.tree in
    ( of_tree l (ghost_ (fun x -> m.agrees x; split_law o x k m.tree)),
      found,
      of_tree r (ghost_ (fun x -> m.agrees x; split_law o x k m.tree)) )

  let[@opaque] mapi f m =
    let tree = Tree.mapi f m.tree in
    of_tree tree (ghost_ (fun x -> m.agrees x; keys_law o x tree; keys_law o x m.tree))

  let[@opaque] prune m =
    of_tree (Tree.prune m.tree) (ghost_ (fun x -> m.agrees x; prune_law o x m.tree))
end
