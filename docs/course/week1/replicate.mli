val replicate : (n : {n : int | n >= 0}) -> (x : int) ->
  {r : int list | List.size r = Bigint.of_int n && Words.all_equal x r} @@ total
