(** Channels that carry one value, of any type, from one thread to another.

    Using an end consumes it, and gives a receipt, which records the message for proofs. *)

type ('a : value mod portable contended) sender : value mod portable contended
type ('a : value mod portable contended) receiver : value mod portable contended
type ('a : value mod portable contended) receipt : value mod portable contended

(** Tells one channel from another. *)
type name : immutable_data

val sends_on : 'a sender @ local immutable -> name @ ghost @@ total
val receives_on : 'a receiver @ local immutable -> name @ ghost @@ total
val channel : 'a receipt @ local immutable -> name @ ghost @@ total
val message : 'a receipt @ local immutable -> 'a @ ghost immutable @@ total

val create : unit ->
  {p : 'a sender * 'a receiver | sends_on (fst p) === receives_on (snd p)} @ unique @@ portable
[@@terminates] [@@raises nothing]

val send : (s : 'a sender) @ unique -> (v : 'a) @ unique ->
  {r : 'a receipt | channel r === sends_on s && message r === v} @ unique @@ portable
[@@terminates] [@@raises nothing]

(** Waits for the message. *)
val receive : (e : 'a receiver) @ unique ->
  {p : 'a * 'a receipt | let v, r = p in channel r === receives_on e && message r === v}
  @ unique @@ portable
[@@raises nothing]

(** What is received is what was sent. *)
val agree : (a : 'a receipt) @ unique ->
  (b : {b : 'a receipt | channel b === channel a}) @ unique ->
  {u : unit | message a === message b} @@ total

(** A message that has been sent is there: it is received with no waiting. *)
val collect : (r : 'a receipt) @ unique ->
  (e : {e : 'a receiver | receives_on e === channel r}) @ unique ->
  {v : 'a | v === message r} @ unique @@ portable
[@@terminates] [@@raises nothing]
