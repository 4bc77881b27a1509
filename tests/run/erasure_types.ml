(* Programs whose OCaml must still be well typed once ghosts are gone and operands are reordered. *)

let say text value = print_string text; value

(* A function goes where other arguments or results are ghost. *)
module Log : sig val note : int @ ghost -> unit end = struct
  let note (_ : int @ ghost) = print_string "note "
end

let consult (model : int -> int list @ ghost) n = let _ = model n in n
let real n = say "real " [n]

let () =
  List.iter Log.note [1; 2];
  print_int (consult real 3);
  print_newline ()

(* Only the expected type says what these operands are. *)
module Far = struct
  type size = { width : int }
  let show n size = print_int (n + size.width)
end

let print n (format : (int -> unit, out_channel, unit) format) = Printf.printf format n

let () =
  Far.show (say "left " 1) { width = say "right " 2 };
  print (say "number " 4) (if say " format " true then "%d\n" else "%i\n")

(* A later type takes the name of an earlier one, and nothing settles what the cell holds. *)
type t = Old of int
let old = Old 5
type t = New
let (unsettled, six) = (ref [], 6)

let () = match old with Old n -> Printf.printf "%d\n" (n + six)

(* A test looks inside the program's own types. *)
type positive = {n : int | n > 0}
type 'a tree = Leaf | Node of { label : 'a; children : 'a tree list }

let positives n : positive tree =
  assume_ (Node { label = 1; children = [Leaf; Node { label = n; children = [] }] })

let () =
  List.iter (fun n -> print_endline (try ignore (positives n); "yes" with Assert_failure _ -> "no")) [1; 0]
