(** Finite maps for specifications. Each has one form, a sorted list, so two maps with the same
    bindings are [===]. The operations take linear time or more: programs use [Map]. *)

(** A total order that identifies no two different keys. *)
module type ExactType = sig
  include Tree_store.TotalOrderedType
  val exact : (x : t) -> (y : t) -> {u : unit | compare x y = 0 ==> x === y} @ ghost @@ total
end

open struct module Tree = Search_tree end

module Make (O : ExactType) = struct
  type key = O.t

  open struct
    let[@opaque] (sign @ total) x y :
        {c : int | c = O.compare x y && (c = 0) = (x === y) && (c < 0) = (O.compare y x > 0)} =
      ghost_ (O.exact x y; O.reflexive x; O.antisymmetric x y);
      O.compare x y

    let[@opaque] (chain @ total) x y z :
        {u : unit | sign x y <= 0 && sign y z < 0 ==> sign x z < 0} =
      ghost_ (O.transitive x y z; O.antisymmetric y z; O.antisymmetric x y);
      ()

    let below x pairs = match pairs with [] -> true | (k, _) :: _ -> sign x k < 0
    let rec sorted pairs =
      match pairs with [] -> true | (k, _) :: rest -> below k rest && sorted rest

    type 'v ordered = {l : (key * 'v) list | sorted l}

    let[@opaque] (lower @ total) x y pairs :
        {u : unit | sign x y <= 0 && below y pairs ==> below x pairs} =
      match pairs with [] -> () | (k, _) :: _ -> chain x y k

    let rec lookup x pairs =
      match pairs with
      | (k, v) :: rest when sign x k >= 0 -> if sign x k = 0 then Some v else lookup x rest
      | _ -> None

    let weight found = if found = None then 0Z else 1Z
    let before k value rest = match value with Some v -> (k, v) :: rest | None -> rest

    let rec set k value pairs =
      match pairs with
      | (j, w) :: rest when sign k j >= 0 ->
        if sign k j = 0 then before k value rest else (j, w) :: set k value rest
      | _ -> before k value pairs

    let[@opaque] (set_is_above @ total) x k value (pairs : 'v ordered) :
        {u : unit | below x pairs && sign x k < 0 ==> below x (set k value pairs)} =
      match pairs with [] -> () | (j, _) :: rest -> lower x j rest

    let[@opaque] rec (set_law @ total) x k value (pairs : 'v ordered) :
        {u : unit | let r = set k value pairs in
                    sorted r && lookup x r === (if x === k then value else lookup x pairs)
                    && List.size r =
                       Bigint.(List.size pairs + weight value - weight (lookup k pairs))} =
      match pairs with
      | [] -> ()
      | (j, _) :: rest ->
        set_law x k value rest; set_is_above j k value rest;
        lower x j rest; chain x k j; chain x j k

    let[@opaque] rec (differing @ total) (a : 'v ordered) (b : 'v ordered) :
        {r : key option | match r with None -> a === b | Some x -> not (lookup x a === lookup x b)}
        @ ghost =
      ghost_ (match a, b with
        | [], [] -> None
        | (k, _) :: _, [] | [], (k, _) :: _ -> Some k
        | (j, v) :: a_rest, (k, w) :: b_rest ->
          if not ((j, v) === (k, w)) then Some (if sign j k < 0 then j else k)
          else match differing a_rest b_rest with
            | None -> None
            | Some x -> lower x j a_rest; lower x j b_rest; Some x)
  end

  type 'v t = { bindings : 'v ordered }

  (** In increasing order of their keys. *)
  let bindings m : (key * 'v) list = m.bindings

  let empty = { bindings = [] }
  let is_empty m = m.bindings = []
  let[@opaque] [@def] find_opt x m : {r : 'v option | is_empty m ==> r = None} = lookup x m.bindings
  let mem x m = find_opt x m <> None
  let cardinal m = List.size m.bindings

  (** Binds a key to [Some] value, or unbinds it. *)
  let[@opaque] [@def] bind k value m :
      {r : 'v t | find_opt k r === value
                  && cardinal r = Bigint.(cardinal m + weight value - weight (find_opt k m))} =
    ghost_ (set_law k k value m.bindings; find_opt_def k m);
    let r = { bindings = set k value m.bindings } in
    ghost_ (find_opt_def k r);
    r

  let add k v m = bind k (Some v) m
  let remove k m = bind k None m
  let singleton k v = add k v empty

  let[@opaque] (find_bind @ total) x k value m :
      {u : unit | find_opt x (bind k value m) === (if x === k then value else find_opt x m)} =
    bind_def k value m; set_law x k value m.bindings;
    find_opt_def x m; find_opt_def x (bind k value m)

  open struct
    (** [base], with the keys of [pairs] bound as [keep] says. *)
    let rec refill keep a b pairs base =
      match pairs with
      | [] -> base
      | (k, _) :: rest ->
        bind k (Tree.kept keep (find_opt k a) (find_opt k b)) (refill keep a b rest base)

    let[@opaque] rec (refill_law @ total) x keep a b (pairs : 'v ordered) base :
        {u : unit | find_opt x (refill keep a b pairs base) ===
                    (if lookup x pairs = None then find_opt x base
                     else Tree.kept keep (find_opt x a) (find_opt x b))} =
      match pairs with
      | [] -> ()
      | (k, _) :: rest ->
        refill_law x keep a b rest base;
        lower x k rest;
        find_bind x k (Tree.kept keep (find_opt k a) (find_opt k b)) (refill keep a b rest base)

    let[@opaque] [@def] combine keep a b =
      refill keep a b a.bindings (refill keep a b b.bindings empty)

    let[@opaque] (combine_law @ total) x keep a b :
        {u : unit | find_opt x (combine keep a b) ===
                    Tree.kept keep (find_opt x a) (find_opt x b)} =
      combine_def keep a b; find_opt_def x a; find_opt_def x b;
      refill_law x keep a b b.bindings empty;
      refill_law x keep a b a.bindings (refill keep a b b.bindings empty)
  end

  (** A key of both maps keeps its binding in the first. *)
  let union a b = combine Tree.union a b
  let inter a b = combine Tree.inter a b
  let diff a b = combine Tree.diff a b

  (** {1 Laws} *)

  let (find_add @ total) x k v m :
      {u : unit | find_opt x (add k v m) === (if x === k then Some v else find_opt x m)} =
    find_bind x k (Some v) m
  [@@auto]

  let (find_remove @ total) x k m :
      {u : unit | find_opt x (remove k m) === (if x === k then None else find_opt x m)} =
    find_bind x k None m
  [@@auto]

  let (find_union @ total) x a b :
      {u : unit | find_opt x (union a b) === (if mem x a then find_opt x a else find_opt x b)} =
    combine_law x Tree.union a b
  [@@auto]

  let (find_inter @ total) x a b :
      {u : unit | find_opt x (inter a b) === (if mem x b then find_opt x a else None)} =
    combine_law x Tree.inter a b
  [@@auto]

  let (find_diff @ total) x a b :
      {u : unit | find_opt x (diff a b) === (if mem x b then None else find_opt x a)} =
    combine_law x Tree.diff a b
  [@@auto]

  (** Extensionality: two maps are the same, or else they differ at this key. *)
  let[@opaque] (difference @ total) (a : 'v t) (b : 'v t) :
      {r : key option |
        match r with None -> a === b | Some x -> not (find_opt x a === find_opt x b)} @ ghost =
    ghost_ (match differing a.bindings b.bindings with
      | None -> None
      | Some x -> find_opt_def x a; find_opt_def x b; Some x)
end
