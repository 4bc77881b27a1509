let () = Printf.printf "%d%% to go\n" (Percent.rest (Percent.clamp 58))
