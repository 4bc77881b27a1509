(* Measures that are proposed, and then proved with wrapping arithmetic. *)

let rec (gcd @ total) (a : int) (b : int) : int = if b = 0 then a else gcd b (a mod b)

let rec (big_gcd @ total) (a : Bigint.t) (b : Bigint.t) =
  Bigint.(if b = 0Z then a else big_gcd b (a mod b))

let rec (by_subtraction @ total) (a : {a : int | a > 0}) (b : {b : int | b > 0}) : int =
  if a = b then a else if a > b then by_subtraction (a - b) b else by_subtraction a (b - a)

(* expect: termination *)
let rec (subtracts_zero @ total) (a : {a : int | a >= 0}) (b : {b : int | b >= 0}) : int =
  if a = b then a else if a > b then subtracts_zero (a - b) b else subtracts_zero a (b - a)

let rec (digits @ total) n = if n = 0 then 0 else 1 + digits (n / 10)

let rec (ones @ total) n = if n = 0 then 0 else (n land 1) + ones (n lsr 1)

(* expect: termination *)
let rec (signed_ones @ total) n = if n = 0 then 0 else (n land 1) + signed_ones (n asr 1)

let rec (search @ total) test (lo : {l : int | 0 <= l}) (hi : int) : int =
  if lo >= hi then lo
  else
    let mid = lo + (hi - lo) / 2 in
    if test mid then search test lo mid else search test (mid + 1) hi

let rec (range @ total) (lo : Bigint.t) hi = if lo > hi then [] else lo :: range (Bigint.add lo 1Z) hi

(* expect: termination *)
let rec (int_range @ total) (lo : int) hi = if lo > hi then [] else lo :: int_range (lo + 1) hi

(* expect: termination *)
let rec (chase @ total) (lo : Bigint.t) hi =
  if lo > hi then 0 else chase (Bigint.add lo 1Z) (Bigint.add hi 1Z)

let rec (catch_up @ total) (lo : Bigint.t) hi =
  if lo > hi then 0 else catch_up (Bigint.add lo 2Z) (Bigint.add hi 1Z)

(* expect: termination *)
let rec (bottomless @ total) (n : Bigint.t) = if n = 0Z then 0 else bottomless (Bigint.sub n 1Z)

let rec (to_minus_ten @ total) (n : Bigint.t) = if n < -10Z then 0 else to_minus_ten (Bigint.sub n 1Z)

(* expect: termination *)
let rec (receding @ total) (above : Bigint.t -> Bigint.t) (n : Bigint.t) =
  if n < above n then receding above (Bigint.add n 1Z) else n

let rec (ackermann @ total) (m : Bigint.t) (n : Bigint.t) : Bigint.t =
  Bigint.(
    if m <= 0Z then n + 1Z
    else if n <= 0Z then ackermann (m - 1Z) 1Z
    else ackermann (m - 1Z) (ackermann m (n - 1Z)))

let rec (grid @ total) ~width ~row ~column =
  if row <= 0 then 0
  else if column < width then 1 + grid ~width ~row ~column:(column + 1)
  else grid ~width ~row:(row - 1) ~column:0

let rec (fibonacci @ total) = function n when n < 2 -> n | n -> fibonacci (n - 1) + fibonacci (n - 2)

let rec (in_pair @ total) (n, sum) = if n <= 0 then sum else in_pair (n - 1, sum + n)

type cursor = { at : int; rest : int list }

let rec (advance @ total) c =
  match c.rest with
  | [] -> c.at
  | x :: rest -> if c.at > 0 then advance { c with at = c.at - 1 } else advance { at = x; rest }

let rec (expand @ total) (runs : (int * char) list) (left : int) =
  match runs with
  | [] -> []
  | (count, letter) :: rest -> if left > 0 then letter :: expand runs (left - 1) else expand rest count

(* expect: termination *)
let rec (refill @ total) (xs : int list) (left : int) =
  match xs with
  | [] -> 0
  | x :: rest -> if left > 0 then refill (x :: xs) (left - 1) else refill rest 5

(* Local functions, and the facts around them. *)

let (steps @ total) (n : int) (stride : {s : int | s > 0}) =
  let rec go left = if left <= 0 then 0 else 1 + go (left - stride) in
  go n

(* expect: termination *)
let (stands_still @ total) (n : int) (stride : {s : int | s >= 0}) =
  let rec go left = if left <= 0 then 0 else 1 + go (left - stride) in
  go n

let (sum_to @ total) (limit : Bigint.t) =
  let rec go i sum = if i > limit then sum else go (Bigint.add i 1Z) (Bigint.add sum i) in
  go 0Z 0Z

(* Sizes that a contract speaks of. *)

let rec (halve @ total) (xs : int list)
  : {r : int list | Bigint.(2Z * List.size r <= List.size xs)} =
  match xs with x :: _ :: rest -> x :: halve rest | _ -> []

let rec (rounds @ total) (xs : int list) = match xs with [] -> 0 | _ :: _ -> 1 + rounds (halve xs)

(* expect: termination *)
let rec (endless_rounds @ total) (xs : int list) = 1 + endless_rounds (halve xs)

(* A contract is known of the calls that have returned, and not of the one at hand. *)

let rec (nested @ total) (n : int) : {r : int | r = 0} = if n <= 1 then 0 else nested (nested (n - 1))

(* expect: termination *)
let rec (absurd @ total) (n : int) : {r : int | false} = absurd (n + 0 * n)

(* expect: termination *)
let rec (first @ total) (n : int) : {r : int | false} = second n
and (second @ total) (n : int) : {r : int | false} = first n

(* Written measures in a group. *)

let rec (outer @ total) (n : int) : int = if n <= 0 then 0 else inner n [@@decreases n]
and (inner @ total) (n : int) : int = if n <= 0 then 1 else outer (n - 1) [@@decreases n]

(* expect: termination *)
let rec hither (n : int) : int = thither n [@@decreases n]
and thither (n : int) : int = if n <= 0 then 1 else hither n [@@decreases n]

(* expect: termination *)
let rec measured (n : int) : int = if n <= 0 then 0 else unmeasured (n - 1) [@@decreases n]
and unmeasured (n : int) : int = measured (n + 1)

(* With no annotation, a function is total if a measure is proved, and otherwise just partial. *)

let rec triangle n = if n <= 0 then 0 else n + triangle (n - 1)

let ten () : {u : unit | triangle 4 = 10} = ()

let rec collatz n = if n = 1 then 0 else 1 + collatz (if n mod 2 = 0 then n / 2 else 3 * n + 1)

(* expect: mode *)
let one () : {u : unit | collatz 1 = 0} = ()
