(* Functors as arguments, and local modules over a function's own type. *)

module type Shown = sig type t val v : t val show : t -> string end
module type Step = functor (X : Shown) -> Shown

module Twice (F : Step) (X : Shown) = F (F (X))
module Four_times (F : Step) = Twice (Twice (F))

module Wrap (X : Shown) = struct
  let () = print_string "wrap "
  type t = Wrapped of X.t
  let v = Wrapped X.v
  let show (Wrapped x) = "(" ^ X.show x ^ ")"
end

module One = struct type t = int let v = 1 let show = string_of_int end
module Deep = Four_times (Wrap) (One)
let () = print_endline (Deep.show Deep.v)

module Tools : sig module Describe (F : Step) : sig val text : string end end = struct
  module Describe (F : Step) = struct
    module Applied = F (One)
    let text = Applied.show Applied.v
  end
end

module Described = Tools.Describe (Wrap)
let () = print_endline Described.text

let distinct (type a) (order : a -> a -> int) (items : a list) =
  let module Seen = Set.Make (struct type t = a let compare = order end) in
  Seen.elements (Seen.of_list items)

let () = List.iter print_int (distinct compare [3; 1; 3])
let () = List.iter print_endline (distinct compare ["b"; "a"; "b"])
