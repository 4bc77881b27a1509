(** Sequences that are computed on demand. One may be endless, so looking inside is never total. *)

type 'a node = 'a Seq_node.t = Nil | Cons of 'a * (unit -> 'a node)
type 'a t = unit -> 'a node

(** {1 Consuming} *)

let uncons xs = match xs () with Nil -> None | Cons (x, rest) -> Some (x, rest)
let is_empty xs = match xs () with Nil -> true | Cons _ -> false
let iter f xs = Seq_node.iter f xs
let rec fold_left f acc xs = match xs () with Nil -> acc | Cons (x, rest) -> fold_left f (f acc x) rest
let length xs = fold_left (fun n _ -> n + 1) 0 xs
let fold_lefti f acc xs = snd (fold_left (fun (i, acc) x -> i + 1, f acc i x) (0, acc) xs)
let iteri f xs = fold_lefti (fun () i x -> f i x) () xs
let rec for_all p xs = match xs () with Nil -> true | Cons (x, rest) -> p x && for_all p rest
let rec exists p xs = match xs () with Nil -> false | Cons (x, rest) -> p x || exists p rest

let find_mapi f xs =
  let rec from i xs =
    match xs () with
    | Nil -> None
    | Cons (x, rest) -> match f i x with None -> from (i + 1) rest | found -> found
  in
  from 0 xs

let find_map f xs = find_mapi (fun _ x -> f x) xs
let find p xs = find_mapi (fun _ x -> if p x then Some x else None) xs
let find_index p xs = find_mapi (fun i x -> if p x then Some i else None) xs

(** {1 Building} *)

let empty () = Nil
let cons x rest () = Cons (x, rest)
let return x = cons x empty
let singleton x = return x

let init n f =
  if n < 0 then invalid_arg "Seq.init" else Seq_node.indexed f (fun () -> n) 0

let rec unfold step state () =
  match step state with None -> Nil | Some (x, next) -> Cons (x, unfold step next)

let rec ints first () = Cons (first, ints (first + 1))
let rec repeat x () = Cons (x, repeat x)
let rec forever f () = Cons (f (), forever f)

(** [x], [f x], [f (f x)] and so on. *)
let iterate f x =
  let rec after x () = let y = f x in Cons (y, after y) in
  cons x (after x)

let rec append xs ys () = match xs () with Nil -> ys () | Cons (x, rest) -> Cons (x, append rest ys)

(** The elements again and again, or nothing if there are none. *)
let rec cycle xs () = match xs () with Nil -> Nil | Cons (x, rest) -> Cons (x, append rest (cycle xs))

(** {1 Transforming} *)

let rec map f xs () = match xs () with Nil -> Nil | Cons (x, rest) -> Cons (f x, map f rest)

let rec filter_map f xs () =
  match xs () with
  | Nil -> Nil
  | Cons (x, rest) -> match f x with Some y -> Cons (y, filter_map f rest) | None -> filter_map f rest ()

let filter p xs = filter_map (fun x -> if p x then Some x else None) xs

let rec flat_map f xs () =
  match xs () with Nil -> Nil | Cons (x, rest) -> append (f x) (flat_map f rest) ()

let concat_map f xs = flat_map f xs
let concat sequences = flat_map (fun xs -> xs) sequences

(** Every state of a [fold_left], from the first on. *)
let scan f acc xs =
  let rec after acc xs () =
    match xs () with Nil -> Nil | Cons (x, rest) -> let acc = f acc x in Cons (acc, after acc rest)
  in
  cons acc (after acc xs)

let take n xs =
  let rec first n xs () =
    if n = 0 then Nil else match xs () with Nil -> Nil | Cons (x, rest) -> Cons (x, first (n - 1) rest)
  in
  if n < 0 then invalid_arg "Seq.take" else first n xs

let drop n xs =
  let rec past n xs () = match xs () with Cons (_, rest) when n > 0 -> past (n - 1) rest () | node -> node in
  if n < 0 then invalid_arg "Seq.drop" else past n xs

let rec take_while p xs () =
  match xs () with Cons (x, rest) when p x -> Cons (x, take_while p rest) | _ -> Nil

let rec drop_while p xs () = match xs () with Cons (x, rest) when p x -> drop_while p rest () | node -> node

