(** Mutable hash tables, which are walked in the order of OCaml's. A key may have several bindings,
    of which the newest hides the others. *)

(** {1 Hashing} *)

(** [seeded_hash_param scalars values seed x] looks at no more than so many scalars and values. *)
external seeded_hash_param : int -> int -> int -> 'a -> int = "%hash"

let hash_param scalars values x = seeded_hash_param scalars values 0 x
let seeded_hash seed x = seeded_hash_param 10 100 seed x
let hash x = seeded_hash_param 10 100 0 x

(** {1 Tables} *)

open (struct
  external array_make : int -> 'a -> 'a array = "%array_make"
  external array_length : 'a array -> int = "%array_length"
  external array_get : 'a array -> int -> 'a = "%array_safe_get"
  external array_set : 'a array -> int -> 'a -> unit = "%array_safe_set"
  external array_sub : 'a array -> int -> int -> 'a array = "%array_sub"

  type 'a slots = {a : 'a array | array_length a > 0}
  type size = {n : int | 0 < n && n <= 1152921504606846975}

  (* The number of buckets is a power of two, and each has its newest binding first. *)
  type ('k, 'v) t = { mutable buckets : ('k * 'v) list slots; mutable count : int; first_size : size }

  let largest_size = 9007199254740992

  let create expected =
    let rec enough (size : size) : size =
      if size >= expected || size >= largest_size then size else enough (2 * size)
    in
    let first_size = enough 16 in
    { buckets = array_make first_size []; count = 0; first_size }

  let place buckets code = code land (array_length buckets - 1)

  let bucket hash table key =
    let code = hash key in
    array_get table.buckets (place table.buckets code)

  let push buckets code binding =
    let i = place buckets code in
    array_set buckets i (binding :: array_get buckets i)

  let add_at hash table code binding =
    let old = table.buckets in
    push old code binding;
    table.count <- table.count + 1;
    if table.count > 2 * array_length old && array_length old < largest_size then begin
      let grown = array_make (2 * array_length old) [] in
      table.buckets <- grown;
      for i = 0 to array_length old - 1 do
        List.iter (fun it -> push grown (hash (fst it)) it) (List.rev (array_get old i))
      done
    end

  let add_with hash table key value = add_at hash table (hash key) (key, value)

  let rec search same key bindings =
    match bindings with
    | [] -> None
    | (k, value) :: rest -> if same k key then Some value else search same key rest

  let find_all_with hash same table key =
    List.filter_map (fun (k, value) -> if same k key then Some value else None) (bucket hash table key)

  (* Puts [others] in the place of the newest binding of [key], and tells whether there was one. *)
  let exchange same table code key others =
    let buckets = table.buckets in
    let i = place buckets code in
    let rec from before bindings =
      match bindings with
      | [] -> false
      | ((k, _) as binding) :: rest ->
        if same k key then (array_set buckets i (List.rev_append before (others @ rest)); true)
        else from (binding :: before) rest
    in
    from [] (array_get buckets i)

  let remove_with hash same table key =
    if exchange same table (hash key) key [] then table.count <- table.count - 1

  let replace_with hash same table key value =
    let code = hash key in
    if not (exchange same table code key [key, value]) then add_at hash table code (key, value)

  let walk choose table =
    let buckets = table.buckets in
    let rec from i bindings () =
      match bindings with
      | binding :: rest -> Seq_node.Cons (choose binding, from i rest)
      | [] -> if i = array_length buckets then Seq_node.Nil else from (i + 1) (array_get buckets i) ()
    in
    from 0 []

  let fold f table acc =
    let buckets = table.buckets and acc = ref acc in
    for i = 0 to array_length buckets - 1 do
      List.iter (fun (key, value) -> acc := f key value !acc) (array_get buckets i)
    done;
    !acc

  let filter_map_inplace f table =
    let changed (key, value) =
      match f key value with Some value -> Some (key, value) | None -> None
    in
    let buckets = table.buckets in
    for i = 0 to array_length buckets - 1 do
      let before = array_get buckets i in
      let after = List.filter_map changed before in
      array_set buckets i after;
      table.count <- table.count - List.length before + List.length after
    done

  let find_with hash same table key = search same key (bucket hash table key)
  let length table = table.count
  let copy table = { table with buckets = array_sub table.buckets 0 (array_length table.buckets) }
  let empty_to table (size : size) = table.buckets <- array_make size []; table.count <- 0
  let clear table = empty_to table (array_length table.buckets)
  let reset table = empty_to table table.first_size
