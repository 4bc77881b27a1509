(* What is known of a top-level value. *)

let width = 8
let height = width * 2
let left, right = (1, width - 1)
let nothing = []

let area : {a : int | a = 128} = width * height
let span () : {d : int | d = 6} = right - left
let wrapped (n : {n : int | n >= 0}) : {r : int | r < 8} = n mod width
let no_ints () : {l : int list | l = []} = nothing

(* expect: refuted *)
let wrong_area : {a : int | a = 64} = width * height

let tickets = ref 0
let ticket () = incr tickets; !tickets
let first, second = (ticket (), ticket ())
let third = ticket ()

let same_first () : {d : int | d = 0} = first - first
let same_third () : {d : int | d = 0} = third - third

(* expect: refuted *)
let first_is_second () : {d : int | d = 0} = first - second

let[@opaque] secret = 42

(* expect: unproved *)
let guessed () : {n : int | n = 42} = secret

let above (lo : int) (n : {n : int | n > lo}) : {r : int | r > lo} = n
let above_five = above 5
let renamed = above

let seven () : {r : int | r > 5} = above_five 7
let eight () : {r : int | r > 6} = renamed 6 8

(* expect: refuted *)
let five () : int = above_five 5

(* expect: refuted *)
let six () : int = renamed 6 6
