open List_spec
open Colouring

module Labels = Set.MakeTotal (Int)

let rec (stays_in_code @ total) (p : {p : program | valid p}) (pc : {l : label | has_label p l}) s
    steps : {u : unit | execute p pc s steps <> Stuck} =
  match step s (at p pc) with
  | Go (next, s) when steps > 0 -> stays_in_code p next s (steps - 1)
  | _ -> ()

let never_stuck p arguments steps = stays_in_code p 0 (load p.parameters arguments) steps

(** {1 Liveness} *)

(** The dataflow equation: whether [r] is live at [pc], if it is live at the labels [known]. *)
let needed p r known pc =
  has_label p pc
  && (has r (reads (at p pc))
      || (not (has r (writes (at p pc)))
          && List.exists (fun next -> Labels.mem next known) (successors (at p pc))))

let (live_if_read @ total) p r pc
    : {u : unit | has_label p pc && member r (reads (at p pc)) ==> live p r pc} =
  live_def p r pc;
  prove_ (leads_to_read p r pc [] ==> live p r pc)

let (live_before @ total) p r pc next
    : {u : unit | has_label p pc && member next (successors (at p pc)) && live p r next
                  ==> live p r pc || member r (writes (at p pc))} =
  live_def p r pc;
  live_def p r next;
  prove_ (forall_ path -> leads_to_read p r pc (next :: path) ==> live p r pc)

let only_live p r known : bool @ ghost = ghost_ (forall_ l -> Labels.mem l known ==> live p r l)

let (live_if_needed @ total) p r (known : {s : Labels.t | only_live p r s}) pc
    : {u : unit | needed p r known pc ==> live p r pc} =
  live_if_read p r pc;
  if has_label p pc then
    match at p pc with
    | Assign (_, _, next) | Jump next -> live_before p r pc next
    | Branch (_, yes, no) -> live_before p r pc yes; live_before p r pc no
    | Return _ -> ()

(** Moves each label that needs [r] from [pending] to [known]. *)
let[@opaque] rec sweep p r (known : {s : Labels.t | only_live p r s}) pending
    : {next : Labels.t * label list |
        let now, left = next in
        only_live p r now && List.size left <= List.size pending
        && (forall_ l -> Labels.mem l known || member l pending
                         ==> Labels.mem l now || member l left)
        && (List.size left = List.size pending
            ==> forall_ l -> member l pending ==> not (needed p r known l))} =
  match pending with
  | [] -> known, []
  | pc :: rest when needed p r known pc ->
    ghost_ (live_if_needed p r known pc);
    sweep p r (Labels.add pc known) rest
  | pc :: rest ->
    let now, left = sweep p r known rest in
    now, pc :: left

let rec (fixpoint_has_live @ total) p r
    (known : {s : Labels.t | forall_ l -> needed p r s l ==> Labels.mem l s}) pc path
    : {u : unit | leads_to_read p r pc path ==> Labels.mem pc known} =
  match path with [] -> () | next :: rest -> fixpoint_has_live p r known next rest

(** Sweeps until nothing moves. *)
let[@opaque] rec live_labels p r (known : {s : Labels.t | only_live p r s})
    (pending : {ls : label list | forall_ l -> has_label p l ==> Labels.mem l known || member l ls})
    : {s : Labels.t | forall_ l -> Labels.mem l s = live p r l} =
  let now, left = sweep p r known pending in
  if List.size left < List.size pending then live_labels p r now left
  else begin
    prove_ (forall_ l path -> (fixpoint_has_live p r known l path;
                               leads_to_read p r l path ==> Labels.mem l known));
    prove_ (forall_ l -> (live_def p r l; live p r l ==> Labels.mem l known));
    known
  end

(** The last comes first, which is the best order for a backward analysis. *)
let[@opaque] rec labels_below (n : int)
    : {r : label list | forall_ l -> member l r = (0 <= l && l < n)} =
  if n <= 0 then [] else n - 1 :: labels_below (n - 1)

