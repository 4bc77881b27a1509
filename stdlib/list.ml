(** Lists. Proofs unfold these definitions, so each is the plainest recursion that does the job. *)

type 'a t = 'a list

(** [length], [size], [merge] and [sort]. *)
include List_base

(** {1 Lengths} *)

let is_empty xs = match xs with [] -> true | _ :: _ -> false

let rec compare_lengths xs ys =
  match xs, ys with
  | [], [] -> 0
  | [], _ -> -1
  | _, [] -> 1
  | _ :: xs, _ :: ys -> compare_lengths xs ys

let rec compare_length_with xs n =
  match xs with
  | [] -> compare 0 n
  | _ :: rest -> if n <= 0 then 1 else compare_length_with rest (n - 1)

(** {1 Parts} *)

let hd xs = match xs with [] -> failwith "hd" | x :: _ -> x
[@@raises Failure _ -> is_empty xs]

let tl xs = match xs with [] -> failwith "tl" | _ :: rest -> rest
[@@raises Failure _ -> is_empty xs]

(** Counts from 0. An index below either [length] or [size] is safe. *)
let rec nth xs n =
  if n < 0 then invalid_arg "List.nth"
  else match xs with [] -> failwith "nth" | x :: rest -> if n = 0 then x else nth rest (n - 1)
[@@raises Invalid_argument _ -> n < 0 | Failure _ -> n >= length xs && Bigint.of_int n >= size xs]

let rec nth_opt xs n =
  if n < 0 then invalid_arg "List.nth"
  else match xs with [] -> None | x :: rest -> if n = 0 then Some x else nth_opt rest (n - 1)
[@@raises Invalid_argument _ -> n < 0]

(** [take] and [drop] read a negative count as 0. *)
let rec take n xs = match xs with x :: rest when n > 0 -> x :: take (n - 1) rest | _ -> []

let rec drop n xs = match xs with _ :: rest when n > 0 -> drop (n - 1) rest | _ -> xs

let rec take_while p xs =
  match xs with [] -> [] | x :: rest -> if p x then x :: take_while p rest else []

let rec drop_while p xs =
  match xs with [] -> [] | x :: rest -> if p x then drop_while p rest else xs

(** {1 Building} *)

let cons x xs = x :: xs
let singleton x = [x]
let append xs ys = xs @ ys
let rec rev_append xs ys = match xs with [] -> ys | x :: rest -> rev_append rest (x :: ys)
[@@cost size xs]
let rev xs = rev_append xs []
let rec concat lists = match lists with [] -> [] | xs :: rest -> xs @ concat rest
let flatten lists = concat lists

