module C = Atomic_counter

exception First
exception Second

let report first second =
  match Vox_parallel.fork_join first second with
  | a, b -> Printf.printf "%d %d\n" a b
  | exception First -> print_endline "first"
  | exception Second -> print_endline "second"

let rec fibonacci n =
  if n < 2 then n
  else let a, b = Vox_parallel.fork_join (fun () -> fibonacci (n - 1)) (fun () -> fibonacci (n - 2)) in a + b

(* More threads than OCaml has domains. Each waits until all those to its right have had their turn. *)
let rec relay (c : C.t) (later : int) (n : {n : int | n > 0}) (s : {s : C.share | C.owner s === C.name c && C.parts s = n} @ unique) :
    {r : C.share | C.owner r === C.owner s && C.parts r = n && C.amount r = C.amount s + n} @ unique =
  if n = 1 then begin
    while C.peek c < later do () done;
    C.add c 1 s
  end else
    let half = n / 2 in
    let left, right = C.split half s in
    let left, right =
      Vox_parallel.fork_join (fun () -> relay c (later + n - half) half left) (fun () -> relay c later (n - half) right) in
    C.join left right

let () =
  report (fun () -> 1) (fun () -> 2);
  report (fun () -> raise First) (fun () -> 2);
  report (fun () -> 1) (fun () -> raise Second);
  report (fun () -> raise First) (fun () -> raise Second);
  report (fun () -> try fst (Vox_parallel.fork_join (fun () -> raise First) ignore) with First -> 3) (fun () -> fibonacci 12);
  let c, whole = C.create 130 in
  Printf.printf "%d\n" (C.read c (relay c 0 130 whole))
