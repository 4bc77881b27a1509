(* Reads standard input to its end, where the last line has no newline. *)

let rec lines acc =
  match read_line () with
  | line -> lines (line :: acc)
  | exception End_of_file -> List.rev acc

let words line = List.filter (fun word -> word <> "") (String.split_on_char ' ' line)

let () =
  let all = lines [] in
  Printf.printf "%d lines, %d words\n" (List.length all) (List.length (List.concat_map words all))
