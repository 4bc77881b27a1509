(** Maps for specifications, over keys that have only an equality. This is [Map.MakeLogical].

    A map is the list of the changes that made it, so proofs know [find_opt] and [cardinal] by
    unfolding. Two maps with the same bindings are [equal], but need not be [===]: for that, see
    [Finite_map]. *)

module type EquatableType = sig
  type t : logical_data
  val equal : t -> t -> bool @@ total
  val reflexive : (x : t) -> {u : unit | equal x x} @ ghost @@ total
  val symmetric : (x : t) -> (y : t) -> {u : unit | equal x y = equal y x} @ ghost @@ total
  val transitive : (x : t) -> (y : t) -> (z : t) ->
    {u : unit | equal x y && equal y z ==> equal x z} @ ghost @@ total
end

module Make (K : EquatableType) = struct
  type key = K.t

  open struct
    type 'a changes = Empty | Bound of key * 'a option * 'a changes

    let[@opaque] (same @ total) x y :
        {b : bool | b = K.equal x y && b = K.equal y x && K.equal x x} =
      ghost_ (K.symmetric x y; K.reflexive x);
      K.equal x y

    let rec recall x m =
      match m with Empty -> None | Bound (k, v, earlier) -> if same x k then v else recall x earlier

    let weight found = if found = None then 0Z else 1Z

    let rec count m =
      match m with
      | Empty -> 0Z
      | Bound (k, v, earlier) -> Bigint.(count earlier + weight v - weight (recall k earlier))

    let rec length m : {n : Bigint.t | n >= 0Z} =
      match m with Empty -> 0Z | Bound (_, _, earlier) -> Bigint.succ (length earlier)

    (** Drops every change to a key. Proofs about [count] recur on this. *)
    let rec without k m : {r : 'a changes | length r <= length m} =
      match m with
      | Empty -> Empty
      | Bound (j, v, earlier) ->
        if same k j then without k earlier else Bound (j, v, without k earlier)

    let[@opaque] rec (congruent @ total) x y m :
        {u : unit | same x y ==> recall x m === recall y m} =
      match m with
      | Empty -> ()
      | Bound (k, _, earlier) ->
        ghost_ (K.transitive x y k; K.transitive y x k);
        congruent x y earlier

    let[@opaque] rec (recall_without @ total) x k m :
        {u : unit | recall x (without k m) === (if same x k then None else recall x m)} =
      match m with
      | Empty -> ()
      | Bound (j, _, earlier) ->
        ghost_ (K.transitive x j k; K.transitive k x j);
        recall_without x k earlier

    let[@opaque] rec (count_without @ total) k m :
        {u : unit | count (without k m) = Bigint.sub (count m) (weight (recall k m))} =
      match m with
      | Empty -> ()
      | Bound (j, _, earlier) ->
        count_without k earlier; congruent k j earlier; recall_without j k earlier

    let[@opaque] rec (count_is_natural @ total) m : {u : unit | count m >= 0Z} =
      match m with
      | Empty -> ()
      | Bound (k, _, earlier) -> count_without k earlier; count_is_natural (without k earlier)
    [@@decreases length m]

    let[@opaque] rec (counts_agree @ total) a b
        (agree : ((x : key) -> {u : unit | recall x a === recall x b}) @ total) :
        {u : unit | count a = count b} =
      match a, b with
      | Empty, Empty -> ()
      | Bound (k, _, _), _ | _, Bound (k, _, _) ->
        agree k; count_without k a; count_without k b;
        counts_agree (without k a) (without k b)
          (fun x -> agree x; recall_without x k a; recall_without x k b)
    [@@decreases Bigint.add (length a) (length b)]

    (** A key that [changes] mentions, and at which two maps differ. *)
    let[@opaque] [@def] rec differing changes a b :
        {r : key option | match r with Some k -> not (recall k a === recall k b) | None -> true}
        @ ghost =
      ghost_ (match changes with
        | Empty -> None
        | Bound (k, _, earlier) ->
          if recall k a === recall k b then differing earlier a b else Some k)

    let[@opaque] rec (differing_finds @ total) x changes a b :
        {u : unit | differing changes a b = None && recall x changes <> None ==>
                    recall x a === recall x b} @ ghost =
      ghost_ (
        differing_def changes a b;
        match changes with
        | Empty -> ()
        | Bound (k, _, earlier) -> congruent x k a; congruent x k b; differing_finds x earlier a b)
  end

  type 'a t = 'a changes

  let empty () : 'a t = Empty
  let add k v m : 'a t = Bound (k, Some v, m)
  let remove k m : 'a t = Bound (k, None, m)
  let find_opt k (m : 'a t) = recall k m
  let mem k m = find_opt k m <> None
  let cardinal (m : 'a t) : {n : Bigint.t | n >= 0Z} = ghost_ (count_is_natural m); count m

  open struct
    let difference a b : key option @ ghost =
      ghost_ (match differing a a b with None -> differing b a b | found -> found)
  end

  (** Whether two maps have the same bindings. Proving it takes no lemma. *)
  let equal (a : 'a t) b : bool @ ghost = ghost_ (difference a b = None)

  module Proof = struct
    (** [None] if the maps are [equal], and otherwise a key at which they differ. *)
    let difference = difference

    let (congruent @ total) x y m : {u : unit | K.equal x y ==> find_opt x m === find_opt y m} =
      congruent x y m

    let (same_binding @ total) k a b :
        {u : unit | equal a b ==> find_opt k a === find_opt k b} @ ghost =
      ghost_ (differing_finds k a a b; differing_finds k b a b)
    [@@auto]

    let (same_cardinal @ total) a b : {u : unit | equal a b ==> cardinal a = cardinal b} @ ghost =
      ghost_ (if equal a b then counts_agree a b (fun x -> same_binding x a b))
    [@@auto]
  end
end
