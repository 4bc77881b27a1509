open Register_allocation

(* The sum of the first r0 Fibonacci numbers, with a new register for each value. *)
let fibonacci_sum =
  { parameters = [0];
    code =
      [: Assign (1, Constant 0, 1);
         Assign (2, Constant 1, 2);
         Assign (3, Constant 0, 3);
         Assign (4, Constant 0, 4);
         Assign (5, Binary (Less, 4, 0), 5);
         Branch (5, 6, 12);
         Assign (3, Binary (Add, 3, 2), 7);
         Assign (6, Binary (Add, 1, 2), 8);
         Assign (1, Copy 2, 9);
         Assign (2, Copy 6, 10);
         Assign (7, Constant 1, 11);
         Assign (0, Binary (Subtract, 0, 7), 3);
         Assign (8, Copy 3, 13);
         Return 8 :] }

let symbol op = match op with Add -> "+" | Subtract -> "-" | Equal -> "=" | Less -> "<"

let show_expression e =
  match e with
  | Constant v -> string_of_int v
  | Copy a -> Printf.sprintf "r%d" a
  | Binary (op, a, b) -> Printf.sprintf "r%d %s r%d" a (symbol op) b

let show i =
  match i with
  | Assign (a, e, next) -> Printf.sprintf "r%d := %s; goto %d" a (show_expression e) next
  | Jump next -> Printf.sprintf "goto %d" next
  | Branch (a, yes, no) -> Printf.sprintf "if r%d goto %d else %d" a yes no
  | Return a -> Printf.sprintf "return r%d" a

let result p =
  match run p [10] 1000 with
  | Returned v -> Printf.sprintf "returns %d" v
  | At pc -> Printf.sprintf "is still at %d" pc
  | Stuck -> "is stuck"

let report p (k : {k : int | k > 0}) =
  match allocate p k with
  | Error group ->
    let names = List.map (Printf.sprintf "r%d") (List.sort compare group) in
    Printf.printf "%d registers: too few for %s\n" k (String.concat " " names)
  | Ok q ->
    Printf.printf "%d registers:\n" k;
    let print_line pc i =
      Printf.printf "%4d  %-28s%s\n" pc (show i) (show (Iarray.get q.code pc)) in
    Iarray.iteri print_line p.code;
    Printf.printf "Given 10, the first %s and the second %s.\n" (result p) (result q)

let () =
  report fibonacci_sum 4;
  report fibonacci_sum 5
