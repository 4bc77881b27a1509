(* Step 3. A precondition rules that input out, and the specification is proved. *)

let abs (x : {x : int | x > min_int}) : {r : int | r >= 0} =
  if x < 0 then -x else x

let () = List.iter (fun x -> Printf.printf "abs %d = %d\n" x (abs x)) [-7; 0; min_int + 1]
