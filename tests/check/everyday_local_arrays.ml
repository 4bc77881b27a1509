(* A local array is known element by element, for as long as nothing else can reach it. *)

let swapped (x : int) (y : int) : {r : int | r = y - x} =
  let pair = [| x; y |] in
  let kept = pair.(0) in
  pair.(0) <- pair.(1);
  pair.(1) <- kept;
  pair.(0) - pair.(1)

let one_branch (up : bool) : {r : int | r = (if up then 5 else 1)} =
  let a = Array.make 2 1 in
  if up then a.(1) <- 5;
  a.(1)

(* expect: refuted with i = 1 *)
let overwritten (i : {i : int | 0 <= i && i < 3}) : {r : int | r = 4} =
  let a = Array.make 3 0 in
  a.(1) <- 4;
  a.(i) <- 9;
  a.(1)

(* expect: refuted *)
let operands_run_first () : {r : int | r = 0} =
  let a = Array.make 2 0 in
  a.(0) <- (a.(1) <- 1; 2);
  a.(1)

let (squares @ total) (n : {n : int | 0 <= n && n <= 1000}) :
    {r : int iarray | Iarray.length r = n && forall_ (k : int) -> 0 <= k && k < n ==> r.:(k) = k * k} =
  let a = Array.make n 0 in
  for[@invariant forall_ (k : int) -> 0 <= k && k < i ==> a.(k) = k * k] i = 0 to n - 1 do
    a.(i) <- i * i
  done;
  Iarray.of_array a

let in_a_predicate () = prove_ (Iarray.length (squares 3) = 3)

(* expect: refuted with n = 0 *)
let (past_the_end @ total) (n : {n : int | 0 <= n && n <= 9}) : int =
  let a = Array.make n 0 in
  a.(n)

(* expect: refuted with n = -1 *)
let (negative_size @ total) (n : {n : int | n <= 9}) : int =
  let a = Array.make n 0 in
  Array.length a

let tabulated (i : {i : int | 0 <= i && i < 8}) : {r : int | r = i + 1} =
  let a = Array.init 8 (fun k -> k + 1) in
  a.(i)

(* expect: refuted *)
let counting_initialiser () : {r : bool | r} =
  let calls = ref 0 in
  let next _ = incr calls; !calls in
  let a = Array.init 1 next in
  let b = Array.init 1 next in
  a.(0) = b.(0)

let copies_are_apart () : {r : int | r = 3} =
  let a = Array.make 2 1 in
  let b = Array.copy a in
  b.(0) <- 2;
  a.(0) + b.(0)

let filled_and_moved () : {r : int | r = 21} =
  let a = Array.init 5 (fun k -> k) in
  Array.blit a 0 a 1 4;
  Array.fill a 0 2 9;
  let rest = Array.sub a 1 4 in
  a.(0) + rest.(0) + rest.(3)

(* expect: refuted *)
let (overrun @ total) () : unit =
  let a = Array.make 3 0 in
  Array.blit a 0 a 1 3

let copy_of_a_shared_one (shared : int array) : {r : int | r = Array.length shared} =
  let a = Array.copy shared in
  Array.length a

(* expect: refuted *)
let shared_source_changes (shared : {a : int array | Array.length a = 1}) : {r : bool | r} =
  let before = Array.copy shared in
  shared.(0) <- before.(0) + 1;
  let after = Array.copy shared in
  before.(0) = after.(0)

(* expect: mode *)
let (reads_a_shared_one @ total) (shared : int array) : int =
  let a = Array.copy shared in
  Array.length a

(* A quantifier speaks of the contents as they are. *)

(* expect: refuted *)
let stale_quantifier () =
  let a = Array.make 2 0 in
  for _ = 1 to 2 do
    prove_ (forall_ (k : int) -> 0 <= k && k < 2 ==> a.(k) = 0);
    a.(1) <- 1
  done

(* expect: refuted *)
let stale_invariant () =
  let a = Array.make 2 0 in
  for[@invariant forall_ (k : int) -> 0 <= k && k < 2 ==> a.(k) = 0] i = 0 to 1 do
    a.(i) <- 1
  done

(* Loops and handlers keep the length alone. *)

let (still_as_long @ total) (n : {n : int | 0 < n && n < 100}) : int =
  let a = Array.make n 0 in
  for i = 1 to n - 1 do a.(i) <- a.(i - 1) + 1 done;
  a.(n - 1)

(* expect: refuted *)
let written_in_a_loop () : {r : int | r = 0} =
  let a = Array.make 1 0 in
  for i = 0 to 1 do Array.fill a 0 1 i done;
  a.(0)

(* expect: refuted *)
let written_before_raising () : {r : int | r = 0} =
  let a = Array.make 1 0 in
  try a.(0) <- 1; raise Exit with Exit -> a.(0)

(* expect: refuted *)
let sorted_meanwhile () : {r : int | r = 2} =
  let a = [| 2; 1 |] in
  Array.sort compare a;
  a.(0)

let walked_meanwhile () : {r : int | r = 2} =
  let a = [| 2; 1 |] in
  Array.iter print_int a;
  a.(0)

(* expect: refuted *)
let two_walks () =
  let a = Array.make 1 0 in
  let before = ghost_ (Array.fold_left ( + ) 0 a) in
  a.(0) <- 1;
  prove_ (Array.fold_left ( + ) 0 a = before)

