(* The library's laws need no call. *)

let joined (xs : 'a list) (ys : 'a list) : {r : 'a list | List.size r = Bigint.add (List.size xs) (List.size ys)} =
  List.rev ys @ List.rev xs

let there_and_back (xs : int list) : {r : int list | r = xs} = List.rev (List.rev xs) @ []

let scaled (k : int) (xs : int list) : {r : int list | List.size r <= List.size xs} =
  List.filter (fun x -> x > 0) (List.map (fun x -> k * x) xs)

(* expect: refuted *)
let all_kept (xs : int list) : {r : int list | List.size r = List.size xs} = List.filter (fun x -> x > 0) xs

let shares (xs : {n : int | n <> 0} list) : {r : int list | List.size r = List.size xs} =
  List.map (fun x -> 100 / x) xs

let ordered (xs : int list) : {r : int list | List.size r = List.size xs} = List.sort Int.compare xs

open List_spec

let evens (xs : int list) : {r : int list | forall_ v -> member v r = (member v xs && v mod 2 = 0)} =
  List.filter (fun x -> x mod 2 = 0) xs

let rotated (xs : int list) : {r : int list | forall_ v -> count v r = count v xs} =
  match xs with [] -> [] | x :: rest -> rest @ [x]

module Key = struct
  include Int
  let exact (x : t) (y : t) : {u : unit | compare x y = 0 ==> x === y} = ()
end

module S = Finite_set.Make (Key)
module M = Finite_map.Make (Key)

let moved x y (a : S.t) (b : {b : S.t | S.mem x b && x <> y}) = prove_ (S.mem x (S.remove y (S.union a b)))

(* expect: refuted|unproved *)
let removed x y (a : S.t) (b : {b : S.t | S.mem x b}) = prove_ (S.mem x (S.remove y (S.union a b)))

let overwritten (m : string M.t) = prove_ (M.find_opt 1 (M.add 2 "b" (M.add 1 "a" m)) = Some "a")
