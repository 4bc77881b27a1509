(* The results, exceptions and callback order of Array. *)

let ints xs = String.concat " " (List.map string_of_int xs)
let say x = print_int x; x

let case name f =
  print_string (name ^ ": ");
  match f [| 3; 1; 4; 1; 5 |] with
  | a -> print_endline (" -> " ^ ints (Array.to_list a))
  | exception Invalid_argument why -> print_endline (" raises " ^ why)

let flags bs = Array.of_list (List.map (fun b -> if b then 1 else 0) bs)

let () =
  case "make" (fun _ -> Array.make (-1) 0);
  case "make too many" (fun _ -> Array.make max_int 0);
  List.iter (fun n -> case "init" (fun _ -> Array.init n say)) [-1; 0; 3];
  case "set" (fun a -> a.(5) <- 0; a);
  case "map" (Array.map say);
  case "mapi" (Array.mapi (fun i x -> i * say x));
  case "concat" (fun a -> Array.concat [a; [||]; Array.append [| 9 |] (Array.copy a)]);
  case "matrix" (fun _ ->
      let m = Array.make_matrix 2 2 0 in
      m.(0).(1) <- 7;
      Array.concat (Array.to_list m));
  List.iter
    (fun (i, n) ->
      case "sub" (fun a -> Array.sub a i n);
      case "fill" (fun a -> Array.fill a i n 0; a);
      case "blit up" (fun a -> Array.blit a 0 a i n; a);
      case "blit down" (fun a -> Array.blit a i a 0 n; a))
    [1, 3; 5, 0; 3, 3; -1, 1; 1, max_int];
  case "folds" (fun a ->
      let left = Array.fold_left (fun sum x -> 2 * sum + say x) 0 a in
      [| left; Array.fold_right (fun x sum -> 2 * sum + say x) a 0 |]);
  case "fold_left_map" (fun a -> snd (Array.fold_left_map (fun sum x -> sum + x, sum) 0 a));
  case "tests" (fun a -> flags [Array.mem 4 a; Array.for_all (fun x -> say x > 1) a; Array.exists (( = ) 9) a]);
  case "find_opt" (fun a -> [| Option.get (Array.find_opt (fun x -> say x > 3) a) |]);
  case "split" (fun a -> fst (Array.split (Array.combine a a)));
  List.iter
    (fun b ->
      case "map2" (fun a -> Array.map2 ( + ) a b);
      case "iter2" (fun a -> Array.iter2 (fun x y -> print_int (x * y)) a b; a);
      case "for_all2" (fun a -> flags [Array.for_all2 ( > ) a b]);
      case "exists2" (fun a -> flags [Array.exists2 ( = ) a b]);
      case "combine" (fun a -> Array.map snd (Array.combine a b)))
    [Array.make 5 1; [||]];
  case "patterns" (function [||] | [| _ |] -> [||] | [| a; _; b; _; c |] -> [| c; b; a |] | a -> a)

(* Ties show where each sort leaves equal elements. *)
let () =
  let by_tens a b = compare (a / 10) (b / 10) in
  List.iter
    (fun n ->
      let shuffled () = Array.init n (fun i -> (i * i * 7 + 31) mod 43) in
      case "sort" (fun _ -> let a = shuffled () in Array.sort by_tens a; a);
      case "stable_sort" (fun _ -> let a = shuffled () in Array.stable_sort by_tens a; a))
    [0; 1; 2; 3; 4; 5; 14; 30]
