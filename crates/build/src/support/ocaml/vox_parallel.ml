let fork_join = Refrain_threads.fork_join
