//! `refrain run --monitor`.

use crate::{Ran, project};

fn monitored(source: &str, input: &str) -> Ran {
    project(&[("a.ml", source)]).feed("run --monitor a.ml", input)
}

#[test]
fn a_broken_contract_cannot_be_caught() {
    let source = "let pred (n : int) : {r : int | r >= 0} = n - 1
      let () = at_exit (fun () -> print_string \" bye\"); print_string \"got \"
      let () = try print_int (pred (read_int ())) with _ -> exit 0";
    let expected = Ran { status: 0, stdout: "got 4 bye".into(), stderr: "".into() };
    assert_eq!(monitored(source, "5\n"), expected);
    let Ran { status, stdout, stderr } = monitored(source, "0\n");
    assert_eq!((status, &*stdout), (1, "got "));
    assert!(
        stderr.contains("`pred` does not meet its specification") && stderr.contains("gives -1")
    );
}

#[test]
fn a_program_with_a_type_error_does_not_start() {
    let ran = monitored("let () = print_int 1\nlet x = 1 + true\n", "");
    assert_eq!((ran.status, &*ran.stdout), (1, ""));
}

#[test]
fn writes_to_a_cell_are_checked() {
    let source = "let cell : {n : int | n > 0} ref = ref 1\nlet () = cell := read_int ()";
    assert_eq!([monitored(source, "2").status, monitored(source, "0").status], [0, 1]);
}

#[test]
fn a_long_loop_still_has_its_outer_result_and_its_arguments_checked() {
    let source = "let rec go (f : {n : int | n > 0} -> int) (n : {n : int | n >= 0}) step : {r : int | r > 0} =
        if n = 0 then read_int () else (ignore (f n); go f (n - step) step)
      let () = print_int (go (fun n -> n) 300_000 (read_int ()))";
    assert_eq!(monitored(source, "1\n7\n").stdout, "7");
    assert!(monitored(source, "1\n0\n").stderr.contains("does not meet its specification"));
    assert!(monitored(source, "7\n").stderr.contains("breaks the precondition of `go`"));
}
