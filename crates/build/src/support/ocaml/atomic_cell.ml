type t = Refrain_threads.atomic
