(* A polymorphic field is checked to be general, and carries no refinement in or out. *)

type pos = {n : int | n > 0}
type picker = { pick : 'a. 'a -> 'a -> 'a }
type 'b source = { get : 'a. 'a -> 'b }
type 'b sink = { put : 'a. 'a -> 'b -> int }

let first = { pick = (fun a _ -> a) }
let both (p : picker) = (p.pick 1 2, p.pick "a" "b")
let by_pattern { pick } = (pick 1 2, pick "a" "b")

(* expect: type *)
let special = { pick = (fun a b -> a + b) }

(* expect: type *)
let remembering = { pick = (let last = ref None in fun a _ -> match !last with Some old -> old | None -> last := Some a; a) }

(* expect: refuted *)
let unchecked_body = { get = (fun _ -> (0 : pos)) }

let plain_source () : int source = { get = (fun _ -> 0) }

(* expect: rejected *)
let refined_source () : pos source = { get = (fun _ -> 0) }

let plain_sink (s : int sink) = s.put () 0

(* expect: rejected *)
let refined_sink (s : pos sink) = s.put () 0

(* expect: mode *)
let (totally @ total) (p : picker) = p.pick 1 2

(* expect: unsupported *)
type refined = { length : 'a. 'a list -> pos }
