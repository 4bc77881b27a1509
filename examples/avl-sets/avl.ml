open Bigint.Arithmetic
open List_spec
open Number_theory

module Make (O : Order) = struct
  type tree =
    | Leaf
    | Node of { left : tree; key : O.t; right : tree; height : natural; size : natural }

  let height t = match t with Leaf -> 0Z | Node n -> n.height
  let size t = match t with Leaf -> 0Z | Node n -> n.size

  let node left key right =
    let height = max (height left) (height right) + 1Z in
    Node { left; key; right; height; size = size left + size right + 1Z }

  let tilt a b = Bigint.abs (height a - height b)

  let rec balanced t : bool @ ghost =
    ghost_ (match t with
      | Leaf -> true
      | Node { left; key; right; _ } ->
        t === node left key right && tilt left right <= 1Z && balanced left && balanced right)

  type avl = {t : tree | balanced t}

  (* How a tree looks from [x], which may be [after] or [before] all its keys. It is [ordered] if
     the smaller keys come first, then at most one [x], then the larger. No rotation changes it. *)
  type view = { after : bool; before : bool; ordered : bool; found : bool }

  let rec view x t : {v : view | v.after || v.before ==> v.ordered && not v.found} =
    match t with
    | Leaf -> { after = true; before = true; ordered = true; found = false }
    | Node n ->
      let l = view x n.left and sign = O.compare x n.key and r = view x n.right in
      { after = l.after && sign > 0 && r.after;
        before = l.before && sign < 0 && r.before;
        ordered = l.ordered && r.ordered && (sign < 0 || l.after) && (sign > 0 || r.before);
        found = l.found || sign = 0 || r.found }

  type t = {t : avl | forall_ x -> (view x t).ordered}

  let transitive x y z :
      {u : unit | (O.compare x y < 0 && O.compare y z < 0 ==> O.compare x z < 0)
                  && (O.compare x y > 0 && O.compare y z > 0 ==> O.compare x z > 0)} =
    O.transitive x y z; O.transitive z y x; O.opposite y x; O.opposite z y; O.opposite z x
  [@@auto]

  let at_most_one_below a b = height a <= height b && height b <= height a + 1Z

  let[@opaque] balance (left : avl) key (right : {r : avl | tilt left r <= 2Z}) :
      {t : avl | let plain = node left key right in
                 size t = size plain && (forall_ x -> view x t === view x plain)
                 && if tilt left right < 2Z then t === plain else at_most_one_below t plain} =
    match left, right with
    | Node l, _ when l.height > height right + 1Z ->
      (match l.right with
       | Node m when m.height > height l.left ->
         node (node l.left l.key m.left) m.key (node m.right key right)
       | _ -> node l.left l.key (node l.right key right))
    | _, Node r when r.height > height left + 1Z ->
      (match r.left with
       | Node m when m.height > height r.right ->
         node (node left key m.left) m.key (node m.right r.key r.right)
       | _ -> node (node left key r.left) r.key r.right)
    | _ -> node left key right
  [@@cost 20Z]

  let[@opaque] rec search x (s : t) : {r : bool | r = (view x s).found} =
    match s with
    | Leaf -> false
    | Node n ->
      let sign = O.compare x n.key in
      sign = 0 || search x (if sign < 0 then n.left else n.right)
  [@@cost 3Z * height s]

  let[@opaque] rec insert x (s : t) :
      {r : t | size r = size s + (if (view x s).found then 0Z else 1Z) && at_most_one_below s r
               && forall_ y ->
                    let v = view y s and sign = O.compare y x in
                    view y r === { after = v.after && sign > 0; before = v.before && sign < 0;
                                   ordered = true; found = v.found || sign = 0 }} =
    match s with
    | Leaf -> node Leaf x Leaf
    | Node n ->
      let sign = O.compare x n.key in
      if sign < 0 then balance (insert x n.left) n.key n.right
      else if sign > 0 then balance n.left n.key (insert x n.right)
      else s
  [@@cost 25Z * height s + 5Z]

  let[@opaque] rec take_least (s : {s : avl | s <> Leaf}) :
      {r : O.t * avl | let least, rest = r in
                       size rest = size s - 1Z && at_most_one_below rest s
                       && forall_ y -> view y s === view y (node Leaf least rest)} =
    match s with
    | Leaf -> unreachable_ ()
    | Node { left = Leaf; key; right; _ } -> key, right
    | Node n ->
      let least, left = take_least n.left in
      least, balance left n.key n.right
  [@@cost 25Z * height s]

  let[@opaque] rec delete x (s : t) :
      {r : t | size r = size s - (if (view x s).found then 1Z else 0Z) && at_most_one_below r s
               && forall_ y ->
                    let v = view y s and w = view y r in
                    (v.after ==> w.after) && (v.before ==> w.before)
                    && w.found = (v.found && not (y === x))} =
    match s with
    | Leaf -> Leaf
    | Node n ->
      let sign = O.compare x n.key in
      if sign < 0 then balance (delete x n.left) n.key n.right
      else if sign > 0 then balance n.left n.key (delete x n.right)
      else if n.right = Leaf then n.left
      else
        let next, right = take_least n.right in
        balance n.left next right
  [@@cost 25Z * height s]

  (* The smaller side has at most half the keys, and is at most two levels lower. *)
  let rec (shallow @ total) (t : avl) : {u : unit | height t <= 2Z * bits (size t)} =
    match t with
    | Leaf -> ()
    | Node n ->
      let smaller = if size n.left <= size n.right then n.left else n.right in
      shallow smaller;
      bits_grow (size smaller) (n.size / 2Z)

  let empty = Leaf

  let mem x s =
    ghost_ (shallow s);
    search x s

  let[@opaque] add x s =
    ghost_ (shallow s);
    insert x s

  let[@opaque] remove x s =
    ghost_ (shallow s);
    delete x s

  let[@opaque] rec prepend (s : t)
      (rest : {xs : O.t list | increasing xs && (xs = [] || (view (List.hd xs) s).after)}) :
      {xs : O.t list | increasing xs && List.size xs = size s + List.size rest
                       && (xs === rest || (xs <> [] && (view (List.hd xs) s).found))
                       && forall_ x -> member x xs = ((view x s).found || member x rest)} =
    match s with
    | Leaf -> rest
    | Node n -> prepend n.left (n.key :: prepend n.right rest)
  [@@cost 2Z * size s]

  let elements s = prepend s []

  let[@opaque] rec add_all (xs : O.t list) (s : t) :
      {r : t | forall_ x -> mem x r = (member x xs || mem x s)} =
    match xs with
    | [] -> s
    | x :: rest ->
      ghost_ (bits_grow (size s) (size s + List.size xs));
      ghost_ (bits_grow (size s + List.size rest) (size s + List.size xs));
      add_all rest (add x s)
  [@@cost 52Z * List.size xs * (bits (size s + List.size xs) + 1Z)]

  let union a b = if size a <= size b then add_all (elements a) b else add_all (elements b) a

  let rec (head_is_least @ total) x xs :
      {u : unit | increasing (x :: xs) ==> forall_ y -> member y xs ==> O.compare x y < 0} =
    match xs with [] -> () | y :: rest -> head_is_least y rest

  let[@opaque] rec same (xs : {l : O.t list | increasing l}) (ys : {l : O.t list | increasing l}) :
      {r : bool | r = (xs === ys) && r = (forall_ z -> member z xs = member z ys)} =
    match xs, ys with
    | x :: xs, y :: ys ->
      ghost_ (head_is_least x xs; head_is_least y ys; O.opposite x y);
      O.compare x y = 0 && same xs ys
    | _ -> xs = [] && ys = []
  [@@cost 3Z * List.size xs]

  let equal a b = same (elements a) (elements b)
end
