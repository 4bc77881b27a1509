open List_spec
open Table

(* --- Comparison: run both tables at once, and look for a pair of states that disagree --- *)

let[@opaque] rec beside (x : id) ys
    : {l : (id * id) list | forall_ a b -> member (a, b) l = (a = x && member b ys)} =
  match ys with [] -> [] | y :: rest -> (x, y) :: beside x rest

let[@opaque] rec pairs xs ys
    : {l : (id * id) list | forall_ x y -> member (x, y) l = (member x xs && member y ys)} =
  match xs with [] -> [] | x :: rest -> beside x ys @ pairs rest ys

module Product = Automaton.Make (struct
  type t = table * table
  type state = id * id

  let states ((a, b) : t) = pairs (Rows.ids a.rows) (Rows.ids b.rows)
  let equal (p : state) q = p = q
  let start (a, b) = a.start, b.start

  let step (a, b) (x, y) c =
    ghost_ (Rows.step_stays a x c; Rows.step_stays b y c);
    step a x c, step b y c

  let is_accepting (a, b) (x, y) = is_accepting a x <> is_accepting b y
  let labels (a, b) (x, y) = Rows.labels a x @ Rows.labels b y
end)

let rec (in_step @ total) (a : table) (b : table) x y word
    : {u : unit | Product.run (a, b) (x, y) word = (run a x word, run b y word)} =
  match word with [] -> () | c :: rest -> in_step a b (step a x c) (step b y c) rest

let[@opaque] rec first_difference (a : table) (b : table)
    (visits : {l : Product.visit list | Product.genuine (a, b) l})
    : {v : verdict | match v with
         | Equivalent ->
           forall_ p -> Product.has p visits ==> is_accepting a (fst p) = is_accepting b (snd p)
         | Differ_on word -> accepts a word <> accepts b word} =
  match visits with
  | [] -> Equivalent
  | { state = x, y; word } :: rest ->
    ghost_ (in_step a b a.start b.start word);
    if is_accepting a x <> is_accepting b y then Differ_on word else first_difference a b rest

let (agreement @ total) (a : table) (b : table) word
    : {u : unit | first_difference a b (Product.reachable (a, b)) = Equivalent
                  ==> accepts a word = accepts b word} =
  in_step a b a.start b.start word; Product.table_runs (a, b) (a.start, b.start) word
[@@auto]

let compare a b = first_difference a b (Product.reachable (a, b))

(* --- Reduction: keep one state for each class that can be reached --- *)

let[@opaque] rec leaders classes : {l : id list | forall_ s -> member (Moore.leader classes s) l} =
  match classes with [] -> [0Z] | (_, s) :: rest -> s :: leaders rest

module Quotient = Automaton.Make (struct
  type t = Table.t * Moore.classes
  type state = id

  let states (_, classes) = leaders classes
  let equal (a : id) b = a = b
  let start (t, classes) = Moore.leader classes t.start
  let step (t, classes) s c = Moore.leader classes (step t s c)
  let is_accepting (t, _) s = is_accepting t s
  let labels (t, _) s = Rows.labels t s
end)

let quotient t = t, Moore.classes t

let rec (follows @ total) (t : table) (s : {s : id | has t s}) word
    : {u : unit | let lead = Moore.leader (Moore.classes t) and last = run t s word in
         Quotient.run (quotient t) (lead s) word = lead last
         && is_accepting t (lead last) = is_accepting t last} =
  match word with
  | [] -> Moore.stable t s 0
  | c :: rest -> Rows.step_stays t s c; Moore.stable t s c; follows t (step t s c) rest

let (same_words @ total) (t : table) word
    : {u : unit | accepts (Quotient.table (quotient t)) word = accepts t word} =
  follows t t.start word
[@@auto]

let reduce t = Quotient.table (quotient t)

(* Words that lead to different classes lead to different states of any equivalent table. *)
let (kept_apart @ total) (t : table) (rival : {b : table | equivalent t b}) v w
    : {u : unit | run rival rival.start v = run rival rival.start w
                  ==> Quotient.reach (quotient t) v = Quotient.reach (quotient t) w} =
  ghost_
    (let ending = Moore.apart t (Moore.outcome t).rounds (run t t.start v) (run t t.start w) in
     follows t t.start v; follows t t.start w;
     prove_ (accepts t (v @ ending) = accepts rival (v @ ending));
     prove_ (accepts t (w @ ending) = accepts rival (w @ ending)))
[@@auto]

(* So each visit takes up a state of the rival. *)
let rec (crowding @ total) (t : table) (rival : {b : table | equivalent t b})
    (visits : {l : Quotient.visit list | Quotient.genuine (quotient t) l && Quotient.unique l})
    (free : {l : id list | forall_ w -> Quotient.has (Quotient.reach (quotient t) w) visits
                                        ==> member (run rival rival.start w) l} @ ghost)
    : {u : unit | List.size visits <= List.size free} =
  match visits with
  | [] -> ()
  | v :: rest -> crowding t rival rest (ghost_ (without (run rival rival.start v.word) free))

let none_is_smaller t rival =
  crowding t rival (Quotient.reachable (quotient t)) (Rows.ids rival.rows)
