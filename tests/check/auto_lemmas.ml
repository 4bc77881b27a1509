(* Where an automatic lemma applies, and where it does not. *)

let[@def] [@opaque] half (n : int) = n / 2

(* expect: unproved *)
let before (n : {n : int | n > 0}) : {r : int | r < n} = half n

module Laws = struct
  let half_shrinks (n : {n : int | n > 0}) : {u : unit | 0 <= half n && half n < n} = half_def n
  [@@auto]
end

let after (n : {n : int | n > 0}) : {r : int | r < n} = half n

(* expect: refuted with n = 0 *)
let outside_premise (n : int) : {r : int | r < n} = half n

let[@def] [@opaque] twice (n : int) = 2 * n

module Sealed : sig end = struct
  let twice_is_even (n : int) : {u : unit | twice n mod 2 = 0} = twice_def n [@@auto]
end

module type Wish = sig
  val twice_is_zero : (n : int) -> {u : unit | twice n = 0} [@@auto]
end

module Granted (W : Wish) = struct
  let zero (n : int) : {r : int | r = 0} = twice n
end

(* expect: unproved *)
let hidden (n : int) : {r : int | r mod 2 = 0} = twice n

(* expect: refuted *)
let not_granted (n : int) : {r : int | r = 0} = twice n

module Stack : sig
  type 'a t : immutable_data
  val push : 'a -> 'a t -> 'a t @@ total
  val top : 'a t -> 'a option @@ total
  val top_push : (x : 'a) -> (s : 'a t) -> {u : unit | top (push x s) === Some x} @@ total [@@auto]
end = struct
  type 'a t = 'a list
  let push x s = x :: s
  let top s = match s with [] -> None | x :: _ -> Some x
  let top_push x s = ()
end

let latest (s : int Stack.t) : {r : int option | r = Some 2} = Stack.top (Stack.push 2 (Stack.push 1 s))

let[@def] [@opaque] divides (a : int) (b : int) = a = b || a = 1

let divides_on (a : int) (b : int) (c : int) : {u : unit | divides a b && divides b c ==> divides a c} =
  divides_def a b; divides_def b c; divides_def a c
[@@auto]

let chain a b c (d : {d : int | divides a b && divides b c && divides c d}) = prove_ (divides a d)

(* A lemma about a type with no value says nothing of a term that merely has its sort. *)
type void = Void of {n : int | false}
let[@opaque] weight (v : void) = 0
let absurd (v : void) : {u : unit | weight v = 1 && weight v = 2} = match v with Void _ -> () [@@auto]

(* expect: refuted *)
let weighed (vs : void list) : {r : int | r = 1} = match vs with [] -> 0 | v :: _ -> weight v

(* A function is not run outside its domain for the sake of a lemma. *)
let[@opaque] keep (xs : 'a list) (f : 'a -> int) (n : int) = n
let keep_any (xs : 'a list) (f : 'a -> int) (n : int) (x : 'a) : {u : unit | keep (x :: xs) f n = keep (x :: xs) f n && f x = f x} = ()
[@@auto]

(* expect: refuted *)
let hundredths (xs : {n : int | n <> 0} list) (m : int) : {r : int | m <> 0} =
  keep xs (fun x -> 100 / x) 0 + keep (m :: xs) (fun x -> x) 0

(* expect: refuted *)
let wrong (n : int) : {u : unit | half n = 7} = () [@@auto]

(* expect: refuted *)
let from_wrong (n : int) : {r : int | r = 7} = half n

let[@def] [@opaque] same (n : int) = n

(* status: tested *)
let sampled : {n : int | n > 0} = assume_ 3
let same_is_same (n : int) : {u : unit | same n = n} = same_def n; prove_ (sampled > 0) [@@auto]
let inherits (n : int) : {r : int | r = n} = same n

let unaffected (n : {n : int | n > 0}) : {r : int | r >= 0} = half n

(* expect: R0335 *)
let loose (n : int) (m : int) : {u : unit | half n = half n || m > 0} = () [@@auto]

(* expect: R0334 *)
let no_claim (n : int) = half n [@@auto]

(* expect: R0334 *)
let local n = let inner (m : int) : {u : unit | half m = half m} = () [@@auto] in inner n

(* What a signature promises cannot come back through one of its own definitions. *)
(* expect: refuted *)
module type Circular = sig
  val promised : (n : int) -> {u : unit | twice n = 1} [@@auto]
  let derived (n : int) : {u : unit | twice n = 1} = ()
end

(* A functor's body rests on the argument's proof, although it never names it. *)
(* expect: refuted *)
module Broken = Granted (struct let twice_is_zero (n : int) = () end)

(* status: blocked *)
let through_functor (n : int) : {r : int | r = 0} = Broken.zero n

(* A parameter's lemmas are in force in a functor that is written for a signature. *)
module type Shrinking = sig
  val shrink : int -> int @@ total
  val shrinks : (n : {n : int | n > 0}) -> {u : unit | shrink n < n} @@ total [@@auto]
end

module Descent : sig
  module Make (S : Shrinking) : sig
    val below : (n : {n : int | n > 0}) -> {r : int | r < n}
    val below_any : (n : int) -> {r : int | r < n}
  end
end = struct
  module Make (S : Shrinking) = struct
    let below n = S.shrink n

(* expect: unproved *)
    let below_any n = S.shrink n
  end
end
