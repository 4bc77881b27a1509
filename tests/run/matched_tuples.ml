(* The order in which the components of a matched tuple run. *)
let say text x = print_string text; x

let () = match say "a" 1, say "b" 2 with 1, _ -> print_newline () | _ -> ()
let () = match (say "a" 1, say "b" 2 : int * int) with 1, _ -> print_newline () | _ -> ()

let () =
  match say "a" 1, say "b" 2, say "c" 3 with
  | _ -> print_newline ()
  | exception Not_found -> ()
