(** Linked lists and trees whose links are changed in place.

    Each has a ghost model made of its nodes, and a token that owns exactly their link cells. So an
    operation touches no other memory, and a result with the same nodes is no copy. *)

module P = Ghost_pref
module H = P.Heap

module Linked_list : sig
  type 'a node = { item : 'a; next : 'a node option P.t }

  let first (nodes : 'a node list) = match nodes with [] -> None | node :: _ -> Some node
  let rec items (nodes : 'a node list) = match nodes with [] -> [] | n :: ns -> n.item :: items ns

  let rec cells (nodes : 'a node list) : 'a node option P.heap @ ghost =
    ghost_ (match nodes with [] -> H.empty () | n :: ns -> H.put (cells ns) n.next (first ns))

  (** No two nodes share a cell. *)
  let rec separate (nodes : 'a node list) : bool @ ghost =
    ghost_ (match nodes with [] -> true | n :: ns -> not (H.mem (cells ns) n.next) && separate ns)

  type 'a t = {
    nodes : 'a node list @@ ghost global;
    head : {h : 'a node option | h === first nodes} @@ global;
    token : {t : 'a node option P.token | P.own t === cells nodes && separate nodes} @@ ghost;
  }

  val empty : unit -> {r : 'a t | r.nodes = []} @ unique @@ total

  (** Adds a node after the first [i], or at the end if there are fewer. *)
  val insert : (i : {i : int | i >= 0}) -> (x : 'a) -> (l : 'a t) @ unique ->
    {r : 'a t | items r.nodes === List.take i (items l.nodes) @ x :: List.drop i (items l.nodes)}
    @ unique
  [@@cost Bigint.(20Z * of_int i + 20Z)] [@@raises nothing]

  (** Unlinks the node after the first [i], if there is one. *)
  val remove : (i : {i : int | i >= 0}) -> (l : 'a t) @ unique ->
    {r : 'a t | r.nodes === List.take i l.nodes @ List.drop 1 (List.drop i l.nodes)} @ unique
  [@@cost Bigint.(20Z * of_int i + 20Z)] [@@raises nothing]

  val reverse : (l : 'a t) @ unique -> {r : 'a t | r.nodes === List.rev l.nodes} @ unique
  [@@cost Bigint.(20Z * List.size l.nodes + 20Z)] [@@raises nothing]

  val to_list : (l : 'a t) @ local read -> {xs : 'a list | xs === items l.nodes}
  [@@terminates] [@@raises nothing]
end

module Tree : sig
  type 'a node = { item : 'a; left : 'a node option P.t; right : 'a node option P.t }
  type 'a shape = Leaf | Branch of 'a shape * 'a node * 'a shape

  let top (shape : 'a shape) = match shape with Leaf -> None | Branch (_, n, _) -> Some n

  let rec size (shape : 'a shape) : {n : Bigint.t | n >= 0Z} =
    match shape with Leaf -> 0Z | Branch (l, _, r) -> Bigint.(size l + 1Z + size r)

  let rec mirrored (shape : 'a shape) =
    match shape with Leaf -> Leaf | Branch (l, n, r) -> Branch (mirrored r, n, mirrored l)

  let rec in_order (shape : 'a shape) =
    match shape with Leaf -> [] | Branch (l, n, r) -> in_order l @ n.item :: in_order r

  let rec cells (shape : 'a shape) : 'a node option P.heap @ ghost =
    ghost_ (match shape with
      | Leaf -> H.empty ()
      | Branch (l, n, r) ->
        H.put (H.put (H.union (cells l) (cells r)) n.left (top l)) n.right (top r))

  (** No cell occurs twice. *)
  let rec separate (shape : 'a shape) : bool @ ghost =
    ghost_ (match shape with
      | Leaf -> true
      | Branch (l, n, r) ->
        let below = H.union (cells l) (cells r) in
        separate l && separate r && H.disjoint (cells l) (cells r)
        && not (H.mem below n.left || H.mem below n.right || n.left === n.right))

  type 'a t = {
    shape : 'a shape @@ ghost global;
    root : {n : 'a node option | n === top shape} @@ global;
    token : {t : 'a node option P.token | P.own t === cells shape && separate shape} @@ ghost;
  }

  val leaf : unit -> {t : 'a t | t.shape = Leaf} @ unique @@ total

  val branch : (l : 'a t) @ unique -> (x : 'a) -> (r : 'a t) @ unique ->
    {t : 'a t | match t.root with
                | Some n -> n.item === x && t.shape === Branch (l.shape, n, r.shape)
                | None -> false} @ unique
  [@@cost 20Z] [@@raises nothing]

  val mirror : (t : 'a t) @ unique -> {r : 'a t | r.shape === mirrored t.shape} @ unique
  [@@cost Bigint.(20Z * size t.shape + 1Z)] [@@raises nothing]

  val to_list : (t : 'a t) @ local read -> {xs : 'a list | xs === in_order t.shape}
  [@@terminates] [@@raises nothing]
end
