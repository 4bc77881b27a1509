(* Where the padding zeros go, and what a negative precision means. *)
let () =
  Printf.printf "%012h %012h %+012H %#012F\n" 1.5 (-1.5) 1.5 1.5;
  Printf.printf "%.*h %#.*F %.*f\n" (-3) 0.5 (-3) 0.5 (-3) 0.5;
  Printf.printf "%012F %014F\n" infinity neg_infinity

(* Reading: digits and exponents of any length, and ties that a far digit breaks. *)
let () =
  let zeros = String.make 40 '0' in
  List.iter
    (fun s -> match float_of_string_opt s with Some x -> Printf.printf "%h\n" x | None -> print_endline "none")
    ["0x1" ^ zeros; "0x0." ^ zeros ^ "1p164"; "0x1.00000000000008" ^ zeros; "0x1.00000000000008" ^ zeros ^ "1";
     "0x1p99999999999"; "-0x1p-99999999999"; "0x0p99999999999"; "0x1.8p-1075"; "0x+1"; "0x."; "0x1p"; "0x1p1.5";
     "\0111"]
