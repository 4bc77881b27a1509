(* A failed definition causes no error in its users, and hides none. *)

(* expect: refuted *)
let boastful (n : int) : {r : int | r > n} = n

(* status: blocked *)
let believes_it (n : int) : {r : int | r > n} = boastful n

(* status: blocked *)
let needs_its_body (n : int) : {r : int | r = n} = boastful n

let unrelated (n : int) : {r : int | r = n} = n

(* expect: refuted with n = 0 *)
let has_its_own_error (n : int) : {r : int | r > 0} = if n > 5 then boastful n else n

(* expect: termination *)
let rec (spin @ total) (n : int) : int = 1 + spin n

(* expect: refuted *)
let not_poisoned (n : int) : {r : int | r > 0} = if n <> 0 then spin n * 0 + 1 else n

(* expect: type *)
let ill_typed (n : int) : int = n + "one"

(* status: blocked *)
let uses_ill_typed () : {r : int | r = 2} = ill_typed 1

(* expect: unproved *)
type unsafe = {n : int | 10 / n > 0}

(* status: blocked *)
let uses_the_type (n : unsafe) : int = n

(* status: tested *)
let checked (n : int) : {r : int | r > 0} = assume_ n

(* status: tested *)
let relies_on_the_test (n : int) : {r : int | r >= 0} = checked n

(* expect: type *)
let lost = Nowhere.bind

(* status: blocked *)
let passes_it_a_function () = lost 1 (fun n -> print_int (n + 1))
