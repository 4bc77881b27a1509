(* An encoder that stops at the last whole block, and so loses up to two bytes. *)

let alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
let max_length = Sys.max_string_length / 4 * 3
let digit bits = alphabet.[bits land 63]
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

(* expect: refuted with s = "a" *)
let encode (s : {s : string | String.length s <= max_length}) : {text : string | encodes s text} =
  let out = Buffer.create (4 * blocks s) in
  for[@invariant spells s k (Buffer.contents out)] k = 0 to String.length s / 3 - 1 do
    Buffer.add_char out (symbol s k 0);
    Buffer.add_char out (symbol s k 1);
    Buffer.add_char out (symbol s k 2);
    Buffer.add_char out (symbol s k 3)
  done;
  Buffer.contents out
