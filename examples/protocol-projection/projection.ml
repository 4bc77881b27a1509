open List_spec

(** {1 What a role can tell apart} *)

(** Merges of one state into another, latest first. *)
type view = (state * state) list

let rec seen (v : view) s =
  match v with
  | [] -> s
  | (from, into) :: earlier -> let t = seen earlier s in if t = from then into else t

let alike v (s, t) = seen v s = seen v t
let merge v (s, t) = (seen v s, seen v t) :: v

let[@opaque] rec pairs (es : edge list) (fs : edge list)
    : {ps : (edge * edge) list | forall_ p -> member p ps = (member (fst p) es && member (snd p) fs)} =
  match es, fs with
  | e :: es', f :: fs' -> (e, f) :: pairs [e] fs' @ pairs es' fs
  | _ -> []

let are_twins v (e, f) = e.message = f.message && alike v (e.source, f.source)

let confused r (e, f) = if involves r e.message then f.target, e.target else e.target, e.source

let rec (settle @ total) r v todo later
    : {w : view | forall_ p ->
         member p todo || member p later && not (are_twins v p) || alike v (confused r p) ==>
         are_twins w p ==> alike w (confused r p)} =
  match todo with
  | [] -> v
  | p :: rest when are_twins v p -> settle r (merge v (confused r p)) (rest @ later) []
  | p :: rest -> settle r v rest (p :: later)
[@@decreases Bigint.add (List.size todo) (List.size later), List.size todo]

let[@def] [@opaque] view_of g r
    : {v : view | forall_ e f -> member e g.edges && member f g.edges && are_twins v (e, f) ==>
         alike v (confused r (e, f))} =
  settle r [] (pairs g.edges g.edges) []

let rec local_edges r v edges =
  match edges with
  | [] -> []
  | e :: rest ->
    let others = local_edges r v rest and source = seen v e.source in
    if involves r e.message && next others source e.message = None
    then { e with source; target = seen v e.target } :: others
    else others

let machine g r v = { start = seen v g.start; edges = local_edges r v g.edges }

let add_view g r views = if find r views = None then (r, view_of g r) :: views else views

let[@opaque] rec all_views g edges
    : {views : (role * view) list | forall_ r ->
         match find r views with
         | None -> forall_ e -> member e edges ==> not (involves r e.message)
         | Some v -> v = view_of g r} =
  match edges with
  | [] -> []
  | e :: rest -> add_view g e.message.sender (add_view g e.message.receiver (all_views g rest))

let[@opaque] rec all_machines g views
    : {ms : machines | forall_ r -> find r ms = Option.map (machine g r) (find r views)} =
  match views with [] -> [] | (r, v) :: rest -> (r, machine g r v) :: all_machines g rest

let expects views r s e =
  match find r views with None -> false | Some v -> involves r e.message && alike v (s, e.source)

let fault_at g views e f s =
  let m = e.message in
  let sends = expects views m.sender s e and receives = expects views m.receiver s f in
  if (sends || receives) && leaving g s = [] then Some (Left_waiting (s, m))
  else if sends && receives && next g.edges s m = None then Some (Out_of_turn (s, m))
  else None

let rec targets edges = match edges with [] -> [] | e :: rest -> e.target :: targets rest
let states g = g.start :: targets g.edges

let fault g views (e, f) =
  let r = e.message.sender in
  if expects views r e.source f && (f.message.sender <> r || next g.edges e.source f.message = None)
  then Some (Not_told (e, f))
  else if e.message = f.message then List.find_map (fault_at g views e f) (states g)
  else None

let[@def] [@opaque] project g =
  let views = all_views g g.edges in
  match List.find_map (fault g views) (pairs g.edges g.edges) with
  | Some fault -> Error fault
  | None -> Ok (all_machines g views)

(** {1 Proofs} *)

