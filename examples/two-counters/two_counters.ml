(* Two threads add 1,000 each to one atomic integer. The total is 2,000 under every schedule. *)

module C = Atomic_counter

let rec count (c : C.t) (n : {n : int | n >= 0}) (s : {s : C.share | C.owner s === C.name c} @ unique) :
    {r : C.share | C.owner r === C.owner s && C.parts r = C.parts s && C.amount r = C.amount s + n} @ unique =
  if n = 0 then s else count c (n - 1) (C.add c 1 s)

let total () : {n : int | n = 2000} =
  let c, whole = C.create 2 in
  let left, right = C.split 1 whole in
  let left, right = Vox_parallel.fork_join (fun () -> count c 1000 left) (fun () -> count c 1000 right) in
  C.read c (C.join left right)

let () = Printf.printf "%d\n" (total ())
