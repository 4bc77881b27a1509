(** What the searches of [String] find: [index], [contains], [exists], [for_all], [trim] and their
    relatives. These laws need no call. *)

open String_search

let rec (first_found @ total) (p : (char -> bool) @ total) (wanted : bool) s (i : int)
    : {u : unit | forall_ k -> 0 <= i && i <= k && k < String.length s ==>
                    match up p wanted s i with
                    | Some found -> k <= found ==> (p s.[k] = wanted) = (k = found)
                    | None -> p s.[k] <> wanted} =
  if 0 <= i && i < String.length s then first_found p wanted s (i + 1)
[@@decreases String.length s - i] [@@auto]

let rec (last_found @ total) (p : (char -> bool) @ total) (wanted : bool) s (i : int)
    : {u : unit | forall_ k -> 0 <= k && k <= i && i < String.length s ==>
                    match down p wanted s i with
                    | Some found -> k >= found ==> (p s.[k] = wanted) = (k = found)
                    | None -> p s.[k] <> wanted} =
  if 0 <= i && i < String.length s then last_found p wanted s (i - 1)
[@@decreases i] [@@auto]
