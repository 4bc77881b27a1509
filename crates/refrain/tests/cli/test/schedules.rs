//! A failure that needs a certain schedule is saved with it.

use std::fs;

use crate::project;

/// Fails only if the second thread has made exactly 40 of its additions when the first one looks.
const RARE: &str = "module C = Atomic_counter
let rec add c n (s : {s : C.share | C.owner s === C.name c} @ unique) : unit =
  if n > 0 then add c (n - 1) (C.add c 1 s)
let watch (_ : int) : {u : unit | true} =
  let c, whole = C.create 1 in
  let look () = let seen = C.peek c in ignore (assume_ seen : {n : int | n <> 40}) in
  ignore (Vox_parallel.fork_join (fun () -> add c 500 whole) look)
";

#[test]
fn a_failing_schedule_is_shrunk_and_saved() {
    let project = project(&[("a.ml", RARE.replace("<> 40", "<> 2"))]);
    let ran = project.refrain("test a.ml --cases 1");
    assert!(ran.stdout.contains("thread 2 reads 2 on line 6"), "{ran:?}");
    let saved = fs::read_to_string(project.0.path().join("refrain-failures.txt")).unwrap();
    assert!(saved.ends_with("A.watch: watch 0 (* switches at 3 *)\n"), "{saved}");
}

#[test]
fn a_saved_schedule_is_replayed() {
    for (switches, status) in [("41", 1), ("42", 0)] {
        let saved = format!("version 1\nA.watch: watch 0 (* switches at {switches} *)\n");
        let project = project(&[("a.ml", RARE), ("refrain-failures.txt", &saved)]);
        assert_eq!(project.refrain("test a.ml --cases 1").status, status);
    }
}
