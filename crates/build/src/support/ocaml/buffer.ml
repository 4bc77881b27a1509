let add_substring b s position count =
  if position < 0 || count < 0 || position > Stdlib.String.length s - count then
    invalid_arg "Buffer.add_substring";
  add_substring b s position count

let add_subbytes b text position count =
  add_substring b (Stdlib.Bytes.unsafe_to_string text) position count