let rec (none_found @ total) (f : 'a -> fault option) xs x
    : {u : unit | List.find_map f xs = None && member x xs ==> f x = None} =
  match xs with [] -> () | _ :: rest -> none_found f rest x

let rec (all_none @ total) (f : 'a -> fault option) xs
    (none : ((x : {x : 'a | member x xs}) -> {u : unit | f x = None}) @ total)
    : {u : unit | List.find_map f xs = None} =
  match xs with [] -> () | x :: rest -> none x; all_none f rest none

let rec (next_is_edge @ total) edges source message
    : {u : unit | match next edges source message with
         | None -> forall_ e -> member e edges ==> e.source <> source || e.message <> message
         | Some target -> member { source; message; target } edges && member target (targets edges)} =
  match edges with [] -> () | _ :: rest -> next_is_edge rest source message

let carries r v t m e = involves r m && e.message = m && seen v e.source = t

let rec (origin @ total) r v edges t m
    : {found : edge option | match found, next (local_edges r v edges) t m with
         | None, None -> forall_ e -> member e edges ==> not (carries r v t m e)
         | Some e, Some u -> member e edges && carries r v t m e && u = seen v e.target
         | _ -> false} =
  match edges with
  | [] -> None
  | e :: rest ->
    match origin r v rest t m with None when carries r v t m e -> Some e | found -> found

let rec (tracks @ total) g r trace (s : {s : state | after g trace = Some s})
    : {u : unit | let v = view_of g r and own = List.filter (involves r) trace in
         member s (states g) && after (machine g r v) own = Some (seen v s)} =
  match trace with
  | [] -> ()
  | m :: earlier ->
    let v = view_of g r and before = Option.get (after g earlier) in
    tracks g r earlier before;
    next_is_edge g.edges before m;
    ignore (origin r v g.edges (seen v before) m)

let (offered @ total) g ms r trace m (s : {s : state | project g = Ok ms && after g trace = Some s})
    : {found : edge option | member s (states g) && offers ms r trace m = (found <> None) &&
         match found with
         | None -> involves r m ==> next g.edges s m = None
         | Some e -> member e g.edges && e.message = m && expects (all_views g g.edges) r s e} =
  project_def g;
  tracks g r trace s;
  next_is_edge g.edges s m;
  origin r (view_of g r) g.edges (seen (view_of g r) s) m

let (faultless @ total) g ms e f s
    : {u : unit | let views = all_views g g.edges in
         project g = Ok ms && member e g.edges && member f g.edges && member s (states g) ==>
         fault g views (e, f) = None && (e.message = f.message ==> fault_at g views e f s = None)} =
  project_def g;
  none_found (fault g (all_views g g.edges)) (pairs g.edges g.edges) (e, f);
  none_found (fault_at g (all_views g g.edges) e f) (states g) s

let rec same_traces g ms trace =
  match trace with
  | [] -> ()
  | m :: earlier ->
    same_traces g ms earlier;
    match after g earlier with
    | None -> ()
    | Some s ->
      match offered g ms m.sender earlier m s, offered g ms m.receiver earlier m s with
      | Some e, Some f -> faultless g ms e f s
      | _ -> ()

let never_stuck g ms trace r m =
  same_traces g ms trace;
  let s = Option.get (after g trace) in
  let e = Option.get (offered g ms r trace m s) in
  faultless g ms e e s;
  let way_out = List.hd (leaving g s) in
  prove_ (member way_out (leaving g s));
  next_is_edge g.edges s way_out.message;
  same_traces g ms (way_out.message :: trace)

let sender_chooses g ms trace m other =
  same_traces g ms trace;
  same_traces g ms (m :: trace);
  same_traces g ms (other :: trace);
  let s = Option.get (after g trace) in
  let f = Option.get (offered g ms m.sender trace other s) in
  next_is_edge g.edges s m;
  match next g.edges s m with
  | None -> faultless g ms (Option.get (offered g ms m.sender trace m s)) f s
  | Some target -> faultless g ms { source = s; message = m; target } f s

type stance = Leads of state | Follows of bool

let stance g r s =
  match leaving g s with
  | e :: _ when e.message.sender = r -> Leads s
  | _ -> Follows (is_done g r g.edges s)

let (agreeing @ total) g e f
    : {u : unit | is_orderly g && member e g.edges && member f g.edges ==> agree g e f} = ()

let (meets @ total) g e s
    : {u : unit | is_orderly g && member e g.edges ==>
         match leaving g s with [] -> e.source <> s | f :: _ -> f.source = s && agree g e f} =
  prove_ (member e (leaving g s) ==> e.source = s);
  match leaving g s with [] -> () | f :: _ -> prove_ (member f (leaving g s)); agreeing g e f

let rec (keeps_stance @ total) (g : {g : graph | is_orderly g}) own r v todo later
    : {u : unit | member own g.edges && involves r own.message && (forall_ s -> stance g r (seen v s) = stance g r s)
       && (forall_ p -> member p todo || member p later ==> member (fst p) g.edges && member (snd p) g.edges) ==>
    forall_ s -> stance g r (seen (settle r v todo later) s) = stance g r s} =
  match todo with
  | [] -> ()
  | (e, f) as p :: rest when are_twins v p ->
    agreeing g e f; agreeing g e own; 
    meets g e e.source; meets g e e.target;
    keeps_stance g own r (merge v (confused r p)) (rest @ later) []
  | p :: rest -> keeps_stance g own r v rest (p :: later)
[@@decreases Bigint.add (List.size todo) (List.size later), List.size todo]

let (expecting @ total) (g : {g : graph | is_orderly g}) r s (e : {e : edge | member e g.edges})
    : {u : unit | expects (all_views g g.edges) r s e ==> stance g r s = stance g r e.source && leaving g s <> []} =
  view_of_def g r;
  prove_ (member e (leaving g e.source));
  keeps_stance g e r [] (pairs g.edges g.edges) []

let orderly_projects g =
  let views = all_views g g.edges in
  project_def g;
  all_none (fault g views) (pairs g.edges g.edges) (fun (e, f) ->
    meets g e e.source; agreeing g e f; expecting g e.message.sender e.source f;
    next_is_edge g.edges e.source e.message; next_is_edge g.edges e.source f.message;
    all_none (fault_at g views e f) (states g) (fun s ->
      expecting g e.message.sender s e; expecting g e.message.receiver s f))
