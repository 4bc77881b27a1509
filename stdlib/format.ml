(** Pretty-printing with boxes and break hints, by Oppen's algorithm. Lines break where OCaml's do.
    Semantic tags are read and ignored, and there are no tabulation boxes. *)

open struct
  (* What a box does with its hints. One that fits on its line becomes [Horizontal]. *)
  type box = Horizontal | Vertical | All_or_none | Packed | Structural

  (* [spare] is the least room that indentation leaves on a line. *)
  type limits = {
    mutable margin : int;
    mutable max_indent : int;
    mutable spare : int;
    mutable max_boxes : int;
    mutable ellipsis : string;
  }
end

open (struct
  type token =
    | Text of string
    | Open of box * int
    | Close
    | Hint of (string * int * string) * (string * int * string)
    | Newline
    | Only_on_new_line

  (* [extent] is the room that a box needs, or a hint up to the next one. Until that is known, it
     is the negation of the total at which the token arrived. *)
  type entry = { token : token; width : int; mutable extent : int }

  type formatter = {
    write : string -> unit;
    flush : unit -> unit;
    waiting : entry Queue.t;
    (* The boxes and hints whose extent is unknown, newest first, with the total after each. *)
    mutable unmeasured : (entry * int) list;
    (* The boxes that are being written, with the room that each has. *)
    mutable boxes : (box * int) list;
    mutable total_written : int;
    mutable total_received : int;
    mutable depth : int;
    mutable room : int;
    mutable indent : int;
    mutable is_line_fresh : bool;
    limits : limits;
  }

  let endless = 1_000_000_010

  let put out width text = out.room <- out.room - width; out.write text; out.is_line_fresh <- false
  let put_any out text = if text <> "" then put out (String.length text) text
  let put_spaces out n = if n > 0 then out.write (String.make n ' ')

  let stay out (before, spaces, after) =
    put_any out before;
    out.room <- out.room - spaces;
    put_spaces out spaces;
    put_any out after

  let break out box_room (before, offset, after) =
    put_any out before;
    out.write "\n";
    out.is_line_fresh <- true;
    out.indent <- min out.limits.max_indent (out.limits.margin - box_room + offset);
    out.room <- out.limits.margin - out.indent;
    put_spaces out out.indent;
    put_any out after

  let must_break out box box_room extent (before, offset, _) =
    let overflows = extent + String.length before > out.room in
    match box with
    | Horizontal -> false
    | Vertical | All_or_none -> true
    | Packed -> overflows
    | Structural -> not out.is_line_fresh && (overflows || out.indent > out.limits.margin - box_room + offset)

  let lay_out out token extent =
    match token, out.boxes with
    | Text text, _ -> put out extent text
    | Open (box, offset), boxes ->
      (match boxes with
       | _ when out.limits.margin - out.room <= out.limits.max_indent -> ()
       | [] -> out.write "\n"
       | (outer, room) :: _ -> if outer <> Horizontal && room > out.room then break out room ("", 0, ""));
      let box = if box = Vertical || extent > out.room then box else Horizontal in
      out.boxes <- (box, out.room - offset) :: boxes
    | Close, _ :: outer -> out.boxes <- outer
    | Hint (fits, breaks), (box, room) :: _ ->
      if must_break out box room extent breaks then break out room breaks else stay out fits
    | (Close | Hint _), [] -> ()
    | Newline, (_, room) :: _ -> break out room ("", 0, "")
    | Newline, [] -> out.write "\n"
    | Only_on_new_line, _ ->
      if out.indent <> out.limits.margin - out.room then
        match Queue.take_opt out.waiting with
        | None -> ()
        | Some skipped ->
          out.total_written <- out.total_written - skipped.width;
          out.room <- out.room + skipped.extent

  (* Writes each token whose extent is known, or is already too much for the line. *)
  let rec advance out =
    match Queue.peek_opt out.waiting with
    | Some next when next.extent >= 0 || out.total_received - out.total_written >= out.room ->
      Queue.drop out.waiting;
      lay_out out next.token (if next.extent >= 0 then next.extent else endless);
      out.total_written <- out.total_written + next.width;
      advance out
    | _ -> ()

  let receive out entry =
    out.total_received <- out.total_received + entry.width;
    Queue.add entry out.waiting

  let is_hint token = match token with Hint _ -> true | _ -> false

  (* Ends the newest unmeasured token, if it is a hint or a box as asked. *)
  let measure out ~hint =
    match out.unmeasured with
    | (_, total) :: _ when total < out.total_written -> out.unmeasured <- []
    | (entry, _) :: older when is_hint entry.token = hint ->
      entry.extent <- entry.extent + out.total_received;
      out.unmeasured <- older
    | _ -> ()

  let is_shown out = out.depth < out.limits.max_boxes
  let send out token width = receive out { token; width; extent = width }; advance out

  let send_unmeasured out token width =
    let entry = { token; width; extent = -out.total_received } in
    receive out entry;
    if is_hint token then measure out ~hint:true;
    out.unmeasured <- (entry, out.total_received) :: out.unmeasured

  let open_any out box offset =
    out.depth <- out.depth + 1;
    if is_shown out then send_unmeasured out (Open (box, offset)) 0
    else if out.depth = out.limits.max_boxes then send out (Text out.limits.ellipsis) (String.length out.limits.ellipsis)

  let close_any out =
    if out.depth > 1 then begin
      if is_shown out then begin
        receive out { token = Close; width = 0; extent = 0 };
        measure out ~hint:true;
        measure out ~hint:false
      end;
      out.depth <- out.depth - 1
    end

  let restart out =
    Queue.clear out.waiting;
    out.unmeasured <- [];
    out.boxes <- [];
    out.total_written <- 1;
    out.total_received <- 1;
    out.depth <- 0;
    out.indent <- 0;
    out.room <- out.limits.margin;
    open_any out Packed 0

  let finish out ending =
    while out.depth > 1 do close_any out done;
    out.total_received <- endless;
    advance out;
    if ending <> "" then out.write ending;
    restart out;
    out.flush ()

  let new_state write flush =
    let out =
      { write; flush; waiting = Queue.create (); unmeasured = []; boxes = []; total_written = 1;
        total_received = 1; depth = 0; room = 0; indent = 0; is_line_fresh = true;
        limits = { margin = 78; max_indent = 68; spare = 10; max_boxes = max_int; ellipsis = "." } }
    in
    restart out;
    out

  let send_text out width s = if is_shown out then send out (Text s) width
  let newline out = if is_shown out then send out Newline 0
  let only_on_new_line out = if is_shown out then send out Only_on_new_line 0

  let hint out ((before, spaces, after) as fits) breaks =
    let width = String.length before + spaces + String.length after in
    if is_shown out then send_unmeasured out (Hint (fits, breaks)) width

  let limits out = out.limits

  let set_max_indent out n =
    if n > 1 && n < out.limits.margin then begin
      out.limits.spare <- out.limits.margin - n;
      out.limits.max_indent <- n;
      restart out
    end

  let set_margin out n =
    let n = min n (endless - 1) and { max_indent; spare; _ } = out.limits in
    out.limits.margin <- n;
    set_max_indent out (if max_indent <= n then max_indent else max (n - spare) (n / 2))
end : sig
  type formatter

  val new_state : (string -> unit) -> (unit -> unit) -> formatter
  val limits : formatter -> limits
  val set_margin : formatter -> int -> unit
  val set_max_indent : formatter -> int -> unit
  val open_any : formatter -> box -> int -> unit
  val close_any : formatter -> unit
  val send_text : formatter -> int -> string -> unit
  val hint : formatter -> string * int * string -> string * int * string -> unit
  val newline : formatter -> unit
  val only_on_new_line : formatter -> unit
  val finish : formatter -> string -> unit
end)

