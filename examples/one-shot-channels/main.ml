open One_shot_channels
open Borrow_iarray

(* What the thread that sends knows, the thread that receives has got. *)
let relay (x : int) : {y : int | y = x} =
  let sender, receiver = create () in
  let (y, received), sent =
    Vox_parallel.fork_join (fun () -> receive receiver) (fun () -> send sender x)
  in
  agree sent received;
  y

type buffer = int Owned_array.t

(* The first [n] elements have changed sign. *)
let is_negation (before : buffer @ immutable) (after : buffer @ immutable) (n : int) =
  ghost_ (let a = Owned_array.contents before and b = Owned_array.contents after in
          Iarray.length b = Iarray.length a
          && forall_ k -> 0 <= k && k < Iarray.length a
             ==> b.:(k) = if k < n then -a.:(k) else a.:(k))

let rec negate (n : {n : int | n >= 0}) (a : {a : buffer | n <= Owned_array.length a} @ unique)
    : {b : buffer | is_negation a b n} @ unique =
  if n = 0 then a
  else
    let x = Owned_array.get (borrow_ a) (n - 1) in
    negate (n - 1) (Owned_array.set a (n - 1) (-x))

(* Is sent a buffer, writes it in place, and sends it back. *)
let worker (jobs : buffer receiver @ unique) (results : buffer sender @ unique)
    : {p : buffer receipt * buffer receipt | let job, result = p in
        channel job === receives_on jobs && channel result === sends_on results
        && is_negation (message job) (message result) (Owned_array.length (message job))} @ unique =
  let buffer, job = receive jobs in
  let n = Owned_array.length (borrow_ buffer) in
  (job, send results (negate n buffer))

let negated (a : buffer @ unique) : {b : buffer | is_negation a b (Owned_array.length a)} @ unique =
  let to_worker, jobs = create () and results, from_worker = create () in
  let (job, result), sent =
    Vox_parallel.fork_join (fun () -> worker jobs results) (fun () -> send to_worker a)
  in
  agree sent job;
  collect result from_worker

let () =
  Printf.printf "Relayed: %d\n" (relay 42);
  let back = Owned_array.into_iarray (negated (Owned_array.of_iarray [: 3; -1; 4; -1; 5 :])) in
  let words = List.map string_of_int (Iarray.to_list back) in
  Printf.printf "Negated in place by a worker: %s\n" (String.concat " " words)