(** {1 Interference} *)

let[@opaque] rec add_all xs (set : {l : int list | distinct l})
    : {r : int list | distinct r && forall_ x -> member x r = (member x xs || member x set)} =
  match xs with [] -> set | x :: rest -> add_all rest (if has x set then set else x :: set)

(** The registers of [first], and those that [f] picks from the instructions before [past]. *)
let[@opaque] rec gather p first (f : (instruction -> register list) @ total)
    (past : {n : int | 0 <= n && n <= Iarray.length p.code})
    : {rs : register list |
        distinct rs
        && forall_ r -> member r rs =
             (member r first || exists_ pc -> 0 <= pc && pc < past && member r (f (at p pc)))} =
  if past = 0 then add_all first []
  else add_all (f (at p (past - 1))) (gather p first f (past - 1))

let registers p = gather p p.parameters (fun i -> reads i @ writes i) (Iarray.length p.code)

let[@opaque] clobberers p b : {rs : register list | forall_ a -> member a rs = clobbers p a b} =
  let size = Iarray.length p.code in
  let alive = live_labels p b Labels.empty (labels_below size) in
  let overwritten i =
    match i with Assign (a, e, next) when e <> Copy b && Labels.mem next alive -> [a] | _ -> [] in
  gather p (if Labels.mem 0 alive then p.parameters else []) overwritten size

let rec (read_is_listed @ total) p r pc path
    : {u : unit | leads_to_read p r pc path ==> member r (registers p)} =
  match path with [] -> () | next :: rest -> read_is_listed p r next rest

let (live_is_listed @ total) p r pc : {u : unit | live p r pc ==> member r (registers p)} =
  live_def p r pc;
  prove_ (forall_ path -> (read_is_listed p r pc path;
                           leads_to_read p r pc path ==> member r (registers p)))

let (clobbers_are_listed @ total) p
    : {u : unit | forall_ a b -> clobbers p a b
                                 ==> member a (registers p) && member b (registers p)} =
  prove_ (forall_ r pc -> (live_is_listed p r pc; live p r pc ==> member r (registers p)))

type rows = (register * register list) list

let rec row (rows : rows) b =
  match rows with [] -> [] | (r, found) :: rest -> if r = b then found else row rest b

let[@opaque] rec tabulate p nodes
    : {rows : rows | forall_ a b -> member a (row rows b) = (member b nodes && clobbers p a b)} =
  match nodes with [] -> [] | b :: rest -> (b, clobberers p b) :: tabulate p rest

let adjacent rows a b = a <> b && (has a (row rows b) || has b (row rows a))

let[@opaque] interference p : {rows : rows | forall_ a b -> adjacent rows a b = interfere p a b} =
  ghost_ (clobbers_are_listed p);
  tabulate p (registers p)

let rec (same_degree @ total) p rows a group
    : {u : unit | rows === interference p
                  ==> degree p a group = List.size (neighbours (adjacent rows) a group)} =
  match group with [] -> () | _ :: rest -> same_degree p rows a rest

(** {1 Renaming} *)

let rename_expression colours e =
  match e with
  | Constant _ -> e
  | Copy a -> Copy (colour_of colours a)
  | Binary (op, a, b) -> Binary (op, colour_of colours a, colour_of colours b)

let rename_instruction colours i =
  match i with
  | Assign (a, e, next) -> Assign (colour_of colours a, rename_expression colours e, next)
  | Jump _ -> i
  | Branch (a, yes, no) -> Branch (colour_of colours a, yes, no)
  | Return a -> Return (colour_of colours a)

let rename colours p =
  { parameters = List.map (colour_of colours) p.parameters;
    code = Iarray.map (rename_instruction colours) p.code }

let bounded (k : int) colours : bool @ ghost =
  ghost_ (forall_ a -> 0 <= colour_of colours a && colour_of colours a < k)

