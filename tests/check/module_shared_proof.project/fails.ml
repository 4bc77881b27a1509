(* Another file could share this application, and run it without running this file. *)

(* warn: R0508 *)
let absurd : {u : unit | false} = failwith "never"

let all_odd (n : int) : {u : unit | Base.is_odd n} = absurd [@@auto]

(* expect: refuted|unproved *)
module Shared = Base.Keep (Base.Two)

module Own = Base.Keep (struct include Base.Two end)
