open List_spec

(** {1 The states that a role cannot tell apart} *)

(** Merges of one state into another, latest first. *)
type view = (state * state) list

let rec seen (v : view) s =
  match v with
  | [] -> s
  | (merged, into) :: earlier ->
    let t = seen earlier s in
    if t = merged then into else t

let alike v (s, t) = seen v s = seen v t
let merge v (s, t) = (seen v s, seen v t) :: v

let[@opaque] rec pairs (es : edge list) (fs : edge list) : {ps : (edge * edge) list |
    forall_ p -> member p ps = (member (fst p) es && member (snd p) fs)} =
  match es, fs with
  | e :: es', f :: fs' -> (e, f) :: pairs [e] fs' @ pairs es' fs
  | _ -> []

let are_twins v (e, f) = e.message = f.message && alike v (e.source, f.source)

(** If [r] sees the message of two twins, it cannot tell where it led. If not, that it passed. *)
let confused r (e, f) = if involves r e.message then f.target, e.target else e.target, e.source

(** Merges until no twins are left. A merge may make twins of the pairs that were put off. *)
let rec (settle @ total) r v todo put_off : {w : view | forall_ p ->
    member p todo || member p put_off && not (are_twins v p) || alike v (confused r p) ==>
    are_twins w p ==> alike w (confused r p)} =
  match todo with
  | [] -> v
  | p :: rest when are_twins v p -> settle r (merge v (confused r p)) (rest @ put_off) []
  | p :: rest -> settle r v rest (p :: put_off)
[@@decreases Bigint.add (List.size todo) (List.size put_off), List.size todo]

let[@def] [@opaque] view_of g r : {v : view | forall_ e f ->
    member e g.edges && member f g.edges && are_twins v (e, f) ==> alike v (confused r (e, f))} =
  settle r [] (pairs g.edges g.edges) []

let add_view g r views = if find r views = None then (r, view_of g r) :: views else views

let[@opaque] rec all_views g edges : {views : (role * view) list | forall_ r ->
    if find r views = None then forall_ e -> member e edges ==> not (involves r e.message)
    else find r views = Some (view_of g r)} =
  match edges with
  | [] -> []
  | { message = m; _ } :: rest -> add_view g m.sender (add_view g m.receiver (all_views g rest))

(** {1 Machines} *)

let rec local_edges r v edges =
  match edges with
  | [] -> []
  | e :: rest ->
    let others = local_edges r v rest in
    let source = seen v e.source in
    if involves r e.message && next others source e.message = None
    then { e with source; target = seen v e.target } :: others
    else others

let machine g r v = { start = seen v g.start; edges = local_edges r v g.edges }

let[@opaque] rec all_machines g views
    : {ms : machines | forall_ r -> find r ms = Option.map (machine g r) (find r views)} =
  match views with
  | [] -> []
  | (r, v) :: rest -> (r, machine g r v) :: all_machines g rest

(** {1 Faults} *)

