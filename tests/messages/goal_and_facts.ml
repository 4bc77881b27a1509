let[@opaque] half (n : int) : {r : int | r <= max n 0} = n / 2

let[@opaque] third (n : int) : {r : int | r <> max_int} = n / 3

let smaller (n : {n : int | n > 0}) : {r : int option | match r with None -> false | Some v -> v < n} =
  print_int (third n);
  Some (half n)

let rec vowels (text : char list) = match text with [] -> 0 | c :: rest -> Bool.to_int (c = 'a') + vowels rest

let joined (a : char list) (b : char list) : {r : char list | vowels r = vowels a + vowels b} = a @ b
