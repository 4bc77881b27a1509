let tape = ref []
let set_tape cells = tape := cells
let run () = Vox_parallel.fork_join (fun () -> set_tape [1]) (fun () -> 2)
