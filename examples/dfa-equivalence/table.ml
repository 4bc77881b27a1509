let to_string t =
  let edge (c, s) = Printf.sprintf "%d -> %s, " c (Bigint.to_string s) in
  let line row =
    Printf.sprintf "%s %s%s  %selse %s\n"
      (if row.id = t.start then ">" else " ")
      (Bigint.to_string row.id)
      (if row.accepting then "*" else " ")
      (String.concat "" (List.map edge row.edges))
      (Bigint.to_string row.default) in
  String.concat "" (List.map line t.rows)
