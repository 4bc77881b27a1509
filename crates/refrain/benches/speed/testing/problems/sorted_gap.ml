(* False: the ends of a rising list of four or more are less than 50 apart. *)

let rec (rises_from @ total) (least : int) (xs : int list) : bool =
  match xs with
  | [] -> true
  | x :: rest -> least < x && rises_from x rest

let rec (last @ total) (default : int) (xs : int list) : int =
  match xs with
  | [] -> default
  | x :: rest -> last x rest

let (is_narrow @ total) (xs : int list) : bool =
  match xs with
  | first :: _ :: _ :: fourth :: rest -> last fourth rest - first < 50
  | _ -> true

let prop (xs : {xs : int list | rises_from (-1) xs}) : {u : unit | is_narrow xs} = assume_ ()
