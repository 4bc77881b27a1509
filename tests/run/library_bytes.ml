(* Bytes and buffers, and the exceptions that they raise. *)

let attempt f = try f () with failure -> print_endline (Printexc.to_string failure)
let show b = Printf.printf "%S\n" (Bytes.to_string b)

let () =
  let b = Bytes.of_string "abcdefgh" in
  let alias = b and before = Bytes.to_string b and copy = Bytes.copy b in
  Bytes.blit b 0 b 2 5;
  String.blit "XYZ" 1 b 0 2;
  Bytes.fill b 7 1 '!';
  Bytes.fill b 8 0 '?';
  List.iter show [alias; copy; Bytes.of_string before; Bytes.extend b (-2) (-1); Bytes.uppercase_ascii b];
  Printf.printf "%b %b %b %d\n" (alias == b) (copy == b) (Bytes.of_string "b" > copy) (Bytes.compare b copy);
  show (Bytes.concat (Bytes.of_string "-") (Bytes.split_on_char 'c' copy));
  Bytes.iteri (fun i c -> if i < 7 then Bytes.set copy (i + 1) c) copy;
  show copy;
  Bytes.set_int16_be b 0 (-2);
  Bytes.set_uint16_le b 2 0x1234;
  Printf.printf "%d %d %d %d\n" (Bytes.get_int8 b 0) (Bytes.get_uint16_be b 2) (Bytes.get_int16_le b 0) (Bytes.index b '!');
  attempt (fun () -> ignore (Bytes.get b 8));
  attempt (fun () -> Bytes.set b (-1) 'x');
  attempt (fun () -> Bytes.set_uint16_le b 7 0);
  attempt (fun () -> show (Bytes.sub b 4 5));
  attempt (fun () -> show (Bytes.create (-1)));
  attempt (fun () -> Bytes.fill b 6 3 'x');
  attempt (fun () -> Bytes.blit b 0 b 1 8);
  attempt (fun () -> Bytes.blit_string "ab" 0 b 7 2)

let () =
  let buffer = Buffer.create 0 in
  Printf.bprintf buffer "%d-%a%t%!" 12 Buffer.add_string "ab" (fun b -> Buffer.add_char b '.');
  let before = Buffer.contents buffer in
  Buffer.add_buffer buffer buffer;
  Buffer.add_seq buffer (String.to_seq "xy");
  Buffer.truncate buffer 13;
  Printf.printf "%s %s %s\n" before (Buffer.contents buffer) (String.of_seq (Buffer.to_seq buffer));
  attempt (fun () -> ignore (Buffer.nth buffer 13));
  attempt (fun () -> ignore (Buffer.sub buffer 10 4));
  attempt (fun () -> Buffer.truncate buffer 14)

(* A write must not cost the length of the text. *)
let () =
  let n = 100_000 in
  let b = Bytes.make (20 * n) 'a' and buffer = Buffer.create 0 in
  for i = 1 to n do
    Bytes.set b i (if Bytes.get b (i - 1) = 'a' then 'b' else 'a');
    Buffer.add_string buffer "twenty bytes of text"
  done;
  Printf.printf "%s %d\n" (Bytes.sub_string b (n - 2) 5) (Buffer.length buffer)

let () =
  let exception Mixed of int * string * float * bool * int list in
  List.iter (fun failure -> print_endline (Printexc.to_string failure))
    [Not_found; Exit; Failure "a\"b\n"; Stack_overflow; Out_of_memory; Division_by_zero; Sys_error "x";
     Mixed (-1, "s", 2.0, true, [1]); Assert_failure ("f.ml", 2, 3); Match_failure ("g.ml", 4, 5)];
  Printexc.register_printer (function Mixed _ -> Some "mixed" | _ -> None);
  attempt (fun () -> raise (Mixed (0, "", 0.0, false, [])));
  try Fun.protect ~finally:(fun () -> raise Exit) ignore with Fun.Finally_raised Exit -> print_endline "finally"
