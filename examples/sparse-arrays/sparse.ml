(** The indices rise strictly, from above [low] to below [past]. *)
let rec rising (low : int) (past : int) (entries : (int * 'a) list) =
  match entries with [] -> low < past | (k, _) :: rest -> low < k && rising k past rest

type 'a t = {
  items : 'a iarray;
  overrides : {l : (int * 'a) list | rising (-1) (Iarray.length items) l};
}

let rec find (i : int) entries =
  match entries with
  | (k, x) :: rest when k <= i -> if k = i then Some x else find i rest
  | _ -> None
[@@cost List.size entries]

let rec put (i : int) x entries =
  match entries with
  | (k, y) :: rest when k <= i -> if k = i then (i, x) :: rest else (k, y) :: put i x rest
  | _ -> (i, x) :: entries
[@@cost List.size entries]

let rec remove (i : int) entries =
  match entries with
  | (k, y) :: rest when k <= i -> if k = i then rest else (k, y) :: remove i rest
  | _ -> entries
[@@cost List.size entries]

let rec (few @ total) low past (l : {l : (int * 'a) list | rising low past l})
    : {u : unit | Bigint.(of_int low + List.size l < of_int past)} =
  match l with [] -> () | (k, _) :: rest -> few k past rest

let rec (putting @ total) low past i x (l : {l : (int * 'a) list | rising low past l})
    : {u : unit | let r = put i x l in
                  (low < i && i < past ==> rising low past r)
                  && List.size r <= Bigint.succ (List.size l)
                  && forall_ j -> find j r === if j = i then Some x else find j l} =
  match l with [] -> () | (k, _) :: rest -> putting k past i x rest

let rec (removing @ total) low past i (l : {l : (int * 'a) list | rising low past l})
    : {u : unit | let r = remove i l in
                  rising low past r && List.size r <= List.size l
                  && forall_ j -> find j r === if j = i then None else find j l} =
  match l with [] -> () | (k, _) :: rest -> removing k past i rest

let base a = a.items
let stored a = ghost_ (few (-1) (length a) a.overrides; List.size a.overrides)

let lookup a i =
  if i < 0 || i >= length a then None
  else match find i a.overrides with None -> Some (Iarray.get a.items i) | found -> found

let get a i = match lookup a i with Some x -> x | None -> unreachable_ ()
let empty items = { items; overrides = [] }

let set a i x =
  ghost_ (putting (-1) (length a) i x a.overrides);
  if i < 0 || i >= length a then a else { a with overrides = put i x a.overrides }

let clear a i =
  ghost_ (removing (-1) (length a) i a.overrides);
  { a with overrides = remove i a.overrides }
