open Bigint.Arithmetic

let tail xs = match xs with [] -> [] | _ :: rest -> rest

let rec (distance @ total) (xs : 'a list) (ys : 'a list)
    : {d : Bigint.t | 0Z <= d && d <= List.size xs + List.size ys} @ ghost =
  ghost_
    (match xs, ys with
     | [], _ -> List.size ys
     | _, [] -> List.size xs
     | x :: xs', y :: ys' ->
       if x === y then distance xs' ys' else 1Z + min (distance xs' ys) (distance xs ys'))

let rec (moves_by_one @ total) (xs : 'a list) (ys : 'a list)
    : {u : unit | Bigint.abs (distance xs ys - distance (tail xs) ys) <= 1Z
                  && Bigint.abs (distance xs ys - distance xs (tail ys)) <= 1Z} =
  if xs <> [] && ys <> [] then (moves_by_one (tail xs) ys; moves_by_one xs (tail ys))
[@@decreases List.size xs + List.size ys]

let rec (none_is_shorter @ total) (s : 'a edit list)
    : {u : unit | distance (source s) (target s) <= changes s} =
  match s with [] -> () | _ :: rest -> none_is_shorter rest; moves_by_one (source s) (target s)

let rec invert s =
  match s with
  | [] -> []
  | Keep v :: rest -> Keep v :: invert rest
  | Delete v :: rest -> Insert v :: invert rest
  | Insert v :: rest -> Delete v :: invert rest

(** A path through the edit graph: its [edits], latest first, and what is left of each list.
    It is in column [x], which counts on past the end of the first list. *)
type 'a path = { x : Bigint.t; xs : 'a list; ys : 'a list; edits : 'a edit list }

let delete p =
  match p.xs with
  | [] -> { p with x = p.x + 1Z }
  | v :: xs -> { p with x = p.x + 1Z; xs; edits = Delete v :: p.edits }

let insert p = match p.ys with [] -> p | v :: ys -> { p with ys; edits = Insert v :: p.edits }

let further p q = if p.x >= q.x then p else q

(** From the paths on every other diagonal to those on the diagonals between and around them. *)
let rec widen from_left paths =
  match paths with
  | [] -> [from_left]
  | p :: rest -> further from_left (insert p) :: widen (delete p) rest
[@@cost 5Z * List.size paths]

let rec drop (n : Bigint.t) xs = if n <= 0Z then xs else tail (drop (n - 1Z) xs)

