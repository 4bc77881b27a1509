(* A cell's type may be settled later, but only by types that were declared before the cell. *)

type early = Early

let earlier = ref []
let imported = ref []
let sealed = ref []
let direct = ref []
let indirect = ref []
let in_a_module = ref []
let () = earlier := [ Early ]
let () = imported := [ Either.Left 1 ]
let () = sealed := [ (Queue.create () : int Queue.t) ]

type late = Late of int

(* expect: R0282 *)
let () = direct := [ Late 1 ]

let inner = ref []
let () = indirect := [ inner ]

(* expect: R0282 *)
let () = inner := [ Late 2 ]

module Later = struct
  type t = Made
end

(* expect: R0282 *)
let () = in_a_module := [ Later.Made ]

type number = int

let () = direct := [ (1 : number) ]
