(** Formatted output. Nothing is printed until a format has all its arguments. Given a literal format with
    no [%a], [%t] or [*], [sprintf] and [bprintf] raise nothing, and [printf], [eprintf] and [fprintf]
    only [Sys_error]. *)

open struct
  external join : string -> string list -> string = "%string_concat"

  (* Prints pieces that are listed last first. *)
  let rec output_pieces write flush target pieces : unit =
    match pieces with
    | [] -> ()
    | piece :: earlier ->
      output_pieces write flush target earlier;
      match piece with
      | Format_text text -> write target text
      | Format_call print -> print target
      | Format_flush -> flush target

  (* The texts of pieces that are listed last first, in front of [later]. *)
  let rec piece_texts pieces later =
    match pieces with
    | [] -> later
    | Format_text text :: earlier -> piece_texts earlier (text :: later)
    | Format_flush :: earlier -> piece_texts earlier later
    | Format_call show :: earlier ->
      let before = piece_texts earlier [] in
      let text = show () in
      before @ (text :: later)
end

(** Prints, and then gives the channel to [finish]. *)
let kfprintf finish channel (Format (_, take)) =
  take (fun pieces -> output_pieces output_string flush channel pieces; finish channel) []

let fprintf channel format = kfprintf ignore channel format
let printf format = fprintf stdout format
let eprintf format = fprintf stderr format

let kbprintf finish buffer (Format (_, take)) =
  take (fun pieces -> output_pieces Buffer.add_string ignore buffer pieces; finish buffer) []

let bprintf buffer format = kbprintf ignore buffer format

(** Gives the text to [finish]. *)
let ksprintf finish (Format (_, take)) =
  take (fun pieces -> finish (join "" (piece_texts pieces []))) []

let sprintf format = ksprintf (fun text -> text) format

(** Takes the arguments, prints nothing, and gives the channel to [finish]. *)
let ikfprintf finish (channel : 'b) (Format (_, take) : ('a, 'b, 'c, 'd) format4) =
  take (fun _ -> finish channel) []

let ifprintf channel format = ikfprintf ignore channel format
let ikbprintf finish (buffer : Buffer.t) format = ikfprintf finish buffer format
let ibprintf buffer format = ikbprintf ignore buffer format
