(** Arrays that are updated in place, and loans of their ranges. Proofs see an [iarray]. *)

module Model = Vox_iarray

type ('v, 's) step = { value : 'v @@ global; state : 's }

open struct
  open Model

  type 'a handle = 'a Array_handle.t

  (* The contracts of these externals are trusted. They ignore locality, which the signature
     below supplies: no loan outlives the [resume] of its lender. *)
  external now : 'a handle @ local immutable -> 'a iarray = "%slice_current"
  external last : (s : 'a handle) @ local immutable -> {f : 'a iarray | length f = length (now s)} = "%slice_final"
  external size : (s : 'a handle) @ local immutable -> {n : int | n = length (now s)} = "%slice_length"

  external read : (s : 'a handle) @ local immutable -> (i : {i : int | 0 <= i && i < length (now s)}) ->
    {v : 'a | v === get (now s) i} = "%slice_get"

  external write : (s : 'a handle) @ local unique -> (i : {i : int | 0 <= i && i < length (now s)}) -> (v : 'a) ->
    {r : 'a handle | now r === updated (now s) i v && last r === last s} @ unique = "%slice_set"

  external copy : (s : 'a handle) @ local immutable -> {xs : 'a iarray | xs === now s} = "%slice_snapshot"
  external thaw : (xs : 'a iarray) -> {a : 'a handle | now a === xs} @ unique = "%slice_of_iarray"
  external freeze : (a : 'a handle) @ unique -> {xs : 'a iarray | xs === now a} = "%slice_into_iarray"

  external join : (a : 'a handle) @ unique -> (b : 'a handle) @ unique ->
    {r : 'a handle | length (now r) = length (now a) + length (now b) && now r === Iarray.append (now a) (now b)} @ unique
    @@ portable = "%slice_append"

  external cut : (s : 'a handle) @ local unique -> (k : {k : int | 0 <= k && k <= length (now s)}) ->
    {r : 'a handle * 'a handle | let left, right = r and n = length (now s) in
      now left === slice (now s) 0 k && now right === slice (now s) k n
      && last left === slice (last s) 0 k && last right === slice (last s) k n} @ unique = "%slice_split"

  external lend : (s : 'a handle) @ local unique ->
    {r : 'a handle * 'a handle | let loan, lender = r in
      now loan === now s && now lender === last loan && last lender === last s} @ unique @@ portable = "%slice_lend"

  external resume : (s : 'a handle) @ local unique -> {r : 'a handle | now r === now s && last r === last s} @ unique
    @@ portable = "%slice_resume"

  external resolve : (s : 'a handle) @ local unique -> {u : unit | last s === now s} @@ portable = "%slice_finish"

  let (exchange @ total) (s : 'a handle @ local unique) (i : {i : int | 0 <= i && i < length (now s)})
      (j : {j : int | 0 <= j && j < length (now s)})
      : {r : 'a handle | now r === swap (now s) i j && last r === last s} @ unique =
    let x = read (borrow_ s) i in
    let y = read (borrow_ s) j in
    write (write s i y) j x
end

include (struct
  module Slice = struct
    type 'a t = 'a handle

    let current (s : 'a t @ local immutable) = ghost_ (now s)
    let final (s : 'a t @ local immutable) = ghost_ (last s)
    let length = size
    let get = read
    let snapshot = copy
    let set = write
    let swap = exchange
    let finish = resolve
    let split s k = cut s k
    let of_iarray xs = let loan, _ = lend (thaw xs) in loan

    let split_at s k _ body =
      let loan, lender = lend s in
      let left, right = cut loan k in
      let value = body left right in
      { value; state = resume lender }

    let split3 s i j _ body =
      let loan, lender = lend s in
      let left, rest = cut loan i in
      let middle, right = cut rest (j - i) in
      let value = body left middle right in
      { value; state = resume lender }

    let with_range s i j _ body =
      let loan, lender = lend s in
      let left, rest = cut loan i in
      let middle, right = cut rest (j - i) in
      resolve left;
      resolve right;
      let value = body middle in
      { value; state = resume lender }

    let parallel spawn a b pa pb fa fb =
      let a' = resume a and b' = resume b in
      let first () : {u : unit | pa (last a)} @ unique = fa a' in
      let second () : {u : unit | pb (last b)} @ unique = fb b' in
      if spawn then (let (), () = Vox_parallel.fork_join first second in ()) else (first (); second ())
  end

  module Owned_array = struct
    type 'a t = 'a handle

    let contents (a : 'a t @ local immutable) = ghost_ (now a)
    let of_iarray = thaw
    let into_iarray = freeze
    let length = size
    let get = read
    let set a i v = write a i v
    let get_int = read
    let set_int = set
    let swap a i j = exchange a i j
    let split_at a k = cut a k
    let append = join

    let with_mut a _ body =
      let loan, lender = lend a in
      let value = body loan in
      { value; state = resume lender }
  end
end : sig
  (** An exclusive loan of a range. *)
  module Slice : sig
    type ('a : immutable_data) t : value mod total contended logical

    (** Its elements now. *)
    val current : 'a t @ local immutable -> 'a iarray @ ghost @@ total

    (** The elements that it will hold when the loan ends. *)
    val final : (s : 'a t) @ local immutable -> {f : 'a iarray | Model.length f = Model.length (current s)} @ ghost @@ total

    val length : (s : 'a t) @ local immutable -> {n : int | n = Model.length (current s)} @@ total

    val get : (s : 'a t) @ local immutable -> (i : {i : int | 0 <= i && i < Model.length (current s)}) ->
      {v : 'a | Some v === Model.at (current s) i} @@ total

    (** A copy of its elements. *)
    val snapshot : (s : 'a t) @ local immutable -> {xs : 'a iarray | xs === current s} @@ total

    val set : (s : 'a t) @ local unique -> (i : {i : int | 0 <= i && i < Model.length (current s)}) -> (v : 'a) ->
      {r : 'a t | current r === Model.updated (current s) i v && final r === final s} @ local unique @@ total

    val swap : (s : 'a t) @ local unique -> (i : {i : int | 0 <= i && i < Model.length (current s)}) ->
      (j : {j : int | 0 <= j && j < Model.length (current s)}) ->
      {r : 'a t | current r === Model.swap (current s) i j && final r === final s} @ local unique @@ total

    (** Ends the loan. A slice that is dropped needs no call. *)
    val finish : (s : 'a t) @ local unique -> {u : unit | final s === current s}
    [@@terminates] [@@raises nothing]

    (** A loan of a copy that nobody gets back. Tests and counterexamples start from one. *)
    val of_iarray : (xs : 'a iarray) -> {s : 'a t | current s === xs} @ unique
    [@@terminates] [@@raises nothing]

    (** Gives up the loan for two: of the elements before [k], and of the rest. *)
    val split : (s : 'a t) @ local unique -> (k : {k : int | 0 <= k && k <= Model.length (current s)}) ->
      {r : 'a t * 'a t | let left, right = r and n = Model.length (current s) in
        current left === Model.slice (current s) 0 k && current right === Model.slice (current s) k n
        && final left === Model.slice (final s) 0 k && final right === Model.slice (final s) k n} @ local unique @@ total

    (** Lends the elements before [k], and the rest, to a function that establishes [post]. *)
    val split_at : (s : 'a t) @ local unique -> (k : {k : int | 0 <= k && k <= Model.length (current s)}) ->
      (post : ('r -> 'a iarray -> 'a iarray -> bool @ ghost)) @ total ghost ->
      ((left : {l : 'a t | current l === Model.slice (current s) 0 k}) @ local unique ->
       (right : {r : 'a t | current r === Model.slice (current s) k (Model.length (current s))}) @ local unique ->
       {v : 'r | post v (final left) (final right)}) @ local once ->
      {r : ('r, 'a t) step | let xs = current r.state in
        final r.state === final s && post r.value (Model.slice xs 0 k) (Model.slice xs k (Model.length xs))} @ local unique
    [@@terminates] [@@raises nothing]

    (** The same for three pieces, cut at [i] and [j]. *)
    val split3 : (s : 'a t) @ local unique -> (i : {i : int | 0 <= i}) ->
      (j : {j : int | i <= j && j <= Model.length (current s)}) ->
      (post : ('r -> 'a iarray -> 'a iarray -> 'a iarray -> bool @ ghost)) @ total ghost ->
      ((left : {l : 'a t | current l === Model.slice (current s) 0 i}) @ local unique ->
       (middle : {m : 'a t | current m === Model.slice (current s) i j}) @ local unique ->
       (right : {r : 'a t | current r === Model.slice (current s) j (Model.length (current s))}) @ local unique ->
       {v : 'r | post v (final left) (final middle) (final right)}) @ local once ->
      {r : ('r, 'a t) step | let xs = current r.state in
        final r.state === final s
        && post r.value (Model.slice xs 0 i) (Model.slice xs i j) (Model.slice xs j (Model.length xs))} @ local unique
    [@@terminates] [@@raises nothing]

    (** Lends the elements from [i] up to [j]. The others stay as they are. *)
    val with_range : (s : 'a t) @ local unique -> (i : {i : int | 0 <= i}) ->
      (j : {j : int | i <= j && j <= Model.length (current s)}) ->
      (post : ('r -> 'a iarray -> bool @ ghost)) @ total ghost ->
      ((middle : {m : 'a t | current m === Model.slice (current s) i j}) @ local unique ->
       {v : 'r | post v (final middle)}) @ local once ->
      {r : ('r, 'a t) step | let xs = current r.state and n = Model.length (current s) in
        final r.state === final s && post r.value (Model.slice xs i j)
        && Model.slice xs 0 i === Model.slice (current s) 0 i && Model.slice xs j n === Model.slice (current s) j n}
      @ local unique
    [@@terminates] [@@raises nothing]

    (** Gives each slice to a function: on two threads if the first argument is true, and else in turn. *)
    val parallel : bool -> (a : 'a t) @ local unique -> (b : 'b t) @ local unique ->
      (pa : ('a iarray -> bool @ ghost)) @ total ghost -> (pb : ('b iarray -> bool @ ghost)) @ total ghost ->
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

    val contents : 'a t @ local immutable -> 'a iarray @ ghost @@ total

    (** Makes a copy. *)
    val of_iarray : (xs : 'a iarray) -> {a : 'a t | contents a === xs} @ unique @@ total

    (** Copies only a piece of a larger array. *)
    val into_iarray : (a : 'a t) @ unique -> {xs : 'a iarray | xs === contents a} @@ total

    val length : (a : 'a t) @ local immutable -> {n : int | n = Model.length (contents a)} @@ total

    val get : (a : 'a t) @ local immutable -> (i : {i : int | 0 <= i && i < Model.length (contents a)}) ->
      {v : 'a | Some v === Model.at (contents a) i} @@ total

    val set : (a : 'a t) @ unique -> (i : {i : int | 0 <= i && i < Model.length (contents a)}) -> (v : 'a) ->
      {r : 'a t | contents r === Model.updated (contents a) i v} @ unique @@ total

    val get_int : (a : int t) @ local immutable -> (i : {i : int | 0 <= i && i < Model.length (contents a)}) ->
      {v : int | Some v === Model.at (contents a) i} @@ total

    val set_int : (a : int t) @ unique -> (i : {i : int | 0 <= i && i < Model.length (contents a)}) -> (v : int) ->
      {r : int t | contents r === Model.updated (contents a) i v} @ unique @@ total

    val swap : (a : 'a t) @ unique -> (i : {i : int | 0 <= i && i < Model.length (contents a)}) ->
      (j : {j : int | 0 <= j && j < Model.length (contents a)}) ->
      {r : 'a t | contents r === Model.swap (contents a) i j} @ unique @@ total

    (** The elements before [k], and the rest. Nothing is copied. *)
    val split_at : (a : 'a t) @ unique -> (k : {k : int | 0 <= k && k <= Model.length (contents a)}) ->
      {r : 'a t * 'a t | let left, right = r and xs = contents a in
        contents left === Model.slice xs 0 k && contents right === Model.slice xs k (Model.length xs)} @ unique @@ total

    (** Rejoins adjacent pieces in place, and copies others. *)
    val append : (a : 'a t) @ unique -> (b : 'a t) @ unique ->
      {r : 'a t | Model.length (contents r) = Model.length (contents a) + Model.length (contents b)
                  && contents r === Iarray.append (contents a) (contents b)} @ unique
    [@@terminates]

    (** Lends all of it to a function that establishes [post]. *)
    val with_mut : (a : 'a t) @ unique -> (post : ('r -> 'a iarray -> bool @ ghost)) @ total ghost ->
      ((s : {s : 'a Slice.t | Slice.current s === contents a}) @ local unique -> {v : 'r | post v (Slice.final s)})
        @ local once ->
      {r : ('r, 'a t) step | Model.length (contents r.state) = Model.length (contents a) && post r.value (contents r.state)}
      @ unique
    [@@terminates] [@@raises nothing]
  end
end)
