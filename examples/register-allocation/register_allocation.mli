(** Fits a program into [k] registers, by liveness analysis and graph colouring. *)

open List_spec

(** {1 Programs} *)

type register = int
type label = int
type operator = Add | Subtract | Equal | Less
type expression = Constant of int | Copy of register | Binary of operator * register * register

type instruction =
  | Assign of register * expression * label
  | Jump of label
  | Branch of register * label * label
  | Return of register

(** A label is an index into [code]. A run starts at 0. *)
type program = { parameters : register list; code : instruction iarray }

let has_label p (pc : label) = 0 <= pc && pc < Iarray.length p.code
let at p (pc : {l : label | has_label p l}) = Iarray.get p.code pc

let reads i =
  match i with
  | Assign (_, Constant _, _) | Jump _ -> []
  | Assign (_, Copy a, _) | Branch (a, _, _) | Return a -> [a]
  | Assign (_, Binary (_, a, b), _) -> [a; b]

let writes i = match i with Assign (a, _, _) -> [a] | _ -> []

let successors i =
  match i with
  | Assign (_, _, next) | Jump next -> [next]
  | Branch (_, yes, no) -> [yes; no]
  | Return _ -> []

(** {1 The machine} *)

(** The latest write comes first. A register holds 0 until it is written. *)
type store = (register * int) list

let rec read (s : store) r = match s with [] -> 0 | (a, v) :: s -> if a = r then v else read s r

let rec load parameters arguments : store =
  match parameters, arguments with r :: rs, v :: vs -> (r, v) :: load rs vs | _ -> []

let evaluate s e =
  match e with
  | Constant v -> v
  | Copy a -> read s a
  | Binary (Add, a, b) -> read s a + read s b
  | Binary (Subtract, a, b) -> read s a - read s b
  | Binary (Equal, a, b) -> if read s a = read s b then 1 else 0
  | Binary (Less, a, b) -> if read s a < read s b then 1 else 0

type transition = Go of label * store | Halt of int

let step s i =
  match i with
  | Assign (a, e, next) -> Go (next, (a, evaluate s e) :: s)
  | Jump next -> Go (next, s)
  | Branch (a, yes, no) -> Go ((if read s a <> 0 then yes else no), s)
  | Return a -> Halt (read s a)

type outcome = At of label | Returned of int | Stuck

let rec execute p pc s (steps : int) =
  if not (has_label p pc) then Stuck
  else if steps <= 0 then At pc
  else match step s (at p pc) with Go (pc, s) -> execute p pc s (steps - 1) | Halt v -> Returned v

let run p arguments steps = execute p 0 (load p.parameters arguments) steps

(** Every label leads to an instruction. *)
let valid p : bool @ ghost =
  ghost_
    (has_label p 0
     && forall_ pc l -> has_label p pc && member l (successors (at p pc)) ==> has_label p l)

val never_stuck :
  (p : {p : program | valid p}) -> (arguments : int list) -> (steps : int) ->
  {u : unit | run p arguments steps <> Stuck} @@ total

(** {1 When registers cannot be shared} *)

(** Control can follow [path] from [pc], with no write to [r], and then read it. *)
let rec leads_to_read p r pc path : bool @ ghost =
  ghost_
    (has_label p pc
     && match path with
        | [] -> member r (reads (at p pc))
        | next :: path ->
          not (member r (writes (at p pc))) && member next (successors (at p pc))
          && leads_to_read p r next path)

let[@opaque] [@def] live p r pc : bool @ ghost =
  ghost_ (exists_ path -> leads_to_read p r pc path)

(** [a] is written while [b] is live, and not with a copy of [b]. *)
let clobbers p a b : bool @ ghost =
  ghost_
    ((member a p.parameters && live p b 0)
     || exists_ pc -> has_label p pc
                      && match at p pc with
                         | Assign (target, e, next) -> target = a && e <> Copy b && live p b next
                         | _ -> false)

let interfere p a b : bool @ ghost = ghost_ (a <> b && (clobbers p a b || clobbers p b a))

let degree p a group : Bigint.t @ ghost = ghost_ (List.size (List.filter (interfere p a) group))

(** Each register of [group] interferes with [k] or more of the others. *)
let crowded p k group : bool @ ghost =
  ghost_
    (group <> [] && distinct group
     && forall_ a -> member a group ==> degree p a group >= Bigint.of_int k)

(** {1 The allocator} *)

let all_below (k : int) rs = List.for_all (fun r -> 0 <= r && r < k) rs

let fits k p : bool @ ghost =
  ghost_
    (all_below k p.parameters
     && forall_ pc -> has_label p pc
                      ==> all_below k (reads (at p pc)) && all_below k (writes (at p pc)))

(** Fails only by showing a crowded group, so it succeeds whenever there is none: in particular,
    if each register interferes with fewer than [k] others. *)
val allocate :
  (p : program) -> (k : {k : int | k > 0}) ->
  {result : (program, register list) result |
    match result with
    | Error group -> crowded p k group
    | Ok q ->
      fits k q && (valid p ==> valid q)
      && forall_ arguments steps -> run q arguments steps = run p arguments steps}
  @@ total
