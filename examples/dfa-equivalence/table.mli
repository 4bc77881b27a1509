(** Deterministic automata over the alphabet of all [int]s, as tables. *)

type id = Bigint.t

(** A symbol that labels no edge leads to [default]. *)
type row = { id : id; accepting : bool; edges : (int * id) list; default : id }

type t = { start : id; rows : row list }

let rec find (s : id) rows =
  match rows with [] -> None | row :: rest -> if row.id = s then Some row else find s rest

let rec target (c : int) (edges : (int * id) list) =
  match edges with [] -> None | (label, s) :: rest -> if label = c then Some s else target c rest

let follow row c = match target c row.edges with Some s -> s | None -> row.default
let step t s c = match find s t.rows with Some row -> follow row c | None -> s
let is_accepting t s = match find s t.rows with Some row -> row.accepting | None -> false
let rec run t s word = match word with [] -> s | c :: rest -> run t (step t s c) rest
let accepts t word = is_accepting t (run t t.start word)

let has t s = find s t.rows <> None

let rec valid_edges t edges =
  match edges with
  | [] -> true
  | (c, s) :: rest -> has t s && target c rest = None && valid_edges t rest

let rec valid_rows t rows =
  match rows with
  | [] -> true
  | row :: rest ->
    find row.id rest = None && has t row.default && valid_edges t row.edges && valid_rows t rest

(** No id is given twice, nor a label within a row, and every state that is named has a row. *)
let valid t = has t t.start && valid_rows t t.rows

(** A line for each row. [>] marks the start, and [*] a row that accepts. *)
val to_string : t -> string
