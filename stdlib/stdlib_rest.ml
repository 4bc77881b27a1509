(** More names that every file starts with. This part is loaded when one of them is first used. *)

(** {1 Floats} *)

external atan2 : float -> float -> float = "%float_atan2"
external hypot : float -> float -> float = "%float_hypot"
external copysign : float -> float -> float = "%float_copysign"
external expm1 : float -> float = "%float_expm1"
external log10 : float -> float = "%float_log10"
external log1p : float -> float = "%float_log1p"
external cos : float -> float = "%float_cos"
external sin : float -> float = "%float_sin"
external tan : float -> float = "%float_tan"
external acos : float -> float = "%float_acos"
external asin : float -> float = "%float_asin"
external atan : float -> float = "%float_atan"
external cosh : float -> float = "%float_cosh"
external sinh : float -> float = "%float_sinh"
external tanh : float -> float = "%float_tanh"
external acosh : float -> float = "%float_acosh"
external asinh : float -> float = "%float_asinh"
external atanh : float -> float = "%float_atanh"
external ldexp : float -> int -> float = "%float_ldexp"
external frexp : float -> float * int = "%float_frexp"

open struct
  external order : float -> float -> int = "%float_compare"
  external whole_part : float -> float = "%float_trunc"
end

type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

let classify_float x =
  if order x nan = 0 then FP_nan
  else if order x 0.0 = 0 then FP_zero
  else if order (abs_float x) infinity = 0 then FP_infinite
  else if order (abs_float x) min_float < 0 then FP_subnormal
  else FP_normal

(** The fraction and the whole part, each with the sign of the argument. *)
let modf x =
  let whole = whole_part x in
  copysign (if classify_float x = FP_infinite then 0.0 else x -. whole) x, whole

(** {1 Files, whose failures raise [Sys_error]} *)

type open_flag =
  | Open_rdonly | Open_wronly | Open_append | Open_creat | Open_trunc | Open_excl
  | Open_binary | Open_text | Open_nonblock

open struct
  external open_file : string -> string -> int -> int = "%open_file"
  external close : int -> unit = "%close"
  external read : int -> int -> string = "%input"
  external seek : int -> int -> unit = "%seek"
  external position : int -> int = "%position"
  external file_length : int -> int = "%file_length"
  external string_length : string -> int = "%string_length"
  external string_get : string -> int -> char = "%string_safe_get"
  external string_sub : string -> int -> int -> string = "%string_sub"
  external text_length : string ref -> int = "%text_length"
  external bytes_length : bytes -> int = "%bytes_length"
  external bytes_to_string : bytes -> string = "%bytes_to_string"
  external bytes_set : bytes -> int -> string -> unit = "%bytes_set_string"
  external text_add : string ref -> string -> unit = "%text_add"

  let rec letters flags =
    match flags with
    | [] -> ""
    | Open_wronly :: rest -> "w" ^ letters rest
    | Open_append :: rest -> "wa" ^ letters rest
    | Open_creat :: rest -> "c" ^ letters rest
    | Open_trunc :: rest -> "t" ^ letters rest
    | Open_excl :: rest -> "x" ^ letters rest
    | _ :: rest -> letters rest

  let check_range name length position count =
    if position < 0 || count < 0 || position > length - count then invalid_arg name
end

let open_out_gen flags permissions path = Out_channel (open_file path (letters flags) permissions)
let open_out path = open_out_gen [Open_wronly; Open_creat; Open_trunc] 0o666 path
let open_out_bin path = open_out path
let close_out (Out_channel descriptor) = close descriptor
let close_out_noerr channel = try close_out channel with Sys_error _ -> ()
let seek_out (Out_channel descriptor) place = seek descriptor place
let pos_out (Out_channel descriptor) = position descriptor
let out_channel_length (Out_channel descriptor) = file_length descriptor
let set_binary_mode_out (_ : out_channel) (_ : bool) = ()
let open_in_gen flags permissions path = In_channel (open_file path ("r" ^ letters flags) permissions)
let open_in path = open_in_gen [] 0 path
let open_in_bin path = open_in path
let close_in (In_channel descriptor) = close descriptor
let close_in_noerr channel = close_in channel
let seek_in (In_channel descriptor) place = seek descriptor place
let pos_in (In_channel descriptor) = position descriptor
let in_channel_length (In_channel descriptor) = file_length descriptor
let set_binary_mode_in (_ : in_channel) (_ : bool) = ()

(** {1 Output and input of bytes} *)

let output_byte channel n = output_char channel (char_of_int (n land 255)) [@@raises Sys_error _]

(** Writes the low 32 bits, the highest byte first. *)
let output_binary_int channel n = for i = 3 downto 0 do output_byte channel (n asr (8 * i)) done
[@@raises Sys_error _]

let output_bytes channel b = output_string channel (bytes_to_string b)
let print_bytes b = output_bytes stdout b
let prerr_bytes b = output_bytes stderr b

let output_substring channel s position count =
  check_range "output_substring" (string_length s) position count;
  output_string channel (string_sub s position count)

let output channel b position count =
  check_range "output" (bytes_length b) position count;
  output_substring channel (bytes_to_string b) position count

let input_char (In_channel descriptor) =
  let s = read descriptor 1 in
  if string_length s = 0 then raise End_of_file else string_get s 0
[@@raises End_of_file | Sys_error _]

let input_byte channel = int_of_char (input_char channel)

let input_binary_int channel =
  let n = ref 0 in
  for _ = 1 to 4 do n := (!n lsl 8) lor input_byte channel done;
  (!n lsl 31) asr 31
[@@raises End_of_file | Sys_error _]

(** Reads up to [count] bytes, and tells how many. Only the end of the input gives none. *)
let input (In_channel descriptor) b position (count : int) : {n : int | 0 <= n && n <= count} =
  check_range "input" (bytes_length b) position count;
  let part = read descriptor count in
  let n = min count (string_length part) in
  bytes_set b position (string_sub part 0 n);
  n
[@@raises Sys_error _ | Invalid_argument _ -> position < 0 || count < 0 || position > bytes_length b - count]

let rec really_input channel b position count : unit =
  check_range "really_input" (bytes_length b) position count;
  if count > 0 then
    match input channel b position count with
    | 0 -> raise End_of_file
    | n -> really_input channel b (position + n) (count - n)
[@@raises Sys_error _ | End_of_file | Invalid_argument _ -> position < 0 || count < 0 || position > bytes_length b - count]

let really_input_string (In_channel descriptor) count =
  if count < 0 then invalid_arg "Bytes.create";
  let text = ref "" in
  while text_length text < count do
    match read descriptor (count - text_length text) with "" -> raise End_of_file | part -> text_add text part
  done;
  !text