(** {1 Formatters} *)

type nonrec formatter = formatter

(** Takes a function that writes part of a string, and one that flushes. *)
let make_formatter write flush : formatter = new_state (fun s -> write s 0 (String.length s)) flush

let formatter_of_out_channel channel : formatter = new_state (output_string channel) (fun () -> flush channel)
let formatter_of_buffer buffer : formatter = new_state (Buffer.add_string buffer) ignore
let std_formatter = formatter_of_out_channel stdout
let err_formatter = formatter_of_out_channel stderr
let stdbuf = Buffer.create 0
let str_formatter = formatter_of_buffer stdbuf

(** Closes every box, and writes all that waits. *)
let pp_print_flush out () = finish out ""

(** Flushes, and ends the line. *)
let pp_print_newline out () = finish out "\n"

let flush_str_formatter () =
  pp_print_flush str_formatter ();
  let text = Buffer.contents stdbuf in
  Buffer.clear stdbuf;
  text

let () = at_exit (fun () -> pp_print_flush std_formatter (); pp_print_flush err_formatter ())

(** {1 Limits} *)

let pp_get_margin out () = (limits out).margin
let pp_get_max_indent out () = (limits out).max_indent
let pp_get_max_boxes out () = (limits out).max_boxes
let pp_get_ellipsis_text out () = (limits out).ellipsis

