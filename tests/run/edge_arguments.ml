(* Which exception each call raises. Every line of the output is a call and its outcome, and
   `agreement.rs` checks that the verifier predicts each of them. *)

let report text call =
  let outcome =
    match call () with
    | _ -> "nothing"
    | exception Invalid_argument _ -> "Invalid_argument _"
    | exception Failure _ -> "Failure _"
    | exception Not_found -> "Not_found"
    | exception Division_by_zero -> "Division_by_zero"
  in
  Printf.printf "%s raises %s\n" text outcome

let over numbers format f = List.iter (fun n -> report (Printf.sprintf format n) (fun () -> f n)) numbers
let index format f = over [min_int; -1; 0; 2; 3; 4; max_int] format f
let size format f = over [-1; 0; 1; max_int] format f

let range format f =
  let edges = [-1, 0; 0, -1; 0, 3; 0, 4; 1, 2; 1, 3; 3, 0; 4, 0; 1, max_int; max_int, max_int; 0, min_int] in
  List.iter (fun (i, n) -> report (Printf.sprintf format i n) (fun () -> f i n)) edges

let abc () = Bytes.of_string "abc"

let () =
  index "[|1; 2; 3|].(%d)" (fun i -> [|1; 2; 3|].(i));
  index "[|1; 2; 3|].(%d) <- 0" (fun i -> [|1; 2; 3|].(i) <- 0);
  size "Array.make (%d) 0" (fun n -> Array.make n 0);
  size "Array.init (%d) succ" (fun n -> Array.init n succ);
  size "Array.make_matrix (%d) 2 0" (fun n -> Array.make_matrix n 2 0);
  size "Array.make_matrix 2 (%d) 0" (fun n -> Array.make_matrix 2 n 0);
  over [0; 1; max_int] "Array.make_matrix 0 (%d) 0" (fun n -> Array.make_matrix 0 n 0);
  over [0; 1; 2] "Array.map2 ( + ) [|1|] (Array.make %d 0)" (fun n -> Array.map2 ( + ) [|1|] (Array.make n 0));
  range "Array.sub [|1; 2; 3|] (%d) (%d)" (Array.sub [|1; 2; 3|]);
  range "Array.fill [|1; 2; 3|] (%d) (%d) 0" (fun i n -> Array.fill [|1; 2; 3|] i n 0);
  range "Array.blit [|1; 2; 3|] (%d) (Array.make 9 0) 0 (%d)" (fun i -> Array.blit [|1; 2; 3|] i (Array.make 9 0) 0);
  range "Array.blit (Array.make 9 0) 0 [|1; 2; 3|] (%d) (%d)" (Array.blit (Array.make 9 0) 0 [|1; 2; 3|])

let () =
  index "String.get \"abc\" (%d)" (String.get "abc");
  size "String.make (%d) 'a'" (fun n -> String.make n 'a');
  size "String.init (%d) (fun _ -> 'a')" (fun n -> String.init n (fun _ -> 'a'));
  range "String.sub \"abc\" (%d) (%d)" (String.sub "abc");
  index "String.index_from \"abc\" (%d) 'b'" (fun i -> String.index_from "abc" i 'b');
  index "String.rindex_from \"abc\" (%d) 'b'" (fun i -> String.rindex_from "abc" i 'b');
  index "String.contains_from \"abc\" (%d) 'b'" (fun i -> String.contains_from "abc" i 'b');
  range "String.blit \"abc\" (%d) (Bytes.create 9) 0 (%d)" (fun i -> String.blit "abc" i (Bytes.create 9) 0);
  over [-1; 0; 255; 256] "Char.chr (%d)" Char.chr;
  over [-1; 0; 255; 256] "char_of_int (%d)" char_of_int

let () =
  index "Bytes.get (Bytes.of_string \"abc\") (%d)" (Bytes.get (abc ()));
  index "Bytes.set (Bytes.of_string \"abc\") (%d) 'a'" (fun i -> Bytes.set (abc ()) i 'a');
  index "Bytes.get_uint16_be (Bytes.of_string \"abc\") (%d)" (Bytes.get_uint16_be (abc ()));
  index "Bytes.set_uint16_le (Bytes.of_string \"abc\") (%d) 0" (fun i -> Bytes.set_uint16_le (abc ()) i 0);
  size "Bytes.create (%d)" Bytes.create;
  range "Bytes.sub (Bytes.of_string \"abc\") (%d) (%d)" (Bytes.sub (abc ()));
  range "Bytes.fill (Bytes.of_string \"abc\") (%d) (%d) 'a'" (fun i n -> Bytes.fill (abc ()) i n 'a');
  range "Bytes.blit (Bytes.create 9) 0 (Bytes.of_string \"abc\") (%d) (%d)" (Bytes.blit (Bytes.create 9) 0 (abc ()));
  range "Buffer.add_substring (Buffer.create 0) \"abc\" (%d) (%d)" (Buffer.add_substring (Buffer.create 0) "abc")

let () =
  index "List.nth [1; 2; 3] (%d)" (List.nth [1; 2; 3]);
  index "List.nth_opt [1; 2; 3] (%d)" (List.nth_opt [1; 2; 3]);
  over [-1; 0; 1] "List.init (%d) succ" (fun n -> List.init n succ);
  over [0; 1] "List.hd (List.init %d succ)" (fun n -> List.hd (List.init n succ));
  over [0; 1] "List.find (fun x -> x = %d) [1]" (fun n -> List.find (fun x -> x = n) [1]);
  over [-1; 0; 1] "7 / (%d)" (fun n -> 7 / n);
  over [-1; 0; 1] "7 mod (%d)" (fun n -> 7 mod n)
