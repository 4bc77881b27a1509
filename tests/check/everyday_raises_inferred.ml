(* What a function with no claim raises is inferred at each call. *)

let swap a i j = let kept = a.(i) in a.(i) <- a.(j); a.(j) <- kept

let reverse (a : int array) =
  let n = Array.length a in
  for i = 0 to n / 2 - 1 do swap a i (n - 1 - i) done
[@@raises nothing]

(* expect: refuted *)
let reverse_past_the_end (a : int array) =
  let n = Array.length a in
  for i = 0 to n / 2 - 1 do swap a i (n - i) done
[@@raises nothing]

type table = { cells : int array; mutable next : int }

let get t i = t.cells.(i)

let peek t = if 0 <= t.next && t.next < Array.length t.cells then get t t.next else 0
[@@raises nothing]

(* expect: refuted *)
let peek_blindly t = get t t.next
[@@raises nothing]

(* expect: refuted *)
(* The callback runs again after it has moved on. *)
let peek_twice t =
  if 0 <= t.next && t.next < Array.length t.cells then
    List.iter (fun () -> ignore (get t t.next); t.next <- -1) [ (); () ]
[@@raises nothing]

let sum_by_loop a =
  let rec loop i sum = if i >= Array.length a then sum else loop (i + 1) (sum + a.(i)) in
  loop 0 0
[@@raises nothing]

(* expect: refuted with a = [||] *)
let sum_too_far a =
  let rec loop i sum = if i > Array.length a then sum else loop (i + 1) (sum + a.(i)) in
  loop 0 0
[@@raises nothing]

let rec sum_from a i = if i >= Array.length a then 0 else a.(i) + sum_from a (i + 1)

let sum a = sum_from a 0
[@@raises nothing]

(* expect: refuted *)
let sum_from_anywhere a i = sum_from a i
[@@raises nothing]

let rec count_down n = if n = 3 then failwith "three" else if n <= 0 then 0 else count_down (n - 1)

let below_three () = count_down 2
[@@raises nothing]

(* expect: refuted *)
let above_three () = count_down 7
[@@raises nothing]

let rec ping n = if n <= 0 then 0 else pong (n - 1)
and pong n = if n = 2 then raise Exit else ping n

(* expect: refuted *)
let rally () = ping 9
[@@raises nothing]

let rally_declared n = ping n
[@@raises Exit]

let rec relay f n = if n <= 0 then f () else relay (fun () -> raise Exit) (n - 1)

(* expect: refuted *)
let relayed () = relay (fun () -> ()) 1
[@@raises nothing]

(* Closures *)

let unused () = let fail () = failwith "never" in ignore fail
[@@raises nothing]

let local_getter (a : int array) =
  let at i = a.(i) in
  if Array.length a >= 2 then at 0 + at 1 else 0
[@@raises nothing]

(* expect: refuted *)
let out_of_its_handler () =
  let f = try fun () -> raise Exit with Exit -> fun () -> () in
  f ()
[@@raises nothing]

(* expect: refuted *)
let stored () =
  let cell = ref (fun () -> ()) in
  (try cell := fun () -> raise Exit with Exit -> ());
  !cell ()
[@@raises nothing]

let divide a b = a / b

let partly n = let of_ten = divide 10 in if n > 0 then of_ten n else 0
[@@raises nothing]

(* expect: refuted with n = 0 *)
let partly_unchecked n = let of_ten = divide 10 in of_ten n
[@@raises nothing]

let divider (a : int) = let kept = ref a in fun b -> !kept / b
[@@raises nothing]

(* expect: refuted *)
(* The claim is about making the function. *)
let over_applied b = divider 1 b
[@@raises nothing]

let twice f x = f (f x)

let twice_halved n = twice (fun x -> x / 2) n
[@@raises nothing]

(* expect: refuted *)
let twice_inverted n = if n > 0 then twice (fun x -> 10 / x) n else 0
[@@raises nothing]

let total_callback (f : (int -> int) @ total) (a : int array) = Array.map f a
[@@raises nothing]

let consistent f = if f () = (f () : int) then 0 else failwith "changed"

(* expect: refuted *)
(* It is total only for a total argument. *)
let inconsistent () = let n = ref 0 in consistent (fun () -> incr n; !n)
[@@raises nothing]