let rec (renamed_below @ total) k (colours : {c : colours | bounded k c}) rs
    : {u : unit | all_below k (List.map (colour_of colours) rs)} =
  match rs with [] -> () | _ :: rest -> renamed_below k colours rest

let (renamed_fits @ total) p k (colours : {c : colours | bounded k c})
    : {u : unit | fits k (rename colours p) && (valid p ==> valid (rename colours p))} =
  renamed_below k colours p.parameters

(** {1 Each live register equals the register that it is renamed to} *)

let separates p colours : bool @ ghost =
  ghost_ (forall_ a b -> a <> b && clobbers p a b ==> colour_of colours a <> colour_of colours b)

let agree p colours pc s t : bool @ ghost =
  ghost_ (forall_ r -> live p r pc ==> read t (colour_of colours r) = read s r)

let (reads_agree @ total) p colours (pc : {l : label | has_label p l}) s
    (t : {t : store | agree p colours pc s t})
    : {u : unit | match at p pc with
                  | Assign (_, e, _) -> evaluate t (rename_expression colours e) = evaluate s e
                  | Branch (a, _, _) | Return a -> read t (colour_of colours a) = read s a
                  | Jump _ -> true} =
  match at p pc with
  | Assign (_, Binary (_, a, b), _) -> live_if_read p a pc; live_if_read p b pc
  | Assign (_, Copy a, _) | Branch (a, _, _) | Return a -> live_if_read p a pc
  | _ -> ()

let (step_agrees @ total) p (colours : {c : colours | separates p c})
    (pc : {l : label | has_label p l}) s (t : {t : store | agree p colours pc s t})
    : {u : unit | match step s (at p pc), step t (rename_instruction colours (at p pc)) with
                  | Go (next, s), Go (same, t) -> same = next && agree p colours next s t
                  | original, renamed -> original = renamed} =
  reads_agree p colours pc s t;
  match step s (at p pc), step t (rename_instruction colours (at p pc)) with
  | Go (next, s), Go (_, t) ->
    prove_ (forall_ r -> (live_before p r pc next;
                          live p r next ==> read t (colour_of colours r) = read s r))
  | _ -> ()

let rec (simulation @ total) p (colours : {c : colours | separates p c}) pc s
    (t : {t : store | agree p colours pc s t}) steps
    : {u : unit | execute (rename colours p) pc t steps = execute p pc s steps} =
  if has_label p pc && steps > 0 then begin
    step_agrees p colours pc s t;
    match step s (at p pc), step t (rename_instruction colours (at p pc)) with
    | Go (next, s), Go (_, t) -> simulation p colours next s t (steps - 1)
    | _ -> ()
  end

let rec (loads_agree @ total) p (colours : {c : colours | separates p c})
    (rs : {l : register list | forall_ r -> member r l ==> member r p.parameters}) vs
    : {u : unit | agree p colours 0 (load rs vs) (load (List.map (colour_of colours) rs) vs)} =
  match rs, vs with _ :: rs, _ :: vs -> loads_agree p colours rs vs | _ -> ()

let (same_runs @ total) p (colours : {c : colours | separates p c}) arguments steps
    : {u : unit | run (rename colours p) arguments steps = run p arguments steps} =
  let q = rename colours p in
  loads_agree p colours p.parameters arguments;
  simulation p colours 0 (load p.parameters arguments) (load q.parameters arguments) steps

let allocate p k =
  let rows = interference p in
  match colour (adjacent rows) k (registers p) with
  | Error group ->
    prove_ (forall_ a -> (same_degree p rows a group;
                          member a group ==> degree p a group >= Bigint.of_int k));
    Error group
  | Ok colours ->
    let q = rename colours p in
    ghost_ (clobbers_are_listed p; renamed_fits p k colours);
    prove_ (forall_ vs n -> (same_runs p colours vs n; run q vs n = run p vs n));
    Ok q
