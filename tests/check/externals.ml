(* A primitive keeps its meaning under any name, and is checked against what is claimed of it. *)

external quotient : int -> int -> int = "%divint"
external same : 'a -> 'a -> bool = "%equal"
external size : 'a iarray -> int @@ total = "%array_length"
external item : (a : 'a iarray) -> {i : int | 0 <= i && i < size a} -> 'a @@ total = "%array_safe_get"

let half (n : {n : int | n >= 0}) : {r : int | same (r + r) n || r + r + 1 = n} = quotient n 2

let second () : {r : int | r = 6} = item [: 5; 6 :] 1

(* expect: refuted with d = 0 *)
let (share @ total) (d : int) = quotient 1 d

(* expect: mode *)
let (same_function @ total) (f : int -> int) = same f f

(* expect: refuted *)
external any_item : 'a iarray -> int -> 'a @@ total = "%array_safe_get"

(* expect: type *)
external disguise : 'a -> 'b = "%identity"

(* expect: rejected *)
external promote : int list -> {n : int | n > 0} list = "%identity"

(* expect: rejected *)
let demoted (r : {n : int | n > 0} ref) = let module M = struct external lower : int ref -> unit = "%decr" end in M.lower r
