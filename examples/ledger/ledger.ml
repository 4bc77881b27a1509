(* A ledger whose transfers conserve money. The invariant is the type of one field, and each change
   to that field is a pure step. No balance is negative, and none can overflow. *)

type cents = {n : int | n >= 0}
type account = { owner : string; balance : cents }

let rec total accounts : {sum : Bigint.t | sum >= 0Z} =
  match accounts with [] -> 0Z | first :: rest -> Bigint.(of_int first.balance + total rest)

type t = { supply : cents; mutable accounts : {l : account list | total l = Bigint.of_int supply} }

let create owner (supply : cents) = { supply; accounts = [{ owner; balance = supply }] }

let rec withdraw owner (amount : cents) accounts
    : {l : account list | Bigint.(total l = total accounts - of_int amount)} option =
  match accounts with
  | [] -> None
  | first :: rest when first.owner = owner ->
    if first.balance < amount then None else Some ({ first with balance = first.balance - amount } :: rest)
  | first :: rest -> (
    match withdraw owner amount rest with None -> None | Some rest -> Some (first :: rest))

let rec deposit owner (amount : cents)
    (accounts : {l : account list | Bigint.(total l + of_int amount <= of_int Int.max_int)})
    : {l : account list | Bigint.(total l = total accounts + of_int amount)} =
  match accounts with
  | [] -> [{ owner; balance = amount }]
  | first :: rest when first.owner = owner -> { first with balance = first.balance + amount } :: rest
  | first :: rest -> first :: deposit owner amount rest

(* Tells whether the payer had enough. *)
let transfer ledger payer payee (amount : cents) =
  match withdraw payer amount ledger.accounts with
  | None -> false
  | Some accounts -> ledger.accounts <- deposit payee amount accounts; true
[@@raises nothing]

let () =
  let ledger = create "bank" 1000 in
  let pay payer payee (amount : cents) =
    Printf.printf "%s pays %s %d: %b\n" payer payee amount (transfer ledger payer payee amount)
  in
  pay "bank" "ada" 300;
  pay "ada" "bob" 120;
  pay "bob" "bob" 100;
  pay "bob" "ada" 500;
  List.iter (fun { owner; balance } -> Printf.printf "%s has %d\n" owner balance) ledger.accounts
