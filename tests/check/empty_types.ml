(* A variant with no constructor has no value, but what could hold one does. *)

type void = |

let absurd (v : void) : int = match v with _ -> .
let always_ok (r : (int, void) result) : int = match r with Ok n -> n | Error v -> absurd v

(* expect: refuted with vs = [] *)
let no_list (vs : void list) : {r : int | r = 0} = 1

(* expect: refuted with o = None *)
let no_option (o : void option) : {r : int | r = 0} = match o with Some _ -> 1 | None -> 2
