open Folding

let rec to_string e =
  match e with
  | Literal n -> string_of_int n
  | Input -> "x"
  | Add (a, b) -> "(" ^ to_string a ^ " + " ^ to_string b ^ ")"

let show e = Printf.printf "%s = %s\n" (to_string e) (to_string (fold e))

let () =
  show (Add (Add (Literal 1, Literal 2), Input));
  show (Add (Add (Input, Add (Literal 7, Literal (-7))), Add (Literal 0, Input)));
  show (Add (Literal max_int, Literal 1))
