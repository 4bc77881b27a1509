open Projection

let protocol edges =
  let edge (source, sender, receiver, label, target) =
    { source; message = { sender; receiver; label }; target }
  in
  { start = 0; edges = List.map edge edges }

let sale =
  [ 0, "client", "shop", "item", 1;
    1, "shop", "client", "price", 2;
    2, "client", "shop", "another", 0;
    2, "client", "shop", "buy", 3;
    3, "shop", "bank", "charge", 4;
    4, "bank", "shop", "declined", 1;
    4, "bank", "depot", "paid", 5;
    5, "depot", "shop", "shipped", 6;
    6, "shop", "client", "receipt", 9;
    2, "client", "shop", "quit", 7 ]

let shop = protocol (sale @ [7, "shop", "bank", "close", 8; 8, "bank", "depot", "close", 9])

let two_buyers =
  protocol
    [ 0, "ann", "seller", "title", 1;
      1, "seller", "ann", "quote", 2;
      2, "seller", "bob", "quote", 3;
      3, "ann", "bob", "share", 4;
      4, "bob", "seller", "accept", 5;
      4, "bob", "seller", "refuse", 6;
      5, "seller", "bob", "date", 6 ]

let show m = Printf.sprintf "%s -> %s: %s" m.sender m.receiver m.label

let explain fault =
  match fault with
  | To_itself e -> Printf.sprintf "`%s` has only one role" (show e.message)
  | Out_of_turn (s, m) -> Printf.sprintf "`%s` could pass out of turn, in state %d" (show m) s
  | Left_waiting (s, m) -> Printf.sprintf "`%s` is still awaited at the end, state %d" (show m) s
  | Not_told (e, f) ->
    Printf.sprintf "%s cannot tell whether `%s` or `%s` is due" e.message.sender (show e.message)
      (show f.message)

let print_machine (role, machine) =
  let print_edge { source; message = m; target } =
    let action = if m.sender = role then m.receiver ^ " ! " else m.sender ^ " ? " in
    Printf.printf "    %d  %-18s %d\n" source (action ^ m.label) target
  in
  Printf.printf "  %s starts in %d\n" role machine.start;
  List.iter print_edge machine.edges

(* Prints each run of the machines that halts within [steps] more messages. *)
let rec print_runs machines messages steps trace =
  match List.filter (fun m -> runs machines (m :: trace)) messages with
  | [] -> print_endline ("  run: " ^ String.concat ", " (List.rev_map (fun m -> m.label) trace))
  | ready when steps > 0 ->
    List.iter (fun m -> print_runs machines messages (steps - 1) (m :: trace)) ready
  | _ -> ()

let try_out name g =
  Printf.printf "%s (%s)\n" name (if is_orderly g then "orderly" else "not orderly");
  match project g with
  | Error fault -> Printf.printf "  refused: %s\n" (explain fault)
  | Ok machines ->
    List.iter print_machine machines;
    print_runs machines (List.map (fun e -> e.message) g.edges) 8 []

let () =
  try_out "A shop" shop;
  try_out "Two buyers" two_buyers;
  try_out "The shop, if nobody passes on `quit`" (protocol sale);
  try_out "Strangers in turn" (protocol [0, "a", "b", "first", 1; 1, "c", "d", "second", 2]);
  try_out "A guess"
    (protocol
       [ 0, "a", "b", "heads", 1;
         0, "a", "b", "tails", 2;
         1, "c", "b", "heads", 3;
         2, "c", "b", "tails", 3 ])
