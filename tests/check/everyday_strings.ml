(* Strings and characters. Each claim that holds has a twin that does not. *)

(* Equal lengths and characters make equal strings. *)

let unit_left (s : string) : {r : string | r = s} = "" ^ s

let (regrouped @ total) (a : string) (b : string)
    (c : {c : string | String.length a + String.length b + String.length c < 1000})
    : {u : unit | (a ^ b) ^ c = a ^ (b ^ c)} = ()

let rejoined (s : string) (i : int) : {r : string | r = s} =
  String.sub s 0 i ^ String.sub s i (String.length s - i)

(* expect: refuted with s = "ab" and i = 1 *)
let rotated (s : string) (i : int) : {r : string | r = s} =
  String.sub s i (String.length s - i) ^ String.sub s 0 i

let nothing (s : {s : string | String.length s = 0}) : {b : bool | b} = s = ""

let spelled (s : {s : string | String.length s = 2 && s.[0] = 'o' && s.[1] = 'k'}) : {b : bool | b} = s = "ok"

(* expect: refuted with s = "oa" *)
let half_spelled (s : {s : string | String.length s = 2 && s.[0] = 'o'}) : {b : bool | b} = s = "ok"

let inside_data (s : string) (r : {r : (int * string) option | r = Some (1, s ^ "")}) : {b : bool | b} =
  r = Some (1, s)

let through_a_call (f : (string -> int) @ total) (s : string) : {n : int | n = f s} = f (s ^ "")

let same_iarray (a : int iarray) : {r : int iarray | r === a} = Iarray.sub a ~pos:0 ~len:(Iarray.length a)

(* expect: refuted *)
let other_iarray (a : int iarray) : {r : int iarray | r === a} = Iarray.make (Iarray.length a) 0

(* An equation between wholes tells of their parts. *)

let cancelled (a : string) (b : string) (c : string) : {r : bool | r ==> b = c} = a ^ b = a ^ c

(* expect: refuted *)
let not_cancelled (a : string) (b : string) (c : string) : {r : bool | r ==> b = c} = a ^ b = c ^ a

let other_start (s : string) (t : string) : {b : bool | b} = "id:" ^ s <> "ip:" ^ t

let single (c : char) (d : char) : {b : bool | b = (c = d)} = String.make 1 c = String.make 1 d

let scheme (s : {s : string | String.starts_with ~prefix:"http" s}) : {c : char | c = 'p'} = s.[3]

let prefixed (p : string) (s : string) : {r : string | String.starts_with ~prefix:p r} = p ^ s

(* expect: refuted with p = "a" and s = "b" *)
let suffixed (p : string) (s : string) : {r : string | String.starts_with ~prefix:p r} = s ^ p

(* A character is a byte only where the code holds it. *)

(* expect: refuted *)
let off_the_path (n : int) : {u : unit | 0 <= n && n < 256} =
  if 0 <= n && n < 256 then ignore (String.make 1 (Char.chr n)).[0]

let coded (c : char) (d : char) : {b : bool | b} =
  Char.chr (Char.code c) = c && (c < d) = (Char.code c < Char.code d)

(* Tables. *)

let hex (n : {n : int | 0 <= n && n < 16}) : {c : char | (n < 10) = (c <= '9')} = "0123456789abcdef".[n]

(* expect: refuted with n = 11 *)
let bad_hex (n : {n : int | 10 <= n && n < 16}) : {c : char | Char.code c = 87 + n} = "0123456789accdef".[n]

let (reverse @ total) (s : string) : string =
  let n = String.length s in
  String.init n (fun i -> s.[n - 1 - i])

let twice (s : string) : {r : string | r = s} = reverse (reverse s)

(* expect: refuted with s = "ab" *)
let once (s : string) : {r : string | r = s} = reverse s

let squares (n : {n : int | 3 < n && n < 100}) : {r : int | r = 9} = Iarray.get (Iarray.init n (fun i -> i * i)) 3

let stable (s : string) : {r : string | r = String.uppercase_ascii s} =
  String.uppercase_ascii (String.lowercase_ascii s)

(* expect: refuted with s = "a" *)
let shouted (s : string) : {r : string | r = s} = String.uppercase_ascii s

let counted (n : int) : {r : string | String.length r = n} =
  let next = ref 0 in
  String.init n (fun _ -> incr next; Char.chr (!next land 255))

(* expect: refuted *)
let not_a_table () : {b : bool | b} =
  let next = ref 0 in
  let s = String.init 2 (fun _ -> incr next; Char.chr !next) in
  s.[0] = s.[1]

(* expect: refuted with n = 0 *)
let empty_table (n : {n : int | 0 <= n && n < 9}) : {r : int | r > 0} =
  String.length (String.init n (fun i -> prove_ (n > 0); 'x'))

(* Order. *)

let (ordered @ total) (a : string) (b : string) (c : string)
    : {u : unit | (a < b || a = b || a > b) && (a < b && b <= c ==> String.compare a c < 0)} = ()

let exact (a : string) (b : string) : {r : bool | r = (a = b)} = String.compare a b = 0

let least (s : string) : {b : bool | b} = "" <= s && s < s ^ "a" && "Zoo" < "ant" && "an" < "ant"

let by_initial (s : string) (t : string) : {b : bool | b} = "ab" ^ s < "ac" ^ t

(* expect: refuted *)
let by_length (a : string) (b : {b : string | String.length a < String.length b}) : {r : bool | r} = a < b

module Names = Set.MakeTotal (String)

let added (name : string) (names : Names.t) : {r : Names.t | Names.mem name r} = Names.add name names

let only_that (name : string) : {b : bool | b = (name = "x")} = Names.mem name (Names.singleton "x")

(* Searches and patterns. *)

let colon (s : string) : {c : char | c = ':'} = match String.index_opt s ':' with Some i -> s.[i] | None -> ':'

let key (s : string) : {r : string | not (String.contains r '=')} =
  match String.index_opt s '=' with Some i -> String.sub s 0 i | None -> s

(* expect: refuted with s = "==" *)
let last_key (s : string) : {r : string | not (String.contains r '=')} =
  match String.rindex_opt s '=' with Some i -> String.sub s 0 i | None -> s

let is_digit c = '0' <= c && c <= '9'

let first_digit (s : {s : string | s <> "" && String.for_all is_digit s}) : {n : int | 0 <= n && n <= 9} =
  Char.code s.[0] - 48

let any_digit (s : {s : string | String.for_all is_digit s}) (i : int) : {c : char | c <= '9'} = s.[i]

(* expect: refuted *)
let some_digit (s : {s : string | String.exists is_digit s}) (i : int) : {c : char | c <= '9'} = s.[i]

let no_sign (s : {s : string | String.for_all is_digit s}) : {b : bool | not b} = String.contains s '-'

let verb (s : string) : {n : int | n = 0 || n = String.length s} = match s with "get" | "put" -> 3 | "post" -> 4 | _ -> 0

(* expect: refuted with s = "a\"\n\255" *)
let escapes (s : string) : {b : bool | b} = s ^ "!" <> "a\"\n\255!"

(* expect: refuted with s = "k=\t" *)
let found (s : string) : {b : bool | b} =
  not (String.length s = 3 && Char.code s.[0] = 107 && Char.code s.[1] * 2 = 122 && Char.code s.[2] + 1 = 10)
