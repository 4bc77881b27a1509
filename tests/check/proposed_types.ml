(* A value with no annotation keeps the contract of what it was given. *)

type pos = {n : int | n > 0}

let span (lo : pos) (hi : {h : int | h >= lo}) : {d : int | d = hi - lo} = hi - lo

let from_five = span 5

let up_to_nine () : {d : int | d = 4} = from_five 9

(* expect: refuted|unproved *)
let up_to_four () = from_five 4

let same_span = span

let through_alias () : {d : int | d = 1} = same_span 1 2

(* expect: refuted|unproved *)
let backwards () = same_span 2 1

let head = List.Refined.hd

let head_of_two () = head [ 1; 2 ] + String.length (head [ "a" ])

(* expect: refuted|unproved *)
let head_of_none () : int = head []

let local_alias () =
  let first = List.Refined.hd in
  (first [ 1 ], first [ true ])

let level = ref (5 : pos)

let current () : pos = !level

(* expect: refuted|unproved *)
let drain () = level := 0

let reserve : pos = 3

(* Nothing asks this cell to stay positive. *)
let counter = ref reserve

let reset () = counter := 0

let read_level () = !level

let level_again () : pos = read_level ()

let either flag = if flag then reserve else 0

let checked flag = if flag then !level else failwith "no level"

let checked_again () : pos = checked true

let make_span () = span

let made () : {d : int | d = 2} = make_span () 1 3

let width, height = ((read_level (), read_level ()) : pos * pos)

let side () : pos = height

let levels = [ read_level (); reserve ]

let some_level () : pos = match levels with [] -> 1 | level :: _ -> level

let longer = 0 :: levels

let per (n : pos) : int = 100 / n

let shares = List.map per

let all_shares () = shares [ 1; 2 ]

(* expect: refuted|unproved *)
let no_share () = shares [ 0 ]

let between ~(lo : pos) ~(hi : {h : int | h >= lo}) : {d : int | d = hi - lo} = hi - lo

let from_two = between ~lo:2

let ratio ~(num : int) ~(den : pos) : {q : int | q = num / den} = num / den

let half = ratio ~den:2

let half_of_six () : {q : int | q = 3} = half ~num:6

(* The predicate of the result is safe only after the test, so it is not proposed. *)
let careful n =
  assert (n > 0);
  ratio ~num:10 ~den:n

let secret (n : pos @ ghost) = n
