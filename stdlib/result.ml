(** Successes and failures. *)

type ('a, 'e) t = ('a, 'e) result = Ok of 'a | Error of 'e

let ok x = Ok x
let error e = Error e
let is_ok r = match r with Ok _ -> true | Error _ -> false
let is_error r = match r with Ok _ -> false | Error _ -> true
let value r ~default = match r with Ok x -> x | Error _ -> default

let get_ok r = match r with Ok x -> x | Error _ -> invalid_arg "result is Error _"
[@@raises Invalid_argument _ -> is_error r]

let get_error r = match r with Ok _ -> invalid_arg "result is Ok _" | Error e -> e
[@@raises Invalid_argument _ -> is_ok r]

let bind r f = match r with Ok x -> f x | Error e -> Error e
let join r = match r with Ok inner -> inner | Error e -> Error e
let map f r = match r with Ok x -> Ok (f x) | Error e -> Error e
let map_error f r = match r with Ok x -> Ok x | Error e -> Error (f e)
let fold ~ok ~error r = match r with Ok x -> ok x | Error e -> error e
let iter f r = match r with Ok x -> f x | Error _ -> ()
let iter_error f r = match r with Ok _ -> () | Error e -> f e

(** Both values, or the first error. *)
let product a b = match a, b with Ok x, Ok y -> Ok (x, y) | Error e, _ | _, Error e -> Error e

let retract r = match r with Ok x | Error x -> x
let to_option r = match r with Ok x -> Some x | Error _ -> None
let to_list r = match r with Ok x -> [x] | Error _ -> []
let to_seq r = Option.to_seq (to_option r)

let equal ~ok ~error a b =
  match a, b with Ok x, Ok y -> ok x y | Error x, Error y -> error x y | _ -> false

(** [Ok] comes first. *)
let compare ~ok ~error a b =
  match a, b with
  | Ok x, Ok y -> ok x y
  | Error x, Error y -> error x y
  | Ok _, Error _ -> -1
  | Error _, Ok _ -> 1
