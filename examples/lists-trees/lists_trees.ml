module P = Ghost_pref
module H = P.Heap

(* A walk only borrows its token, so it cannot split off the part that it has left to do. *)
let has part (t @ local immutable) = ghost_ (H.restrict (P.own t) part === part)

module Linked_list = struct
  let empty () = { nodes = []; head = None; token = P.empty () }

  (* The rest of a list, and the cell of its first node. *)
  type 'a detached = { rest : 'a t; cell : 'a node option P.token @@ ghost }

  let detach (n : 'a node) (l : {l : 'a t | l.head === Some n} @ unique)
      : {d : 'a detached | l.nodes === n :: d.rest.nodes
                           && P.own d.cell === H.put (H.empty ()) n.next d.rest.head} @ unique =
    let head = P.read n.next (borrow_ l.token) in
    let nodes = ghost_ (List.tl l.nodes) in
    let parts = P.split (ghost_ (cells nodes)) l.token in
    { rest = { nodes; head; token = parts.left }; cell = parts.right }
  [@@terminates]

  let attach (n : 'a node) (l : 'a t @ unique)
      (cell : {t : 'a node option P.token |
                 H.same_domain (P.own t) (H.put (H.empty ()) n.next None)} @ unique ghost)
      : {r : 'a t | r.nodes === n :: l.nodes} @ unique =
    let token = P.write n.next l.head (P.join cell l.token) in
    { nodes = ghost_ (n :: l.nodes); head = Some n; token }
  [@@terminates]

  let rec insert i item l =
    match l.head with
    | Some n when i > 0 ->
      let { rest; cell } = detach n l in
      attach n (insert (i - 1) item rest) cell
    | _ ->
      let fresh = P.alloc None (P.empty ()) in
      attach { item; next = fresh.value } l fresh.state

  let rec remove i l =
    match l.head with
    | None -> l
    | Some n ->
      let { rest; cell } = detach n l in
      if i = 0 then rest else attach n (remove (i - 1) rest) cell

  let rec reverse_onto (l : 'a t @ unique) (turned : 'a t @ unique)
      : {r : 'a t | r.nodes === List.rev_append l.nodes turned.nodes} @ unique =
    match l.head with
    | None -> turned
    | Some n ->
      let { rest; cell } = detach n l in
      reverse_onto rest (attach n turned cell)
  [@@decreases List.size l.nodes] [@@cost Bigint.(20Z * List.size l.nodes)]

  let reverse l = reverse_onto l (empty ())

  let rec walk (nodes : 'a node list @ ghost) (head : {h : 'a node option | h === first nodes})
      (t : {t : 'a node option P.token | separate nodes && has (cells nodes) t} @ local read ghost)
      : {xs : 'a list | xs === items nodes} =
    match head with
    | None -> []
    | Some n -> n.item :: walk (ghost_ (List.tl nodes)) (P.read n.next t) t
  [@@decreases List.size nodes] [@@terminates]

  let to_list l = walk l.nodes l.head l.token
end

module Tree = struct
  let leaf () = { shape = Leaf; root = None; token = P.empty () }

  let links (n : 'a node) = ghost_ (H.put (H.put (H.empty ()) n.left None) n.right None)
  let sides (shape : 'a shape) = match shape with Leaf -> (Leaf, Leaf) | Branch (l, _, r) -> (l, r)

  let attach (l : 'a t @ unique) (n : {n : 'a node | not (n.left === n.right)}) (r : 'a t @ unique)
      (own : {t : 'a node option P.token | H.same_domain (P.own t) (links n)} @ unique ghost)
      : {t : 'a t | t.shape === Branch (l.shape, n, r.shape)} @ unique =
    let token = P.join own (P.join l.token r.token) in
    let token = P.write n.right r.root (P.write n.left l.root token) in
    { shape = ghost_ (Branch (l.shape, n, r.shape)); root = Some n; token }
  [@@terminates]

  let branch l item r =
    let left = P.alloc None (P.empty ()) in
    let right = P.alloc None left.state in
    attach l { item; left = left.value; right = right.value } r right.state

  let rec mirror t =
    match t.root with
    | None -> t
    | Some n ->
      let left = P.read n.left (borrow_ t.token) and right = P.read n.right (borrow_ t.token) in
      let l = ghost_ (fst (sides t.shape)) and r = ghost_ (snd (sides t.shape)) in
      let own = P.split (links n) t.token in
      let below = P.split (ghost_ (cells l)) own.right in
      let left = mirror { shape = l; root = left; token = below.left } in
      let right = mirror { shape = r; root = right; token = below.right } in
      attach right n left own.left
  [@@decreases size t.shape]

  let rec walk (shape : 'a shape @ ghost) (root : {n : 'a node option | n === top shape})
      (t : {t : 'a node option P.token | separate shape && has (cells shape) t} @ local read ghost)
      (later : 'a list) : {xs : 'a list | xs === in_order shape @ later} =
    match root with
    | None -> later
    | Some n ->
      let later = walk (ghost_ (snd (sides shape))) (P.read n.right t) t later in
      walk (ghost_ (fst (sides shape))) (P.read n.left t) t (n.item :: later)
  [@@decreases size shape] [@@terminates]

  let to_list t = walk t.shape t.root t.token []
end
