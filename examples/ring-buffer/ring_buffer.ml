(* A queue of fixed capacity. Its type keeps every index inside the array, so nothing raises. *)

type 'a t = {
  slots : {a : 'a option array | Array.length a > 0};
  mutable first : {i : int | 0 <= i && i < Array.length slots};
  mutable count : {n : int | 0 <= n && n <= Array.length slots};
}

let capacity ring = Array.length ring.slots

let create (size : {n : int | 0 < n && n <= Sys.max_array_length}) : {ring : 'a t | capacity ring = size} =
  { slots = Array.make size None; first = 0; count = 0 }
[@@raises nothing]

(* Tells whether there was room. *)
let push ring item =
  ring.count < capacity ring
  && begin
    ring.slots.((ring.first + ring.count) mod capacity ring) <- Some item;
    ring.count <- ring.count + 1;
    true
  end
[@@raises nothing]

let pop ring =
  if ring.count = 0 then None
  else begin
    let item = ring.slots.(ring.first) in
    ring.slots.(ring.first) <- None;
    ring.first <- (ring.first + 1) mod capacity ring;
    ring.count <- ring.count - 1;
    item
  end
[@@raises nothing]

let () =
  let ring = create 2 in
  let offer word = Printf.printf "push %s: %b\n" word (push ring word) in
  let take () = Printf.printf "pop: %s\n" (Option.value (pop ring) ~default:"nothing") in
  List.iter offer ["red"; "green"; "blue"];
  take ();
  offer "blue";
  take ();
  take ();
  take ()
