(* Code that is compiled from an expression pushes its value on any stack. *)
open Bigint

type expression = Number of t | Plus of expression * expression | Minus of expression * expression
type instruction = Push of t | Add | Subtract

let rec value (e : expression) =
  match e with Number n -> n | Plus (a, b) -> value a + value b | Minus (a, b) -> value a - value b

let step (i : instruction) (stack : t list) =
  match i, stack with
  | Push n, _ -> n :: stack
  | Add, b :: a :: rest -> (a + b) :: rest
  | Subtract, b :: a :: rest -> (a - b) :: rest
  | _ -> stack

let rec run (code : instruction list) (stack : t list) =
  match code with [] -> stack | i :: rest -> run rest (step i stack)

let rec append (xs : instruction list) (ys : instruction list) =
  match xs with [] -> ys | x :: rest -> x :: append rest ys

let rec compile (e : expression) =
  match e with
  | Number n -> [Push n]
  | Plus (a, b) -> append (compile a) (append (compile b) [Add])
  | Minus (a, b) -> append (compile a) (append (compile b) [Subtract])

let (run_append @ total) (xs : instruction list) (ys : instruction list) (stack : t list)
  : {u : unit | run (append xs ys) stack === run ys (run xs stack)} = ()
[@@auto]

let (correct @ total) (e : expression) (stack : t list)
  : {u : unit | run (compile e) stack === value e :: stack} = ()