(** The furthest column at which a box opens. Set it before printing: what waits is dropped. *)
let pp_set_max_indent out n = set_max_indent out n

(** The width of a line, 78 at first. Set it before printing: what waits is dropped. *)
let pp_set_margin out n = if n >= 1 then set_margin out n

let pp_set_geometry out ~max_indent ~margin =
  if max_indent < 2 then invalid_arg "Format.pp_set_geometry: max_indent < 2";
  if margin <= max_indent then invalid_arg "Format.pp_set_geometry: margin <= max_indent";
  pp_set_margin out margin;
  pp_set_max_indent out max_indent

(** A box at this depth is shown as an ellipsis. *)
let pp_set_max_boxes out n = if n > 1 then (limits out).max_boxes <- n

let pp_set_ellipsis_text out text = (limits out).ellipsis <- text

(** {1 Boxes, whose number is the indentation of their later lines} *)

(** Never breaks. *)
let pp_open_hbox out () = open_any out Horizontal 0

(** Breaks at every hint. *)
let pp_open_vbox out offset = open_any out Vertical offset

(** Breaks at every hint, unless it fits on one line. *)
let pp_open_hvbox out offset = open_any out All_or_none offset

(** Breaks where the line is full. *)
let pp_open_hovbox out offset = open_any out Packed offset

(** Breaks where the line is full, and where that lessens the indentation. *)
let pp_open_box out offset = open_any out Structural offset

let pp_close_box out () = close_any out

(** {1 Hints} *)

(** Each triple has the text before, the spaces or the further indentation, and the text after. *)
let pp_print_custom_break out ~fits ~breaks = hint out fits breaks

let pp_print_break out spaces offset = pp_print_custom_break out ~fits:("", spaces, "") ~breaks:("", offset, "")
let pp_print_space out () = pp_print_break out 1 0
let pp_print_cut out () = pp_print_break out 0 0
let pp_force_newline out () = newline out

(** Drops the next item, unless the line has just been broken. *)
let pp_print_if_newline out () = only_on_new_line out

(** {1 Printers} *)

(** Prints the text as if it had this width. *)
let pp_print_as out width text = send_text out width text

let pp_print_string out text = pp_print_as out (String.length text) text
let pp_print_bytes out b = pp_print_string out (String.of_bytes b)
let pp_print_char out c = pp_print_string out (String.make 1 c)
let pp_print_int out n = pp_print_string out (string_of_int n)
let pp_print_float out x = pp_print_string out (string_of_float x)
let pp_print_bool out b = pp_print_string out (string_of_bool b)
let pp_print_nothing (_ : formatter) () = ()

let pp_print_iter ?(pp_sep = pp_print_cut) iter print out items : unit =
  let is_first = ref true in
  iter (fun x -> (if !is_first then is_first := false else pp_sep out ()); (print out x : unit)) items

let pp_print_list ?pp_sep print out xs = pp_print_iter ?pp_sep List.iter print out xs
let pp_print_array ?pp_sep print out a = pp_print_iter ?pp_sep Array.iter print out a
let pp_print_seq ?pp_sep print out xs = pp_print_iter ?pp_sep Seq_node.iter print out xs

let pp_print_option ?(none = pp_print_nothing) print out o =
  match o with None -> none out () | Some x -> print out x

let pp_print_result ~ok ~error (out : formatter) r : unit =
  match r with Ok x -> ok out x | Error e -> error out e

let pp_print_either ~left ~right (out : formatter) e = Either.iter ~left:(left out) ~right:(right out) e

