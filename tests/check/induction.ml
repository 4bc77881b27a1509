(* Lemmas with no proof, each beside a twin that is false. *)
type peano = O | Next of peano
type 'a tree = Tip | Fork of 'a tree * 'a * 'a tree

let rec sum_of a b = match a with O -> b | Next p -> Next (sum_of p b)
let rec product a b = match a with O -> O | Next p -> sum_of b (product p b)
let rec glue xs ys = match xs with [] -> ys | x :: rest -> x :: glue rest ys
let rec flip xs = match xs with [] -> [] | x :: rest -> glue (flip rest) [x]
let rec flip_onto xs done_ = match xs with [] -> done_ | x :: rest -> flip_onto rest (x :: done_)
let rec items t = match t with Tip -> [] | Fork (l, x, r) -> glue (items l) (x :: items r)
let rec mirror t = match t with Tip -> Tip | Fork (l, x, r) -> Fork (mirror r, x, mirror l)

let (mirror_twice @ total) (t : 'a tree) : {u : unit | mirror (mirror t) === t} = ()

(* expect: refuted *)
let (mirror_once @ total) (t : int tree) : {u : unit | mirror t === t} = ()

(* A stuck step is generalised to a lemma. *)
let (flip_twice @ total) (xs : 'a list) : {u : unit | flip (flip xs) === xs} = ()

let (sum_commutes @ total) a b : {u : unit | sum_of a b === sum_of b a} = ()

let (mirror_flips @ total) (t : 'a tree) : {u : unit | items (mirror t) === flip (items t)} = ()

(* expect: refuted *)
let (mirror_keeps @ total) (t : int tree) : {u : unit | items (mirror t) === items t} = ()

(* No step suggests the lemma about the accumulator: it is conjectured. *)
let (flips_agree @ total) (xs : 'a list) : {u : unit | flip_onto xs [] === flip xs} = ()

(* expect: refuted *)
let (any_accumulator @ total) (xs : int list) ys : {u : unit | flip_onto xs ys === flip xs} = ()

let (product_commutes @ total) a b : {u : unit | product a b === product b a} = ()

(* expect: refuted *)
let (product_is_sum @ total) a b : {u : unit | product a b === sum_of a b} = ()

(* Ordinary code gets the same help. *)
let three (a : int list) b c : {r : int list | r === glue a (glue b c)} = glue (glue a b) c

(* expect: refuted *)
let three_swapped (a : int list) b c : {r : int list | r === glue a (glue b c)} = glue (glue b a) c

(* Numbers count down, or up. *)
let rec evens (n : Bigint.t) = Bigint.(if n <= 0Z then 0Z else 2Z + evens (n - 1Z))

let (evens_double @ total) (n : {n : Bigint.t | n >= 0Z}) : {u : unit | evens n = Bigint.add n n} = ()

(* expect: refuted with n = -1Z *)
let (evens_everywhere @ total) (n : Bigint.t) : {u : unit | evens n = Bigint.add n n} = ()

let rec climb (i : int) (top : int) = if i < top then climb (i + 1) top else i

let (climb_arrives @ total) i (top : {top : int | i <= top}) : {u : unit | climb i top = top} = ()

(* expect: refuted *)
let (climb_from_above @ total) i top : {u : unit | climb i top = top} = ()

(* An automatic lemma serves the search too. *)
let[@def] [@opaque] negated (x : int) = -x

let (negated_twice @ total) (x : int) : {u : unit | negated (negated x) = x} =
  negated_def x;
  negated_def (negated x)
[@@auto]

let rec negate_all xs = match xs with [] -> [] | x :: rest -> negated x :: negate_all rest

let (negate_all_twice @ total) xs : {u : unit | negate_all (negate_all xs) === xs} = ()

(* expect: refuted *)
let (negate_all_once @ total) xs : {u : unit | negate_all xs === xs} = ()
