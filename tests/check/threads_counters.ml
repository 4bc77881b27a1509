module C = Atomic_counter
module G = Ghost_counter

let gathers () : {n : int | n = 7} =
  let c, whole = C.create 2 in
  let left, right = C.split 1 whole in
  let left, right = Vox_parallel.fork_join (fun () -> C.add c 3 left) (fun () -> C.add c 4 right) in
  C.read c (C.join left right)

(* expect: refuted *)
let reads_with_one_share () : {n : int | n = 3} =
  let c, whole = C.create 2 in
  let left, right = C.split 1 whole in
  let _ = C.add c 4 right in
  C.read c (C.add c 3 left)

(* expect: refuted *)
let splits_off_nothing () : unit = let _, whole = C.create 2 in ignore (C.split 2 whole)

(* expect: refuted *)
let mixes_two_counters () : {n : int | n = 0} =
  let c, mine = C.create 1 and _, other = C.create 1 in
  let _ = C.add c 1 mine in
  C.read c other

(* expect: mode *)
let reads_with_a_stale_share () : {n : int | n = 0} =
  let c, whole = C.create 1 in
  let _ = C.add c 1 whole in
  C.read c whole

(* expect: mode *)
let counts_a_share_twice () : {n : int | n = 0} =
  let c, whole = C.create 2 in
  let left, right = C.split 1 whole in
  let _ = C.add c 1 right in
  C.read c (C.join left left)

(* Only a run under some schedule breaks this. *)
(* expect: refuted *)
let sees_only_its_own () : unit =
  let c, whole = C.create 2 in
  let left, right = C.split 1 whole in
  let first () : {n : int | n = 1} = let _ = C.add c 1 left in C.peek c in
  ignore (Vox_parallel.fork_join first (fun () -> C.add c 1 right))

(* expect: mode *)
let (makes_one_in_a_lemma @ total) () = G.create 1

(* expect: mode *)
let agrees_with_a_stale_total () : {u : unit | false} =
  let made = G.create 1 in
  let added = G.add 1 made.total made.share in
  let _ = G.agree made.total added.share in ()

(* expect: mode *)
let agrees_in_ghost_code () : {u : unit | false} =
  let made = G.create 1 in
  ghost_ (let added = G.add 1 made.total made.share in let _ = G.agree made.total added.share in ())
