open Reference_locks

(* Every part of the share gets a thread, which increments [each] times. *)
let rec work (threads : int) (each : {n : int | n >= 0})
    (s : {s : Counter.share | threads > 0 && Counter.parts s = threads} @ unique)
    : {r : Counter.share | Counter.(is_share (name s) threads (amount s + threads * each) r)}
      @ unique =
  if threads > 1 then
    let one, others = Counter.split 1 s in
    let one, others =
      Vox_parallel.fork_join (fun () -> work 1 each one) (fun () -> work (threads - 1) each others)
    in
    Counter.join one others
  else if each = 0 then s
  else work 1 (each - 1) (Counter.increment s)

let total start (threads : {n : int | n > 0}) (each : {n : int | n >= 0})
    : {n : int | n = start + threads * each} =
  Counter.read (work threads each (Counter.create start threads))

(* A lock on an array, whose two balances are never negative and always add up to 100. *)
module Owned_array = Borrow_iarray.Owned_array

module Bank = Lock (struct
  type t = int Owned_array.t
  type key = unit

  let holds () accounts =
    ghost_ (let a = Owned_array.contents accounts in
            Iarray.length a = 2 && a.:(0) >= 0 && a.:(1) >= 0 && a.:(0) + a.:(1) = 100)
end)

let rec pay bank (amount : {n : int | n >= 0})
    (s : {s : G.share | Bank.is_share bank 1 0 s} @ unique ghost)
    : {r : unit Bank.outcome | Bank.is_share bank 1 0 r.share} @ unique =
  match Bank.try_acquire bank s with
  | { value = None; share } -> pay bank amount share
  | { value = Some (accounts, guard); share } ->
    let left = max 0 (Owned_array.get (borrow_ accounts) 0 - amount) in
    let accounts = Owned_array.set (Owned_array.set accounts 0 left) 1 (100 - left) in
    { value = (); share = Bank.release bank guard accounts share }

let after_two_payments () : {a : int iarray | Iarray.length a = 2 && a.:(0) + a.:(1) = 100} =
  let { Bank.value = bank; share } = Bank.create () 2 (Owned_array.of_iarray [: 100; 0 :]) in
  let { G.left; right } = G.split 1 share in
  let a, b = Vox_parallel.fork_join (fun () -> pay bank 30 left) (fun () -> pay bank 12 right) in
  match (Bank.try_acquire bank (G.join a.share b.share)).value with
  | Some (accounts, _) -> Owned_array.into_iarray accounts
  | None -> unreachable_ ()

let () =
  Printf.printf "4 threads add 1000 each to 17: %d\n" (total 17 4 1000);
  let balances = after_two_payments () in
  Printf.printf "2 threads pay 30 and 12 out of 100: %d and %d\n" balances.:(0) balances.:(1)
