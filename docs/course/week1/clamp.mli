val clamp : (low : int) -> (high : {h : int | low <= h}) -> (x : int) ->
  {r : int | low <= r && r <= high && (low <= x && x <= high ==> r = x)} @@ total
