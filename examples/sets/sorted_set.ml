(* A search stops at the first larger element, which is right only by the laws of the order. *)

module Make (O : Order.S) = struct
  let below x xs = match xs with [] -> true | y :: _ -> O.compare x y < 0
  let rec sorted xs = match xs with [] -> true | x :: rest -> below x rest && sorted rest

  let (lower @ total) x y xs : {u : unit | O.compare x y < 0 && below y xs ==> below x xs} =
    match xs with [] -> () | z :: _ -> O.transitive x y z

  type t = {xs : O.t list | sorted xs}

  let rec mem x (s : t) =
    match s with
    | y :: rest when O.compare x y >= 0 -> O.compare x y = 0 || mem x rest
    | _ -> false

  let empty = []

  let rec add x (s : t) : t =
    match s with
    | y :: rest when O.compare x y >= 0 ->
      ghost_ (O.opposite y x);
      if O.compare x y = 0 then s else y :: add x rest
    | _ -> x :: s

  let rec remove x (s : t) : t =
    match s with
    | y :: rest when O.compare x y >= 0 ->
      ghost_ (match rest with [] -> () | z :: later -> lower y z later);
      if O.compare x y = 0 then rest else y :: remove x rest
    | _ -> s

  let mem_empty x = ()

  let rec mem_add x y s =
    O.exact x y;
    match s with
    | [] -> ()
    | z :: rest -> O.exact x z; O.exact y z; O.transitive x y z; mem_add x y rest

  let rec mem_remove x y s =
    match s with
    | [] -> ()
    | z :: rest -> O.exact x z; O.exact y z; lower x z rest; mem_remove x y rest
end
