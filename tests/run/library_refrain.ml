(* Iarray and Bigint, and the parts of the library that OCaml gained after 4.13. *)

let ints xs = print_endline (String.concat " " (List.map string_of_int xs))
let items a = ints (Iarray.to_list a)
let numbers ns = print_endline (String.concat " " (List.map Bigint.to_string ns))
let say x = print_int x; x
let attempt f = try f () with Invalid_argument why | Failure why -> print_endline why

let () =
  let a = [: 3; 1; 4; 1; 5 :] in
  items (Iarray.init 5 say);
  items (Iarray.mapi ( * ) (Iarray.map2 ( + ) a a));
  items (Iarray.concat [Iarray.sub a ~pos:3 ~len:2; Iarray.make 2 0; Iarray.of_array [| 9 |]]);
  items (Iarray.sort compare (Iarray.append a (Iarray.of_list [2])));
  ints [Iarray.fold_left ( - ) 0 a; Iarray.fold_right ( - ) a 0; Iarray.compare compare [: 9 :] a];
  ints (Option.to_list (Iarray.find_index (fun x -> x > 3) a));
  attempt (fun () -> items (Iarray.init (-1) say));
  attempt (fun () -> items (Iarray.sub a ~pos:4 ~len:2));
  attempt (fun () -> ints [Iarray.get a 5])

let rec factorial n = if n = 0Z then 1Z else Bigint.(n * factorial (n - 1Z))

let () =
  numbers [factorial 25Z; List.size [(); ()]; Bigint.abs (Bigint.of_string "-12")];
  numbers Bigint.[-7Z / 2Z; -7Z mod 2Z; 7Z / -2Z; 7Z / 0Z; 7Z mod 0Z];
  let past = Bigint.succ (Bigint.of_int max_int) in
  ints (Bigint.to_int past :: List.filter_map Bigint.to_int_opt [past; Bigint.neg past; 5Z]);
  attempt (fun () -> numbers [Bigint.of_string "1x"])

let () =
  let xs = [1; 2; 3; 4] and small x = x < 3 in
  List.iter ints [List.take 2 xs; List.drop 3 xs; List.take_while small xs; List.drop_while small xs];
  let m = Array.init_matrix 2 2 (fun i j -> 2 * i + j) in
  attempt (fun () -> ignore (Array.make_matrix 0 (-1) 0));
  Array.mapi_inplace ( + ) m.(1);
  ints (Array.to_list m.(1) @ Option.to_list (List.find_index (( = ) 3) xs))
