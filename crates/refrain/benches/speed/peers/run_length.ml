(* Decoding undoes run-length coding, whose runs are never empty and differ from their neighbours. *)
open Bigint

type runs = End | Run of t * t * runs

let rec repeat (n : t) (x : t) (rest : t list) = if n <= 0Z then rest else x :: repeat (n - 1Z) x rest

let rec decode (runs : runs) = match runs with End -> [] | Run (n, x, rest) -> repeat n x (decode rest)

let rec compact (runs : runs) =
  match runs with
  | End -> true
  | Run (n, x, rest) -> n > 0Z && compact rest && (match rest with End -> true | Run (_, y, _) -> x <> y)

let rec (encode @ total) (xs : t list) : {r : runs | compact r && decode r === xs} =
  match xs with
  | [] -> End
  | x :: rest ->
    match encode rest with
    | Run (n, y, later) when x = y -> Run (n + 1Z, x, later)
    | runs -> Run (1Z, x, runs)
