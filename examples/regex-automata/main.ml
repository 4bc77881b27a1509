open Regex

let literal word = List.fold_right (fun c rest -> Seq (Symbol c, rest)) word Epsilon
let ends_in_011 = Seq (Star (Alt (Symbol 0, Symbol 1)), literal [0; 1; 1])

let report word =
  let digits = String.concat "" (List.map string_of_int word) in
  Printf.printf "%s %s\n" digits (if matches ends_in_011 word then "matches" else "does not match")

let () =
  print_string ("(0|1)*011\n" ^ Table.to_string (lower ends_in_011));
  List.iter report [[0; 1; 1]; [1; 0; 0; 1; 1]; [0; 1; 1; 0]; [2; 0; 1; 1]];
  let long = lower (literal (List.init 40 (fun i -> i))) in
  Printf.printf "A literal of 40 symbols takes %d rows\n" (List.length long.rows)
