(* Updates through slices reach the array that lent them, even where their results are dropped. *)
open Borrow

let show a = Iarray.iter (Printf.printf "%s ") (Owned_array.into_iarray a); print_newline ()

let mark (text : string) (s : string Slice.t @ local unique) : unit =
  if Slice.length (borrow_ s) > 0 then ignore (Slice.set s 0 text)

let letters () : {a : string Owned_array.t | Model.length (Owned_array.contents a) = 5Z} @ unique =
  Owned_array.of_iarray [: "a"; "b"; "c"; "d"; "e" :]

let () =
  let r = Owned_array.with_mut (letters ()) (ghost_ (fun _ _ -> true)) (fun s ->
    let r = Slice.split3 s 1 3 (ghost_ (fun _ _ _ _ -> true)) (fun left middle right ->
      mark "L" left; mark "M" middle; mark "R" right) in
    let r = Slice.with_range r.state 4 5 (ghost_ (fun _ _ -> true)) (fun last -> mark "Z" last) in
    Slice.snapshot (borrow_ r.state)) in
  Iarray.iter print_string r.value;
  print_newline ();
  show (Owned_array.swap r.state 0 4)

let () =
  let left, right = Owned_array.split_at (letters ()) 2 in
  show (Owned_array.append left (Owned_array.set right 0 "X"));
  let left, right = Owned_array.split_at (letters ()) 2 in
  show (Owned_array.append right left);
  let left, right = Owned_array.split_at (letters ()) 2 in
  show right;
  show (Owned_array.set left 1 "Y")

(* Both conversions leave the other side alone. *)
let () =
  let numbers = [: 1; 2 :] in
  let a = Owned_array.set (Owned_array.of_iarray numbers) 0 7 in
  let r = Owned_array.with_mut a (ghost_ (fun _ _ -> true)) (fun s ->
    let before = Slice.snapshot (borrow_ s) in
    let _changed = Slice.set s 1 8 in
    before) in
  List.iter (Iarray.iter print_int) [numbers; r.value; Owned_array.into_iarray r.state];
  print_newline ()
