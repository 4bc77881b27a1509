(* Structural descent and measures. *)

type chain = { value : int; next : chain option }

let rec (last @ total) (c : chain) : int = match c.next with None -> c.value | Some next -> last next

let rec (either @ total) (xs : int list) : int =
  match xs with [] -> 0 | 0 :: rest | _ :: _ :: rest -> either rest | [_] -> 1

(* expect: termination *)
let rec (one_side @ total) (xs : int list) : int = match xs with _ :: rest | ([] as rest) -> one_side rest

(* expect: termination *)
let rec (swapped @ total) (xs : int list) (ys : int list) : int =
  match xs, ys with [], [] -> 0 | _ :: rest, _ | _, _ :: rest -> swapped rest ys

let rec (gcd @ total) (a : {a : int | a >= 0}) (b : {b : int | b >= 0}) : {g : int | g >= 0} =
  if b = 0 then a else gcd b (a mod b)
[@@decreases b]

let (sum_to @ total) (hi : int) : int =
  let rec go (i : int) = if i >= hi || i < 0 then 0 else i + go (i + 1) [@@decreases hi - i] in
  go 0

(* expect: termination *)
let (sum_past @ total) (hi : int) : int =
  let rec go (i : int) = if i = hi then 0 else i + go (i + 2) [@@decreases hi - i] in
  go 0

let rec countdown (n : int) : unit = if n > 0 then (print_int n; countdown (n - 1)) [@@decreases n]

(* expect: termination *)
let rec countup (n : int) : unit = if n > 0 then (print_int n; countup (n + 1)) [@@decreases n]

let rec (in_a_closure @ total) (n : int) : int list = if n <= 0 then [] else List.concat_map (fun _ -> in_a_closure (n - 1)) [1; 2]
[@@decreases n]

(* expect: termination *)
let rec (closure_decides @ total) (n : int) : int list = if n <= 0 then [] else List.concat_map (fun k -> closure_decides k) [n]
[@@decreases n]

(* expect: termination *)
let rec (passed_on @ total) (n : int) : int list = List.concat_map passed_on [n] [@@decreases n]

(* expect: termination *)
let rec (in_an_annotation @ total) (xs : int list) : {b : bool | false} =
  let _ : {u : unit | in_an_annotation xs} = () in true

(* expect: termination *)
let rec (measured_annotation @ total) (n : int) : {b : bool | false} =
  let _ : {u : unit | measured_annotation n} = () in true
[@@decreases n]

(* expect: rejected *)
let rec whole : {f : int -> int | false} = fun n -> if n > 0 then whole 0 else 0

(* expect: unproved *)
let rec (measure_divides @ total) (n : int) : int = if n > 100 then measure_divides (n - 1) else 0
[@@decreases n + 0 * (1 / n)]
