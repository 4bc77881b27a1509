type r = { a : int; mutable b : string; c : bool }
type v = K | N of int | M of v * string | I of { p : int; mutable q : int }
type poly = { id : 'a. 'a -> 'a }
exception Stop
exception Code of int
exception Both of string * bool
let say text x = print_string text; x
let ( +> ) x f = f x
let three ~x ~y z = say "3" (x, y, z)
let staged ~x = print_string "s"; fun ~y -> print_string "t"; fun z -> (x, y, z)
let optional ?(o = say "d" 7) ?p x = say "o" (o, p, x)
let list show xs = "[" ^ String.concat ";" (List.map show xs) ^ "]"
let option show = function None -> "None" | Some x -> "Some " ^ show x
let pair f g (x, y) = let left = f x in "(" ^ left ^ "," ^ g y ^ ")"
let record { a; b; c } = Printf.sprintf "{%d %S %b}" a b c
let rec variant = function
  | K -> "K" | N n -> string_of_int n | M (v, s) -> variant v ^ s | I i -> Printf.sprintf "%d/%d" i.p i.q
let report = function
  | Code n -> print_int n
  | Both (s, b) -> print_string (s ^ string_of_bool b)
  | Failure s | Invalid_argument s -> print_string s
  | Match_failure _ -> print_string "match"
  | Assert_failure _ -> print_string "assert"
  | Stop -> print_string "stop"
  | Not_found -> print_string "absent"
  | Division_by_zero -> print_string "zero"
  | _ -> print_string "other"
module type Box = sig type t val it : t val show : t -> string end
module Twice (B : Box) = struct
  type t = B.t * B.t
  let it = say "F" (B.it, B.it)
  let show = pair B.show B.show
end
module Counter () = struct let n = ref 0 let next () = incr n; !n end
module Ints = Set.Make (Int)
module Names = Map.Make (String)
