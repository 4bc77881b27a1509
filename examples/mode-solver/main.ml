type mode = Global | Regional | Local

let rank mode = match mode with Global -> 0 | Regional -> 1 | Local -> 2

include Solver.Make (struct
  type t = mode
  let all = [Global; Regional; Local]
  let is_listed _ = ()
  let leq a b = rank a <= rank b
  let bottom = Global
  let top = Local
  let join a b = if leq a b then b else a
  let meet a b = if leq a b then a else b
  let extremes _ _ = ()
  let least_bound _ _ _ = ()
  let greatest_bound _ _ _ = ()

  type table = mode * mode * mode

  let apply (global, regional, local) mode =
    match mode with Global -> global | Regional -> regional | Local -> local
end)

let name mode = match mode with Global -> "global" | Regional -> "regional" | Local -> "local"

let rec of_term t =
  match t with
  | Const mode -> name mode
  | Var i -> "m" ^ Bigint.to_string i
  | Join (a, b) -> Printf.sprintf "join(%s, %s)" (of_term a) (of_term b)
  | Meet (a, b) -> Printf.sprintf "meet(%s, %s)" (of_term a) (of_term b)
  | Apply ((g, r, l), a) -> Printf.sprintf "[%s %s %s](%s)" (name g) (name r) (name l) (of_term a)

let rec of_formula f =
  match f with
  | Bool b -> string_of_bool b
  | Leq (a, b) -> Printf.sprintf "%s <= %s" (of_term a) (of_term b)
  | Not p -> Printf.sprintf "not (%s)" (of_formula p)
  | And (p, q) -> Printf.sprintf "(%s and %s)" (of_formula p) (of_formula q)
  | Or (p, q) -> Printf.sprintf "(%s or %s)" (of_formula p) (of_formula q)
  | Bind (Forall, body) -> "forall. " ^ of_formula body
  | Bind (Exists, body) -> "exists. " ^ of_formula body

let () =
  let show question f = Printf.printf "%s\n  %s\n" question (of_formula f) in
  let regional_to_global t = Apply ((Global, Global, Local), t) in
  let x, y, z = Var 0Z, Var 1Z, Var 2Z in
  show "Is regional_to_global monotone?"
    (eliminate
       (Bind (Forall, Bind (Forall,
          Or (Not (Leq (x, y)), Leq (regional_to_global x, regional_to_global y))))));
  show "When is there a mode between m0 and m1?" (project 1Z (And (Leq (y, x), Leq (x, z))));
  show "When does every mode up to m0 have one strictly above it?"
    (subsume (Leq (x, y)) (Not (Leq (x, y))));
  show "If the first move must be at most regional, can the second be strictly above it?"
    (play [Forall; Exists] (Leq (y, Const Regional)) (Not (Leq (x, y))))
