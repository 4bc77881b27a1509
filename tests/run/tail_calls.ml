(* A tail call reuses its frame, so its arguments may trade places with the running ones. *)

let show a b c = Printf.printf "%d %d %d\n" a b c

let rec rotate n a b c = if n = 0 then show a b c else rotate (n - 1) c a b
let rec spread n a b c = if n = 0 then show a b c else spread (n - 1) a a b
let rec keep_last n a b c = if n = 0 then show a b c else keep_last (n - 1) c b c
let widen a = let b = a + 1 in let c = b + 1 in show c a b
let callee_first f a b = f b a 0
let too_many a b = (fun x -> print_string "> "; show x) b a a

(* A local function that captures nothing still needs itself and its sibling. *)
let is_even =
  let rec even n = n = 0 || odd (n - 1) and odd n = n <> 0 && even (n - 1) in
  even

let rec pass_self : int -> int =
 fun n ->
  let rec again k = if k = 0 then n else twice again (k - 1) and twice f k = f k in
  if n > 2 then again 3 else pass_self (n + 1)

let alias = rotate

let () =
  rotate 4 1 2 3;
  spread 1 1 2 3;
  keep_last 2 1 2 3;
  widen 1;
  callee_first show 1 2;
  too_many 1 2;
  alias 2 1 2 3;
  Printf.printf "%b %b %d\n" (is_even 10) (is_even 7) (pass_self 0)
