(* Which parts of the library are total, which are hidden, and what they keep of a refinement. *)

let (halves @ total) (xs : int list) =
  List.partition_map (fun n -> if n > 0 then Either.left n else Either.right (Bool.to_int (n = 0))) xs

let checked (n : int) : {r : (int, string) result | Result.is_ok r = (n > 0)} =
  Result.map_error Fun.id (if n > 0 then Ok n else Error "not positive")

(* expect: refuted *)
let (careless @ total) (r : (int, int) result) = Result.get_ok r

let (place @ total) (s : {s : string | String.contains s ':'}) = String.index s ':'
let (clamp @ total) (x : float) = if Float.is_finite x then Float.min x 1.0 else Float.zero

(* expect: mode *)
let (hashed @ total) (n : int) = Hashtbl.hash n

(* expect: mode *)
let (stored @ total) (b : bytes) = Bytes.to_string b

type positive = {n : int | n > 0}

let stock : (string, positive) Hashtbl.t = Hashtbl.create 1
let in_stock name : positive = Hashtbl.find stock name

(* expect: refuted|unproved *)
let sell name = Hashtbl.replace stock name (in_stock name - 1)

let oldest (queue : positive Queue.t) : positive = Queue.peek queue

(* expect: type *)
let peek_inside (table : (int, int) Hashtbl.t) = table.count

(* expect: type *)
let as_cell (buffer : Buffer.t) : string ref = buffer

(* expect: type *)
let helper = List.mapi_from

(* expect: rejected *)
external grow : {s : string | s = ""} ref -> string -> unit = "%text_add"

(* A replay never opens a file, so it cannot show this to be false. *)
(* expect: unproved *)
let writes (n : int) : {r : int | r > 0} = close_out (open_out "written_by_a_replay"); n

(* expect: refuted with n = 0 *)
let prints (n : int) : {r : int | r > 0} = output_string stderr "dropped"; Format.printf "%d@." n; n

let (is_even @ total) n = n land 1 = 0
let (first_even @ total) (xs : {l : int list | List.find_opt is_even l <> None}) = List.find is_even xs

(* expect: refuted with xs = [] *)
let (any_even @ total) (xs : int list) = List.find is_even xs
