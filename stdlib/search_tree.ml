(** The balanced trees behind [Set] and [Map]. [Search_tree_laws] proves what they do.

    The operations are opaque, so that no proof about a set spends its budget on them. *)

(** The last field is the height. Those of two siblings differ by at most 2. *)
type ('k, 'v) t = Empty | Node of ('k, 'v) t * 'k * 'v * ('k, 'v) t * int

(** {1 Building, with no comparison} *)

let height t = match t with Empty -> 0 | Node (_, _, _, _, h) -> h
let[@opaque] height_over l r = 1 + max (height l) (height r)
let[@opaque] exceeds margin a b = height a > height b + margin
let node l k v r = Node (l, k, v, r, height_over l r)

(** A [node] whose sides may differ in height by 3. *)
let[@opaque] [@def] balance l k v r =
  match l, r with
  | Node (a, lk, lv, inner, _), _ when exceeds 2 l r ->
    (match inner with
     | Node (b, ik, iv, c, _) when exceeds 0 inner a -> node (node a lk lv b) ik iv (node c k v r)
     | _ -> node a lk lv (node inner k v r))
  | _, Node (inner, rk, rv, c, _) when exceeds 2 r l ->
    (match inner with
     | Node (a, ik, iv, b, _) when exceeds 0 inner c -> node (node l k v a) ik iv (node b rk rv c)
     | _ -> node (node l k v inner) rk rv c)
  | _ -> node l k v r

let[@opaque] [@def] rec join_into_right l k v r =
  match r with
  | Node (a, rk, rv, b, _) when exceeds 2 r l -> balance (join_into_right l k v a) rk rv b
  | _ -> node l k v r

(** A [node] whose sides may have any heights. *)
let[@opaque] [@def] rec join l k v r =
  match l with
  | Node (a, lk, lv, b, _) when exceeds 2 l r -> balance a lk lv (join b k v r)
  | _ -> join_into_right l k v r

(** The first binding of [node l k v r], and the rest of it. *)
let[@opaque] [@def] rec take_first l k v r =
  match l with
  | Empty -> k, v, r
  | Node (a, lk, lv, b, _) ->
    let first, value, rest = take_first a lk lv b in
    first, value, balance rest k v r

let[@opaque] [@def] concat l r =
  match r with
  | Empty -> l
  | Node (a, k, v, b, _) -> let k, v, rest = take_first a k v b in join l k v rest

(** Drops the keys that are bound to [None]. *)
let[@opaque] [@def] rec prune t =
  match t with
  | Empty -> Empty
  | Node (l, k, Some v, r, _) -> join (prune l) k v (prune r)
  | Node (l, _, None, r, _) -> concat (prune l) (prune r)

let rec keys t =
  match t with Empty -> Empty | Node (l, k, _, r, h) -> Node (keys l, k, (), keys r, h)

let[@opaque] rec mapi f (t : ('k, 'a) t) : {r : ('k, 'b) t | keys r === keys t} =
  match t with
  | Empty -> Empty
  | Node (l, k, v, r, h) ->
    let l = mapi f l in
    let v = f k v in
    Node (l, k, v, mapi f r, h)

(** {1 Building by comparison} *)

let[@opaque] [@def] rec add order key value t =
  match t with
  | Empty -> Node (Empty, key, value, Empty, 1)
  | Node (l, k, v, r, h) ->
    let sign = order key k in
    if sign = 0 then Node (l, key, value, r, h)
    else if sign < 0 then balance (add order key value l) k v r
    else balance l k v (add order key value r)

let[@opaque] [@def] rec remove order key t =
  match t with
  | Empty -> Empty
  | Node (l, k, v, r, _) ->
    let sign = order key k in
    if sign = 0 then concat l r
    else if sign < 0 then balance (remove order key l) k v r
    else balance l k v (remove order key r)

