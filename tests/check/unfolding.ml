(* A total call is known by its definition, and only where it is made within its domain. *)

type tree = Tip | Fork of tree * int * tree

let rec total (xs : int list) = match xs with [] -> 0 | x :: rest -> x + total rest
let rec flatten t = match t with Tip -> [] | Fork (l, x, r) -> flatten l @ (x :: flatten r)

let closed () : {n : int | n = 6} = total (flatten (Fork (Fork (Tip, 1, Tip), 2, Fork (Tip, 3, Tip))))

let symbolic (a : int) (b : int) : {n : int | n = a + b} = total [b; 0; a]

(* expect: refuted with a = 0 and b = 1 *)
let symbolic_wrong (a : int) (b : int) : {n : int | n = a - b} = total [b; 0; a]

let by_the_path (xs : int list) : {n : int | n = total xs} option =
  match xs with [] -> Some 0 | [a; b] -> Some (a + b) | _ -> None

let rec (steps @ total) (n : {n : int | n >= 0}) : int = if n = 0 then 0 else 1 + steps (n - 1)
[@@decreases n]

let three_steps () : {n : int | n = 3} = steps 3

(* expect: refuted with n = -1 *)
let outside_the_domain (n : int) : {r : int | r >= 0} = if n >= 0 then (ignore (steps n); n) else n

(* Unfolding a call that raises teaches nothing where the call is not made. *)

(* expect: refuted with xs = [] *)
let head_on_one_path (flag : bool) (xs : int list) : {l : int list | l <> []} =
  if flag then ignore (List.hd xs);
  xs

let head_on_every_path (xs : int list) : {l : int list | l <> []} = ignore (List.hd xs); xs

let local_helper (n : int) : {r : int | r = n + 2} =
  let next k = k + 1 in
  next (next n)

let twice f x = f (f x)

let through_a_lambda (n : int) : {r : int | r = n + 6} = twice (fun k -> k + 3) n

(* expect: refuted with n = 0 and k = 1 *)
let captured (n : int) (k : int) : {r : int | r = n} =
  let add m = fun x -> x + m in
  twice (add k) n - twice (add 0) 0

let[@def] [@opaque] hidden (n : int) = n * 2

(* expect: unproved *)
let without_the_equation () : {r : int | r = 4} = hidden 2

let with_the_equation () : {r : int | r = 4} = ghost_ (hidden_def 2); hidden 2

(* expect: unproved *)
let with_another_equation () : {r : int | r = 4} = ghost_ (hidden_def 3); hidden 2

let wary (n : int) = if n < 0 then failwith "negative" else n + 1

(* expect: unproved *)
let partial_stays_folded () : {r : int | r = 2} = wary 1

let careful (n : int) = if n > 0 then 100 / n else 0

let total_by_proof () : {r : int | r = 25} = careful 4

let rec insert (x : int) (xs : int list) : {r : int list | total r = x + total xs} =
  match xs with [] -> [x] | y :: rest -> if x <= y then x :: xs else y :: insert x rest

(* expect: refuted with x = 1 and xs = [1] *)
let rec insert_once (x : int) (xs : int list) : {r : int list | total r = x + total xs} =
  match xs with [] -> [x] | y :: rest -> if x = y then xs else y :: insert_once x rest

(* A `fun` is its code and what it captures, wherever it is written. *)

let raised (by : int) (xs : int list) : {r : int list | r = List.map (fun x -> x + by) xs} =
  List.map (fun y -> y + by) xs

(* expect: refuted with by = 0 and xs = [1] *)
let lowered (by : int) (xs : int list) : {r : int list | r = List.map (fun x -> x - by) xs} =
  List.map (fun y -> by - y) xs

(* expect: refuted *)
let other_capture (a : int) (b : int) (xs : int list) : {r : int list | r = List.map (fun x -> x + a) xs} =
  List.map (fun x -> x + b) xs
