(** The program's surroundings. *)

open struct
  external arguments : unit -> string array = "%arguments"
end

(** The name of the program, and then its arguments. *)
let argv = arguments ()

let word_size = 64
let int_size = 63
let big_endian = false
let os_type = "Unix"
let unix = true
let win32 = false

(** The longest string or array. Memory runs out long before. *)
let max_string_length = 1152921504606846975

let max_array_length = 1152921504606846975

external opaque_identity : 'a -> 'a = "%identity"

(** The seconds since the program started, by the clock and not by the processor. *)
external time : unit -> float = "%time"

external getenv_opt : string -> string option = "%environment"

let getenv name = match getenv_opt name with Some value -> value | None -> raise Not_found

(** {1 Files, whose failures raise [Sys_error]} *)

external file_exists : string -> bool = "%file_exists"
external is_directory : string -> bool = "%is_directory"
external remove : string -> unit = "%remove_file"
external rename : string -> string -> unit = "%rename_file"

(** The names in a directory, sorted. *)
external readdir : string -> string array = "%read_directory"
