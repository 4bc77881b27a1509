(** Functions on functions. *)

external id : 'a -> 'a = "%identity"

let const x _ = x
let compose f g x = f (g x)
let flip f x y = f y x
let negate p x = not (p x)

exception Finally_raised of exn

(** Calls [finally] after [work], whether that returns or raises. *)
let protect ~(finally : unit -> unit) work =
  let clean_up () = try finally () with failure -> raise (Finally_raised failure) in
  match work () with
  | result -> clean_up (); result
  | exception failure -> clean_up (); raise failure
