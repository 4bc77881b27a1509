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
