(* Reverses a linked list in place. The proof is the contract of the loop, and no lemma. *)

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
    onto (ghost_ (List.tl todo)) (ghost_ (node :: turned)) frame next from (P.write node.next back t)

let reverse (nodes : node list @ ghost) (frame : link P.heap @ ghost) (list : {l : link | l === first nodes})
    (t : {t : link P.token | holds (P.own t) nodes frame} @ unique ghost)
    : {r : (link, link) P.step | r.value === first (List.rev nodes) && holds (P.own r.state) (List.rev nodes) frame} @ unique =
  onto nodes [] frame list Nil t

let rec print (nodes : node list @ ghost) (frame : link P.heap @ ghost) (list : {l : link | l === first nodes})
    (t : {t : link P.token | holds (P.own t) nodes frame} @ local read ghost) : unit =
  match list with
  | Nil -> print_newline ()
  | Node node ->
    print_int node.item;
    let next = P.read node.next t in
    print (ghost_ (List.tl nodes)) (ghost_ (H.put frame node.next next)) next t

let () =
  let c = P.alloc Nil (P.empty ()) in
  let three = { item = 3; next = c.value } in
  let b = P.alloc (Node three) c.state in
  let two = { item = 2; next = b.value } in
  let a = P.alloc (Node two) b.state in
  let one = { item = 1; next = a.value } in
  let reversed = reverse [one; two; three] (H.empty ()) (Node one) a.state in
  print [three; two; one] (H.empty ()) reversed.value (borrow_ reversed.state)
