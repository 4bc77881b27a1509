(* Base64, as in RFC 4648: each block of three bytes is spelled with four digits of six bits. *)

let alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

(* The six bits that a digit stands for, or -1 for any other character. *)
let value = function
  | 'A' .. 'Z' as c -> Char.code c - Char.code 'A'
  | 'a' .. 'z' as c -> Char.code c - Char.code 'a' + 26
  | '0' .. '9' as c -> Char.code c - Char.code '0' + 52
  | '+' -> 62
  | '/' -> 63
  | _ -> -1

let digit bits : {c : char | value c = bits land 63} = alphabet.[bits land 63]

(* Encoding. *)

let blocks s = (String.length s + 2) / 3
let byte s i = if 0 <= i && i < String.length s then Char.code s.[i] else 0
let group s k = (byte s (3 * k) lsl 16) lor (byte s (3 * k + 1) lsl 8) lor byte s (3 * k + 2)

let symbol s k (j : {j : int | 0 <= j && j < 4}) =
  if 3 * k + j <= String.length s then digit (group s k lsr (18 - 6 * j)) else '='

(* [text] is the first [count] blocks of [s]. *)
let spells s count text : bool @ ghost =
  ghost_ (String.length text = 4 * count
          && forall_ k -> 0 <= k && k < String.length text / 4 ==>
               text.[4 * k] = symbol s k 0 && text.[4 * k + 1] = symbol s k 1
               && text.[4 * k + 2] = symbol s k 2 && text.[4 * k + 3] = symbol s k 3)

let encodes s text : bool @ ghost = ghost_ (spells s (blocks s) text)

let encode (s : {s : string | String.length s <= max_length}) : {text : string | encodes s text} =
  let out = Buffer.create (4 * blocks s) in
  for[@invariant spells s k (Buffer.contents out)] k = 0 to blocks s - 1 do
    Buffer.add_char out (symbol s k 0);
    Buffer.add_char out (symbol s k 1);
    Buffer.add_char out (symbol s k 2);
    Buffer.add_char out (symbol s k 3)
  done;
  Buffer.contents out

(* Decoding. *)

let padding text
    : {p : int | 0 <= p && p <= 2 && forall_ s -> encodes s text ==> p = 3 * blocks s - String.length s} =
  let n = String.length text in
  if n < 4 || text.[n - 1] <> '=' then 0 else if text.[n - 2] <> '=' then 1 else 2

(* The 24 bits of block [k], or a negative number if it holds a stray character. *)
let block text (k : {k : int | 0 <= k && k < String.length text / 4})
    : {bits : int | forall_ s -> encodes s text ==> bits = group s k} =
  let six i = if 0 <= i && i < String.length text - padding text then value text.[i] else 0 in
  (six (4 * k) lsl 18) lor (six (4 * k + 1) lsl 12) lor (six (4 * k + 2) lsl 6) lor six (4 * k + 3)

(* Padding is read as zeros, and the bytes that it completes are dropped at the end. *)
let decode text : {r : string option | forall_ s -> encodes s text ==> r = Some s} =
  let out = Buffer.create (String.length text) in
  let ok = ref (String.length text mod 4 = 0) in
  for[@invariant Buffer.length out = 3 * k]
     [@invariant forall_ s -> encodes s text ==>
                   !ok && forall_ i -> 0 <= i && i < 3 * k ==> Char.code (Buffer.nth out i) = byte s i]
    k = 0 to String.length text / 4 - 1 do
    let bits = block text k in
    if bits < 0 then ok := false;
    Buffer.add_uint8 out (bits lsr 16);
    Buffer.add_uint8 out (bits lsr 8);
    Buffer.add_uint8 out bits
  done;
  let spare = padding text in
  if !ok && String.ends_with ~suffix:(String.make spare '\000') (Buffer.contents out) then
    Some (Buffer.sub out 0 (Buffer.length out - spare))
  else None

let decode_exn text = match decode text with Some s -> s | None -> invalid_arg "Base64.decode_exn"

let round_trip _ = ()
