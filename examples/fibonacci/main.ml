let () =
  let print (n : Number_theory.natural) =
    let number = Fibonacci.by_doubling n in
    Printf.printf "F(%s) = %s\n" (Bigint.to_string n) (Bigint.to_string number)
  in
  List.iter print [0Z; 1Z; 10Z; 100Z; 300Z];
  let large = Fibonacci.by_doubling 10_000Z in
  Printf.printf "F(10000) has %d digits, and the loop agrees: %b\n"
    (String.length (Bigint.to_string large)) (large = Fibonacci.by_steps 10_000Z)
