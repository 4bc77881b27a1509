(* A function whose loops end, and which writes only its own variables, is total. *)

let sum_to (n : int) : int =
  let total = ref 0 in
  for i = 1 to n do total := !total + i done;
  !total

let equal_on_equal (a : int) (b : {b : int | b = a}) : unit = prove_ (sum_to a = sum_to b)

(* expect: unproved *)
let never_unfolded () : unit = prove_ (sum_to 0 = 0)

(* expect: refuted *)
let differs_elsewhere (a : int) (b : int) : unit = prove_ (sum_to a = sum_to b)

let (digits @ total) (n : int) : {r : int | r >= 0 || r < 0} =
  let mutable rest = n in
  let mutable count = 0 in
  while rest <> 0 do rest <- rest / 10; count <- count + 1 done;
  count

let (root @ total) (n : {n : int | 0 <= n && n < 1000000}) : {r : int | r >= 0} =
  let mutable r = 0 in
  let mutable left = n in
  while[@invariant 0 <= r && r + left <= n && left >= 0] [@decreases left] left > 2 * r do
    left <- left - (2 * r + 1);
    r <- r + 1
  done;
  r

let (size @ total) (xs : 'a list) : {r : Bigint.t | r = List.size xs} =
  let rest = ref xs and n = ref 0Z in
  while[@invariant Bigint.(!n + List.size !rest) = List.size xs] !rest <> [] do
    rest := List.tl !rest;
    n := Bigint.(!n + 1Z)
  done;
  !n

let (first_zero @ total) (a : int iarray) : int =
  let i = ref 0 and found = ref false in
  while not !found && !i < Iarray.length a do
    if Iarray.get a !i = 0 then found := true else incr i
  done;
  !i

let (odometer @ total) (rows : int) (reset : int) : unit =
  let row = ref rows and column = ref 0 in
  while[@decreases !row, !column] !row > 0 do
    if !column > 0 then decr column else (decr row; column := reset)
  done

let (big_countdown @ total) (n : Bigint.t) : unit =
  let mutable left = n in
  while left > 0Z do left <- Bigint.(left - 3Z) done

(* expect: termination *)
let (big_misses_zero @ total) (n : Bigint.t) : unit =
  let mutable left = n in
  while left <> 0Z do left <- Bigint.(left - 1Z) done

(* expect: termination *)
let (no_floor @ total) (n : Bigint.t) : {u : unit | false} =
  let mutable left = n in
  while[@decreases left] true do left <- Bigint.(left - 1Z) done

(* expect: termination *)
let (no_floor_inferred @ total) (n : Bigint.t) : {u : unit | false} =
  let mutable left = n in
  while left > 0Z || true do left <- Bigint.(left - 1Z) done

(* expect: termination *)
let (spin @ total) () : {u : unit | false} = while true do () done

(* expect: termination *)
let spin_in_ghost_code () : {u : unit | false} = ghost_ (while true do () done)

(* expect: termination *)
let (up_to_the_top @ total) (n : int) : unit =
  let i = ref 0 in
  while !i <= n do incr i done

(* expect: termination *)
let (condition_undoes_the_body @ total) () : {u : unit | false} =
  let i = ref 0 in
  while[@decreases !i] (incr i; true) do decr i done

(* expect: termination *)
let (take_turns @ total) () : unit =
  let a = ref 1 and b = ref 0 in
  while !a > 0 || !b > 0 do
    if !a > 0 then (a := 0; b := 1) else (a := 1; b := 0)
  done

(* expect: termination *)
let written_measure_is_a_claim (n : int) : unit =
  let i = ref n in
  while[@decreases !i] !i > 0 do print_int !i done

let count_down (n : int) : {r : int | r <= 0} =
  let i = ref n in
  while !i > 0 do decr i done;
  !i

let stuck (n : int) : {r : int | r <= 0} =
  let i = ref n in
  while !i > 0 do () done;
  !i

let inferred_total (n : int) : unit = prove_ (count_down n <= 0)

(* expect: mode|termination *)
let inferred_partial (n : int) : unit = prove_ (stuck n <= 0)

(* expect: mode|termination *)
let local_partial () : {u : unit | false} =
  let forever () : {u : unit | false} = while true do () done in
  ghost_ (forever ())

(* expect: mode *)
let (prints @ total) () = for i = 1 to 3 do print_int i done

(* expect: refuted *)
let two_runs_of_a_lambda () : unit =
  let pairs = List.map (fun n -> let t = ref 0 in for _ = 1 to n do incr t done; !t) [1; 2] in
  prove_ (List.hd pairs = List.nth pairs 1)
