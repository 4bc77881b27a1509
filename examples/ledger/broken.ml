(* The ledger, with a transfer that looks up both balances before it changes either. *)

type cents = {n : int | n >= 0}
type account = { owner : string; balance : cents }

let rec total accounts : {sum : Bigint.t | sum >= 0Z} =
  match accounts with [] -> 0Z | first :: rest -> Bigint.(of_int first.balance + total rest)

type t = { supply : cents; mutable accounts : {l : account list | total l = Bigint.of_int supply} }

let rec balance_of owner accounts : cents =
  match accounts with
  | [] -> 0
  | first :: rest -> if first.owner = owner then first.balance else balance_of owner rest

let rec with_balance owner (balance : cents) accounts =
  match accounts with
  | [] -> [{ owner; balance }]
  | first :: rest ->
    if first.owner = owner then { owner; balance } :: rest else first :: with_balance owner balance rest

(* expect: refuted *)
(* Paying oneself makes money. *)
let transfer ledger payer payee (amount : cents) =
  let from = balance_of payer ledger.accounts and into = balance_of payee ledger.accounts in
  if amount <= from && into <= max_int - amount then
    ledger.accounts <- with_balance payee (into + amount) (with_balance payer (from - amount) ledger.accounts)
