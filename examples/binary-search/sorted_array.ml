open Iarray

let rec (digits_grow @ total) (m : int) (n : int) : {u : unit | m <= n ==> digits m <= digits n} =
  if 0 < m && m <= n then digits_grow (m / 2) (n / 2)

module Make (O : Preorder) = struct
  (** Which end of the ties a search is after. *)
  type side = First | Past

  let is_before side x v = match side with First -> not (O.leq v x) | Past -> O.leq x v

  (** Everything below [low] is before [v], and nothing from [high] on is. *)
  let brackets side (a : t) v low high =
    ghost_
      (0 <= low && low <= high && high <= length a
       && forall_ i -> 0 <= i && i < length a ==>
            if is_before side (get a i) v then i < high else low <= i)

  let (transitive @ total) x y z : {u : unit | O.leq x y && O.leq y z ==> O.leq x z} =
    O.transitive x y z
  [@@auto]

  let (connected @ total) x y : {u : unit | O.leq x y || O.leq y x} = O.connected x y [@@auto]

  let rec bisect side (a : t) v low (high : {h : int | brackets side a v low h})
      : {p : int | low <= p && brackets side a v p p} =
    if low = high then low
    else begin
      let middle = low + (high - low) / 2 in
      ghost_ (digits_grow (high - (middle + 1)) ((high - low) / 2));
      if is_before side (get a middle) v then bisect side a v (middle + 1) high
      else bisect side a v low middle
    end
  [@@cost Bigint.((O.price v + 3Z) * digits Stdlib.(high - low))]

  let empty = [: :]

  let equal_range a v =
    let low = bisect First a v 0 (length a) in
    ghost_ (digits_grow (length a - low) (length a));
    low, bisect Past a v low (length a)

  let find_first a v =
    let low, high = equal_range a v in
    if low < high then Some low else None

  let find_last a v =
    let low, high = equal_range a v in
    if low < high then Some (high - 1) else None

  let mem a v = find_first a v <> None

  let insert a v =
    let _, p = equal_range a v in
    p, append (sub a ~pos:0 ~len:p) (append [: v :] (sub a ~pos:p ~len:(length a - p)))

  let remove_at a p = append (sub a ~pos:0 ~len:p) (sub a ~pos:(p + 1) ~len:(length a - p - 1))
  let remove_one a v = match find_first a v with Some p -> Some (remove_at a p) | None -> None
end