(** The runs of neighbours that are the same as the first of their run. *)
let rec group same xs () =
  match xs () with
  | Nil -> Nil
  | Cons (x, rest) -> Cons (cons x (take_while (same x) rest), group same (drop_while (same x) rest))

let partition p xs = filter p xs, filter (fun x -> not (p x)) xs

let partition_map f xs =
  filter_map (fun x -> Either.find_left (f x)) xs, filter_map (fun x -> Either.find_right (f x)) xs

let unzip pairs = map fst pairs, map snd pairs
let split pairs = unzip pairs

(** Turns rows into columns. A row that has ended is left out. *)
let rec transpose rows () =
  let heads, tails = unzip (filter_map uncons rows) in
  if is_empty heads then Nil else Cons (heads, transpose tails)

(** {1 Two sequences at once, as far as the shorter one goes} *)

let rec map2 f xs ys () =
  match xs () with
  | Nil -> Nil
  | Cons (x, xs) -> match ys () with Nil -> Nil | Cons (y, ys) -> Cons (f x y, map2 f xs ys)

let zip xs ys = map2 (fun x y -> x, y) xs ys
let mapi f xs = map2 f (ints 0) xs
let filteri p xs = filter_map (fun (i, x) -> if p i x then Some x else None) (zip (ints 0) xs)
let iter2 f xs ys = iter (fun (x, y) -> f x y) (zip xs ys)
let fold_left2 f acc xs ys = fold_left (fun acc (x, y) -> f acc x y) acc (zip xs ys)
let for_all2 p xs ys = for_all (fun (x, y) -> p x y) (zip xs ys)
let exists2 p xs ys = exists (fun (x, y) -> p x y) (zip xs ys)

(** {1 Two whole sequences} *)

let rec equal same xs ys =
  match xs (), ys () with
  | Cons (x, xs), Cons (y, ys) -> same x y && equal same xs ys
  | Nil, Nil -> true
  | _ -> false

(** The order of a dictionary. *)
let rec compare order xs ys =
  match xs (), ys () with
  | Nil, Nil -> 0
  | Nil, _ -> -1
  | _, Nil -> 1
  | Cons (x, xs), Cons (y, ys) -> let sign = order x y in if sign <> 0 then sign else compare order xs ys

let rec interleave xs ys () = match xs () with Nil -> ys () | Cons (x, rest) -> Cons (x, interleave ys rest)

(** In a tie, the first sequence goes first. *)
let sorted_merge order xs ys () =
  let rec least left right =
    match left, right with
    | Nil, node | node, Nil -> node
    | Cons (x, xs), Cons (y, ys) ->
      if order x y <= 0 then Cons (x, fun () -> least (xs ()) right)
      else Cons (y, fun () -> least left (ys ()))
  in
  let left = xs () in
  least left (ys ())

(** [f] on every pair, one diagonal after another, so that either sequence may be endless. *)
let map_product f xs ys () =
  let rec walk xs visited waiting () =
    match waiting with
    | row :: waiting -> (
      match row () with
      | Nil -> walk xs visited waiting ()
      | Cons (z, row) -> Cons (z, walk xs (row :: visited) waiting))
    | [] -> (
      match xs (), List.rev visited with
      | Cons (x, xs), rows -> walk xs [] (map (f x) ys :: rows) ()
      | Nil, [] -> Nil
      | Nil, rows -> walk empty [] rows ())
  in
  if is_empty ys then Nil else walk xs [] [] ()

let product xs ys = map_product (fun x y -> x, y) xs ys

(** {1 State} *)

(** Computes each element at most once. *)
let rec memoize xs =
  let known = ref None in
  fun () ->
    match !known with
    | Some node -> node
    | None ->
      let node = match xs () with Nil -> Nil | Cons (x, rest) -> Cons (x, memoize rest) in
      known := Some node;
      node

exception Forced_twice

(** Raises [Forced_twice] if an element is asked for again. *)
let rec once xs =
  let is_used = ref false in
  fun () ->
    if !is_used then raise Forced_twice;
    is_used := true;
    match xs () with Nil -> Nil | Cons (x, rest) -> Cons (x, once rest)

let rec of_dispenser next () = match next () with None -> Nil | Some x -> Cons (x, of_dispenser next)

let to_dispenser xs =
  let left = ref xs in
  fun () -> match !left () with Nil -> None | Cons (x, rest) -> left := rest; Some x
