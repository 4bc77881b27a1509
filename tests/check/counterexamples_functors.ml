module type Step = sig
  val next : (n : int) -> {r : int | r <> n} @@ total
end

module Applied (S : Step) = struct
  let moves (n : int) : {r : int | r <> n} = S.next n

(* expect: refuted with n = 0 *)
  let moves_twice (n : int) : {r : int | r <> n} = S.next (S.next n)

  (* This is false of some argument, but not of the one below. *)

(* expect: unproved *)
  let stays_near (n : int) : {r : int | r lxor n = 1} = S.next n
end

module Toggle = Applied (struct let next n = n lxor 1 end)

module Unapplied (S : Step) = struct
(* expect: unproved *)
  let moves_twice (n : int) : {r : int | r <> n} = S.next (S.next n)
end
