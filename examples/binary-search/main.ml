type event = { year : int; name : string }

module Timeline = Sorted_array.Make (struct
  type t = event
  let price _ = 0Z
  let leq a b = a.year <= b.year
  let connected _ _ = ()
  let transitive _ _ _ = ()
end)

let print_year (events : Timeline.t) year =
  let low, high = Timeline.equal_range events { year; name = "" } in
  Printf.printf "%d (index %d):" year low;
  for i = low to high - 1 do Printf.printf " %s" (Iarray.get events i).name done;
  print_newline ()

let () =
  let languages = [1972, "C"; 1958, "Lisp"; 1996, "OCaml"; 1972, "Prolog"; 1973, "ML"] in
  let add (events : Timeline.t) (year, name) = snd (Timeline.insert events { year; name }) in
  let events = List.fold_left add Timeline.empty languages in
  List.iter (print_year events) [1972; 1980; 1996];
  match Timeline.remove_one events { year = 1972; name = "" } with
  | Some fewer -> print_year fewer 1972
  | None -> ()
