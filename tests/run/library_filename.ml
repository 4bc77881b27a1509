(* Each function of Filename, on names with slashes and dots in awkward places. *)

let show name =
  let open Filename in
  Printf.printf "%S: %S %S %S %S %S %b %b %s %s %s\n" name (dirname name) (basename name)
    (remove_extension name) (extension name) (concat name "x") (is_relative name) (is_implicit name)
    (Option.value (chop_suffix_opt ~suffix:".ml" name) ~default:"-")
    (try chop_extension name with Invalid_argument why -> why)
    (quote name)

let () =
  List.iter show
    [""; "/"; "//"; "."; ".."; "a"; "/a"; "a/"; "a//b//"; "./a.ml"; "../a.b.ml"; ".ml"; "a/..ml"; "a.b/c"; "a..";
     ".a.b"; "it's"];
  print_endline (Filename.chop_suffix "a.ml" "ml")
