open Bigint.Arithmetic

type event = Arrive of string | Serve

(* The interface alone shows that any series of events takes linear time. *)
let rec served (waiting : string Fifo.t) (events : event list) : string list =
  match events with
  | [] -> []
  | Arrive name :: later -> served (Fifo.enqueue waiting name) later
  | Serve :: later when Fifo.is_empty waiting -> "nobody" :: served waiting later
  | Serve :: later ->
    let name, rest = Fifo.dequeue waiting in
    name :: served rest later
[@@cost 6Z * List.size events + Fifo.debt waiting]

let () =
  let at_opening = List.fold_left Fifo.enqueue Fifo.empty ["Ada"; "Brian"] in
  let print events = print_endline (String.concat ", " (served at_opening events)) in
  print [Serve; Arrive "Grace"; Serve; Arrive "Edsger"; Serve; Serve; Serve];
  print [Arrive "Tony"; Serve; Serve; Serve]