open struct
  let rec (init_from @ total) (n : int) (f : {i : int | 0 <= i && i < n} -> 'a)
      (first : {i : int | 0 <= i && i <= n}) : {xs : 'a list | length xs = n - first} =
    if first = n then [] else let x = f first in x :: init_from n f (first + 1)
  [@@decreases n - first]
end

(** The results of [f] on the [n] indices, in order. *)
let init (n : int) (f : {i : int | 0 <= i && i < n} -> 'a) : {xs : 'a list | length xs = n} =
  if n < 0 then invalid_arg "List.init" else init_from n f 0
[@@raises Invalid_argument _ -> n < 0]

(** {1 Walks, which go from left to right unless their name says otherwise} *)

let rec iter f xs = match xs with [] -> () | x :: rest -> let () = f x in iter f rest
let rec map f xs = match xs with [] -> [] | x :: rest -> let y = f x in y :: map f rest
let rec fold_left f acc xs = match xs with [] -> acc | x :: rest -> fold_left f (f acc x) rest
let rec fold_right f xs acc = match xs with [] -> acc | x :: rest -> f x (fold_right f rest acc)
let rev_map f xs = rev (map f xs)

open struct
  (* Stopping at [n], the length, shows a proof that each index is in range. *)
  let rec iteri_from i (n : int) (f : {k : int | 0 <= k && k < n} -> 'a -> unit) xs =
    match xs with x :: rest when 0 <= i && i < n -> f i x; iteri_from (i + 1) n f rest | _ -> ()

  let rec mapi_from i f xs =
    match xs with [] -> [] | x :: rest -> let y = f i x in y :: mapi_from (i + 1) f rest
end

let iteri f xs = iteri_from 0 (length xs) f xs
let mapi f xs = mapi_from 0 f xs

let rec concat_map f xs =
  match xs with [] -> [] | x :: rest -> let ys = f x in ys @ concat_map f rest

(** A [map] that passes a state along. *)
let rec fold_left_map f acc xs =
  match xs with
  | [] -> acc, []
  | x :: rest ->
    let acc, y = f acc x in
    let acc, ys = fold_left_map f acc rest in
    acc, y :: ys

(** {1 Tests and searches} *)

let rec for_all p xs = match xs with [] -> true | x :: rest -> p x && for_all p rest
let rec exists p xs = match xs with [] -> false | x :: rest -> p x || exists p rest
let rec mem y xs = match xs with [] -> false | x :: rest -> compare x y = 0 || mem y rest
let rec memq y xs = match xs with [] -> false | x :: rest -> x == y || memq y rest

let rec find_opt p xs =
  match xs with [] -> None | x :: rest -> if p x then Some x else find_opt p rest

let find p xs = match find_opt p xs with Some x -> x | None -> raise Not_found
[@@raises Not_found -> find_opt p xs = None]

(** The first result that is not [None]. *)
let rec find_map f xs =
  match xs with
  | [] -> None
  | x :: rest -> match f x with None -> find_map f rest | found -> found

open struct
  let rec find_mapi_from i f xs =
    match xs with
    | [] -> None
    | x :: rest -> match f i x with None -> find_mapi_from (i + 1) f rest | found -> found
end

let find_mapi f xs = find_mapi_from 0 f xs
let find_index p xs = find_mapi (fun i x -> if p x then Some i else None) xs

(** {1 Selections} *)

let rec filter p xs =
  match xs with [] -> [] | x :: rest -> if p x then x :: filter p rest else filter p rest

let find_all p xs = filter p xs

(** The results that are not [None]. *)
let rec filter_map f xs =
  match xs with
  | [] -> []
  | x :: rest -> match f x with Some y -> y :: filter_map f rest | None -> filter_map f rest

let filteri p xs = concat (mapi (fun i x -> if p i x then [x] else []) xs)

(** The elements that pass, and those that fail. *)
let rec partition p xs =
  match xs with
  | [] -> [], []
  | x :: rest ->
    let passes = p x in
    let yes, no = partition p rest in
    if passes then x :: yes, no else yes, x :: no

let rec partition_map f xs =
  match xs with
  | [] -> [], []
  | x :: rest ->
    let choice = f x in
    let lefts, rights = partition_map f rest in
    match choice with Either.Left y -> y :: lefts, rights | Either.Right z -> lefts, z :: rights

(** {1 Sequences} *)

let rec to_seq xs () = match xs with [] -> Seq_node.Nil | x :: rest -> Seq_node.Cons (x, to_seq rest)
let of_seq xs = Seq_node.to_list xs

(** {1 Two lists at once} *)

let rec equal same xs ys =
  match xs, ys with
  | x :: xs, y :: ys -> same x y && equal same xs ys
  | [], [] -> true
  | _ -> false

let rec iter2 f xs ys =
  match xs, ys with
  | x :: xs, y :: ys -> let () = f x y in iter2 f xs ys
  | [], [] -> ()
  | _ -> invalid_arg "List.iter2"
[@@raises Invalid_argument _ -> size xs <> size ys]

let rec map2 f xs ys =
  match xs, ys with
  | x :: xs, y :: ys -> let z = f x y in z :: map2 f xs ys
  | [], [] -> []
  | _ -> invalid_arg "List.map2"
[@@raises Invalid_argument _ -> size xs <> size ys]

open struct
  let rec rev_map2_onto acc f xs ys =
    match xs, ys with
    | x :: xs, y :: ys -> rev_map2_onto (f x y :: acc) f xs ys
    | [], [] -> acc
    | _ -> invalid_arg "List.rev_map2"
  [@@raises Invalid_argument _ -> size xs <> size ys]
end

let rev_map2 f xs ys = rev_map2_onto [] f xs ys
[@@raises Invalid_argument _ -> size xs <> size ys]

let rec fold_left2 f acc xs ys =
  match xs, ys with
  | x :: xs, y :: ys -> fold_left2 f (f acc x y) xs ys
  | [], [] -> acc
  | _ -> invalid_arg "List.fold_left2"
[@@raises Invalid_argument _ -> size xs <> size ys]

let rec fold_right2 f xs ys acc =
  match xs, ys with
  | x :: xs, y :: ys -> f x y (fold_right2 f xs ys acc)
  | [], [] -> acc
  | _ -> invalid_arg "List.fold_right2"
[@@raises Invalid_argument _ -> size xs <> size ys]

let rec for_all2 p xs ys =
  match xs, ys with
  | x :: xs, y :: ys -> p x y && for_all2 p xs ys
  | [], [] -> true
  | _ -> invalid_arg "List.for_all2"
[@@raises Invalid_argument _ -> size xs <> size ys]

let rec exists2 p xs ys =
  match xs, ys with
  | x :: xs, y :: ys -> p x y || exists2 p xs ys
  | [], [] -> false
  | _ -> invalid_arg "List.exists2"
[@@raises Invalid_argument _ -> size xs <> size ys]

(** {1 Lists of pairs} *)

let rec combine xs ys =
  match xs, ys with
  | x :: xs, y :: ys -> (x, y) :: combine xs ys
  | [], [] -> []
  | _ -> invalid_arg "List.combine"
[@@raises Invalid_argument _ -> size xs <> size ys]

let rec split pairs =
  match pairs with [] -> [], [] | (x, y) :: rest -> let xs, ys = split rest in x :: xs, y :: ys

let rec assoc_opt key pairs =
  match pairs with
  | [] -> None
  | (k, v) :: rest -> if compare k key = 0 then Some v else assoc_opt key rest

let assoc key pairs = match assoc_opt key pairs with Some v -> v | None -> raise Not_found
let mem_assoc key pairs = assoc_opt key pairs <> None

(** Drops the first pair with this key. *)
let rec remove_assoc key pairs =
  match pairs with
  | [] -> []
  | (k, v) :: rest -> if compare k key = 0 then rest else (k, v) :: remove_assoc key rest

let assq_opt key pairs = find_map (fun (k, v) -> if k == key then Some v else None) pairs
let assq key pairs = match assq_opt key pairs with Some v -> v | None -> raise Not_found
let mem_assq key pairs = assq_opt key pairs <> None

let rec remove_assq key pairs =
  match pairs with
  | [] -> []
  | (k, v) :: rest -> if k == key then rest else (k, v) :: remove_assq key rest

(** {1 Order} *)

let stable_sort order xs = sort order xs
let fast_sort order xs = sort order xs

(** Sorts, and keeps the first of each group of ties. *)
let sort_uniq order xs =
  let keep kept x = match kept with last :: _ when order last x = 0 -> kept | _ -> x :: kept in
  rev (fold_left keep [] (sort order xs))

(** The order of a dictionary. *)
let rec compare order xs ys =
  match xs, ys with
  | [], [] -> 0
  | [], _ -> -1
  | _, [] -> 1
  | x :: xs, y :: ys -> let sign = order x y in if sign <> 0 then sign else compare order xs ys

(** Total operations, whose list must be shown to have an element. *)
module Refined = struct
  let (hd @ total) (xs : {l : 'a list | l <> []}) : 'a = hd xs
  let (tl @ total) (xs : {l : 'a list | l <> []}) : 'a list = tl xs
end
