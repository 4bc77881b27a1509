(* Binary search takes no more steps than the length of its range has binary digits. *)

let rec (digits @ total) (n : int) : {d : Bigint.t | d >= 0Z} =
  if n <= 0 then 0Z else Bigint.add 1Z (digits (n / 2))

let rec (digits_grow @ total) (m : int) (n : int) : {u : unit | m <= n ==> digits m <= digits n} =
  if 0 < m && m <= n then digits_grow (m / 2) (n / 2)

let rec between (a : int iarray) (x : int) (low : {i : int | 0 <= i})
    (past : {i : int | low <= i && i <= Iarray.length a})
    : {r : int option | match r with Some i -> low <= i && i < past && Iarray.get a i = x | None -> true} =
  if low = past then None
  else begin
    let middle = low + (past - low) / 2 in
    ghost_ (digits_grow (past - (middle + 1)) ((past - low) / 2));
    let found = Iarray.get a middle in
    if found = x then Some middle else if x < found then between a x low middle else between a x (middle + 1) past
  end
[@@cost digits (past - low)]

let search (a : int iarray) (x : int) : int option = between a x 0 (Iarray.length a)
[@@cost Bigint.add 1Z (digits (Iarray.length a))]

let () =
  let squares = Iarray.init 1000 (fun i -> i * i) in
  List.iter (fun x -> print_endline (Option.fold ~none:"no" ~some:string_of_int (search squares x))) [625; 626]
