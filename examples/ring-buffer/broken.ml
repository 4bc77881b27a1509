(* The ring buffer, with two indices that do not wrap around. *)

type 'a t = {
  slots : {a : 'a option array | Array.length a > 0};
  mutable first : {i : int | 0 <= i && i < Array.length slots};
  mutable count : {n : int | 0 <= n && n <= Array.length slots};
}

let capacity ring = Array.length ring.slots

(* expect: refuted *)
let push ring item =
  ring.count < capacity ring
  && begin
    ring.slots.(ring.first + ring.count) <- Some item;
    ring.count <- ring.count + 1;
    true
  end
[@@raises nothing]

(* expect: refuted with ring = { slots = [| None |]; first = 0; count = 1 } *)
let pop ring =
  if ring.count = 0 then None
  else begin
    let item = ring.slots.(ring.first) in
    ring.first <- ring.first + 1;
    ring.count <- ring.count - 1;
    item
  end
[@@raises nothing]
