(* The same search, which looks at the first element and not the middle one. It is still right, but slow. *)

let rec (digits @ total) (n : int) : {d : Bigint.t | d >= 0Z} =
  if n <= 0 then 0Z else Bigint.add 1Z (digits (n / 2))

let rec (digits_grow @ total) (m : int) (n : int) : {u : unit | m <= n ==> digits m <= digits n} =
  if 0 < m && m <= n then digits_grow (m / 2) (n / 2)

(* expect: refuted *)
let rec between (a : int iarray) (x : int) (low : {i : int | 0 <= i})
    (past : {i : int | low <= i && i <= Iarray.length a})
    : {r : int option | match r with Some i -> low <= i && i < past && Iarray.get a i = x | None -> true} =
  if low = past then None
  else begin
    let middle = low in
    ghost_ (digits_grow (past - (middle + 1)) ((past - low) / 2));
    let found = Iarray.get a middle in
    if found = x then Some middle else if x < found then between a x low middle else between a x (middle + 1) past
  end
[@@cost digits (past - low)]
