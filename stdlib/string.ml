(** Immutable strings of bytes. *)

type t = string

let empty = ""

external length : string -> int = "%string_length"
external get : string -> int -> char = "%string_safe_get"
external make : int -> char -> string = "%string_make"
external cat : string -> string -> string = "%string_append"

(** [sub s position count]. *)
external sub : string -> int -> int -> string = "%string_sub"

(** Joins strings, with the first argument between them. *)
external concat : string -> string list -> string = "%string_concat"

(** The string as it is written between double quotes. *)
external escaped : string -> string = "%string_escaped"

external equal : string -> string -> bool = "%equal"

(** {1 Walks} *)

open struct
  let rec (fold_left_from @ total) i f acc s =
    if i < 0 || i >= length s then acc else fold_left_from (i + 1) f (f acc i (get s i)) s
  [@@decreases length s - i]

  let rec (fold_right_from @ total) i f s acc =
    if i < 0 || i >= length s then acc else fold_right_from (i - 1) f s (f (get s i) acc)
  [@@decreases i]
end

let fold_left f acc s = fold_left_from 0 (fun acc _ c -> f acc c) acc s
let fold_right f s acc = fold_right_from (length s - 1) f s acc
let iter f s = fold_left_from 0 (fun () _ c -> f c) () s

open struct
  (* With the string first, the type of [f] can bound the index. *)
  let rec (iteri_from @ total) i s (f : {k : int | 0 <= k && k < length s} -> char -> unit) : unit =
    if 0 <= i && i < length s then (f i (get s i); iteri_from (i + 1) s f)
  [@@decreases length s - i]
end

let iteri f s = iteri_from 0 s f

(** {1 Building} *)

open struct
  (* The results of [f] from [first] up to [past]. Halving avoids quadratic copying. *)
  let rec (init_between @ total) (n : {n : int | n <= 1152921504606846975})
      (f : {i : int | 0 <= i && i < n} -> char) (first : {i : int | 0 <= i})
      (past : {i : int | first <= i && i <= n}) : {s : string | length s = past - first} =
    if first = past then ""
    else if first + 1 = past then make 1 (f first)
    else
      let middle = first + (past - first) / 2 in
      let left = init_between n f first middle in
      left ^ init_between n f middle past
  [@@decreases past - first]
end

(** The results of [f] on the [n] indices, in order. Proofs know each of them if [f] is total. *)
let init (n : int) (f : {i : int | 0 <= i && i < n} -> char) : {s : string | length s = n} =
  if n < 0 || n > 1152921504606846975 then invalid_arg "Bytes.create" else init_between n f 0 n
[@@raises Invalid_argument _ -> n < 0 || n > 1152921504606846975]

let (mapi @ total) f s : {r : string | length r = length s} = init (length s) (fun i -> f i (get s i))
let (map @ total) f s : {r : string | length r = length s} = init (length s) (fun i -> f (get s i))
let lowercase_ascii s = map Char.lowercase_ascii s
let uppercase_ascii s = map Char.uppercase_ascii s
let capitalize_ascii s = mapi (fun i c -> if i = 0 then Char.uppercase_ascii c else c) s
let uncapitalize_ascii s = mapi (fun i c -> if i = 0 then Char.lowercase_ascii c else c) s

(** {1 Searches} *)

open struct
  let place_or_not_found (place : int option) = match place with Some i -> i | None -> raise Not_found
  [@@raises Not_found -> place = None]
end

let exists p s = String_search.up p true s 0 <> None
let for_all p s = String_search.up p false s 0 = None
let index_opt s (c : char) : int option = String_search.up (fun d -> d = c) true s 0
let rindex_opt s (c : char) : int option = String_search.down (fun d -> d = c) true s (length s - 1)
let contains s c = index_opt s c <> None

let index s c = place_or_not_found (index_opt s c)
[@@raises Not_found -> index_opt s c = None]

let rindex s c = place_or_not_found (rindex_opt s c)
[@@raises Not_found -> rindex_opt s c = None]

let index_from_opt s i (c : char) : int option =
  if i < 0 || i > length s then invalid_arg "String.index_from_opt / Bytes.index_from_opt"
  else String_search.up (fun d -> d = c) true s i
[@@raises Invalid_argument _ -> i < 0 || i > length s]

let rindex_from_opt s i (c : char) : int option =
  if i < -1 || i >= length s then invalid_arg "String.rindex_from_opt / Bytes.rindex_from_opt"
  else String_search.down (fun d -> d = c) true s i
[@@raises Invalid_argument _ -> i < -1 || i >= length s]

let index_from s i c =
  if i < 0 || i > length s then invalid_arg "String.index_from / Bytes.index_from"
  else place_or_not_found (index_from_opt s i c)
[@@raises
  | Invalid_argument _ -> i < 0 || i > length s
  | Not_found -> 0 <= i && i <= length s && index_from_opt s i c = None]

