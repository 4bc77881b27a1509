(** What the operations of [Search_tree] do, under a total order.

    Each law is about the view of a tree from one key [x]. A tree is ordered if it looks so from
    every key, which lets each proof follow the recursion of its operation, with [x] held fixed. *)

open Search_tree

type 'k order = {
  compare : 'k -> 'k -> int @@ total;
  laws : (x : 'k) -> (y : 'k) -> (z : 'k) ->
    {u : unit | (compare x y < 0) = (compare y x > 0) && (compare x y = 0) = (compare y x = 0)
                && (compare x y <= 0 && compare y z <= 0 ==> compare x z <= 0)} @@ ghost total;
}

(** Transitivity, in both directions, and strict if either step is. *)
let[@opaque] (triangle @ total) o x a b :
    {u : unit | let xa = o.compare x a and ab = o.compare a b and xb = o.compare x b in
                (xa <= 0 && ab <= 0 ==> xb <= 0 && (xb = 0) = (xa = 0 && ab = 0))
                && (xa >= 0 && ab >= 0 ==> xb >= 0 && (xb = 0) = (xa = 0 && ab = 0))} =
  ghost_ (o.laws x a b; o.laws x b a; o.laws a x b; o.laws a b x; o.laws b x a; o.laws b a x);
  ()

(** {1 Views} *)

type 'v view = {
  after : bool;  (** [x] comes after every key. *)
  before : bool;  (** [x] comes before every key. *)
  ordered : bool;  (** The keys below [x] come first, then at most one like it, then the others. *)
  found : 'v option;  (** The value of the first key like [x]. *)
}

(** The view of a node. This is associative, so no rotation changes a view. *)
let beside l sign v r =
  { after = l.after && sign > 0 && r.after;
    before = l.before && sign < 0 && r.before;
    ordered = l.ordered && r.ordered && (sign < 0 || l.after) && (sign > 0 || r.before);
    found = if l.found <> None then l.found else if sign = 0 then Some v else r.found }

