type 'a t = 'a Stdlib.ref
type 'a heap = unit
type 'a token = unit
type ('v, 'a) step = { value : 'v; state : unit }
type 'a partition = { left : unit; right : unit }

let own _ = ()
let empty () = ()
let[@inline] alloc v _ = { value = Stdlib.ref v; state = () }
let[@inline] read p _ = Stdlib.( ! ) p
let[@inline] write p v _ = Stdlib.( := ) p v
let split _ _ = { left = (); right = () }
let join _ _ = ()
let[@inline] equal (p : 'a t) q = Stdlib.( == ) p q
