open List_spec

(** {1 The scanner, which reads a head one byte at a time} *)

(** Which field is being read, and those before it. The latest header comes first. *)
type place = Verb | Target of text | Name of head | Value of head * text | End of head

(** The bytes of [expected] must come before the [field], which is reversed. *)
type scanner = { place : place; expected : text; field : text }

let enter place expected = { place; expected; field = [] }
let initial = enter Verb []

let allows place c =
  match place with
  | Verb | Name _ -> in_token c
  | Target _ -> in_target c
  | Value _ -> in_value c
  | End _ -> false

let close place word c =
  match place, c with
  | Verb, ' ' when word <> [] -> Some (enter (Target word) [])
  | Target verb, ' ' when word <> [] ->
    Some (enter (Name { verb; target = word; headers = [] }) version)
  | Name h, ':' when word <> [] -> Some (enter (Value (h, word)) [])
  | Name h, '\r' when word = [] -> Some (enter (End h) ['\n'])
  | Value (h, name), '\r' ->
    Some (enter (Name { h with headers = { name; value = word } :: h.headers }) ['\n'])
  | _ -> None

let step s c =
  match s.expected with
  | e :: expected -> if c = e then Some { s with expected } else None
  | [] when allows s.place c -> Some { s with field = c :: s.field }
  | [] -> close s.place (List.rev s.field) c

let head_of s =
  match s.place with
  | End h when s.expected = [] -> Some { h with headers = List.rev h.headers }
  | _ -> None

(** Only proofs run the scanner by itself. *)
let rec scan s input =
  match input with
  | [] -> Some s
  | c :: rest -> match step s c with Some s -> scan s rest | None -> None

let accepts s input = match scan s input with Some last -> head_of last | None -> None

(** {2 It accepts each head} *)

let rec (scan_expected @ total) place expected rest
    : {u : unit | scan (enter place expected) (expected @ rest) = scan (enter place []) rest} =
  match expected with [] -> () | _ :: later -> scan_expected place later rest

let rec (scan_field @ total) place
    (allowed : {f : char -> bool | forall_ c -> f c = allows place c} @ total)
    field (word : {w : text | List.for_all allowed w}) (c : {c : char | not (allowed c)}) rest
    : {u : unit | scan { place; expected = []; field } (word @ c :: rest)
                  = match close place (List.rev_append field word) c with
                    | Some s -> scan s rest
                    | None -> None} =
  match word with [] -> () | d :: later -> scan_field place allowed (d :: field) later c rest

let rec (scan_headers @ total) h (fs : {l : header list | List.for_all is_header l})
    : {u : unit | accepts (enter (Name h) []) (print_headers fs)
                  = Some { h with headers = List.rev_append h.headers fs }} =
  match fs with
  | [] -> ()
  | f :: later ->
    let rest = '\n' :: print_headers later in
    scan_field (Name h) in_token [] f.name ':' (f.value @ '\r' :: rest);
    scan_field (Value (h, f.name)) in_value [] f.value '\r' rest;
    scan_headers { h with headers = f :: h.headers } later

let (scan_head @ total) (h : {h : head | well_formed h})
    : {u : unit | accepts initial (print h) = Some h} =
  let lines = print_headers h.headers in
  scan_field Verb in_token [] h.verb ' ' (h.target @ ' ' :: version @ lines);
  scan_field (Target h.verb) in_target [] h.target ' ' (version @ lines);
  scan_expected (Name { h with headers = [] }) version lines;
  scan_headers { h with headers = [] } h.headers

let rec (scan_append @ total) s a b
    : {u : unit | scan s (a @ b) = match scan s a with Some s -> scan s b | None -> None} =
  match a with
  | [] -> ()
  | c :: rest -> match step s c with Some s -> scan_append s rest b | None -> ()

let (scan_unfinished @ total) (seen : {t : text | unfinished t})
    : {u : unit | scan initial seen <> None && accepts initial seen = None} =
  prove_ (forall_ more h -> more <> [] && completes seen more h
                            ==> (scan_head h;
                                 scan_append initial seen more;
                                 scan initial seen <> None && accepts initial seen = None))

(** {2 It accepts nothing else} *)

let rec lines_before fs rest =
  match fs with
  | [] -> rest
  | f :: earlier -> lines_before earlier (f.name @ ':' :: f.value @ '\r' :: '\n' :: rest)

let rec (lines_in_order @ total) fs later
    : {u : unit | lines_before fs (print_headers later)
                  = print_headers (List.rev_append fs later)} =
  match fs with [] -> () | f :: earlier -> lines_in_order earlier (f :: later)

let head_before h rest = h.verb @ ' ' :: h.target @ ' ' :: version @ lines_before h.headers rest

