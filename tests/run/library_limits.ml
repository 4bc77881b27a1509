(* Where Refrain's library is more exact than OCaml's, built code must follow Refrain's. *)

let attempt f = print_endline (try f () with failure -> Printexc.to_string failure)
let numbers xs = String.concat " " (List.map string_of_int xs)

let () =
  Printf.printf "%d %d\n" Sys.max_array_length Sys.max_string_length;
  Printf.printf "%S\n" (Bytes.to_string (Bytes.extend (Bytes.cat (Bytes.create 2) (Bytes.make 2 'x')) 2 3));
  Printf.printf "%S\n" (Bytes.to_string (Bytes.extend (Bytes.make 3 'x') (-5) 4));
  Printf.printf "%g\n" (Array.create_float 3).(2);
  List.iter (fun n -> attempt (fun () -> numbers [1 lsl n; -1 lsr n; -8 asr n; Int.shift_left 1 n])) [-1; 3; 63; 64];
  print_endline (numbers (List.sort (fun a b -> if (a + b) mod 3 = 0 then 1 else -1) [1; 2; 3; 4; 5; 6; 7]));
  print_endline (numbers (List.sort_uniq (fun a b -> compare (a / 10) (b / 10)) [21; 12; 11; 22; 13]));
  print_int (List.length (List.sort compare (List.init 500_000 (fun i -> i * 7919 mod 1000))));
  print_newline ()

let () =
  List.iter (fun (a, b) -> Bigint.(Printf.printf "%s,%s " (to_string (a / b)) (to_string (a mod b))))
    [7Z, -2Z; -7Z, 2Z; -7Z, -2Z; 7Z, 0Z];
  print_int (Bigint.to_int 13835058055282163713Z);
  List.iter (fun text -> print_string (" " ^ Option.fold ~none:"none" ~some:Bigint.to_string (Bigint.of_string_opt text)))
    ["12"; "-012"; "+1_0"; ""; "-"; "_1"; "0x1"; "--1"; "+-1"; "-+1"; " 1"];
  print_newline ()

external element : 'a iarray -> int -> 'a = "%array_safe_get"

let () =
  let a = Iarray.sort compare [: 3; 1; 2 :] in
  print_endline (match a with [: x; _; z :] -> numbers [x; z; a.:(1)] | _ -> "");
  attempt (fun () -> numbers (Iarray.to_list (Iarray.sub a ~pos:2 ~len:2)));
  attempt (fun () -> numbers (Iarray.to_list (Iarray.init (-1) Fun.id)));
  attempt (fun () -> numbers [element a 3]);
  attempt (fun () -> let b = Buffer.create 1 in Buffer.add_substring b "ab" 1 2; "")
