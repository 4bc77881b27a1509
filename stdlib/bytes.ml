(** Mutable text. A conversion to or from a string copies, as far as a program can tell. *)

type t = bytes

open struct
  external set_string : bytes -> int -> string -> unit = "%bytes_set_string"
end

external of_string : string -> bytes = "%bytes_of_string"
external to_string : bytes -> string = "%bytes_to_string"
external length : bytes -> int = "%bytes_length"
external get : bytes -> int -> char = "%bytes_safe_get"

let set b i c = set_string b i (String.make 1 c) [@@raises Invalid_argument _ -> i < 0 || i >= length b]

(** [sub_string b position count]. *)
external sub_string : bytes -> int -> int -> string = "%bytes_sub_string"

(** {1 Building} *)

let empty = of_string ""

let make (n : int) c : {b : bytes | length b = n} = of_string (String.make n c)
[@@raises Invalid_argument _ -> n < 0 || n > 1152921504606846975]

(** Filled with zeros. *)
let create (n : int) : {b : bytes | length b = n} = make n '\000'
[@@raises Invalid_argument _ -> n < 0 || n > 1152921504606846975]

let init (n : int) (f : {i : int | 0 <= i && i < n} -> char) : {b : bytes | length b = n} =
  of_string (String.init n f)
[@@raises Invalid_argument _ -> n < 0 || n > 1152921504606846975]

let copy b : {r : bytes | length r = length b} = of_string (to_string b) [@@raises nothing]

let sub b position (count : int) : {r : bytes | length r = count} = of_string (sub_string b position count)
[@@raises Invalid_argument _ -> position < 0 || count < 0 || position > length b - count]

let cat a b : {r : bytes | length r = length a + length b} = of_string (to_string a ^ to_string b)
[@@raises nothing]

let concat separator parts = of_string (String.concat (to_string separator) (List.map to_string parts))

(** {1 Writing} *)

let fill b position count c =
  if position < 0 || count < 0 || position > length b - count then invalid_arg "String.fill / Bytes.fill";
  set_string b position (String.make count c)
[@@raises Invalid_argument _ -> position < 0 || count < 0 || position > length b - count]

let blit_string source from target onto count = String.blit source from target onto count

(** Copies [count] bytes. The two ranges may overlap. *)
let blit source from target onto count =
  if count < 0 || from < 0 || from > length source - count || onto < 0 || onto > length target - count
  then invalid_arg "Bytes.blit";
  blit_string (sub_string source from count) 0 target onto count
[@@raises Invalid_argument _ ->
  count < 0 || from < 0 || from > length source - count || onto < 0 || onto > length target - count]

(** Adds zeros at each end, or cuts there if the number is negative. *)
let extend b left right =
  let size = Bigint.(to_int_opt (of_int (length b) + of_int left + of_int right)) in
  let result = match size with Some n -> create n | None -> invalid_arg "Bytes.extend" in
  let from = max 0 (-left) and onto = max 0 left in
  let count = min (length b - from) (length result - onto) in
  if count > 0 then blit b from result onto count;
  result

(** {1 Walks, which see what is written meanwhile} *)

open struct
  (* With the bytes first, the type of [f] can bound the index. *)
  let iteri_over b (f : {i : int | 0 <= i && i < length b} -> char -> unit) =
    for i = 0 to length b - 1 do f i (get b i) done
  [@@raises nothing]

  let mapi_over b (f : {i : int | 0 <= i && i < length b} -> char -> char) : {r : bytes | length r = length b} =
    init (length b) (fun i -> f i (get b i))
  [@@raises nothing]
end

let iteri f b = iteri_over b f
let iter f b = iteri (fun _ c -> f c) b [@@raises nothing]

let mapi f b : {r : bytes | length r = length b} = mapi_over b f

let map f b : {r : bytes | length r = length b} = mapi (fun _ c -> f c) b [@@raises nothing]

let fold_left f acc b =
  let rec from i acc = if i >= length b then acc else from (i + 1) (f acc (get b i)) in
  from 0 acc
[@@raises nothing]

let fold_right f b acc =
  let rec from i acc = if i < 0 then acc else from (i - 1) (f (get b i) acc) in
  from (length b - 1) acc
[@@raises nothing]

let exists p b =
  let rec from i = i < length b && (p (get b i) || from (i + 1)) in
  from 0
