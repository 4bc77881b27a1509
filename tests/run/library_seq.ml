(* Sequences, with when each element is computed, and the channel modules. *)

let show xs = Seq.iter (Printf.printf "%d ") xs; print_newline ()
let noisy name xs = Seq.map (fun n -> Printf.printf "%s%d " name n; n) (List.to_seq xs)
let upto n = Seq.init n Fun.id

let () =
  show (Seq.take 7 (Seq.cycle (upto 3)));
  show (Seq.take 2 (Seq.cycle Seq.empty));
  show (Seq.take 5 (Seq.drop 2 (Seq.iterate (( * ) 2) 1)));
  show (Seq.scan ( + ) 0 (Seq.take_while (fun n -> n < 5) (Seq.drop_while (fun n -> n < 2) (Seq.ints 0))));
  show (Seq.map Seq.length (Seq.group ( = ) (List.to_seq [1; 1; 2; 3; 3; 3])));
  show (Seq.interleave (upto 2) (Seq.take 4 (Seq.repeat 9)));
  show (Seq.mapi ( * ) (Seq.concat (Seq.transpose (List.to_seq [upto 3; upto 1; upto 2]))));
  show (Seq.map_product (fun a b -> 10 * a + b) (upto 2) (upto 3));
  Printf.printf "%b\n" (Seq.exists (( = ) (3, 4)) (Seq.product (Seq.ints 0) (Seq.ints 0)))

let () =
  show (Seq.take 1 (noisy "a" [1; 2]));
  show (Seq.map2 ( + ) (noisy "a" [1; 2]) (noisy "b" [3; 4; 5]));
  show (Seq.sorted_merge compare (noisy "a" [1; 4]) (noisy "b" [2; 3]));
  let remembered = Seq.memoize (noisy "a" [1; 2]) in
  show (Seq.append remembered remembered);
  let single = Seq.once (upto 2) in
  show single;
  (try show single with Seq.Forced_twice -> print_endline "forced twice");
  show (Seq.of_dispenser (Seq.to_dispenser (upto 3)));
  Printf.printf "%d %b\n" (Seq.compare compare (upto 2) (upto 3)) (Seq.for_all2 ( = ) (upto 2) (upto 3));
  try show (Seq.take (-1) Seq.empty) with Invalid_argument why -> print_endline why

let () =
  let first = In_channel.input_line stdin in
  let part = In_channel.really_input_string stdin 3 in
  Out_channel.output_string stdout (String.concat "|" (Option.to_list first @ Option.to_list part @ In_channel.input_lines stdin));
  Printf.printf " %S %b\n" (In_channel.input_all stdin) (In_channel.input_char stdin = None)