end : sig
  type ('k, 'v) t : mutable_data with 'k with 'v

  val create : int -> ('k, 'v) t [@@raises nothing]
  val length : ('k, 'v) t -> int
  val copy : ('k, 'v) t -> ('k, 'v) t [@@raises nothing]
  val clear : ('k, 'v) t -> unit [@@raises nothing]
  val reset : ('k, 'v) t -> unit [@@raises nothing]
  val add_with : ('k -> int) -> ('k, 'v) t -> 'k -> 'v -> unit [@@raises nothing]
  val replace_with : ('k -> int) -> ('k -> 'k -> bool) -> ('k, 'v) t -> 'k -> 'v -> unit
  [@@raises nothing]
  val remove_with : ('k -> int) -> ('k -> 'k -> bool) -> ('k, 'v) t -> 'k -> unit [@@raises nothing]
  val find_with : ('k -> int) -> ('k -> 'k -> bool) -> ('k, 'v) t -> 'k -> 'v option [@@raises nothing]
  val find_all_with : ('k -> int) -> ('k -> 'k -> bool) -> ('k, 'v) t -> 'k -> 'v list [@@raises nothing]
  val fold : ('k -> 'v -> 'acc -> 'acc) -> ('k, 'v) t -> 'acc -> 'acc [@@raises nothing]
  val filter_map_inplace : ('k -> 'v -> 'v option) -> ('k, 'v) t -> unit [@@raises nothing]
  val walk : ('k * 'v -> 'a) -> ('k, 'v) t -> unit -> 'a Seq_node.t
end)

open struct
  type ('k, 'v) table = ('k, 'v) t

  let same a b = compare a b = 0
  let each_binding store bindings = Seq_node.iter (fun (key, value) -> store key value) bindings
end

type nonrec ('k, 'v) t = ('k, 'v) t

(** The number is a guess at the size. Tables are never randomised. *)
let create ?(random = false) expected : ('k, 'v) t = ignore (random : bool); create expected

(** Counts hidden bindings too. *)
let length table = length table

let copy table = copy table
let clear table = clear table

(** Also shrinks the table to its first size. *)
let reset table = reset table

let add table key value = add_with hash table key value
let replace table key value = replace_with hash same table key value

(** Uncovers the binding before, if there is one. *)
let remove table key = remove_with hash same table key

let find_opt table key = find_with hash same table key
let find table key = match find_opt table key with Some value -> value | None -> raise Not_found
let mem table key = find_opt table key <> None

(** The newest comes first. *)
let find_all table key = find_all_with hash same table key

let fold f table acc = fold f table acc
let iter f table = fold (fun key value () -> f key value) table ()
let filter_map_inplace f table = filter_map_inplace f table
let to_seq table = walk (fun binding -> binding) table
let to_seq_keys table = walk fst table
let to_seq_values table = walk snd table
let add_seq table bindings = each_binding (add table) bindings
let replace_seq table bindings = each_binding (replace table) bindings
let of_seq bindings = let table = create 16 in replace_seq table bindings; table

(** {1 Tables with an equality of their own} *)

(** Equal keys must have equal hashes. *)
module type HashedType = sig
  type t

  val equal : t -> t -> bool
  val hash : t -> int
end

module type S = sig
  type key
  type 'v t

  val create : int -> 'v t
  val length : 'v t -> int
  val copy : 'v t -> 'v t
  val clear : 'v t -> unit
  val reset : 'v t -> unit
  val add : 'v t -> key -> 'v -> unit
  val replace : 'v t -> key -> 'v -> unit
  val remove : 'v t -> key -> unit
  val find_opt : 'v t -> key -> 'v option
  val find : 'v t -> key -> 'v
  val mem : 'v t -> key -> bool
  val find_all : 'v t -> key -> 'v list
  val fold : (key -> 'v -> 'acc -> 'acc) -> 'v t -> 'acc -> 'acc
  val iter : (key -> 'v -> unit) -> 'v t -> unit
  val filter_map_inplace : (key -> 'v -> 'v option) -> 'v t -> unit
  val to_seq : 'v t -> unit -> (key * 'v) Seq_node.t
  val to_seq_keys : 'v t -> unit -> key Seq_node.t
  val to_seq_values : 'v t -> unit -> 'v Seq_node.t
  val add_seq : 'v t -> (unit -> (key * 'v) Seq_node.t) -> unit
  val replace_seq : 'v t -> (unit -> (key * 'v) Seq_node.t) -> unit
  val of_seq : (unit -> (key * 'v) Seq_node.t) -> 'v t
end

module Make (Key : HashedType) : S with type key = Key.t = struct
  type key = Key.t
  type 'v t = (key, 'v) table

  let create expected = create expected
  let length = length
  let copy = copy
  let clear = clear
  let reset = reset
  let add table key value = add_with Key.hash table key value
  let replace table key value = replace_with Key.hash Key.equal table key value
  let remove table key = remove_with Key.hash Key.equal table key
  let find_opt table key = find_with Key.hash Key.equal table key
  let find table key = match find_opt table key with Some value -> value | None -> raise Not_found
  let mem table key = find_opt table key <> None
  let find_all table key = find_all_with Key.hash Key.equal table key
  let fold = fold
  let iter = iter
  let filter_map_inplace = filter_map_inplace
  let to_seq = to_seq
  let to_seq_keys = to_seq_keys
  let to_seq_values = to_seq_values
  let add_seq table bindings = each_binding (add table) bindings
  let replace_seq table bindings = each_binding (replace table) bindings
  let of_seq bindings = let table = create 16 in replace_seq table bindings; table
end
