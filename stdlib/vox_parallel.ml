(** Running two functions at the same time. *)

open struct
  (* The two components of the pair that follows it are evaluated on two threads. Proofs see two
     plain calls, which is enough because portable functions share nothing that a proof remembers. *)
  external fork : unit -> unit = "%fork"
end

(** Runs the first function on a new thread, and the second on this one. Both have ended before
    it returns or raises. If both raise, the exception of the second wins. The pair is unique if
    both results are. *)
let fork_join (first @ global portable once) (second @ global portable once) = fork (); (first (), second ())
