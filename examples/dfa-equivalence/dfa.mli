(** Comparing tables, and making them as small as can be. *)

type table = {t : Table.t | Table.valid t}

let equivalent a b : bool @ ghost =
  ghost_ (forall_ word -> Table.accepts a word = Table.accepts b word)

type verdict = Equivalent | Differ_on of int list

val compare :
  (a : table) -> (b : table) ->
  {v : verdict |
    match v with
    | Equivalent -> equivalent a b
    | Differ_on word -> Table.accepts a word <> Table.accepts b word}
  @@ total

val reduce : (a : table) -> {r : table | equivalent a r} @@ total

(** No table for the same words has fewer rows. *)
val none_is_smaller :
  (a : table) -> (rival : {b : table | equivalent a b}) ->
  {u : unit | List.size (reduce a).rows <= List.size rival.rows} @@ total
