(* Code with effects that claims to end. *)

let calls = ref 0

let note (text : string) = incr calls; print_string text [@@terminates]

let rec countdown n = if n > 0 then (note "."; countdown (n - 1)) [@@terminates]

(* expect: termination *)
let rec count_on n = note "."; count_on (n + 1) [@@terminates]

(* expect: termination *)
let rec for_ever () : unit = note "."; for_ever () [@@terminates]

let library (cells : int array) (xs : int list) =
  for i = 0 to 3 do cells.(i) <- cells.(i) / List.hd xs done;
  List.iter (fun x -> note (string_of_int x)) xs;
  Array.iter (fun x -> Printf.printf "%d\n" x) cells;
  let text = Buffer.create 8 in
  Buffer.add_string text "done";
  (try print_endline (Buffer.contents text) with Failure _ -> raise Not_found)
[@@terminates]

let silent () = incr calls

(* expect: termination *)
let calls_unmarked () = silent () [@@terminates]

let rec wander n = if n = 1 then 1 else wander (n * 3)

(* expect: mode *)
let calls_wander () = note "."; wander 2 [@@terminates]

let twice f = f (); f (); incr calls [@@terminates]
let passes_on () = twice (fun () -> note "!") [@@terminates]

(* expect: termination *)
let passes_unmarked () = twice silent [@@terminates]

(* expect: termination *)
let local_loop () =
  let rec go n = incr calls; if n <> 0 then go (n - 2) in
  go 7
[@@terminates]

(* expect: termination *)
let busy () = while !calls >= 0 do note "." done [@@terminates]

(* Descent may go beside a mutable field, but not through one. *)

type chain = End | Link of { mutable hits : int; next : chain }
type ring = { mutable after : ring option }

let rec touch = function End -> () | Link l -> l.hits <- l.hits + 1; touch l.next [@@terminates]

(* expect: termination *)
let rec circle r = match r.after with None -> () | Some next -> circle next [@@terminates]

(* expect: termination *)
let rec drain (left : int ref) = if !left > 0 then (decr left; drain left) [@@terminates]

(* Knots. *)

let hook = ref (fun () -> ())

(* expect: termination *)
let run_hook () = !hook () [@@terminates]

type self = Self of (self -> unit)

(* expect: termination *)
let apply_self (Self f as s) = f s [@@terminates]

exception Smuggled of (unit -> unit)

(* expect: termination *)
let unpack (e : exn) = match e with Smuggled f -> f () | _ -> () [@@terminates]

let tie start next = let cell = ref start in cell := next (fun () -> !cell); !cell [@@terminates]

let tied_number () = tie 0 (fun get -> get () + 1) [@@terminates]

(* expect: termination *)
let tied_function () = tie (fun () -> ()) (fun get () -> get () ()) () [@@terminates]

(* It gives no right to be erased. *)

(* expect: mode *)
let erased () = ghost_ (note ""); 0

(* Signatures. *)

module type Logger = sig
  val log : int -> unit [@@terminates]
  val flush : unit -> unit
end

module Dots : Logger = struct
  let rec log n = if n > 0 then (incr calls; log (n - 1))
  let flush () = silent ()
end

let logs () = Dots.log 3 [@@terminates]

(* expect: termination *)
let flushes () = Dots.flush () [@@terminates]

(* expect: termination *)
module Stuck : Logger = struct
  let rec log n = if n <> 0 then (incr calls; log (n - 2))
  let flush () = ()
end

module Unmarked = struct
  let rec log n = incr calls; log (n + 1)
  let flush () = ()
end

(* expect: termination *)
module Sealed_later : Logger = Unmarked

module Twice (L : Logger) = struct
  let log n = L.log n; L.log n [@@terminates]
end

module Twice_dots = Twice (Dots)

let logs_twice () = Twice_dots.log 1 [@@terminates]

(* expect: termination *)
module Twice_unmarked = Twice (Unmarked)

(* A comparison goes round a cycle for ever. *)
type ring = {label : int; mutable after : ring option}

(* expect: termination *)
let alike (a : ring) (b : ring) = a = b [@@terminates]

(* expect: termination *)
let is_among (a : ring) (all : ring list) = List.mem a all [@@terminates]

let is_last (a : ring) (b : ring) = a == b || a.after = None || a.label = b.label [@@terminates]

let same_cells (a : int ref list) (b : int ref list) = a = b || List.mem (ref 0) a [@@terminates]

(* expect: R0610 *)
let leave () : unit = exit 0 [@@terminates] [@@raises nothing]

let give_up () : unit = raise Exit [@@terminates]
