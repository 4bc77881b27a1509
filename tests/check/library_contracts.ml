(* What proofs may rely on in the library. *)

let (sorted @ total) (xs : int list) = List.sort (fun (a : int) b -> compare a b) (List.rev xs)
let (words @ total) s = List.map String.trim (String.split_on_char ' ' (String.lowercase_ascii s))
let (ordered @ total) (a : int iarray) = Iarray.to_list (Iarray.sort Int.compare a)

let (by_length @ total) (xs : int list) (i : {i : int | 0 <= i && i < List.length xs}) = List.nth xs i

let (by_size @ total) (xs : int list) (i : {i : int | 0 <= i && Bigint.of_int i < List.size xs}) =
  List.nth xs i

(* expect: refuted with xs = [] *)
let (first @ total) (xs : int list) = List.hd xs

let (reversed @ total) (a : int iarray) : {r : int iarray | Iarray.length r = Iarray.length a} =
  Iarray.init (Iarray.length a) (fun i -> Iarray.Refined.get a (Iarray.length a - 1 - i))

(* expect: refuted with n = -1 *)
let (zeros @ total) (n : int) = Iarray.init n (fun _ -> 0)

let (small @ total) (n : Bigint.t) : {u : unit | n = 3Z ==> Bigint.to_int_opt n = Some 3} = ()
