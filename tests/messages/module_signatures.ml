module Missing : sig
  val size : int
end = struct end

module Other_value : sig
  val size : int
end = struct
  let size = "three"
end

module Other_type : sig
  type t = Red | Green
end = struct
  type t = Green | Red
end

module Other_exception : sig
  exception Full of int
end = struct
  exception Full of string
end

module Other_definition : sig
  let double (n : int) = n + n
end = struct
  let double (n : int) = 2 * n
end

module Broken_contract : sig
  val next : (n : int) -> {r : int | r <> n}
end = struct
  let next n = n * 2
end

module Not_total : sig
  val shout : string -> unit @@ total
end = struct
  let shout text = print_endline text
end

module Even : sig
  type t = private { half : int }
end = struct
  type t = { half : int }
end

let forged = { Even.half = 1 }
