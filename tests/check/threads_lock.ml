(* A spin lock that guards a cell and a ghost counter, so that the cell's final value is a theorem. *)
module P = Ghost_pref
module H = P.Heap
module G = Ghost_counter

type goods = (int P.token, G.total) Verified_atomic.pair
type names = { cell : int P.t @@ ghost; name : G.t @@ ghost }
type held = { share : G.share @@ ghost }

let (sound @ total) (k : names) (g : goods) =
  ghost_ (G.counter g.second === k.name && H.at (P.own g.first) k.cell === Some (G.value g.second))

module Lock = Verified_atomic.Holding (struct
  type resource = goods
  type key = names
  let (holds @ total) (k : key) (flag : int) (g : goods) = ghost_ (flag <> 0 || sound k g)
end)

let rec acquire (a : Lock.t) : {g : goods | sound (Lock.key a) g} @ unique ghost =
  let r = Lock.exchange a 1 (ghost_ (fun old g -> old <> 0 || sound (Lock.key a) g)) ()
      (ghost_ (fun _ inside _ -> { Lock.restored = { first = P.empty (); second = G.empty () }; outgoing = inside })) in
  if r.#value = 0 then r.#state else acquire a

let release (a : Lock.t) (g : {g : goods | sound (Lock.key a) g} @ unique ghost) : unit =
  (Lock.set a 0 (ghost_ (fun _ -> true)) g (ghost_ (fun _ _ outside -> { Lock.restored = outside; outgoing = () }))).#value

let bump (a : Lock.t) (p : {p : int P.t | p === (Lock.key a).cell})
    (s : {s : G.share | G.owner s === (Lock.key a).name} @ unique ghost) :
    {r : held | G.owner r.share === G.owner s && G.parts r.share = G.parts s && G.amount r.share = G.amount s + 1} @ unique =
  let g = Verified_atomic.unpack (acquire a) in
  let n = P.read p (borrow_ g.first) in
  let token = P.write p (n + 1) g.first in
  let added = G.add 1 g.second s in
  release a { first = token; second = added.total };
  { share = added.share }

let twice () : {n : int | n = 2} =
  let c = P.alloc 0 (P.empty ()) and made = G.create 2 in
  let p = c.value and name = ghost_ (G.counter (borrow_ made.total)) in
  let a = Lock.create { cell = p; name } 0 { first = c.state; second = made.total } in
  let halves = G.split 1 made.share in
  let left = halves.left and right = halves.right in
  let left, right = Vox_parallel.fork_join (fun () -> bump a p left) (fun () -> bump a p right) in
  let g = Verified_atomic.unpack (acquire a) in
  let _ = G.agree g.second (G.join left.share right.share) in
  P.read p (borrow_ g.first)

(* expect: refuted|unproved *)
let forgets_the_counter (a : Lock.t) (p : {p : int P.t | p === (Lock.key a).cell}) : unit =
  let g = Verified_atomic.unpack (acquire a) in
  let n = P.read p (borrow_ g.first) in
  release a { first = P.write p (n + 1) g.first; second = g.second }
