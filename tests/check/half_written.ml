(* Each half-written definition gets one error. It is never proved, even if what is written is
   true, and its users get no error from what the repair guessed. *)

(* expect: syntax *)
let lacks_a_bracket (n : int) : {r : int | r = n} = (n

(* status: blocked *)
let believes_it (n : int) : {r : int | r = n} = lacks_a_bracket n

(* expect: syntax *)
let lacks_in n =
  let next = n + 1
  string_of_int next

(* status: blocked *)
let uses_its_result () = String.length (lacks_in 1)

(* expect: syntax *)
let lacks_an_argument n = String.make n )

(* status: blocked *)
let wants_a_string () = lacks_an_argument 1 ^ "!"

(* expect: syntax *)
let lacks_equals n succ n

(* status: blocked *)
let gives_one_argument () = lacks_equals 1 + 1

module Inner = struct
(* expect: syntax *)
  let lacks_a_case o =
    match o with
    | Some n -> List.
    |

  let neighbour (n : int) : {r : int | r = n} = n
end

let uses_the_neighbour (n : int) : {r : int | r = n} = Inner.neighbour n

module type Counter = sig
(* expect: syntax *)
  val limit : {n : int | n >
end

(* expect: refuted with n = 0 *)
let still_refuted (n : {n : int | n >= 0}) : {r : int | r > 0} = n

(* expect: syntax *)
let rec depth xs = match xs with [] -> 0 | _ :: rest -> 1 + )

(* status: blocked *)
let deeper xs = depth (0 :: xs)
let (depth_grows @ total) (xs : int list) : {u : unit | deeper xs > depth xs} = ()
let (deepest @ total) (xs : int list) = max (depth xs) (deeper xs)

(* expect: mode *)
let (larger @ total) a b = if depth [] = 0 then max a b else a
