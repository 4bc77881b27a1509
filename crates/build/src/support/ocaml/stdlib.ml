(* It never raises. If an action of [at_exit] does, the others run, and then the program fails. *)
let exit status =
  let rec fail failure =
    match do_at_exit () with
    | exception next -> fail next
    | () ->
      (try prerr_endline ("Fatal error: exception " ^ Stdlib.Printexc.to_string failure) with _ -> ());
      exit 2
  in
  try exit status with failure -> fail failure
