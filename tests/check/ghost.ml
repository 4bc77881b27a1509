(* Where a ghost value may go. *)

let (model @ total) (n : int) : int @ ghost = ghost_ (n * 2)
let takes_ghost (_ : int @ ghost) : int = 0
let takes_real (n : int) : int = n

let passed (n : int) = takes_ghost (model n) + takes_ghost n

(* expect: mode *)
let passed_as_real (n : int) = takes_real (model n)

let ghost_parameter_as_real (xs : int list) = List.map takes_ghost xs

let feeds (f : int @ ghost -> int) = f (ghost_ 1)
let fed () = feeds takes_ghost + feeds (fun _ -> 1)

(* expect: mode *)
let fed_a_real_function () = feeds takes_real

(* expect: mode *)
let fed_a_reader () = feeds (fun n -> n + 1)

(* expect: mode *)
let ghost_result_as_real (xs : int list) = List.map model xs

(* expect: mode *)
let in_a_list (n : int) = [ghost_ n]

(* expect: mode *)
let in_a_pair (n : int) = (ghost_ n, 0)

(* expect: mode *)
let in_a_cell (n : int) = let cell = ref 0 in cell := ghost_ n

(* expect: mode *)
let hidden_in_a_closure (n : int) = let g = ghost_ n in let f () = g in print_int (f ())

(* expect: mode *)
let from_one_branch (n : int) = let x = if n > 0 then ghost_ n else 0 in print_int x

(* expect: mode *)
let declared_real (n : int) : int = ghost_ n

let lemma_shaped (n : int) : {u : unit | n = n} = ghost_ ()

let calls_it () = lemma_shaped 1; let () = lemma_shaped 2 in print_newline ()

(* expect: mode *)
let at_top_level = ghost_ 1

type counted = { items : int list; count : Bigint.t @@ ghost }
type either = Real of { x : int } | Model of { x : int @@ ghost }

let copied (c : counted) = { c with items = [] }

(* expect: mode *)
let from_either (e : either) = match e with Real { x } | Model { x } -> print_int x

(* status: tested *)
let tests_real (c : counted) : {c : counted | c.items <> []} = assume_ c

(* expect: mode *)
let tests_ghost (c : counted) : {c : counted | c.count > 0Z} = assume_ c

(* expect: mode *)
let tests_same (a : counted) (b : counted) : {b : counted | b === a} = assume_ b

(* status: tested *)
let tests_elements (xs : int list) : {n : int | n > 0} list = assume_ xs

(* expect: mode *)
let tests_a_cell (r : int ref) : {n : int | n > 0} ref = assume_ r

(* expect: mode *)
let tests_a_function (f : int -> int) : int -> {n : int | n > 0} = assume_ f

let (premise @ total) (n : int) : {u : unit | n > 0 ==> 100 / n >= 0} @ ghost = ghost_ (prove_ (n <> 0))

(* expect: refuted with n = 0 *)
let (no_premise @ total) (n : int) : {u : unit | n > 0 ==> 100 / n >= 0} = prove_ (n <> 0)

(* An erased `fun` takes its contract from the place that it goes to. *)

type least = { n : int; below : (k : {k : int | k > 9}) -> {u : unit | n < k} @@ ghost total }

let nine = { n = 9; below = ghost_ (fun _ -> ()) }

(* expect: rejected *)
let ten = { n = 10; below = ghost_ (fun _ -> ()) }

let rec occurs v xs = ghost_ (match xs with [] -> false | x :: rest -> x === v || occurs v rest)

let singleton (v : 'a) : {r : 'a list | occurs v r} = [v]

(* expect: R0302 *)
let reads_a_ghost_recursion () = if occurs 1 [1] then 1 else 0

(* expect: mode *)
let rec half_ghost (n : int) = if n <= 0 then ghost_ 0 else (print_int (half_ghost (n - 1)); ghost_ 1)
