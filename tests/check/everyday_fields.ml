(* Mutable fields: what their types say, and when two reads agree. *)

type tank = { volume : {n : int | n > 0}; mutable level : {n : int | 0 <= n && n <= volume}; mutable uses : int }

(* Immutable fields are total, beside mutable ones. *)

let (half @ total) (t : tank) : {n : int | n >= 0} = t.volume / 2

let (half_by_pattern @ total) ({ volume; _ } : tank) : {n : int | n >= 0} = volume / 2

let set_level (t : tank) (n : {n : int | 0 <= n && n <= half t}) : unit = t.level <- n

let empty (volume : {n : int | n > 0}) : {t : tank | t.volume = volume} = { volume; level = 0; uses = 0 }

(* expect: mode *)
let (level_of @ total) (t : tank) = t.level

(* expect: mode *)
let (level_by_pattern @ total) ({ level; _ } : tank) = level

(* expect: mode *)
let nonempty (t : {t : tank | t.level > 0}) = ()

(* expect: mode *)
let (new_tank @ total) () = { volume = 1; level = 0; uses = 0 }

type chain = { weight : int; mutable next : chain option }

(* expect: mode *)
let (weight_of @ total) (c : chain) = c.weight

type hooked = { arity : int; mutable hook : unit -> bool }

let arity_of (h : hooked) : {n : int | n = h.arity} = prove_ (h.arity = h.arity); h.arity

(* expect: mode *)
let (fire @ total) (h : hooked) = h.hook ()

(* expect: termination *)
let fire_and_end (h : hooked) = h.hook () [@@terminates]

(* expect: termination *)
let match_and_end ({ hook; _ } : hooked) = hook () [@@terminates]

type cells = Last | Cell of { mutable seen : bool; rest : cells }

let rec (count @ total) (c : cells) : Bigint.t = match c with Last -> 0Z | Cell { rest; _ } -> Bigint.succ (count rest)

let (count_is_natural @ total) (c : cells) : {u : unit | count c >= 0Z} = ()

(* Every way to give a field a value proves its type. *)

(* expect: refuted *)
let overfull () : tank = { volume = 1; level = 2; uses = 0 }

let widened (t : {t : tank | t.volume < 100}) : tank = { t with volume = t.volume + 1 }

(* expect: refuted with t = { volume = 2; level = 2; uses = 0 } *)
let narrowed (t : tank) : tank = { t with volume = 1 }

(* expect: refuted *)
let pour (a : tank) (b : tank) : unit = b.level <- a.level

type gauge = Broken | Dial of { top : int; mutable needle : {n : int | n <= top} }

let peg = function Broken -> () | Dial d -> d.needle <- d.top

let nudge = function Dial d when d.needle < d.top -> d.needle <- d.needle + 1 | _ -> ()

(* expect: refuted *)
let shove = function Broken -> () | Dial d -> d.needle <- d.needle + 1

type ring = Tip | Link of { limit : int; mutable load : {n : int | n <= limit}; mutable after : ring }

let load_fully = function Tip -> () | Link l -> l.load <- l.limit

type 'a box = { mutable item : 'a }

(* expect: rejected *)
let widen_box () : {n : int | n >= 0} =
  let strict : {n : int | n >= 0} box = { item = 0 } in
  let loose : int box = strict in
  loose.item <- -1;
  strict.item

(* Reads that agree. *)

let drain (t : tank) : unit = if t.level > 0 then (t.uses <- t.uses + 1; t.level <- t.level - 1)

let written (t : tank) (n : int) : {r : int | r = n} = t.uses <- n; t.uses

let made () : {r : int | r = 3} = let t = { volume = 5; level = 3; uses = 0 } in t.level

let either (t : tank) (full : bool) : {r : int | r = if full then t.volume else 0} =
  if full then t.level <- t.volume else t.level <- 0;
  t.level

let across_total_calls (t : tank) : unit = if t.level > 0 then (ignore (half t); t.level <- t.level - 1)

let by_pattern (t : tank) : unit = match t with { level = 0; _ } -> () | _ -> t.level <- t.level - 1

let in_a_loop (t : tank) : unit = while t.level > 0 do t.level <- t.level - 1 done

let after_a_loop (t : tank) : {r : int | r = 0} = while t.level > 0 do t.level <- t.level - 1 done; t.level

let in_a_handler (t : tank) (n : int) : unit =
  if t.level > 0 then try t.uses <- 100 / n with Division_by_zero -> t.level <- t.level - 1

let of_two_sizes (a : tank) (b : {b : tank | b.volume <> a.volume}) : {r : int | r = 1} =
  a.uses <- 1; b.uses <- 2; a.uses

let shared_cell (r : {n : int | n >= 0} ref) : unit = if !r > 0 then decr r

let cell_as_record (r : int ref) : {n : int | n = 3} = r := 1; r.contents <- r.contents + 1; incr r; !r

(* Reads that do not. *)

