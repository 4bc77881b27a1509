(* Refinements that nobody wrote: of type variables, joins and local functions. *)

type pos = {n : int | n > 0}

let literal () : pos list = let xs = [1; 2; 3] in List.rev xs

(* expect: refuted *)
let bad_literal () : pos list = let xs = [1; 0; 3] in List.rev xs

let mapped (xs : int list) : pos list = List.map (fun x -> if x > 0 then x else 1) xs

(* expect: refuted with xs = [0] *)
let badly_mapped (xs : int list) : pos list = List.map (fun x -> if x >= 0 then x else 1) xs

let (shares @ total) (xs : pos list) : int list = List.map (fun x -> 100 / x) xs

(* expect: refuted with xs = [0] *)
let (any_shares @ total) (xs : int list) : int list = List.map (fun x -> 100 / x) xs

let largest (xs : int list) : pos = List.fold_left (fun best x -> if x > best then x else best) 1 xs

(* expect: refuted with xs = [0] *)
let smallest (xs : int list) : pos = List.fold_left (fun best x -> if x < best then x else best) 1 xs

let joined (flag : bool) (a : pos list) (b : {n : int | n > 5} list) : pos list =
  let chosen = if flag then a else b in
  chosen @ a

(* expect: refuted with flag = false and a = [] and b = [0] *)
let badly_joined (flag : bool) (a : pos list) (b : int list) : pos list =
  let chosen = if flag then a else b in
  chosen @ a

let choose (flag : bool) (a : 'a) (b : 'a) : {r : 'a | r === (if flag then a else b)} = if flag then a else b

let the_contract_decides () : pos = choose true 1 (-1)

let pushed (n : pos) : pos list =
  let stack = ref [] in
  let push x = stack := x :: !stack in
  push n; push 2;
  !stack

(* expect: refuted with n = 1 *)
let badly_pushed (n : pos) : pos list =
  let stack = ref [] in
  let push x = stack := x :: !stack in
  push n; push (n - 1);
  !stack

let at_least (lo : int) (xs : int list) : {n : int | n >= lo} list = List.map (fun x -> max lo x) xs

(* A guess cannot mention a variable that is bound after it. *)

(* expect: rejected *)
let outlived () : unit =
  let last = ref None in
  let swap (n : int) : {r : int | r = n} = match !last with Some old -> old | None -> last := Some n; n in
  ignore (swap 1 + swap 2)

(* A candidate that is safe only under a condition teaches nothing outside it. *)

let (vouch @ total) (n : pos) : {b : bool | b && n > 0} = true

(* expect: refuted with n = 0 *)
let smuggled (n : int) : pos =
  let cell = ref 0 in
  if n > 0 then ignore (cell : {v : int | vouch n} ref);
  ignore !cell;
  n

(* What one call's type argument says of its elements is not known of another call's. *)

let first_or (d : 'a) (xs : 'a list) : 'a = match xs with [] -> d | x :: _ -> x

(* expect: refuted with a = [] and b = [0] *)
let two_instances (a : pos list) (b : int list) : pos * pos = (first_or 1 b, first_or 1 a)

let through_a_pair (p : pos * int) : pos = fst p

(* expect: refuted with p = (1, 0) *)
let wrong_half (p : pos * int) : pos = snd p

(* A guessed predicate has to be safe to run, also when the question is whether a function is total. *)

type divisor = {d : int | d <> 0 && 7 / d = 7 / d}
let by_last (d : divisor) (ds : divisor list) = match List.rev (d :: ds) with x :: _ -> 7 / x | [] -> 0
let (by_one @ total) () = by_last 1 []
let by_any (d : int) (ds : divisor list) = match List.rev (d :: ds) with x :: _ -> 7 / x | [] -> 0

(* expect: mode *)
let (by_zero @ total) () = by_any 0 []

(* What is known of the elements that go into a function is tried of those that come out. *)

let halved_thrice (xs : pos list) : pos list =
  xs |> List.map (fun x -> x / 2 + 1) |> List.map (fun x -> x / 2 + 1) |> List.map (fun x -> x / 2 + 1)
