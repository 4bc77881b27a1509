(** What specifications say of lists, and the laws of [List]. A law marked [[@@auto]] needs no
    call; call the others inside [ghost_]. *)

open List

(** {1 Membership, counts, permutations and order} *)

(** Compares with [===], so it works at any type, and only in predicates and ghost code. *)
let rec (member @ total) (x : 'a) (xs : 'a list) : bool @ ghost =
  ghost_ (match xs with [] -> false | y :: rest -> y === x || member x rest)

(** How often [x] occurs. *)
let rec (count @ total) (x : 'a) (xs : 'a list) : {n : Bigint.t | n >= 0Z} @ ghost =
  ghost_ (match xs with [] -> 0Z | y :: rest -> Bigint.add (if y === x then 1Z else 0Z) (count x rest))

(** Drops the first [x]. *)
let rec (without @ total) (x : 'a) (xs : 'a list) : 'a list @ ghost =
  ghost_ (match xs with [] -> [] | y :: rest -> if y === x then rest else y :: without x rest)

(** The same elements, each as often. Prove it with [permutation_of_counts]. *)
let rec (permutation @ total) (xs : 'a list) (ys : 'a list) : bool @ ghost =
  ghost_ (match xs with [] -> ys = [] | x :: rest -> count x ys > 0Z && permutation rest (without x ys))

