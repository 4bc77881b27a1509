let callback (f : int -> int) = f 0
[@@raises nothing]

let renamed a b = try a / b with Division_by_zero -> failwith "zero"
[@@raises Failure _ -> b = 0]

let rec last = function [] -> raise Not_found | [ x ] -> x | _ :: rest -> last rest

let last_or_zero xs = match xs with [] -> 0 | _ -> last xs
[@@raises nothing]

let same a b = a = b
[@@raises nothing]

let one_longer (cells : int array) = Array.make (Array.length cells + 1) 0
[@@raises nothing]

module Hidden : sig val id : int -> int end = struct let id n = n end

let hidden n = Hidden.id n
[@@raises nothing]

let read xs = List.of_seq (Seq.map succ (List.to_seq xs))
[@@raises nothing]
