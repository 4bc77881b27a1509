(** Mutable arrays. *)

type 'a t = 'a array

open struct module List = List_base end

external length : 'a array -> int = "%array_length"
external get : 'a array -> int -> 'a = "%array_safe_get"
external set : 'a array -> int -> 'a -> unit = "%array_safe_set"
external make : int -> 'a -> 'a array = "%array_make"
external append : 'a array -> 'a array -> 'a array = "%array_append"

(** [sub a position count]. *)
external sub : 'a array -> int -> int -> 'a array = "%array_sub"

(** {1 Building} *)

(** The results of [f] on the [n] indices, in order. *)
let init (n : int) (f : {i : int | 0 <= i && i < n} -> 'a) : {a : 'a array | length a = n} =
  if n < 0 then invalid_arg "Array.init"
  else if n = 0 then [||]
  else begin
    let a = make n (f 0) in
    for i = 1 to n - 1 do set a i (f i) done;
    a
  end
[@@raises Invalid_argument _ -> n < 0 || n > 1152921504606846975]

(** Each row is an array of its own. *)
let init_matrix (rows : int) (columns : int)
    (f : {i : int | 0 <= i && i < rows} -> {j : int | 0 <= j && j < columns} -> 'a)
    : {m : 'a array array | length m = rows} =
  if rows < 0 || columns < 0 then invalid_arg "Array.init_matrix"
  else init rows (fun i -> init columns (f i))
[@@raises Invalid_argument _ ->
  rows < 0 || rows > 1152921504606846975 || columns < 0 || columns > 1152921504606846975]

let make_matrix (rows : int) columns (x : 'a) : {m : 'a array array | length m = rows} =
  if columns < 0 then invalid_arg "Array.make_matrix"
  else if rows < 0 then invalid_arg "Array.make"
  else init rows (fun _ -> make columns x)
[@@raises Invalid_argument _ ->
  rows < 0 || rows > 1152921504606846975 || columns < 0 || rows > 0 && columns > 1152921504606846975]

let create_float (n : int) : {a : float array | length a = n} = make n 0.0
[@@raises Invalid_argument _ -> n < 0 || n > 1152921504606846975]

let copy (a : 'a array) : {b : 'a array | length b = length a} = sub a 0 (length a) [@@raises nothing]

open struct
  (* The walks that give [f] an index. With the array first, the type of [f] can bound it. *)
  let mapi_over (a : 'a array) (f : {i : int | 0 <= i && i < length a} -> 'a -> 'b)
      : {b : 'b array | length b = length a} =
    init (length a) (fun i -> f i (get a i))
  [@@raises nothing]

  let iteri_over (a : 'a array) (f : {i : int | 0 <= i && i < length a} -> 'a -> unit) =
    for i = 0 to length a - 1 do f i (get a i) done
  [@@raises nothing]

  let mapi_inplace_over (a : 'a array) (f : {i : int | 0 <= i && i < length a} -> 'a -> 'a) =
    for i = 0 to length a - 1 do set a i (f i (get a i)) done
  [@@raises nothing]

  let find_mapi_over (a : 'a array) (f : {i : int | 0 <= i && i < length a} -> 'a -> 'b option) =
    let rec from i =
      if i >= length a then None else match f i (get a i) with None -> from (i + 1) | found -> found
    in
    from 0
  [@@terminates] [@@raises nothing]
end

let map (f : 'a -> 'b) (a : 'a array) : {b : 'b array | length b = length a} =
  init (length a) (fun i -> f (get a i))
[@@raises nothing]

let mapi (f : int -> 'a -> 'b) (a : 'a array) : {b : 'b array | length b = length a} = mapi_over a f

(** {1 Writing} *)

let fill a position count x =
  if position < 0 || count < 0 || position > length a - count then invalid_arg "Array.fill";
  for i = position to position + count - 1 do set a i x done
[@@raises Invalid_argument _ -> position < 0 || count < 0 || position > length a - count]

(** Copies [count] elements. The two ranges may overlap. *)
let blit source from target onto count =
  if count < 0 || from < 0 || from > length source - count || onto < 0 || onto > length target - count
  then invalid_arg "Array.blit";
  if onto <= from then for i = 0 to count - 1 do set target (onto + i) (get source (from + i)) done
  else for i = count - 1 downto 0 do set target (onto + i) (get source (from + i)) done
[@@raises Invalid_argument _ ->
  count < 0 || from < 0 || from > length source - count || onto < 0 || onto > length target - count]

let mapi_inplace f a = mapi_inplace_over a f
let map_inplace f a = mapi_inplace_over a (fun _ x -> f x)

(** {1 Walks} *)

let iter f a = for i = 0 to length a - 1 do let () = f (get a i) in () done [@@raises nothing]
let iteri f a = iteri_over a f

let fold_left f acc a =
  let rec from i acc = if i >= length a then acc else from (i + 1) (f acc (get a i)) in
  from 0 acc
[@@terminates] [@@raises nothing]

let fold_right f a acc =
  let rec from i acc = if i < 0 then acc else from (i - 1) (f (get a i) acc) in
  from (length a - 1) acc
[@@terminates] [@@raises nothing]

(** A [map] that passes a state along. *)
let fold_left_map f acc a =
  let state = ref acc in
  let results = map (fun x -> let next, y = f !state x in state := next; y) a in
  !state, results

(** {1 Lists and sequences} *)

let to_list (a : 'a array) : {xs : 'a list | List.length xs = length a} =
  let rec before (i : int) (later : {xs : 'a list | List.length xs = length a - i})
      : {xs : 'a list | List.length xs = length a} =
    if i = 0 then later else before (i - 1) (get a (i - 1) :: later)
  in
  before (length a) []
[@@terminates] [@@raises nothing]

open struct
  (* Writes the elements from [i] on, as far as they fit. *)
  let rec store a i xs : unit =
    match xs with x :: rest when 0 <= i && i < length a -> set a i x; store a (i + 1) rest | _ -> ()
  [@@terminates] [@@raises nothing]
end

let of_list (xs : 'a list) : {a : 'a array | length a = List.length xs} =
  match xs with
  | [] -> [||]
  | first :: _ -> let a = make (List.length xs) first in store a 0 xs; a
[@@raises nothing]

let concat arrays : 'a array =
  let rec elements arrays = match arrays with [] -> [] | a :: rest -> to_list a @ elements rest in
  of_list (elements arrays)

let to_seq a = Seq_node.indexed (get a) (fun () -> length a) 0
let to_seqi a = Seq_node.indexed (fun i -> i, get a i) (fun () -> length a) 0
let of_seq xs : 'a array = of_list (Seq_node.to_list xs)

(** {1 Tests and searches} *)

let find_mapi f a = find_mapi_over a f
let find_map f a = find_mapi (fun _ x -> f x) a
let find_opt p a = find_mapi (fun _ x -> if p x then Some x else None) a

let find_index p (a : 'a array) : {i : int | 0 <= i && i < length a} option =
  find_mapi_over a (fun i x -> if p x then Some i else None)

let exists p a = find_index p a <> None
let for_all p a = not (exists (fun x -> not (p x)) a)
let mem y a = exists (fun x -> compare x y = 0) a
let memq y a = exists (fun x -> x == y) a

(** {1 Two arrays at once} *)

let iter2 f a b =
  if length a <> length b then invalid_arg "Array.iter2: arrays must have the same length";
  iteri_over a (fun i x -> f x (get b i))
[@@raises Invalid_argument _ -> length a <> length b]

let map2 (f : 'a -> 'b -> 'c) (a : 'a array) (b : 'b array) : {c : 'c array | length c = length a} =
  if length a <> length b then invalid_arg "Array.map2: arrays must have the same length";
  mapi_over a (fun i x -> f x (get b i))
[@@raises Invalid_argument _ -> length a <> length b]

let exists2 p a b =
  if length a <> length b then invalid_arg "Array.exists2";
  find_mapi_over a (fun i x -> if p x (get b i) then Some () else None) <> None
[@@raises Invalid_argument _ -> length a <> length b]

let for_all2 p a b =
  if length a <> length b then invalid_arg "Array.for_all2";
  not (exists2 (fun x y -> not (p x y)) a b)
[@@raises Invalid_argument _ -> length a <> length b]

let equal same a b = length a = length b && for_all2 same a b [@@raises nothing]

let split (pairs : ('a * 'b) array)
    : {a : 'a array | length a = length pairs} * {b : 'b array | length b = length pairs} =
  map fst pairs, map snd pairs

let combine (a : 'a array) (b : 'b array) : {c : ('a * 'b) array | length c = length a} =
  if length a <> length b then invalid_arg "Array.combine";
  map2 (fun x y -> x, y) a b
[@@raises Invalid_argument _ -> length a <> length b]

(** {1 Order} *)

let stable_sort order a = store a 0 (List.sort order (to_list a))
let fast_sort order a = stable_sort order a

(** A heap sort with three children to a node, so that ties end up where OCaml leaves them. *)
let sort order a =
  let is_leaf size node = 3 * node + 1 >= size in
  let greatest_child size node =
    let greater i j = if j < size && order (get a i) (get a j) < 0 then j else i in
    greater (greater (3 * node + 1) (3 * node + 2)) (3 * node + 3)
  in
  let rec sink size hole x =
    if is_leaf size hole then set a hole x
    else
      let child = greatest_child size hole in
      if order (get a child) x > 0 then (set a hole (get a child); sink size child x) else set a hole x
  in
  let rec sink_hole size hole =
    if is_leaf size hole then hole
    else let child = greatest_child size hole in set a hole (get a child); sink_hole size child
  in
  let rec rise hole x =
    let parent = (hole - 1) / 3 in
    if hole > 0 && order (get a parent) x < 0 then (set a hole (get a parent); rise parent x)
    else set a hole x
  in
  for node = (length a + 1) / 3 - 1 downto 0 do sink (length a) node (get a node) done;
  for size = length a - 1 downto 1 do
    let displaced = get a size in
    set a size (get a 0);
    rise (sink_hole size 0) displaced
  done
[@@raises nothing]

(** Shuffles in place. [rand n] must give a number from 0 up to [n]. *)
let shuffle ~rand a =
  for i = length a - 1 downto 1 do
    let j = rand (i + 1) in
    let x = get a i in
    set a i (get a j);
    set a j x
  done
[@@raises Invalid_argument _ -> length a > 1]

(** The shorter array comes first. *)
let compare order a b =
  if length a <> length b then compare (length a) (length b)
  else
    match find_mapi_over a (fun i x -> match order x (get b i) with 0 -> None | sign -> Some sign) with
    | Some sign -> sign
    | None -> 0
[@@raises nothing]
