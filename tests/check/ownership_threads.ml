(* A function that runs on another thread touches no mutable data that it has captured. *)
let both = Vox_parallel.fork_join
let count = ref 0
let bump () = incr count
let double x = 2 * x
let table = [| 1; 2 |]

let own_state () = both (fun () -> let r = ref 0 in incr r; !r) (fun () -> Hashtbl.length (Hashtbl.create 1))
let pure_library xs = both (fun () -> List.map double xs) (fun () -> Printf.sprintf "%d" 1)
let only_length () = both (fun () -> Array.length table) (fun () -> 0)
let partial_application () = let add a () = a + 1 in both (add 1) (add 2)
let generic f = both f (fun () -> ())
let generic_on_pure () = generic (fun () -> double 1)
let reads_shared (r : int ref @ shared) = !r

(* expect: R0343 *)
let generic_on_state () = generic bump

(* expect: R0343 *)
let reads_array () = both (fun () -> table.(0)) ignore

(* expect: R0343 *)
let compares () = both (fun () -> table = [||]) ignore

(* expect: R0343 *)
let by_pattern () = both (fun () -> match count with { contents } -> contents) ignore

(* expect: R0343 *)
let by_library (t : (int, int) Hashtbl.t) = both (fun () -> Hashtbl.length t) ignore

(* expect: R0343 *)
let hidden_library_state () = both (fun () -> Format.printf "a") ignore

(* expect: R0343 *)
let partial_application_of_state () = let set r () = r := 1 in both (set count) ignore

(* expect: R0343 *)
let function_in_data () = let fs = [bump] in both (fun () -> List.iter (fun f -> f ()) fs) ignore

exception Work of (unit -> unit)

(* expect: R0343 *)
let function_in_exception () = let e = Work bump in both (fun () -> match e with Work f -> f () | _ -> ()) ignore

let (handle @ total) () = count

(* expect: R0343 *)
let state_from_total () = both (fun () -> incr (handle ())) ignore

(* expect: R0344 *)
let writes_shared (r : int ref @ shared) = r := 1

(* expect: R0344 *)
let inside_shared (r : int ref ref @ shared) = !r := 1

module Sealed : sig
  val said : unit -> int @@ portable
  val total : unit -> int @@ total
  val leaks : unit -> int ref @@ total
  val unsaid : unit -> int
end = struct
  let said () = 1
  let total () = 2
  let leaks = handle
  let unsaid () = 3
end

let across_signature () = both Sealed.said Sealed.total

(* expect: R0343 *)
let not_promised () = both Sealed.unsaid ignore

(* expect: R0343 *)
let sealed_state () = both (fun () -> incr (Sealed.leaks ())) ignore

(* expect: R0343 *)
module Lies : sig val bump : unit -> unit @@ portable end = struct let bump = bump end

(* expect: R0343 *)
module Lies_by_default : sig @@ portable val bump : unit -> unit end = struct let bump = bump end

let total_parameter (f : (unit -> int) @ total) = both f f
let total_with_state (f : (unit -> int ref) @ total) = both (fun () -> incr (f ())) ignore

(* expect: R0343 *)
let gives_it_state () = total_with_state handle

(* expect: R0343 *)
module Forks (X : sig val get : unit -> int ref @@ total end) = struct
  let go () = both (fun () -> incr (X.get ())) ignore
end
module Forked = Forks (struct let get = handle end)

module Curried : sig val add : (a : int) -> (b : int) -> {r : int | r = a + b} @@ portable end = struct
  let add a b = a + b
end

(* expect: R0343 *)
module Counts : sig val from : (a : int) -> unit -> {r : int | r = a} @@ portable end = struct
  let from a = let calls = ref 0 in fun () -> incr calls; a
end