let rindex_from s i c =
  if i < -1 || i >= length s then invalid_arg "String.rindex_from / Bytes.rindex_from"
  else place_or_not_found (rindex_from_opt s i c)
[@@raises
  | Invalid_argument _ -> i < -1 || i >= length s
  | Not_found -> -1 <= i && i < length s && rindex_from_opt s i c = None]

let contains_from s i c =
  if i < 0 || i > length s then invalid_arg "String.contains_from / Bytes.contains_from"
  else index_from_opt s i c <> None
[@@raises Invalid_argument _ -> i < 0 || i > length s]

let rcontains_from s i c =
  if i < 0 || i >= length s then invalid_arg "String.rcontains_from / Bytes.rcontains_from"
  else rindex_from_opt s i c <> None
[@@raises Invalid_argument _ -> i < 0 || i >= length s]

let (starts_with @ total) ~prefix s = length prefix <= length s && sub s 0 (length prefix) = prefix

let (ends_with @ total) ~suffix s =
  length suffix <= length s && sub s (length s - length suffix) (length suffix) = suffix

(** {1 Cutting} *)

(** Drops spaces, tabs, line ends and form feeds from both ends. *)
let (trim @ total) s =
  let visible c = not (c = ' ' || c = '\t' || c = '\n' || c = '\r' || c = '\012') in
  match String_search.up visible true s 0, String_search.down visible true s (length s - 1) with
  | Some first, Some last when first <= last -> sub s first (last - first + 1)
  | _ -> ""

open struct
  (* The fields before [past], in front of [later]. No separator lies from [i] up to [past]. *)
  let rec (fields_before @ total) (separator : char) s i past later =
    if i < 0 || i > past || past > length s then later
    else if i = 0 then sub s 0 past :: later
    else if get s (i - 1) = separator then
      fields_before separator s (i - 1) (i - 1) (sub s i (past - i) :: later)
    else fields_before separator s (i - 1) past later
  [@@decreases i]
end

(** The fields between the separators, empty ones too. *)
let split_on_char separator s = fields_before separator s (length s) (length s) []

(** {1 Conversions} *)

external to_bytes : string -> bytes = "%bytes_of_string"
external of_bytes : bytes -> string = "%bytes_to_string"

let get_uint8 s i = Char.code (get s i)
[@@raises Invalid_argument _ -> i < 0 || i >= length s]

let get_int8 s i = (get_uint8 s i lsl 55) asr 55
[@@raises Invalid_argument _ -> i < 0 || i >= length s]

let get_uint16_le s i = get_uint8 s i + 256 * get_uint8 s (i + 1)
[@@raises Invalid_argument _ -> i < 0 || i >= length s - 1]

let get_uint16_be s i = 256 * get_uint8 s i + get_uint8 s (i + 1)
[@@raises Invalid_argument _ -> i < 0 || i >= length s - 1]

let get_int16_le s i = get_uint8 s i + 256 * get_int8 s (i + 1)
[@@raises Invalid_argument _ -> i < 0 || i >= length s - 1]

let get_int16_be s i = 256 * get_int8 s i + get_uint8 s (i + 1)
[@@raises Invalid_argument _ -> i < 0 || i >= length s - 1]

let to_seq s = Seq_node.indexed (get s) (fun () -> length s) 0
let to_seqi s = Seq_node.indexed (fun i -> i, get s i) (fun () -> length s) 0

open struct
  external bytes_length : bytes -> int = "%bytes_length"
  external bytes_set : bytes -> int -> string -> unit = "%bytes_set_string"
  external text_add : string ref -> string -> unit = "%text_add"
  external mix : int -> int -> int -> string -> int = "%hash"
end

let of_seq chars = let text = ref "" in Seq_node.iter (fun c -> text_add text (make 1 c)) chars; !text
let hash s = mix 10 100 0 s

(** Copies [count] bytes. *)
let blit s from target onto count =
  if count < 0 || from < 0 || from > length s - count || onto < 0 || onto > bytes_length target - count
  then invalid_arg "String.blit / Bytes.blit_string";
  bytes_set target onto (sub s from count)
[@@raises Invalid_argument _ ->
  count < 0 || from < 0 || from > length s - count || onto < 0 || onto > bytes_length target - count]

(** {1 Order} *)

(** The order of a dictionary, by the codes of the bytes: -1, 0 or 1. *)
external compare : string -> string -> int = "%compare"

let (reflexive @ total) (x : t) : {u : unit | compare x x = 0} = ()

let (antisymmetric @ total) (x : t) (y : t)
    : {u : unit | (compare x y < 0) = (compare y x > 0) && (compare x y = 0) = (compare y x = 0)} = ()

let (transitive @ total) (x : t) (y : t) (z : t)
    : {u : unit | compare x y <= 0 && compare y z <= 0 ==> compare x z <= 0} = ()

let (exact @ total) (x : t) (y : t) : {u : unit | compare x y = 0 ==> x === y} = ()
