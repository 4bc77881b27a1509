module type S = sig
  include Stdlib.Set.S

  val to_list : t -> elt list
end

module Make (O : OrderedType) = struct
  include Stdlib.Set.Make (O)

  let to_list = elements
end
