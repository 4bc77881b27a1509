(* Applications to one module share their types, and applications to two do not. *)

module type Item = sig type t val item : t end

module Box (X : Item) = struct
  type t = Box of X.t
  let full = Box X.item
end

module Number = struct type t = int let item = 1 end

module Word = struct type t = string let item = "w" end

module By_path (X : Item) = struct
  let keep (box : Box(X).t) = box
  module Own = Box (X)
end

module Numbers = By_path (Number)

module Words = By_path (Word)

let same = Numbers.keep Numbers.Own.full

(* expect: type *)
let mixed = Words.keep Numbers.Own.full

module Inner_first (X : Item) = struct
  module Later (Y : sig end) = struct module Own = Box (X) end
  module Own = Box (X)
end

module Left = Inner_first (Number)

module Right = Inner_first (Word)

(* expect: type *)
let both = [Left.Own.full; Right.Own.full]

module Shelf : sig val box : Box(Number).t end = struct
  module Own = Box (Number)
  let box = Own.full
end

module Boxed = Box (Number)

let shelved = [Shelf.box; Boxed.full]

module Tools = struct
  module Seal (X : Item) : Item = X
  module Count (X : Item) = struct let low, high = (1, 2) end
end

module Front : sig module Seal = Tools.Seal module All = Tools end = struct end

module Direct = Tools.Seal (Number)

module Aliased = Front.Seal (Number)

let sealed = [Direct.item; Aliased.item]

module Again : module type of Tools = Tools

module Count_again : module type of Tools.Count = Tools.Count

module Extended : sig
  include module type of struct include Direct end
  val other : t
end = struct
  include Direct
  let other = item
end

let extended = [Direct.item; Extended.other]
