(* The results, exceptions and callback order of List and Option. *)

let ints xs = "[" ^ String.concat ";" (List.map string_of_int xs) ^ "]"
let option = function None -> "none" | Some n -> string_of_int n
let say x = print_int x; x
let odd x = say x mod 2 = 1

let case name show f =
  print_string (name ^ ": ");
  match f () with
  | result -> print_endline (" -> " ^ show result)
  | exception (Failure why | Invalid_argument why) -> print_endline (" raises " ^ why)
  | exception Not_found -> print_endline " raises Not_found"

let list name = case name ints
let int name = case name string_of_int
let bool name = case name string_of_bool
let pair name = case name (fun (xs, ys) -> ints xs ^ ints ys)
let xs = [3; 1; 4; 1; 5]
let table = [1, 10; 2, 20; 1, 30]

let () =
  int "length" (fun () -> List.length xs);
  list "compare_lengths" (fun () -> List.map (List.compare_lengths [1]) [[]; [2]; xs]);
  list "compare_length_with" (fun () -> List.map (List.compare_length_with [1]) [-1; 0; 1; 2]);
  list "tl" (fun () -> List.tl []);
  List.iter (fun n -> int "nth" (fun () -> List.nth xs n)) [-1; 0; 4; 5];
  List.iter (fun n -> case "nth_opt" option (fun () -> List.nth_opt xs n)) [-1; 2; 5];
  List.iter (fun n -> list "init" (fun () -> List.init n say)) [-1; 0; 3];
  list "flatten" (fun () -> List.flatten [[1]; []; List.cons 2 (List.append [3] [4])]);
  list "mapi" (fun () -> List.mapi (fun i x -> i * say x) xs);
  list "rev_map" (fun () -> List.rev_map say xs);
  list "concat_map" (fun () -> List.concat_map (fun x -> [say x; 0]) [1; 2]);
  list "filter" (fun () -> List.filter odd xs);
  list "filteri" (fun () -> List.filteri (fun i x -> i < say x) xs);
  list "filter_map" (fun () -> List.filter_map (fun x -> if odd x then None else Some (-x)) xs);
  pair "partition" (fun () -> List.partition odd xs);
  int "fold_left" (fun () -> List.fold_left (fun sum x -> 2 * sum + say x) 0 xs);
  int "fold_right" (fun () -> List.fold_right (fun x sum -> 2 * sum + say x) xs 0);
  list "fold_left_map" (fun () -> snd (List.fold_left_map (fun sum x -> sum + x, sum + say x) 0 xs));
  bool "for_all" (fun () -> List.for_all odd xs);
  bool "exists" (fun () -> List.exists odd xs);
  int "find" (fun () -> List.find (fun x -> say x > 5) xs);
  case "find_map" option (fun () -> List.find_map (fun x -> if odd x then None else Some 9) xs);
  bool "mem" (fun () -> List.mem nan [nan] && not (List.memq (ref 0) [ref 0]))

let () =
  let add x y = say x + y and below x y = say x < y in
  List.iter
    (fun ys ->
      list "map2" (fun () -> List.map2 add [1; 2] ys);
      list "rev_map2" (fun () -> List.rev_map2 add [1; 2] ys);
      int "iter2" (fun () -> List.iter2 (fun x y -> ignore (add x y)) [1; 2] ys; 0);
      int "fold_left2" (fun () -> List.fold_left2 (fun sum x y -> sum + add x y) 0 [1; 2] ys);
      int "fold_right2" (fun () -> List.fold_right2 (fun x y sum -> sum + add x y) [1; 2] ys 0);
      bool "for_all2" (fun () -> List.for_all2 below [1; 2] ys);
      bool "exists2" (fun () -> List.exists2 below [9; 8] ys);
      pair "combine" (fun () -> List.split (List.combine [1; 2] ys));
      bool "equal" (fun () -> List.equal below [1; 2] ys);
      int "compare" (fun () -> List.compare compare [5; 6] ys))
    [[5; 6]; [5]];
  List.iter (fun key -> int "assoc" (fun () -> List.assoc key table)) [1; 3];
  int "assq" (fun () -> List.assq 2 table);
  list "remove_assoc" (fun () -> List.map snd (List.remove_assoc 1 (List.remove_assq 2 table)));
  bool "mem_assoc" (fun () -> List.mem_assoc 2 table && not (List.mem_assq 3 table))

let () =
  let shuffled = List.init 37 (fun i -> i * i mod 41) and by_tens a b = compare (a / 10) (b / 10) in
  list "sort" (fun () -> List.sort compare shuffled);
  list "stable_sort" (fun () -> List.stable_sort by_tens shuffled);
  list "sort_uniq" (fun () -> List.sort_uniq compare shuffled);
  list "merge" (fun () -> List.merge by_tens [5; 15] [1; 11; 21])

let () =
  int "get" (fun () -> Option.get None);
  case "join" option (fun () -> Option.join (Some (Option.some 1)));
  list "to_list" (fun () -> Option.to_list (Option.map succ (Some 1)) @ Option.to_list Option.none);
  bool "equal" (fun () -> Option.equal ( = ) None None && not (Option.equal ( = ) (Some 1) None));
  list "compare" (fun () -> List.map (Option.compare compare (Some 1)) [None; Some 1; Some 2]);
  bool "to_result" (fun () -> Option.to_result ~none:"no" None = Error "no")
