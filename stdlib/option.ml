(** Values that may be missing. *)

type 'a t = 'a option

let none = None
let some x = Some x
let is_none o = match o with None -> true | Some _ -> false
let is_some o = match o with None -> false | Some _ -> true
let value o ~default = match o with None -> default | Some x -> x

let get o = match o with None -> invalid_arg "option is None" | Some x -> x
[@@raises Invalid_argument _ -> is_none o]

let bind o f = match o with None -> None | Some x -> f x
let join o = match o with None -> None | Some inner -> inner
let map f o = match o with None -> None | Some x -> Some (f x)
let fold ~none ~some o = match o with None -> none | Some x -> some x
let iter f o = match o with None -> () | Some x -> f x
let to_list o = match o with None -> [] | Some x -> [x]
let to_seq o () = match o with None -> Seq_node.Nil | Some x -> Seq_node.Cons (x, fun () -> Seq_node.Nil)
let to_result ~none o = match o with None -> Error none | Some x -> Ok x

let equal same a b =
  match a, b with Some x, Some y -> same x y | None, None -> true | _ -> false

(** [None] comes first. *)
let compare order a b =
  match a, b with Some x, Some y -> order x y | None, None -> 0 | None, _ -> -1 | _, None -> 1
