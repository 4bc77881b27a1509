open Bigint.Arithmetic

module Make (L : Lattice) = struct
  (* What is [[@opaque]] here has a contract that says all, so unfolding it would waste time. *)

  type folded = {t : term | is_folded t}

  let negate p = match p with Bool b -> Bool (not b) | _ -> Not p

  let both p q =
    match p, q with
    | Bool b, other | other, Bool b -> if b then other else Bool false
    | _ -> And (p, q)

  let either p q =
    match p, q with
    | Bool b, other | other, Bool b -> if b then Bool true else other
    | _ -> Or (p, q)

  let[@opaque] rec leq (a : folded) (b : folded)
      : {r : simple | scope r <= scope (Leq (a, b))
                      && forall_ env -> holds env r = holds env (Leq (a, b))} =
    match a, b with
    | Const x, Const y -> Bool (L.leq x y)
    | Const x, _ when L.leq x L.bottom -> Bool true
    | _, Const y when L.leq L.top y -> Bool true
    | Join (s, t), _ -> both (leq s b) (leq t b)
    | _, Meet (s, t) -> both (leq a s) (leq a t)
    | _ -> Leq (a, b)

  (** The innermost variables have the [known] values, and the others move in to replace them. *)
  let[@opaque] rec variable known (i : natural)
      : {r : folded | term_scope r = max 0Z (i + 1Z - List.size known)
                      && forall_ env -> value env r === lookup (known @ env) i} =
    match known with
    | [] -> Var i
    | x :: outer -> if i = 0Z then Const x else variable outer (i - 1Z)

  let[@opaque] rec fold known t
      : {r : folded | term_scope r <= max 0Z (term_scope t - List.size known)
                      && forall_ env -> value env r === value (known @ env) t} =
    match t with
    | Const _ -> t
    | Var i -> variable known i
    | Join (a, b) ->
      (match fold known a, fold known b with
       | Const x, Const y -> Const (L.join x y)
       | a, b -> Join (a, b))
    | Meet (a, b) ->
      (match fold known a, fold known b with
       | Const x, Const y -> Const (L.meet x y)
       | a, b -> Meet (a, b))
    | Apply (table, a) ->
      (match fold known a with Const x -> Const (L.apply table x) | a -> Apply (table, a))

  let[@opaque] rec reduce known f
      : {r : simple | scope r <= max 0Z (scope f - List.size known)
                      && forall_ env -> holds env r = holds (known @ env) f} =
    match f with
    | Bool _ -> f
    | Leq (a, b) -> leq (fold known a) (fold known b)
    | Not p -> negate (reduce known p)
    | And (p, q) -> both (reduce known p) (reduce known q)
    | Or (p, q) -> either (reduce known p) (reduce known q)
    | Bind (quantifier, body) -> expand known quantifier body L.all

  (** A quantifier over some of the [values], as one copy of its body for each. *)
  and[@opaque] expand known quantifier body values
      : {r : simple | scope r <= max 0Z (scope body - 1Z - List.size known)
                      && forall_ env ->
                           let is_all = quantifier = Forall in
                           (holds env r = is_all) = forall_ x ->
                             List_spec.member x values ==> holds (x :: known @ env) body = is_all} =
    match values with
    | [] -> Bool (quantifier = Forall)
    | x :: others ->
      let first, rest = reduce (x :: known) body, expand known quantifier body others in
      if quantifier = Forall then both first rest else either first rest

  let[@opaque] eliminate f = reduce [] f

  let rec (residue_is_open @ total) f : {u : unit | is_residue f ==> scope f > 0Z} =
    match f with Not p | And (p, _) | Or (p, _) -> residue_is_open p | _ -> ()

  let decide f =
    ghost_ (residue_is_open (eliminate f));
    match eliminate f with Bool b when scope f = 0Z -> Some b | _ -> None

  let[@opaque] rec project (n : natural) f =
    if n = 0Z then eliminate f else eliminate (Bind (Exists, project (n - 1Z) f))

  let subsume guard goal = eliminate (Bind (Forall, Or (Not guard, Bind (Exists, goal))))

  let[@opaque] rec play moves guard goal =
    match moves with
    | [] -> eliminate goal
    | quantifier :: later ->
      let legal, won = project (List.size later) guard, play later guard goal in
      let move = if quantifier = Forall then Or (Not legal, won) else And (legal, won) in
      eliminate (Bind (quantifier, move))
end
