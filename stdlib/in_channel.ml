(** Reading from files and the standard input. The end of the input gives [None]. *)

type t = in_channel

let stdin = stdin
let open_text path = open_in path
let open_bin path = open_in path
let open_gen flags permissions path = open_in_gen flags permissions path
let close channel = close_in channel
let close_noerr channel = close_in_noerr channel

(** Closes the channel when [work] returns or raises. *)
let with_open_gen flags permissions path work =
  let channel = open_gen flags permissions path in
  Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> work channel)

let with_open_text path work = with_open_gen [Open_rdonly] 0 path work
let with_open_bin path work = with_open_text path work

open struct
  external read : int -> int -> string = "%input"
  external join : string -> string list -> string = "%string_concat"

  let unless_ended read channel = try Some (read channel) with End_of_file -> None
end

let input_char channel = unless_ended input_char channel
let input_byte channel = unless_ended input_byte channel
let input_line channel = unless_ended input_line channel
let input channel b position count = input channel b position count
let really_input channel b position count = unless_ended (really_input channel b position) count
let really_input_string channel count = unless_ended (really_input_string channel) count

let rec fold_lines f acc channel =
  match input_line channel with None -> acc | Some line -> fold_lines f (f acc line) channel

let input_lines channel = List.rev (fold_lines (fun lines line -> line :: lines) [] channel)

let input_all (In_channel descriptor) =
  let rec gather parts = match read descriptor max_int with "" -> parts | part -> gather (part :: parts) in
  join "" (List.rev (gather []))
