(* Immutable arrays, strings and characters. *)

let middle () : {n : int | n = 20} = Iarray.get [: 10; 20; 30 :] 1

let (at @ total) (a : int iarray) (i : {i : int | 0 <= i && i < Iarray.length a}) = Iarray.get a i

(* expect: refuted with a = [: :] and i = 0 *)
let (at_or_past @ total) (a : int iarray) (i : {i : int | 0 <= i && i <= Iarray.length a}) = Iarray.get a i

let appended (a : int iarray) (x : int) : {r : int | r = x} = Iarray.get (Iarray.append a [: x :]) (Iarray.length a)

(* expect: refuted with a = [: 0 :] and x = 1 *)
let prepended (a : int iarray) (x : int) : {r : int | r = x} = Iarray.get (Iarray.append a [: x :]) 0

let sliced (a : {a : int iarray | Iarray.length a > 3}) : {r : int | r = Iarray.get a 2} =
  Iarray.get (Iarray.sub a ~pos:1 ~len:2) 1

(* Total code could go on doubling an array, so a longer one has an obligation. *)

(* expect: unproved *)
let (doubled @ total) (a : int iarray) = Iarray.append a a

let (doubled_if_small @ total) (a : {a : int iarray | Iarray.length a < 1000}) = Iarray.append a a

let elements (a : {n : int | n > 0} iarray) : {n : int | n > 0} = match a with [: x; _ :] -> x | _ -> 1

let distinct () : {b : bool | b} = "ab" <> "ba" && "a\x62" = "ab"

let letter () : {c : char | c = 'b'} = "abc".[1]

let joined (s : string) : {r : string | String.length r = String.length s + 1} = s ^ "!"

(* expect: refuted with s = "admin" *)
let not_admin (s : string) : {b : bool | b} = s <> "admin"

let code (c : char) : {n : int | 0 <= n && n < 256} = Char.code c

(* expect: refuted *)
let ascii (c : char) : {n : int | n < 128} = Char.code c

let digit (c : char) : {n : int | 0 <= n && n <= 9} = match c with '0' .. '9' -> Char.code c - 48 | _ -> 0
