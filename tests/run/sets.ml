(* The operations of `Set.Make` and `Map.Make` behave as in OCaml. *)

module Order = struct type t = int let compare (a : int) (b : int) = compare a b end
module S = Set.Make (Order)
module M = Map.Make (Order)

let show_ints xs = String.concat " " (List.map string_of_int xs)
let show name s = Printf.printf "%s: %s\n" name (show_ints (S.elements s))

let show_map name m =
  let binding (k, v) = Printf.sprintf "%d=%s" k v in
  Printf.printf "%s: %s\n" name (String.concat " " (List.map binding (M.bindings m)))

let rec take n items =
  match items () with Seq.Cons (x, rest) when n > 0 -> x :: take (n - 1) rest | _ -> []

let or_missing f = try string_of_int (f ()) with Not_found -> "missing"

let () =
  let a = S.of_list [5; 3; 9; 1; 3; 7] and b = S.of_list [2; 3; 4; 5] in
  show "union" (S.union a b);
  show "inter" (S.inter a b);
  show "diff" (S.diff a b);
  show "remove" (S.remove 5 (S.remove 6 a));
  show "map" (S.map (fun x -> 10 - x / 4) a);
  show "filter_map" (S.filter_map (fun x -> if x > 3 then Some (-x) else None) a);
  let small, large = S.partition (fun x -> x < 5) a in
  show "small" small;
  show "large" large;
  let before, present, after = S.split 5 a in
  show "before" before;
  show "after" after;
  Printf.printf "%b %b %b %b %b\n" present (S.subset small a) (S.subset a b)
    (S.disjoint small large) (S.equal a (S.union large small));
  Printf.printf "%b %b\n" (S.for_all (fun x -> x > 1) a) (S.exists (fun x -> x > 8) a);
  print_endline (show_ints [S.cardinal a; S.compare a b; S.compare a small; S.compare a a]);
  print_endline (show_ints (S.fold List.cons a []));
  S.iter print_int a;
  print_newline ();
  List.iter (fun search -> print_endline (or_missing search))
    [ (fun () -> S.min_elt a); (fun () -> S.max_elt a); (fun () -> S.choose S.empty);
      (fun () -> S.find 4 a); (fun () -> S.find_first (fun x -> x > 3) a);
      (fun () -> S.find_last (fun x -> x < 9) a); (fun () -> S.find_first (fun x -> x > 9) a) ];
  print_endline (show_ints (take 2 (S.to_seq_from 4 a) @ take 9 (S.to_rev_seq b)));
  show "add_seq" (S.add_seq (S.to_seq b) (S.of_seq (S.to_seq large)));
  Printf.printf "unchanged: %b %b %b %b\n" (S.add 3 a == a) (S.remove 4 a == a)
    (S.filter (fun _ -> true) a == a) (S.map (fun x -> x) a == a)

let () =
  let a = M.add 1 "one" (M.add 2 "two" (M.singleton 3 "three")) in
  let b = M.add 4 "vier" (M.add 3 "drei" (M.singleton 2 "zwei")) in
  let text found = match found with Some word -> word | None -> "-" in
  show_map "add" (M.add 2 "deux" a);
  show_map "update" (M.update 1 (fun _ -> None) (M.update 5 (fun old -> Some (text old)) a));
  show_map "union" (M.union (fun k v w -> if k = 2 then None else Some (v ^ w)) a b);
  show_map "merge" (M.merge (fun k v w -> if k = 3 then None else Some (text v ^ text w)) a b);
  show_map "mapi" (M.mapi (fun k v -> print_int k; v ^ "!") a);
  show_map "filter" (M.filter (fun k _ -> k <> 2) a);
  show_map "rejected" (snd (M.partition (fun k _ -> k <> 2) a));
  let before, found, _ = M.split 3 b in
  show_map (text found) before;
  Printf.printf "%b %b %d %d\n" (M.equal ( = ) a b)
    (M.equal (fun _ _ -> true) a (M.map (fun _ -> "") a))
    (M.compare compare a b) (M.cardinal b);
  print_endline (snd (M.min_binding b) ^ M.find 3 a ^ text (M.find_opt 9 a));
  M.find 1 (M.singleton 1 print_endline) "a map can hold functions"

(* Keys that the order identifies: a set keeps the old one, and a map takes the new one. *)
module Tens = struct type t = int let compare (a : int) (b : int) = compare (a / 10) (b / 10) end
module Tens_set = Set.Make (Tens)
module Tens_map = Map.Make (Tens)

let () =
  let key, _ = Tens_map.choose (Tens_map.add 17 "new" (Tens_map.singleton 12 "old")) in
  print_endline (show_ints [Tens_set.find 15 (Tens_set.add 17 (Tens_set.singleton 12)); key])

(* A search makes logarithmically many comparisons, however the set was built. *)
let comparisons = ref 0

module Counted = Set.Make (struct
  type t = int
  let compare a b = incr comparisons; Order.compare a b
end)

let () =
  let open Counted in
  let cost x s = comparisons := 0; ignore (mem x s); !comparisons in
  let deepest s = fold (fun x most -> max most (cost x s)) s 0 in
  let repeat change s n step = List.fold_right change (List.init n (fun i -> i * step)) s in
  let falling = repeat add empty 2000 1 and rising = repeat add empty 2000 (-1) in
  List.iter (fun s -> Printf.printf "%d %b\n" (cardinal s) (deepest s <= 18))
    [ rising; falling; union rising falling; repeat remove falling 1000 2;
      repeat (fun x -> union (singleton x)) empty 1000 1; diff falling (repeat add empty 600 3);
      filter (fun x -> x mod 7 < 3 || x > 1500) falling ]