(** In the protocol's state [s], the machine of [r] has the move that it got from [e]. *)
let expects views r s e =
  match find r views with
  | None -> false
  | Some v -> involves r e.message && alike v (s, e.source)

let[@opaque] rec way_out edges (s : state) : {found : edge option | match found with
    | None -> leaving edges s = [] && forall_ e -> member e edges ==> e.source <> s
    | Some e -> member e edges && e.source = s && next edges s e.message <> None} =
  match edges with
  | [] -> None
  | e :: rest -> if e.source = s then Some e else way_out rest s

let fault_at g views e f s =
  let m = e.message in
  let sends = expects views m.sender s e in
  let receives = expects views m.receiver s f in
  if (sends || receives) && way_out g.edges s = None then Some (Left_waiting (s, m))
  else if sends && receives && next g.edges s m = None then Some (Out_of_turn (s, m))
  else None

let rec targets edges =
  match edges with
  | [] -> []
  | e :: rest -> e.target :: targets rest

let states g = g.start :: targets g.edges

let fault g views (e, f) =
  let r = e.message.sender in
  let may_choose m = m.sender = r && next g.edges e.source m <> None in
  if r = e.message.receiver then Some (To_itself e)
  else if expects views r e.source f && not (may_choose f.message) then Some (Not_told (e, f))
  else if e.message = f.message then List.find_map (fault_at g views e f) (states g)
  else None

let[@def] [@opaque] project g =
  let views = all_views g g.edges in
  match List.find_map (fault g views) (pairs g.edges g.edges) with
  | Some fault -> Error fault
  | None -> Ok (all_machines g views)

(** {1 Proof that the machines follow the protocol} *)

let state g trace = Option.value (after g trace) ~default:g.start
let attempt g trace m = { source = state g trace; message = m; target = state g (m :: trace) }

let rec (next_is_edge @ total) edges e : {u : unit | match next edges e.source e.message with
    | None -> not (member e edges)
    | Some target -> member { e with target } edges && member target (targets edges)} =
  match edges with [] -> () | _ :: rest -> next_is_edge rest e

(** The edge that gave the machine its move for [e], if it has one. *)
let[@opaque] rec (origin @ total) r v es e
    : {f : edge | match next (local_edges r v es) (seen v e.source) e.message with
    | None -> not (member e es && involves r e.message)
    | Some t -> member f es && involves r f.message && are_twins v (e, f) && t = seen v f.target} =
  match es with
  | [] -> e
  | f :: rest ->
    let found = origin r v rest e in
    if next (local_edges r v rest) (seen v e.source) e.message = None then f else found

(** A machine is always in the protocol's state, as its role sees it. *)
let rec (tracks @ total) g r trace : {u : unit | after g trace <> None ==>
    let v = view_of g r and s = state g trace and own = List.filter (involves r) trace in
    member s (states g) && after (machine g r v) own = Some (seen v s)} =
  match trace with
  | [] -> ()
  | m :: earlier ->
    tracks g r earlier;
    next_is_edge g.edges (attempt g earlier m);
    ignore (origin r (view_of g r) g.edges (attempt g earlier m))

(** The edge behind a machine's offer. A machine offers at least what the protocol allows. *)
let[@opaque] (offered @ total) g ms r trace m : {e : edge | let s = state g trace in
    project g = Ok ms && after g trace <> None ==> member s (states g) &&
    if not (offers ms r trace m) then involves r m ==> next g.edges s m = None
    else member e g.edges && e.message = m && expects (all_views g g.edges) r s e} =
  project_def g;
  tracks g r trace;
  next_is_edge g.edges (attempt g trace m);
  origin r (view_of g r) g.edges (attempt g trace m)

let (faultless @ total) g e f s : {u : unit | let views = all_views g g.edges in
    Result.is_ok (project g) && member e g.edges && member f g.edges && member s (states g) ==>
    fault g views (e, f) = None && (e.message = f.message ==> fault_at g views e f s = None)} =
  project_def g;
  member_find_map (fault g (all_views g g.edges)) (e, f) (pairs g.edges g.edges)

let rec same_traces g ms trace =
  match trace with
  | [] -> ()
  | m :: earlier ->
    same_traces g ms earlier;
    let e = offered g ms m.sender earlier m and f = offered g ms m.receiver earlier m in
    faultless g e f (state g earlier)

let never_stuck g ms trace r m =
  let s = state g trace and e = offered g ms r trace m in
  same_traces g ms trace;
  faultless g e e s;
  same_traces g ms ((Option.get (way_out g.edges s)).message :: trace)

let sender_chooses g ms trace m other =
  let e = if runs ms (m :: trace) then attempt g trace m else offered g ms m.sender trace m in
  same_traces g ms (m :: trace);
  same_traces g ms (other :: trace);
  same_traces g ms trace;
  next_is_edge g.edges (attempt g trace m);
  faultless g e (offered g ms m.sender trace other) (state g trace)

(** {1 Proof that orderly protocols project} *)

(** Opaque, so that the proofs below do not keep unfolding it. *)
let[@def] [@opaque] known_orderly g = is_orderly g

type orderly = {g : graph | known_orderly g}

let (agreeing @ total) (g : orderly) e f
    : {u : unit | member e g.edges && member f g.edges ==> agree g e f} = known_orderly_def g

(** All that a role needs to know of a state. No merge loses it. *)
type stance = Sends_in of state | Listens | Done

let[@def] [@opaque] stance g r s =
  match way_out g.edges s with
  | Some e when e.message.sender = r -> Sends_in s
  | _ -> if is_done g r g.edges s then Done else Listens

let (stance_at @ total) (g : orderly) r (e : {e : edge | member e (leaving g.edges e.source)})
    : {u : unit | let here = stance g r e.source in
    if r = e.message.sender then here = Sends_in e.source
    else if r = e.message.receiver then here = Listens
    else keeps g e r ==> here = stance g r e.target} =
  stance_def g r e.source;
  stance_def g r e.target;
  agreeing g e (Option.get (way_out g.edges e.source));
  agreeing g e (Option.value (way_out g.edges e.target) ~default:e)

let rec (keeps_stance @ total) (g : orderly) r (own : {e : edge | member e g.edges})
    (v : {v : view | involves r own.message && forall_ s -> stance g r (seen v s) = stance g r s})
    todo (put_off : {l : (edge * edge) list | forall_ p ->
      member p todo || member p l ==> member (fst p) g.edges && member (snd p) g.edges})
    : {u : unit | forall_ s -> stance g r (seen (settle r v todo put_off) s) = stance g r s} =
  match todo with
  | [] -> ()
  | p :: rest when are_twins v p ->
    agreeing g (fst p) (snd p); agreeing g (fst p) own; stance_at g r (fst p);
    keeps_stance g r own (merge v (confused r p)) (rest @ put_off) []
  | p :: rest -> keeps_stance g r own v rest (p :: put_off)
[@@decreases Bigint.add (List.size todo) (List.size put_off), List.size todo]

let (expecting @ total) (g : orderly) r s (e : {e : edge | member e g.edges})
    : {u : unit | expects (all_views g g.edges) r s e ==>
    way_out g.edges s <> None && (r = e.message.sender ==> s = e.source)} =
  view_of_def g r;
  stance_def g r s;
  stance_at g r e;
  if involves r e.message then keeps_stance g r e [] (pairs g.edges g.edges) []

let orderly_projects g =
  known_orderly_def g;
  project_def g;
  find_map_none (fault g (all_views g g.edges)) (pairs g.edges g.edges) (fun (e, f) ->
    agreeing g e f;
    next_is_edge g.edges e;
    next_is_edge g.edges f;
    expecting g e.message.sender f.source e;
    find_map_none (fault_at g (all_views g g.edges) e f) (states g) (fun s ->
      expecting g e.message.sender s e;
      expecting g e.message.receiver s f))
