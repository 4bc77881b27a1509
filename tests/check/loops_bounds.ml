(* Bounds that are inferred, for loops and for local recursive functions. *)

let at (a : 'a iarray) (i : {i : int | 0 <= i && i < Iarray.length a}) = Iarray.get a i

let largest (a : {a : int iarray | Iarray.length a > 0}) : int =
  let best = ref 0 in
  for i = 1 to Iarray.length a - 1 do if at a i > at a !best then best := i done;
  at a !best

(* expect: refuted *)
let largest_of_none (a : int iarray) : int =
  let best = ref 0 in
  for i = 1 to Iarray.length a - 1 do if at a i > at a !best then best := i done;
  at a !best

let spaces (s : string) : {r : int | 0 <= r && r <= String.length s} =
  let n = ref 0 in
  for i = String.length s - 1 downto 0 do if s.[i] = ' ' then incr n done;
  !n

let evens (n : {n : int | n >= 0}) : {r : int | 0 <= r && r <= n} =
  let mutable count = 0 in
  for i = 1 to n do if i mod 2 = 0 then count <- count + 1 done;
  count

let (search @ total) (a : int iarray) (x : int) : {r : int | -1 <= r && r < Iarray.length a} =
  let lo = ref 0 and hi = ref (Iarray.length a - 1) and found = ref (-1) in
  while !found < 0 && !lo <= !hi do
    let mid = !lo + (!hi - !lo) / 2 in
    if Iarray.get a mid = x then found := mid
    else if Iarray.get a mid < x then lo := mid + 1
    else hi := mid - 1
  done;
  !found

let (common @ total) (a : int iarray) (b : int iarray) : {r : int | r <= Iarray.length a} =
  let i = ref 0 and j = ref 0 and both = ref 0 in
  while !i < Iarray.length a && !j < Iarray.length b do
    if at a !i < at b !j then incr i
    else if at a !i > at b !j then incr j
    else (incr i; incr j; incr both)
  done;
  !both

let inversions (a : int iarray) : int =
  let found = ref 0 and i = ref 0 in
  while !i < Iarray.length a do
    let j = ref !i in
    while !j > 0 do
      decr j;
      if at a !j > at a !i then incr found
    done;
    incr i
  done;
  !found

(* expect: refuted *)
let count_wraps (n : {n : int | n >= 0}) : {r : int | r >= 0} =
  let mutable count = n in
  for _ = 1 to 2 do count <- count + 1 done;
  count

let zeros (a : int iarray) : {r : int | 0 <= r && r <= Iarray.length a} =
  let rec go i count =
    if i = Iarray.length a then count else go (i + 1) (if at a i = 0 then count + 1 else count)
  in
  go 0 0

(* expect: refuted *)
let zeros_from_one (a : int iarray) : int =
  let rec go i count =
    if i = Iarray.length a then count else go (i + 1) (if at a i = 0 then count + 1 else count)
  in
  go 0 0 + go 1 0

let lower_bound (a : int iarray) (x : int) : {r : int | 0 <= r && r <= Iarray.length a} =
  let rec go lo hi =
    if lo >= hi then lo
    else
      let mid = (lo + hi) / 2 in
      if at a mid < x then go (mid + 1) hi else go lo mid
  in
  go 0 (Iarray.length a)

let position (a : int iarray) (x : int) : {i : int | 0 <= i && i < Iarray.length a} option =
  let rec go i = if i >= Iarray.length a then None else if at a i = x then Some i else go (i + 1) in
  go 0

let alternate (a : int iarray) : int =
  let rec add i = if i < Iarray.length a then at a i + subtract (i + 1) else 0
  and subtract i = if i < Iarray.length a then add (i + 1) - at a i else 0 in
  add 0

(* expect: refuted *)
let helper_passed_on (a : int iarray) : int list =
  let rec go i = if i >= Iarray.length a then 0 else at a i + go (i + 1) in
  go 0 :: List.map go [-1]

(* expect: refuted *)
let helper_applied_in_part (a : int iarray) : int =
  let rec go i total = if i >= Iarray.length a then total else go (i + 1) (total + at a i) in
  let from_before = go (-1) in
  go 0 0 + from_before 0

(* expect: refuted *)
let helper_in_a_closure (a : int iarray) (starts : int list) : int list =
  let rec go i = if i >= Iarray.length a then 0 else at a i + go (i + 1) in
  go 0 :: List.map (fun i -> go i) starts
