(** The type behind [Seq], apart so that naming [List] or [String] does not load all of [Seq]. *)

type 'a t = Nil | Cons of 'a * (unit -> 'a t)

let rec iter f xs = match xs () with Nil -> () | Cons (x, rest) -> let () = f x in iter f rest

let rec to_list xs = match xs () with Nil -> [] | Cons (x, rest) -> x :: to_list rest

(** The results of [f] from [i] up to [past], which is asked for afresh at each step. *)
let rec indexed f past i () = if i >= past () then Nil else let x = f i in Cons (x, indexed f past (i + 1))
