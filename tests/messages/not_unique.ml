let close (file : string @ unique) = String.length file
let copy (file : string @ unique) = let n = close file in n + close file
let repeat (action : (unit -> int) @ once) = for _ = 1 to 2 do ignore (action ()) done
let peek (file : string @ unique) = let view = borrow_ file in Some view
let reset (cell : int ref @ contended) = cell := 0
