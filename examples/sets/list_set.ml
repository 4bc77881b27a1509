(* An element may be in the list many times. The contracts are those of the interface. *)

type t = int list

let rec mem (x : int) s = match s with [] -> false | y :: rest -> x = y || mem x rest
let empty = []
let add x s = x :: s

let rec remove (x : int) s =
  match s with
  | [] -> []
  | y :: rest -> if x = y then remove x rest else y :: remove x rest

let mem_empty x = ()
let mem_add x y s = ()
let rec mem_remove x y s = match s with [] -> () | _ :: rest -> mem_remove x y rest
