(* The sets and maps for specifications, and their extensional equality. *)

module L = Map.MakeLogical (struct
  type t = int
  let equal (a : int) (b : int) = a = b
  let reflexive x = ()
  let symmetric x y = ()
  let transitive x y z = ()
end)

let (read_after_write @ total) j k v m :
    {u : unit | L.find_opt j (L.add k v m) === (if j = k then Some v else L.find_opt j m)} = ()

let (grows @ total) k v m :
    {u : unit | L.cardinal (L.add k v m) =
                Bigint.add (L.cardinal m) (if L.mem k m then 0Z else 1Z)} = ()

let (member_counts @ total) k m :
    {u : unit | L.mem k m ==> L.cardinal m > L.cardinal (L.remove k m) && L.cardinal m > 0Z} = ()

let (writes_commute @ total) j k v w m :
    {u : unit | j <> k ==> L.equal (L.add j v (L.add k w m)) (L.add k w (L.add j v m))} = ()

let (equal_maps_agree @ total) k a b :
    {u : unit | L.equal a b ==> L.mem k a = L.mem k b && L.cardinal a = L.cardinal b} @ ghost =
  ghost_ (L.Proof.same_binding k a b; L.Proof.same_cardinal a b)

(* expect: refuted *)
let (writes_always_commute @ total) j k (v : int) w :
    {u : unit | L.(equal (add j v (add k w (empty ()))) (add k w (add j v (empty ()))))} = ()

(* expect: refuted *)
let (equal_is_not_same @ total) k (m : int L.t) :
    {u : unit | L.remove k (L.remove k m) === L.remove k m} = ()

module F = Finite_set.Make (Int)

let (union_commutes @ total) a b : {u : unit | F.union a b === F.union b a} @ ghost =
  ghost_ (match F.difference (F.union a b) (F.union b a) with
    | None -> ()
    | Some x -> F.mem_union x a b; F.mem_union x b a)

let (adding_counts @ total) x s :
    {u : unit | F.mem x (F.add x s) && F.cardinal (F.add x s) <= Bigint.succ (F.cardinal s)} = ()

(* expect: refuted *)
let (diff_commutes @ total) a b : {u : unit | F.diff a b === F.diff b a} = ()

module G = Finite_map.Make (Char)

let (overwritten @ total) k v w m : {u : unit | G.add k w (G.add k v m) === G.add k w m} @ ghost =
  ghost_ (match G.difference (G.add k w (G.add k v m)) (G.add k w m) with
    | None -> ()
    | Some x -> G.find_add x k w (G.add k v m); G.find_add x k v m; G.find_add x k w m)
