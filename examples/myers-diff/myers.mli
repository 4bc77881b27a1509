(** Shortest edit scripts between two lists. *)

type 'a edit = Keep of 'a | Delete of 'a | Insert of 'a

let rec source (script : 'a edit list) =
  match script with
  | [] -> []
  | (Keep v | Delete v) :: rest -> v :: source rest
  | Insert _ :: rest -> source rest

let rec target (script : 'a edit list) =
  match script with
  | [] -> []
  | (Keep v | Insert v) :: rest -> v :: target rest
  | Delete _ :: rest -> target rest

let rec changes (script : 'a edit list) =
  match script with
  | [] -> 0Z
  | Keep _ :: rest -> changes rest
  | (Delete _ | Insert _) :: rest -> Bigint.succ (changes rest)

(** No script makes fewer changes than this, and [diff] makes just as many. *)
val distance : 'a list -> 'a list -> {d : Bigint.t | d >= 0Z} @ ghost @@ total

val none_is_shorter :
  (s : 'a edit list) -> {u : unit | distance (source s) (target s) <= changes s} @@ total

val invert :
  (s : 'a edit list) ->
  {r : 'a edit list | source r === target s && target r === source s && changes r = changes s}
  @@ total

module type Element = sig
  type t : logical_data
  val equal : (a : t) -> (b : t) -> {r : bool | r = (a === b)} @@ total [@@cost 1Z]
end

module Make (E : Element) : sig
  (** Takes O((N + M) D) steps. *)
  val diff :
    (a : E.t list) -> (b : E.t list) ->
    {s : E.t edit list | source s === a && target s === b && changes s = distance a b} @@ total
  [@@cost Bigint.(24Z * (List.size a + List.size b + 1Z) * (distance a b + 1Z))]

  val apply :
    (s : E.t edit list) -> (a : E.t list) ->
    {r : E.t list option | r === (if a === source s then Some (target s) else None)} @@ total
end