[@@raises nothing]

let for_all p b = not (exists (fun c -> not (p c)) b)
let to_seq b = Seq_node.indexed (get b) (fun () -> length b) 0
let to_seqi b = Seq_node.indexed (fun i -> i, get b i) (fun () -> length b) 0
let of_seq chars = of_string (String.of_seq chars)

(** {1 As in [String]} *)

open struct
  let is_index b found = match found with Some i -> 0 <= i && i < length b | None -> true
end

let equal a b = String.equal (to_string a) (to_string b)
let compare a b = String.compare (to_string a) (to_string b)
let trim b = of_string (String.trim (to_string b))
let escaped b = of_string (String.escaped (to_string b))
let lowercase_ascii b = of_string (String.lowercase_ascii (to_string b))
let uppercase_ascii b = of_string (String.uppercase_ascii (to_string b))
let capitalize_ascii b = of_string (String.capitalize_ascii (to_string b))
let uncapitalize_ascii b = of_string (String.uncapitalize_ascii (to_string b))
let index b c : {i : int | 0 <= i && i < length b} = String.index (to_string b) c [@@raises Not_found]
let index_opt b c : {r : int option | is_index b r} = String.index_opt (to_string b) c
let rindex b c : {i : int | 0 <= i && i < length b} = String.rindex (to_string b) c [@@raises Not_found]
let rindex_opt b c : {r : int option | is_index b r} = String.rindex_opt (to_string b) c
let contains b c = String.contains (to_string b) c
let index_from b i c = String.index_from (to_string b) i c
let index_from_opt b i c = String.index_from_opt (to_string b) i c
let rindex_from b i c = String.rindex_from (to_string b) i c
let rindex_from_opt b i c = String.rindex_from_opt (to_string b) i c
let contains_from b i c = String.contains_from (to_string b) i c
let rcontains_from b i c = String.rcontains_from (to_string b) i c
let starts_with ~prefix b = String.starts_with ~prefix:(to_string prefix) (to_string b)
let ends_with ~suffix b = String.ends_with ~suffix:(to_string suffix) (to_string b)
let split_on_char separator b = List.map of_string (String.split_on_char separator (to_string b))

(** {1 Small integers} *)

open struct
  let low_byte n = Char.chr (n land 255)
  let signed bits n = (n lsl (63 - bits)) asr (63 - bits)
  let swapped n = ((n land 255) lsl 8) lor ((n lsr 8) land 255)
end

let get_uint8 b i : {n : int | 0 <= n && n < 256} = Char.code (get b i)
[@@raises Invalid_argument _ -> i < 0 || i >= length b]

let get_int8 b i = signed 8 (get_uint8 b i) [@@raises Invalid_argument _ -> i < 0 || i >= length b]

let get_uint16_le b i : {n : int | 0 <= n && n < 65536} = get_uint8 b i lor (get_uint8 b (i + 1) lsl 8)
[@@raises Invalid_argument _ -> i < 0 || i >= length b - 1]

let get_uint16_be b i : {n : int | 0 <= n && n < 65536} = swapped (get_uint16_le b i)
[@@raises Invalid_argument _ -> i < 0 || i >= length b - 1]

let get_int16_le b i = signed 16 (get_uint16_le b i)
[@@raises Invalid_argument _ -> i < 0 || i >= length b - 1]

let get_int16_be b i = signed 16 (get_uint16_be b i)
[@@raises Invalid_argument _ -> i < 0 || i >= length b - 1]

let set_uint8 b i n = set b i (low_byte n) [@@raises Invalid_argument _ -> i < 0 || i >= length b]
let set_int8 b i n = set_uint8 b i n [@@raises Invalid_argument _ -> i < 0 || i >= length b]

let set_uint16_le b i n = set_string b i (String.init 2 (fun k -> low_byte (n lsr (8 * k))))
[@@raises Invalid_argument _ -> i < 0 || i >= length b - 1]

let set_uint16_be b i n = set_uint16_le b i (swapped n)
[@@raises Invalid_argument _ -> i < 0 || i >= length b - 1]

let set_int16_le b i n = set_uint16_le b i n [@@raises Invalid_argument _ -> i < 0 || i >= length b - 1]
let set_int16_be b i n = set_uint16_be b i n [@@raises Invalid_argument _ -> i < 0 || i >= length b - 1]
