(* Files, the standard input, and the actions that run at the end. *)

let attempt f = try f () with failure -> print_endline (Printexc.to_string failure)
let folder = Option.value (Sys.getenv_opt "TMPDIR") ~default:"/tmp"
let path = folder ^ "/refrain_library_files_" ^ string_of_int (Hashtbl.hash (Sys.getenv_opt "PWD", Sys.time ()))

let () =
  at_exit (fun () -> print_endline "registered first");
  at_exit (fun () -> Sys.remove path; Printf.printf "removed: %b\n" (not (Sys.file_exists path)));
  let out = open_out_gen [Open_wronly; Open_creat; Open_excl] 0o600 path in
  Printf.fprintf out "first %d\r\n\n" 1;
  output_bytes out (Bytes.of_string "second");
  output_byte out 266;
  Printf.printf "%d written\n" (pos_out out);
  seek_out out 0;
  output_substring out "xFx" 1 1;
  close_out out;
  close_out out;
  flush out;
  attempt (fun () -> output_string out "late");
  let out = open_out_gen [Open_append] 0 path in
  output_string out "no line end";
  close_out out;
  (try close_out (open_out_gen [Open_wronly; Open_creat; Open_excl] 0o600 path) with Sys_error _ -> print_endline "exists");
  let source = open_in path in
  Printf.printf "%d bytes\n" (in_channel_length source);
  attempt (fun () -> while true do Printf.printf "%S " (input_line source) done);
  seek_in source 6;
  let c = input_char source in
  let b = Bytes.make 6 '.' in
  really_input source b 1 4;
  Printf.printf "%c %S %d\n" c (Bytes.to_string b) (pos_in source);
  print_endline (really_input_string source 5);
  attempt (fun () -> ignore (really_input_string source 100));
  attempt (fun () -> ignore (input source b 4 3));
  close_in source;
  attempt (fun () -> ignore (input_line source));
  let out = open_out_gen [Open_append; Open_trunc] 0 path in
  List.iter (output_binary_int out) [-2; 0x1_7fff_ff01];
  close_out out;
  attempt (fun () -> let out = open_out_gen [] 0 path in
    Fun.protect ~finally:(fun () -> close_out_noerr out) (fun () -> output_string out "read only"; flush out));
  attempt (fun () -> ignore (input_char (open_in_gen [Open_wronly] 0 path)));
  let source = open_in_gen [Open_creat] 0o600 path in
  attempt (fun () -> while true do Printf.printf "%d " (input_binary_int source) done);
  attempt (fun () -> Fun.protect ~finally:(fun () -> failwith "late") ignore);
  attempt (fun () -> ignore (open_in "no such folder/file"));
  attempt (fun () -> ignore (Sys.getenv "REFRAIN_NO_SUCH_VARIABLE"));
  attempt (fun () -> ignore (input_char stdin));
  if Sys.is_directory folder then exit 0;
  print_endline "not reached"
