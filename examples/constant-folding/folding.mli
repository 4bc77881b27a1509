(** Constant folding for sums of literals and one input. Addition wraps. *)

type expr = Literal of int | Input | Add of expr * expr

let rec eval (e : expr) (input : int) =
  match e with Literal n -> n | Input -> input | Add (a, b) -> eval a input + eval b input

let rec size (e : expr) : {n : Bigint.t | n > 0Z} =
  match e with Literal _ | Input -> 1Z | Add (a, b) -> Bigint.(1Z + size a + size b)

let rec is_folded (e : expr) =
  match e with
  | Literal _ | Input -> true
  | Add (Literal _, Literal _) | Add (Literal 0, _) | Add (_, Literal 0) -> false
  | Add (a, b) -> is_folded a && is_folded b

(** Leaves nothing to fold, and changes an expression only to make it smaller. *)
val fold :
  (e : expr) -> {r : expr | is_folded r && if is_folded e then r = e else size r < size e} @@ total
[@@cost Bigint.(3Z * size e)]

val same_value :
  (e : expr) -> (input : int) -> {u : unit | eval (fold e) input = eval e input} @@ total

val idempotent : (e : expr) -> {u : unit | fold (fold e) = fold e} @@ total
