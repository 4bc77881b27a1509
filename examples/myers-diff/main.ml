module Letters = Myers.Make (struct
  type t = char
  let equal (a : char) b = a = b
end)

let letters text = List.init (String.length text) (String.get text)

let show edit =
  match edit with
  | Myers.Keep letter -> print_char letter
  | Myers.Delete letter -> Printf.printf "[-%c]" letter
  | Myers.Insert letter -> Printf.printf "[+%c]" letter

let () =
  let before, after = letters "the kitten is sitting", letters "the mitten fits him" in
  let script = Letters.diff before after in
  List.iter show script;
  Printf.printf "\nundone: %b\n" (Letters.apply (Myers.invert script) after = Some before);
  let long = List.init 20_000 (fun i -> Char.chr (i * i mod 251)) in
  let edited = List.filteri (fun i _ -> i <> 7 && i <> 15_000) long in
  let changes = Myers.changes (Letters.diff long edited) in
  Printf.printf "%s changes in 20,000 letters\n" (Bigint.to_string changes)