(* Whatever else can reach it ends the tracking. *)

(* expect: refuted *)
let captured () : {r : int | r = 0} =
  let a = Array.make 1 0 in
  List.iter (fun x -> a.(0) <- x) [1];
  a.(0)

(* expect: refuted *)
let kept_as_an_element () : {r : int | r = 0} =
  let row = Array.make 1 0 in
  let rows = Array.make 1 row in
  rows.(0).(0) <- 1;
  row.(0)

(* expect: refuted *)
let an_element_is_not_new () : {r : int | r = 0} =
  let rows = Array.make 2 [| 0 |] in
  let first = rows.(0) in
  first.(0) <- 0;
  rows.(1).(0) <- 1;
  first.(0)

(* expect: refuted *)
let given_as_a_seed () : {r : int | r = 0} =
  let a = Array.make 1 0 in
  ignore (Array.fold_left (fun seed _ -> seed.(0) <- 1; seed) a a);
  a.(0)

let spoil (a : int array) : int = a.(0) <- 1; raise Exit

(* expect: refuted *)
let handler_after_the_last_call () : {r : int | r = 0} =
  let a = Array.make 1 0 in
  try 0 * spoil a with Exit -> a.(0)

(* expect: mode *)
let ghost_write () =
  let a = Array.make 1 0 in
  ghost_ (a.(0) <- 1);
  a.(0)

(* expect: mode *)
let named_in_a_type () =
  let a = Array.make 1 0 in
  let x : {x : int | x = a.(0)} = 0 in
  a.(0) <- 1;
  x

(* It may be returned. Until then it is tracked, and afterwards its length and type are known. *)

let ramp (n : {n : int | 0 < n && n < 100}) : {r : {x : int | x >= 0} array | Array.length r = n} =
  let a = Array.make n 0 in
  for[@invariant a.(0) = 0] i = 1 to n - 1 do a.(i) <- i done;
  prove_ (a.(0) = 0);
  a

(* expect: mode *)
let (fresh_each_time @ total) () : int array =
  let a = Array.make 1 0 in
  a

(* expect: refuted *)
let element_type () : {x : int | x >= 0} array =
  let a = Array.make 1 0 in
  a.(0) <- -1;
  a

(* Only the library's functions count, whatever another is called. *)

module Mine = struct
  module Array = struct
    let make n x = Array.make n (x + 1)
    let get = Array.get
  end

(* expect: refuted *)
  let shadowed () : {r : int | r = 0} =
    let a = Array.make 1 0 in
    Array.get a 0
end

module A = Array

let renamed () : {r : int | r = 0} =
  let a = A.init 1 (fun k -> k) in
  A.get a 0

(* Loops with quantified invariants. *)

let rec fib (n : int) : int = if n < 2 then n else fib (n - 1) + fib (n - 2) [@@decreases n]

let by_table (n : {n : int | 1 <= n && n < 80}) : {r : int | r = fib n} =
  let t = Array.make (n + 1) 0 in
  t.(1) <- 1;
  for[@invariant forall_ (k : int) -> 0 <= k && k < i ==> t.(k) = fib k] i = 2 to n do
    t.(i) <- t.(i - 1) + t.(i - 2)
  done;
  t.(n)
[@@raises nothing]

let (insertion_sort @ total) (xs : int iarray) :
    {r : int iarray | forall_ (p : int) (q : int) -> 0 <= p && p < q && q < Iarray.length r ==> r.:(p) <= r.:(q)} =
  let a = Iarray.to_array xs in
  let n = Array.length a in
  for[@invariant forall_ (p : int) (q : int) -> 0 <= p && p < q && q < i && q < n ==> a.(p) <= a.(q)] i = 1 to n - 1 do
    let j = ref i in
    while[@invariant 0 <= !j && !j <= i]
        [@invariant forall_ (p : int) (q : int) -> 0 <= p && p < q && q <= i && q <> !j ==> a.(p) <= a.(q)]
        !j > 0 && a.(!j - 1) > a.(!j) do
      let kept = a.(!j) in
      a.(!j) <- a.(!j - 1);
      a.(!j - 1) <- kept;
      decr j
    done
  done;
  Iarray.of_array a

(* The functions that are given to an operation. *)

let (codes @ total) (s : string) : {r : int iarray | Iarray.length r = String.length s} =
  let a = Array.init (String.length s) (fun i -> Char.code s.[i]) in
  Iarray.of_array a

(* expect: refuted with n = -1 *)
let (negative_count @ total) (n : {n : int | n < 5}) : int =
  let a = Array.init n (fun _ -> 'a') in
  Array.length a

(* expect: refuted *)
let initialiser_raises (n : {n : int | 0 <= n && n < 5}) : int =
  let a = Array.init n (fun i -> 1 / i) in
  Array.length a
[@@raises nothing]

(* expect: refuted *)
let walker_raises () : unit =
  let a = Array.make 2 0 in
  Array.iter (fun x -> ignore (1 / x)) a;
  a.(0) <- 1
[@@raises nothing]

(* expect: refuted with n = -1 *)
let never_made (n : {n : int | n < 5}) : {r : int | r >= 0} =
  try let a = Array.make n 0 in Array.length a with Invalid_argument _ -> n
