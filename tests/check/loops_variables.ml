(* Tracked variables: branches, order of evaluation, handlers, and the ways a cell escapes. *)

let clamp (x : int) : {r : int | 0 <= r && r <= 9} =
  let mutable y = x in
  if y < 0 then y <- 0;
  if y > 9 then y <- 9;
  y

(* expect: refuted with x = 10 *)
let half_clamp (x : int) : {r : int | 0 <= r && r <= 9} =
  let mutable y = x in
  if y < 0 then y <- 0 else if y > 10 then y <- 9;
  y

let by_case (o : int option) : {r : int | match o with None -> r = 1 | Some n -> r = n || r = 2} =
  let cell = ref 0 in
  (match o with None -> incr cell | Some n when n > 0 -> cell := n | Some _ -> cell := 2);
  !cell

let failed_guard_writes (n : int) : {r : int | r = 1} =
  let cell = ref 0 in
  match n with _ when (incr cell; n > 0) -> !cell | _ -> !cell

let short_circuit (a : bool) : {r : int | r = if a then 1 else 0} =
  let cell = ref 0 in
  ignore (a && (incr cell; true));
  !cell

let right_to_left () : {p : int * int | p = (1, 0)} =
  let cell = ref 0 in
  (!cell, (let old = !cell in incr cell; old))

(* expect: refuted *)
let left_to_right () : {r : int | r = 1} =
  let cell = ref 0 in
  (incr cell; 0) + !cell

let bindings_in_order () : {r : int | r = 1} =
  let cell = ref 0 in
  let _a = incr cell and b = !cell in
  b

let matched_in_order () : {r : int | r = 1} =
  let cell = ref 0 in
  match (incr cell, !cell) with (), b -> b

let closure_keeps_a_copy () : {r : int | r = 1} =
  let mutable x = 1 in
  let copy = x in
  let get () = copy in
  x <- 2;
  get ()

let untouched_by_body (risky : unit -> unit) : {r : int | r = 5} =
  let mutable kept = 4 in
  let mutable other = 0 in
  kept <- kept + 1;
  (try other <- 1; risky () with Exit -> ());
  kept

let handler_knows_the_type (risky : unit -> unit) : {r : int | r > 0} =
  let mutable n : {n : int | n > 0} = 1 in
  (try n <- 2; risky (); n <- 3 with Exit -> ());
  n

(* expect: refuted *)
let handler_sees_the_middle (b : bool) : {r : int | r = 1} =
  let mutable n = 1 in
  match n <- 0; (if b then raise Exit); n <- 1 with () -> n | exception Exit -> n

let cases_are_not_caught (b : bool) : {r : int | r = 1} =
  let mutable n = 1 in
  match if b then raise Exit with () -> n <- 2; n - 1 | exception Exit -> n

(* expect: refuted *)
let write_meets_the_type () : int =
  let n : {n : int | n > 0} ref = ref 1 in
  decr n;
  !n

let elements_keep_their_type (n : int) : {v : int | v >= 0} list =
  let found = ref [] in
  for i = 0 to n do found := i :: !found done;
  !found

(* expect: refuted *)
let elements_lose_it (n : int) : {v : int | v > 0} list =
  let found = ref [] in
  for i = 0 to n do found := i :: !found done;
  !found

(* expect: refuted *)
let passed_on () : {r : int | r = 0} =
  let cell = ref 0 in
  Fun.id incr cell;
  !cell

(* expect: refuted *)
let stored_in_another () : {r : int | r = 0} =
  let cell = ref 0 in
  let holder = ref cell in
  !holder := 1;
  !cell

(* expect: refuted *)
let written_in_a_module () : {r : int | r = 0} =
  let cell = ref 0 in
  let module M = struct let bump () = incr cell end in
  M.bump ();
  !cell

let read_by_a_proof (x : {x : int | x < 100}) : unit =
  let mutable y = x in
  y <- y + 1;
  prove_ (y > x)

(* expect: mode *)
let written_by_ghost_code () : {r : int | r = 1} =
  let mutable y = 0 in
  ghost_ (y <- 1);
  y

(* expect: mode *)
let written_by_an_invariant () : unit =
  let y = ref 0 in
  for[@invariant incr y; true] _ = 0 to 1 do () done

(* expect: mode *)
let ghost_value_stored (g : int @ ghost) : int =
  let y = ref 0 in
  y := g;
  !y

let ghost_code_has_its_own () : unit =
  ghost_ (let mutable y = 0 in y <- y + 1; prove_ (y = 1))

(* expect: mode *)
let named_in_a_type () : int =
  let y = ref 0 in
  let same : {v : int | v = !y} = 0 in
  incr y;
  same

(* expect: mode *)
let (knot @ total) () : {r : int | false} =
  let f = ref (fun () -> 0) in
  f := (fun () -> !f ());
  !f ()

(* expect: mode *)
let (counter @ total) () =
  let n = ref 0 in
  fun () -> incr n; !n

let many_branches (x : int) : {r : int | 0 <= r && r <= 24} =
  let mutable n = 0 in
  if x > 0 then n <- n + 1; if x < -0 then n <- n + 1; if x = 0 then n <- n + 1;
  if x > 3 then n <- n + 1; if x < -3 then n <- n + 1; if x = 3 then n <- n + 1;
  if x > 6 then n <- n + 1; if x < -6 then n <- n + 1; if x = 6 then n <- n + 1;
  if x > 9 then n <- n + 1; if x < -9 then n <- n + 1; if x = 9 then n <- n + 1;
  if x > 12 then n <- n + 1; if x < -12 then n <- n + 1; if x = 12 then n <- n + 1;
  if x > 15 then n <- n + 1; if x < -15 then n <- n + 1; if x = 15 then n <- n + 1;
  if x > 18 then n <- n + 1; if x < -18 then n <- n + 1; if x = 18 then n <- n + 1;
  if x > 21 then n <- n + 1; if x < -21 then n <- n + 1; if x = 21 then n <- n + 1;
  n

let ghost_counter (n : {n : int | 0 <= n && n < 100}) : {r : int | r = 2 * n} =
  let mutable turns @ ghost = 0 in
  let mutable left = n in
  let mutable total = 0 in
  while[@invariant total = 2 * turns && turns + left = n] left > 0 do
    turns <- ghost_ (turns + 1);
    left <- left - 1;
    total <- total + 2
  done;
  total

(* expect: mode *)
let ghost_counter_steers () : int =
  let mutable turns @ ghost = 0 in
  turns <- ghost_ (turns + 1);
  if turns > 0 then 1 else 0

(* expect: mode *)
let ghost_cell_is_counted () : unit =
  let (turns @ ghost) = ref (ghost_ 0) in
  incr turns