(** [p] goes from [a] and [b] to the diagonal [k], with at most [d] changes. *)
let reaches (a : 'a list) b d k p : bool @ ghost =
  ghost_
    (p.x >= 0Z && p.x >= k && p.xs === drop p.x a && p.ys === drop (p.x - k) b
     && List.rev_append (source p.edits) p.xs === a && List.rev_append (target p.edits) p.ys === b
     && changes p.edits <= d
     && List.(size p.edits + size p.xs + size p.ys <= size a + size b))

let rec all_reach (a : 'a list) b d k paths : bool @ ghost =
  ghost_
    (match paths with [] -> true | p :: rest -> reaches a b d k p && all_reach a b d (k + 2Z) rest)

let rec can_end_in n (paths : 'a path list) : bool @ ghost =
  ghost_ (match paths with [] -> false | p :: rest -> distance p.xs p.ys <= n || can_end_in n rest)

let rec (room @ total) paths : {n : Bigint.t | n >= 0Z} =
  match paths with [] -> 0Z | p :: rest -> List.size p.xs + room rest

let is_at_end p = p.xs = [] && p.ys = []

let rec finished paths =
  match paths with
  | [] -> None
  | p :: rest -> if is_at_end p then Some p.edits else finished rest
[@@cost 2Z * List.size paths]

let rec all_stuck (paths : 'a path list) : bool @ ghost =
  ghost_
    (match paths with
     | [] -> true
     | { xs = x :: _; ys = y :: _; _ } :: _ when x === y -> false
     | p :: rest -> not (is_at_end p) && all_stuck rest)

let rec (further_is_better @ total) (a : 'a list) b k (x : {x : Bigint.t | x >= 0Z && x >= k}) x'
    : {u : unit | x <= x' ==>
         distance (drop x' a) (drop (x' - k) b) <= distance (drop x a) (drop (x - k) b)
         && List.size (drop x' a) <= List.size (drop x a)} =
  if x < x' then begin
    let xs, ys = drop (x' - 1Z) a, drop (x' - 1Z - k) b in
    further_is_better a b k x (x' - 1Z);
    moves_by_one (tail xs) ys;
    moves_by_one xs (tail ys)
  end

let rec (widening @ total) (a : 'a list) b d n k
    (left : {p : 'a path | reaches a b (d + 1Z) (k - 1Z) p})
    (paths : {l : 'a path list | all_reach a b d k l && all_stuck l})
    : {u : unit | let next = widen left paths in
         all_reach a b (d + 1Z) (k - 1Z) next && List.size next = List.size paths + 1Z
         && room next <= List.size left.xs + room paths
         && (distance left.xs left.ys < n || can_end_in n paths ==> can_end_in (n - 1Z) next)} =
  match paths with
  | [] -> ()
  | p :: rest ->
    further_is_better a b (k - 1Z) left.x p.x;
    further_is_better a b (k - 1Z) p.x left.x;
    widening a b d n (k + 2Z) (delete p) rest

let rec (reversing @ total) (edits : 'a edit list) s
    : {u : unit | let r = List.rev_append edits s in
         source r === List.rev_append (source edits) (source s)
         && target r === List.rev_append (target edits) (target s)
         && changes r = changes edits + changes s} =
  match edits with [] -> () | edit :: rest -> reversing rest (edit :: s)

let rec (shared @ total) (xs : 'a list) ys : {n : Bigint.t | n >= 0Z} @ ghost =
  ghost_ (match xs, ys with x :: xs, y :: ys when x === y -> 1Z + shared xs ys | _ -> 0Z)

let rec (all_shared @ total) (paths : 'a path list) : {n : Bigint.t | n >= 0Z} @ ghost =
  ghost_ (match paths with [] -> 0Z | p :: rest -> shared p.xs p.ys + all_shared rest)

module Make (E : Element) = struct
  let rec (slide @ total) (p : E.t path) =
    match p.xs, p.ys with
    | v :: xs, w :: ys when E.equal v w -> slide { x = p.x + 1Z; xs; ys; edits = Keep v :: p.edits }
    | _ -> p
  [@@decreases List.size p.xs] [@@cost 3Z * shared p.xs p.ys + 2Z]

  let rec slide_all paths = match paths with [] -> [] | p :: rest -> slide p :: slide_all rest
  [@@cost 3Z * all_shared paths + 4Z * List.size paths]

  let rec (sliding @ total) a b d k (p : {p : E.t path | reaches a b d k p})
      : {u : unit | let q = slide p in
           reaches a b d k q && (is_at_end q || all_stuck [q])
           && distance q.xs q.ys = distance p.xs p.ys
           && List.size q.xs + shared p.xs p.ys = List.size p.xs} =
    match p.xs, p.ys with
    | v :: xs, w :: ys when E.equal v w ->
      sliding a b d k { x = p.x + 1Z; xs; ys; edits = Keep v :: p.edits }
    | _ -> ()
  [@@decreases List.size p.xs]

  let rec (sliding_all @ total) a b d n k (paths : {l : E.t path list | all_reach a b d k l})
      : {u : unit | let slid = slide_all paths in
           all_reach a b d k slid && List.size slid = List.size paths
           && room slid + all_shared paths = room paths
           && can_end_in n slid = can_end_in n paths
           && match finished slid with
              | None -> all_stuck slid && (can_end_in n slid ==> n > 0Z)
              | Some edits ->
                let s = List.rev edits in
                source s === a && target s === b && changes s <= d
                && List.(size edits <= size a + size b)} =
    match paths with
    | [] -> ()
    | p :: rest ->
      sliding a b d k p; sliding_all a b d n (k + 2Z) rest; reversing (slide p).edits []

  (** One round for each number of changes, [d]. *)
  let rec (search @ total) (a : E.t list @ ghost) (b : E.t list @ ghost)
      (d : {d : Bigint.t | 0Z <= d && d <= distance a b} @ ghost)
      (paths : {l : E.t path list | all_reach a b d (-d) l && List.size l = d + 1Z
                                    && can_end_in (distance a b - d) l})
      : {s : E.t edit list | source s === a && target s === b && changes s <= distance a b} =
    ghost_ (sliding_all a b d (distance a b - d) (-d) paths);
    let slid = slide_all paths in
    match finished slid with
    | Some edits -> List.rev edits
    | None ->
      let first = insert (List.hd slid) in
      ghost_ (widening a b d (distance a b - d) (-d) first slid);
      search a b (ghost_ (d + 1Z)) (widen first slid)
  [@@decreases distance a b - d]
  [@@cost 3Z * room paths + 20Z * List.(size a + size b + 1Z) * (distance a b - d + 1Z)]

  let diff a b =
    let script = search a b 0Z [{ x = 0Z; xs = a; ys = b; edits = [] }] in
    ghost_ (none_is_shorter script);
    script

  let rec apply s a =
    match s, a with
    | [], [] -> Some []
    | Keep v :: s, w :: a when E.equal v w -> Option.map (List.cons v) (apply s a)
    | Delete v :: s, w :: a when E.equal v w -> apply s a
    | Insert v :: s, _ -> Option.map (List.cons v) (apply s a)
    | _ -> None
end
