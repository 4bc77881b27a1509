let rec all_equal (x : int) (xs : int list) =
  match xs with [] -> true | y :: rest -> x = y && all_equal x rest
