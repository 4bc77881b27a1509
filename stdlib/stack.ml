(** Mutable stacks. Walks start at the top. *)

exception Empty

include (struct
  type 'a t = { mutable items : 'a list; mutable count : int }

  let create () = { items = []; count = 0 }
  let copy s = { s with count = s.count }
  let clear s = s.items <- []; s.count <- 0
  let length s = s.count
  let push x s = s.items <- x :: s.items; s.count <- s.count + 1
  let top_opt s = match s.items with [] -> None | x :: _ -> Some x

  let pop_opt s =
    match s.items with [] -> None | x :: rest -> s.items <- rest; s.count <- s.count - 1; Some x

  let fold f acc s = List.fold_left f acc s.items
  let to_seq s = List.to_seq s.items
end : sig
  type 'a t : mutable_data with 'a

  val create : unit -> 'a t
  val copy : 'a t -> 'a t
  val clear : 'a t -> unit
  val length : 'a t -> int
  val push : 'a -> 'a t -> unit
  val top_opt : 'a t -> 'a option
  val pop_opt : 'a t -> 'a option
  val fold : ('acc -> 'a -> 'acc) -> 'acc -> 'a t -> 'acc

  (** Later changes do not show in it. *)
  val to_seq : 'a t -> unit -> 'a Seq_node.t
end)

let is_empty s = length s = 0
let top s = match top_opt s with Some x -> x | None -> raise Empty
let pop s = match pop_opt s with Some x -> x | None -> raise Empty
let drop s = ignore (pop s)
let iter f s = fold (fun () x -> f x) () s
let add_seq s xs = Seq_node.iter (fun x -> push x s) xs
let of_seq xs = let s = create () in add_seq s xs; s
