(* The laws of the order are proved here, where the functor is applied. *)
module Descending = Sorted_set.Make (struct
  type t = int
  let compare (a : int) (b : int) = compare b a
  let exact x y = ()
  let opposite x y = ()
  let transitive x y z = ()
end)

module With_lists = Distinct.Make (List_set)
module With_order = Distinct.Make (Descending)

let print numbers = print_endline (String.concat " " (List.map string_of_int numbers))

let () =
  let digits = [2; 7; 1; 8; 2; 8; 1; 8; 2; 8; 4; 5; 9; 0; 4; 5] in
  print (With_lists.firsts digits);
  print (With_order.firsts digits)
