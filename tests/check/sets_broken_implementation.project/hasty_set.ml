(* The example's `List_set`, except that [remove] stops at the first copy of an element. *)

type t = int list

let rec mem (x : int) s = match s with [] -> false | y :: rest -> x = y || mem x rest
let empty = []
let add x s = x :: s

let rec remove (x : int) s =
  match s with
  | [] -> []
  | y :: rest -> if x = y then rest else y :: remove x rest

let mem_empty x = ()
let mem_add x y s = ()

(* expect: refuted with x = 0 and y = 0 and s = [0; 0] *)
let rec mem_remove x y s = match s with [] -> () | _ :: rest -> mem_remove x y rest
