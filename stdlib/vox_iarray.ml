(** Immutable arrays as a model, under Vox's names. Indices are [int], and all is total. *)

type 'a t = 'a iarray

external length : 'a iarray -> int = "%iarray_length"

open struct
  external element : 'a iarray -> int -> 'a = "%iarray_get"
  external join : 'a iarray -> 'a iarray -> 'a iarray = "%iarray_append"
  external part : 'a iarray -> int -> int -> 'a iarray = "%iarray_sub"
end

let[@def] get (a : 'a t) (i : {i : int | 0 <= i && i < length a}) : 'a = element a i

let[@def] set (a : 'a t) (i : {i : int | 0 <= i && i < length a}) (v : 'a) : {b : 'a t | length b = length a} =
  join (part a 0 i) (join [: v :] (part a (i + 1) (length a - i - 1)))

let[@def] sub (a : 'a t) (position : {p : int | 0 <= p && p <= length a})
    (count : {n : int | 0 <= n && n <= length a - position}) : {b : 'a t | length b = count} =
  part a position count

(** [None] out of range. *)
let[@def] at (a : 'a t) (i : int) : 'a option = if 0 <= i && i < length a then Some (get a i) else None

(** Changes nothing out of range. *)
let[@def] updated (a : 'a t) (i : int) (v : 'a) : 'a t = if 0 <= i && i < length a then set a i v else a

(** From [first] up to [past], each of which is first brought into range. *)
let[@def] slice (a : 'a t) (first : int) (past : int) : 'a t =
  let first = max 0 (min first (length a)) in
  sub a first (max first (min past (length a)) - first)

(** Changes nothing unless both are in range. *)
let[@def] swap (a : 'a t) (i : int) (j : int) : 'a t =
  match at a i, at a j with Some x, Some y -> updated (updated a i y) j x | _ -> a

let[@def] to_list (a : 'a t) : 'a list = Vox_sequence.of_iarray a

(** {1 Laws}
    Those of lengths and reads follow by unfolding, so they need no call. *)

let (at_get @ total) (a : 'a t) (i : int)
    : {u : unit | 0 <= i && i < length a ==> at a i === Some (get a i)} = ()
let (at_outside @ total) (a : 'a t) (i : int)
    : {u : unit | i < 0 || i >= length a ==> at a i = None} = ()
let (updated_length @ total) (a : 'a t) (i : int) (v : 'a)
    : {u : unit | length (updated a i v) = length a} = ()
let (swap_length @ total) (a : 'a t) (i : int) (j : int)
    : {u : unit | length (swap a i j) = length a} = ()

let (slice_length @ total) (a : 'a t) (first : int) (past : int)
    : {u : unit | 0 <= first && first <= past && past <= length a ==> length (slice a first past) = past - first} = ()

let (updated_read @ total) (a : 'a t) (i : int) (v : 'a) (q : int)
    : {u : unit | at (updated a i v) q === (if q = i && 0 <= i && i < length a then Some v else at a q)} = ()

let (slice_read @ total) (a : 'a t) (first : int) (past : int) (q : int)
    : {u : unit | 0 <= first && first <= past && past <= length a
                  ==> at (slice a first past) q === (if 0 <= q && q < past - first then at a (first + q) else None)} = ()

let (swap_read @ total) (a : 'a t) (i : int) (j : int) (q : int)
    : {u : unit | at (swap a i j) q
                  === (if at a i = None || at a j = None then at a q
                       else if q = i then at a j
                       else if q = j then at a i
                       else at a q)} =
  match at a i, at a j with Some x, Some y -> updated_read a i y q; updated_read (updated a i y) j x q | _ -> ()

let (to_list_read @ total) (a : 'a t) (i : int)
    : {u : unit | Vox_sequence.at (to_list a) (Bigint.of_int i) === at a i} =
  Vox_sequence.of_iarray_at a i

open struct
  let rec (same_start @ total) (a : 'a t) (b : 'a t)
      (same : (i : {i : int | i >= 0}) -> {u : unit | at a i === at b i})
      (n : {n : int | 0 <= n && n <= length a && n <= length b}) : {u : unit | part a 0 n === part b 0 n} =
    if n > 0 then (same (n - 1); same_start a b same (n - 1))
  [@@decreases n]
end

(** Takes a proof that the arrays agree at every index from [0] up. *)
let (extensional @ total) (a : 'a t) (b : 'a t)
    (same : (i : {i : int | i >= 0}) -> {u : unit | at a i === at b i}) : {u : unit | a === b} =
  same (length a);
  same (length b);
  same_start a b same (length a)

(** {1 As lists} *)

open struct
  module Seq = Vox_sequence

  let (read @ total) (a : 'a t) (q : Bigint.t)
      : {u : unit | Seq.at (to_list a) q === (if 0Z <= q && q < Seq.length (to_list a) then at a (Bigint.to_int q) else None)} =
    to_list_read a (Bigint.to_int q)
end

let (to_list_updated @ total) (a : 'a t) (i : int) (v : 'a)
    : {u : unit | Seq.of_iarray (updated a i v) === Seq.set (Seq.of_iarray a) (Bigint.of_int i) v} =
  Seq.extensional (to_list (updated a i v)) (Seq.set (to_list a) (Bigint.of_int i) v) (fun q ->
    read a q; read (updated a i v) q; updated_read a i v (Bigint.to_int q))
[@@auto]

let (to_list_swap @ total) (a : 'a t) (i : int) (j : int)
    : {u : unit | Seq.of_iarray (swap a i j) === Seq.swap (Seq.of_iarray a) (Bigint.of_int i) (Bigint.of_int j)} =
  to_list_read a i;
  to_list_read a j;
  match at a i, at a j with Some x, Some y -> to_list_updated a i y; to_list_updated (updated a i y) j x | _ -> ()
[@@auto]

let (to_list_slice @ total) (a : 'a t) (first : int) (past : int)
    : {u : unit | 0 <= first && first <= past && past <= length a
                  ==> Seq.of_iarray (slice a first past) === Seq.sub (Seq.of_iarray a) (Bigint.of_int first) (Bigint.of_int past)} =
  if 0 <= first && first <= past && past <= length a then
    Seq.extensional (to_list (slice a first past)) (Seq.sub (to_list a) (Bigint.of_int first) (Bigint.of_int past)) (fun q ->
      read a (Bigint.add (Bigint.of_int first) q);
      read (slice a first past) q;
      slice_read a first past (Bigint.to_int q))
[@@auto]

let (to_list_halves @ total) (a : 'a t) (first : int) (past : int)
    : {u : unit | let part = Seq.of_iarray (slice a first past) in
                  0 <= first && first <= past && past <= length a
                  ==> (first = 0 ==> part === Seq.take (Bigint.of_int past) (Seq.of_iarray a))
                      && (past = length a ==> part === Seq.drop (Bigint.of_int first) (Seq.of_iarray a))} =
  to_list_slice a first past;
  Seq.sub_suffix (to_list a) (Bigint.of_int first)
[@@auto]

let (to_list_join @ total) (a : 'a t) (b : {b : 'a t | length a + length b <= 1152921504606846975})
    : {u : unit | Seq.of_iarray (join a b) === Seq.append (Seq.of_iarray a) (Seq.of_iarray b)} =
  Seq.extensional (to_list (join a b)) (Seq.append (to_list a) (to_list b)) (fun q ->
    read a q; read b (Bigint.sub q (Bigint.of_int (length a))); read (join a b) q)

(** {1 Counts} *)

(** How often [x] occurs. Proofs know it by the laws below. *)
let[@def] [@opaque] count (x : 'a) (a : 'a t) : {n : Bigint.t | n >= 0Z} @ ghost =
  ghost_ (List_spec.count x (to_list a))

let (count_swap @ total) (x : 'a) (a : 'a t) (i : int) (j : int) : {u : unit | count x (swap a i j) = count x a} =
  ghost_ (count_def x a; count_def x (swap a i j); Seq.count_swap x (to_list a) (Bigint.of_int i) (Bigint.of_int j))
[@@auto]

let (count_halves @ total) (x : 'a) (a : 'a t) (k : int)
    : {u : unit | 0 <= k && k <= length a
                  ==> count x a = Bigint.add (count x (slice a 0 k)) (count x (slice a k (length a)))} =
  let left = slice a 0 k and right = slice a k (length a) in
  ghost_ (count_def x a; count_def x left; count_def x right);
  to_list_halves a 0 k;
  to_list_halves a k (length a);
  Seq.halves (to_list a) (Bigint.of_int k);
  Seq.count_append x (to_list left) (to_list right)
[@@auto]

(** An index at which [x] stands, if it occurs. *)
let[@opaque] position (x : 'a) (a : 'a t) : {i : int | count x a > 0Z ==> at a i === Some x} @ ghost =
  ghost_ (let i = Seq.position x (to_list a) in count_def x a; read a i; Bigint.to_int i)

(** If [b] is [a] rearranged, its element at [i] stands somewhere in [a]. *)
let (origin @ total) (a : 'a t) (b : 'a t) (i : int)
    : {u : unit | match at b i with
                  | Some x -> count x a = count x b ==> at a (position x a) === Some x
                  | None -> true} =
  match at b i with
  | Some x -> ghost_ (count_def x b); to_list_read b i; Seq.count_at x (to_list b) (Bigint.of_int i)
  | None -> ()

(** Arrays of integers. *)
module Int = struct
  let[@def] sorted (a : int t) : bool = Vox_int_sequence.sorted (to_list a)
  let[@def] count (a : int t) (x : int) : Bigint.t = Vox_int_sequence.count (to_list a) x
  let[@def] permutation (a : int t) (b : int t) : bool = Vox_int_sequence.permutation (to_list a) (to_list b)

  let (sorted_elements @ total) (a : int t) (i : int) (j : int)
      : {u : unit | sorted a && 0 <= i && i <= j && j < length a ==> get a i <= get a j} =
    to_list_read a i;
    to_list_read a j;
    Vox_int_sequence.sorted_elements (to_list a) (Bigint.of_int i) (Bigint.of_int j)
end
