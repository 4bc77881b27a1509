let rec (depth @ total) (xs : int list) : Bigint.t = match xs with [] -> 0Z | _ :: rest -> depth rest
[@@opaque]

let head (xs : int list)
    : {r : int option | match r with None -> xs = [] | Some _ -> let d = depth xs in xs <> [] && d = 0Z} =
  match xs with [] -> None | x :: _ -> Some x
