module P = Ghost_pref
module Slot = Unique_cell.Slot
module Counter = Ghost_counter
module Choice = Ghost_agreement

type name = { cell : bool P.t; counter : Counter.t; choice : Choice.t }
type ('a, 'b) pair = ('a, 'b) Verified_atomic.pair = { first : 'a @@ ghost; second : 'b @@ ghost }

let shows full (k : name) (t : Slot.token) = ghost_ (P.Heap.at (P.own t) k.cell === Some full)

let has_added n (k : name) (s : Counter.share) =
  ghost_ (Counter.(owner s === k.counter && size k.counter = 2 && parts s = 1 && amount s = n))

(* The flag counts the ends that have been used. At 1, it holds the right to empty the slot. *)
module Flag = Verified_atomic.Holding (struct
  type resource = (Slot.token, Counter.total) pair
  type key = name
  let (holds @ total) (k : key) (flag : int) (g : resource) =
    ghost_ (Counter.counter g.second === k.counter && Counter.value g.second = flag
            && (flag = 1 ==> shows true k g.first))
end)

(* The message travels with one copy of the choice of it, and the sender keeps the other. *)
type 'a letter = { value : 'a; copy : {c : 'a Choice.copy | Choice.value c === value} @@ ghost }

type 'a receiver = {
  name : name @@ ghost global;
  flag : {f : Flag.t | Flag.key f === name} @@ global;
  slot : {s : {l : 'a letter | Choice.subject l.copy === name.choice} Slot.t
         | Slot.location s === name.cell} @@ global;
  share : {s : Counter.share | has_added 0 name s} @@ ghost;
}

(* A sender has what a receiver has, and the rights to fill the slot and to choose. *)
type 'a sender = {
  port : 'a receiver;
  token : {t : Slot.token | shows false port.name t} @@ ghost;
  blank : {b : Choice.blank | Choice.name b === port.name.choice} @@ ghost;
}

type 'a receipt = {
  channel : name @@ ghost global;
  kept : {c : 'a Choice.copy | Choice.subject c === channel.choice} @@ ghost;
  spent : {s : Counter.share | has_added 1 channel s} @@ ghost;
}

let sends_on s = ghost_ s.port.name
let receives_on e = ghost_ e.name
let channel r = ghost_ r.channel
let message r = ghost_ (Choice.value r.kept)

let create () =
  let blank = Choice.create () and count = Counter.create 2 in
  let choice = ghost_ (Choice.name (borrow_ blank)) in
  let made : {l : 'a letter | Choice.subject l.copy === choice} Slot.t Slot.step =
    Slot.empty () (P.empty ()) in
  let slot = made.value in
  let counter = ghost_ (Counter.counter (borrow_ count.total)) in
  let name = ghost_ { cell = Slot.location slot; counter; choice } in
  let flag = Flag.create name 0 { first = P.empty (); second = count.total } in
  let shares = Counter.split 1 count.share in
  ({ port = { name; flag; slot; share = shares.left }; token = made.state; blank },
   { name; flag; slot; share = shares.right })

let send { port = { name; flag; slot; share }; token; blank } value =
  let copies = Choice.choose blank (borrow_ value) in
  let brought = { first = Slot.put slot { value; copy = copies.left } token; second = share } in
  let post = ghost_ (fun (_ : int) s -> has_added 1 name s) in
  let r = Flag.fetch_and_add flag 1 post brought (ghost_ (fun _ inside outside ->
    let p = Counter.add 1 inside.second outside.second in
    { restored = { first = outside.first; second = p.total }; outgoing = p.share })) in
  { channel = name; kept = copies.right; spent = r.#state }

let rec receive { name; flag; slot; share } =
  let post = ghost_ (fun won g ->
    has_added (Bool.to_int won) name g.second && (won ==> shows true name g.first)) in
  let r = Flag.compare_and_set flag 1 2 post share (ghost_ (fun before inside share ->
    let p = Counter.add (Bool.to_int (before = 1)) inside.second share in
    { restored = { first = P.empty (); second = p.total };
      outgoing = { first = inside.first; second = p.share } })) in
  let got = Verified_atomic.unpack r.#state in
  if r.#value then
    let { value; copy } = (Slot.take slot got.first).value in
    (value, { channel = name; kept = copy; spent = got.second })
  else receive { name; flag; slot; share = got.second }

let agree a b = ignore (Choice.agree a.kept b.kept)

(* Both shares are here, and they have added 1, so that is what the flag holds. *)
let collect receipt { name; flag; slot; share } =
  let both = Counter.join receipt.spent share in
  let post = ghost_ (fun (_ : int) t -> shows true name t) in
  let r = Flag.fetch_and_add flag 1 post both (ghost_ (fun _ inside both ->
    let p = Counter.agree inside.second both in
    let p = Counter.add 1 p.total p.share in
    { restored = { first = P.empty (); second = p.total }; outgoing = inside.first })) in
  let { value; copy } = (Slot.take slot r.#state).value in
  let _ = Choice.agree receipt.kept copy in
  value
