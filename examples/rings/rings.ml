module P = Ghost_pref
module H = P.Heap

type 'a token = 'a link P.token

let rec (around @ total) (n : 'a node) nodes
    : {u : unit | before n nodes @ from n nodes === nodes
        && from n nodes === if List_spec.member n nodes then n :: after n nodes else []} =
  match nodes with [] -> () | _ :: ns -> around n ns

let rec (row_append @ total) (p : 'a node) xs ys q
    : {u : unit | let left = cells p xs (first ys q) and right = cells (last p xs) ys q in
        cells p (xs @ ys) q === H.union left right && last p (xs @ ys) === last (last p xs) ys
        && separate (xs @ ys) q
           = (separate xs (first ys q) && separate ys q && H.disjoint left right)} =
  match xs with [] -> () | n :: ns -> row_append n ns ys q

(* Only the last node of a row knows what follows it. *)
let rec (row_end @ total) (p : 'a node) n ns q q'
    : {u : unit | let row = cells p (n :: ns) q and z = last n ns in
        separate (n :: ns) q
        ==> separate (n :: ns) q' && H.at row z.next === Some (Some q)
            && cells p (n :: ns) q' === H.put row z.next (Some q')} =
  match ns with [] -> () | m :: ms -> row_end n m ms q q'

(* Any node of a ring can be taken for its head. *)
let (rotation @ total) h (a : 'a node) xs ys
    : {u : unit | match ys with
                  | [] -> true
                  | b :: rest -> is_ring h a (xs @ ys) = is_ring h b (rest @ a :: xs)} =
  match ys with
  | [] -> ()
  | b :: rest -> row_append (last b rest) (a :: xs) ys a; row_append (last a xs) ys (a :: xs) b

let follow p
    (t : {t : 'a token | match H.at (P.own t) p with Some (Some _) -> true | _ -> false}
         @ local read ghost)
    : {n : 'a node | H.at (P.own t) p === Some (Some n)} =
  Option.get (P.read p t)
[@@terminates]

let link a b (t : {t : 'a token | H.mem (P.own t) a.next && H.mem (P.own t) b.prev} @ unique ghost)
    : {u : 'a token | P.own u === H.put (H.put (P.own t) a.next (Some b)) b.prev (Some a)}
      @ unique ghost =
  P.write b.prev (Some a) (P.write a.next (Some b) t)
[@@terminates]

let create item =
  let prev = P.alloc None (P.empty ()) in
  let next = P.alloc None prev.state in
  let head = { item; prev = prev.value; next = next.value } in
  { head; nodes = []; token = link head head next.state }

let prev r n =
  let xs = ghost_ (around n r.nodes; r.head :: before n r.nodes) in
  ghost_ (row_append (last r.head r.nodes) xs (from n r.nodes) r.head);
  follow n.prev r.token

let next r n =
  let xs = ghost_ (around n r.nodes; r.head :: before n r.nodes) in
  ghost_ (row_append (last r.head r.nodes) xs (from n r.nodes) r.head);
  follow n.next r.token

(* Two rings become one when their heads trade predecessors. *)
let append (r : 'a t @ unique) (s : 'a t @ unique)
    : {u : 'a t | u.head === r.head && u.nodes === r.nodes @ s.head :: s.nodes} @ unique =
  let a = r.head and b = s.head in
  let y = follow a.prev (borrow_ r.token) and z = follow b.prev (borrow_ s.token) in
  ghost_ (row_append z (a :: r.nodes) (b :: s.nodes) a);
  ghost_ (row_end y a r.nodes a b; row_end z b s.nodes b a);
  let token = link y b (link z a (P.join r.token s.token)) in
  { head = a; nodes = ghost_ (r.nodes @ b :: s.nodes); token }
[@@terminates]

(* The same trade makes two rings of one. *)
let sever (xs @ ghost) b (ys @ ghost) (r : {r : 'a t | r.nodes === xs @ b :: ys} @ unique)
    : {p : 'a t * 'a t | let r', s = p in
        r'.head === r.head && r'.nodes === xs && s.head === b && s.nodes === ys} @ unique =
  let a = r.head in
  ghost_ (row_append (last b ys) (a :: xs) (b :: ys) a);
  let z = follow a.prev (borrow_ r.token) and y = follow b.prev (borrow_ r.token) in
  ghost_ (row_end z a xs b a; row_end y b ys a b);
  let parts = P.split (ghost_ (cells z (a :: xs) b)) r.token in
  let left = { head = a; nodes = xs; token = link y a parts.left } in
  (left, { head = b; nodes = ys; token = link z b parts.right })
[@@terminates]

(* An edit takes place at the head, so it first moves the head there, which writes nothing. *)
let rotate (xs @ ghost) (ys @ ghost) head
    (r : {r : 'a t | r.nodes === xs @ ys && head === first ys r.head} @ unique)
    : {s : 'a t | s.head :: s.nodes === ys @ r.head :: xs} @ unique =
  ghost_ (rotation (P.own (borrow_ r.token)) r.head xs ys);
  { head; nodes = ghost_ (List.tl (ys @ r.head :: xs)); token = r.token }

let rotate_back (xs @ ghost) (ys @ ghost) head
    (s : {s : 'a t | s.head :: s.nodes === ys @ head :: xs} @ unique)
    : {r : 'a t | r.head === head && r.nodes === xs @ ys} @ unique =
  ghost_ (rotation (P.own (borrow_ s.token)) head xs ys);
  { head; nodes = ghost_ (xs @ ys); token = s.token }

let paste (r : 'a t @ unique) (at : {n : 'a node | is_place n r.head r.nodes})
    (added : 'a t @ unique)
    : {s : 'a t | s.head === r.head && s.nodes === inserted (added.head :: added.nodes) at r.nodes}
      @ unique =
  let head = r.head in
  let xs = ghost_ (around at r.nodes; before at r.nodes) and ys = ghost_ (from at r.nodes) in
  let longer = ghost_ (xs @ added.head :: added.nodes) in
  rotate_back longer ys head (append (rotate xs ys at r) added)
[@@terminates]

let cut (r : 'a t @ unique) n (past : {p : 'a node | is_range n p r})
    : {p : 'a t * 'a t | let rest, taken = p in
        rest.head === r.head && rest.nodes === outside n past r.nodes
        && taken.head :: taken.nodes === range n past r.nodes} @ unique =
  let head = r.head in
  let xs = ghost_ (around n r.nodes; before n r.nodes) and later = ghost_ (after n r.nodes) in
  let ys = ghost_ (around past later; before past later) and zs = ghost_ (from past later) in
  let turned = rotate xs (ghost_ (n :: later)) n r in
  let taken, rest = sever ys past (ghost_ (List.tl (zs @ head :: xs))) turned in
  (rotate_back xs zs head rest, taken)
[@@terminates]

let insert r at item =
  let alone = create item in
  let node = alone.head in
  { ring = paste r at alone; node }

let remove r n =
  let past = next (borrow_ r) n in
  cut r n past

let splice r n past s at =
  let rest, taken = cut r n past in
  (rest, paste s at taken)

let move r n past at =
  let rest, taken = cut r n past in
  paste rest at taken

(* Swaps the links of each node from [n] on. The [frame] is the cells of the head. *)
let rec turn head (frame @ ghost) (todo @ ghost) (turned @ ghost)
    (n : {n : 'a node | n === first todo head})
    (t : {t : 'a token |
       let ahead = cells (first turned head) todo head and behind = cells n turned head in
       P.own t === H.union frame (H.union ahead behind) && H.mem frame head.next
       && separate todo head && separate turned head
       && H.disjoint ahead behind && H.disjoint frame (H.union ahead behind)} @ unique ghost)
    : {u : 'a token | let all = List.rev_append todo turned in
       P.own u === H.union frame (cells head all head)
       && separate all head && H.disjoint frame (cells head all head)
       && first all head === last (first turned head) todo && last head all === last n turned}
      @ unique ghost =
  if Pref.equal n.next head.next then t
  else
    let p = follow n.prev (borrow_ t) and q = follow n.next (borrow_ t) in
    let t = P.write n.prev (Some q) (P.write n.next (Some p) t) in
    turn head frame (ghost_ (List.tl todo)) (ghost_ (n :: turned)) q t
[@@decreases List.size todo] [@@cost Bigint.(20Z * List.size todo + 1Z)]

let reverse r =
  let head = r.head in
  let p = follow head.prev (borrow_ r.token) and q = follow head.next (borrow_ r.token) in
  let t = P.write head.prev (Some q) (P.write head.next (Some p) r.token) in
  let token = turn head (ghost_ (cells q [head] p)) r.nodes [] q t in
  { head; nodes = ghost_ (List.rev r.nodes); token }

(* The heap holds a row apart from the head's cells, so a walk along it knows when to stop. *)
let has_row h p nodes head =
  ghost_ (let row = cells p nodes head in
          separate nodes head && H.restrict h row === row && not (H.mem row head.next))

let rec walk head (p @ ghost) (todo @ ghost) (n : {n : 'a node | n === first todo head})
    (t : {t : 'a token | has_row (P.own t) p todo head} @ local read ghost)
    : {ns : 'a node list | ns === todo} =
  if Pref.equal n.next head.next then []
  else n :: walk head n (ghost_ (List.tl todo)) (follow n.next t) t
[@@decreases List.size todo] [@@cost Bigint.(20Z * List.size todo + 1Z)]

let to_list r = walk r.head r.head r.nodes (follow r.head.next r.token) r.token
