(* Moving unique values in and out of cells. *)
module P = Ghost_pref
module Slot = Unique_cell.Slot
module Owned = Borrow.Owned_array

let through_a_slot (a : int Owned.t @ unique) : int Owned.t @ unique =
  let made = Slot.empty () (P.empty ()) in
  let slot = made.value in
  (Slot.take slot (Slot.put slot a made.state)).value

(* expect: refuted *)
let takes_twice () : int =
  let made = Slot.empty () (P.empty ()) in
  let slot = made.value in
  let first = Slot.take slot (Slot.put slot 1 made.state) in
  (Slot.take slot first.state).value

(* expect: mode *)
let keeps_what_it_put (a : int Owned.t @ unique) : int Owned.t @ unique =
  let made = Slot.empty () (P.empty ()) in
  let _ = Slot.put made.value a made.state in
  a

(* expect: rejected *)
let widens (slot : {n : int | n > 0} Slot.t) : int Slot.t = slot

(* expect: rejected *)
let holds_a_ref () =
  let made = Slot.empty () (P.empty ()) in
  let _ = Slot.put made.value (ref 0) made.state in
  ()

module Arrays = Unique_cell.Make (struct
  type t = int Owned.t
  type model = int list
  let (snapshot @ total) (a : t @ local immutable) = ghost_ (Owned.contents a)
end)

let comes_back (a : int Owned.t @ unique) : {r : int Owned.t | Owned.contents r === Owned.contents a} @ unique =
  let made = Arrays.create a (P.empty ()) in
  (Arrays.take made.value made.state).value

(* expect: refuted *)
let replaced (a : int Owned.t @ unique) (b : int Owned.t @ unique)
    : {r : int Owned.t | Owned.contents r === Owned.contents b} @ unique =
  let made = Arrays.create a (P.empty ()) in
  (Arrays.replace made.value b made.state).value

(* expect: refuted *)
let overwrites (a : int Owned.t @ unique) (b : int Owned.t @ unique) : unit =
  let made = Arrays.create a (P.empty ()) in
  let _ = Arrays.put made.value b made.state in
  ()

(* expect: mode *)
let reads_the_location (slot : int Slot.t) (t : {t : Slot.token | P.Heap.mem (P.own t) (Slot.location slot)} @ local read ghost) =
  P.read (Slot.location slot) t

let on_another_thread (a : int Owned.t @ unique) : int =
  let made = Slot.empty () (P.empty ()) in
  let slot = made.value in
  let full = Slot.put slot a made.state in
  let taken, () = Vox_parallel.fork_join (fun () -> Slot.take slot full) (fun () -> ()) in
  Owned.length (borrow_ taken.value)
