(* Code under a local open keeps its effects, whatever typing adds to it. *)

let say text value = print_endline text; value
let () = List.(if say "condition" false then ())
let () = let open List in let open Fun in if say "nested" true then print_endline "branch"
let () = ignore List.([say "first" 1; say "second" 2])
let () = ignore Fun.(say "left" false && say "right" true)
