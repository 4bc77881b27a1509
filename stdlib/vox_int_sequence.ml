(** Order and counts in lists of integers, under Vox's names. *)

open Vox_sequence

(** 0 out of range. *)
let[@def] element (xs : int list) (i : Bigint.t) : int = match at xs i with Some x -> x | None -> 0

let[@def] rec all_le (xs : int list) (bound : int) : bool =
  match xs with [] -> true | x :: rest -> x <= bound && all_le rest bound

let[@def] rec all_ge (xs : int list) (bound : int) : bool =
  match xs with [] -> true | x :: rest -> x >= bound && all_ge rest bound

let[@def] rec sorted (xs : int list) : bool =
  match xs with [] -> true | x :: rest -> all_ge rest x && sorted rest

let[@def] rec count (xs : int list) (x : int) : {n : Bigint.t | n >= 0Z} =
  match xs with [] -> 0Z | y :: rest -> Bigint.add (if y = x then 1Z else 0Z) (count rest x)

(** Puts [x] before the first element that is not smaller. *)
let[@def] rec insert (x : int) (xs : int list) : int list =
  match xs with [] -> [x] | y :: rest -> if x <= y then x :: xs else y :: insert x rest

(** The elements in order, which stands for their multiset. *)
let[@def] rec bag (xs : int list) : int list = match xs with [] -> [] | x :: rest -> insert x (bag rest)

let[@def] permutation (xs : int list) (ys : int list) : bool = bag xs = bag ys

(** {1 Bounds and order} *)

let rec (all_le_weaken @ total) xs (a : int) b : {u : unit | all_le xs a && a <= b ==> all_le xs b} =
  match xs with [] -> () | _ :: rest -> all_le_weaken rest a b

let rec (all_ge_weaken @ total) xs (a : int) b : {u : unit | all_ge xs a && a >= b ==> all_ge xs b} =
  match xs with [] -> () | _ :: rest -> all_ge_weaken rest a b

let rec (bounds_append @ total) xs ys bound
    : {u : unit | all_le (append xs ys) bound = (all_le xs bound && all_le ys bound)
                  && all_ge (append xs ys) bound = (all_ge xs bound && all_ge ys bound)} =
  match xs with [] -> () | _ :: rest -> bounds_append rest ys bound

let rec (bounds_count @ total) xs bound x
    : {u : unit | (all_le xs bound && x > bound) || (all_ge xs bound && x < bound) ==> count xs x = 0Z} =
  match xs with [] -> () | _ :: rest -> bounds_count rest bound x

let rec (bounds_element @ total) xs bound i
    : {u : unit | at xs i <> None
                  ==> (all_le xs bound ==> element xs i <= bound) && (all_ge xs bound ==> element xs i >= bound)} =
  match xs with [] -> () | _ :: rest -> bounds_element rest bound (Bigint.sub i 1Z)

let rec (sorted_append @ total) xs pivot ys
    : {u : unit | sorted xs && all_le xs pivot && all_ge ys pivot && sorted ys ==> sorted (append xs ys)} =
  match xs with
  | [] -> ()
  | x :: rest -> sorted_append rest pivot ys; bounds_append rest ys x; all_ge_weaken ys pivot x

let rec (sorted_elements @ total) xs i j
    : {u : unit | sorted xs && 0Z <= i && i <= j && j < length xs ==> element xs i <= element xs j} =
  match xs with
  | [] -> ()
  | x :: rest ->
    at_range rest (Bigint.sub j 1Z);
    bounds_element rest x (Bigint.sub j 1Z);
    sorted_elements rest (Bigint.sub i 1Z) (Bigint.sub j 1Z)

(** {1 Counts and permutations} *)

let rec (count_append @ total) xs ys x
    : {u : unit | count (append xs ys) x = Bigint.add (count xs x) (count ys x)} =
  match xs with [] -> () | _ :: rest -> count_append rest ys x

open struct
  let (occurs @ total) (y : int) x = if y = x then 1Z else 0Z

  let rec (count_set @ total) xs i v x
      : {u : unit | at xs i <> None
                    ==> Bigint.add (count (set xs i v) x) (occurs (element xs i) x)
                        = Bigint.add (count xs x) (occurs v x)} =
    match xs with [] -> () | _ :: rest -> count_set rest (Bigint.sub i 1Z) v x

  let rec (insert_keeps @ total) y xs x
      : {u : unit | count (insert y xs) x = count (y :: xs) x && length (insert y xs) = length (y :: xs)
                    && all_le (insert y xs) x = all_le (y :: xs) x && all_ge (insert y xs) x = all_ge (y :: xs) x} =
    match xs with [] -> () | _ :: rest -> insert_keeps y rest x

  let rec (bag_keeps @ total) xs x
      : {u : unit | count (bag xs) x = count xs x && length (bag xs) = length xs
                    && all_le (bag xs) x = all_le xs x && all_ge (bag xs) x = all_ge xs x} =
    match xs with [] -> () | y :: rest -> bag_keeps rest x; insert_keeps y (bag rest) x

  let rec (insert_sorted @ total) x (xs : {l : int list | sorted l})
      : {u : unit | sorted (insert x xs)} =
    match xs with
    | [] -> ()
    | y :: rest ->
      if x <= y then all_ge_weaken rest y x else (insert_sorted x rest;
      insert_keeps x rest y)
end

let rec (bag_sorted @ total) xs : {u : unit | sorted (bag xs)} =
  match xs with [] -> () | x :: rest -> bag_sorted rest; insert_sorted x (bag rest)

(** Sorted lists with the same counts are equal. *)
let rec (sorted_extensional @ total) (xs : {l : int list | sorted l}) (ys : {l : int list | sorted l})
    (same : (x : int) -> {u : unit | count xs x = count ys x}) : {u : unit | xs = ys} =
  match xs, ys with
  | [], [] -> ()
  | x :: _, [] | [], x :: _ -> same x
  | x :: xs_rest, y :: ys_rest ->
    same x;
    same y;
    bounds_count xs_rest x y;
    bounds_count ys_rest y x;
    sorted_extensional xs_rest ys_rest (fun z -> same z)

let (permutation_count @ total) xs ys x : {u : unit | permutation xs ys ==> count xs x = count ys x} =
  bag_keeps xs x; bag_keeps ys x

let (permutation_length @ total) xs ys : {u : unit | permutation xs ys ==> length xs = length ys} =
  bag_keeps xs 0; bag_keeps ys 0

let (permutation_bounds @ total) xs ys bound
    : {u : unit | permutation xs ys ==> all_le xs bound = all_le ys bound && all_ge xs bound = all_ge ys bound} =
  bag_keeps xs bound; bag_keeps ys bound

(** Takes a proof that any integer has the same count in both lists. *)
let (permutation_of_counts @ total) xs ys (same : (x : int) -> {u : unit | count xs x = count ys x})
    : {u : unit | permutation xs ys} =
  bag_sorted xs;
  bag_sorted ys;
  sorted_extensional (bag xs) (bag ys) (fun x -> same x; bag_keeps xs x; bag_keeps ys x)

let (count_swap @ total) xs i j x : {u : unit | count (swap xs i j) x = count xs x} =
  match at xs i, at xs j with
  | Some a, Some b -> count_set xs i b x; set_read xs i b j; count_set (set xs i b) j a x
  | _ -> ()

let (permutation_swap @ total) xs i j : {u : unit | permutation (swap xs i j) xs} =
  permutation_of_counts (swap xs i j) xs (fun x -> count_swap xs i j x)

let (bag_swap @ total) xs i j : {u : unit | bag (swap xs i j) = bag xs} = permutation_swap xs i j
[@@auto]

let (permutation_append @ total) xs xs' ys ys'
    : {u : unit | permutation xs xs' && permutation ys ys' ==> permutation (append xs ys) (append xs' ys')} =
  if permutation xs xs' && permutation ys ys' then
    permutation_of_counts (append xs ys) (append xs' ys') (fun x ->
      count_append xs ys x; count_append xs' ys' x; permutation_count xs xs' x; permutation_count ys ys' x)

(** {1 Bounds by index} *)

open struct
  let rec (first_above @ total) (xs : int list) (bound : int)
      : {i : Bigint.t | all_le xs bound || (0Z <= i && i < length xs && element xs i > bound)} =
    match xs with x :: rest when x <= bound -> Bigint.add 1Z (first_above rest bound) | _ -> 0Z

  let rec (first_below @ total) (xs : int list) (bound : int)
      : {i : Bigint.t | all_ge xs bound || (0Z <= i && i < length xs && element xs i < bound)} =
    match xs with x :: rest when x >= bound -> Bigint.add 1Z (first_below rest bound) | _ -> 0Z
end

(** A list that is not bounded has an index that shows it. So a bound on each index proves [all_le]. *)
let (all_le_by_index @ total) (xs : int list) (bound : int)
    : {u : unit | all_le xs bound || (let i = first_above xs bound in 0Z <= i && i < length xs && element xs i > bound)} = ()
[@@auto]

let (all_ge_by_index @ total) (xs : int list) (bound : int)
    : {u : unit | all_ge xs bound || (let i = first_below xs bound in 0Z <= i && i < length xs && element xs i < bound)} = ()
[@@auto]
