let input_all channel =
  let all = Stdlib.Buffer.create 65536 in
  try while true do Stdlib.Buffer.add_channel all channel 65536 done; ""
  with End_of_file -> Stdlib.Buffer.contents all