(** The bytes that lead to [place], and then [rest]. *)
let before place rest =
  match place with
  | Verb -> rest
  | Target verb -> verb @ ' ' :: rest
  | Name h -> head_before h rest
  | Value (h, name) -> head_before h (name @ ':' :: rest)
  | End h -> head_before h ('\r' :: '\n' :: rest)

let fits place word =
  match place with
  | Verb -> List.for_all in_token word
  | Target verb -> is_word in_token verb && List.for_all in_target word
  | Name h -> well_formed h && List.for_all in_token word
  | Value (h, name) -> well_formed h && is_header { name; value = word }
  | End h -> well_formed h && word = []

let rec (reversal_keeps @ total) (p : 'a -> bool) xs ys
    : {u : unit | List.for_all p (List.rev_append xs ys)
                  = (List.for_all p xs && List.for_all p ys)} =
  match xs with [] -> () | x :: rest -> reversal_keeps p rest (x :: ys)

let[@opaque] [@def] is_sound s = fits s.place s.field && (s.expected = [] || s.field = [])

let (step_is_sound @ total) (s : {s : scanner | is_sound s}) c
    : {u : unit | match step s c with Some next -> is_sound next | None -> true} =
  is_sound_def s;
  reversal_keeps in_token s.field [];
  reversal_keeps in_target s.field [];
  reversal_keeps in_value s.field [];
  match step s c with Some next -> is_sound_def next | None -> ()

(** All that [s] has read or expects, and then [later]. *)
let[@opaque] [@def] whole s later = before s.place (List.rev_append s.field later)

let (step_prints @ total) (s : {s : scanner | is_sound s}) c later
    : {u : unit | match step s c with
                  | Some next when s.expected = [] ->
                    whole next later = whole s (c :: next.expected @ later)
                  | Some next -> whole next later = whole s later
                  | None -> true} =
  is_sound_def s;
  match step s c with
  | Some next -> whole_def next later; whole_def s later; whole_def s (c :: next.expected @ later)
  | None -> ()

let (end_prints @ total) (s : {s : scanner | is_sound s}) h
    : {u : unit | head_of s = Some h ==> well_formed h && print h = whole s []} =
  is_sound_def s;
  whole_def s [];
  match s.place with
  | End last -> lines_in_order last.headers []; reversal_keeps is_header last.headers []
  | _ -> ()

(** Gives what follows the expected bytes. *)
let[@opaque] rec (accepted @ total) (s : {s : scanner | is_sound s}) input h
    : {later : text | accepts s input = Some h
                      ==> well_formed h && input = s.expected @ later && print h = whole s later} =
  match input with
  | [] -> end_prints s h; []
  | c :: rest ->
    match step s c with
    | None -> []
    | Some next ->
      step_is_sound s c;
      let later = accepted next rest h in
      step_prints s c later;
      if s.expected = [] then input else later

let (accepts_only_heads @ total) input h
    : {u : unit | accepts initial input = Some h ==> well_formed h && input = print h} =
  is_sound_def initial;
  whole_def initial (accepted initial input h)

(** {2 It stops at the first byte that rules out every head} *)

(** How far the scanner is from an end. *)
let rank s =
  match s.place with
  | Verb -> if s.field = [] then 7 else 6
  | Target _ -> if s.field = [] then 5 else 4
  | Name _ -> if s.field = [] then 1 else 3
  | Value _ -> 2
  | End _ -> 0

let[@opaque] rec (ending @ total) s : {more : text | accepts s more <> None} =
  let c =
    match s.expected, s.place with
    | e :: _, _ -> e
    | _, (Verb | Target _) -> if s.field = [] then 'a' else ' '
    | _, Name _ when s.field <> [] -> ':'
    | _ -> '\r' in
  match step s c with Some next -> c :: ending next | None -> []
[@@decreases (rank s, List.size s.expected)]

let (scanned_begins_head @ total) seen
    : {u : unit | scan initial seen <> None ==> exists_ more h -> completes seen more h} =
  match scan initial seen with
  | None -> ()
  | Some s ->
    let more = ending s in
    let h = Option.get (accepts s more) in
    scan_append initial seen more;
    accepts_only_heads (seen @ more) h;
    prove_ (completes seen more h)

(** {1 The parser, which adds limits and the body} *)

(** A head has [room] for more bytes, and a bad one gives [fault]. [body] is reversed. *)
type state =
  | In_head of { limits : limits; scanner : scanner; room : Bigint.t; fault : error }
  | In_body of { head : head; missing : Bigint.t; body : text }
  | Finished of status

let in_body head missing body =
  if missing <= 0Z then Finished (Complete (head, List.rev body))
  else In_body { head; missing; body }

let after_head limits head =
  match framing limits head with
  | Ok length -> in_body head length []
  | Error why -> Finished (Rejected why)

let in_head limits scanner room fault =
  match head_of scanner with
  | Some head -> after_head limits head
  | None when room <= 0Z -> Finished (Rejected Head_too_large)
  | None -> In_head { limits; scanner; room; fault }

let start limits = in_head limits initial limits.max_head Bad_request_line
let status s = match s with Finished status -> status | _ -> Incomplete

let fault_after c fault = if c = '\n' then Bad_header else fault

let advance s c =
  match s with
  | In_head { limits; scanner; room; fault } ->
    (match step scanner c with
     | Some next -> in_head limits next (Bigint.pred room) (fault_after c fault)
     | None -> Finished (Rejected fault))
  | In_body { head; missing; body } -> in_body head (Bigint.pred missing) (c :: body)
  | Finished _ -> s

let rec feed s chunk =
  match chunk with
  | c :: rest when status s = Incomplete -> feed (advance s c) rest
  | _ -> s, chunk

let rec chunks_do_not_matter s a b =
  match a with [] -> () | c :: rest -> chunks_do_not_matter (advance s c) rest b

(** {2 From the input to its status} *)

let rec (feed_head @ total) l s room fault seen rest
    : {u : unit | match scan s seen with
                  | Some next when List.size seen <= room ->
                    let room_left = Bigint.sub room (List.size seen) in
                    let blamed = if member '\n' seen then Bad_header else fault in
                    feed (in_head l s room fault) (seen @ rest)
                    === feed (in_head l next room_left blamed) rest
                  | _ -> true} =
  match seen with
  | [] -> ()
  | c :: later ->
    match step s c with
    | Some next -> feed_head l next (Bigint.pred room) (fault_after c fault) later rest
    | None -> ()

let rec (feed_body @ total) h n body (more : {t : text | List.size t <= n}) rest
    : {u : unit | feed (in_body h n body) (more @ rest)
                  === let missing = Bigint.sub n (List.size more) in
                      feed (in_body h missing (List.rev_append more body)) rest} =
  match more with [] -> () | c :: later -> feed_body h (Bigint.pred n) (c :: body) later rest

let unfinished_head l seen rest =
  scan_unfinished seen;
  feed_head l initial l.max_head Bad_request_line seen [];
  feed_head l initial l.max_head Bad_request_line seen rest

let spoilt_head l seen bad rest =
  scan_unfinished seen;
  scan_append initial seen [bad];
  scanned_begins_head (seen @ [bad]);
  feed_head l initial l.max_head Bad_request_line seen (bad :: rest)

let (skip_head @ total) l
    (h : {h : head | well_formed h && List.size (print h) <= l.max_head}) rest
    : {u : unit | feed (start l) (print h @ rest) === feed (after_head l h) rest} =
  scan_head h;
  feed_head l initial l.max_head Bad_request_line (print h) rest

let (skip_body @ total) h n body rest
    : {u : unit | (List.size body < n ==> status (fst (feed (in_body h n []) body)) = Incomplete)
                  && (List.size body = n ==> feed (in_body h n []) (body @ rest)
                                             === (Finished (Complete (h, body)), rest))} =
  if List.size body <= n then (feed_body h n [] body []; feed_body h n [] body rest)

let finished_head l h body rest =
  skip_head l h rest;
  skip_head l h body;
  skip_head l h (body @ rest);
  match framing l h with Ok n -> skip_body h n body rest | Error _ -> ()

(** {2 From a complete request to its input} *)

let[@opaque] rec (body_read @ total) head (n : natural) got input
    : {more : text | match feed (in_body head n got) input with
                     | Finished (Complete (h, body)), left ->
                       h = head && input = more @ left && List.size more = n
                       && body = List.rev_append got more
                     | _ -> true} =
  match input with
  | c :: rest when n > 0Z -> c :: body_read head (Bigint.pred n) (c :: got) rest
  | _ -> []

let[@opaque] rec (head_read @ total) l s (room : natural) fault input
    : {seen : text | match feed (in_head l s room fault) input with
                     | Finished (Complete (h, body)), left ->
                       accepts s seen = Some h && List.size seen <= room
                       && framing l h = Ok (List.size body) && input = seen @ body @ left
                     | _ -> true} =
  match head_of s, input with
  | Some h, _ ->
    (match framing l h with Ok n -> ignore (body_read h n [] input) | Error _ -> ());
    []
  | None, c :: rest when room > 0Z ->
    (match step s c with
     | Some next -> c :: head_read l next (Bigint.pred room) (fault_after c fault) rest
     | None -> [])
  | _ -> []

let complete_is_sound l input =
  let seen = head_read l initial l.max_head Bad_request_line input in
  match parse l input with Complete (h, _), _ -> accepts_only_heads seen h | _ -> ()
