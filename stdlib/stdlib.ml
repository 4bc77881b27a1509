(** The names that every file starts with. Each run loads this file, so it names no other module. *)

(** {1 Exceptions} *)

exception Not_found
exception Exit
exception Out_of_memory

external raise : exn -> 'a = "%raise"
external raise_notrace : exn -> 'a = "%raise"
external failwith : string -> 'a = "%failwith"
external invalid_arg : string -> 'a = "%invalid_arg"

(** {1 Comparisons and booleans} *)

external ( = ) : 'a -> 'a -> bool = "%equal"
external ( <> ) : 'a -> 'a -> bool = "%notequal"
external ( < ) : 'a -> 'a -> bool = "%lessthan"
external ( <= ) : 'a -> 'a -> bool = "%lessequal"
external ( > ) : 'a -> 'a -> bool = "%greaterthan"
external ( >= ) : 'a -> 'a -> bool = "%greaterequal"
external compare : 'a -> 'a -> int = "%compare"
external min : 'a -> 'a -> 'a = "%min"
external max : 'a -> 'a -> 'a = "%max"
external ( == ) : 'a -> 'a -> bool = "%eq"
external ( != ) : 'a -> 'a -> bool = "%noteq"
external not : bool -> bool = "%boolnot"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"

(** {1 Integers, which have 63 bits and wrap} *)

external ( ~- ) : int -> int = "%negint"
external ( ~+ ) : int -> int = "%identity"
external ( + ) : int -> int -> int = "%addint"
external ( - ) : int -> int -> int = "%subint"
external ( * ) : int -> int -> int = "%mulint"
external ( / ) : int -> int -> int = "%divint"
external ( mod ) : int -> int -> int = "%modint"
external ( land ) : int -> int -> int = "%andint"
external ( lor ) : int -> int -> int = "%orint"
external ( lxor ) : int -> int -> int = "%xorint"
external ( lsl ) : int -> int -> int = "%lslint"
external ( lsr ) : int -> int -> int = "%lsrint"
external ( asr ) : int -> int -> int = "%asrint"

let max_int = 4611686018427387903
let min_int = -4611686018427387904
let succ n = n + 1
let pred n = n - 1

(** [abs min_int] is [min_int]. *)
let abs n = if n >= 0 then n else -n

(** Flips every bit. *)
let lnot n = -1 - n

(** {1 Floats, which proofs know nothing about} *)

external ( ~-. ) : float -> float = "%negfloat"
external ( ~+. ) : float -> float = "%identity"
external ( +. ) : float -> float -> float = "%addfloat"
external ( -. ) : float -> float -> float = "%subfloat"
external ( *. ) : float -> float -> float = "%mulfloat"
external ( /. ) : float -> float -> float = "%divfloat"
external ( ** ) : float -> float -> float = "%float_power"
external mod_float : float -> float -> float = "%float_rem"
external abs_float : float -> float = "%absfloat"
external ceil : float -> float = "%float_ceil"
external floor : float -> float = "%float_floor"
external sqrt : float -> float = "%float_sqrt"
external exp : float -> float = "%float_exp"
external log : float -> float = "%float_log"
external float : int -> float = "%floatofint"
external float_of_int : int -> float = "%floatofint"
external truncate : float -> int = "%intoffloat"
external int_of_float : float -> int = "%intoffloat"

let infinity = 1.0 /. 0.0
let neg_infinity = -1.0 /. 0.0
let nan = abs_float (0.0 /. 0.0)
let max_float = 1.7976931348623157e308
let min_float = 2.2250738585072014e-308
let epsilon_float = 2.220446049250313e-16

(** {1 Functions, pairs, lists, results and cells} *)

external ignore : 'a -> unit = "%ignore"

let ( |> ) x f = f x
let ( @@ ) f x = f x
let fst (first, _) = first
let snd (_, second) = second
let rec ( @ ) xs ys = match xs with [] -> ys | x :: rest -> x :: (rest @ ys)

type ('a, 'b) result = Ok of 'a | Error of 'b

external ref : 'a -> 'a ref = "%makemutable"
external ( ! ) : 'a ref -> 'a = "%field0"
external ( := ) : 'a ref -> 'a -> unit = "%setfield0"
external incr : int ref -> unit = "%incr"
external decr : int ref -> unit = "%decr"

(** {1 Text} *)

external ( ^ ) : string -> string -> string = "%string_append"
external int_of_char : char -> int = "%char_code"
external string_of_int : int -> string = "%string_of_int"
external string_of_float : float -> string = "%string_of_float"
external int_of_string_opt : string -> int option = "%parse_int"
external float_of_string_opt : string -> float option = "%parse_float"

