(* Floats, and every conversion of Printf. *)

open Printf

let floats = [0.0; -0.0; 1.0; -2.5; 0.1; 1e-5; 123456.5; 999999.5; 1e15; 1e100; 5e-324; max_float; infinity; neg_infinity; nan]

let () =
  List.iter
    (fun x ->
      printf "%s | %.3e %E | %g %.0g %.10G | %F %.3F | %h %.2h %H\n" (string_of_float x) x x x x x x x x x x;
      if abs_float x < 1e16 || x <> x then printf "  [%f] [%.0f] [%+9.2f] [%-9.1f] [%09.2f] [% f]\n" x x x x x x)
    floats;
  printf "[%8f] [%08f] [%+f] [%8F] [%#F]\n" infinity neg_infinity infinity 1.0 (-2.5)

let () =
  List.iter
    (fun n ->
      printf "[%d] [%+5d] [%-+5d] [%05d] [%8.3d] [%#d] [%u] [%x] [%#X] [%#06x] [%#o]\n" n n n n n n n n n n n)
    [0; 7; -7; 1234567; min_int; max_int];
  printf "[%*d] [%0*d] [%*.*f] [%*s] [%-6b] [%6B] [%8S]\n" (-4) 1 4 2 7 2 1.0 (-3) "a" true false "a\n";
  printf "%s\n" (string_of_format (format_of_string "%d and" ^^ " %s"));
  let step name () = print_string name; name in
  print_endline (sprintf "%t%d%t%a%!" (step "a") 1 (step "b") (fun () n -> step (string_of_int n) ()) 2);
  kfprintf (fun channel -> output_char channel '\n') stdout "%c%%" 'k';
  ikfprintf (fun _ -> print_endline "ignored") stdout "%d %t" 1 (fun _ -> print_string "never")

let () =
  let show x = printf "%.10g " x in
  List.iter
    (fun f -> show (f 0.5))
    [sqrt; exp; expm1; log; log10; log1p; cos; sin; tan; acos; asin; atan; cosh; sinh; tanh; ceil; floor; ( ~-. )];
  print_newline ();
  List.iter (fun f -> show (f (-7.5) 2.0)) [( +. ); ( -. ); ( *. ); ( /. ); ( ** ); mod_float; atan2; hypot; copysign; min; max];
  print_newline ();
  List.iter show [min_float; epsilon_float; float max_int];
  List.iter (fun x -> printf "%d " (truncate x)) [2.9; -2.9; 1e18];
  print_float 3.0;
  print_newline ()
