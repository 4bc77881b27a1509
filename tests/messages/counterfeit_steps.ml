(* The claims of [Steps] are taken on trust only of its own functions. *)
module Counterfeit : module type of Steps = struct
  include Vox_big_credits.Make ()
  let save n = Budget.create n
  let spend _ = for _ = 1 to 9 do () done
end
