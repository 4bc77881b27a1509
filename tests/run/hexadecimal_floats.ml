(* Where the padding zeros go, and what a negative precision means. *)
let () =
  Printf.printf "%012h %012h %+012H %#012F\n" 1.5 (-1.5) 1.5 1.5;
  Printf.printf "%.*h %#.*F %.*f\n" (-3) 0.5 (-3) 0.5 (-3) 0.5;
  Printf.printf "%012F %014F\n" infinity neg_infinity
