module type Ordered = sig
  type t
  val leq : t -> t -> bool
  val least : {x : t | forall_ y -> leq x y}
end

module Make (O : Ordered) = struct
  let first = O.least
end

let differs (x : 'a) (y : {y : 'a | x <> y}) = y
