(* Partial application, extra arguments, closures and handlers, in their awkward combinations. *)

let show n = print_int n; print_char ' '
let digits a b c d = (((a * 10) + b) * 10 + c) * 10 + d
let staged a = show a; fun b c -> show b; fun d -> digits a b c d
let choose first = if first then digits else staged
let tail_applies x = choose false x 2 3

let () =
  let one = digits 1 in
  let two = one 2 in
  List.iter show [two 3 4; two 5 6; one 7 8 9; choose true 1 2 3 4];
  show (choose false 4 3 2 1);
  show (tail_applies 1 4);
  print_newline ()

(* The arguments that wait for a call are dropped when it raises, and kept when it recovers. *)
let failing n = if n = 0 then raise Exit else fun x -> n + x
let recovering n = try let k = failing n 1 in fun x -> k * x with Exit -> fun x -> -x

let () =
  show (recovering 0 5);
  show (recovering 2 5);
  print_newline ()

let parity offset n =
  let rec even k = if k = 0 then offset else odd (k - 1)
  and odd k = if k = 0 then -offset else (fun () -> even (k - 1)) () in
  even n + 100 * odd n

let () =
  show (parity 3 7);
  let readers = ref [] in
  for i = max_int - 1 to max_int do readers := (fun () -> max_int - i) :: !readers done;
  for i = min_int + 1 downto min_int do readers := (fun () -> i - min_int + 5) :: !readers done;
  for _ = 1 to 0 do show 99 done;
  List.iter (fun read -> show (read ())) !readers;
  print_newline ()

type shape = Dot | Line of int | Box of { mutable width : int; height : int }

let measure a b =
  match a, b with
  | (Line n, Dot | Dot, Line n | Box { width = n; _ }, Line 0) when n > 0 -> n
  | (Box r as whole), _ -> r.width <- r.height; if whole = a then r.width else -1
  | _ -> 0

let kind = function "" -> 0 | "a" | "b" -> 1 | s -> (match s.[0] with 'a' .. 'f' -> 2 | _ -> 3)

let () =
  List.iter
    (fun (a, b) -> show (measure a b))
    [Line 1, Dot; Dot, Line 2; Dot, Line 0; Box { width = 3; height = 4 }, Line 0; Box { width = 0; height = 4 }, Line 0];
  List.iter (fun s -> show (kind s)) [""; "b"; "be"; "z"];
  (try (fun (Some n) -> show n) None with Match_failure (_, line, _) -> show line) [@warning "-8"];
  print_newline ()

let fresh () =
  let exception Local of int in
  Local 1, function Local n -> n | _ -> 0

let () =
  let (first, read_first), (second, _) = fresh (), fresh () in
  List.iter show [read_first first; read_first second];
  print_endline (string_of_bool (first = first && first <> second))
