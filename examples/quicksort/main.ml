open Borrow_iarray

module Rising = Quicksort.Make (struct
  type t = int
  let leq (a : int) (b : int) = a <= b
  let connected _ _ = ()
end)

module By_length = Quicksort.Make (struct
  type t = string
  let leq a b = String.length a <= String.length b
  let connected _ _ = ()
end)

(* Sorts the elements from [i] up to [j]. The others are proved to stay as they are. *)
let sort_range (i : {i : int | 0 <= i}) (j : {j : int | i <= j})
    (s : {s : int Slice.t | j <= Slice.length s} @ local unique)
    : {u : unit | let a = Slice.current s and b = Slice.final s and n = Slice.length s in
        Rising.sorts (Model.slice a i j) (Model.slice b i j)
        && Model.slice b 0 i === Model.slice a 0 i && Model.slice b j n === Model.slice a j n} =
  let before = ghost_ (Model.slice (Slice.current (borrow_ s)) i j) in
  let post = ghost_ (fun () after -> Rising.sorts before after) in
  ignore (Slice.with_range s i j post (fun middle -> Rising.sort middle))

let show title to_string a =
  let words = List.map to_string (Iarray.to_list (Owned_array.into_iarray a)) in
  Printf.printf "%-20s %s\n" title (String.concat " " words)

let numbers () = Owned_array.of_iarray (Iarray.init 20 (fun i -> (i * 37 + 11) mod 50))

let () =
  show "As given:" string_of_int (numbers ());
  show "On four threads:" string_of_int (Rising.sort_array 2 (numbers ()));
  let lent =
    Owned_array.with_mut (numbers ()) (ghost_ (fun () _ -> true)) (fun s ->
      if Slice.length (borrow_ s) >= 15 then sort_range 5 15 s)
  in
  show "From 5 up to 15:" string_of_int lent.state;
  let words = Owned_array.of_iarray [: "partition"; "a"; "slice"; "in"; "constant"; "room" :] in
  show "Words, by length:" Fun.id (By_length.sort_array 0 words)
