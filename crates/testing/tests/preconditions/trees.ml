type tree = Tip | Fork of tree * int * tree

let rec (all @ total) (p : int -> bool) (t : tree) : bool =
  match t with Tip -> true | Fork (l, k, r) -> p k && all p l && all p r

let rec (searches @ total) (t : tree) : bool =
  match t with
  | Tip -> true
  | Fork (l, k, r) -> all (fun x -> x < k) l && all (fun x -> k < x) r && searches l && searches r

let rec (depth @ total) (t : tree) : int =
  match t with Tip -> 0 | Fork (l, _, r) -> 1 + max (depth l) (depth r)

let rec (level @ total) (t : tree) : bool =
  match t with Tip -> true | Fork (l, _, r) -> abs (depth l - depth r) <= 1 && level l && level r

let rec (piles @ total) (t : tree) : bool =
  match t with
  | Tip -> true
  | Fork (l, k, r) -> all (fun x -> k <= x) l && all (fun x -> k <= x) r && piles l && piles r

let search_tree (t : {t : tree | searches t}) = ()
let balanced (t : {t : tree | searches t && level t}) = ()
let heap (t : {t : tree | piles t}) = ()

type avl = Nil | Cell of { left : avl; key : int; right : avl; height : int }

let (height @ total) (t : avl) : int = match t with Nil -> 0 | Cell c -> c.height

let rec (keys @ total) (t : avl) : int list =
  match t with Nil -> [] | Cell c -> keys c.left @ (c.key :: keys c.right)

let rec (rises @ total) (xs : int list) : bool =
  match xs with x :: (y :: _ as rest) -> x < y && rises rest | _ -> true

let rec (is_avl @ total) (t : avl) : bool =
  match t with
  | Nil -> true
  | Cell c ->
    c.height = 1 + max (height c.left) (height c.right)
    && abs (height c.left - height c.right) <= 1
    && is_avl c.left && is_avl c.right

let stored_heights (t : {t : avl | rises (keys t) && is_avl t}) = ()

type colour = Red | Black
type painted = Bare | Twig of colour * painted * int * painted

let (is_red @ total) (t : painted) : bool = match t with Twig (Red, _, _, _) -> true | _ -> false

let rec (blacks @ total) (t : painted) : int option =
  match t with
  | Bare -> Some 0
  | Twig (c, l, _, r) ->
    (match blacks l, blacks r with
     | Some a, Some b when a = b -> Some (if c = Black then a + 1 else a)
     | _ -> None)

let rec (reds_apart @ total) (t : painted) : bool =
  match t with
  | Bare -> true
  | Twig (c, l, _, r) -> not (c = Red && (is_red l || is_red r)) && reds_apart l && reds_apart r

let rec (between @ total) (low : int) (high : int) (t : painted) : bool =
  match t with
  | Bare -> true
  | Twig (_, l, k, r) -> low < k && k < high && between low k l && between k high r

let red_black
    (t : {t : painted | between min_int max_int t && not (is_red t) && reds_apart t && blacks t <> None}) = ()

type leftist = Void | Pile of int * leftist * leftist

let (rank @ total) (h : leftist) : int = match h with Void -> 0 | Pile (n, _, _) -> n

let rec (leans @ total) (h : leftist) : bool =
  match h with Void -> true | Pile (n, l, r) -> rank l >= rank r && n = rank r + 1 && leans l && leans r

let leftist (h : {h : leftist | leans h}) = ()

type term = Name of int | Call of term * term | Bind of term

let rec (closed @ total) (bound : int) (t : term) : bool =
  match t with
  | Name i -> 0 <= i && i < bound
  | Call (f, x) -> closed bound f && closed bound x
  | Bind body -> closed (bound + 1) body

let closed_term (t : {t : term | closed 0 t}) = ()

type sort = Number | Truth
type formula = Digit of int | Flag of bool | Sum of formula * formula | Below of formula * formula
             | Choice of formula * formula * formula

let rec (sort_of @ total) (f : formula) : sort option =
  match f with
  | Digit _ -> Some Number
  | Flag _ -> Some Truth
  | Sum (a, b) -> if sort_of a = Some Number && sort_of b = Some Number then Some Number else None
  | Below (a, b) -> if sort_of a = Some Number && sort_of b = Some Number then Some Truth else None
  | Choice (c, a, b) ->
    let s = sort_of a in
    if sort_of c = Some Truth && s = sort_of b then s else None

let well_typed (f : {f : formula | sort_of f <> None}) = ()
