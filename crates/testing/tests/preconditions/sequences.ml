let rec (rises @ total) (xs : int list) : bool =
  match xs with x :: (y :: _ as rest) -> x < y && rises rest | _ -> true

let rec (never_falls @ total) (xs : int list) : bool =
  match xs with
  | [] | [_] -> true
  | x :: y :: rest -> if x > y then false else never_falls (y :: rest)

let rec (differ @ total) (xs : int list) : bool =
  match xs with [] -> true | x :: rest -> not (List.mem x rest) && differ rest

let (count @ total) (xs : 'a list) : int = List.fold_left (fun n _ -> n + 1) 0 xs

type byte = {b : int | 0 <= b && b < 256}

let rising (xs : {l : int list | rises l}) = ()
let sorted (xs : {l : int list | never_falls l}) = ()
let distinct (xs : {l : int list | differ l}) = ()
let thirty (xs : {l : byte list | rises l && count l = 30}) = ()
let given_length (n : {n : int | n > 0}) (xs : {l : 'a list | List.length l = n}) = ()
let same_length (xs : byte list) (ys : {l : bool list | List.size l = List.size xs}) = ()
let member (xs : int list) (x : {x : int | List.mem x xs}) = ()
let reversed (xs : int list) (ys : {l : int list | l = List.rev xs}) = ()
let palindrome (xs : {l : int list | List.rev l = l}) = ()
let shares (xs : {l : byte list | List.fold_left ( + ) 0 l = 500}) = ()
let keyed (pairs : {l : (int * string) list | differ (List.map fst l)}) = ()

let matrix (width : {w : int | w > 0})
    (rows : {m : int list list | List.for_all (fun row -> List.length row = width) m}) = ()

let index (a : 'a iarray) (i : {i : int | 0 <= i && i < Iarray.length a}) = ()
let positive (a : {a : int iarray | Iarray.for_all (fun x -> x > 0) a}) = ()

let sorted_array
    (a : {a : int iarray | forall_ (i : int) ->
            0 < i && i < Iarray.length a ==> Iarray.get a (i - 1) <= Iarray.get a i}) = ()

let command (s : {s : string | s = "push" || s = "pop" || s = "peek"}) (rest : int) = ()
let cells (a : byte array) = ()
let digits (s : {s : string | s <> "" && String.for_all (fun c -> '0' <= c && c <= '9') s}) = ()

let rec (nests @ total) (depth : int) (opens : bool list) : bool =
  match opens with
  | [] -> depth = 0
  | true :: rest -> nests (depth + 1) rest
  | false :: rest -> depth > 0 && nests (depth - 1) rest

let brackets (opens : {l : bool list | nests 0 l}) = ()

let no_list (xs : {l : int list | rises l && not (never_falls l)}) = ()

let rec (in_order @ total) (words : string list) : bool =
  match words with a :: (b :: _ as rest) -> a <= b && in_order rest | _ -> true

let words (all : {l : string list | in_order l}) = ()

let rec (insert @ total) (x : int) (xs : int list) : int list =
  match xs with y :: rest when y < x -> y :: insert x rest | _ -> x :: xs

let (sort @ total) (xs : int list) : int list = List.fold_right insert xs []
let permutation (xs : int list) (ys : {l : int list | sort l = sort xs}) = ()
let subset (xs : int list) (ys : {l : int list | List.for_all (fun y -> List.mem y xs) l}) = ()

let rec (pairs_rise @ total) (xs : (int * int) list) : bool =
  match xs with a :: (b :: _ as rest) -> a < b && pairs_rise rest | _ -> true

let pairs (all : {l : (int * int) list | pairs_rise l}) = ()

let graph (n : {n : int | n > 0})
    (edges : {l : (int * int) list | List.for_all (fun (a, b) -> 0 <= a && a < b && b < n) l}) = ()

let nonempty_rows (rows : {r : int list | r <> []} list) = ()
let at (xs : int list) (i : {i : int | 0 <= i && i < List.length xs && List.nth xs i = 77}) = ()
