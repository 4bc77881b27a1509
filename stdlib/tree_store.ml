(** The few operations that [Set] and [Map] are made from, in a plain and a verified form. *)

open struct module Tree = Search_tree end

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
  type !+'v t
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

open Search_tree_laws

type ('k, 'v) history =
  | Nothing
  | Bound of 'k * 'v option * ('k, 'v) history
  | Bound_if_new of 'k * 'v * ('k, 'v) history
  | Combined of Tree.keep * ('k, 'v) history * ('k, 'v) history
  | Forgotten of ('k, 'v) Tree.t

(** Whether the order identifies two keys. Its contract spares clients the laws of the order. *)
let[@opaque] (same @ total) o x y :
    {b : bool | b = (o.compare x y = 0) && b = (o.compare y x = 0) && o.compare x x = 0} =
  ghost_ (o.laws x y y; o.laws x x x);
  o.compare x y = 0

let rec recall o x history =
  match history with
  | Nothing -> None
  | Bound (k, v, earlier) -> if same o x k then v else recall o x earlier
  | Bound_if_new (k, v, earlier) ->
    (match recall o x earlier with None when same o x k -> Some v | found -> found)
  | Combined (keep, a, b) -> Tree.kept keep (recall o x a) (recall o x b)
  | Forgotten tree -> Tree.find o.compare x tree

(** The tree that a history makes, unless it starts from one that is out of order. *)
let[@opaque] [@def] rec replay o history =
  match history with
  | Nothing -> Some Tree.Empty
  | Forgotten tree -> if sorted o tree then Some tree else None
  | Bound (k, v, earlier) ->
    (match replay o earlier, v with
     | Some t, Some v -> Some (Tree.add o.compare k v t)
     | Some t, None -> Some (Tree.remove o.compare k t)
     | None, _ -> None)
  | Bound_if_new (k, v, earlier) ->
    (match replay o earlier with
     | Some t when Tree.find o.compare k t = None -> Some (Tree.add o.compare k v t)
     | other -> other)
  | Combined (keep, a, b) ->
    (match replay o a, replay o b with
     | Some a, Some b -> Some (Tree.combine o.compare keep a b)
     | _ -> None)

let[@opaque] rec (replay_law @ total) o x history :
    {u : unit | match replay o history with
                | Some t -> (view o x t).ordered && (view o x t).found === recall o x history
                | None -> true} =
  let made history = match replay o history with Some t -> t | None -> Tree.Empty in
  replay_def o history;
  match history with
  | Nothing -> ()
  | Forgotten tree -> ordered_if_sorted o x tree; binding_law o x tree
  | Bound (k, Some v, earlier) -> replay_law o x earlier; add_law o x k v (made earlier)
  | Bound (k, None, earlier) -> replay_law o x earlier; remove_law o x k (made earlier)
  | Bound_if_new (k, v, earlier) ->
    let t = made earlier in
    replay_law o x earlier; replay_law o k earlier;
    add_law o x k v t; binding_law o k t; compare_views o x k t
  | Combined (keep, a, b) ->
    replay_law o x a; replay_law o x b; combine_law o x keep (made a) (made b)

module Verified (O : TotalOrderedType) = struct
  type key = O.t

  let order = O.compare

  let o : key order =
    { compare = O.compare; laws = ghost_ (fun x y z -> O.antisymmetric x y; O.transitive x y z) }

  type 'v t = {
    tree : (key, 'v) Tree.t;
    history : {h : (key, 'v) history | replay o h === Some tree} @@ ghost;
  }

  let tree m = m.tree

  let empty : 'v t =
    { tree = Tree.Empty; history = ghost_ (replay_def o (Nothing : (key, 'v) history); Nothing) }

  let[@opaque] (search @ total) x m : {r : 'v option | r === recall o x m.history} =
    ghost_ (replay_law o x m.history; binding_law o x m.tree);
    Tree.find O.compare x m.tree

  (* Code written against [S] sees no contract, but it does unfold this. *)
  let find_opt x m : 'v option = search x m

  (** What the history cannot tell, since it holds of every key. *)
  module Proof = struct
    let[@opaque] (congruent @ total) x y m :
        {u : unit | O.compare x y = 0 ==> find_opt x m === find_opt y m} =
      ghost_ (replay_law o x m.history; replay_law o y m.history; compare_views o x y m.tree);
      ()

    let[@opaque] (none_if_empty @ total) x m :
        {u : unit | Tree.is_empty m.tree ==> find_opt x m = None} =
      ghost_ (replay_law o x m.history);
      ()

    let[@opaque] (some_unless_empty @ total) m :
        {r : key option |
          match r with Some k -> find_opt k m <> None | None -> Tree.is_empty m.tree} =
      match m.tree with
      | Empty -> None
      | Node (_, k, _, _, _) -> ghost_ (replay_law o k m.history; O.reflexive k); Some k
  end

  let[@opaque] (search_key @ total) x m :
      {r : key option |
        match r with
        | Some k -> same o x k && find_opt x m <> None && find_opt k m <> None
        | None -> find_opt x m = None} =
    ghost_ (replay_law o x m.history; binding_law o x m.tree);
    match Tree.binding O.compare x m.tree with
    | Some (k, _) -> ghost_ (Proof.congruent x k m); Some k
    | None -> None

  let find_key x m : key option = search_key x m

  let add k v m =
    let history = ghost_ (Bound (k, Some v, m.history)) in
    ghost_ (replay_def o history);
    { tree = Tree.add O.compare k v m.tree; history }

  let add_key k m =
    let history = ghost_ (Bound_if_new (k, (), m.history)) in
    ghost_ (replay_def o history);
    let is_new = Tree.find O.compare k m.tree = None in
    { tree = if is_new then Tree.add O.compare k () m.tree else m.tree; history }

  let remove k m =
    let history = ghost_ (Bound (k, None, m.history)) in
    ghost_ (replay_def o history);
    { tree = Tree.remove O.compare k m.tree; history }

  let combine keep a b =
    let history = ghost_ (Combined (keep, a.history, b.history)) in
    ghost_ (replay_def o history);
    { tree = Tree.combine O.compare keep a.tree b.tree; history }

  let of_sorted (tree : {t : (key, 'v) Tree.t | sorted o t}) =
    ghost_ (replay_def o (Forgotten tree));
    { tree; history = Forgotten tree }

  let[@opaque] split k m =
    let l, found, r = Tree.split O.compare k m.tree in
    ghost_ (sorted_if_ordered o l (fun x -> replay_law o x m.history; split_law o x k m.tree));
    ghost_ (sorted_if_ordered o r (fun x -> replay_law o x m.history; split_law o x k m.tree));
    of_sorted l, found, of_sorted r

  let[@opaque] mapi f m =
    let tree = Tree.mapi f m.tree in
    ghost_ (sorted_if_ordered o tree (fun x ->
      replay_law o x m.history; keys_law o x tree; keys_law o x m.tree));
    of_sorted tree

  let[@opaque] prune m =
    let tree = Tree.prune m.tree in
    ghost_ (sorted_if_ordered o tree (fun x -> replay_law o x m.history; prune_law o x m.tree));
    of_sorted tree
end
