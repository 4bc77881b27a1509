open List_spec

(* --- Partial derivatives --- *)

let rec mem (r : t) rs : {b : bool | b = member r rs} =
  match rs with [] -> false | first :: rest -> first = r || mem r rest

let rec nullable r =
  match r with
  | Empty | Symbol _ -> false
  | Epsilon | Star _ -> true
  | Alt (a, b) -> nullable a || nullable b
  | Seq (a, b) -> nullable a && nullable b

(** Undoes [before] for one expression. *)
let head r = match r with Seq (first, _) -> first | _ -> r

(** Each of [rs], followed by [last]. *)
let[@opaque] rec before rs last
    : {l : t list | (rs = [] ==> l = [])
                    && forall_ r -> member r l = (r = Seq (head r, last) && member (head r) rs)} =
  match rs with [] -> [] | r :: rest -> Seq (r, last) :: before rest last

let rec symbols r =
  match r with
  | Empty | Epsilon -> []
  | Symbol c -> [c]
  | Alt (a, b) | Seq (a, b) -> symbols a @ symbols b
  | Star a -> symbols a

(** Antimirov's partial derivatives: what may be left of [r] after the symbol [c]. *)
let rec derive (c : int) r : {l : t list | member c (symbols r) || l = []} =
  match r with
  | Empty | Epsilon -> []
  | Symbol l -> if l = c then [Epsilon] else []
  | Alt (a, b) -> derive c a @ derive c b
  | Seq (a, b) -> before (derive c a) b @ (if nullable a then derive c b else [])
  | Star a -> before (derive c a) r

(** What may be left of [r] after any word: one expression for each of its symbols. *)
let rec residues r =
  match r with
  | Empty | Epsilon -> []
  | Symbol _ -> [Epsilon]
  | Alt (a, b) -> residues a @ residues b
  | Seq (a, b) -> before (residues a) b @ residues b
  | Star a -> before (residues a) r

let rec (derive_is_residue @ total) c r q
    : {u : unit | member q (derive c r) ==> member q (residues r)} =
  match r with
  | Alt (a, b) -> derive_is_residue c a q; derive_is_residue c b q
  | Seq (a, b) -> derive_is_residue c a (head q); derive_is_residue c b q
  | Star a -> derive_is_residue c a (head q)
  | _ -> ()

let rec (residues_are_closed @ total) c r p q
    : {u : unit | member p (residues r) && member q (derive c p) ==> member q (residues r)} =
  match r with
  | Alt (a, b) -> residues_are_closed c a p q; residues_are_closed c b p q
  | Seq (a, b) ->
    residues_are_closed c a (head p) (head q);
    residues_are_closed c b p q;
    derive_is_residue c b q
  | Star a -> residues_are_closed c a (head p) (head q); derive_is_residue c a (head q)
  | _ -> ()

(* --- Moving a derivation across a derivative, in each direction --- *)

let[@opaque] rec (of_nullable @ total) r
    : {d : derivation | nullable r ==> derives r d && yield d = []} =
  match r with
  | Alt (a, b) -> if nullable a then Left (of_nullable a) else Right (of_nullable b)
  | Seq (a, b) -> Both (of_nullable a, of_nullable b)
  | _ -> Nothing

let rec (to_nullable @ total) r d : {u : unit | derives r d && yield d = [] ==> nullable r} =
  match r, d with
  | Alt (a, _), Left d | Alt (_, a), Right d -> to_nullable a d
  | Seq (a, b), Both (first, rest) -> to_nullable a first; to_nullable b rest
  | _ -> ()

let[@opaque] rec (put_back @ total) c r p d
    : {e : derivation | member p (derive c r) && derives p d
                        ==> derives r e && yield e = c :: yield d} @ ghost =
  ghost_
    (match r, d with
     | Alt (a, b), _ ->
       if member p (derive c a) then Left (put_back c a p d) else Right (put_back c b p d)
     | Seq (a, b), _ when nullable a && member p (derive c b) ->
       Both (of_nullable a, put_back c b p d)
     | (Seq (a, _) | Star a), Both (first, rest) -> Both (put_back c a (head p) first, rest)
     | _ -> Letter c)

let[@opaque] rec (take_off @ total) c r d
    : {e : t * derivation | derives r d && yield d <> [] && List.hd (yield d) = c
         ==> member (fst e) (derive c r) && derives (fst e) (snd e)
             && yield d = c :: yield (snd e)} =
  match r, d with
  | Alt (a, _), Left d | Alt (_, a), Right d -> take_off c a d
  | (Seq (a, b) | (Star a as b)), Both (first, rest) ->
    to_nullable a first;
    if yield first = [] then take_off c b rest
    else
      let p, first = take_off c a first in
      Seq (p, b), Both (first, rest)
  | _ -> Epsilon, Nothing

(* --- The subset construction --- *)

let rec labels rs = match rs with [] -> [] | r :: rest -> symbols r @ labels rest

let rec derive_all c rs
    : {l : t list | (member c (labels rs) || l = [])
                    && forall_ p q -> member p rs && member q (derive c p) ==> member q l} =
  match rs with [] -> [] | r :: rest -> derive c r @ derive_all c rest

let[@opaque] rec each_after (r : t) lists
    : {l : t list list | forall_ rs -> member rs lists ==> member (r :: rs) l} =
  match lists with [] -> [] | rs :: rest -> (r :: rs) :: each_after r rest

let rec sublists rs =
  match rs with [] -> [[]] | r :: rest -> each_after r (sublists rest) @ sublists rest

let[@opaque] rec among chosen rs
    : {l : t list | member l (sublists rs)
                    && forall_ r -> member r l = (member r chosen && member r rs)} =
  match rs with
  | [] -> []
  | r :: rest -> if mem r chosen then r :: among chosen rest else among chosen rest

module Subsets = Automaton.Make (struct
  type state = t list
  type nonrec t = t

  let states r = [r] :: sublists (residues r)
  let equal (a : state) b = a = b
  let start r = [r]

  (* Listing them in one order gives each set one form. *)
  let step r rs c = among (derive_all c rs) (residues r)

  let is_accepting _ rs = List.exists nullable rs
  let labels _ rs = labels rs
end)

(* --- A set of expressions accepts what one of them derives --- *)

let accepts_from r rs word = List.exists nullable (Subsets.run r rs word)

let rec (complete @ total) r rs p d word
    : {u : unit | (p = r || member p (residues r)) && member p rs && derives p d && yield d = word
                  ==> accepts_from r rs word} =
  match word with
  | [] -> to_nullable p d; member_exists nullable p rs
  | c :: rest ->
    let q, e = take_off c p d in
    derive_is_residue c r q;
    residues_are_closed c r p q;
    complete r (among (derive_all c rs) (residues r)) q e rest

let[@opaque] rec (origin @ total) c rs q
    : {p : t | member q (derive_all c rs) ==> member p rs && member q (derive c p)} =
  match rs with [] -> q | p :: rest -> if mem q (derive c p) then p else origin c rest q

let[@opaque] rec (sound @ total) r rs word
    : {e : t * derivation | accepts_from r rs word
         ==> member (fst e) rs && derives (fst e) (snd e) && yield (snd e) = word} @ ghost =
  ghost_
    (match word, rs with
     | [], [] -> r, Nothing
     | [], p :: others -> if nullable p then p, of_nullable p else sound r others []
     | c :: rest, _ ->
       let q, d = sound r (among (derive_all c rs) (residues r)) rest in
       let p = origin c rs q in
       p, put_back c p q d)

let (found @ total) r d : {u : unit | derives r d ==> Subsets.accepts r (yield d)} =
  complete r [r] r d (yield d)
[@@auto]

let (exact @ total) r word : {u : unit | Subsets.accepts r word = denotes r word} =
  let _ = ghost_ (sound r [r] word) in ()
[@@auto]

let matches r word = Subsets.accepts r word

let rec (reached @ total) r (visits : {l : Subsets.visit list | Subsets.genuine r l})
    : {u : unit | let m = Subsets.table r in
         forall_ s -> Table.find s (Subsets.rows r (Subsets.reachable r) visits) <> None
                      ==> exists_ word -> Table.run m m.start word = s} =
  match visits with [] -> () | v :: rest -> Subsets.table_runs r [r] v.word; reached r rest

let lower r =
  ghost_ (reached r (Subsets.reachable r));
  Subsets.table r
