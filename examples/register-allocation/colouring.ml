(** Chaitin's colouring: set aside a node with fewer than [k] neighbours, colour the others, and
    give it a colour that its neighbours have left. *)

open List_spec

type graph = int -> int -> bool
type colours = (int * int) list

let rec colour_of (colours : colours) a =
  match colours with [] -> 0 | (b, c) :: rest -> if a = b then c else colour_of rest a

let[@opaque] rec has (x : int) xs : {b : bool | b = member x xs} =
  match xs with [] -> false | y :: rest -> x = y || has x rest

let[@opaque] rec remove (x : int) xs
    : {r : int list | (forall_ y -> member y r = (member y xs && y <> x))
                      && (distinct xs ==> distinct r)
                      && List.size r <= List.size xs
                      && (member x xs ==> List.size r < List.size xs)} =
  match xs with [] -> [] | y :: rest -> if x = y then remove x rest else y :: remove x rest

(** The least colour from [c] on that is not [taken]. *)
let[@opaque] rec first_free (k : int) (c : int)
    (taken : {l : int list | Bigint.(of_int c + List.size l < of_int k)})
    : {r : int | c <= r && r < k && not (member r taken)} =
  if has c taken then first_free k (c + 1) (remove c taken) else c

let neighbours (adjacent : graph) a nodes = List.filter (adjacent a) nodes
let is_easy adjacent k nodes a = List.size (neighbours adjacent a nodes) < Bigint.of_int k

let[@opaque] rec find (wanted : (int -> bool) @ total) xs
    : {r : int option | match r with
                        | Some x -> member x xs && wanted x
                        | None -> forall_ x -> member x xs ==> not (wanted x)} =
  match xs with [] -> None | x :: rest -> if wanted x then Some x else find wanted rest

let[@opaque] rec colour
    (adjacent : {f : graph | forall_ a b -> f a b = f b a && not (f a a)} @ total)
    (k : {k : int | k > 0}) (nodes : {l : int list | distinct l})
    : {r : (colours, int list) result |
        match r with
        | Ok colours ->
          (forall_ a -> 0 <= colour_of colours a && colour_of colours a < k)
          && forall_ a b -> member a nodes && member b nodes && adjacent a b
                            ==> colour_of colours a <> colour_of colours b
        | Error group ->
          group <> [] && distinct group
          && forall_ a -> member a group ==> not (is_easy adjacent k group a)} =
  match find (is_easy adjacent k nodes) nodes with
  | None -> if nodes = [] then Ok [] else Error nodes
  | Some a ->
    match colour adjacent k (remove a nodes) with
    | Error group -> Error group
    | Ok colours ->
      let taken = List.map (colour_of colours) (neighbours adjacent a nodes) in
      Ok ((a, first_free k 0 taken) :: colours)
[@@decreases List.size nodes]
