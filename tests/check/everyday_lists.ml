(* A real list fits in memory, so its length does not wrap. One in erased code may be longer. *)

let count (xs : 'a list) : {n : int | n >= 0} = List.length xs

let count_some (xs : {l : 'a list | l <> []}) : {n : int | n > 0} = List.length xs

let one_more (xs : 'a list) : {n : int | n > List.length xs} = List.length xs + 1

let rec by_hand (xs : 'a list) : {n : int | n >= 0 && n = List.length xs} =
  match xs with [] -> 0 | _ :: rest -> 1 + by_hand rest

let exact (xs : 'a list) : {n : int | Bigint.of_int n = List.size xs} = List.length xs

let mean (xs : int list) : int = match xs with [] -> 0 | _ -> List.fold_left ( + ) 0 xs / List.length xs
[@@raises nothing]

let counts (rows : int list list) : {n : int | n >= 0} list = List.map (fun row -> List.length row) rows

(* expect: refuted with xs = [] *)
let mean_of_any (xs : int list) : int = List.fold_left ( + ) 0 xs / List.length xs [@@raises nothing]

(* expect: unproved *)
let (total_count @ total) (xs : 'a list) : {n : int | n >= 0} = List.length xs

(* expect: unproved *)
let of_a_ghost (xs : int list @ ghost) : unit = prove_ (List.length xs >= 0)

let[@opaque] squared (xs : int list) : int list = List.concat_map (fun _ -> xs) xs

(* expect: unproved *)
let of_ghost_code (xs : int list) : unit = let long = ghost_ (squared xs) in prove_ (List.length long >= 0)

type logged = { log : int list @@ ghost; last : int }

(* expect: unproved *)
let of_a_ghost_field (t : logged) : unit = let { log; _ } = t in prove_ (List.length log >= 0)

(* expect: unproved *)
let of_every_list () : unit = prove_ (forall_ (xs : int list) -> List.length xs >= 0)

(* A function whose proof uses the bound is partial. *)

(* expect: mode *)
let in_a_predicate (xs : int list) : {n : int | n = count xs} = 0

let as_a_lemma (xs : int list) : {u : unit | List.length xs >= 0} = ()

(* expect: mode *)
let on_a_ghost (xs : int list @ ghost) : unit = ghost_ (as_a_lemma xs); prove_ (List.length xs >= 0)

let through_another xs = as_a_lemma xs

(* expect: mode *)
let (demanded @ total) (xs : int list) = through_another xs

(* expect: rejected *)
let by_a_local_lemma (xs : int list @ ghost) : unit =
  let lemma (ys : int list) : {u : unit | List.length ys >= 0} = () in
  ghost_ (lemma xs);
  prove_ (List.length xs >= 0)

let apply (lemma : ((ys : int list) -> {u : unit | List.length ys >= 0}) @ total) (xs : int list @ ghost) : unit =
  ghost_ (lemma xs)

(* expect: rejected *)
let by_an_argument (xs : int list @ ghost) : unit = apply (fun _ -> ()) xs

module Counting (X : sig end) = struct
  let count (xs : int list) : {n : int | n >= 0} = List.length xs
end

module Applied = Counting (struct end)

(* expect: mode *)
let (of_a_copy @ total) (xs : int list) = Applied.count xs

(* One that has no need of it stays total. *)

let same (xs : 'a list) : {n : int | n = List.length xs} = List.length xs

let (still_total @ total) (xs : int list) : {n : int | n = same xs} = List.length xs
