type 'a t = 'a Stdlib.Seq.node = Nil | Cons of 'a * (unit -> 'a t)

let to_list = Stdlib.List.of_seq
