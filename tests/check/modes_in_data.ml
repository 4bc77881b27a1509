(* The modes of a function stay with it inside data, and generic code cannot make them up. *)

type never = {u : unit | false}
let rec spin () : never = spin ()
let idle () = ()

type tame = {f : unit -> unit | true}
let both_total : tame list = [idle; idle]

(* expect: mode *)
let second_prints : tame list = [idle; print_newline]

let second_is_ghost (fs : (unit -> int @ ghost) list) =
  match fs with _ :: f :: _ -> let _ = f () in 0 | _ -> 0

(* expect: mode *)
let second_as_real (fs : (unit -> int @ ghost) list) =
  match fs with _ :: f :: _ -> f () + 1 | _ -> 0

let ignores (_ : int @ ghost) = 0

(* expect: mode *)
let second_reads_it : (int @ ghost -> int) list = [ignores; succ]

let hide x = { Ghost.ghost = x }
let hidden_number : int Ghost.t = hide 1

(* expect: mode *)
let through_ghost_field () : {r : int | r = 1} =
  let { Ghost.ghost = f } = hide spin in
  ghost_ (f ()); 0

type 'a vouched = Vouched of {x : 'a | true}
let vouch x = Vouched x

(* expect: mode *)
let through_refined_field () : {r : int | r = 1} =
  let (Vouched f) = vouch spin in
  ghost_ (f ()); 0

type bound = { low : int; proof : (n : {n : int | n >= 0}) -> {u : unit | low <= n} @@ ghost total }
let calls_its_lemma (b : bound) : {r : int | r <= 0} = ghost_ (b.proof 0); b.low
let calls_its_model (p : (int -> bool) Ghost.t) = ghost_ (prove_ (p.Ghost.ghost 0 = p.Ghost.ghost 0))

type mixed = { safe : int -> int @@ total; risky : unit -> never }

(* expect: mode *)
let calls_the_other (m : mixed) = ghost_ (m.risky ())

type 'a pair = { kept : 'a @@ total; loose : 'a }

(* expect: mode *)
let calls_the_loose_one (p : (unit -> never) pair) = ghost_ (p.loose ())

(* A value whose only functions are in total fields is total, so a contract may mention it freely. *)

type counted = { count : int; same : (x : int) -> {u : unit | x = x} @@ ghost total }

let count_of (c : counted) : {r : int | r = c.count} = c.count
let through (read : counted -> int) c = read c
let fits c = through count_of c

module Counted : sig
  val read : counted list -> int
end = struct
  let read (cs : counted list) : {r : int | cs === [] ==> r = 0} =
    match cs with [] -> 0 | c :: _ -> c.count
end

type mixed = { sure : int -> int @@ total; unsure : int -> int }

let at_zero (m : mixed) : {r : int | r = m.unsure 0} = m.unsure 0
let through_mixed (read : mixed -> int) m = read m

(* expect: R0304 *)
let does_not_fit m = through_mixed at_zero m
