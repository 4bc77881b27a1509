(** The names of files, as Unix writes them. Nothing here looks at the disk. *)

let current_dir_name = "."
let parent_dir_name = ".."
let dir_sep = "/"
let null = "/dev/null"
let is_relative name = not (String.starts_with ~prefix:"/" name)

(** Relative, and with no [./] or [../] at its start. *)
let is_implicit name =
  is_relative name && not (String.starts_with ~prefix:"./" name || String.starts_with ~prefix:"../" name)

let concat folder name =
  if folder = "" || String.ends_with ~suffix:"/" folder then folder ^ name else folder ^ "/" ^ name

open struct
  (* The place after the last byte before [past] for which [p] gives [wanted], or else 0. *)
  let after_last p wanted name (past : {i : int | 0 <= i}) : {i : int | 0 <= i && i <= past} =
    match String_search.down p wanted name (past - 1) with Some i -> i + 1 | None -> 0

  let is_slash c = c = '/'
end

(** {1 Folders} *)

(** The last part of a name, without the slashes that follow it. *)
let (basename @ total) name =
  let past = after_last is_slash false name (String.length name) in
  let first = after_last is_slash true name past in
  if name = "" then "." else if past = 0 then "/" else String.sub name first (past - first)

(** What comes before the [basename]. *)
let (dirname @ total) name =
  let first = after_last is_slash true name (after_last is_slash false name (String.length name)) in
  match after_last is_slash false name first with
  | 0 -> if is_relative name then "." else "/"
  | past -> String.sub name 0 past

(** {1 Endings} *)

let check_suffix name suffix = String.ends_with ~suffix name

let (chop_suffix_opt @ total) ~suffix name =
  if check_suffix name suffix then Some (String.sub name 0 (String.length name - String.length suffix))
  else None

let chop_suffix name suffix =
  match chop_suffix_opt ~suffix name with Some rest -> rest | None -> invalid_arg "Filename.chop_suffix"
[@@raises Invalid_argument _ -> not (check_suffix name suffix)]

open struct
  let extension_start name : {i : int | 0 <= i && i <= String.length name} =
    let first = after_last is_slash true name (String.length name) in
    let past_dot = after_last (fun c -> c = '.') true name (String.length name) in
    if after_last (fun c -> c = '.') false name past_dot > first then past_dot - 1 else String.length name
end

(** The last part from its last dot on, unless only dots come before that one. *)
let (extension @ total) name =
  let start = extension_start name in
  String.sub name start (String.length name - start)

let (remove_extension @ total) name = String.sub name 0 (extension_start name)

let chop_extension name =
  if extension name = "" then invalid_arg "Filename.chop_extension" else remove_extension name
[@@raises Invalid_argument _ -> extension name = ""]

(** The text as one word of a POSIX shell. *)
let quote text = "'" ^ String.concat "'\\''" (String.split_on_char '\'' text) ^ "'"
