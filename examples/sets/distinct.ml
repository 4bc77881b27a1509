(* A client that is proved from [Sets.S] alone, and so works with every implementation. *)

module Make (S : Sets.S) = struct
  let rec occurs (x : S.elt) xs : bool @ ghost =
    ghost_ (match xs with [] -> false | y :: rest -> x === y || occurs x rest)

  let rec has_no_repeat xs : bool @ ghost =
    ghost_ (match xs with [] -> true | x :: rest -> not (occurs x rest) && has_no_repeat rest)

  let rec unseen seen xs =
    match xs with
    | [] -> []
    | x :: rest -> if S.mem x seen then unseen seen rest else x :: unseen (S.add x seen) rest

  let rec (occurs_unseen @ total) x seen xs :
      {u : unit | occurs x (unseen seen xs) = (occurs x xs && not (S.mem x seen))} =
    match xs with
    | [] -> ()
    | y :: rest ->
      S.mem_add x y seen;
      occurs_unseen x seen rest;
      occurs_unseen x (S.add y seen) rest

  let rec (unseen_has_no_repeat @ total) seen xs : {u : unit | has_no_repeat (unseen seen xs)} =
    match xs with
    | [] -> ()
    | x :: rest ->
      S.mem_add x x seen;
      occurs_unseen x (S.add x seen) rest;
      unseen_has_no_repeat seen rest;
      unseen_has_no_repeat (S.add x seen) rest

  (* The first occurrence of each element. *)
  let firsts xs : {r : S.elt list | has_no_repeat r} =
    ghost_ (unseen_has_no_repeat S.empty xs);
    unseen S.empty xs

  let (firsts_loses_nothing @ total) x xs : {u : unit | occurs x (firsts xs) = occurs x xs} =
    S.mem_empty x;
    occurs_unseen x S.empty xs
end
