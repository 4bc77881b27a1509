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

(** [allowed] tests the bytes of the field at [place]. *)
let is_class place (allowed : (char -> bool) @ total) : bool @ ghost =
  ghost_ ((match place with End _ -> false | _ -> true) && forall_ c -> allowed c = allows place c)

(** What is accepted once the whole of [word] is read. *)
let after_field place word rest =
  match rest with
  | [] -> None
  | c :: rest -> match close place word c with Some s -> accepts s rest | None -> None

let rec (scan_field @ total) place (allowed : {f : char -> bool | is_class place f} @ total) field
    (word : {w : text | List.for_all allowed w})
    (rest : {t : text | t = [] || not (allowed (List.hd t))})
    : {u : unit | accepts { place; expected = []; field } (word @ rest)
                  = after_field place (List.rev_append field word) rest} =
  match word with [] -> () | c :: later -> scan_field place allowed (c :: field) later rest

let rec (scan_headers @ total) h (fs : {l : header list | List.for_all is_header l})
    : {u : unit | accepts (enter (Name h) []) (print_headers fs)
                  = Some { h with headers = List.rev_append h.headers fs }} =
  match fs with
  | [] -> ()
  | f :: later ->
    let rest = '\r' :: '\n' :: print_headers later in
    scan_field (Name h) in_token [] f.name (':' :: f.value @ rest);
    scan_field (Value (h, f.name)) in_value [] f.value rest;
    scan_headers { h with headers = f :: h.headers } later

let (scan_head @ total) (h : {h : head | well_formed h})
    : {u : unit | accepts initial (print h) = Some h} =
  let lines = print_headers h.headers in
  scan_field Verb in_token [] h.verb (' ' :: h.target @ ' ' :: version @ lines);
  scan_field (Target h.verb) in_target [] h.target (' ' :: version @ lines);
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

(** {2 It accepts nothing else: cutting the input into its fields gives a head} *)

let[@opaque] rec span (allowed : (char -> bool) @ total) input
    : {r : text * text | let word, rest = r in
                         input = word @ rest && List.for_all allowed word
                         && (rest = [] || not (allowed (List.hd rest)))} =
  match input with
  | c :: later when allowed c -> let word, rest = span allowed later in c :: word, rest
  | _ -> [], input

let[@opaque] rec past place expected input
    : {rest : text | accepts (enter place expected) input <> None ==> input = expected @ rest} =
  match expected, input with _ :: later, _ :: rest -> past place later rest | _ -> input

let[@opaque] rec headers_in h input
    : {fs : header list | accepts (enter (Name h) []) input <> None
                          ==> List.for_all is_header fs && input = print_headers fs} =
  let name, rest = span in_token input in
  scan_field (Name h) in_token [] name rest;
  match rest with
  | ':' :: rest ->
    let value, rest = span in_value rest in
    scan_field (Value (h, name)) in_value [] value rest;
    (match rest with
     | _ :: _ :: rest ->
       { name; value } :: headers_in { h with headers = { name; value } :: h.headers } rest
     | _ -> [])
  | _ -> []
[@@decreases List.size input]

let[@opaque] head_in input
    : {h : head | accepts initial input <> None ==> well_formed h && input = print h} =
  let verb, rest = span in_token input in
  scan_field Verb in_token [] verb rest;
  let target, rest = span in_target (List.drop 1 rest) in
  scan_field (Target verb) in_target [] target rest;
  let h = { verb; target; headers = [] } in
  let lines = past (Name h) version (List.drop 1 rest) in
  scan_expected (Name h) version lines;
  { h with headers = headers_in h lines }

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
  let more = match scan initial seen with Some s -> ending s | None -> [] in
  scan_append initial seen more;
  prove_ (scan initial seen <> None ==> completes seen more (head_in (seen @ more)))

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

let rec (feed_body @ total) h n got more rest
    : {u : unit | (List.size more < n ==> status (fst (feed (in_body h n got) more)) = Incomplete)
                  && (List.size more = n
                      ==> feed (in_body h n got) (more @ rest)
                          === (Finished (Complete (h, List.rev_append got more)), rest))} =
  match more with [] -> () | c :: later -> feed_body h (Bigint.pred n) (c :: got) later rest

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

let finished_head l h body rest =
  skip_head l h rest;
  skip_head l h body;
  skip_head l h (body @ rest);
  match framing l h with Ok n -> feed_body h n [] body rest | Error _ -> ()

(** {2 From a complete request to its input} *)

let rec (body_read @ total) head (n : natural) got input
    : {u : unit | match feed (in_body head n got) input with
                  | Finished (Complete (h, body)), left ->
                    h = head && List.size body = Bigint.add n (List.size got)
                    && List.rev_append got input = body @ left
                  | _ -> true} =
  match input with c :: rest when n > 0Z -> body_read head (Bigint.pred n) (c :: got) rest | _ -> ()

let[@opaque] rec (head_read @ total) l s (room : natural) fault input
    : {seen : text | match feed (in_head l s room fault) input with
                     | Finished (Complete (h, body)), left ->
                       accepts s seen = Some h && List.size seen <= room
                       && framing l h = Ok (List.size body) && input = seen @ body @ left
                     | _ -> true} =
  match head_of s, input with
  | Some h, _ -> (match framing l h with Ok n -> body_read h n [] input; [] | Error _ -> [])
  | None, c :: rest when room > 0Z ->
    (match step s c with
     | Some next -> c :: head_read l next (Bigint.pred room) (fault_after c fault) rest
     | None -> [])
  | _ -> []

let complete_is_sound l input =
  let seen = head_read l initial l.max_head Bad_request_line input in
  let h = head_in seen in
  if well_formed h then scan_head h
