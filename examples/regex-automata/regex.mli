(** Regular expressions over [int] symbols. *)

type t = Empty | Epsilon | Symbol of int | Alt of t * t | Seq of t * t | Star of t

(** One way to produce a word. A star is [Nothing], or [Both] one round and the rest. *)
type derivation =
  | Nothing
  | Letter of int
  | Left of derivation
  | Right of derivation
  | Both of derivation * derivation

let rec derives r d =
  match r, d with
  | (Epsilon | Star _), Nothing -> true
  | Symbol c, Letter l -> c = l
  | Alt (a, _), Left d | Alt (_, a), Right d -> derives a d
  | Seq (a, b), Both (first, rest) -> derives a first && derives b rest
  | Star a, Both (first, rest) -> derives a first && derives r rest
  | _ -> false

let rec yield d =
  match d with
  | Nothing -> []
  | Letter c -> [c]
  | Left d | Right d -> yield d
  | Both (first, rest) -> yield first @ yield rest

let denotes r word : bool @ ghost = ghost_ (exists_ d -> derives r d && yield d = word)

val matches : (r : t) -> (word : int list) -> {b : bool | b = denotes r word} @@ total

(** Gives a table for the same words, with no row that is out of reach. *)
val lower :
  (r : t) ->
  {m : Table.t |
    Table.valid m
    && (forall_ word -> Table.accepts m word = denotes r word)
    && forall_ s -> Table.has m s ==> exists_ word -> Table.run m m.start word = s}
  @@ total
