exception Left
exception Right

let one () : {n : int | n = 1} = 1 [@@raises nothing]
let two () : {n : int | n = 2} = 2 [@@raises nothing]
let left () : int = raise Left [@@raises Left]
let right () : int = raise Right [@@raises Right]
let rec spin () : int = spin ()

let difference () : {n : int | n = 1} = let a, b = Vox_parallel.fork_join one two in b - a

(* expect: refuted *)
let swapped () : {n : int | n = 1} = let a, b = Vox_parallel.fork_join one two in a - b

let either () = Vox_parallel.fork_join left right [@@raises Left | Right]
let neither () = Vox_parallel.fork_join one two [@@raises nothing] [@@terminates]

(* expect: refuted *)
let loses_the_first () = Vox_parallel.fork_join left two [@@raises nothing]

(* expect: refuted *)
let loses_the_second () = Vox_parallel.fork_join left right [@@raises Left]

(* expect: mode *)
let waits_for_ever () = Vox_parallel.fork_join spin two [@@terminates]

(* expect: mode *)
let (is_total @ total) () = Vox_parallel.fork_join (fun () -> 1) (fun () -> 2)

let keeps_a_local () : {n : int | n = 1} =
  let v = ref 0 in
  v := 1; ignore (Vox_parallel.fork_join one two); !v

(* expect: mode *)
let shares_a_local () : {n : int | n = 0} =
  let v = ref 0 in
  ignore (Vox_parallel.fork_join (fun () -> v := 1) two); !v

type tally = { mutable hits : int }

(* expect: mode *)
let shares_a_field (t : tally) : {n : int | n = 1} =
  t.hits <- 1; ignore (Vox_parallel.fork_join (fun () -> t.hits <- 2) two); t.hits

(* The result of a thunk is known by the contract of what it calls. *)
let echo (n : int) : {r : int | r = n} = print_string ""; n

let neighbours (n : int) : {r : int | r = n + n} =
  let a, b = Vox_parallel.fork_join (fun () -> echo (n + 1)) (fun () -> echo (n - 1)) in a + b

(* But not in terms of what the thunk itself found out. *)
let twice (f : unit -> 'a) : 'a * 'a = (f (), f ())

(* expect: refuted *)
let repeats (counter : int ref) : {same : bool | same} =
  let a, b = twice (fun () -> incr counter; echo (!counter + 1)) in a = b
