open Borrow_iarray
open Slice

module Make (O : Order) = struct
  (* The elements before [low] are at most the pivot. From there to [past], they are at least it. *)
  let parted (a : O.t iarray) (pivot : O.t) (low : int) (past : int) =
    ghost_ (forall_ k -> 0 <= k && k < past && k < Iarray.length a
            ==> if k < low then O.leq a.:(k) pivot else O.leq pivot a.:(k))

  (* The pivot is at [last], and the result says where it goes. *)
  let rec partition pivot last (low : {n : int | 0 <= n}) (i : {i : int | low <= i && i <= last})
      (s : {s : O.t t | last = length s - 1 && (current s).:(last) === pivot
                        && parted (current s) pivot low i} @ local unique)
      : {r : (int, O.t t) step | let a = current r.state in
          final r.state === final s && same_counts (current s) a
          && 0 <= r.value && r.value <= last && a.:(r.value) === pivot
          && parted a pivot r.value (last + 1)} @ local unique =
    if i = last then { value = low; state = swap s low last }
    else if O.leq (get (borrow_ s) i) pivot then
      partition pivot last (low + 1) (i + 1) (swap s low i)
    else partition pivot last low (i + 1) s
  [@@decreases last - i] [@@cost Bigint.(10Z * (of_int last - of_int i) + 5Z)]

  (* Gives up the loan for the two sides of [k]. Whoever sorts those has sorted the whole. *)
  let sides (k : {k : int | 0 <= k})
      (s : {s : O.t t | k < length s && parted (current s) (current s).:(k) k (length s)}
           @ local unique)
      : {r : O.t t * O.t t | let left, right = r in
          length left = k && length right = length s - k - 1
          && (ends_sorted left && ends_sorted right ==> ends_sorted s)} @ local unique =
    let left, rest = split s k in
    let pivot, right = split rest 1 in
    finish pivot;
    prove_ ((final pivot).:(0) === (current pivot).:(0) && (final s).:(k) === (current s).:(k));
    prove_ (forall_ i ->
      Model.origin (current left) (final left) (k - 1);
      Model.origin (current right) (final right) 0;
      Model.slice_read (final s) 0 k i;
      Model.slice_read (final rest) 1 (length rest) (i - k - 1);
      ends_sorted left && ends_sorted right && 0 < i && i < length s
      ==> O.leq (final s).:(i - 1) (final s).:(i));
    (left, right)
  [@@terminates]

  let divide (s : {s : O.t t | length s > 0} @ local unique)
      : {r : O.t t * O.t t | let left, right = r in
          length left + length right = length s - 1
          && (ends_sorted left && ends_sorted right ==> ends_sorted s)} @ local unique =
    let last = length (borrow_ s) - 1 in
    let pivot = get (borrow_ s) (last / 2) in
    let { value; state } = partition pivot last 0 0 (swap s (last / 2) last) in
    sides value state
  [@@terminates]

  let rec sort s =
    if length (borrow_ s) > 1 then begin
      let left, right = divide s in
      sort left;
      sort right
    end
  [@@decreases length s]

  let rec parallel_sort depth s =
    if depth <= 0 || length (borrow_ s) <= 1 then sort s
    else
      let left, right = divide s in
      let sorts_left = ghost_ (sorts (current (borrow_ left))) in
      let sorts_right = ghost_ (sorts (current (borrow_ right))) in
      parallel true left right sorts_left sorts_right
        (fun s -> parallel_sort (depth - 1) s)
        (fun s -> parallel_sort (depth - 1) s)

  let sort_array depth a =
    let before = ghost_ (Owned_array.contents (borrow_ a)) in
    let post = ghost_ (fun () after -> sorts before after) in
    (Owned_array.with_mut a post (fun s -> parallel_sort depth s)).state
end
