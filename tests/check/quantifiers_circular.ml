(* A type whose predicate ranges over the type itself could have a value exactly if it has none. *)

(* expect: R0336 *)
type liar = Liar of {u : unit | forall_ (x : liar) -> false}

(* expect: R0336 *)
type record = { proof : {u : unit | not (exists_ (xs : record list) -> xs <> [])} }

(* expect: R0336 *)
type first = First of {u : unit | forall_ (x : second) -> false} and second = Second of first

(* expect: R0336 *)
type named = Named of condition and condition = {u : unit | forall_ (x : named) -> false}

let is_empty (_ : 'a list) = ghost_ (forall_ (x : 'a) -> false)

(* expect: R0336 *)
type generic = Generic of {u : unit | is_empty ([] : generic list)}

(* expect: R0336 *)
type inner = Inner of {u : unit | let none (type a) (_ : a list) = forall_ (x : a) -> false in none ([] : inner list)}

(* expect: unsupported *)
type moved = Moved of {u : unit | let module M = struct let none () = ghost_ (forall_ (x : moved) -> false) end in M.none ()}

(* expect: unsupported *)
type wrapped = Wrapped of {u : unit | let open struct type box = Box of wrapped end in forall_ (x : box) -> false}

(* An earlier type is complete. *)
type colour = Red | Green
type palette = Last | More of {c : colour | forall_ (other : colour) -> other = Red || other = c} * palette
type unused = Unused of {u : unit | let module L = List in is_empty (L.rev ([] : colour list))}

let green_only (p : palette) : {b : bool | b} = match p with Last -> true | More (c, _) -> c = Green
