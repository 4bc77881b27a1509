(* A fact is known only where, and after, its code ran. *)

type nat = {n : int | n >= 0}

let demand (n : int) : {u : unit | n >= 0} = if n < 0 then invalid_arg "negative"

let both_branches (flag : bool) (n : int) : nat =
  if flag then demand n else assert (n > 3);
  n

(* expect: refuted with flag = false and n = -1 *)
let one_branch (flag : bool) (n : int) : nat =
  if flag then demand n;
  n

let after_guard (n : int) : nat = match () with () when (demand n; n > 5) -> n | () -> n

(* expect: refuted with o = None and n = -1 *)
let guard_not_run (o : int option) (n : int) : nat =
  match o with Some _ when (demand n; true) -> n | _ -> n

let after_loop (n : int) : nat =
  while demand n; false do () done;
  n

(* expect: refuted with n = -1 *)
let inside_while (n : int) : nat =
  while false do demand n done;
  n

(* expect: refuted with n = -1 *)
let inside_for (n : int) : nat =
  for _ = 1 to n do demand n done;
  n

let loop_index (n : int) : unit = for i = 0 to n do prove_ (i >= 0 && i <= n) done

(* expect: refuted with n = 0 *)
let loop_end (n : int) : unit = for i = n downto 0 do prove_ (i > 0) done

let handler_raises (n : int) : nat =
  (try demand n with Not_found -> raise Exit);
  n

(* expect: refuted with n = -1 *)
let handler_returns (n : int) : nat =
  (try demand n with Invalid_argument _ -> ());
  n

let both_arguments (_ : unit) (n : int) : {u : unit | n >= 0} = demand n

(* expect: refuted with n = -1 *)
let partial_application (n : int) : nat =
  let _later = both_arguments () in
  n

let give_up (why : string) = failwith ("gave up: " ^ why)

let after_giving_up (n : int) : nat = if n < 0 then give_up "negative" else n

let give_back x = print_string "back"; x

(* expect: refuted with n = -1 *)
let after_giving_back (n : int) : nat = if n < 0 then give_back n else n

let after_division (n : int) : {r : int | r <> 0} = ignore (10 / n); n

(* expect: refuted with n = 0 *)
let division_in_a_closure (n : int) : {r : int | r <> 0} = ignore (fun () -> 10 / n); n
