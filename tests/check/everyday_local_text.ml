(* Local bytes and buffers are known as strings. *)

let (bracketed @ total) (s : {s : string | String.length s < 1000}) : {r : string | r = "[" ^ s ^ "]"} =
  let b = Buffer.create 16 in
  Buffer.add_char b '[';
  Buffer.add_string b s;
  Buffer.add_char b ']';
  Buffer.contents b

let (copied @ total) (s : string) : {r : string | String.length r = String.length s} =
  let b = Buffer.create 16 in
  for i = 0 to String.length s - 1 do Buffer.add_char b s.[i] done;
  Buffer.contents b

let (without_blanks @ total) (s : string) : {r : string | String.length r <= String.length s} =
  let b = Buffer.create 16 in
  for i = 0 to String.length s - 1 do
    if s.[i] <> ' ' then Buffer.add_char b s.[i]
  done;
  Buffer.contents b

let (padded @ total) (n : {n : int | 0 <= n && n < 100}) : {r : string | String.length r = n} =
  let b = Buffer.create n in
  while Buffer.length b < n do Buffer.add_char b '.' done;
  Buffer.contents b

let (reversed @ total) (s : string) :
    {r : string | String.length r = String.length s
      && forall_ (k : int) -> 0 <= k && k < String.length s ==> r.[k] = s.[String.length s - 1 - k]} =
  let n = String.length s in
  let b = Bytes.create n in
  for[@invariant forall_ (k : int) -> 0 <= k && k < i ==> Bytes.get b k = s.[n - 1 - k]] i = 0 to n - 1 do
    Bytes.set b i s.[n - 1 - i]
  done;
  Bytes.to_string b

let (spelled_out @ total) (s : string) : {r : string | r = s} =
  let b = Buffer.create 16 in
  for[@invariant Buffer.contents b = String.sub s 0 i] i = 0 to String.length s - 1 do
    Buffer.add_char b s.[i]
  done;
  Buffer.contents b

let (tabulated @ total) (s : string) : {r : string | r = s} =
  let b = Bytes.init (String.length s) (fun i -> s.[i]) in
  Bytes.to_string b

(* expect: refuted with i = 2 *)
let any_index (i : {i : int | i >= 0}) : string =
  let b = Bytes.make 2 'a' in
  Bytes.set b i 'c';
  Bytes.to_string b
[@@raises nothing]

let zeros () : {r : string | r = "\000\000"} =
  let b = Bytes.create 2 in
  Bytes.to_string b

let edited () : {r : string | r = "hxxlo, ok"} =
  let b = Bytes.of_string "hello, me" in
  Bytes.fill b 1 2 'x';
  Bytes.blit_string "ok" 0 b 7 2;
  Bytes.to_string b

let low_byte (n : int) : {r : int | r = n land 255} =
  let b = Bytes.make 1 'a' in
  Bytes.set_uint8 b 0 n;
  Bytes.get_uint8 b 0

let cut_and_cleared () : {r : string | r = "abab"} =
  let b = Buffer.create 0 in
  Buffer.add_string b "gone";
  Buffer.clear b;
  Buffer.add_substring b "xabc" 1 3;
  Buffer.truncate b 2;
  Buffer.add_buffer b b;
  Buffer.contents b

(* expect: refuted *)
let two_reads () =
  let b = Buffer.create 0 in
  let before = ghost_ (Buffer.length b) in
  Buffer.add_char b 'a';
  prove_ (Buffer.length b = before)

(* expect: refuted *)
let grows_in_a_loop () : {r : int | r = 0} =
  let b = Buffer.create 0 in
  for _ = 1 to 2 do Buffer.add_char b 'a' done;
  Buffer.length b

(* expect: refuted *)
let grows_before_raising () : {r : int | r = 0} =
  let b = Buffer.create 0 in
  try Buffer.add_char b 'a'; raise Exit with Exit -> Buffer.length b

(* expect: refuted *)
let printed_into () : {r : int | r = 0} =
  let b = Buffer.create 0 in
  Printf.bprintf b "a";
  Buffer.length b

(* expect: refuted *)
let (beyond_the_text @ total) () : char =
  let b = Buffer.create 8 in
  Buffer.nth b 0

(* expect: unproved *)
(* Total code could otherwise outgrow the bound on all lengths. *)
let (doubling @ total) () : unit =
  let b = Buffer.create 0 in
  Buffer.add_char b 'a';
  for _ = 1 to 70 do Buffer.add_buffer b b done

(* expect: mode *)
let (appends_to_a_shared_one @ total) (shared : Buffer.t) : unit =
  let b = Buffer.create 0 in
  Buffer.add_buffer shared b

(* expect: mode *)
let ghost_append () =
  let b = Buffer.create 0 in
  ghost_ (Buffer.add_char b 'a');
  Buffer.length b

(* Shared bytes have a length that never changes. *)

let first (b : {b : bytes | Bytes.length b > 0}) : char =
  Bytes.set b 0 'a';
  Bytes.get b 0
[@@raises nothing]

(* expect: refuted with b = Bytes.of_string "" *)
let first_of_any (b : bytes) : char = Bytes.get b 0
[@@raises nothing]

(* expect: refuted *)
let two_names (a : {a : bytes | Bytes.length a = 1}) : {r : char | r = 'a'} =
  let b = a in
  Bytes.set a 0 'a';
  Bytes.set b 0 'b';
  Bytes.get a 0

(* expect: rejected *)
let resized (Bytes text : bytes) = text := ""

(* Only the library's functions count, whatever another is called. *)

module Sealed = struct
  module Buffer : module type of Buffer = struct
    include Buffer

    let create n = let b = create n in add_char b 'a'; b
  end

(* expect: refuted *)
  let starts_empty () : {r : int | r = 0} =
    let b = Buffer.create 0 in
    Buffer.length b
end

module Buffer = Hashtbl.Make (Int)

(* expect: refuted *)
let only_the_name () : {r : string | r = "a"} =
  let b = Buffer.create 0 in
  Buffer.add b 0 ();
  if Buffer.length b = 0 then "a" else "b"
