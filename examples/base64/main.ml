let show text =
  match Base64.decode text with
  | Some s -> Printf.printf "%-10S is %S\n" text s
  | None -> Printf.printf "%-10S is not base64\n" text

let () =
  show (Base64.encode "");
  show (Base64.encode "f");
  show (Base64.encode "fo");
  show (Base64.encode "foobar");
  show (Base64.encode "\255\254\000");
  List.iter show ["Zg"; "Zh=="; "Z==="; "Zg==Zg=="; "Zm9 "; "Zm=v"]
