(** Text that grows at its end, in constant time for each byte on average. *)

include (struct
  type t = string ref

  external length : string ref -> int = "%text_length"
  external add_string : string ref -> string -> unit = "%text_add"
  external text_sub : string ref -> int -> int -> string = "%text_sub"

  let create (_ : int) = ref ""
  let contents b = !b
  let clear b = b := ""

  let sub b position count =
    if position < 0 || count < 0 || position > length b - count then invalid_arg "Buffer.sub";
    text_sub b position count

  let truncate b n = if n < 0 || n > length b then invalid_arg "Buffer.truncate" else b := sub b 0 n
end : sig
  type t : mutable_data

  (** The expected size is ignored. *)
  val create : int -> t

  val length : t -> int
  val contents : t -> string
  val clear : t -> unit [@@raises nothing]

  (** [sub b position count]. *)
  val sub : t -> int -> int -> string [@@raises Invalid_argument _]

  val add_string : t -> string -> unit [@@raises nothing]

  (** Keeps this many bytes. *)
  val truncate : t -> int -> unit [@@raises Invalid_argument _]
end)

(* [Printf] loads this module, so it does without [String] and [Bytes]. *)
open struct
  external string_length : string -> int = "%string_length"
  external string_get : string -> int -> char = "%string_safe_get"
  external string_sub : string -> int -> int -> string = "%string_sub"
  external string_make : int -> char -> string = "%string_make"
  external bytes_length : bytes -> int = "%bytes_length"
  external bytes_of_string : string -> bytes = "%bytes_of_string"
  external bytes_to_string : bytes -> string = "%bytes_to_string"
  external bytes_set : bytes -> int -> string -> unit = "%bytes_set_string"
end

let reset b = clear b
let to_bytes b = bytes_of_string (contents b)

let nth b i = if i < 0 || i >= length b then invalid_arg "Buffer.nth" else string_get (sub b i 1) 0
[@@raises Invalid_argument _]

let blit b from target onto count =
  if count < 0 || from < 0 || from > length b - count || onto < 0 || onto > bytes_length target - count
  then invalid_arg "Buffer.blit";
  bytes_set target onto (sub b from count)
[@@raises Invalid_argument _]

let add_char b c = add_string b (string_make 1 c) [@@raises nothing]
let add_uint8 b n = add_char b (char_of_int (n land 255)) [@@raises nothing]
let add_int8 b n = add_uint8 b n
let add_uint16_le b n = add_uint8 b n; add_uint8 b (n lsr 8)
let add_uint16_be b n = add_uint8 b (n lsr 8); add_uint8 b n
let add_int16_le b n = add_uint16_le b n
let add_int16_be b n = add_uint16_be b n
let add_bytes b text = add_string b (bytes_to_string text)
let add_buffer b other = add_string b (contents other)

let add_substring b s position count =
  if position < 0 || count < 0 || position > string_length s - count then
    invalid_arg "Buffer.add_substring";
  add_string b (string_sub s position count)
[@@raises Invalid_argument _ -> position < 0 || count < 0 || position > string_length s - count]

let add_subbytes b text position count = add_substring b (bytes_to_string text) position count
let output_buffer channel b = output_string channel (contents b)
let to_seq b = Seq_node.indexed (nth b) (fun () -> length b) 0
let to_seqi b = Seq_node.indexed (fun i -> i, nth b i) (fun () -> length b) 0
let add_seq b chars = Seq_node.iter (add_char b) chars
let of_seq chars = let b = create 0 in add_seq b chars; b
