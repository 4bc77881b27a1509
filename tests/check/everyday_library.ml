(* Callers learn from the library what each call raises, and how long its result is. *)

let squares (n : {n : int | 0 <= n && n < 100}) (i : {i : int | 0 <= i && i < n}) =
  (Array.init n (fun k -> k * k)).(i)
[@@raises nothing]

(* expect: refuted with n = -1 *)
let any_size n = Array.init n succ [@@raises nothing]

let reversed a = let n = Array.length a in Array.init n (fun i -> a.(n - 1 - i)) [@@raises nothing]

(* expect: refuted *)
let shifted (a : int array) = let n = Array.length a in Array.init n (fun i -> a.(n - i)) [@@raises nothing]

let doubled a = let b = Array.copy a in Array.iteri (fun i x -> b.(i) <- 2 * x) a; b [@@raises nothing]
let sums a = let b = Array.map succ a in Array.mapi (fun i x -> x + b.(i)) a [@@raises nothing]

(* expect: refuted *)
let into (a : int array) b = Array.iteri (fun i x -> b.(i) <- x) a [@@raises nothing]

let last_seen (a : {a : int array | Array.length a > 0}) =
  let last = ref 0 in
  Array.iteri (fun i _ -> last := i) a;
  a.(!last)
[@@raises nothing]

let natural (n : {n : int | n >= 0}) = print_int n
let indices a = Array.iteri (fun i _ -> natural i) a

(* expect: refuted *)
let before_indices (a : int array) = Array.iteri (fun i _ -> natural (i - 1)) a

let first_of x xs = (Array.of_list (x :: xs)).(0) [@@raises nothing]
let sorted (a : int array) = Array.sort compare a; Array.to_list a [@@raises nothing]
let tail a = if Array.length a = 0 then a else Array.sub a 1 (Array.length a - 1) [@@raises nothing]
let twice a = Array.append a a [@@raises nothing]

let found p a = match Array.find_index p a with Some i -> Some a.(i) | None -> None
let zero a = found (fun x -> x = 0) a [@@raises nothing]

(* A callback's exceptions are its caller's. *)

let inverses a = Array.map (fun x -> 100 / x) a [@@raises Division_by_zero]

(* expect: refuted with a = [| 0 |] *)
let no_inverses a = Array.map (fun x -> 100 / x) a [@@raises nothing]

(* expect: refuted *)
let sorted_badly (a : int array) = Array.sort (fun _ _ -> raise Exit) a [@@raises nothing]

(* expect: rejected *)
let each f (a : int array) = Array.iter f a [@@raises nothing]

(* Lists *)

let listed (a : int array) = List.init (Array.length a) (fun i -> a.(i)) [@@raises nothing]
let last xs = if xs = [] then 0 else List.nth xs (List.length xs - 1) [@@raises nothing]
let some_element xs (i : {i : int | i >= 0}) : int = List.nth xs i [@@raises Failure _]

(* expect: refuted *)
let any_element xs i : int = List.nth xs i [@@raises Failure _]

let numbered xs =
  let a = Array.make (List.length xs) 0 in
  List.iteri (fun i x -> a.(i) <- x) xs;
  a
[@@raises nothing]

let named (key : string) pairs : int = List.assoc key pairs [@@raises Not_found]
let has (n : int) xs = List.mem n xs [@@raises nothing]

(* expect: rejected *)
let has_function (f : int -> int) = List.mem f [succ] [@@raises nothing]

(* Text *)

let key line = match String.index_opt line '=' with Some i -> String.sub line 0 i | None -> line
[@@raises nothing]

let value line = let i = String.index line '=' in String.sub line (i + 1) (String.length line - i - 1)
[@@raises Not_found]

let mirrored s =
  let n = String.length s in
  let b = Bytes.create n in
  String.iteri (fun i c -> Bytes.set b (n - 1 - i) c) s;
  Bytes.to_string b
[@@raises nothing]

let header b = if Bytes.length b >= 2 then Bytes.get_uint16_be b 0 else 0 [@@raises nothing]

(* expect: refuted *)
let short_header b = if Bytes.length b >= 1 then Bytes.get_uint16_be b 0 else 0 [@@raises nothing]

let refill buffer words =
  Buffer.clear buffer;
  List.iter (fun word -> Buffer.add_string buffer word; Buffer.add_uint8 buffer 32) words;
  Buffer.contents buffer
[@@raises nothing]

let words text = String.concat " " (List.map String.trim (String.split_on_char ',' text)) [@@raises nothing]
let shown n x = Printf.sprintf "%4d: %s" n (string_of_float x) ^ string_of_int n [@@raises nothing]
let print n = Printf.printf "%d\n" n; print_endline "" [@@raises Sys_error _]
let read () = read_int () [@@raises Sys_error _ | End_of_file | Failure _]

(* expect: rejected *)
let print_surely () = print_endline "" [@@raises nothing]

(* Containers *)

let tally (words : string list) =
  let counts = Hashtbl.create 16 in
  let count word = Option.value (Hashtbl.find_opt counts word) ~default:0 in
  List.iter (fun word -> Hashtbl.replace counts word (count word + 1)) words;
  Hashtbl.fold (fun word n rest -> (word, n) :: rest) counts []
[@@raises nothing]

let price table (item : string) : int = Hashtbl.find table item [@@raises Not_found]

(* expect: rejected *)
let by_function table (f : int -> int) = Hashtbl.replace table f 0 [@@raises nothing]

let rotate (q : int Queue.t) = Option.iter (fun x -> Queue.add x q) (Queue.take_opt q) [@@raises nothing]
let next (q : int Queue.t) = Queue.pop q [@@raises Queue.Empty]
let top (s : int Stack.t) = Stack.top s [@@raises Stack.Empty]

module Names = Map.Make (String)
module Numbers = Set.Make (Int)

let register name names = Names.add name (Names.cardinal names) names [@@raises nothing]
let number name names : int = Names.find name names [@@raises Not_found]
let distinct xs = Numbers.elements (Numbers.of_list xs) [@@raises nothing]

(* expect: refuted *)
let least xs = Numbers.min_elt (Numbers.of_list xs) [@@raises nothing]

module Table = Hashtbl.Make (struct type t = int let equal = Int.equal let hash n = n land 255 end)
module Fussy = Hashtbl.Make (struct type t = int let equal = Int.equal let hash n = 1 / n end)

let remember n = Table.add (Table.create 1) n () [@@raises nothing]

(* expect: refuted with n = 0 *)
let remember_fussily n = Fussy.add (Fussy.create 1) n () [@@raises nothing]