(** What lies before, at and after a key. *)
let[@opaque] [@def] rec split order key t =
  match t with
  | Empty -> Empty, None, Empty
  | Node (l, k, v, r, _) ->
    let sign = order key k in
    if sign = 0 then l, Some v, r
    else if sign < 0 then let a, found, b = split order key l in a, found, join b k v r
    else let a, found, b = split order key r in join l k v a, found, b

(** Which keys of two trees to keep, by where they occur. *)
type keep = { first_only : bool; both : bool; second_only : bool }

let union = { first_only = true; both = true; second_only = true }
let inter = { first_only = false; both = true; second_only = false }
let diff = { first_only = true; both = false; second_only = false }
let unshared = { first_only = true; both = false; second_only = true }

(** What [combine] binds a key to, given what each tree binds it to. *)
let kept keep first second =
  match first, second with
  | None, _ -> if keep.second_only then second else None
  | _, None -> if keep.first_only then first else None
  | _ -> if keep.both then first else None

(** A key of both trees keeps its binding in the first. *)
let[@opaque] [@def] rec combine order keep first second =
  match first, second with
  | Empty, _ -> if keep.second_only then second else Empty
  | _, Empty -> if keep.first_only then first else Empty
  | Node (l, k, v, r, _), _ ->
    let a, found, b = split order k second in
    let l = combine order keep l a and r = combine order keep r b in
    if (if found = None then keep.first_only else keep.both) then join l k v r else concat l r

(** {1 Searches} *)

let is_empty t = match t with Empty -> true | Node _ -> false

(** The binding of a key, with the key as the tree holds it. *)
let[@opaque] [@def] rec binding order key t =
  match t with
  | Empty -> None
  | Node (l, k, v, r, _) ->
    let sign = order key k in
    if sign = 0 then Some (k, v) else if sign < 0 then binding order key l else binding order key r

let find order key t = match binding order key t with Some (_, v) -> Some v | None -> None

(** The first binding whose key passes, or else [best]. Every later key must pass too. *)
let[@opaque] rec first passes best t =
  match t with
  | Empty -> best
  | Node (l, k, v, r, _) -> if passes k then first passes (Some (k, v)) l else first passes best r

let[@opaque] rec last passes best t =
  match t with
  | Empty -> best
  | Node (l, k, v, r, _) -> if passes k then last passes (Some (k, v)) r else last passes best l

let required found = match found with Some x -> x | None -> raise Not_found

(** {1 Walks, in increasing order} *)

let[@opaque] rec fold f t acc =
  match t with Empty -> acc | Node (l, k, v, r, _) -> fold f r (f k v (fold f l acc))

let[@opaque] rec exists p t =
  match t with Empty -> false | Node (l, k, v, r, _) -> exists p l || p k v || exists p r

let cardinal t = fold (fun _ _ n -> n + 1) t 0

(** The bindings, each as [item] shows it, and then [rest]. *)
let[@opaque] rec to_list item t rest =
  match t with
  | Empty -> rest
  | Node (l, k, v, r, _) -> to_list item l (item k v :: to_list item r rest)

let no_more () = Seq_node.Nil

(** The first keys are left out, for as long as they fail the test. *)
let[@opaque] rec to_seq passes item t rest () =
  match t with
  | Empty -> rest ()
  | Node (l, k, v, r, _) when passes k ->
    let later () = to_seq passes item r rest () in
    to_seq passes item l (fun () -> Seq_node.Cons (item k v, later)) ()
  | Node (_, _, _, r, _) -> to_seq passes item r rest ()

let[@opaque] rec to_rev_seq item t rest () =
  match t with
  | Empty -> rest ()
  | Node (l, k, v, r, _) ->
    let later () = to_rev_seq item l rest () in
    to_rev_seq item r (fun () -> Seq_node.Cons (item k v, later)) ()

let rec fold_seq f acc items =
  match items () with Seq_node.Nil -> acc | Seq_node.Cons (x, rest) -> fold_seq f (f acc x) rest
