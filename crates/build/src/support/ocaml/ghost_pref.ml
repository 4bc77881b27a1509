type ('v, 'a) step = { value : 'v } [@@unboxed]
type 'a partition = { left : unit }

let own _ = ()
let empty () = ()
let[@inline] alloc v _ = { value = Stdlib.ref v }
let[@inline] read p _ = Stdlib.( ! ) p
let[@inline] write p v _ = Stdlib.( := ) p v
let split _ _ = { left = () }
let join _ _ = ()
