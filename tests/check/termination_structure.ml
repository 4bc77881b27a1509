(* Termination that the structure of the arguments shows. *)

type nat = Zero | Next of nat
type tree = Leaf | Fork of tree * tree
type folder = { label : string; inside : folder list }

let rec (ackermann @ total) m n =
  match m, n with
  | Zero, _ -> Next n
  | Next less, Zero -> ackermann less (Next Zero)
  | Next less, Next fewer -> ackermann less (ackermann m fewer)

(* expect: termination *)
let rec (seesaw @ total) m n =
  match m, n with
  | Next less, Zero -> seesaw less (Next n)
  | _, Next fewer -> seesaw (Next m) fewer
  | Zero, Zero -> Zero

let rec (interleave @ total) xs ys = match xs with [] -> ys | x :: rest -> x :: interleave ys rest

(* expect: termination *)
let rec (swap @ total) (xs : int list) ys = match xs with [] -> ys | _ :: _ -> swap ys xs

let rec (zip @ total) = function
  | x :: xs, y :: ys -> (x, y) :: zip (xs, ys)
  | _ -> []

let rec (ascending @ total) (xs : int list) =
  match xs with a :: b :: rest -> a <= b && ascending (b :: rest) | _ -> true

let rec (add_up @ total) = function [] -> 0 | [x] -> x | a :: b :: rest -> add_up ((a + b) :: rest)

(* expect: termination *)
let rec (bubble @ total) = function a :: b :: rest -> bubble (b :: a :: rest) | _ -> 0

(* expect: termination *)
let rec (double @ total) = function Fork (Fork (_, _), r) -> double (Fork (r, r)) | _ -> 0

let rec (descend @ total) left = function
  | Leaf -> 0
  | Fork (l, r) -> 1 + descend (not left) (if left then l else r)

(* expect: termination *)
let rec (linger @ total) left t =
  match t with Leaf -> 0 | Fork (l, _) -> linger left (if left then l else t)

(* expect: termination *)
let rec (either @ total) a b =
  match a, b with (Next n, _) | (Zero, (Next _ as n)) -> either Zero n | _ -> 0

let rec (evens @ total) = function [] -> [] | x :: rest -> x :: odds rest
and (odds @ total) = function [] -> [] | _ :: rest -> evens rest

let (alternate @ total) (a : int) b c : {u : unit | evens [a; b; c] = [a; c]} = ()

(* expect: termination *)
let rec (tick @ total) n = match n with Zero -> 0 | Next less -> tock less
and (tock @ total) n = tick (Next n)

(* Passing a function on. *)

let rec (files @ total) f = List.fold_left (fun sum sub -> sum + files sub) 1 f.inside

let rec (rename @ total) label f = { label; inside = List.map (rename label) f.inside }

let rec (is_named @ total) f = f.label <> "" && List.for_all is_named f.inside

let lone () : {u : unit | is_named { label = "a"; inside = [{ label = "b"; inside = [] }] }} = ()

(* expect: termination *)
let rec (again @ total) f = List.for_all again (f :: f.inside)

(* expect: termination *)
let rec (through_sum @ total) f = List.fold_left (fun sum _ -> through_sum sum) f f.inside

let on_fresh (test : folder -> bool) (_ : folder list) = test { label = ""; inside = [] }

(* expect: termination *)
let rec (not_generic @ total) f = on_fresh not_generic f.inside

let on_made test make (_ : 'a list) : bool = test (make () : 'a)

(* expect: termination *)
let rec (fed_twice @ total) f = on_made fed_twice (fun () -> f) f.inside

let keep (test : 'a -> bool) (_ : 'a list) : ('a -> bool) option = Some test

(* expect: termination *)
let rec (handed_back @ total) f =
  match keep handed_back f.inside with Some test -> test f | None -> true

(* Helpers that give back no more than they get. *)

let rec (quicksort @ total) (xs : int list) =
  match xs with
  | [] -> []
  | pivot :: rest ->
    let low, high = List.partition (fun x -> x < pivot) rest in
    quicksort low @ (pivot :: quicksort high)

let rec (distinct @ total) (xs : int list) =
  match xs with [] -> [] | x :: rest -> x :: distinct (List.filter (fun y -> y <> x) rest)

let rec deal = function [] -> ([], []) | x :: rest -> let a, b = deal rest in (x :: b, a)

let rec (shuffle @ total) (xs : int list) =
  match xs with
  | x :: y :: rest -> let a, b = deal rest in shuffle (x :: a) @ shuffle (y :: b)
  | _ -> xs

let rec (halves @ total) (xs : int list) =
  match xs with [] | [_] -> xs | _ -> let a, b = deal xs in halves a @ halves b

(* expect: termination *)
let rec (guarded_halves @ total) (xs : int list) =
  match xs with [] -> xs | [x] when x > 0 -> xs | _ -> let a, _ = deal xs in guarded_halves a

(* expect: termination *)
let rec (zero_halves @ total) (xs : int list) =
  match xs with [] | [0] -> xs | _ -> let a, _ = deal xs in zero_halves a

let rec (by_tail @ total) (xs : int list) = match xs with [] -> 0 | _ -> 1 + by_tail (List.tl xs)

(* expect: termination *)
let rec (deal_all @ total) (xs : int list) =
  match xs with [] -> 0 | _ :: _ -> let a, _ = deal xs in deal_all a

let rec stutter = function [] -> [] | x :: rest -> x :: x :: stutter rest

(* expect: termination *)
let rec (swell @ total) (xs : int list) = match xs with [] -> 0 | _ :: rest -> swell (stutter rest)

let rec pad (xs : int list) =
  match xs with [] -> [0] | x :: rest -> let via (_ : int list) = pad rest in x :: via rest

(* expect: termination *)
let rec (padded @ total) (xs : int list) = match xs with [] -> 0 | _ :: rest -> padded (pad rest)

(* Local functions may use the parameters around them. *)

let (map_all @ total) f xs =
  let rec go = function [] -> [] | x :: rest -> f x :: go rest in
  go xs

let count_all test xs =
  let rec go = function [] -> 0 | x :: rest -> (if test x then 1 else 0) + go rest in
  go xs

let one_positive () : {u : unit | count_all (fun x -> x > 0) [1; -1] = 1} = ()

(* expect: mode *)
let by_a_sibling (f : int -> bool) (xs : int list) : int =
  let rec first = function [] -> true | _ :: rest -> second rest
  and second = function [] -> f 0 | _ :: rest -> first rest in
  ghost_ (ignore (first xs)); 0

(* A quantifier reaches values that nobody passed in. *)

let everywhere (test @ total) (_ : 'a list) : bool @ ghost = ghost_ (forall_ (x : 'a) -> test x)

(* expect: termination *)
let rec (liar @ total) (t : tree) : bool @ ghost =
  ghost_ (match t with Leaf -> true | Fork (l, _) -> not (everywhere liar [l]))

(* A branch that gives a constant does not show that the other branch's part is there. *)
type tower = Ground | Storey of tower

let is_tall t = match t with Storey (Storey (Storey _)) -> true | _ -> false

(* expect: termination *)
let rec (rebuild @ total) (t : tower) : int =
  match t with
  | Ground -> 0
  | Storey _ ->
    let rest = if is_tall t then (let (Storey (Storey (Storey top))) = t in top) else Ground in
    rebuild (Storey rest)

let rec (demolish @ total) (t : tower) : int =
  match t with
  | Ground -> 0
  | Storey _ ->
    let rest = if is_tall t then (let (Storey (Storey (Storey top))) = t in top) else Ground in
    demolish rest
