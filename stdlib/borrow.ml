(** The operations of [Borrow_iarray], for proofs that see a list. All of this module is proved from that one. *)

module Model = Vox_sequence

type ('v, 's) step = ('v, 's) Borrow_iarray.step = { value : 'v @@ global; state : 's }

open struct
  module Loan = Borrow_iarray.Slice
  module Owner = Borrow_iarray.Owned_array

  let (list @ total) = Model.of_iarray

  let (ends @ total) (xs : 'a iarray) (i : {i : int | 0 <= i}) (j : {j : int | i <= j && j <= Vox_iarray.length xs})
      : {u : unit | let first = Model.take (Bigint.of_int i) (list xs) and last = Model.drop (Bigint.of_int j) (list xs) in
                    list (Vox_iarray.slice xs 0 i) === first && list (Vox_iarray.slice xs j (Vox_iarray.length xs)) === last
                    && list xs === Model.append first (Model.append (Model.sub (list xs) (Bigint.of_int i) (Bigint.of_int j)) last)} =
    Model.decompose3 (list xs) (Bigint.of_int i) (Bigint.of_int j)
end

include (struct
  module Slice = struct
    include Loan

    let current (s : 'a t @ local immutable) = ghost_ (Model.of_iarray (Loan.current s))
    let final (s : 'a t @ local immutable) = ghost_ (Model.of_iarray (Loan.final s))
    let split_at s k post body = Loan.split_at s k (ghost_ (fun v l r -> post v (list l) (list r))) body
    let split3 s i j post body = Loan.split3 s i j (ghost_ (fun v l m r -> post v (list l) (list m) (list r))) body

    let with_range s i j post body =
      let before = ghost_ (Loan.current (borrow_ s)) in
      let r = Loan.with_range s i j (ghost_ (fun v m -> post v (list m))) body in
      ghost_ (ends before i j; ends (Loan.current (borrow_ r.state)) i j);
      r

    let parallel spawn a b pa pb fa fb =
      Loan.parallel spawn a b (ghost_ (fun xs -> pa (list xs))) (ghost_ (fun xs -> pb (list xs))) fa fb
  end

  module Owned_array = struct
    include Owner

    let contents (a : 'a t @ local immutable) = ghost_ (Model.of_iarray (Owner.contents a))
    let with_mut a post body = Owner.with_mut a (ghost_ (fun v xs -> post v (list xs))) body

    let append a b =
      let left = ghost_ (Owner.contents (borrow_ a)) and right = ghost_ (Owner.contents (borrow_ b)) in
      let r = Owner.append a b in
      ghost_ (Vox_iarray.to_list_join left right);
      r
  end
end : sig
  (** An exclusive loan of a range. *)
  module Slice : sig
    type ('a : immutable_data) t : value mod total contended logical

    (** Its elements now. *)
    val current : 'a t @ local immutable -> 'a list @ ghost @@ total

    (** The elements that it will hold when the loan ends. *)
    val final : (s : 'a t) @ local immutable -> {f : 'a list | Model.length f = Model.length (current s)} @ ghost @@ total

    val length : (s : 'a t) @ local immutable -> {n : int | 0 <= n && Bigint.of_int n = Model.length (current s)} @@ total

    val get : (s : 'a t) @ local immutable -> (i : {i : int | 0 <= i && Bigint.of_int i < Model.length (current s)}) ->
      {v : 'a | Some v === Model.at (current s) (Bigint.of_int i)} @@ total

    (** A copy of its elements. *)
    val snapshot : (s : 'a t) @ local immutable -> {xs : 'a iarray | Model.of_iarray xs === current s} @@ total

    val set : (s : 'a t) @ local unique -> (i : {i : int | 0 <= i && Bigint.of_int i < Model.length (current s)}) -> (v : 'a) ->
      {r : 'a t | current r === Model.set (current s) (Bigint.of_int i) v && final r === final s} @ local unique @@ total

    val swap : (s : 'a t) @ local unique -> (i : {i : int | 0 <= i && Bigint.of_int i < Model.length (current s)}) ->
      (j : {j : int | 0 <= j && Bigint.of_int j < Model.length (current s)}) ->
      {r : 'a t | current r === Model.swap (current s) (Bigint.of_int i) (Bigint.of_int j) && final r === final s}
      @ local unique @@ total

    (** Ends the loan. A slice that is dropped needs no call. *)
    val finish : (s : 'a t) @ local unique -> {u : unit | final s === current s}
    [@@terminates] [@@raises nothing]

    (** A loan of a copy that nobody gets back. Tests and counterexamples start from one. *)
    val of_iarray : (xs : 'a iarray) -> {s : 'a t | current s === Model.of_iarray xs} @ unique
    [@@terminates] [@@raises nothing]

    (** Gives up the loan for two: of the elements before [k], and of the rest. *)
    val split : (s : 'a t) @ local unique -> (k : {k : int | 0 <= k && Bigint.of_int k <= Model.length (current s)}) ->
      {r : 'a t * 'a t | let left, right = r and k = Bigint.of_int k in
        current left === Model.take k (current s) && current right === Model.drop k (current s)
        && final left === Model.take k (final s) && final right === Model.drop k (final s)} @ local unique @@ total

    (** Lends the elements before [k], and the rest, to a function that establishes [post]. *)
    val split_at : (s : 'a t) @ local unique -> (k : {k : int | 0 <= k && Bigint.of_int k <= Model.length (current s)}) ->
      (post : ('r -> 'a list -> 'a list -> bool @ ghost)) @ total ghost ->
      ((left : {l : 'a t | current l === Model.take (Bigint.of_int k) (current s)}) @ local unique ->
       (right : {r : 'a t | current r === Model.drop (Bigint.of_int k) (current s)}) @ local unique ->
       {v : 'r | post v (final left) (final right)}) @ local once ->
      {r : ('r, 'a t) step | let xs = current r.state and k = Bigint.of_int k in
        final r.state === final s && post r.value (Model.take k xs) (Model.drop k xs)} @ local unique
    [@@terminates] [@@raises nothing]

    (** The same for three pieces, cut at [i] and [j]. *)
    val split3 : (s : 'a t) @ local unique -> (i : {i : int | 0 <= i}) ->
      (j : {j : int | i <= j && Bigint.of_int j <= Model.length (current s)}) ->
      (post : ('r -> 'a list -> 'a list -> 'a list -> bool @ ghost)) @ total ghost ->
      ((left : {l : 'a t | current l === Model.take (Bigint.of_int i) (current s)}) @ local unique ->
       (middle : {m : 'a t | current m === Model.sub (current s) (Bigint.of_int i) (Bigint.of_int j)}) @ local unique ->
       (right : {r : 'a t | current r === Model.drop (Bigint.of_int j) (current s)}) @ local unique ->
       {v : 'r | post v (final left) (final middle) (final right)}) @ local once ->
      {r : ('r, 'a t) step | let xs = current r.state and i = Bigint.of_int i and j = Bigint.of_int j in
        final r.state === final s && post r.value (Model.take i xs) (Model.sub xs i j) (Model.drop j xs)} @ local unique
    [@@terminates] [@@raises nothing]

    (** Lends the elements from [i] up to [j]. The others stay as they are. *)
    val with_range : (s : 'a t) @ local unique -> (i : {i : int | 0 <= i}) ->
      (j : {j : int | i <= j && Bigint.of_int j <= Model.length (current s)}) ->
      (post : ('r -> 'a list -> bool @ ghost)) @ total ghost ->
      ((middle : {m : 'a t | current m === Model.sub (current s) (Bigint.of_int i) (Bigint.of_int j)}) @ local unique ->
       {v : 'r | post v (final middle)}) @ local once ->
      {r : ('r, 'a t) step | let xs = current r.state and i = Bigint.of_int i and j = Bigint.of_int j in
        final r.state === final s && post r.value (Model.sub xs i j)
        && xs === Model.append (Model.take i (current s)) (Model.append (Model.sub xs i j) (Model.drop j (current s)))}
      @ local unique
    [@@terminates] [@@raises nothing]

    (** Gives each slice to a function: on two threads if the first argument is true, and else in turn. *)
    val parallel : bool -> (a : 'a t) @ local unique -> (b : 'b t) @ local unique ->
      (pa : ('a list -> bool @ ghost)) @ total ghost -> (pb : ('b list -> bool @ ghost)) @ total ghost ->
      ((s : {s : 'a t | current s === current a && final s === final a}) @ local unique -> {u : unit | pa (final s)})
        @ portable once ->
      ((s : {s : 'b t | current s === current b && final s === final b}) @ local unique -> {u : unit | pb (final s)})
        @ portable once ->
      {u : unit | pa (final a) && pb (final b)}
    [@@terminates] [@@raises nothing]
  end

  (** An array with one owner. *)
  module Owned_array : sig
    type ('a : immutable_data) t : value mod total contended logical

    val contents : 'a t @ local immutable -> 'a list @ ghost @@ total

    (** Makes a copy. *)
    val of_iarray : (xs : 'a iarray) -> {a : 'a t | contents a === Model.of_iarray xs} @ unique @@ total

    (** Copies only a piece of a larger array. *)
    val into_iarray : (a : 'a t) @ unique -> {xs : 'a iarray | Model.of_iarray xs === contents a} @@ total

    val length : (a : 'a t) @ local immutable -> {n : int | 0 <= n && Bigint.of_int n = Model.length (contents a)} @@ total

    val get : (a : 'a t) @ local immutable -> (i : {i : int | 0 <= i && Bigint.of_int i < Model.length (contents a)}) ->
      {v : 'a | Some v === Model.at (contents a) (Bigint.of_int i)} @@ total

    val set : (a : 'a t) @ unique -> (i : {i : int | 0 <= i && Bigint.of_int i < Model.length (contents a)}) -> (v : 'a) ->
      {r : 'a t | contents r === Model.set (contents a) (Bigint.of_int i) v} @ unique @@ total

    val swap : (a : 'a t) @ unique -> (i : {i : int | 0 <= i && Bigint.of_int i < Model.length (contents a)}) ->
      (j : {j : int | 0 <= j && Bigint.of_int j < Model.length (contents a)}) ->
      {r : 'a t | contents r === Model.swap (contents a) (Bigint.of_int i) (Bigint.of_int j)} @ unique @@ total

    (** The elements before [k], and the rest. Nothing is copied. *)
    val split_at : (a : 'a t) @ unique -> (k : {k : int | 0 <= k && Bigint.of_int k <= Model.length (contents a)}) ->
      {r : 'a t * 'a t | let left, right = r and k = Bigint.of_int k in
        contents left === Model.take k (contents a) && contents right === Model.drop k (contents a)} @ unique @@ total

    (** Rejoins adjacent pieces in place, and copies others. *)
    val append : (a : 'a t) @ unique -> (b : 'a t) @ unique ->
      {r : 'a t | contents r === Model.append (contents a) (contents b)} @ unique
    [@@terminates]

    (** Lends all of it to a function that establishes [post]. *)
    val with_mut : (a : 'a t) @ unique -> (post : ('r -> 'a list -> bool @ ghost)) @ total ghost ->
      ((s : {s : 'a Slice.t | Slice.current s === contents a}) @ local unique -> {v : 'r | post v (Slice.final s)})
        @ local once ->
      {r : ('r, 'a t) step | Model.length (contents r.state) = Model.length (contents a) && post r.value (contents r.state)}
      @ unique
    [@@terminates] [@@raises nothing]
  end
end)
