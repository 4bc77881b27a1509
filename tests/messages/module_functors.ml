module type Step = sig
  val step : {n : int | n > 0}
end

module Walk (S : Step) = struct
  let stride = S.step
end

module Fresh () = struct end
module Still = struct let step = 0 end

let unapplied = Walk.stride

module Not_a_functor = Still (Still)
module Not_generative = Fresh (Still)
module Broken_law = Walk (Still)
module Other_form : Step = Walk
module Misspelt = Wakl (Still)

let seen = ref []

type event = Started

let () = seen := [ Started ]