(* expect: refuted *)
let aliased (a : tank) (b : tank) : {r : int | r = 1} = a.uses <- 1; b.uses <- 2; a.uses

(* expect: refuted *)
let aliased_cells (a : int ref) (b : int ref) : {r : int | r = 1} = a.contents <- 1; incr b; a.contents

(* expect: refuted *)
let after_a_call (t : tank) : unit = if t.level > 0 then (drain t; t.level <- t.level - 1)

(* expect: refuted *)
let after_a_helper (t : tank) : {r : int | r = 0} =
  let bump () = t.uses <- 1 in
  t.uses <- 0; bump (); t.uses

(* expect: refuted *)
let after_a_callback (t : tank) : {r : int | r = 0} =
  t.uses <- 0; List.iter (fun n -> t.uses <- n) [1]; t.uses

(* expect: refuted *)
let after_a_stored_function (t : tank) : {r : int | r = 0} =
  let h = { arity = 0; hook = (fun () -> true) } in
  h.hook <- (fun () -> t.uses <- 1; true);
  t.uses <- 0; ignore (h.hook ()); t.uses

(* expect: refuted *)
let in_a_closure (t : tank) : int =
  t.uses <- 0;
  let read () : {r : int | r = 0} = t.uses in
  t.uses <- 1; read ()

(* expect: refuted *)
let in_a_later_turn (t : tank) : unit = if t.level > 0 then for _ = 1 to 2 do t.level <- t.level - 1 done

(* expect: refuted *)
let in_a_condition (t : tank) : {r : int | r = 0} = t.uses <- 0; while t.uses <- 1; false do () done; t.uses

(* expect: refuted *)
let after_a_guard (t : tank) : {r : int | r = 0} =
  t.uses <- 0;
  match t with _ when (t.uses <- 1; false) -> 0 | { uses; _ } -> uses

(* expect: refuted *)
let on_the_right_of_or (t : tank) (b : bool) : {r : int | r = 0} = t.uses <- 0; ignore (b || (t.uses <- 1; true)); t.uses

(* expect: refuted *)
let before_raising (t : tank) : {r : int | r = 0} = t.uses <- 0; try t.uses <- 1; raise Exit with Exit -> t.uses

(* expect: refuted *)
let undone_too_late (t : tank) (n : int) : {r : int | r = 0} =
  t.uses <- 0;
  match t.uses <- 1; ignore (1 / n); t.uses <- 0 with () -> 0 | exception Division_by_zero -> t.uses

let right_first (t : tank) : {r : int | r = 1} = t.uses <- 0; t.uses + (t.uses <- 1; 0)

(* expect: refuted *)
let left_last (t : tank) : {r : int | r = 1} = t.uses <- 0; (t.uses <- 1; 0) + t.uses

(* expect: refuted *)
let two_equal_records () : unit =
  let a = { item = 0 } and b = { item = 0 } in
  prove_ (a === b)

(* expect: refuted *)
let two_equal_calls () : {r : int | r = 1} =
  let a = empty 1 and b = empty 1 in
  a.uses <- 1; b.uses

(* expect: termination *)
let rec chase (goal : Bigint.t box) (n : Bigint.t) : unit =
  if n < goal.item then (goal.item <- Bigint.succ goal.item; chase goal (Bigint.succ n))
[@@terminates]

(* One record under two types. *)

type counter = { mutable ticks : int }

module Same = struct type t = counter = { mutable ticks : int } end

(* expect: refuted *)
let re_exported (c : counter) : {r : int | r = 0} = c.ticks <- 0; c.Same.ticks <- 1; c.ticks

module Sealed : sig
  type t = { mutable ticks : int }
  val view : counter -> t
end = struct
  type t = counter = { mutable ticks : int }
  let view c = c
end

(* expect: refuted *)
let behind_a_signature (c : counter) : {r : int | r = 0} =
  let v = Sealed.view c in
  c.ticks <- 0; v.Sealed.ticks <- 1; c.ticks

module type Ticking = sig type t = { mutable ticks : int } end

(* expect: rejected *)
module Both (A : Ticking) (B : Ticking) = struct
  let race (a : A.t) (b : B.t) : {r : int | r = 0} = a.A.ticks <- 0; b.B.ticks <- 1; a.A.ticks
end

(* expect: rejected *)
let at_two_instances (a : 'a box) (b : int box) : {r : int | r = 0} = b.item <- 0; a.item <- a.item; b.item

let other_records (c : counter) (t : tank) : {r : int | r = 0} = c.ticks <- 0; t.uses <- 1; c.ticks

(* Counterexamples show the fields as they were before the run. *)

(* expect: refuted with t = { volume = 7001; level = 7001; uses = 12345 } *)
let rare (t : tank) : unit = if t.uses = 12345 && t.level > 7000 then (t.uses <- 0; t.level <- t.level + 1)

(* expect: refuted with r = ref 4242 *)
let rare_cell (r : int ref) : {n : int | n <> 8484} = r := !r + 4242; !r
