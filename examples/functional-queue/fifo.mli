(** Persistent queues, in amortised constant time. *)

type 'a t : immutable_data

(** Oldest first. *)
val contents : 'a t -> 'a list @ ghost @@ total

(** Steps that have been put off. An [enqueue] adds one, and a [dequeue] pays off those that are
    [due]. So a series of calls, each on the last one's result, takes at most 4 steps a call. *)
val debt : 'a t -> {n : Bigint.t | n >= 0Z} @ ghost @@ total

val due : (q : 'a t) -> {n : Bigint.t | 0Z <= n && n <= debt q} @ ghost @@ total

val empty : {q : 'a t | contents q = [] && debt q = 0Z}

val is_empty : (q : 'a t) -> {r : bool | r = (contents q = [])} @@ total [@@cost 0Z]

val enqueue :
  (q : 'a t) -> (x : 'a) ->
  {r : 'a t | contents r === contents q @ [x] && debt r <= Bigint.succ (debt q)} @@ total
[@@cost 0Z]

val dequeue :
  (q : {q : 'a t | contents q <> []}) ->
  {r : 'a * 'a t | let x, rest = r in
                   contents q === x :: contents rest && Bigint.(debt rest = debt q - due q)}
  @@ total
[@@cost Bigint.(3Z + due q)]
