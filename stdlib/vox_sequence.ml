(** Lists as a model of arrays, under Vox's names. Indices are [Bigint.t], and all is total.
    A law marked [[@@auto]] needs no call. *)

type 'a t = 'a list

let[@def] rec length (xs : 'a t) : {n : Bigint.t | n >= 0Z} =
  match xs with [] -> 0Z | _ :: rest -> Bigint.add 1Z (length rest)

let[@def] rec append (xs : 'a t) (ys : 'a t) : 'a t =
  match xs with [] -> ys | x :: rest -> x :: append rest ys

(** [None] out of range. *)
let[@def] rec at (xs : 'a t) (i : Bigint.t) : 'a option =
  match xs with [] -> None | x :: rest -> if i = 0Z then Some x else at rest (Bigint.sub i 1Z)

(** Changes nothing out of range. *)
let[@def] rec set (xs : 'a t) (i : Bigint.t) (v : 'a) : 'a t =
  match xs with [] -> [] | x :: rest -> if i = 0Z then v :: rest else x :: set rest (Bigint.sub i 1Z) v

let[@def] rec take (n : Bigint.t) (xs : 'a t) : 'a t =
  match xs with [] -> [] | x :: rest -> if n <= 0Z then [] else x :: take (Bigint.sub n 1Z) rest

let[@def] rec drop (n : Bigint.t) (xs : 'a t) : 'a t =
  match xs with [] -> [] | _ :: rest -> if n <= 0Z then xs else drop (Bigint.sub n 1Z) rest

let[@def] sub (xs : 'a t) (first : Bigint.t) (past : Bigint.t) : 'a t =
  take (Bigint.sub past first) (drop first xs)

(** Changes nothing unless both are in range. *)
let[@def] swap (xs : 'a t) (i : Bigint.t) (j : Bigint.t) : 'a t =
  match at xs i, at xs j with Some x, Some y -> set (set xs i y) j x | _ -> xs

open struct
  external array_length : 'a iarray -> int = "%iarray_length"
  external array_get : 'a iarray -> int -> 'a = "%iarray_get"

  let rec (elements_from @ total) (a : 'a iarray) (i : {i : int | 0 <= i && i <= array_length a})
      : {xs : 'a t | length xs = Bigint.of_int (array_length a - i)} =
    if i = array_length a then [] else array_get a i :: elements_from a (i + 1)
  [@@decreases array_length a - i]

  let rec (elements_at @ total) (a : 'a iarray) (first : {i : int | 0 <= i})
      (i : {i : int | first <= i && i < array_length a})
      : {u : unit | at (elements_from a first) (Bigint.of_int (i - first)) === Some (array_get a i)} =
    if first < i then elements_at a (first + 1) i
  [@@decreases i - first]
end

let (of_iarray @ total) (a : 'a iarray) : 'a t = elements_from a 0

(** {1 Lengths} *)

let rec (length_is_size @ total) (xs : 'a t) : {u : unit | length xs = List.size xs} =
  match xs with [] -> () | _ :: rest -> length_is_size rest

let rec (append_length @ total) (xs : 'a t) (ys : 'a t)
    : {u : unit | length (append xs ys) = Bigint.add (length xs) (length ys)} =
  match xs with [] -> () | _ :: rest -> append_length rest ys
[@@auto]

let rec (set_length @ total) (xs : 'a t) (i : Bigint.t) (v : 'a)
    : {u : unit | length (set xs i v) = length xs} =
  match xs with [] -> () | _ :: rest -> set_length rest (Bigint.sub i 1Z) v
[@@auto]

let (swap_length @ total) (xs : 'a t) (i : Bigint.t) (j : Bigint.t)
    : {u : unit | length (swap xs i j) = length xs} =
  match at xs i, at xs j with Some x, Some y -> set_length xs i y; set_length (set xs i y) j x | _ -> ()
[@@auto]

let rec (cut @ total) (xs : 'a t) (k : Bigint.t)
    : {u : unit | append (take k xs) (drop k xs) === xs
                  && (0Z <= k && k <= length xs
                      ==> length (take k xs) = k && length (drop k xs) = Bigint.sub (length xs) k)} =
  match xs with [] -> () | _ :: rest -> cut rest (Bigint.sub k 1Z)

let rec (take_length @ total) (k : Bigint.t) (xs : 'a t)
    : {u : unit | length (take k xs) = max 0Z (min k (length xs))} =
  match xs with [] -> () | _ :: rest -> take_length (Bigint.sub k 1Z) rest
[@@auto]

let rec (drop_length @ total) (k : Bigint.t) (xs : 'a t)
    : {u : unit | length (drop k xs) = max 0Z (Bigint.sub (length xs) (max 0Z k))} =
  match xs with [] -> () | _ :: rest -> drop_length (Bigint.sub k 1Z) rest
[@@auto]

let (halves @ total) (xs : 'a t) (k : Bigint.t) : {u : unit | append (take k xs) (drop k xs) === xs} = cut xs k
[@@auto]

let (sub_length @ total) (xs : 'a t) (first : Bigint.t) (past : Bigint.t)
    : {u : unit | 0Z <= first && first <= past && past <= length xs
                  ==> length (sub xs first past) = Bigint.sub past first} =
  cut xs first;
  cut (drop first xs) (Bigint.sub past first)

let (of_iarray_length @ total) (a : 'a iarray)
    : {u : unit | length (of_iarray a) = Bigint.of_int (array_length a)} = ()

(** {1 Parts} *)

let rec (append_split @ total) (xs : 'a t) (ys : 'a t)
    : {u : unit | take (length xs) (append xs ys) === xs && drop (length xs) (append xs ys) === ys} =
  match xs with [] -> () | _ :: rest -> append_split rest ys
[@@auto]

let rec (take_all @ total) (xs : 'a t) : {u : unit | take (length xs) xs === xs} =
  match xs with [] -> () | _ :: rest -> take_all rest
[@@auto]

let rec (drop_add @ total) (xs : 'a t) (i : Bigint.t) (j : Bigint.t)
    : {u : unit | 0Z <= i && 0Z <= j ==> drop j (drop i xs) === drop (Bigint.add i j) xs} =
  match xs with [] -> () | _ :: rest -> drop_add rest (Bigint.sub i 1Z) j

let (sub_prefix @ total) (xs : 'a t) (past : Bigint.t)
    : {u : unit | sub xs 0Z past === take past xs} = ()

let (sub_suffix @ total) (xs : 'a t) (first : Bigint.t)
    : {u : unit | 0Z <= first && first <= length xs ==> sub xs first (length xs) === drop first xs} =
  cut xs first;
  take_all (drop first xs)

let (decompose3 @ total) (xs : 'a t) (first : Bigint.t) (past : Bigint.t)
    : {u : unit | 0Z <= first && first <= past
                  ==> append (take first xs) (append (sub xs first past) (drop past xs)) === xs} =
  cut xs first;
  cut (drop first xs) (Bigint.sub past first);
  drop_add xs first (Bigint.sub past first)

(** {1 Elements} *)

let rec (at_range @ total) (xs : 'a t) (i : Bigint.t)
    : {u : unit | (at xs i <> None) = (0Z <= i && i < length xs)} =
  match xs with [] -> () | _ :: rest -> at_range rest (Bigint.sub i 1Z)
[@@auto]

let rec (set_read @ total) (xs : 'a t) (i : Bigint.t) (v : 'a) (q : Bigint.t)
    : {u : unit | at (set xs i v) q === (if q = i && 0Z <= i && i < length xs then Some v else at xs q)} =
  match xs with [] -> () | _ :: rest -> set_read rest (Bigint.sub i 1Z) v (Bigint.sub q 1Z)
[@@auto]

let rec (append_read @ total) (xs : 'a t) (ys : 'a t) (q : Bigint.t)
    : {u : unit | 0Z <= q
                  ==> at (append xs ys) q === (if q < length xs then at xs q else at ys (Bigint.sub q (length xs)))} =
  match xs with [] -> () | _ :: rest -> append_read rest ys (Bigint.sub q 1Z)
[@@auto]

let (swap_read @ total) (xs : 'a t) (i : Bigint.t) (j : Bigint.t) (q : Bigint.t)
    : {u : unit | at (swap xs i j) q
                  === at xs (if at xs i = None || at xs j = None then q else if q = i then j else if q = j then i else q)} =
  match at xs i, at xs j with Some x, Some y -> set_read xs i y q; set_read (set xs i y) j x q | _ -> ()
[@@auto]

let rec (take_read @ total) (k : Bigint.t) (xs : 'a t) (q : Bigint.t)
    : {u : unit | at (take k xs) q === (if q < k then at xs q else None)} =
  match xs with [] -> () | _ :: rest -> take_read (Bigint.sub k 1Z) rest (Bigint.sub q 1Z)
[@@auto]

let rec (drop_read @ total) (k : Bigint.t) (xs : 'a t) (q : Bigint.t)
    : {u : unit | 0Z <= k && 0Z <= q ==> at (drop k xs) q === at xs (Bigint.add k q)} =
  match xs with [] -> () | _ :: rest -> drop_read (Bigint.sub k 1Z) rest q
[@@auto]

let rec (sub_single @ total) (xs : 'a t) (i : Bigint.t)
    : {u : unit | match at xs i with Some x -> sub xs i (Bigint.add i 1Z) === [x] | None -> true} =
  match xs with [] -> () | _ :: rest -> sub_single rest (Bigint.sub i 1Z)

let (of_iarray_at @ total) (a : 'a iarray) (i : int)
    : {u : unit | at (of_iarray a) (Bigint.of_int i)
                  === (if 0 <= i && i < array_length a then Some (array_get a i) else None)} =
  if 0 <= i && i < array_length a then elements_at a 0 i else at_range (of_iarray a) (Bigint.of_int i)
[@@auto]

(** {1 Counts} *)

let rec (count_append @ total) (x : 'a) (xs : 'a t) (ys : 'a t)
    : {u : unit | List_spec.(count x (append xs ys) = Bigint.add (count x xs) (count x ys))} =
  match xs with [] -> () | _ :: rest -> count_append x rest ys

let rec (count_set @ total) (x : 'a) (xs : 'a t) (i : Bigint.t) (v : 'a)
    : {u : unit | match at xs i with
                  | Some old -> List_spec.(count x (old :: set xs i v) = count x (v :: xs))
                  | None -> true} =
  match xs with [] -> () | _ :: rest -> count_set x rest (Bigint.sub i 1Z) v

let (count_swap @ total) (x : 'a) (xs : 'a t) (i : Bigint.t) (j : Bigint.t)
    : {u : unit | List_spec.(count x (swap xs i j) = count x xs)} =
  match at xs i, at xs j with
  | Some a, Some b -> count_set x xs i b; set_read xs i b j; count_set x (set xs i b) j a
  | _ -> ()

let rec (count_at @ total) (x : 'a) (xs : 'a t) (i : Bigint.t)
    : {u : unit | at xs i === Some x ==> List_spec.count x xs > 0Z} =
  match xs with [] -> () | _ :: rest -> count_at x rest (Bigint.sub i 1Z)

(** An index at which [x] stands, if it occurs. *)
let rec (position @ total) (x : 'a) (xs : 'a t)
    : {i : Bigint.t | i >= 0Z && (List_spec.count x xs > 0Z ==> at xs i === Some x)} @ ghost =
  ghost_ (match xs with y :: rest when not (y === x) -> Bigint.succ (position x rest) | _ -> 0Z)

(** {1 Equality} *)

(** Takes a proof that the lists agree at every index from [0Z] up. *)
let rec (extensional @ total) (xs : 'a t) (ys : 'a t)
    (same : (i : {i : Bigint.t | i >= 0Z}) -> {u : unit | at xs i === at ys i}) : {u : unit | xs === ys} =
  same 0Z;
  match xs, ys with
  | _ :: xs_rest, _ :: ys_rest -> extensional xs_rest ys_rest (fun i -> same (Bigint.add i 1Z))
  | _ -> ()
