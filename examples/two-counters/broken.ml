(* The same, with each increment made of a load and a store. The invariant is the one behind
   [Atomic_counter]. The report gives a schedule under which one thread undoes the other's work. *)

module G = Ghost_counter

module A = Verified_atomic.Holding (struct
  type resource = G.total
  type key = G.t
  let (holds @ total) (k : key) (n : int) (t : resource) = ghost_ (G.counter t === k && G.value t = n)
end)

(* expect: refuted *)
let total () : unit =
  let made = G.create 2 in
  let k = ghost_ (G.counter (borrow_ made.total)) in
  let a = A.create k 0 made.total in
  let rec count (n : int) (s : {s : G.share | G.owner s === k} @ unique ghost) : unit =
    if n > 0 then begin
      let seen = A.load a (ghost_ (fun _ _ -> true)) ()
          (ghost_ (fun _ inside _ -> { A.restored = inside; outgoing = () })) in
      let r = A.set a (seen.#value + 1) (ghost_ (fun s -> G.owner s === k)) s
          (ghost_ (fun _ inside outside -> let p = G.add 1 inside outside in { A.restored = p.total; outgoing = p.share })) in
      count (n - 1) r.#state
    end in
  let halves = G.split 1 made.share in
  let left = halves.left and right = halves.right in
  ignore (Vox_parallel.fork_join (fun () -> count 1000 left) (fun () -> count 1000 right))
