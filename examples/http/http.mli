(** An HTTP/1.1 request parser that takes its input in chunks, cut anywhere. *)

open List_spec

type text = char list

let text s : text = String.fold_right List.cons s []

(** {1 Syntax} *)

type header = { name : text; value : text }
type head = { verb : text; target : text; headers : header list }

let in_token c =
  match c with
  | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '#' .. '\'' | '^' .. '`' -> true
  | '!' | '*' | '+' | '-' | '.' | '|' | '~' -> true
  | _ -> false

let in_target c = '!' <= c && c <= '~'
let in_value c = c = '\t' || (' ' <= c && c <> '\127')
let is_word allowed (w : text) = w <> [] && List.for_all allowed w
let is_header f = is_word in_token f.name && List.for_all in_value f.value

let well_formed h =
  is_word in_token h.verb && is_word in_target h.target && List.for_all is_header h.headers

let[@opaque] version = text "HTTP/1.1\r\n"

let rec print_headers fs =
  match fs with
  | [] -> ['\r'; '\n']
  | f :: later -> f.name @ ':' :: f.value @ '\r' :: '\n' :: print_headers later

let print h = h.verb @ ' ' :: h.target @ ' ' :: version @ print_headers h.headers

let completes input more h = well_formed h && input @ more = print h

(** More bytes can make a head of it. *)
let unfinished input : bool @ ghost =
  ghost_ (exists_ more h -> more <> [] && completes input more h)

(** {1 Framing} *)

type natural = {n : Bigint.t | n >= 0Z}
type limits = { max_head : natural; max_body : natural }

type error =
  | Bad_request_line
  | Bad_header
  | Head_too_large
  | Transfer_encoding
  | Bad_host
  | Bad_content_length
  | Body_too_large

let trim_start w = List.drop_while (fun c -> c = ' ' || c = '\t') w
let trim w = List.rev (trim_start (List.rev (trim_start w)))

(** The values of the headers with this name, in any case. *)
let values name h =
  let is_named f = List.map Char.lowercase_ascii f.name = text name in
  List.map (fun f -> trim f.value) (List.filter is_named h.headers)

let rec decimal (n : natural) digits : natural option =
  match digits with
  | ('0' .. '9' as d) :: rest ->
    let n = Bigint.(10Z * n + of_int (Char.code d) - 48Z) in
    if rest = [] then Some n else decimal n rest
  | _ -> None

(** The length of the body. A request needs one host, and its lengths must agree. *)
let[@opaque] [@def] framing limits h : (natural, error) result =
  match values "host" h, List.map (decimal 0Z) (values "content-length" h) with
  | _ when values "transfer-encoding" h <> [] -> Error Transfer_encoding
  | ([] | [[]] | _ :: _ :: _), _ -> Error Bad_host
  | _, [] -> Ok 0Z
  | _, Some n :: others when List.for_all (fun m -> m = Some n) others ->
    if n <= limits.max_body then Ok n else Error Body_too_large
  | _ -> Error Bad_content_length

(** {1 The parser} *)

type status = Incomplete | Complete of head * text | Rejected of error
type state : logical_data

val start : limits -> state @@ total
val status : state -> status @@ total

(** Also gives the bytes that it did not need. *)
val feed :
  (s : state) -> (chunk : text) ->
  {r : state * text | (status (fst r) = Incomplete ==> snd r = [])
                      && (status s <> Incomplete ==> r === (s, chunk))} @@ total

val chunks_do_not_matter :
  (s : state) -> (a : text) -> (b : text) ->
  {u : unit | let next, left = feed s a in feed s (a @ b) === feed next (left @ b)} @@ total

let parse limits input = let s, left = feed (start limits) input in status s, left

val complete_is_sound :
  (l : limits) -> (input : text) ->
  {u : unit | match parse l input with
              | Complete (h, body), left ->
                well_formed h && List.size (print h) <= l.max_head
                && framing l h = Ok (List.size body) && input = print h @ body @ left
              | _ -> true} @@ total

(** {1 The status of every input}

    Read on while the input is [unfinished]. Then it ends or reaches the limit, or a byte spoils
    it, or a byte finishes a head. *)

val unfinished_head :
  (l : limits) -> (seen : {t : text | unfinished t}) -> (rest : text) ->
  {u : unit | (List.size seen < l.max_head ==> parse l seen = (Incomplete, []))
              && (List.size seen = l.max_head
                  ==> parse l (seen @ rest) = (Rejected Head_too_large, rest))} @@ total

val spoilt_head :
  (l : limits) -> (seen : {t : text | unfinished t && List.size t < l.max_head}) ->
  (bad : {c : char | forall_ more h -> not (completes (seen @ [c]) more h)}) -> (rest : text) ->
  {u : unit | parse l (seen @ bad :: rest)
              = (Rejected (if member '\n' seen then Bad_header else Bad_request_line), rest)}
  @@ total

val finished_head :
  (l : limits) -> (h : {h : head | well_formed h && List.size (print h) <= l.max_head}) ->
  (body : text) -> (rest : text) ->
  {u : unit | match framing l h with
              | Error why -> parse l (print h @ rest) = (Rejected why, rest)
              | Ok n ->
                (List.size body < n ==> parse l (print h @ body) = (Incomplete, []))
                && (List.size body = n
                    ==> parse l (print h @ body @ rest) = (Complete (h, body), rest))} @@ total