open struct
  external char_of_code : int -> char = "%char_of_code"
  external repeat_char : int -> char -> string = "%string_make"
end

let char_of_int n = if n < 0 || n > 255 then invalid_arg "char_of_int" else char_of_code n
[@@raises Invalid_argument _ -> n < 0 || n > 255]

let string_of_bool b = if b then "true" else "false"

let bool_of_string_opt text =
  if text = "true" then Some true else if text = "false" then Some false else None

let bool_of_string text =
  match bool_of_string_opt text with Some b -> b | None -> invalid_arg "bool_of_string"
[@@raises Invalid_argument _ -> bool_of_string_opt text = None]

let int_of_string text =
  match int_of_string_opt text with Some n -> n | None -> failwith "int_of_string"
[@@raises Failure _ -> int_of_string_opt text = None]

let float_of_string text =
  match float_of_string_opt text with Some x -> x | None -> failwith "float_of_string"
[@@raises Failure _ -> float_of_string_opt text = None]

(** {1 Channels, whose failures raise [Sys_error]} *)

type in_channel = In_channel of int
type out_channel = Out_channel of int

open struct
  external write : int -> string -> unit = "%output"
  external flush_one : int -> unit = "%flush_channel"
  external line : int -> string = "%input_line"
end

(** {1 Output} *)

external print_string : string -> unit = "%print"
external prerr_string : string -> unit = "%print_error"
external flush_all : unit -> unit = "%flush"

let stdout = Out_channel 1
let stderr = Out_channel 2
let flush (Out_channel d) = flush_one d
let output_string (Out_channel d) text = write d text
let output_char channel c = output_string channel (repeat_char 1 c)
let print_char c = print_string (repeat_char 1 c)
let print_int n = print_string (string_of_int n)
let print_float x = print_string (string_of_float x)
let print_newline () = print_string "\n"; flush_all ()
let print_endline text = print_string text; print_newline ()
let prerr_char c = prerr_string (repeat_char 1 c)
let prerr_int n = prerr_string (string_of_int n)
let prerr_float x = prerr_string (string_of_float x)
let prerr_newline () = prerr_string "\n"; flush_all ()
let prerr_endline text = prerr_string text; prerr_newline ()

(** {1 Input, which raises [End_of_file] when there is no more} *)

let stdin = In_channel 0
let input_line (In_channel d) = line d
let read_line () = input_line stdin
let read_int () = int_of_string (read_line ())
let read_int_opt () = int_of_string_opt (read_line ())
let read_float () = float_of_string (read_line ())
let read_float_opt () = float_of_string_opt (read_line ())

(** {1 Ending} *)

(** Ends the program with this status. *)
external exit : int -> 'a = "%exit"

open struct
  let exit_actions : (unit -> unit) list ref = ref []

  (* The machine calls this. *)
  let rec do_at_exit () : unit =
    match !exit_actions with
    | [] -> ()
    | action :: earlier -> exit_actions := earlier; action (); do_at_exit ()
end

(** The action runs when the program ends, however it does, before those registered earlier. *)
let at_exit action = exit_actions := action :: !exit_actions

(** {1 Formats} *)

(** A part of a format whose arguments have arrived. [%a] and [%t] give calls. *)
type ('b, 'c) format_piece = Format_text of string | Format_call of ('b -> 'c) | Format_flush

(** A literal's text, and a function that takes its arguments and passes on its pieces, last first. *)
type ('a, 'b, 'c, 'd) format4 =
  | Format of string * ((('b, 'c) format_piece list -> 'd) -> ('b, 'c) format_piece list -> 'a)

type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4

(** Each takes a conversion as it is written, the width and precision for its stars, and a value. *)
external format_int : string -> int -> int -> int -> string = "%format_int"
external format_float : string -> int -> int -> float -> string = "%format_float"
external format_string : string -> int -> int -> string -> string = "%format_string"
external format_char : string -> int -> int -> char -> string = "%format_char"
external format_bool : string -> int -> int -> bool -> string = "%format_bool"

external format_of_string : ('a, 'b, 'c, 'd) format4 -> ('a, 'b, 'c, 'd) format4 = "%identity"

let string_of_format (Format (text, _)) = text

let ( ^^ ) (Format (left, take_left)) (Format (right, take_right)) =
  Format (left ^ "%," ^ right, fun finish pieces -> take_left (take_right finish) pieces)
