(* Proofs know the members of verified sets and maps, with no lemma. *)

module S = Set.MakeTotal (Int)
module M = Map.MakeTotal (Int)

let (added @ total) x y s : {u : unit | S.mem x (S.add y s) = (x = y || S.mem x s)} = ()

let (removed @ total) x y s :
    {u : unit | S.mem x (S.Refined.remove y s) = (x <> y && S.mem x s)} = ()

let (distributes @ total) x a b c :
    {u : unit | S.(mem x (diff a (union b c)) = mem x (inter (diff a b) (diff a c)))} = ()

let (long_history @ total) x :
    {u : unit | S.mem x (S.of_list [1; 2; 3; 4; 5; 6; 7; 8; 9; 10]) = (1 <= x && x <= 10)} = ()

let with_both x y (s : S.t) : {r : S.t | S.mem x r && S.mem y r} =
  if S.mem x s then S.add y s else S.union (S.singleton x) (S.add y s)

let rec (of_list_members @ total) (x : int) xs :
    {u : unit | S.mem x (S.of_list xs) = List.exists (fun y -> y = x) xs} =
  match xs with [] -> () | _ :: rest -> of_list_members x rest

let (stored @ total) x s : {r : int | r = x} = S.Refined.find (S.add x s) x
let (found @ total) x s : int = if S.mem x s then S.find x s else 0

(* expect: refuted with x = 0 and y = 1 *)
let any_member x y : {b : bool | b} = S.mem x (S.singleton y)

(* expect: refuted *)
let find_removed x = S.Refined.find (S.remove x (S.singleton x)) x

(* expect: refuted *)
let (union_is_inter @ total) x a b : {u : unit | S.mem x (S.union a b) = S.mem x (S.inter a b)} = ()

(* What holds of every member takes a lemma. *)
let (subset_member @ total) x a b : {u : unit | S.subset a b && S.mem x a ==> S.mem x b} =
  S.Proof.none_if_empty x (S.diff a b)

let (inter_is_subset @ total) a b : {u : unit | S.subset (S.inter a b) a} =
  let _ = S.Proof.some_unless_empty (S.diff (S.inter a b) a) in ()

let (total_walks @ total) s = S.fold ( + ) (S.filter (fun x -> x > 0) s) (S.cardinal s)

(* expect: mode *)
let (least @ total) s = S.min_elt s

let (last_write_wins @ total) k (v : 'a) w m : {r : 'a | r === w} =
  M.Refined.find (M.Refined.add k w (M.Refined.add k v m)) k

let (others_stay @ total) j k v m :
    {u : unit | j <> k ==> M.find_opt j (M.remove k (M.add k v m)) === M.find_opt j m} = ()

let count k (m : int M.t) : {r : int M.t | M.mem k r} =
  M.update k (fun old -> match old with Some n -> Some (n + 1) | None -> Some 1) m

(* expect: refuted *)
let find_in_empty k : int = M.Refined.find (M.Refined.empty ()) k

(* A verified set is plain data: it can be a value of a map, or go through any function. *)
let link a b (graph : S.t M.t) : {r : S.t M.t | M.mem a r && S.mem b (M.find a r)} =
  M.add a (if M.mem a graph then S.add b (M.find a graph) else S.singleton b) graph

let all_with_both sets = List.map (with_both 1 2) sets

(* Keys are identified when they compare as 0. *)
module By_id = struct
  type t = { id : int; label : string }
  let compare a b = compare a.id b.id
  let (reflexive @ total) x : {u : unit | compare x x = 0} = ()
  let (antisymmetric @ total) x y :
      {u : unit | (compare x y < 0) = (compare y x > 0)
                  && (compare x y = 0) = (compare y x = 0)} = ()
  let (transitive @ total) x y z :
      {u : unit | not (compare x y <= 0 && compare y z <= 0) || compare x z <= 0} = ()
end

module Records = Set.MakeTotal (By_id)

let (any_label @ total) (x : By_id.t) label s :
    {u : unit | Records.mem { x with label } (Records.add x s)} = ()

(* expect: refuted *)
let same_label (x : By_id.t) (y : {y : By_id.t | y.id = x.id}) : {r : By_id.t | r.label = y.label} =
  Records.Refined.find (Records.singleton x) y

module Generic (O : Set.TotalOrderedType) = struct
  module S = Set.MakeTotal (O)
  let insert x s : {r : S.t | S.mem x r} = S.add x s
  let insert_all xs s = List.fold_left (fun s x -> insert x s) s xs
  let (alike @ total) x y s : {u : unit | O.compare x y = 0 ==> S.mem x s = S.mem y s} =
    S.Proof.congruent x y s
end

module As_plain_set : Set.S with type elt = int = S
module As_plain_map : Map.S with type key = int = M

module Plain = Set.Make (Int)

(* expect: mode *)
let plain_add x s : {r : Plain.t | Plain.mem x r} = Plain.add x s

(* expect: refuted *)
module Wrapping = Set.MakeTotal (struct
  type t = int
  let compare (a : int) (b : int) = a - b
  let reflexive x = ()
  let antisymmetric x y = ()
  let transitive x y z = ()
end)
