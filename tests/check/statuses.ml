(* One definition of each status. *)

let one : {n : int | n > 0} = 1

(* status: tested *)
let trust_me (n : int) : {r : int | r > 0} = assume_ n

(* status: tested *)
let trust_it () : {r : int | r >= 0} = trust_me one

(* expect: refuted with n = 0 *)
(* status: refuted *)
let wrong (n : int) : {r : int | r > 0} = n

(* status: blocked *)
let user () : {r : int | r >= 0} = wrong one

let hidden () = print_newline (); 1

(* expect: unproved *)
(* status: unproved *)
let unknown () : {r : int | r > 0} = hidden ()

(* expect: type *)
(* status: invalid *)
let ill_typed = one + true
