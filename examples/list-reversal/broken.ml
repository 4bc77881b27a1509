(* The same, but each node is made to point at itself. The report gives a list that shows it. *)

module P = Ghost_pref
module H = P.Heap

type link = Nil | Node of node
and node = { item : int; next : link P.t }

(* A list is modelled by its nodes, in order. *)
let first (nodes : node list) = match nodes with [] -> Nil | node :: _ -> Node node

let rec cells (nodes : node list) : link P.heap @ ghost =
  ghost_ (match nodes with [] -> H.empty () | node :: rest -> H.put (cells rest) node.next (first rest))

let rec distinct (nodes : node list) : bool @ ghost =
  ghost_ (match nodes with [] -> true | node :: rest -> not (H.mem (cells rest) node.next) && distinct rest)

(* The heap has the cells of the list, and apart from them the frame. *)
let holds (heap : link P.heap) (nodes : node list) (frame : link P.heap) =
  ghost_ (distinct nodes && H.disjoint (cells nodes) frame && heap === H.union (cells nodes) frame)

(* expect: refuted *)
let rec onto (todo : node list @ ghost) (turned : node list @ ghost) (frame : link P.heap @ ghost)
    (from : {l : link | l === first todo}) (back : {l : link | l === first turned})
    (t : {t : link P.token | holds (P.own t) todo (H.union (cells turned) frame)
                             && distinct turned && H.disjoint (cells turned) frame} @ unique ghost)
    : {r : (link, link) P.step |
        r.value === first (List.rev_append todo turned) && holds (P.own r.state) (List.rev_append todo turned) frame} @ unique =
  match from with
  | Nil -> { value = back; state = t }
  | Node node ->
    let next = P.read node.next (borrow_ t) in
    onto (ghost_ (List.tl todo)) (ghost_ (node :: turned)) frame next from (P.write node.next from t)
