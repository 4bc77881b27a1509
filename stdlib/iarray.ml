(** Immutable arrays. Proofs know their lengths and elements. *)

type 'a t = 'a iarray

external length : 'a iarray -> int = "%iarray_length"
external get : 'a iarray -> int -> 'a = "%iarray_get"
external make : int -> 'a -> 'a iarray = "%iarray_make"
external append : 'a iarray -> 'a iarray -> 'a iarray = "%iarray_append"
external sub : 'a iarray -> pos:int -> len:int -> 'a iarray = "%iarray_sub"
external of_list : 'a list -> 'a iarray = "%iarray_of_list"

(** {1 Building} *)

open struct
  (* The results of [f] from [first] up to [past]. Halving avoids quadratic copying. *)
  let rec (init_between @ total) (n : {n : int | n <= 1152921504606846975})
      (f : {i : int | 0 <= i && i < n} -> 'a) (first : {i : int | 0 <= i})
      (past : {i : int | first <= i && i <= n}) : {a : 'a iarray | length a = past - first} =
    if first = past then [: :]
    else if first + 1 = past then [: f first :]
    else
      let middle = first + (past - first) / 2 in
      let left = init_between n f first middle in
      append left (init_between n f middle past)
  [@@decreases past - first]
end

(** The results of [f] on the [n] indices, in order. Proofs know each of them if [f] is total. *)
let init (n : int) (f : {i : int | 0 <= i && i < n} -> 'a) : {a : 'a iarray | length a = n} =
  if n < 0 || n > 1152921504606846975 then invalid_arg "Iarray.init" else init_between n f 0 n
[@@raises Invalid_argument _ -> n < 0 || n > 1152921504606846975]

let (mapi @ total) (f : int -> 'a -> 'b) (a : 'a iarray) : {b : 'b iarray | length b = length a} =
  init (length a) (fun i -> f i (get a i))

let (map @ total) (f : 'a -> 'b) (a : 'a iarray) : {b : 'b iarray | length b = length a} =
  init (length a) (fun i -> f (get a i))

let map2 (f : 'a -> 'b -> 'c) (a : 'a iarray) (b : 'b iarray) : {c : 'c iarray | length c = length a} =
  let n = length a in
  if n <> length b then invalid_arg "Iarray.map2: arrays must have the same length"
  else init n (fun i -> f (get a i) (get b i))
[@@raises Invalid_argument _ -> length a <> length b]

(** {1 Walks} *)

open struct
  let rec (fold_left_from @ total) i f acc a =
    if i < 0 || i >= length a then acc else fold_left_from (i + 1) f (f acc i (get a i)) a
  [@@decreases length a - i]

  let rec (fold_right_from @ total) i f a acc =
    if i < 0 || i >= length a then acc else fold_right_from (i - 1) f a (f (get a i) acc)
  [@@decreases i]

  let rec elements arrays =
    match arrays with
    | [] -> []
    | a :: rest -> fold_right_from (length a - 1) (fun x later -> x :: later) a (elements rest)
end

let fold_left f acc a = fold_left_from 0 (fun acc _ x -> f acc x) acc a
let fold_right f a acc = fold_right_from (length a - 1) f a acc
let iter f a = fold_left_from 0 (fun () _ x -> f x) () a
let iteri f a = fold_left_from 0 (fun () i x -> f i x) () a
let to_list a = fold_right (fun x rest -> x :: rest) a []
let concat arrays = of_list (elements arrays)
let of_array a = of_list (Array.to_list a)
let to_array a = Array.of_list (to_list a)
let to_seq a = Seq_node.indexed (get a) (fun () -> length a) 0
let to_seqi a = Seq_node.indexed (fun i -> i, get a i) (fun () -> length a) 0
let of_seq xs = of_list (Seq_node.to_list xs)

(** {1 Tests and searches} *)

open struct
  let rec (find_mapi_from @ total) i f a =
    if i < 0 || i >= length a then None
    else match f i (get a i) with None -> find_mapi_from (i + 1) f a | found -> found
  [@@decreases length a - i]

  let rec (compare_from @ total) i order a b =
    if i < 0 || i >= length a || i >= length b then 0
    else match order (get a i) (get b i) with 0 -> compare_from (i + 1) order a b | sign -> sign
  [@@decreases length a - i]
end

let find_mapi f a = find_mapi_from 0 f a
let find_map f a = find_mapi (fun _ x -> f x) a
let find_opt p a = find_mapi (fun _ x -> if p x then Some x else None) a
let find_index p a = find_mapi (fun i x -> if p x then Some i else None) a
let exists p a = find_index p a <> None
let for_all p a = not (exists (fun x -> not (p x)) a)
let mem y a = exists (fun x -> compare x y = 0) a
let memq y a = exists (fun x -> x == y) a

let equal same a b =
  length a = length b && compare_from 0 (fun x y -> if same x y then 0 else 1) a b = 0

(** {1 Order} *)

open struct
  (* An array of the same length, whose first elements come from the list. *)
  external overwrite : 'a iarray -> 'a list -> 'a iarray = "%iarray_overwrite"
end

(** A stable sort. *)
let sort order a = overwrite a (List_base.sort order (to_list a))

let stable_sort order a = sort order a
let fast_sort order a = sort order a

(** The shorter array comes first. *)
let compare order a b =
  if length a <> length b then compare (length a) (length b)
  else compare_from 0 order a b

(** Total operations, whose index must be shown to be in bounds. *)
module Refined = struct
  external get : (a : 'a iarray) -> {i : int | 0 <= i && i < length a} -> 'a @@ total = "%iarray_get"
end
