(* A lemma is not given data whose functions take less than the lemma would pass to them. *)
type never = {n : int | false}
type 'a denial = {deny : ('a -> {u : unit | false}) @@ total}

let[@opaque] tag (d : 'a denial) = 0

let no_denial (d : int denial) : {u : unit | tag d = 1} = d.deny 0 [@@auto]

let (of_never @ total) () : never denial = {deny = fun (_ : never) -> ()}

(* expect: refuted *)
let directly () : {r : int | r = 1} = tag (of_never ())

let unseen () = tag (of_never ())

(* expect: refuted *)
let by_unfolding () : {r : int | r = 1} = unseen ()

type 'a source = {draw : (int -> 'a) @@ total; first : {n : int | n > 0}}

let[@def] [@opaque] start (s : 'a source) = s.first

let starts_above (s : int source) : {u : unit | start s > 0} = start_def s [@@auto]

let covariant (s : {n : int | n > 5} source) : {r : int | r > 0} = start s

(* A test can be extended to any argument, but a function into a type that may be empty cannot. *)
let[@def] [@opaque] kept (test : 'a -> bool) (x : 'a) = test x || true
let is_kept (test : 'a -> bool) x : {u : unit | kept test x} = kept_def test x [@@auto]

let[@def] [@opaque] drawn (draw : int -> 'a) (n : int) = Some (draw n)
let is_drawn (draw : int -> 'a) n : {u : unit | drawn draw n <> None} = drawn_def draw n [@@auto]

module Over (E : sig type t : logical_data end) = struct
  let (tested @ total) (test : E.t -> bool) x : {u : unit | kept test x} = ()

(* expect: unproved *)
  let (failed @ total) (test : E.t -> bool) x : {u : unit | kept test x ==> test x} = ()

(* expect: unproved *)
  let (made @ total) (draw : int -> E.t) : {u : unit | drawn draw 0 <> None} = ()
end
