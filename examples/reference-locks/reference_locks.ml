module G = Ghost_counter
module P = Ghost_pref
module Slot = Unique_cell.Slot

module Lock (I : Invariant) = struct
  type name = { cell : bool P.t; counter : G.t }
  type goods = (Slot.token, G.total) Verified_atomic.pair

  let shows full cell (t : Slot.token) = ghost_ (P.Heap.at (P.own t) cell === Some full)

  (* The flag counts the holders. At 0, it holds the right to empty the slot. *)
  module Flag = Verified_atomic.Holding (struct
    type resource = goods
    type key = name
    let (holds @ total) (k : key) (flag : int) (g : goods) =
      ghost_ (G.counter g.second === k.counter && G.value g.second = flag
              && (flag = 0 ==> shows true k.cell g.first))
  end)

  type t = {
    key : I.key @@ ghost global;
    slot : {v : I.t | I.holds key v} Slot.t @@ global;
    flag : {f : Flag.t | (Flag.key f).cell === Slot.location slot} @@ global;
  }

  type guard = {
    lock : t @@ ghost global;
    token : {t : Slot.token | shows false (Slot.location lock.slot) t} @@ ghost;
  }

  let key l = ghost_ l.key
  let guards g = ghost_ g.lock
  let users l = ghost_ (Flag.key l.flag).counter

  let create key n v =
    let made : {v : I.t | I.holds key v} Slot.t Slot.step = Slot.empty () (P.empty ()) in
    let slot = made.value and count = G.create n in
    let name = ghost_ { cell = Slot.location slot; counter = G.counter (borrow_ count.total) } in
    let flag = Flag.create name 0 { first = Slot.put slot v made.state; second = count.total } in
    { value = { key; slot; flag }; share = count.share }

  let try_acquire l s =
    let parts = ghost_ (G.parts (borrow_ s)) in
    let post = ghost_ (fun won (g : (_, _) Verified_atomic.pair) ->
      is_share l parts (Bool.to_int won) g.second
      && if won then shows true (Slot.location l.slot) g.first else parts <> G.size (users l)) in
    let r = Flag.compare_and_set l.flag 0 1 post s (ghost_ (fun before inside share ->
      let total = inside.second in
      let p = if parts = G.size (users l) then G.agree total share else { total; share } in
      let p = G.add (Bool.to_int (before = 0)) p.total p.share in
      { restored = { first = P.empty (); second = p.total };
        outgoing = { first = inside.first; second = p.share } })) in
    let got = Verified_atomic.unpack r.#state in
    if r.#value then
      let taken = Slot.take l.slot got.first in
      { value = Some (taken.value, { lock = l; token = taken.state }); share = got.second }
    else { value = None; share = got.second }

  let release l g v s =
    let post = ghost_ (let parts = G.parts (borrow_ s) in fun _ s -> is_share l parts 0 s) in
    let brought = { Verified_atomic.first = Slot.put l.slot v g.token; second = s } in
    let r = Flag.fetch_and_add l.flag (-1) post brought (ghost_ (fun _ inside outside ->
      let p = G.add (-1) inside.second outside.second in
      { restored = { first = outside.first; second = p.total }; outgoing = p.share })) in
    r.#state
end

module Counter = struct
  (* The lock keeps the number equal to the total of what the shares have added. *)
  type count = { number : int; total : G.total @@ ghost }

  module L = Lock (struct
    type t = count
    type key = G.t
    let holds key c = ghost_ (G.counter c.total === key && G.value c.total = c.number)
  end)

  type name = G.t * G.t

  type share = {
    lock : {l : L.t | G.size (L.key l) = G.size (L.users l)} @@ global;
    added : {s : G.share | G.owner s === L.key lock} @@ ghost;
    access : {s : G.share | L.is_share lock (G.parts added) 0 s} @@ ghost;
  }

  let name s = ghost_ (L.key s.lock, L.users s.lock)
  let size c = ghost_ (G.size (fst c))
  let parts s = ghost_ (G.parts s.added)
  let amount s = ghost_ (G.amount s.added)

  let create number n =
    let zero = G.create n in
    let { G.total; share } = G.add number zero.total zero.share in
    let key = ghost_ (G.counter (borrow_ total)) in
    let made = L.create key n { number; total } in
    { lock = made.value; added = share; access = made.share }

  let split n { lock; added; access } =
    let added = G.split n added and access = G.split n access in
    ({ lock; added = added.left; access = access.left },
     { lock; added = added.right; access = access.right })

  let join a b =
    { lock = a.lock; added = G.join a.added b.added; access = G.join a.access b.access }

  let rec increment { lock; added; access } =
    match L.try_acquire lock access with
    | { value = None; share } -> increment { lock; added; access = share }
    | { value = Some (count, guard); share } ->
      let { G.total; share = added } = G.add 1 count.total added in
      { lock; added; access = L.release lock guard { number = count.number + 1; total } share }

  let read { lock; added; access } =
    let count, _ = Option.get (L.try_acquire lock access).value in
    let _ = G.agree count.total added in
    count.number
end