(** Each space is a hint, and each line end is kept. *)
let pp_print_text out text =
  let word out w = if w <> "" then pp_print_string out w in
  let line out l = pp_print_list ~pp_sep:pp_print_space word out (String.split_on_char ' ' l) in
  pp_print_list ~pp_sep:pp_force_newline line out (String.split_on_char '\n' text)

(** {1 Formats} *)

open struct
  (* Only what is written in the format can hold a directive; an argument is plain text. *)
  type 'printer part = Written of string | Plain of string | Call of 'printer | Flush

  let char_at text i = if i < String.length text then text.[i] else '\000'
  let after text i = String.sub text i (String.length text - i)

  (* Pieces do not say which they are, so the source is read along with them, from [i] on. *)
  let rec parts source i pieces =
    let is_escape = char_at source i = '%' && String.contains "%@" (char_at source (i + 1)) in
    let rec past_conversion i =
      if String.contains "-+ #.*0123456789" source.[i] then past_conversion (i + 1) else i + 1
    in
    match pieces with
    | [] -> []
    | _ when char_at source i = '%' && char_at source (i + 1) = ',' -> parts source (i + 2) pieces
    | Format_call print :: rest -> Call print :: parts source (i + 2) rest
    | Format_flush :: rest -> Flush :: parts source (i + 2) rest
    | Format_text text :: rest when char_at source i = '%' && not is_escape ->
      Plain text :: parts source (past_conversion (i + 1)) rest
    | Format_text text :: rest ->
      let written = Buffer.create 0 in
      let rec copy i left =
        if left = 0 then i
        else if source.[i] <> '%' then (Buffer.add_char written source.[i]; copy (i + 1) (left - 1))
        else if source.[i + 1] = ',' then copy (i + 2) left
        else (Buffer.add_string written (if source.[i + 1] = '@' then "@@" else "%"); copy (i + 2) (left - 1))
      in
      let past = copy i (String.length text) in
      Written (Buffer.contents written) :: parts source past rest

  (* The text between [<] at [i] and [>], and the place after it. *)
  let bracketed text i =
    if char_at text i <> '<' then None
    else match String.index_from_opt text i '>' with
      | Some close -> Some (String.sub text (i + 1) (close - i - 1), close + 1)
      | None -> None

  let numbers text = List.map int_of_string_opt (List.filter (( <> ) "") (String.split_on_char ' ' text))

  let open_described out description =
    let text = String.trim description in
    let rec letters i = if 'a' <= char_at text i && char_at text i <= 'z' then letters (i + 1) else i in
    let invalid () = failwith ("invalid box description \"" ^ String.escaped description ^ "\"") in
    let box =
      match String.sub text 0 (letters 0) with
      | "" | "b" -> Structural
      | "h" -> Horizontal
      | "v" -> Vertical
      | "hv" -> All_or_none
      | "hov" -> Packed
      | _ -> invalid ()
    in
    match numbers (after text (letters 0)) with
    | [] -> open_any out box 0
    | [Some offset] -> open_any out box offset
    | _ -> invalid ()

  let print_parts call out parts =
    let next_width = ref None in
    let plain text =
      pp_print_as out (match !next_width with Some n -> n | None -> String.length text) text;
      next_width := None
    in
    let rec each parts =
      match parts with
      | [] -> ()
      | Written text :: rest -> scan text 0 rest
      | Plain text :: rest -> plain text; each rest
      | Call print :: rest -> call out print; each rest
      | Flush :: rest -> pp_print_flush out (); each rest
    and scan text i rest =
      match String.index_from_opt text i '@' with
      | Some at when at + 1 < String.length text ->
        if at > i then plain (String.sub text i (at - i));
        directive text at rest
      | _ -> if i < String.length text then plain (after text i); each rest
    and directive text at rest =
      let next = at + 2 in
      match text.[at + 1], bracketed text next, rest with
      | ('[' | '{'), None, (Written more | Plain more) :: rest when char_at text next = '<' ->
        directive (text ^ more) at rest
      | '[', Some (description, past), _ -> open_described out description; scan text past rest
      | '{', Some (_, past), _ -> scan text past rest
      | ';', Some (inside, past), _ -> (
        match numbers inside with
        | [Some spaces] -> pp_print_break out spaces 0; scan text past rest
        | [Some spaces; Some offset] -> pp_print_break out spaces offset; scan text past rest
        | _ -> pp_print_space out (); scan text next rest)
      | '<', _, _ -> (
        match bracketed text (at + 1) with
        | Some (inside, past) when int_of_string_opt (String.trim inside) <> None ->
          next_width := int_of_string_opt (String.trim inside);
          scan text past rest
        | _ -> plain "@<"; scan text next rest)
      | letter, _, _ ->
        (match letter with
         | '[' -> pp_open_box out 0
         | ']' -> pp_close_box out ()
         | '{' | '}' -> ()
         | ' ' | ';' -> pp_print_space out ()
         | ',' -> pp_print_cut out ()
         | '\n' -> pp_force_newline out ()
         | '.' -> pp_print_newline out ()
         | '?' -> pp_print_flush out ()
         | '@' | '%' -> plain (String.make 1 letter)
         | _ -> plain (String.sub text at 2));
        scan text next rest
    in
    each parts

  let with_parts finish (Format (source, take)) = take (fun pieces -> finish (parts source 0 (List.rev pieces))) []

  let text_of print =
    let buffer = Buffer.create 0 in
    let out = formatter_of_buffer buffer in
    print out;
    pp_print_flush out ();
    Buffer.contents buffer
