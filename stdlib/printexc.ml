(** Exceptions as text. No backtrace is ever recorded. *)

open struct
  external show : exn -> string = "%show_exception"

  let printers : (exn -> string option) list ref = ref []

  let located (file, line, column) width what =
    let characters = string_of_int column ^ "-" ^ string_of_int (column + width) in
    "File \"" ^ file ^ "\", line " ^ string_of_int line ^ ", characters " ^ characters ^ ": " ^ what
end

(** The newest printer is tried first. One that raises is passed over. *)
let register_printer printer = printers := printer :: !printers

let use_printers failure = List.find_map (fun printer -> try printer failure with _ -> None) !printers

let to_string_default failure =
  match failure with
  | Out_of_memory -> "Out of memory"
  | Stack_overflow -> "Stack overflow"
  | Match_failure place -> located place 5 "Pattern matching failed"
  | Assert_failure place -> located place 6 "Assertion failed"
  | _ -> show failure

let rec to_string failure =
  match use_printers failure, failure with
  | Some text, _ -> text
  | None, Fun.Finally_raised cause -> "Fun.Finally_raised: " ^ to_string cause
  | None, _ -> to_string_default failure

(** Reports an exception that [f x] raises, and lets it go on. *)
let print f x =
  try f x with failure -> prerr_endline ("Uncaught exception: " ^ to_string failure); raise failure

let record_backtrace (_ : bool) = ()
let backtrace_status () = false
let get_backtrace () = ""
let print_backtrace (_ : out_channel) = ()
