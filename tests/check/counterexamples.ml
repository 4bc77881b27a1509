(* The smallest input that can be found, of any first-order type. *)

type colour = Red | Green | Blue
type box = { lo : int; hi : int }
type tree = Tip | Fork of tree * int * tree

(* expect: refuted with c = Blue *)
let warm (c : colour) : {b : bool | b} = c <> Blue

(* expect: refuted with b = { lo = 0; hi = -1 } *)
let ordered (b : box) : {r : box | r.lo <= r.hi} = b

(* expect: refuted with n = 123456789 *)
let needle (n : int) : {b : bool | b} = n * 3 <> 370370367

(* expect: refuted with n = -1001Z *)
let big (n : Bigint.t) : {r : Bigint.t | r >= -1000Z} = n

(* expect: refuted with xs = [0; 0; 9000] *)
let third (xs : int list) : {b : bool | b} = match xs with _ :: _ :: x :: _ -> x + 1 <> 9001 | _ -> true

(* expect: refuted with t = Fork (Tip, 0, Fork (Tip, 0, Tip)) *)
let leans_left (t : tree) : {b : bool | b} = match t with Fork (_, _, Fork _) -> false | _ -> true

(* expect: refuted with x = 0 and y = 1 *)
let generic (x : 'a) (y : 'a) : {r : 'a | r === x} = y

(* expect: refuted *)
let monotone (f : (int -> int) @ total) : {b : bool | b} = f 100 <= f 200

(* expect: refuted with x = nan *)
let reflexive (x : float) : {b : bool | b} = x = x

(* expect: refuted with by = Some 0 *)
let scaled ?(by = 2) (n : {n : int | n = 1}) : {r : int | r <> 0} = by * n

(* expect: refuted with k = -1 *)
let never_calls_it () : int =
  let _inner (k : int) : {r : int | r >= 0} = k in
  0

type stock = { mutable count : {n : int | n >= 0} }

(* expect: refuted with s = { count = 0 } *)
let take (s : stock) : unit = s.count <- s.count - 1

(* expect: refuted with r = ref 0 *)
let take_from (r : {n : int | n >= 0} ref) : unit = r := !r - 1

let needs_even (n : {n : int | n mod 2 = 0}) = n / 2

(* expect: refuted with xs = [1] *)
let through_the_library (xs : int list) = List.map needs_even xs

(* The callee's contract is too weak, but no run breaks this. *)

let noisy_successor (n : int) = print_int n; n + 1

(* expect: unproved *)
let true_but_unproved (n : int) : {r : int | r = n + 1} = noisy_successor n
