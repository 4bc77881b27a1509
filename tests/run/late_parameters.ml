(* Defaults and patterns wait for the last argument of directly nested functions, and no longer. *)

let say text : {n : int | n = 0} = print_endline text; 0

let nested ?(x = say "default") () = fun y -> x + y
let cases ?(x = say "default") () = function 0 -> x | y -> y
let annotated ?(x = say "default") () = (fun y -> x + y : int -> int)
let shadowed ?(x = say "default") () = fun x -> x
let erased ?(x = say "default") () = (); fun y -> x + y
let partial (Some x) = fun y -> x + y

let try_out name make =
  print_endline name;
  let f = make () in
  print_endline "made";
  print_endline (try string_of_int (f 1) with Match_failure _ -> "no match")

let () =
  try_out "nested" (fun () -> nested ());
  try_out "cases" (fun () -> cases ());
  try_out "annotated" (fun () -> annotated ());
  try_out "shadowed" (fun () -> shadowed ());
  try_out "erased" (fun () -> erased ());
  try_out "partial" (fun () -> partial None)
