(* Totality is inferred, settled by proof when something needs it, and demanded by ghost code. *)

let safe_ratio (a : int) (b : int) = if b = 0 then 0 else a / b
let raw_ratio (a : int) (b : int) = a / b
let raw_half (a : int) = raw_ratio a 2

let uses_safe (a : int) : {r : int | r = safe_ratio a 3} = a / 3

(* expect: mode *)
let uses_raw (a : int) : {r : int | r = raw_ratio a 3} = a / 3

(* expect: mode *)
let uses_raw_indirectly (a : int) : {r : int | r = raw_half a} = a / 2

let local_safe (a : int) : unit =
  let inverse x = if x > 0 then 1 / x else 0 in
  ghost_ (ignore (inverse a))

(* expect: mode *)
let local_raw (a : int) : unit =
  let inverse x = 1 / x in
  ghost_ (ignore (inverse a))

let (third @ total) (xs : {l : int list | l <> []}) : int = List.hd xs

(* expect: refuted with xs = [] *)
let (any_third @ total) (xs : int list) : int = List.hd xs

(* expect: mode *)
let (heads @ total) (rows : int list list) : int list = List.map List.hd rows

let (each @ total) (f : int -> int) (xs : int list) : int list =
  let rec (go @ total) ys = match ys with [] -> [] | y :: rest -> f y :: go rest in
  go xs

let noisy (n : int) = print_int n; n

let noisily (xs : int list) = each noisy xs

let erased_total (f : (unit -> {u : unit | false}) @ total) : {n : int | n > 0} = ghost_ (f ()); 0

(* expect: mode *)
let erased_partial (f : unit -> {u : unit | false}) : {n : int | n > 0} = ghost_ (f ()); 0

(* expect: mode *)
let given_a_partial_one () = erased_total (fun () -> raise Exit |> fun () -> print_newline (); exit 0)

let forget (g : (unit -> {u : unit | false}) -> int) = g (fun () -> raise Exit)

(* expect: mode *)
let demand_forgotten () = forget erased_total

(* A value of a type variable counts as total, so it may not be a function that is then called. *)

let agree (f : ('a -> int) @ total) (x : 'a) : {b : bool | b} = f x = f x

let at_data () = agree (fun n -> n + 1) 3

let counter = ref 0

(* expect: mode *)
let at_a_function () = agree (fun g -> g ()) (fun () -> incr counter; !counter)

type 'a measured = { measure : 'a -> int @@ total; item : 'a }

let stable (m : 'a measured) : {b : bool | b} = m.measure m.item = m.measure m.item

(* expect: mode *)
let unstable () = stable { measure = (fun g -> g ()); item = (fun () -> incr counter; !counter) }

(* expect: mode *)
let partial_field () = { measure = noisy; item = 0 }

(* expect: mode *)
let refined_function : {f : unit -> {u : unit | false} | f () = ()} = fun () -> exit 1

let rec by_ghost_recursion (xs : int list) : {u : unit | List.size xs >= 0Z} =
  match xs with [] -> () | _ :: rest -> ghost_ (by_ghost_recursion rest)

(* expect: termination *)
let rec by_ghost_circle (n : int) : {u : unit | false} = ghost_ (by_ghost_circle n)

(* expect: mode *)
let rec effect_erased (xs : int list) : {u : unit | xs = []} =
  match xs with [] -> () | _ :: rest -> ghost_ (effect_erased rest); print_newline (); exit 0
