(* The search states equations for all values. None may be used where its function has no meaning. *)
let rec length xs = match xs with [] -> 0Z | _ :: rest -> Bigint.add 1Z (length rest)

(* These hold on every small value, so no run discards them before the check does. *)

(* expect: refuted|unproved *)
let (all_short @ total) (xs : int list) : {u : unit | length xs < 50Z} = ()

let rec total_of xs = match xs with [] -> 0 | x :: rest -> x + total_of rest
let rec all_natural xs = match xs with [] -> true | x :: rest -> x >= 0 && all_natural rest

(* expect: refuted *)
let (never_wraps @ total) (xs : {l : int list | all_natural l}) : {u : unit | total_of xs >= 0} = ()

(* A contract that rests on the elements' type says nothing of other lists. *)
let rec (least @ total) (xs : {n : int | n > -100} list) : {r : int | r > -100} =
  match xs with [] -> 0 | x :: rest -> min x (least rest)

let rec lowest xs = match xs with [] -> 0 | x :: rest -> min (x : int) (lowest rest)

(* expect: refuted *)
let (by_elements @ total) (ys : {n : int | n > -100} list) (xs : int list)
  : {u : unit | least ys > -100 ==> lowest xs > -100} = ()

(* Nor does one that rests on a type with no values. *)
type never = {n : int | n < n}
type chain = End | Link of never * chain

let (is_end @ total) (c : chain) : {b : bool | c === End} =
  match c with End -> true | Link (_, _) -> false

(* expect: refuted|unproved *)
let (by_emptiness @ total) (c : chain) (xs : int list) : {u : unit | is_end c ==> length xs < 50Z} = ()

(* Below zero, this equation has no solution. *)
let rec (stairs @ total) (n : {n : int | n >= 0}) : int =
  if n = 0 then 0 else if n < 0 then 1 + stairs n else stairs (n - 1)

let (stairs_end @ total) (n : {n : int | n >= 0}) : {u : unit | stairs n = 0} = ()

(* expect: refuted|unproved *)
let (by_equation @ total) (n : int) : {u : unit | (if n >= 0 then stairs n else 0) = 0 ==> n > -1000} = ()

(* A definition with an error is not unfolded, and is known by no contract here. *)

(* expect: refuted *)
let rec (wrong @ total) (xs : int list) : {r : int | r > 0} =
  match xs with [] -> 0 | _ :: rest -> wrong rest

(* status: blocked *)
let through xs = wrong xs

(* status: blocked *)
let (by_failure @ total) xs : {u : unit | through xs = 0} = ()

(* A closure that a recursive function returns has no equation outside its domain either. *)
let rec (ramp @ total) (xs : int list) : (n : {n : int | n >= -1000}) -> int =
  fun n -> if n < -1000 then 1 + ramp xs n else match xs with [] -> 0 | _ :: rest -> ramp rest n

let (ramp_starts @ total) () : {u : unit | ramp [1; 2] 0 = 0} = ()

(* expect: refuted|unproved *)
let (by_closure @ total) (xs : int list) (n : int)
  : {u : unit | (if n >= -1000 then ramp xs n else 0) = 0 ==> n >= -1000} = ()
