(* A parameter's pattern reads a mutable field when the last argument is given. *)

type dial = { mutable mark : int }

let is_current ({ mark } as d) () : {b : bool | b} = mark = d.mark

let () =
  let d = { mark = 0 } in
  let later = is_current d in
  d.mark <- 1;
  print_endline (string_of_bool (later ()))
