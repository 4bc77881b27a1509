(** Formatted output. Nothing is printed until a format has all its arguments. *)

external join : string -> string list -> string = "%string_concat"

(** Prints pieces that are listed last first. *)
let rec output_pieces channel pieces =
  match pieces with
  | [] -> ()
  | piece :: earlier ->
    output_pieces channel earlier;
    match piece with
    | Format_text text -> output_string channel text
    | Format_call print -> print channel
    | Format_flush -> flush channel

(** The texts of pieces that are listed last first, in front of [later]. *)
let rec piece_texts pieces later =
  match pieces with
  | [] -> later
  | Format_text text :: earlier -> piece_texts earlier (text :: later)
  | Format_flush :: earlier -> piece_texts earlier later
  | Format_call show :: earlier ->
    let before = piece_texts earlier [] in
    let text = show () in
    before @ (text :: later)

(** Prints, and then gives the channel to [finish]. *)
let kfprintf finish channel (Format (_, take)) =
  take (fun pieces -> output_pieces channel pieces; finish channel) []

let fprintf channel format = kfprintf ignore channel format
let printf format = fprintf stdout format
let eprintf format = fprintf stderr format

(** Gives the text to [finish]. *)
let ksprintf finish (Format (_, take)) =
  take (fun pieces -> finish (join "" (piece_texts pieces []))) []

let sprintf format = ksprintf (fun text -> text) format

(** Takes the arguments, prints nothing, and gives the channel to [finish]. *)
let ikfprintf finish (channel : 'b) (Format (_, take) : ('a, 'b, 'c, 'd) format4) =
  take (fun _ -> finish channel) []

let ifprintf channel format = ikfprintf ignore channel format