(** No element occurs twice. *)
let rec (distinct @ total) (xs : 'a list) : bool @ ghost =
  ghost_ (match xs with [] -> true | x :: rest -> not (member x rest) && distinct rest)

(** No element is greater than the next. *)
let rec (sorted @ total) (order : 'a -> 'a -> int) (xs : 'a list) : bool =
  match xs with x :: (y :: _ as rest) -> order x y <= 0 && sorted order rest | _ -> true

(** {1 Appending and reversing} *)

let rec (append_nil @ total) (xs : 'a list) : {u : unit | xs @ [] === xs} =
  match xs with [] -> () | _ :: rest -> append_nil rest
[@@auto]

let rec (append_assoc @ total) (xs : 'a list) ys zs : {u : unit | (xs @ ys) @ zs === xs @ (ys @ zs)} =
  match xs with [] -> () | _ :: rest -> append_assoc rest ys zs
[@@auto]

let rec (rev_append_is_append @ total) (xs : 'a list) ys
    : {u : unit | rev_append xs ys === rev xs @ ys} =
  match xs with
  | [] -> ()
  | x :: rest ->
    rev_append_is_append rest (x :: ys);
    rev_append_is_append rest [x];
    append_assoc (rev rest) [x] ys
[@@auto]

let (rev_cons @ total) (x : 'a) xs : {u : unit | rev (x :: xs) === rev xs @ [x]} =
  rev_append_is_append xs [x]

let rec (rev_of_append @ total) (xs : 'a list) ys : {u : unit | rev (xs @ ys) === rev ys @ rev xs} =
  match xs with
  | [] -> append_nil (rev ys)
  | x :: rest ->
    rev_of_append rest ys;
    rev_cons x (rest @ ys);
    rev_cons x rest;
    append_assoc (rev ys) (rev rest) [x]
[@@auto]

let rec (rev_rev @ total) (xs : 'a list) : {u : unit | rev (rev xs) === xs} =
  match xs with [] -> () | x :: rest -> rev_rev rest; rev_cons x rest; rev_of_append (rev rest) [x]
[@@auto]

let rec (take_drop @ total) n (xs : 'a list) : {u : unit | take n xs @ drop n xs === xs} =
  match xs with [] -> () | _ :: rest -> take_drop (n - 1) rest
[@@auto]

(** {1 Walks} *)

let rec (map_append @ total) (f : 'a -> 'b) xs ys
    : {u : unit | map f (xs @ ys) === map f xs @ map f ys} =
  match xs with [] -> () | _ :: rest -> map_append f rest ys
[@@auto]

let rec (map_rev @ total) (f : 'a -> 'b) xs : {u : unit | map f (rev xs) === rev (map f xs)} =
  match xs with
  | [] -> ()
  | x :: rest ->
    map_rev f rest;
    rev_cons x rest;
    rev_cons (f x) (map f rest);
    map_append f (rev rest) [x]
[@@auto]

let rec (filter_append @ total) (p : 'a -> bool) xs ys
    : {u : unit | filter p (xs @ ys) === filter p xs @ filter p ys} =
  match xs with [] -> () | _ :: rest -> filter_append p rest ys
[@@auto]

let rec (for_all_append @ total) (p : 'a -> bool) xs ys
    : {u : unit | for_all p (xs @ ys) = (for_all p xs && for_all p ys)} =
  match xs with [] -> () | _ :: rest -> for_all_append p rest ys
[@@auto]

let rec (exists_append @ total) (p : 'a -> bool) xs ys
    : {u : unit | exists p (xs @ ys) = (exists p xs || exists p ys)} =
  match xs with [] -> () | _ :: rest -> exists_append p rest ys
[@@auto]

let rec (for_all_filter @ total) (p : 'a -> bool) xs : {u : unit | for_all p (filter p xs)} =
  match xs with [] -> () | _ :: rest -> for_all_filter p rest
[@@auto]

let rec (fold_left_append @ total) (f : 'acc -> 'a -> 'acc) acc xs ys
    : {u : unit | fold_left f acc (xs @ ys) === fold_left f (fold_left f acc xs) ys} =
  match xs with [] -> () | x :: rest -> fold_left_append f (f acc x) rest ys
[@@auto]

let rec (fold_right_append @ total) (f : 'a -> 'acc -> 'acc) xs ys acc
    : {u : unit | fold_right f (xs @ ys) acc === fold_right f xs (fold_right f ys acc)} =
  match xs with [] -> () | _ :: rest -> fold_right_append f rest ys acc
[@@auto]

(** {1 Sizes} *)

let rec (length_is_size @ total) (xs : 'a list)
    : {u : unit | size xs <= Bigint.of_int max_int ==> Bigint.of_int (length xs) = size xs} =
  match xs with [] -> () | _ :: rest -> length_is_size rest

let rec (length_append @ total) (xs : 'a list) ys
    : {u : unit | length (xs @ ys) = length xs + length ys} =
  match xs with [] -> () | _ :: rest -> length_append rest ys
[@@auto]

let rec (size_append @ total) (xs : 'a list) ys
    : {u : unit | size (xs @ ys) = Bigint.add (size xs) (size ys)} =
  match xs with [] -> () | _ :: rest -> size_append rest ys
[@@auto]

let rec (size_rev_append @ total) (xs : 'a list) ys
    : {u : unit | size (rev_append xs ys) = Bigint.add (size xs) (size ys)} =
  match xs with [] -> () | x :: rest -> size_rev_append rest (x :: ys)
[@@auto]

let (size_rev @ total) (xs : 'a list) : {u : unit | size (rev xs) = size xs} = size_rev_append xs []
[@@auto]

let rec (size_map @ total) (f : 'a -> 'b) xs : {u : unit | size (map f xs) = size xs} =
  match xs with [] -> () | _ :: rest -> size_map f rest
[@@auto]

let rec (size_filter @ total) (p : 'a -> bool) xs : {u : unit | size (filter p xs) <= size xs} =
  match xs with [] -> () | _ :: rest -> size_filter p rest
[@@auto]

let rec (size_take @ total) (n : {n : int | n >= 0}) (xs : 'a list)
    : {u : unit | size (take n xs) = min (Bigint.of_int n) (size xs)} =
  match xs with _ :: rest when n > 0 -> size_take (n - 1) rest | _ -> ()
[@@auto]

let rec (size_drop @ total) (n : {n : int | n >= 0}) (xs : 'a list)
    : {u : unit | size (drop n xs) = max 0Z (Bigint.sub (size xs) (Bigint.of_int n))} =
  match xs with _ :: rest when n > 0 -> size_drop (n - 1) rest | _ -> ()
[@@auto]

(** {1 Counts} *)

let rec (count_append @ total) (x : 'a) xs ys
    : {u : unit | count x (xs @ ys) = Bigint.add (count x xs) (count x ys)} =
  match xs with [] -> () | _ :: rest -> count_append x rest ys
[@@auto]

let rec (count_rev_append @ total) (x : 'a) xs ys
    : {u : unit | count x (rev_append xs ys) = Bigint.add (count x xs) (count x ys)} =
  match xs with [] -> () | y :: rest -> count_rev_append x rest (y :: ys)
[@@auto]

let (count_rev @ total) (x : 'a) xs
    : {u : unit | count x (rev xs) = count x xs} = count_rev_append x xs []
[@@auto]

let rec (count_filter @ total) (p : 'a -> bool) x xs
    : {u : unit | count x (filter p xs) = (if p x then count x xs else 0Z)} =
  match xs with [] -> () | _ :: rest -> count_filter p x rest
[@@auto]

let rec (count_partition @ total) (p : 'a -> bool) x xs
    : {u : unit | Bigint.add (count x (fst (partition p xs))) (count x (snd (partition p xs))) = count x xs} =
  match xs with [] -> () | _ :: rest -> count_partition p x rest
[@@auto]

let rec (count_without @ total) (x : 'a) y xs
    : {u : unit | count x (without y xs) = (if x === y then max 0Z (Bigint.pred (count x xs)) else count x xs)} =
  match xs with [] -> () | _ :: rest -> count_without x y rest
[@@auto]

let rec (count_at_most_size @ total) (x : 'a) xs : {u : unit | count x xs <= size xs} =
  match xs with [] -> () | _ :: rest -> count_at_most_size x rest

(** {1 Membership} *)

let rec (member_count @ total) (x : 'a) xs : {u : unit | member x xs = (count x xs > 0Z)} =
  match xs with [] -> () | _ :: rest -> member_count x rest

let rec (member_append @ total) (x : 'a) xs ys
    : {u : unit | member x (xs @ ys) = (member x xs || member x ys)} =
  match xs with [] -> () | _ :: rest -> member_append x rest ys
[@@auto]

let (member_rev @ total) (x : 'a) xs : {u : unit | member x (rev xs) = member x xs} =
  ghost_ (count_rev x xs; member_count x xs; member_count x (rev xs))
[@@auto]

let rec (member_filter @ total) (p : 'a -> bool) x xs
    : {u : unit | member x (filter p xs) = (member x xs && p x)} =
  match xs with [] -> () | _ :: rest -> member_filter p x rest
[@@auto]

let rec (member_map @ total) (f : 'a -> 'b) x xs
    : {u : unit | member x xs ==> member (f x) (map f xs)} =
  match xs with [] -> () | _ :: rest -> member_map f x rest
[@@auto]

let rec (member_for_all @ total) (p : 'a -> bool) x xs
    : {u : unit | member x xs && for_all p xs ==> p x} =
  match xs with [] -> () | _ :: rest -> member_for_all p x rest
[@@auto]

let rec (member_exists @ total) (p : 'a -> bool) x xs
    : {u : unit | member x xs && p x ==> exists p xs} =
  match xs with [] -> () | _ :: rest -> member_exists p x rest

let rec (member_find_map @ total) (f : 'a -> 'b option) x xs
    : {u : unit | member x xs && f x <> None ==> find_map f xs <> None} =
  match xs with [] -> () | _ :: rest -> member_find_map f x rest
[@@auto]

(** Takes a proof that [f] finds nothing in each element. *)
let rec (find_map_none @ total) (f : 'a -> 'b option) xs
    (none : ((x : {x : 'a | member x xs}) -> {u : unit | f x = None}) @ total)
    : {u : unit | find_map f xs = None} =
  match xs with [] -> () | x :: rest -> none x; find_map_none f rest none

let rec (member_without @ total) (x : 'a) y xs
    : {u : unit | x === y || member x (without y xs) = member x xs} =
  match xs with [] -> () | _ :: rest -> member_without x y rest
[@@auto]

let rec (size_without @ total) (x : 'a) xs
    : {u : unit | member x xs ==> size xs = Bigint.succ (size (without x xs))} =
  match xs with [] -> () | _ :: rest -> size_without x rest
[@@auto]

let rec (distinct_count @ total) (x : 'a) xs : {u : unit | distinct xs ==> count x xs <= 1Z} =
  match xs with [] -> () | _ :: rest -> member_count x rest; distinct_count x rest

(** {1 Permutations} *)

let rec (permutation_count @ total) (x : 'a) xs ys
    : {u : unit | permutation xs ys ==> count x xs = count x ys} =
  ghost_ (match xs with [] -> () | y :: rest -> count_without x y ys; permutation_count x rest (without y ys))
[@@auto]

(** Takes a proof that any value has the same count in both lists. *)
let rec (permutation_of_counts @ total) (xs : 'a list) (ys : 'a list)
    (same : ((x : 'a) -> {u : unit | count x xs = count x ys}) @ total) : {u : unit | permutation xs ys} =
  ghost_
    (match xs, ys with
     | [], [] -> ()
     | [], y :: _ -> same y
     | y :: rest, _ ->
       same y;
       permutation_of_counts rest (without y ys) (fun x -> same x; count_without x y ys))

let (permutation_refl @ total) (xs : 'a list) : {u : unit | permutation xs xs} =
  permutation_of_counts xs xs (fun _ -> ())
[@@auto]

let (permutation_sym @ total) (xs : 'a list) ys : {u : unit | permutation xs ys ==> permutation ys xs} =
  ghost_ (if permutation xs ys then permutation_of_counts ys xs (fun x -> permutation_count x xs ys))

let (permutation_trans @ total) (xs : 'a list) ys zs
    : {u : unit | permutation xs ys && permutation ys zs ==> permutation xs zs} =
  ghost_
    (if permutation xs ys && permutation ys zs then
       permutation_of_counts xs zs (fun x -> permutation_count x xs ys; permutation_count x ys zs))

let (permutation_rev @ total) (xs : 'a list) : {u : unit | permutation (rev xs) xs} =
  permutation_of_counts (rev xs) xs (fun x -> count_rev x xs)
[@@auto]

let (permutation_append @ total) (xs : 'a list) ys : {u : unit | permutation (xs @ ys) (ys @ xs)} =
  permutation_of_counts (xs @ ys) (ys @ xs) (fun x -> count_append x xs ys; count_append x ys xs)

let (permutation_member @ total) (x : 'a) xs ys
    : {u : unit | permutation xs ys ==> member x xs = member x ys} =
  permutation_count x xs ys; member_count x xs; member_count x ys
[@@auto]

let rec (permutation_size @ total) (xs : 'a list) ys
    : {u : unit | permutation xs ys ==> size xs = size ys} =
  ghost_ (match xs with [] -> () | x :: rest -> member_count x ys; permutation_size rest (without x ys))
[@@auto]

(** {1 Sorting} *)

let rec (count_merge @ total) (order : 'a -> 'a -> int) x xs ys
    : {u : unit | count x (merge order xs ys) = Bigint.add (count x xs) (count x ys)} =
  match xs, ys with
  | a :: xs_rest, b :: ys_rest ->
    if order a b <= 0 then count_merge order x xs_rest ys else count_merge order x xs ys_rest
  | _ -> ()
[@@decreases Bigint.add (size xs) (size ys)]
[@@auto]

(** Takes a proof that any two values are in order one way round or the other. *)
let rec (sorted_merge @ total) (order : 'a -> 'a -> int)
    (connected : (a : 'a) -> (b : 'a) -> {u : unit | order a b <= 0 || order b a <= 0})
    (xs : {l : 'a list | sorted order l}) (ys : {l : 'a list | sorted order l})
    : {u : unit | sorted order (merge order xs ys)} =
  match xs, ys with
  | a :: xs_rest, b :: ys_rest ->
    connected a b;
    if order a b <= 0 then sorted_merge order connected xs_rest ys else sorted_merge order connected xs ys_rest
  | _ -> ()
[@@decreases Bigint.add (size xs) (size ys)]

open struct
  let rec (count_runs @ total) (x : 'a) (runs : 'a list list) : Bigint.t @ ghost =
    ghost_ (match runs with [] -> 0Z | run :: longer -> Bigint.add (count x run) (count_runs x longer))

  let rec (count_add @ total) order (x : 'a) run runs
      : {u : unit | count_runs x (Runs.add order run runs) = Bigint.add (count x run) (count_runs x runs)} =
    match runs with
    | [] -> ()
    | earlier :: longer ->
      count_merge order x earlier run;
      count_add order x (merge order earlier run) longer

  let rec (count_gather @ total) order (x : 'a) runs xs
      : {u : unit | count_runs x (Runs.gather order runs xs) = Bigint.add (count_runs x runs) (count x xs)} =
    match xs with
    | [] -> ()
    | y :: rest -> count_add order x [y] runs; count_gather order x (Runs.add order [y] runs) rest

  let rec (count_join @ total) order (x : 'a) later runs
      : {u : unit | count x (Runs.join order later runs) = Bigint.add (count x later) (count_runs x runs)} =
    match runs with
    | [] -> ()
    | earlier :: longer ->
      count_merge order x earlier later;
      count_join order x (merge order earlier later) longer

  let rec (sorted_runs @ total) (order : 'a -> 'a -> int) (runs : 'a list list) =
    match runs with [] -> true | run :: longer -> sorted order run && sorted_runs order longer

  let rec (sorted_add @ total) (order : 'a -> 'a -> int)
      (connected : (a : 'a) -> (b : 'a) -> {u : unit | order a b <= 0 || order b a <= 0})
      (run : {l : 'a list | sorted order l}) (runs : {l : 'a list list | sorted_runs order l})
      : {u : unit | sorted_runs order (Runs.add order run runs)} =
    match runs with
    | [] -> ()
    | earlier :: longer ->
      sorted_merge order connected earlier run;
      sorted_add order connected (merge order earlier run) longer

  let rec (sorted_gather @ total) (order : 'a -> 'a -> int)
      (connected : (a : 'a) -> (b : 'a) -> {u : unit | order a b <= 0 || order b a <= 0})
      (runs : {l : 'a list list | sorted_runs order l}) (xs : 'a list)
      : {u : unit | sorted_runs order (Runs.gather order runs xs)} =
    match xs with
    | [] -> ()
    | x :: rest ->
      sorted_add order connected [x] runs;
      sorted_gather order connected (Runs.add order [x] runs) rest

  let rec (sorted_join @ total) (order : 'a -> 'a -> int)
      (connected : (a : 'a) -> (b : 'a) -> {u : unit | order a b <= 0 || order b a <= 0})
      (later : {l : 'a list | sorted order l}) (runs : {l : 'a list list | sorted_runs order l})
      : {u : unit | sorted order (Runs.join order later runs)} =
    match runs with
    | [] -> ()
    | earlier :: longer ->
      sorted_merge order connected earlier later;
      sorted_join order connected (merge order earlier later) longer
end

let (count_sort @ total) (order : 'a -> 'a -> int) x xs
    : {u : unit | count x (sort order xs) = count x xs} =
  count_gather order x [] xs;
  count_join order x [] (Runs.gather order [] xs)
[@@auto]

let (permutation_sort @ total) (order : 'a -> 'a -> int) xs
    : {u : unit | permutation (sort order xs) xs} =
  permutation_of_counts (sort order xs) xs (fun x -> count_sort order x xs)
[@@auto]

let (size_sort @ total) (order : 'a -> 'a -> int) xs : {u : unit | size (sort order xs) = size xs} =
  permutation_sort order xs;
  permutation_size (sort order xs) xs
[@@auto]

(** Takes the same proof as [sorted_merge]. For [Int.compare], that is [fun _ _ -> ()]. *)
let (sorted_sort @ total) (order : 'a -> 'a -> int)
    (connected : (a : 'a) -> (b : 'a) -> {u : unit | order a b <= 0 || order b a <= 0}) (xs : 'a list)
    : {u : unit | sorted order (sort order xs)} =
  sorted_gather order connected [] xs;
  sorted_join order connected [] (Runs.gather order [] xs)
