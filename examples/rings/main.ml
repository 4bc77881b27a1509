open Rings

let show title (r : string t @ local read) =
  let items = List.map (fun n -> n.item) (to_list r) in
  Printf.printf "%-10s %s\n" title (String.concat " " items)

let rec add_all (items : string list) (r : string t @ unique) : string t @ unique =
  match items with
  | [] -> r
  | item :: rest ->
    let head = r.head in
    add_all rest (insert r head item).ring

let ring_of items = add_all items (create "sentinel")
let is_end (r : string t @ local read) n = Pref.equal n.next r.head.next

(* Counting out: two players go to the back, and the third leaves for the other ring. *)
let rec play (passed : int) (r : string t @ unique) (out : string t @ unique) : string t @ unique =
  let head = r.head and out_end = out.head in
  let n = next (borrow_ r) head in
  if is_end (borrow_ r) n then out
  else
    let past = next (borrow_ r) n in
    if passed < 2 then play (passed + 1) (move r n past head) out
    else
      let r, out = splice r n past out out_end in
      play 0 r out

let () =
  let players = ring_of ["Ada"; "Bo"; "Cy"; "Di"; "Ed"; "Flo"; "Gus"] in
  show "Players:" (borrow_ players);
  let out = play 0 players (ring_of []) in
  show "They go:" (borrow_ out);
  let ranking = reverse out in
  show "Ranking:" (borrow_ ranking)
