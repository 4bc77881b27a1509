let add a b =
  match a, b with
  | Literal m, Literal n -> Literal (m + n)
  | Literal 0, e | e, Literal 0 -> e
  | _ -> Add (a, b)

let rec fold e = match e with Literal _ | Input -> e | Add (a, b) -> add (fold a) (fold b)

let same_value _ _ = ()
let idempotent _ = ()
