(* Threads and atomics. This file needs OCaml 5. *)

(* A fork takes a domain while there is one to spare. After that, its two functions take turns on
   the current domain, and change over at atomic accesses, so that one can wait for the other. *)

type _ Effect.t += Pause : unit Effect.t

let spare_domains = Atomic.make (max 1 (Domain.recommended_domain_count () - 1))

(* How many accesses make a turn. *)
let turn = 64

(* The accesses that are left of this turn, or 0 if nothing on this domain is taking turns. *)
let left_of_turn = Domain.DLS.new_key (fun () -> ref 0)

let[@inline] count_access () =
  let left = Domain.DLS.get left_of_turn in
  if !left > 1 then decr left else if !left = 1 then Effect.perform Pause

type 'a state = Ended of ('a, exn) result | Paused of (unit -> 'a state)

let start f =
  let effc (type b) (request : b Effect.t) =
    match request with
    | Pause ->
      Some (fun (rest : (b, _) Effect.Deep.continuation) -> Paused (Effect.Deep.continue rest))
    | _ -> None
  in
  Effect.Deep.match_with f ()
    { Effect.Deep.retc = (fun value -> Ended (Ok value)); exnc = (fun e -> Ended (Error e)); effc }

let take_turns first second =
  let left = Domain.DLS.get left_of_turn in
  let is_nested = !left > 0 in
  if not is_nested then left := turn;
  let advance = function Paused rest -> rest () | ended -> ended in
  let refill = function Paused _ -> left := turn | Ended _ -> () in
  let rec rounds a b =
    let a = advance a in
    refill a;
    match a, advance b with
    | Ended a, Ended b -> a, b
    | a, b ->
      if is_nested then Effect.perform Pause else left := turn;
      rounds a b
  in
  let endings = rounds (Paused (fun () -> start first)) (Paused (fun () -> start second)) in
  if not is_nested then left := 0;
  endings

let attempt f = match f () with value -> Ok value | exception e -> Error e

(* Whatever takes turns with a fork must not be held up by its join, so such a fork gets no domain. *)
let spawn f =
  let spare = Atomic.get spare_domains in
  if !(Domain.DLS.get left_of_turn) = 0 && spare > 0
     && Atomic.compare_and_set spare_domains spare (spare - 1)
  then match Domain.spawn (fun () -> attempt f) with
    | domain -> Some domain
    | exception Failure _ -> None
  else None

let fork_join first second =
  let endings =
    match spawn first with
    | None -> take_turns first second
    | Some domain ->
      let b = attempt second in
      let a = Domain.join domain in
      Atomic.incr spare_domains;
      a, b
  in
  match endings with
  | _, Error e | Error e, _ -> raise e
  | Ok a, Ok b -> a, b

type atomic = int Atomic.t

let make _key n _resource : atomic = Atomic.make n
let load (a : atomic) = count_access (); Atomic.get a
let exchange (a : atomic) n = count_access (); Atomic.exchange a n
let add a n = count_access (); Atomic.fetch_and_add a n

(* Running code only compares the result with [expected]. *)
let replace a expected desired =
  count_access ();
  if Atomic.compare_and_set a expected desired then expected else lnot expected
