let first (n : int) : {r : int | r <> 3} = n

let second = 1 + "two"

let third = (1 +

let fourth (n : int) : {r : int | r > 0} = first n
