(** Circular doubly linked lists, edited in constant time through their nodes.

    A ring's token owns exactly the link cells of its nodes, so an edit touches no other memory. *)

module P = Ghost_pref
module H = P.Heap

type 'a node = { item : 'a; prev : 'a link P.t; next : 'a link P.t }
and 'a link = 'a node option

let first (nodes : 'a node list) (q : 'a node) = match nodes with [] -> q | n :: _ -> n
let rec last (p : 'a node) (nodes : 'a node list) = match nodes with [] -> p | n :: ns -> last n ns

(** The links of [nodes], as they stand in a row between [p] and [q]. *)
let rec cells (p : 'a node) (nodes : 'a node list) (q : 'a node) : 'a link P.heap @ ghost =
  ghost_ (match nodes with
    | [] -> H.empty ()
    | n :: ns -> H.put (H.put (cells n ns q) n.prev (Some p)) n.next (Some (first ns q)))

(** No cell occurs twice. *)
let rec separate (nodes : 'a node list) (q : 'a node) : bool @ ghost =
  ghost_ (match nodes with
    | [] -> true
    | n :: ns ->
      let rest = cells n ns q in
      separate ns q && not (H.mem rest n.prev || H.mem rest n.next || n.prev === n.next))

let is_ring (h : 'a link P.heap) (head : 'a node) (nodes : 'a node list) =
  ghost_ (h === cells (last head nodes) (head :: nodes) head && separate (head :: nodes) head)

(** The [head] is the sentinel, and [nodes] follow it. *)
type 'a t = {
  head : 'a node @@ global;
  nodes : 'a node list @@ ghost global;
  token : {t : 'a link P.token | is_ring (P.own t) head nodes} @@ ghost;
}

(** {1 Places}
    A place lies just before a node. That of the sentinel is the end. *)

let is_place (n : 'a node) (head : 'a node) (nodes : 'a node list) =
  ghost_ (n === head || List_spec.member n nodes)

let rec before (n : 'a node) (nodes : 'a node list) : 'a node list @ ghost =
  ghost_ (match nodes with m :: ms when not (m === n) -> m :: before n ms | _ -> [])

let rec from (n : 'a node) (nodes : 'a node list) : 'a node list @ ghost =
  ghost_ (match nodes with m :: ms when not (m === n) -> from n ms | _ -> nodes)

let after n nodes = ghost_ (match from n nodes with [] -> [] | _ :: later -> later)
let inserted added at nodes = ghost_ (before at nodes @ added @ from at nodes)

(** A range starts with [n], and stops short of [past]. *)
let is_range n past (r : 'a t) =
  ghost_ (List_spec.member n r.nodes && is_place past r.head (after n r.nodes))

let range n past nodes = ghost_ (n :: before past (after n nodes))
let outside n past nodes = ghost_ (before n nodes @ from past (after n nodes))

(** {1 Operations} *)

val create : (x : 'a) -> {r : 'a t | r.head.item === x && r.nodes = []} @ unique
[@@cost 10Z] [@@raises nothing]

val prev : (r : 'a t) @ local read -> (n : {n : 'a node | is_place n r.head r.nodes}) ->
  {m : 'a node | m === last r.head (before n r.nodes)}
[@@cost 10Z] [@@raises nothing]

val next : (r : 'a t) @ local read -> (n : {n : 'a node | is_place n r.head r.nodes}) ->
  {m : 'a node | let later = if List_spec.member n r.nodes then after n r.nodes else r.nodes in
                 m === first later r.head}
[@@cost 10Z] [@@raises nothing]

type 'a grown = { ring : 'a t; node : 'a node @@ global }

val insert : (r : 'a t) @ unique -> (at : {n : 'a node | is_place n r.head r.nodes}) -> (x : 'a) ->
  {g : 'a grown | g.node.item === x && g.ring.head === r.head
                  && g.ring.nodes === inserted [g.node] at r.nodes} @ unique
[@@cost 50Z] [@@raises nothing]

(** Gives what is left, and [n] linked to itself. *)
val remove : (r : 'a t) @ unique -> (n : {n : 'a node | List_spec.member n r.nodes}) ->
  {p : 'a t * 'a t | let rest, alone = p in
    rest.head === r.head && rest.nodes === before n r.nodes @ after n r.nodes
    && alone.head === n && alone.nodes = []} @ unique
[@@cost 50Z] [@@raises nothing]

(** Moves a range of [r] to a place in [s]. *)
val splice : (r : 'a t) @ unique -> (n : 'a node) -> (past : {p : 'a node | is_range n p r}) ->
  (s : 'a t) @ unique -> (at : {m : 'a node | is_place m s.head s.nodes}) ->
  {p : 'a t * 'a t | let source, target = p in
    source.head === r.head && source.nodes === outside n past r.nodes
    && target.head === s.head && target.nodes === inserted (range n past r.nodes) at s.nodes}
  @ unique
[@@cost 100Z] [@@raises nothing]

(** Moves a range to another place in the same ring. *)
val move : (r : 'a t) @ unique -> (n : 'a node) -> (past : {p : 'a node | is_range n p r}) ->
  (at : {m : 'a node | is_place m r.head (outside n past r.nodes)}) ->
  {s : 'a t | s.head === r.head
              && s.nodes === inserted (range n past r.nodes) at (outside n past r.nodes)} @ unique
[@@cost 100Z] [@@raises nothing]

val reverse : (r : 'a t) @ unique ->
  {s : 'a t | s.head === r.head && s.nodes === List.rev r.nodes} @ unique
[@@cost Bigint.(20Z * List.size r.nodes + 20Z)] [@@raises nothing]

val to_list : (r : 'a t) @ local read -> {ns : 'a node list | ns === r.nodes}
[@@cost Bigint.(20Z * List.size r.nodes + 20Z)] [@@raises nothing]
