(* The results and exceptions of String, Char and the conversions. *)

let case name show f =
  match f () with
  | result -> Printf.printf "%s -> %s\n" name (show result)
  | exception (Failure why | Invalid_argument why) -> Printf.printf "%s raises %s\n" name why
  | exception Not_found -> Printf.printf "%s raises Not_found\n" name

let text name = case name (Printf.sprintf "%S")
let int name = case name string_of_int
let bool name = case name string_of_bool
let place name = case name (function None -> "none" | Some i -> string_of_int i)
let word = "banana"

let () =
  List.iter (fun (i, n) -> text "sub" (fun () -> String.sub word i n)) [0, 6; 6, 0; 2, 5; -1, 1; 1, -1; 1, max_int];
  List.iter (fun n -> text "make" (fun () -> String.make n 'z')) [-1; 0; 2];
  List.iter (fun n -> text "init" (fun () -> String.init n (fun i -> print_int i; word.[i]))) [-1; 0; 5; 7];
  text "concat" (fun () -> String.concat ", " [] ^ String.concat ", " ["a"] ^ String.concat "-" [""; "b"; ""]);
  text "mapi" (fun () -> String.mapi (fun i c -> if i mod 2 = 0 then Char.uppercase_ascii c else c) word);
  text "cases" (fun () -> String.uppercase_ascii "az`{\233" ^ String.lowercase_ascii "AZ@[");
  text "initials" (fun () -> String.capitalize_ascii "" ^ String.capitalize_ascii "ab" ^ String.uncapitalize_ascii "CD");
  List.iter (fun s -> text "trim" (fun () -> String.trim s)) [""; " \t\n"; "\012a b\r "; "x"];
  List.iter (fun s -> text "split" (fun () -> String.concat "|" (String.split_on_char ',' s))) [""; ","; "a,,b"; "ab,"];
  text "escaped" (fun () -> String.escaped "\\'\"\b\000\127\200" ^ Char.escaped '\'' ^ Char.escaped '"');
  text "folds" (fun () ->
      let push s c = s ^ String.make 1 c in
      String.fold_left push "<" "abc" ^ String.fold_right (fun c s -> push s c) "abc" ">");
  String.iteri (fun i c -> Printf.printf "%d%c" i c) "xyz";
  bool "for_all" (fun () -> String.for_all (fun c -> c > 'a') word);
  bool "exists" (fun () -> String.exists (fun c -> c > 'm') word);
  bool "affixes" (fun () -> String.starts_with ~prefix:"ban" word && String.ends_with ~suffix:"" word);
  bool "long suffix" (fun () -> String.ends_with ~suffix:"abanana" word);
  int "compare" (fun () -> String.compare "b" "abc" + 10 * Char.compare 'a' 'd')

let () =
  List.iter (fun c -> int "index" (fun () -> 10 * String.index word c + String.rindex word c)) ['a'; 'z'];
  List.iter
    (fun i ->
      int "index_from" (fun () -> String.index_from word i 'n');
      int "rindex_from" (fun () -> String.rindex_from word i 'n');
      place "index_from_opt" (fun () -> String.index_from_opt word i 'n');
      place "rindex_from_opt" (fun () -> String.rindex_from_opt word i 'n');
      bool "contains_from" (fun () -> String.contains_from word i 'b');
      bool "rcontains_from" (fun () -> String.rcontains_from word i 'b'))
    [-2; -1; 3; 6; 7]

let () =
  int "chr" (fun () -> Char.code (Char.chr 256));
  int "char_of_int" (fun () -> int_of_char (char_of_int (-1)));
  List.iter (fun s -> bool s (fun () -> bool_of_string s)) ["true"; "True"];
  List.iter
    (fun s -> int s (fun () -> int_of_string s))
    ["+7"; "-0b101"; "0o17"; "0XfF"; "0u9223372036854775807"; "0x8000000000000000"; "-0x1"; "_1"; "1_"; "0x";
     "0x_1"; "--1"; "-+1"; "0x+1"; " 1"; "-"; "-4611686018427387905"];
  List.iter
    (fun s -> case s string_of_float (fun () -> float_of_string s))
    ["1"; "-1.5e3"; ".5"; "5."; "1_0.2_5"; "0x1.8p1"; "-0X10"; "0x1p-1074"; "inf"; "-Infinity"; "nan"; "1e400"; "";
     "e"; "1.0 "; " 1.0"; "0x"]

let () =
  List.iter
    (fun get -> List.iter (fun i -> try Printf.printf "%d " (get "\001\254\127" i) with Invalid_argument _ -> print_string "- ") [-1; 0; 1; 2])
    String.[get_int8; get_uint16_le; get_uint16_be; get_int16_le; get_int16_be];
  print_newline ()