end

(** Gives [finish] a printer, which prints later. *)
let kdprintf finish format =
  with_parts (fun parts -> finish (fun out -> print_parts (fun out print -> print out) out parts)) format

let dprintf format = kdprintf (fun print -> print) format

(** Prints, and then gives the formatter to [finish]. *)
let kfprintf finish out format = kdprintf (fun print -> print out; finish out) format

let fprintf out format = kfprintf ignore out format
let printf format = fprintf std_formatter format
let eprintf format = fprintf err_formatter format
let kasprintf finish format = kdprintf (fun print -> finish (text_of print)) format

(** Its [%a] takes the same printers as that of [fprintf]. *)
let asprintf format = kasprintf (fun text -> text) format

let ksprintf finish format =
  let call out show = pp_print_string out (show ()) in
  with_parts (fun parts -> finish (text_of (fun out -> print_parts call out parts))) format

let sprintf format = ksprintf (fun text -> text) format

(** Takes the arguments, and prints nothing. *)
let ikfprintf finish (out : formatter) (Format (_, take) : ('a, formatter, unit, 'd) format4) =
  take (fun _ -> finish out) []

let ifprintf out format = ikfprintf ignore out format

(** {1 On the standard output} *)

let open_hbox () = pp_open_hbox std_formatter ()
let close_box () = pp_close_box std_formatter ()
let print_space () = pp_print_space std_formatter ()
let print_cut () = pp_print_cut std_formatter ()
let force_newline () = pp_force_newline std_formatter ()
let print_if_newline () = pp_print_if_newline std_formatter ()
let print_flush () = pp_print_flush std_formatter ()
let print_newline () = pp_print_newline std_formatter ()
let get_margin () = pp_get_margin std_formatter ()
let get_max_indent () = pp_get_max_indent std_formatter ()
let open_box offset = pp_open_box std_formatter offset
let open_vbox offset = pp_open_vbox std_formatter offset
let open_hvbox offset = pp_open_hvbox std_formatter offset
let open_hovbox offset = pp_open_hovbox std_formatter offset
let set_geometry ~max_indent ~margin = pp_set_geometry std_formatter ~max_indent ~margin
let set_ellipsis_text text = pp_set_ellipsis_text std_formatter text
let print_break spaces offset = pp_print_break std_formatter spaces offset
let print_as width text = pp_print_as std_formatter width text
let print_string text = pp_print_string std_formatter text
let print_bytes b = pp_print_bytes std_formatter b
let print_char c = pp_print_char std_formatter c
let print_int n = pp_print_int std_formatter n
let print_float x = pp_print_float std_formatter x
let print_bool b = pp_print_bool std_formatter b
let set_margin n = pp_set_margin std_formatter n
let set_max_indent n = pp_set_max_indent std_formatter n
let set_max_boxes n = pp_set_max_boxes std_formatter n
