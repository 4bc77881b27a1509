(* Which slices are finished automatically. Each rule has a twin that would break it. *)
open Borrow_iarray

type filled = {s : int Slice.t | Iarray.length (Slice.current s) > 0}

let one (xs : int iarray) = Model.at xs 0 = Some 1

let named (s : filled @ local unique) : {u : unit | one (Slice.final s)} =
  let _last = Slice.set s 0 1 in
  ()

let unnamed (s : filled @ local unique) : {u : unit | one (Slice.final s)} =
  let _ = Slice.set s 0 1 in
  ()

let ignored (s : filled @ local unique) : {u : unit | one (Slice.final s)} = ignore (Slice.set s 0 1)

let in_one_case (wanted : int option) (s : filled @ local unique)
    : {u : unit | if wanted = None then Slice.final s === Slice.current s else one (Slice.final s)} =
  match wanted with Some _ -> named s | None -> ()

let in_a_record (s : filled @ local unique) : {n : int | n = 3 && one (Slice.final s)} =
  let r = { value = 3; state = Slice.set s 0 1 } in
  r.value

let half_of_a_pair (pair : (filled * filled) @ local unique)
    : {u : unit | let a, b = pair in one (Slice.final a) && Slice.final b === Slice.current b} =
  let a, _ = pair in
  named a

let in_a_loop (s : filled @ local unique) : {u : unit | one (Slice.final s)} =
  let mutable t = Slice.set s 0 1 in
  for[@invariant Slice.final t === Slice.final s && one (Slice.current t)] i = 1 to Slice.length (borrow_ t) - 1 do
    if i < Slice.length (borrow_ t) then t <- Slice.set t i 0
  done

(* expect: refuted *)
let renamed (s : filled @ local unique) : {u : unit | Slice.final s === Slice.current s} =
  (let _other = s in ());
  named s

(* expect: refuted *)
let captured (s : filled @ local unique) : {u : unit | Slice.final s === Slice.current s} =
  let later () = named s in
  later ()

(* expect: refuted *)
let by_the_handler (s : filled @ local unique) : {u : unit | Slice.final s === Slice.current s} =
  try raise Exit with Exit -> named s

(* expect: refuted *)
let in_the_condition (s : filled @ local unique) : {u : unit | Slice.final s === Slice.current s} =
  if (named s; true) then () else ()

(* expect: refuted *)
let through_a_pair (s : filled @ local unique) : {u : unit | Slice.final s === Slice.current s} =
  let pair = s, 0 in
  let t, _ = pair in
  named t

(* expect: refuted *)
let a_view (s : filled @ local unique) : {u : unit | Slice.final s === Slice.current s} =
  (let _view = borrow_ s in ());
  named s

(* expect: refuted *)
let before_the_loop_ends (s : filled @ local unique) : {u : unit | Slice.final s === Slice.current s} =
  let mutable t = s in
  for[@invariant Slice.final t === Slice.final s] _ = 1 to 1 do t <- Slice.set t 0 1 done

(* A prophecy is judged by how the loan really ends. *)
(* expect: refuted *)
let too_early (s : filled @ local unique) : unit =
  prove_ (Slice.final s === Slice.current s);
  named s

(* expect: unproved *)
let (declared_total @ total) (s : filled @ local unique) : {u : unit | Slice.final s === Slice.current s} = ()

let dropped (s : filled @ local unique) = Slice.length (borrow_ s)

(* expect: mode *)
let (finishing_is_partial @ total) (s : filled @ local unique) = dropped s
