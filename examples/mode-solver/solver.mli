(** Quantifier elimination for first-order formulas over any finite lattice. *)

open Bigint.Arithmetic

module type Lattice = sig
  type t : logical_data
  val all : t list
  val is_listed : (x : t) -> {u : unit | List_spec.member x all} [@@auto]
  val leq : t -> t -> bool @@ total
  val bottom : t
  val top : t
  val join : t -> t -> t @@ total
  val meet : t -> t -> t @@ total

  val extremes : (x : t) -> (y : t) -> {u : unit | leq x bottom || leq top y ==> leq x y} [@@auto]

  val least_bound :
    (x : t) -> (y : t) -> (z : t) -> {u : unit | leq (join x y) z = (leq x z && leq y z)} [@@auto]

  val greatest_bound :
    (x : t) -> (y : t) -> (z : t) -> {u : unit | leq z (meet x y) = (leq z x && leq z y)} [@@auto]

  (** Functions on the lattice, which need not be monotone. *)
  type table : logical_data
  val apply : table -> t -> t @@ total
end

module Make (L : Lattice) : sig
  type natural = {n : Bigint.t | n >= 0Z}

  (** [Var 0Z] is the innermost variable. *)
  type term =
    | Const of L.t
    | Var of natural
    | Join of term * term
    | Meet of term * term
    | Apply of L.table * term

  type quantifier = Forall | Exists

  type formula =
    | Bool of bool
    | Leq of term * term
    | Not of formula
    | And of formula * formula
    | Or of formula * formula
    | Bind of quantifier * formula

  (** A variable that is not bound reads [bottom]. *)
  let rec lookup (env : L.t list) (i : Bigint.t) =
    match env with [] -> L.bottom | x :: outer -> if i = 0Z then x else lookup outer (i - 1Z)

  let rec value (env : L.t list) (t : term) =
    match t with
    | Const x -> x
    | Var i -> lookup env i
    | Join (a, b) -> L.join (value env a) (value env b)
    | Meet (a, b) -> L.meet (value env a) (value env b)
    | Apply (table, a) -> L.apply table (value env a)

  let rec holds (env : L.t list) (f : formula) : bool @ ghost =
    ghost_
      (match f with
       | Bool b -> b
       | Leq (a, b) -> L.leq (value env a) (value env b)
       | Not p -> not (holds env p)
       | And (p, q) -> holds env p && holds env q
       | Or (p, q) -> holds env p || holds env q
       | Bind (Forall, body) -> forall_ x -> holds (x :: env) body
       | Bind (Exists, body) -> exists_ x -> holds (x :: env) body)

  (** How long an environment must be to bind every variable. *)
  let rec term_scope (t : term) : natural =
    match t with
    | Const _ -> 0Z
    | Var i -> i + 1Z
    | Join (a, b) | Meet (a, b) -> max (term_scope a) (term_scope b)
    | Apply (_, a) -> term_scope a

  let rec scope (f : formula) : natural =
    match f with
    | Bool _ -> 0Z
    | Leq (a, b) -> max (term_scope a) (term_scope b)
    | Not p -> scope p
    | And (p, q) | Or (p, q) -> max (scope p) (scope q)
    | Bind (_, body) -> max 0Z (scope body - 1Z)

  (** No operation is applied to constants alone. *)
  let rec is_folded (t : term) =
    match t with
    | Const _ | Var _ -> true
    | Join (a, b) | Meet (a, b) -> term_scope t > 0Z && is_folded a && is_folded b
    | Apply (_, a) -> term_scope t > 0Z && is_folded a

  (** No quantifier, no truth value, and no comparison that a law of lattices splits or settles. *)
  let rec is_residue (f : formula) =
    match f with
    | Bool _ | Bind _ | Leq (Join _, _) | Leq (_, Meet _) | Leq (Const _, Const _) -> false
    | Leq (Const x, b) -> not (L.leq x L.bottom) && is_folded b
    | Leq (a, Const y) -> not (L.leq L.top y) && is_folded a
    | Leq (a, b) -> is_folded a && is_folded b
    | Not p -> is_residue p
    | And (p, q) | Or (p, q) -> is_residue p && is_residue q

  type simple = {f : formula | match f with Bool _ -> true | _ -> is_residue f}

  val eliminate :
    (f : formula) ->
    {r : simple | scope r <= scope f && forall_ env -> holds env r = holds env f} @@ total

  (** [None] if it has a free variable. *)
  val decide :
    (f : formula) -> {r : bool option | r = if scope f = 0Z then Some (holds [] f) else None}
    @@ total

  (** Some values of the [n] innermost variables make [f] hold. *)
  let rec solvable (n : Bigint.t) (env : L.t list) (f : formula) : bool @ ghost =
    ghost_ (if n <= 0Z then holds env f else exists_ x -> solvable (n - 1Z) (x :: env) f)

  val project :
    (n : natural) -> (f : formula) ->
    {r : simple | scope r <= max 0Z (scope f - n) && forall_ env -> holds env r = solvable n env f}
    @@ total

  val subsume :
    (guard : formula) -> (goal : formula) ->
    {r : simple | scope r <= max 0Z (max (scope guard - 1Z) (scope goal - 2Z))
                  && forall_ env -> holds env r = forall_ x ->
                       holds (x :: env) guard ==> exists_ y -> holds (y :: x :: env) goal} @@ total

  (** [Exists] can force [goal], if every move of either player must leave [guard] solvable. *)
  let rec wins (moves : quantifier list) (env : L.t list) guard goal : bool @ ghost =
    ghost_
      (match moves with
       | [] -> holds env goal
       | Forall :: rest ->
         forall_ x -> solvable (List.size rest) (x :: env) guard ==> wins rest (x :: env) guard goal
       | Exists :: rest ->
         exists_ x -> solvable (List.size rest) (x :: env) guard && wins rest (x :: env) guard goal)

  val play :
    (moves : quantifier list) -> (guard : formula) -> (goal : formula) ->
    {r : simple | scope r <= max 0Z (max (scope guard) (scope goal) - List.size moves)
                  && forall_ env -> holds env r = wins moves env guard goal} @@ total
end
