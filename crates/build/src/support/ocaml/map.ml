module type S = sig
  include Stdlib.Map.S

  val to_list : 'a t -> (key * 'a) list
  val of_list : (key * 'a) list -> 'a t
  val add_to_list : key -> 'a -> 'a list t -> 'a list t
end

module Make (O : OrderedType) = struct
  include Stdlib.Map.Make (O)

  let to_list = bindings
  let of_list pairs = Stdlib.List.fold_left (fun m (k, v) -> add k v m) empty pairs
  let add_to_list k v m = update k (fun old -> Some (v :: Stdlib.Option.value old ~default:[])) m
end
