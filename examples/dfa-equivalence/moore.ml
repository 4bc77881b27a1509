(* Moore's algorithm: all states start in one class, and classes are split until none splits. *)

open List_spec
open Bigint.Arithmetic
open Table

(** Pairs each state with the leader of its class, which is the least member. *)
type classes = (id * id) list

let rec leader (classes : classes) (s : id) =
  match classes with
  | [] -> 0Z
  | (state, least) :: rest -> if state = s then least else leader rest s

let[@opaque] rec union xs ys
    : {l : int list | forall_ c -> member c xs || member c ys ==> member c l} =
  match xs with [] -> ys | x :: rest -> union rest (if Alphabet.mem x ys then ys else x :: ys)

let[@opaque] rec labels t states
    : {l : int list | forall_ s c -> member s states && member c (Rows.labels t s) ==> member c l} =
  match states with [] -> [] | s :: rest -> union (Rows.labels t s) (labels t rest)

let alphabet t = Alphabet.letters (labels t (Rows.ids t.rows))

(* --- Splitting --- *)

let rec exits t classes s letters =
  match letters with [] -> [] | c :: rest -> leader classes (step t s c) :: exits t classes s rest

(** Two states stay in one class if they have the same signature. *)
type signature = { old : id; is_accepting : bool; exits : id list }

let signature t letters classes s =
  { old = leader classes s; is_accepting = is_accepting t s; exits = exits t classes s letters }

let rec sign t letters classes states =
  match states with
  | [] -> []
  | s :: rest -> (s, signature t letters classes s) :: sign t letters classes rest

let rec least (key : signature) (signed : (id * signature) list) s =
  match signed with
  | [] -> s
  | (x, other) :: rest -> if other = key then min x (least key rest s) else least key rest s

let rec group all signed : classes =
  match signed with [] -> [] | (s, key) :: rest -> (s, least key all s) :: group all rest

(** One round. *)
let[@opaque] [@def] split t classes =
  let signed = sign t (alphabet t) classes (Rows.ids t.rows) in
  group signed signed

let rec (grouping @ total) t classes all states s x
    : {u : unit | let key = signature t (alphabet t) classes in
         let signed = sign t (alphabet t) classes states in
         let l = least (key s) signed s in
         (l = s || member l states) && key l = key s
         && (member x states && key x = key s ==> l <= x)
         && (member s states ==> leader (group all signed) s = least (key s) all s)} =
  match states with [] -> () | _ :: rest -> grouping t classes all rest s x

let (splitting @ total) t classes s x
    : {u : unit | let key = signature t (alphabet t) classes and l = leader (split t classes) s in
         has t s ==> has t l && key l = key s && (has t x && key x = key s ==> l <= x)} =
  split_def t classes;
  grouping t classes (sign t (alphabet t) classes (Rows.ids t.rows)) (Rows.ids t.rows) s x

(* --- Repeating it --- *)

let rec after t (rounds : Bigint.t) = if rounds <= 0Z then [] else split t (after t (rounds - 1Z))

let rec agree a b states
    : {r : bool | r ==> forall_ s -> member s states ==> leader a s = leader b s} =
  match states with [] -> true | s :: rest -> leader a s = leader b s && agree a b rest

let rec (slack @ total) classes states : {n : Bigint.t | n >= 0Z} =
  match states with [] -> 0Z | s :: rest -> max 0Z (s - leader classes s) + slack classes rest

(* A split can only raise a state's leader, and never past the state itself. *)
let rec (less_slack @ total) t earlier
    (states : {l : id list | forall_ s -> member s l ==> has t s})
    : {u : unit | let now = split t earlier in
         let next = split t now in
         slack next states + (if agree next now states then 0Z else 1Z) <= slack now states} =
  match states with
  | [] -> ()
  | s :: rest ->
    let l = leader (split t (split t earlier)) s in
    splitting t (split t earlier) s s; splitting t earlier l l; less_slack t earlier rest

type outcome = { rounds : Bigint.t @@ ghost; classes : classes }

let[@opaque] rec (settle @ total) t
    (now : {o : outcome | o.rounds > 0Z && o.classes = after t o.rounds})
    : {o : outcome | o.classes = after t o.rounds
                     && agree (split t o.classes) o.classes (Rows.ids t.rows)} =
  let next = split t now.classes in
  ghost_ (less_slack t (after t (now.rounds - 1Z)) (Rows.ids t.rows));
  if agree next now.classes (Rows.ids t.rows) then now
  else settle t { rounds = ghost_ (now.rounds + 1Z); classes = next }
[@@decreases slack now.classes (Rows.ids t.rows)]

let outcome t = settle t { rounds = 1Z; classes = split t [] }
let classes t = (outcome t).classes

(* --- The classes are right --- *)

(** A symbol of [letters] that takes [a] and [b] to different classes, if there is one. *)
let[@opaque] rec (telling @ total) t classes a b letters
    : {c : int | let agree c = leader classes (step t a c) = leader classes (step t b c) in
         if exits t classes a letters <> exits t classes b letters then not (agree c)
         else forall_ d -> member d letters ==> agree d} =
  match letters with
  | [] -> 0
  | c :: rest ->
    if leader classes (step t a c) <> leader classes (step t b c) then c
    else telling t classes a b rest

(** A leader behaves as the rest of its class. *)
let (stable @ total) t s c
    : {u : unit | let lead = leader (classes t) in
         has t s ==> is_accepting t (lead s) = is_accepting t s
                     && lead (step t (lead s) c) = lead (step t s c)} =
  let _ = telling t (classes t) (leader (classes t) s) s (alphabet t) in
  splitting t (classes t) s s

(** A word that tells two classes apart. *)
let[@opaque] rec (apart @ total) t rounds a b
    : {word : int list | let lead = leader (after t rounds) in
         valid t && has t a && has t b && lead a <> lead b
         ==> is_accepting t (run t a word) <> is_accepting t (run t b word)} =
  if rounds <= 0Z || is_accepting t a <> is_accepting t b then []
  else
    let p = after t (rounds - 1Z) in
    let c = telling t p a b (alphabet t) in
    splitting t p a (leader (split t p) b); splitting t p b (leader (split t p) a);
    Rows.step_stays t a c; Rows.step_stays t b c;
    if leader p a <> leader p b then apart t (rounds - 1Z) a b
    else c :: apart t (rounds - 1Z) (step t a c) (step t b c)
