(* Reads a binary number, and accepts if [keep] likes its remainder. Any symbol but 1 is a 0. *)
let remainders (modulus : int) (keep : int -> bool) : Dfa.table =
  let state n = Bigint.of_int (n mod modulus) in
  let row n : Table.row =
    { id = state n; accepting = keep n; edges = [1, state (2 * n + 1)]; default = state (2 * n) } in
  let table : Table.t = { start = 0Z; rows = List.init modulus row } in
  if Table.valid table then table else invalid_arg "remainders"

let multiples modulus = remainders modulus (fun n -> n = 0)
let digits word = String.concat "" (List.map string_of_int word)

let report question (a : Dfa.table) (b : Dfa.table) =
  match Dfa.compare a b with
  | Equivalent -> Printf.printf "%s: equivalent\n" question
  | Differ_on word -> Printf.printf "%s: differ on %s\n" question (digits word)

let () =
  report "Multiples of 6 and of 12" (multiples 6) (multiples 12);
  report "Multiples of 3, modulo 3 and 12" (multiples 3) (remainders 12 (fun n -> n mod 3 = 0));
  print_string ("Multiples of 12, reduced:\n" ^ Table.to_string (Dfa.reduce (multiples 12)));
  Printf.printf "Multiples of 80 need %d rows\n" (List.length (Dfa.reduce (multiples 80)).rows)
