(* Threads can share a map or a set just when they can share what it holds. *)
module Table = Map.Make (Int)
module Names = Set.Make (String)
module Cells = Set.Make (struct type t = int ref let compare a b = compare !a !b end)

let both f g = let a, b = Vox_parallel.fork_join f g in a + b

let shares (m : int Table.t) (s : Names.t) =
  both (fun () -> Table.find 1 m) (fun () -> Names.cardinal (Names.add "a" s))

(* expect: mode *)
let mutable_values (m : int ref Table.t) = both (fun () -> incr (Table.find 1 m); 0) (fun () -> 0)

(* expect: mode *)
let mutable_keys (s : Cells.t) = both (fun () -> incr (Cells.choose s); 0) (fun () -> 0)

(* expect: mode *)
let in_a_table (h : (int, int) Hashtbl.t) = both (fun () -> Hashtbl.length h) (fun () -> 0)

module Over (Key : Set.OrderedType) = struct
  module Keys = Set.Make (Key)
  let skip (_ : Keys.t @ uncontended) = 0

(* expect: mode *)
  let unknown_keys (s : Keys.t) = both (fun () -> skip s) (fun () -> 0)
end

let take_names (_ : Names.t @ uncontended) = 0
let known_keys (s : Names.t) = both (fun () -> take_names s) (fun () -> 0)

module Like (Other : module type of Names) = struct
  let skip (_ : Other.t @ uncontended) = 0

(* expect: mode *)
  let another_implementation (s : Other.t) = both (fun () -> skip s) (fun () -> 0)
end
