(* An array that is not tracked is known by its length, and by the type of its elements. *)

let (size @ total) (a : 'a array) : {n : int | 0 <= n && n <= Sys.max_array_length} = Array.length a

let (is_empty @ total) (a : 'a array) : {b : bool | b = (size a = 0)} = match a with [||] -> true | _ -> false

(* expect: mode *)
let (first @ total) (a : int array) = match a with [| x |] -> x | _ -> 0

let made (n : int) : {a : int array | size a = n} = Array.make n 0

let literal () : {a : int array | size a = 2} = [| 4; 5 |]

let joined (a : int array) (b : int array) : {r : int array | size r = size a + size b} = Array.append a b

let part (a : int array) (n : int) : {r : int array | size r = n && n < size a} = Array.sub a 1 n

let after_a_write (a : int array) (i : int) : {r : int | r < size a} = a.(i) <- 0; i

(* expect: refuted *)
let twins () : unit = let a = made 1 and b = made 1 in prove_ (a === b)

(* expect: refuted *)
let twin_literals () : unit = let a = [| 0 |] and b = [| 0 |] in prove_ (a === b)

(* expect: refuted with n = -1 *)
let any_size (n : int) : int array = Array.make n 0 [@@raises nothing]

let tail (a : {a : int array | size a > 0}) : int array = Array.sub a 1 (size a - 1) [@@raises nothing]

(* expect: refuted with a = [||] *)
let tail_of_any (a : int array) : int array = Array.sub a 1 (size a - 1) [@@raises nothing]

(* expect: refuted with a = [| 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0; 0 |] *)
let at_twenty (a : int array) : int = if size a >= 20 then a.(20) else 0 [@@raises nothing]

(* expect: refuted *)
let rare_element (a : int array) : {r : int | r <> 0} = if size a = 3 && a.(2) * 3 = 370371 then 0 else 1

let table = Array.make 256 0

let look_up (c : char) : int = table.(Char.code c) [@@raises nothing]

let corner (n : {n : int | n > 0}) (m : {m : {row : int array | size row = n} array | size m = n}) : int =
  m.(n - 1).(n - 1)
[@@raises nothing]

let by_make_matrix (n : {n : int | 0 <= n && n < 1000}) : int =
  let grid = Array.make_matrix 2 (n + 1) 0 in
  grid.(1).(n)
[@@raises nothing]

let by_init (n : {n : int | 0 <= n && n < 1000}) : int =
  let grid = Array.init 2 (fun _ -> Array.make (n + 1) 0) in
  grid.(1).(n)
[@@raises nothing]

let square (n : int) : {row : int array | size row = n} array = Array.make_matrix n n 0

let clip (grid : int array array) : unit = if size grid > 0 then grid.(0) <- [||]

let clipped () : int array array = let grid = Array.make_matrix 2 2 0 in clip grid; grid

(* expect: refuted *)
let read_clipped () : int = let grid = Array.make_matrix 2 2 0 in clip grid; grid.(0).(0) [@@raises nothing]

(* expect: refuted *)
let oblong (n : int) : {row : int array | size row = n} array = Array.make_matrix n (n + 1) 0

let diagonal (n : {n : int | 0 <= n && n < 1000}) : int array array =
  let grid = Array.make_matrix n n 0 in
  for i = 0 to n - 1 do grid.(i).(i) <- 1 done;
  grid
[@@raises nothing]

let later : (unit -> int) ref = ref (fun () -> 0)

(* expect: rejected *)
let still_watched () : int array array =
  let grid = Array.make_matrix 1 1 0 in
  later := (fun () -> let row = grid.(0) in prove_ (Array.length row = 1); 0);
  grid
