(* A functor may take a functor, and knows it by its type. *)

module type Digit = sig val n : {n : int | 0 <= n && n < 10} @@ total end

module type Above = functor (X : Digit) -> sig val m : {m : int | m > X.n} @@ total end

module Past_five (F : Above) = struct
  module Result = F (struct let n = 5 end)
  let big : {k : int | k > 5} = Result.m
end

(* expect: refuted|unproved *)
module Past_six (F : Above) = struct
  module Result = F (struct let n = 5 end)
  let big : {k : int | k > 6} = Result.m
end

(* expect: refuted *)
module No_digit (F : Above) = F (struct let n = 10 end)

module Next (X : Digit) = struct let m = X.n + 1 end

module Same (X : Digit) = struct let m = X.n end

module Good = Past_five (Next)

let six : {k : int | k > 5} = Good.big

(* expect: refuted|unproved *)
module Bad = Past_five (Same)

(* expect: type *)
module No_functor = Past_five (struct end)

module type Value = sig type t val v : t end

module Twice (F : functor (X : Value) -> Value) (X : Value) = F (F (X))

module Listed (X : Value) = struct type t = X.t list let v = [X.v] end

module Numbers = Twice (Listed) (struct type t = int let v = 1 end)

module Words = Twice (Listed) (struct type t = string let v = "w" end)

(* expect: type *)
let mixed = [Numbers.v; Words.v]
