(* Written invariants, at the edges of a range and of a run. *)

let triangle (n : {n : int | 0 <= n && n < 1000}) : {r : int | 2 * r = n * (n + 1)} =
  let mutable total = 0 in
  for[@invariant 2 * total = i * (i - 1)] i = 1 to n do total <- total + i done;
  total

let product (a : int) (b : {b : int | b >= 0}) : {r : int | r = a * b} =
  let total = ref 0 and left = ref b in
  while[@invariant !total + a * !left = a * b] !left > 0 do
    total := !total + a;
    decr left
  done;
  !total

let grid (n : {n : int | 0 <= n && n < max_int}) : {r : int | r = 3 * n} =
  let cells = ref 0 in
  for[@invariant !cells = 3 * i] i = 0 to n - 1 do
    for[@invariant !cells = 3 * i + (3 - j)] [@invariant j >= 0] j = 3 downto 1 do incr cells done
  done;
  !cells

let skipped (a : int) : {r : int | a > 0 ==> r = 7} =
  let cell = ref 7 in
  for _ = a to 0 do cell := !cell * 2 done;
  !cell

(* expect: R0406 *)
let false_on_entry (n : int) : unit = for[@invariant i < n] i = 0 to -1 do () done

(* expect: R0407 *)
let broken_at_the_end () : unit = for[@invariant i <= 3] i = 0 to 3 do () done

(* expect: R0407 *)
let wraps_at_the_bottom () : unit = for[@invariant i < 0] i = min_int + 1 downto min_int do () done

(* expect: unproved *)
let true_but_weak (n : int) : unit =
  let mutable a = 0 in
  let mutable b = 0 in
  for[@invariant a mod 2 = 0] _ = 1 to n do a <- a + b; b <- b + 2 done

(* expect: refuted *)
let invariant_must_be_safe (n : int) : unit = for[@invariant 0 = 0 / (3 - i)] i = 0 to n do () done

(* expect: refuted *)
let body_may_not_run (n : int) : {r : int | r >= 0} =
  for _ = 0 to n do assert (n >= 0) done;
  n

(* expect: refuted *)
let condition_writes_last (n : {n : int | 0 <= n && n < 9}) : {r : int | r <= n} =
  let i = ref 0 in
  while[@invariant !i <= n] (incr i; !i <= n) do () done;
  !i

(* expect: mode *)
let shared_cell (cell : int ref) : unit = while[@invariant !cell > 0] false do () done

(* expect: type *)
let not_a_predicate () = while[@invariant 1] false do () done

let power_of_two : {p : int | p > 0} =
  let p = ref 1 in
  while[@invariant !p > 0] !p < 1000 do p := 2 * !p done;
  !p

module Stepper (Limit : sig val most : {n : int | n >= 0} end) = struct
  let last () : {r : int | r = Limit.most} =
    let mutable i = 0 in
    while[@invariant i <= Limit.most] i < Limit.most do i <- i + 1 done;
    i
end

module Three = Stepper (struct let most = 3 end)

let least (a : {a : int iarray | Iarray.length a > 0})
  : {r : int | forall_ (k : int) -> 0 <= k && k < Iarray.length a ==> r <= Iarray.get a k} =
  let low = ref (Iarray.get a 0) in
  for[@invariant forall_ (k : int) -> 0 <= k && k < i ==> !low <= Iarray.get a k]
    i = 1 to Iarray.length a - 1 do
    if Iarray.get a i < !low then low := Iarray.get a i
  done;
  !low

let absent (a : int iarray) (x : int)
  : {b : bool | b ==> forall_ (k : int) -> 0 <= k && k < Iarray.length a ==> Iarray.get a k <> x} =
  let mutable i = 0 in
  while[@invariant forall_ (k : int) -> 0 <= k && k < i ==> Iarray.get a k <> x]
    i < Iarray.length a && Iarray.get a i <> x do
    i <- i + 1
  done;
  i = Iarray.length a

(* expect: refuted *)
let quantifier_sees_the_old_value () : unit =
  let mutable top = 0 in
  prove_ (forall_ (k : int) -> 0 <= k && k < top ==> k < 0);
  top <- 2;
  prove_ (forall_ (k : int) -> 0 <= k && k < top ==> k < 0)

(* expect: mode *)
let written_by_a_quantifier () : unit =
  ghost_ (let mutable x = 0 in ignore (forall_ (k : int) -> x <- k; true))

(* expect: termination|mode *)
let rec (own_invariant @ total) (x : int) : {u : unit | false} =
  for[@invariant own_invariant x; false] _ = 1 to 0 do () done
