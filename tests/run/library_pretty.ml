(* Boxes and break hints, at many widths. *)

open Format

type term = Atom of string | Call of string * term list | Bind of string * term * term

let rec term out = function
  | Atom name -> pp_print_string out name
  | Call (name, args) ->
    fprintf out "@[<hov 2>%s(@,%a)@]" name (pp_print_list ~pp_sep:(fun out () -> fprintf out ",@ ") term) args
  | Bind (name, value, body) -> fprintf out "@[<hv>@[<2>let %s =@ %a@]@ in@;<1 2>%a@]" name term value term body

let sample =
  let call = Call ("combine", [Atom "alpha"; Call ("g", [Atom "beta"; Atom "gamma"]); Atom "delta"]) in
  Bind ("x", call, Bind ("longer_name", Call ("f", [call; call]), Atom "x"))

let () =
  List.iter (fun margin -> set_margin margin; printf "%a@." term sample) [200; 60; 34; 16];
  set_margin 30;
  set_max_indent 20;
  printf "@[<v 3>one@,two@ @[<h>three@ stays@ on@ one@ line@ always@]@\nfour@]@.";
  printf "@[<hov %d>%a@]@." 4 pp_print_text "words that fill each line\nand a new one  with a gap";
  printf "100%% @@ %@[ %s @<1>%s@<0>wide@ @{<bold>tag@} @x a@%% %c@?" "@[" "arrow" '@';
  printf "@.";
  printf ("@[<v>a" ^^ "@,b%,c%5.1f" ^^ "%t@]@.") 2.25 (dprintf "@,%s" "later");
  set_max_boxes 3;
  printf "@[1 @[2 @[3@]@]@]@.";
  set_max_boxes 100;
  printf "@[<hv 2>[%a%t]@]@." (pp_print_list ~pp_sep:pp_print_space pp_print_int) (List.init 12 (fun i -> 100 * i))
    (pp_print_custom_break ~fits:("", 0, "") ~breaks:(";", -2, ""));
  print_endline (asprintf "%a %a" (pp_print_option pp_print_float) (Some 1.0) term (Atom "z"));
  print_endline (sprintf "@[<v 1>%a@,%d@]" (fun () s -> s ^ s) "ab" 3);
  fprintf str_formatter "%b" true;
  ifprintf str_formatter "%d" 1;
  print_endline (flush_str_formatter ())

(* Documents drawn from a fixed seed. *)
let seed = ref 1
let draw n = seed := (!seed * 1103515245 + 12345) land 0x7fffffff; (!seed lsr 8) mod n

let rec document out depth =
  (match draw 5 with
   | 0 -> pp_open_hbox out ()
   | 1 -> pp_open_vbox out (draw 4)
   | 2 -> pp_open_hvbox out (draw 4)
   | 3 -> pp_open_hovbox out (draw 4)
   | _ -> pp_open_box out (draw 4));
  for _ = 0 to draw 7 do
    match draw 20 with
    | 0 -> pp_force_newline out ()
    | 1 -> pp_print_if_newline out ()
    | n when n < 8 -> let spaces = draw 3 in pp_print_break out spaces (draw 3)
    | n when n < 13 && depth > 0 -> document out (depth - 1)
    | n -> pp_print_string out (String.make (1 + draw 9) (Char.chr (97 + n)))
  done;
  pp_close_box out ()

let () =
  for _ = 1 to 8 do
    let buffer = Buffer.create 0 in
    for _ = 1 to 25 do
      let out = formatter_of_buffer buffer in
      pp_set_margin out (12 + draw 50);
      document out 4;
      pp_print_newline out ()
    done;
    Printf.printf "%d:%d " (Buffer.length buffer) (Hashtbl.hash (Buffer.contents buffer))
  done

let () = printf "@[<v>still@,open at the end"
