open Bigint.Arithmetic
open List
open List_spec

module Make (O : Preorder) = struct
  let rec (load @ total) runs : {n : Bigint.t | n >= 0Z} =
    match runs with [] -> 0Z | run :: rest -> weight run + load rest

  let rec merge xs ys : {r : O.t list | weight r = weight xs + weight ys} =
    match xs, ys with
    | [], rest | rest, [] -> rest
    | x :: xs', y :: ys' -> if O.leq x y then x :: merge xs' ys else y :: merge xs ys'
  [@@cost weight xs + weight ys]

  let rec singletons (xs : O.t list)
      : {r : O.t list list | concat r === xs && for_all sorted r
                             && size r = size xs && load r = weight xs} =
    match xs with [] -> [] | x :: rest -> [x] :: singletons rest
  [@@cost size xs]

  let rec merge_pairs runs
      : {r : O.t list list | load r = load runs && size r = (size runs + 1Z) / 2Z} =
    match runs with a :: b :: rest -> merge a b :: merge_pairs rest | _ -> runs
  [@@cost load runs + 2Z * (size runs / 2Z)]

  let rec merge_all runs =
    match runs with [] -> [] | [run] -> run | _ -> merge_all (merge_pairs runs)
  [@@cost load runs * log2 (size runs) + 4Z * size runs]

  let tied v xs = filter (ties v) xs

  let rec (no_ties_above @ total) v (xs : {l : O.t list | sorted l})
      : {u : unit | xs = [] || O.leq (hd xs) v || tied v xs = []} =
    match xs with x :: (y :: _ as rest) -> O.transitive x y v; no_ties_above v rest | _ -> ()

  let rec (merging @ total) v (xs : {l : O.t list | sorted l}) (ys : {l : O.t list | sorted l})
      : {u : unit | let r = merge xs ys in
                    sorted r && count v r = count v xs + count v ys
                    && tied v r === tied v xs @ tied v ys} =
    match xs, ys with
    | x :: xs', y :: ys' ->
      if O.leq x y then merging v xs' ys
      else (O.connected x y; O.transitive x v y; no_ties_above v xs; merging v xs ys')
    | _ -> ()

  (** Both hold [v] as often, and its ties in the same order. *)
  let agree_on v xs ys = ghost_ (count v xs = count v ys && tied v xs === tied v ys)

  let rec (merging_pairs @ total) v (runs : {l : O.t list list | for_all sorted l})
      : {u : unit | let r = merge_pairs runs in
                    for_all sorted r && agree_on v (concat r) (concat runs)} =
    match runs with
    | a :: b :: rest ->
      merging v a b;
      merging_pairs v rest;
      filter_append (ties v) (merge a b) (concat (merge_pairs rest));
      filter_append (ties v) a (b @ concat rest);
      filter_append (ties v) b (concat rest)
    | _ -> ()

  let rec (merging_all @ total) v (runs : {l : O.t list list | for_all sorted l})
      : {u : unit | sorted (merge_all runs) && agree_on v (merge_all runs) (concat runs)} =
    match runs with _ :: _ :: _ -> merging_pairs v runs; merging_all v (merge_pairs runs) | _ -> ()

  let sort xs =
    let runs = singletons xs in
    ghost_ (match xs with [] -> () | x :: _ -> merging_all x runs);
    ghost_ (permutation_of_counts (merge_all runs) xs (fun v -> merging_all v runs));
    merge_all runs

  let stable x xs = merging_all x (singletons xs)
end
