(** From a protocol between roles to one state machine for each role. *)

type role = string
type state = int
type message = { sender : role; receiver : role; label : string }
type edge = { source : state; message : message; target : state }

(** A protocol, or one role's machine. Several edges out of a state are a choice, a cycle is a
    loop, and a state with no edge out is an end. *)
type graph = { start : state; edges : edge list }

let rec next (edges : edge list) s m =
  match edges with
  | [] -> None
  | e :: rest -> if e.source = s && e.message = m then Some e.target else next rest s m

(** Where a trace leads, if it is one of the graph's. A trace has its latest message first. *)
let rec after (g : graph) (trace : message list) =
  match trace with
  | [] -> Some g.start
  | m :: earlier -> Option.bind (after g earlier) (fun s -> next g.edges s m)

(** {1 Running machines together} *)

type machines = (role * graph) list

let rec find (r : role) (table : (role * 'a) list) =
  match table with [] -> None | (q, x) :: rest -> if q = r then Some x else find r rest

let involves r (m : message) = m.sender = r || m.receiver = r

(** The machine of [r] is ready for [m]. Of the trace, it has seen only its own messages. *)
let offers (ms : machines) r trace m =
  match find r ms with
  | None -> false
  | Some machine -> after machine (m :: List.filter (involves r) trace) <> None

(** A message passes between two machines when both are ready for it. *)
let rec runs (ms : machines) trace =
  match trace with
  | [] -> true
  | m :: earlier ->
    runs ms earlier && m.sender <> m.receiver
    && offers ms m.sender earlier m && offers ms m.receiver earlier m

(** {1 Projection} *)

type fault =
  | To_itself of edge  (** A role would wait for itself. *)
  | Not_told of edge * edge  (** The first edge's sender cannot tell which of the two is due. *)
  | Out_of_turn of state * message  (** The message could pass in a state that does not allow it. *)
  | Left_waiting of state * message  (** At this end, a role would still wait for the message. *)

val project : graph -> (machines, fault) result @@ total

val same_traces :
  (g : graph) -> (ms : {ms : machines | project g = Ok ms}) -> (trace : message list) ->
  {u : unit | runs ms trace = (after g trace <> None)} @@ total

(** As long as any machine has a move left, some message can pass. *)
val never_stuck :
  (g : graph) -> (ms : {ms : machines | project g = Ok ms}) ->
  (trace : {t : message list | runs ms t}) ->
  (r : role) -> (m : {m : message | offers ms r trace m}) ->
  {u : unit | exists_ (some : message) -> runs ms (some :: trace)} @@ total

(** A machine that may send can commit to any of its moves: they are all sends, and if one can
    pass then all can. So no choice rests on a receiver's refusing a message. *)
val sender_chooses :
  (g : graph) -> (ms : {ms : machines | project g = Ok ms}) ->
  (trace : {t : message list | runs ms t}) ->
  (m : {m : message | offers ms m.sender trace m}) ->
  (other : {o : message | offers ms m.sender trace o}) ->
  {u : unit | other.sender = m.sender && (runs ms (m :: trace) ==> runs ms (other :: trace))}
  @@ total

(** {1 Protocols that always project} *)

let leaving (edges : edge list) s = List.filter (fun e -> e.source = s) edges

(** [r] has no message on any path from [s] that is no longer than [bound]. *)
let rec is_done (g : graph) r (bound : edge list) s =
  match bound with
  | [] -> true
  | _ :: less ->
    let spares e = not (involves r e.message) && is_done g r less e.target in
    List.for_all spares (leaving g.edges s)

(** If [e] ends the part of [r], then [r] sees it. *)
let keeps g e r =
  involves r e.message || is_done g r g.edges e.source = is_done g r g.edges e.target

let agree g e f =
  e.message.sender <> e.message.receiver
  (* A sender took part in the message before. *)
  && (e.target <> f.source || involves f.message.sender e.message)
  (* One role makes each choice. *)
  && (e.source <> f.source || e.message.sender = f.message.sender)
  (* A message always leads to the same state. *)
  && (e.message <> f.message || e.target = f.target)
  (* No role is dropped without a word. *)
  && keeps g e f.message.sender && keeps g e f.message.receiver

let is_orderly g = List.for_all (fun e -> List.for_all (agree g e) g.edges) g.edges

val orderly_projects :
  (g : {g : graph | is_orderly g}) -> {u : unit | Result.is_ok (project g)} @@ total
