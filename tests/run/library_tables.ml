(* Hashes, tables, queues and stacks. Tables are printed in the order that they are walked. *)

type shape = Dot | Line of int | Blank | Box of { wide : int; label : string }
type point = { x : float; y : float }

let () =
  List.iter (Printf.printf "%d ")
    Hashtbl.[
      hash 0; hash (-1); hash max_int; hash min_int; hash 'a'; hash true; hash (); hash ""; hash "abcde";
      hash 1.5; hash (-0.0); hash nan; hash (1, "two"); hash [1; 2; 3]; hash (List.init 50 succ);
      hash Dot; hash Blank; hash (Line 4); hash (Box { wide = 2; label = "b" }); hash { x = 1.0; y = 2.0 };
      hash [| 1; 2 |]; hash [| 0.5 |]; hash [||]; hash (Some (ref 3)); seeded_hash 7 "seed";
      hash_param 2 3 [1; 2; 3; 4];
    ];
  print_newline ()

let show table =
  Hashtbl.iter (Printf.printf "%s=%d ") table;
  Printf.printf "(%d)\n" (Hashtbl.length table)

let () =
  let table = Hashtbl.create 0 in
  for i = 0 to 79 do Hashtbl.add table (string_of_int (i * i mod 53)) i done;
  show table;
  let copy = Hashtbl.copy table in
  for i = 0 to 30 do Hashtbl.remove table (string_of_int i) done;
  for i = 25 to 40 do Hashtbl.replace table (string_of_int i) (-i) done;
  Hashtbl.filter_map_inplace (fun _ n -> if n mod 3 = 0 then None else Some (n + 1)) table;
  show table;
  List.iter (Printf.printf "%d ") (Hashtbl.find_all copy "4");
  Seq.iter print_string (Hashtbl.to_seq_keys table);
  print_newline ();
  show (Hashtbl.of_seq (Hashtbl.to_seq table));
  Hashtbl.clear table;
  Hashtbl.reset copy;
  List.iter (fun t -> Hashtbl.add_seq t (List.to_seq ["a", 1; "b", 2; "c", 3; "a", 4]); show t) [table; copy]

module Last_digit = Hashtbl.Make (struct
    type t = int

    let equal a b = a mod 10 = b mod 10
    let hash n = n mod 10
  end)

let () =
  let table = Last_digit.create 4 in
  List.iter (fun n -> Last_digit.replace table n (2 * n)) [13; 21; 33; 5];
  Last_digit.add table 45 0;
  Last_digit.remove table 1;
  Last_digit.iter (Printf.printf "%d:%d ") table;
  try ignore (Last_digit.find table 9) with Not_found -> print_endline "no 9"

let () =
  let queue = Queue.of_seq (List.to_seq [1; 2; 3]) in
  let copy = Queue.copy queue and other = Queue.create () in
  Queue.transfer queue other;
  Queue.transfer queue other;
  Queue.push 4 queue;
  Queue.transfer queue other;
  while not (Queue.is_empty copy) do Queue.add (10 * Queue.take copy) other done;
  Queue.add 7 copy;
  Queue.iter (Printf.printf "%d ") other;
  Printf.printf "| %d %d %d\n" (Queue.length other) (Queue.length queue) (Queue.top copy);
  let stack = Stack.of_seq (Queue.to_seq other) in
  let before = Stack.copy stack in
  ignore (Stack.pop stack);
  Printf.printf "%d %d %d\n" (Stack.top stack) (Stack.top before) (Stack.fold ( - ) 0 stack);
  Stack.clear stack;
  (try ignore (Stack.top stack) with failure -> print_endline (Printexc.to_string failure));
  try ignore (Queue.peek queue) with failure -> print_endline (Printexc.to_string failure)
