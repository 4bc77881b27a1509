(* Closures and lists: a pipeline of the library's functions, and the queens puzzle. *)

type residue = {r : int | 0 <= r && r < 65536}

let reduce (n : int) : residue = n land 65535

let checksum (step : int) (xs : int list) : residue =
  let scaled : residue list = List.map (fun x -> reduce (x * step)) xs in
  let kept = List.filter (fun x -> x mod 3 <> 0) scaled in
  List.fold_left (fun sum x -> reduce (sum + x)) 0 kept

let rec is_safe (column : int) (distance : int) (placed : int list) : bool =
  match placed with
  | [] -> true
  | c :: rest ->
    c <> column && c - column <> distance && column - c <> distance
    && is_safe column (distance + 1) rest

let rec queens (columns : int list) (left : {n : int | n >= 0}) (placed : int list) : int =
  if left = 0 then 1
  else begin
    prove_ (left - 1 >= 0);
    let free = List.filter (fun column -> is_safe column 1 placed) columns in
    List.fold_left (fun ways column -> ways + queens columns (left - 1) (column :: placed)) 0 free
  end

let () =
  let xs = List.init 1000 (fun i -> i) in
  let total = List.fold_left (fun total step -> total + checksum step xs) 0 xs in
  Printf.printf "%d %d\n" total (queens (List.init 10 (fun i -> i)) 10 [])