let rec view o x t : {w : 'v view | w.after || w.before ==> w.ordered && w.found = None} =
  match t with
  | Empty -> { after = true; before = true; ordered = true; found = None }
  | Node (l, k, v, r, _) -> beside (view o x l) (o.compare x k) v (view o x r)

let joined o x l k v r = beside (view o x l) (o.compare x k) v (view o x r)

(** What holds of an ordered selection from the keys of [whole]. *)
let within part whole =
  part.ordered && (part.after || not whole.after) && (part.before || not whole.before)

(** {1 Building, with no comparison} *)

let[@opaque] (balance_law @ total) o x l k v r :
    {u : unit | view o x (balance l k v r) === joined o x l k v r} =
  balance_def l k v r

let[@opaque] rec (join_into_right_law @ total) o x l k v r :
    {u : unit | view o x (join_into_right l k v r) === joined o x l k v r} =
  join_into_right_def l k v r;
  match r with
  | Empty -> ()
  | Node (a, rk, rv, b, _) ->
    join_into_right_law o x l k v a;
    balance_law o x (join_into_right l k v a) rk rv b

let[@opaque] rec (join_law @ total) o x l k v r :
    {u : unit | view o x (join l k v r) === joined o x l k v r} =
  join_def l k v r;
  join_into_right_law o x l k v r;
  match l with
  | Empty -> ()
  | Node (a, lk, lv, b, _) -> join_law o x b k v r; balance_law o x a lk lv (join b k v r)

let[@opaque] rec (take_first_law @ total) o x l k v r :
    {u : unit | let key, value, rest = take_first l k v r in
                joined o x Empty key value rest === joined o x l k v r} =
  take_first_def l k v r;
  match l with
  | Empty -> ()
  | Node (a, lk, lv, b, _) ->
    let _, _, rest = take_first a lk lv b in
    take_first_law o x a lk lv b;
    balance_law o x rest k v r

let[@opaque] (concat_law @ total) o x l r :
    {u : unit | let a = view o x l and b = view o x r in
                a.ordered && b.ordered && (a.after || b.before) ==>
                view o x (concat l r) ===
                { after = a.after && b.after; before = a.before && b.before; ordered = true;
                  found = if a.after then b.found else a.found }} =
  concat_def l r;
  match r with
  | Empty -> ()
  | Node (a, k, v, b, _) ->
    let key, value, rest = take_first a k v b in
    take_first_law o x a k v b;
    join_law o x l key value rest

let[@opaque] rec (prune_law @ total) o x t :
    {u : unit | (view o x t).ordered ==> within (view o x (prune t)) (view o x t)} =
  prune_def t;
  match t with
  | Empty -> ()
  | Node (l, k, kept, r, _) ->
    prune_law o x l;
    prune_law o x r;
    match kept with
    | Some v -> join_law o x (prune l) k v (prune r)
    | None -> concat_law o x (prune l) (prune r)

let[@opaque] rec (keys_law @ total) o x t :
    {u : unit | let w = view o x t in
                view o x (keys t) === { w with found = if w.found = None then None else Some () }} =
  match t with Empty -> () | Node (l, _, _, r, _) -> keys_law o x l; keys_law o x r

(** {1 Building by comparison} *)

let[@opaque] rec (add_law @ total) o x key value t :
    {u : unit | let w = view o x t and sign = o.compare x key in
                w.ordered ==>
                view o x (add o.compare key value t) ===
                { after = w.after && sign > 0; before = w.before && sign < 0; ordered = true;
                  found = if sign = 0 then Some value else w.found }} =
  add_def o.compare key value t;
  match t with
  | Empty -> ()
  | Node (l, k, v, r, _) ->
    triangle o x key k;
    if o.compare key k < 0
    then (add_law o x key value l; balance_law o x (add o.compare key value l) k v r)
    else (add_law o x key value r; balance_law o x l k v (add o.compare key value r))

let[@opaque] rec (remove_law @ total) o x key t :
    {u : unit | let w = view o x t and rest = view o x (remove o.compare key t) in
                w.ordered ==>
                within rest w && rest.found === (if o.compare x key = 0 then None else w.found)} =
  remove_def o.compare key t;
  match t with
  | Empty -> ()
  | Node (l, k, v, r, _) ->
    triangle o x key k;
    concat_law o x l r;
    if o.compare key k < 0
    then (remove_law o x key l; balance_law o x (remove o.compare key l) k v r)
    else (remove_law o x key r; balance_law o x l k v (remove o.compare key r))

let[@opaque] rec (split_law @ total) o x key t :
    {u : unit | let l, found, r = split o.compare key t and sign = o.compare x key in
                let w = view o x t and a = view o x l and b = view o x r in
                w.ordered ==>
                within a w && within b w && (sign < 0 || a.after) && (sign > 0 || b.before)
                && w.found === (if sign = 0 then found else (if sign < 0 then a else b).found)} =
  split_def o.compare key t;
  match t with
  | Empty -> ()
  | Node (l, k, v, r, _) ->
    triangle o x key k;
    if o.compare key k < 0
    then (let _, _, b = split o.compare key l in split_law o x key l; join_law o x b k v r)
    else (let a, _, _ = split o.compare key r in split_law o x key r; join_law o x l k v a)

let[@opaque] rec (combine_law @ total) o x keep first second :
    {u : unit | let a = view o x first and b = view o x second in
                let w = view o x (combine o.compare keep first second) in
                a.ordered && b.ordered ==>
                within w { a with after = a.after && b.after; before = a.before && b.before }
                && w.found === kept keep a.found b.found} =
  combine_def o.compare keep first second;
  match first with
  | Empty -> ()
  | Node (l, k, v, r, _) ->
    let a, _, b = split o.compare k second in
    split_law o x k second;
    combine_law o x keep l a;
    combine_law o x keep r b;
    let l = combine o.compare keep l a and r = combine o.compare keep r b in
    join_law o x l k v r;
    concat_law o x l r

(** {1 Searches} *)

let[@opaque] rec (binding_law @ total) o x t :
    {u : unit | ((view o x t).ordered ==> find o.compare x t === (view o x t).found)
                && match binding o.compare x t with
                   | Some (k, _) -> o.compare x k = 0
                   | None -> true} =
  binding_def o.compare x t;
  match t with Empty -> () | Node (l, _, _, r, _) -> binding_law o x l; binding_law o x r

let[@opaque] rec (compare_views @ total) o x y t :
    {u : unit | let a = view o x t and b = view o y t and sign = o.compare x y in
                (sign = 0 ==> a === b) && (sign >= 0 && b.after ==> a.after)
                && (sign <= 0 && b.before ==> a.before)} =
  match t with
  | Empty -> ()
  | Node (l, k, _, r, _) -> triangle o x y k; compare_views o x y l; compare_views o x y r

(** {1 Order from every key, as one test that can be run} *)

let rec sorted o t =
  match t with
  | Empty -> true
  | Node (l, k, _, r, _) -> (view o k l).after && (view o k r).before && sorted o l && sorted o r

let[@opaque] rec (sorted_if_ordered @ total) o t
    (ordered : ((x : 'k) -> {u : unit | (view o x t).ordered}) @ total) : {u : unit | sorted o t} =
  match t with
  | Empty -> ()
  | Node (l, k, _, r, _) ->
    ghost_ (o.laws k k k);
    ordered k;
    sorted_if_ordered o l (fun x -> ordered x);
    sorted_if_ordered o r (fun x -> ordered x)

let[@opaque] rec (ordered_if_sorted @ total) o x t :
    {u : unit | sorted o t ==> (view o x t).ordered} =
  match t with
  | Empty -> ()
  | Node (l, k, _, r, _) ->
    ordered_if_sorted o x l; ordered_if_sorted o x r; compare_views o x k l; compare_views o x k r
