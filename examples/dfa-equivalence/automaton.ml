(* Explores an automaton that is given by functions, and writes it as a table. *)

open List_spec

module type S = sig
  type t : logical_data
  type state : logical_data

  (** Bounds the search, and is never built. *)
  val states : t -> state list @ ghost @@ total

  val equal : (a : state) -> (b : state) -> {r : bool | r = (a === b)} @@ total
  val start : (m : t) -> {s : state | member s (states m)} @@ total
  val step : (m : t) -> (s : state) -> int ->
    {r : state | member s (states m) ==> member r (states m)} @@ total
  val is_accepting : t -> state -> bool @@ total

  (** A state treats all other symbols alike. *)
  val labels : (m : t) -> (s : state) ->
    {l : int list | forall_ c d -> member c l || member d l || step m s c === step m s d} @@ total
end

module Make (A : S) = struct
  let run m s word = List.fold_left (A.step m) s word
  let reach m word = run m (A.start m) word
  let accepts m word = A.is_accepting m (reach m word)

  (** A state, and a word that leads to it. *)
  type visit = { state : A.state; word : int list }

  let is_at s v = A.equal v.state s
  let has s visits = List.exists (is_at s) visits

  let is_genuine m v : bool @ ghost =
    ghost_ (v.state === reach m v.word && member v.state (A.states m))

  let rec genuine m visits : bool @ ghost =
    ghost_ (match visits with [] -> true | v :: rest -> is_genuine m v && genuine m rest)

  let rec unique visits =
    match visits with [] -> true | v :: rest -> not (has v.state rest) && unique rest

  let[@opaque] rec successors m v letters
      : {r : visit list | (is_genuine m v ==> genuine m r)
                          && forall_ c -> member c letters ==> has (A.step m v.state c) r} =
    match letters with
    | [] -> []
    | c :: rest ->
      ghost_ (fold_left_append (A.step m) (A.start m) v.word [c]);
      { state = A.step m v.state c; word = v.word @ [c] } :: successors m v rest

  let[@opaque] rec enqueue m queue v
      : {r : visit list | (genuine m queue && is_genuine m v ==> genuine m r)
                          && (forall_ s -> has s queue ==> has s r)
                          && forall_ c -> has (A.step m v.state c) r} =
    match queue with
    | [] -> successors m v (Alphabet.letters (A.labels m v.state))
    | first :: rest -> first :: enqueue m rest v

  (* Breadth first: gives the visits that come after [seen]. Each uses up a state of [unseen]. *)
  let[@opaque] rec (explore @ total) m seen (queue : {q : visit list | genuine m q})
      (unseen : {l : A.state list | forall_ s -> member s (A.states m) ==> has s seen || member s l}
       @ ghost)
      : {r : visit list | genuine m r && unique r
           && (forall_ s -> has s seen ==> not (has s r))
           && (forall_ s -> has s queue ==> has s seen || has s r)
           && forall_ s c -> has s r ==> has (A.step m s c) seen || has (A.step m s c) r} =
    match queue with
    | [] -> []
    | v :: rest when has v.state seen -> explore m seen rest unseen
    | v :: rest -> v :: explore m (v :: seen) (enqueue m rest v) (ghost_ (without v.state unseen))
  [@@decreases List.size unseen, List.size queue]

  (** Each state that some word leads to, once. *)
  let[@opaque] (reachable @ total) m
      : {r : visit list | genuine m r && unique r && has (A.start m) r
                          && forall_ s c -> has s r ==> has (A.step m s c) r} =
    explore m [] [{ state = A.start m; word = [] }] (ghost_ (A.states m))

  (** {1 Tables} *)

  let rec (index @ total) s visits : {i : Bigint.t | i >= 0Z} =
    match visits with
    | v :: rest when not (is_at s v) -> Bigint.succ (index s rest)
    | _ -> 0Z

  (* Leaves out repeated labels, and those that lead to the default. *)
  let rec edges m all s default labels
      : {r : (int * Table.id) list | forall_ c ->
           let next = index (A.step m s c) all in
           Table.target c r = if member c labels && next <> default then Some next else None} =
    match labels with
    | [] -> []
    | c :: rest ->
      let next = index (A.step m s c) all and others = edges m all s default rest in
      if next = default || Table.target c others <> None then others else (c, next) :: others

  let row m all s : Table.row =
    let labels = A.labels m s in
    let default = index (A.step m s (Alphabet.other labels)) all in
    let edges = edges m all s default labels in
    { id = index s all; accepting = A.is_accepting m s; edges; default }

  let rec rows m all visits : {r : Table.row list | List.size r = List.size visits} =
    match visits with [] -> [] | v :: rest -> row m all v.state :: rows m all rest

  let table m : Table.t =
    let all = reachable m in
    { start = index (A.start m) all; rows = rows m all all }

  let rec (index_injective @ total) a b visits
      : {u : unit | has a visits && index a visits = index b visits ==> a === b} =
    match visits with [] -> () | _ :: rest -> index_injective a b rest

  let rec (find_rows @ total) m visits s
      : {u : unit | let all = reachable m in
           has s all ==> Table.find (index s all) (rows m all visits)
                         = if has s visits then Some (row m all s) else None} =
    match visits with
    | [] -> ()
    | v :: rest -> index_injective s v.state (reachable m); find_rows m rest s

  let rec (table_runs @ total) m (s : {s : A.state | has s (reachable m)}) word
      : {u : unit | let all = reachable m and last = run m s word in
           has last all && Table.run (table m) (index s all) word = index last all
           && Table.find (index last all) (table m).rows = Some (row m all last)} =
    find_rows m (reachable m) s;
    match word with [] -> () | c :: rest -> table_runs m (A.step m s c) rest

  let (table_accepts @ total) m word : {u : unit | Table.accepts (table m) word = accepts m word} =
    table_runs m (A.start m) word
  [@@auto]

  let rec (edges_are_valid @ total) m (s : {s : A.state | has s (reachable m)}) default labels
      : {u : unit | Table.valid_edges (table m) (edges m (reachable m) s default labels)} =
    match labels with
    | [] -> ()
    | c :: rest -> table_runs m s [c]; edges_are_valid m s default rest

  let rec (rows_are_valid @ total) m (visits : {l : visit list | genuine m l && unique l})
      : {u : unit | Table.valid_rows (table m) (rows m (reachable m) visits)} =
    match visits with
    | [] -> ()
    | { state; word } :: rest ->
      table_runs m (A.start m) word;
      table_runs m state [Alphabet.other (A.labels m state)];
      edges_are_valid m state (row m (reachable m) state).default (A.labels m state);
      find_rows m rest state;
      rows_are_valid m rest

  let (table_is_valid @ total) m : {u : unit | Table.valid (table m)} =
    table_runs m (A.start m) []; rows_are_valid m (reachable m)
  [@@auto]
end
