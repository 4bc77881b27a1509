let clamp lo hi x =
  if x < lo then lo
  else if x > hi then hi
  else BELOW.clamp lo hi x

let score x =
  let first = BELOW.score x in
  let second = SIDE.score (x + SIZE) in
  (first + second) / 2

let distance a b =
  if a <= b then b - a
  else a - b

let middle lo hi =
  lo + (hi - lo) / 2

let fill have more =
  let room = SIZE - have in
  if more > room then SIZE
  else have + more

let drain have want =
  if want > have then raise (Short (want - have))
  else have - want

let apply have command =
  match command with
  | Fill more -> fill have more
  | Drain want -> (try drain have want with Short _ -> 0)
  | Halve -> have / 2
  | Reset -> SIDE.clamp 0 SIZE (score have)

let rec replay have commands =
  match commands with
  | [] -> have
  | command :: rest ->
    let next = apply have command in
    replay next rest

let hull a b =
  let lo = if a.lo < b.lo then a.lo else b.lo in
  let hi = if a.hi > b.hi then a.hi else b.hi in
  { lo; hi }

let overlap a b =
  let lo = max a.lo b.lo in
  let hi = min a.hi b.hi in
  if lo <= hi then Some { lo; hi }
  else None

let rec insert x xs =
  match xs with
  | [] -> [x]
  | y :: rest ->
    if x <= y then x :: xs
    else y :: insert x rest

let rec sort xs =
  match xs with
  | [] -> []
  | x :: rest -> insert x (sort rest)

let rec append xs ys =
  match xs with
  | [] -> ys
  | x :: rest -> x :: append rest ys

let rec mirror t =
  match t with
  | Leaf -> Leaf
  | Node (left, value, right) ->
    Node (mirror right, value, mirror left)

let rec search
    (a : int iarray)
    (key : int)
    (lo : {l : int | 0 <= l})
    (hi : {h : int | lo <= h && h <= Iarray.length a})
    : {i : int | -1 <= i && i < Iarray.length a} =
  if lo = hi then -1
  else
    let mid = lo + (hi - lo) / 2 in
    let found = Iarray.Refined.get a mid in
    if found = key then mid
    else if found < key then search a key (mid + 1) hi
    else search a key lo mid

let find a key =
  search a key 0 (Iarray.length a)

let levels xs =
  List.map (fun x -> clamp 0 SIZE x) xs

let describe command =
  match command with
  | Fill more -> "fill " ^ string_of_int more
  | Drain want -> "drain " ^ string_of_int want
  | Halve -> "halve"
  | Reset -> "reset"

let report commands =
  let show index command =
    Printf.printf "%d: %s\n" index (describe command)
  in
  List.iteri show commands;
  let final = replay 0 commands in
  Printf.printf "level %d, score %d\n" final (score final)

let rec steps (n : level) : {r : int | 0 <= r && r <= n} =
  if n = 0 then 0
  else if n mod 2 = 0 then 1 + steps (n / 2)
  else 1 + steps (n - 1)
[@@decreases n]

let rec (size_is_natural @ total) (xs : int list) : {u : unit | size xs >= 0Z} =
  match xs with
  | [] -> ()
  | _ :: rest -> size_is_natural rest

let split (s : {s : span | s.lo < s.hi}) : span * span =
  let mid = middle s.lo s.hi in
  let left = { lo = s.lo; hi = mid } in
  let right = { lo = mid + 1; hi = s.hi } in
  (left, right)

let percent (part : level) (whole : {w : level | part <= w}) : {p : int | p >= 0} =
  if whole = 0 then 0
  else part * 100 / whole

module Queue = struct
  type t = {
    front : int list;
    back : int list;
    length : level;
  }

  let count q = q.length

  let empty = { front = []; back = []; length = 0 }

  let push x q =
    { q with back = x :: q.back; length = q.length + 1 }

  let turn (q : t) : {r : t | r.length = q.length} =
    match q.front with
    | [] -> { q with front = List.rev q.back; back = [] }
    | _ -> q

  let pop q =
    let q = turn q in
    match q.front with
    | x :: front when q.length > 0 ->
      Some (x, { q with front; length = q.length - 1 })
    | _ -> None
end

let pair (a : int) (b : int) : {q : Queue.t | Queue.count q = 2} =
  let one = Queue.push a Queue.empty in
  Queue.push b one

let median (a : int) (b : int) (c : int) : {m : int | m = a || m = b || m = c} =
  if a <= b then
    if b <= c then b
    else max a c
  else if a <= c then a
  else max b c

let total (xs : int list) : level =
  let add (sum : level) (x : level) : level = fill sum x in
  List.fold_left add 0 (levels xs)

let wrap (index : {i : int | i >= 0}) : {r : int | 0 <= r && r < SIZE} =
  index mod SIZE

let rec largest (best : level) (xs : level list) : {r : level | r >= best} =
  match xs with
  | [] -> best
  | x :: rest -> largest (max best x) rest

let rec (gcd @ total) (a : {a : int | a > 0}) (b : {b : int | b >= 0}) : {g : int | g > 0} =
  if b = 0 then a
  else gcd b (a mod b)
[@@decreases b]

let width (s : span) : {w : level | s.lo + w = s.hi} =
  distance s.lo s.hi
