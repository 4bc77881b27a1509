(* Over many seeded changes, the verified sets and maps hold what a table of booleans does. *)

module S = Set.MakeTotal (Int)
module M = Map.MakeTotal (Int)
module F = Finite_set.Make (Int)

let size = 64
let seed = ref 7
let random () = seed := (!seed * 1103515245 + 12345) land 0x3fffffff; (!seed / 256) mod size
let members table = List.filter (fun x -> table.(x)) (List.init size (fun x -> x))

let () =
  let table = Array.make size false and set = ref S.empty and finite = ref F.empty in
  let agreed = ref 0 in
  for _ = 1 to 300 do
    let xs = List.init 8 (fun _ -> random ()) and x = random () in
    let mark present = List.iter (fun x -> table.(x) <- present) in
    (match random () mod 5 with
     | 0 -> mark true [x]; set := S.add x !set; finite := F.add x !finite
     | 1 -> mark false [x]; set := S.remove x !set; finite := F.remove x !finite
     | 2 ->
       mark true xs;
       set := S.union !set (S.of_list xs); finite := F.union !finite (F.of_list xs)
     | 3 ->
       mark false xs;
       set := S.diff !set (S.of_list xs); finite := F.diff !finite (F.of_list xs)
     | _ ->
       let before, present, after = S.split x !set in
       set := S.filter (fun y -> y <> x || present) (S.union after (S.add x before)));
    if S.to_list !set = members table && F.elements !finite = members table then incr agreed
  done;
  Printf.printf "%d of 300 agree\n" !agreed

let () =
  let words = ["ash"; "birch"; "elm"; "larch"; "lime"] in
  let groups = List.fold_right (fun w -> M.add_to_list (String.length w) w) words M.empty in
  let lines = M.mapi (fun n group -> Printf.printf "%d " n; String.concat "+" group) groups in
  let lines = M.union (fun _ _ later -> Some later) lines (M.of_list [4, "pine"; 4, "teak"]) in
  print_endline (String.concat " " (List.map snd (M.to_list lines)))

module Sealed : Map.S with type key = int = Map.MakeTotal (Int)

let () = print_endline (string_of_int (Sealed.cardinal (Sealed.singleton 1 "one")))
