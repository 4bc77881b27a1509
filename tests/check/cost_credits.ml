(* Steps that are saved are charged once, and can be spent once. *)

let rec walk (xs : int list) : unit = match xs with [] -> () | _ :: rest -> walk rest [@@cost List.size xs]

let prepaid (xs : int list) (t : {t : Steps.token | Steps.credits t = List.size xs} @ unique ghost) =
  Steps.spend t; walk xs
[@@cost 2Z]

let in_all (xs : int list) = prepaid xs (Steps.save (ghost_ (List.size xs))) [@@cost Bigint.(List.size xs + 4Z)]

(* expect: refuted *)
let saving_is_charged (xs : int list) = prepaid xs (Steps.save (ghost_ (List.size xs))) [@@cost 4Z]

(* expect: mode *)
let saved_for_free (xs : int list) = prepaid xs (ghost_ (Steps.save (List.size xs))) [@@cost 4Z]

(* expect: mode *)
let spent_twice (t : Steps.token @ unique ghost) = Steps.spend t; Steps.spend t

(* expect: type *)
let minted () = Steps.Budget.create 1Z

(* Only the library's own two functions are taken on trust. *)
module Renamed = struct include Steps end

let renamed (xs : int list) (t : {t : Steps.token | Steps.credits t = List.size xs} @ unique ghost) =
  Renamed.spend t; walk xs
[@@cost 2Z]
