(** Mutable queues. Walks start at the oldest element. *)

exception Empty

include (struct
  type 'a link = { item : 'a; mutable next : 'a link option }
  type 'a t = { mutable oldest : 'a link option; mutable newest : 'a link option; mutable count : int }

  let create () = { oldest = None; newest = None; count = 0 }
  let clear q = q.oldest <- None; q.newest <- None; q.count <- 0
  let length q = q.count

  let attach q first last count =
    (match q.newest with None -> q.oldest <- first | Some link -> link.next <- first);
    q.newest <- last;
    q.count <- q.count + count

  let add item q = let link = Some { item; next = None } in attach q link link 1

  let transfer source target =
    if source.count > 0 then (attach target source.oldest source.newest source.count; clear source)

  let peek_opt q = match q.oldest with None -> None | Some link -> Some link.item

  let take_opt q =
    match q.oldest with
    | None -> None
    | Some { item; next } ->
      if q.count = 1 then clear q else (q.oldest <- next; q.count <- q.count - 1);
      Some item

  let fold f acc q =
    let rec from acc link = match link with None -> acc | Some { item; next } -> from (f acc item) next in
    from acc q.oldest

  let to_seq q =
    let rec from link () =
      match link with None -> Seq_node.Nil | Some { item; next } -> Seq_node.Cons (item, from next)
    in
    from q.oldest
end : sig
  type 'a t : mutable_data with 'a

  val create : unit -> 'a t
  val clear : 'a t -> unit
  val length : 'a t -> int
  val add : 'a -> 'a t -> unit

  (** Moves all of the first queue to the end of the second, in constant time. *)
  val transfer : 'a t -> 'a t -> unit

  val peek_opt : 'a t -> 'a option
  val take_opt : 'a t -> 'a option
  val fold : ('acc -> 'a -> 'acc) -> 'acc -> 'a t -> 'acc
  val to_seq : 'a t -> unit -> 'a Seq_node.t
end)

let is_empty q = length q = 0
let push x q = add x q
let peek q = match peek_opt q with Some x -> x | None -> raise Empty
let top q = peek q
let take q = match take_opt q with Some x -> x | None -> raise Empty
let pop q = take q
let drop q = ignore (take q)
let iter f q = fold (fun () x -> f x) () q
let add_seq q xs = Seq_node.iter (fun x -> add x q) xs
let of_seq xs = let q = create () in add_seq q xs; q
let copy q = let fresh = create () in iter (fun x -> add x fresh) q; fresh
