type 'a t = 'a Refrain_slice.t
