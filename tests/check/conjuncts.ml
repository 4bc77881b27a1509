(* A predicate is proved one conjunct at a time, also under [let], [==>], [if] and [match]. *)

let ordered (a : int) (b : int) : {r : int * int | let low, high = r in low <= a && a <= high} =
  if a < b then (a, b) else (b, a)

(* expect: refuted *)
let unordered (a : int) (b : int) : {r : int * int | let low, high = r in low <= a && a <= high} =
  if a < b then (a, b) else (a, b)

let half (n : int) : {r : int | n > 0 ==> 0 <= r && r < n} = n / 2

(* expect: refuted with n = 1 *)
let whole (n : int) : {r : int | n > 0 ==> 0 <= r && r < n} = n

(* The premise is known only to its own conclusion. *)
(* expect: refuted *)
let leaky (n : int) : {r : int | (n > 0 ==> 0 <= r && r < n) && n > 0} = n / 2

let sign (n : int) : {r : int | if n < 0 then r < 0 && r >= n else r >= 0 && r <= n} =
  if n < 0 then -1 else 0

(* expect: refuted with n = 0 *)
let one_sided (n : int) : {r : int | if n < 0 then r < 0 && r >= n else r >= 0 && r <= n} = -1

let first (xs : int list)
    : {r : int option | match xs with [x] -> r <> None && r = Some x | _ :: _ -> r <> None | _ -> r = None} =
  match xs with [] -> None | x :: _ -> Some x

(* expect: refuted with xs = [] *)
let invented (xs : int list)
    : {r : int option | match xs with [x] -> r <> None && r = Some x | _ :: _ -> r <> None | _ -> r = None} =
  match xs with [] -> Some 0 | x :: _ -> Some x

(* A case with a guard does not hide those after it. *)
(* expect: refuted with n = 0 *)
let guarded (n : int) : {r : int | match n with _ when n <> 0 -> r = n && r <> 0 | _ -> r = 1} = n

let some_case (n : int) : {r : int option | match r with None -> n <= 0 | Some v -> v > 0} =
  if n > 0 then Some n else None

(* expect: refuted with n = 0 *)
let wrong_case (n : int) : {r : int option | match r with None -> n <= 0 | Some v -> v > 0} =
  if n >= 0 then Some n else None

(* expect: refuted with n = 1 *)
let wrong_first_case (n : int) : {r : int option | match r with None -> n <= 0 | Some v -> v > 0} =
  if n > 1 then Some n else None
