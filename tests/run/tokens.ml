module H = Pref.Heap
module P = Ghost_pref

let () =
  let a = Pref.alloc 1.5 (Pref.empty ()) in
  let b = Pref.alloc 1.5 a.state in
  let p = a.value and q = b.value in
  let parts = Pref.split (H.put (H.empty ()) p 0.) b.state in
  let left = Pref.write p 2.5 parts.#left in
  let t = Pref.join left parts.#right in
  Printf.printf "%g %g %b %b\n" (Pref.read p (borrow_ t)) (Pref.read q (borrow_ t)) (Pref.equal p q) (Pref.equal p p)

(* A write whose only result is a ghost still happens. *)
let set (p : string P.t) (t : {t : string P.token | H.mem (P.own t) p} @ unique ghost)
    : {u : string P.token | H.mem (P.own u) p} @ unique ghost =
  P.write p "new" t

let () =
  let c = P.alloc "old" (P.empty ()) in
  let parts = P.split (H.empty ()) (set c.value c.state) in
  H.put_law (H.empty ()) c.value "a" "b";
  print_endline (P.read c.value (borrow_ parts.right))

module Words = Unique_cell.Make (struct
  type t = string
  type model = int
  let (snapshot @ total) (word : t @ local immutable) = ghost_ (String.length word)
end)

let () =
  let made = Words.create "first" (P.empty ()) in
  let cell = made.value in
  let old = Words.replace cell "second" made.state in
  print_endline old.value;
  print_endline (Words.take cell old.state).value

let () =
  let open Unique_cell in
  let made = Slot.empty () (P.empty ()) in
  let slot = made.value in
  print_float (Slot.take slot (Slot.put slot 0.25 made.state)).value;
  print_newline ()

let () =
  let c = P.alloc 0 (P.empty ()) in
  let p = c.value in
  let mutable t @ ghost = c.state in
  for[@invariant H.mem (P.own t) p] i = 1 to 10 do
    let sum = P.read p (borrow_ t) in
    t <- P.write p (sum + i) t
  done;
  Printf.printf "%d\n" (P.read p (borrow_ t))

(* Cells with equal contents are still two cells. *)
let () =
  let a = Pref.alloc 1 (Pref.empty ()) in
  let b = Pref.alloc 1 a.state in
  let p = a.value in
  try ignore (assume_ b.value : {q : int Pref.t | q === p}) with Assert_failure _ -> print_endline "two"

(* As in built code, a pointer hashes like a [ref] and a token like [()]. *)
let () =
  let c = Pref.alloc 1 (Pref.empty ()) in
  Printf.printf "%b %b\n" (Hashtbl.hash c.value = Hashtbl.hash (ref 1)) (Hashtbl.hash c.state = Hashtbl.hash ())
