(** When [List.find_map] finds nothing. *)

open List
open List_spec

let rec (member_find_map @ total) (f : 'a -> 'b option) x xs
    : {u : unit | member x xs && f x <> None ==> find_map f xs <> None} =
  match xs with [] -> () | _ :: rest -> member_find_map f x rest
[@@auto]

let rec (find_map_none @ total) (f : 'a -> 'b option) xs
    (none : ((x : {x : 'a | member x xs}) -> {u : unit | f x = None}) @ total)
    : {u : unit | find_map f xs = None} =
  match xs with [] -> () | x :: rest -> none x; find_map_none f rest none
