(** Writing to files and the standard outputs. *)

type t = out_channel

let stdout = stdout
let stderr = stderr
let open_text path = open_out path
let open_bin path = open_out path
let open_gen flags permissions path = open_out_gen flags permissions path
let close channel = close_out channel
let close_noerr channel = close_out_noerr channel

(** Closes the channel when [work] returns or raises. *)
let with_open_gen flags permissions path work =
  let channel = open_gen flags permissions path in
  Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> work channel)

let with_open_text path work = with_open_gen [Open_wronly; Open_creat; Open_trunc] 0o666 path work
let with_open_bin path work = with_open_text path work
let flush channel = flush channel
let flush_all () = flush_all ()
let output_char channel c = output_char channel c
let output_byte channel n = output_byte channel n
let output_string channel s = output_string channel s
let output_bytes channel b = output_bytes channel b
let output channel b position count = output channel b position count
let output_substring channel s position count = output_substring channel s position count
