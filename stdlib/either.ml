(** A value of one type or of another. *)

type ('a, 'b) t = Left of 'a | Right of 'b

let left x = Left x
let right y = Right y
let is_left e = match e with Left _ -> true | Right _ -> false
let is_right e = match e with Left _ -> false | Right _ -> true
let find_left e = match e with Left x -> Some x | Right _ -> None
let find_right e = match e with Left _ -> None | Right y -> Some y
let map_left f e = match e with Left x -> Left (f x) | Right y -> Right y
let map_right f e = match e with Left x -> Left x | Right y -> Right (f y)
let map ~left ~right e = match e with Left x -> Left (left x) | Right y -> Right (right y)
let fold ~left ~right e = match e with Left x -> left x | Right y -> right y
let iter ~left ~right e : unit = match e with Left x -> left x | Right y -> right y
let for_all ~left ~right e : bool = match e with Left x -> left x | Right y -> right y

let equal ~left ~right a b =
  match a, b with Left x, Left y -> left x y | Right x, Right y -> right x y | _ -> false

(** [Left] comes first. *)
let compare ~left ~right a b =
  match a, b with
  | Left x, Left y -> left x y
  | Right x, Right y -> right x y
  | Left _, Right _ -> -1
  | Right _, Left _ -> 1
