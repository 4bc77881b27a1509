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
let iteri f s = fold_left_from 0 (fun () i c -> f i c) () s

(** {1 Building} *)

open struct
  (* The results of [f] on [count] numbers, from [first] up. Halving avoids quadratic copying. *)
  let rec (init_from @ total) (first : int) (count : {n : int | 0 <= n && n <= 1152921504606846975})
      (f : int -> char) : {s : string | length s = count} =
    if count = 0 then ""
    else if count = 1 then make 1 (f first)
    else
      let half = count / 2 in
      let left = init_from first half f in
      left ^ init_from (first + half) (count - half) f
  [@@decreases count]
end

let init n f = if n < 0 || n > 1152921504606846975 then invalid_arg "Bytes.create" else init_from 0 n f
[@@raises Invalid_argument _ -> n < 0 || n > 1152921504606846975]

let (mapi @ total) f s =
  init_from 0 (length s) (fun i -> if 0 <= i && i < length s then f i (get s i) else ' ')

let map f s = mapi (fun _ c -> f c) s
let lowercase_ascii s = map Char.lowercase_ascii s
let uppercase_ascii s = map Char.uppercase_ascii s
let capitalize_ascii s = mapi (fun i c -> if i = 0 then Char.uppercase_ascii c else c) s
let uncapitalize_ascii s = mapi (fun i c -> if i = 0 then Char.lowercase_ascii c else c) s

(** {1 Searches} *)

open struct
  (* The first place, at or after [i], whose character passes. *)
  let rec (search_up @ total) p s i : {k : int | 0 <= k && k < length s} option =
    if i < 0 || i >= length s then None else if p (get s i) then Some i else search_up p s (i + 1)
  [@@decreases length s - i]

  (* The last place, at or before [i], whose character passes. *)
  let rec (search_down @ total) p s i : {k : int | 0 <= k && k < length s} option =
    if i < 0 || i >= length s then None else if p (get s i) then Some i else search_down p s (i - 1)
  [@@decreases i]

  let place_or_not_found (place : int option) = match place with Some i -> i | None -> raise Not_found
  [@@raises Not_found -> place = None]
end

let exists p s = search_up p s 0 <> None
let for_all p s = not (exists (fun c -> not (p c)) s)
let index_opt s (c : char) : int option = search_up (fun d -> d = c) s 0
let rindex_opt s (c : char) : int option = search_down (fun d -> d = c) s (length s - 1)
let contains s c = index_opt s c <> None

let index s c = place_or_not_found (index_opt s c)
[@@raises Not_found -> index_opt s c = None]

let rindex s c = place_or_not_found (rindex_opt s c)
[@@raises Not_found -> rindex_opt s c = None]

let index_from_opt s i (c : char) : int option =
  if i < 0 || i > length s then invalid_arg "String.index_from_opt / Bytes.index_from_opt"
  else search_up (fun d -> d = c) s i
[@@raises Invalid_argument _ -> i < 0 || i > length s]

let rindex_from_opt s i (c : char) : int option =
  if i < -1 || i >= length s then invalid_arg "String.rindex_from_opt / Bytes.rindex_from_opt"
  else search_down (fun d -> d = c) s i
[@@raises Invalid_argument _ -> i < -1 || i >= length s]

let index_from s i c =
  if i < 0 || i > length s then invalid_arg "String.index_from / Bytes.index_from"
  else place_or_not_found (index_from_opt s i c)
[@@raises _ -> i < 0 || i > length s || index_from_opt s i c = None]

let rindex_from s i c =
  if i < -1 || i >= length s then invalid_arg "String.rindex_from / Bytes.rindex_from"
  else place_or_not_found (rindex_from_opt s i c)
[@@raises _ -> i < -1 || i >= length s || rindex_from_opt s i c = None]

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
  match search_up visible s 0, search_down visible s (length s - 1) with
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

let to_bytes s = Bytes (ref s)
let of_bytes (Bytes text) = !text

let get_uint8 s i = Char.code (get s i)
[@@raises Invalid_argument _ -> i < 0 || i >= length s]

let to_seq s = Seq_node.indexed (get s) (fun () -> length s) 0
let to_seqi s = Seq_node.indexed (fun i -> i, get s i) (fun () -> length s) 0

open struct
  external text_length : string ref -> int = "%text_length"
  external text_set : string ref -> int -> string -> unit = "%text_set"
  external text_add : string ref -> string -> unit = "%text_add"
  external mix : int -> int -> int -> string -> int = "%hash"
end

let of_seq chars = let text = ref "" in Seq_node.iter (fun c -> text_add text (make 1 c)) chars; !text
let hash s = mix 10 100 0 s

(** Copies [count] bytes. *)
let blit s from (Bytes text) onto count =
  if count < 0 || from < 0 || from > length s - count || onto < 0 || onto > text_length text - count
  then invalid_arg "String.blit / Bytes.blit_string";
  text_set text onto (sub s from count)

(** {1 Order} *)

open struct
  let rec (compare_from @ total) (i : {i : int | i >= 0}) a b =
    if i >= length a then (if i >= length b then 0 else -1)
    else if i >= length b then 1
    else if get a i <> get b i then compare (get a i) (get b i)
    else compare_from (i + 1) a b
  [@@decreases length a - i]

  let rec (opposite_from @ total) (i : {i : int | i >= 0}) a b
      : {u : unit | compare_from i a b = -compare_from i b a && compare_from i a b > min_int} =
    if i < length a && i < length b then opposite_from (i + 1) a b
  [@@decreases length a - i]

  let rec (transitive_from @ total) (i : {i : int | i >= 0}) a b c
      : {u : unit | compare_from i a b <= 0 && compare_from i b c <= 0 ==> compare_from i a c <= 0} =
    if i < length a then transitive_from (i + 1) a b c
  [@@decreases length a - i]
end

(** The order of a dictionary. *)
let compare a b = compare_from 0 a b

let (reflexive @ total) (x : t) : {u : unit | compare x x = 0} = opposite_from 0 x x

let (antisymmetric @ total) (x : t) (y : t)
    : {u : unit | (compare x y < 0) = (compare y x > 0) && (compare x y = 0) = (compare y x = 0)} =
  opposite_from 0 x y

let (transitive @ total) (x : t) (y : t) (z : t)
    : {u : unit | compare x y <= 0 && compare y z <= 0 ==> compare x z <= 0} =
  transitive_from 0 x y z
