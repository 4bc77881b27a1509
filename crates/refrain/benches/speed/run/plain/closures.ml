(* Closures and lists: a pipeline of the library's functions, and the queens puzzle. *)

let reduce n = n land 65535

let checksum step xs =
  let scaled = List.map (fun x -> reduce (x * step)) xs in
  let kept = List.filter (fun x -> x mod 3 <> 0) scaled in
  List.fold_left (fun sum x -> reduce (sum + x)) 0 kept

let rec is_safe column distance placed =
  match placed with
  | [] -> true
  | c :: rest ->
    c <> column && c - column <> distance && column - c <> distance
    && is_safe column (distance + 1) rest

let rec queens columns left placed =
  if left = 0 then 1
  else
    let free = List.filter (fun column -> is_safe column 1 placed) columns in
    List.fold_left (fun ways column -> ways + queens columns (left - 1) (column :: placed)) 0 free

let () =
  let xs = List.init 1000 (fun i -> i) in
  let total = List.fold_left (fun total step -> total + checksum step xs) 0 xs in
  Printf.printf "%d %d\n" total (queens (List.init 10 (fun i -> i)) 10 [])
