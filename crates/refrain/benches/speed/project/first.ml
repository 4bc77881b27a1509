let clamp (lo : int) (hi : {h : int | lo <= h}) (x : int) : {r : int | lo <= r && r <= hi} =
  max lo (min hi x)

let score (x : int) : {r : int | 0 <= r && r <= 100} = clamp 0 100 x