(* The library's higher-order functions *)

let clear_all (a : int array) (places : {i : int | 0 <= i && i < Array.length a} list) =
  List.iter (fun i -> a.(i) <- 0) places
[@@raises nothing]

(* expect: refuted *)
let clear_any (a : int array) places = List.iter (fun i -> a.(i) <- 0) places
[@@raises nothing]

let doubled (a : int array) = Array.iteri (fun i x -> a.(i) <- 2 * x) a
[@@raises nothing]

(* expect: refuted *)
let copied (a : int array) (b : int array) = Array.iteri (fun i x -> b.(i) <- x) a
[@@raises nothing]

let mirrored (b : int array) = let n = Array.length b in Array.init n (fun i -> b.(n - 1 - i))
[@@raises nothing]

let total_of rows = Array.fold_left (fun sum row -> sum + Array.fold_left ( + ) 0 row) 0 rows
[@@raises nothing]

let piped (xs : int list) = xs |> List.filter (fun x -> x > 0) |> List.fold_left (fun n x -> n + x / 2) 0
[@@raises nothing]

(* expect: refuted *)
let heads (rows : int list list) = List.map List.hd rows
[@@raises nothing]

let has_zero xs = try List.iter (fun x -> if x = 0 then raise Exit) xs; false with Exit -> true
[@@raises nothing]

let counted (table : (string, int) Hashtbl.t) =
  let sum = ref 0 in
  Hashtbl.iter (fun _ n -> sum := !sum + n) table;
  !sum
[@@raises nothing]

(* expect: refuted|unproved *)
let inverted (table : (string, int) Hashtbl.t) = Hashtbl.iter (fun _ n -> ignore (1 / n)) table
[@@raises nothing]

let protected a b (log : int ref) = Fun.protect ~finally:(fun () -> incr log) (fun () -> a / b)
[@@raises Division_by_zero -> b = 0]

(* expect: refuted *)
let lazily n =
  let s = try Seq.map (fun x -> x / n) (List.to_seq [ 1 ]) with Division_by_zero -> Seq.empty in
  List.of_seq s
[@@raises nothing]

module Ints = Map.Make (Int)

let bumped key m = Ints.add key (1 + try Ints.find key m with Not_found -> 0) m
[@@raises nothing]

module Touchy = Map.Make (struct type t = int let compare a b = compare (10 / a) (10 / b) end)

(* expect: refuted *)
let touchy key = Touchy.mem key (Touchy.singleton 1 ())
[@@raises nothing]

(* Signatures *)

module Sealed : sig
  exception Empty
  val said : int -> int [@@raises Empty]
  val unsaid : int -> int
end = struct
  exception Empty
  let said n = if n = 0 then raise Empty else n
  let unsaid n = n
end

let behind_a_claim n = try Sealed.said n with Sealed.Empty -> 0
[@@raises nothing]

(* expect: unproved *)
let behind_nothing n = Sealed.unsaid n
[@@raises nothing]

module Using (Source : sig val next : unit -> int [@@raises Not_found] end) = struct
  let or_zero () = try Source.next () with Not_found -> 0
  [@@raises nothing]

(* expect: unproved *)
  let unguarded () = Source.next ()
  [@@raises nothing]
end

(* What a short helper checks, writes and returns is known after it. *)

let require_divisor d = if d = 0 then invalid_arg "divisor"

let after_a_check a d = require_divisor d; a / d
[@@raises Invalid_argument _ -> d = 0]

(* expect: refuted *)
let after_a_caught_check a d = (try require_divisor d with _ -> ()); a / d
[@@raises nothing]

let is_spent t = t.next < 0 || t.next >= Array.length t.cells
let advance t = t.next <- t.next + 1

let take t = if is_spent t then None else (let x = get t t.next in advance t; Some x)
[@@raises nothing]

(* expect: refuted *)
let take_late t = if is_spent t then None else (advance t; Some (get t t.next))
[@@raises nothing]

(* expect: refuted *)
let take_in_a_handler t =
  let leave () = advance t; raise Exit in
  if is_spent t then 0 else try leave () with Exit -> get t t.next
[@@raises nothing]

let counter () = let count = ref 0 in fun step -> count := !count + 100 / step; !count

let counted_once () = let next = counter () in try next 1 with Division_by_zero -> 0
[@@raises nothing]

(* expect: refuted *)
let counted_by_zero () = let next = try counter () with _ -> counter () in next 0
[@@raises nothing]

(* expect: refuted *)
let counted_later () = let next = counter () in next 0
[@@raises nothing]

(* expect: refuted *)
let clean_up_fails n = Fun.protect ~finally:(fun () -> ignore (1 / n)) (fun () -> ())
[@@raises Division_by_zero]

exception Wrapped of exn

let rec wrapping n = if n <= 0 then raise Exit else try wrapping (n - 1) with e -> raise (Wrapped e)

(* expect: refuted *)
let wrapped () = wrapping 1
[@@raises Exit]

(* expect: rejected *)
(* Its clients would take a call with one argument to be safe. *)
module Hasty : sig val add : int -> int -> int [@@raises Exit] end = struct
  let add a = if a < 0 then raise Exit; fun b -> a + b
end

module Patient : sig val add : int -> int -> int [@@raises Exit] end = struct
  let add a = let kept = ref a in fun b -> if b < 0 then raise Exit else !kept + b
end

let half_applied () = ignore (Patient.add 1)
[@@raises nothing]

module Renamed : sig exception Done val stop : unit -> unit [@@raises Done] end = struct
  exception Done = Exit
  let stop () = raise Done
end

(* expect: refuted *)
let under_another_name () = Renamed.stop ()
[@@raises Exit -> false | _]

module Two (Names : sig exception One exception Other end) = struct
  let caught () = try raise Names.Other with Names.Other -> ()
  [@@raises nothing]

(* expect: rejected *)
  let may_be_the_same () = raise Names.Other
  [@@raises Names.One -> false | _]
end

let rec deeper : 'a. int -> 'a -> bool = fun n x -> if n = 0 then x = x else deeper (n - 1) (fun () -> x)

(* expect: refuted *)
let compares_at_another_type () = deeper 1 0
[@@raises nothing]

(* expect: refuted *)
(* The library's condition holds only of a total argument. *)
let found_by_chance () = let n = ref 0 in List.find (fun _ -> incr n; !n > 1) [ 1 ]
[@@raises nothing]

(* expect: refuted|unproved *)
let given_to_a_total_function (run : ((unit -> unit) -> unit) @ total) = run (fun () -> raise Exit)
[@@raises nothing]
