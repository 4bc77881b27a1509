//! Real runs: erasure, the ways to end, and depth.

use refrain_eval::{Host, apply_primitive, run};
use refrain_ir::{BigintOp, Constant, IntOp, MAX_INT, MIN_INT, Primitive};

use crate::fixture;

/// The status, the output and the errors.
fn execute(text: &str, input: &str) -> (i32, String, String) {
    let it = fixture(text);
    let (mut stdin, mut stdout, mut stderr) = (input.as_bytes(), Vec::new(), Vec::new());
    let argv = vec!["main".into(), "first".into()];
    let host =
        Host { stdin: &mut stdin, stdout: &mut stdout, stderr: &mut stderr, argv, sandbox: None };
    let status = run(&it.program, &it.sources, host);
    (status, String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[track_caller]
fn prints(text: &str, output: &str) {
    assert_eq!(execute(text, ""), (0, output.into(), String::new()));
}

#[track_caller]
fn dies(text: &str, message: &str) {
    assert_eq!(execute(text, ""), (2, String::new(), format!("Fatal error: {message}\n")));
}

#[test]
fn ghost_code_is_erased_but_real_arguments_run() {
    prints(
        "type t = { real : int; model : int @@ ghost }
         let rec spin n : int = spin n
         let make real model = { real; model }
         let () =
           let _ = ghost_ (spin 0) in
           prove_ (spin 0 = 0);
           let a = { real = 1; model = (print_string \"ran \"; 2) } in
           print_string (string_of_bool (a = make 1 3))",
        "ran true",
    );
}

#[test]
fn a_program_sees_its_input_and_arguments() {
    let text = "let () =
                  print_char (input_char stdin);
                  print_int (read_int ());
                  prerr_string (read_line ());
                  try ignore (read_line ()) with End_of_file -> print_string Sys.argv.(1); exit 259";
    assert_eq!(execute(text, "x12\nlast"), (3, "x12first".into(), "last".into()));
}

#[test]
fn exit_is_no_exception() {
    assert_eq!(execute("let () = try exit 4 with _ -> ()", "").0, 4);
}

#[test]
fn an_uncaught_exception_is_worded_as_in_ocaml() {
    dies("let () = raise Not_found", "exception Not_found");
    dies("let () = raise Exit", "exception Stdlib.Exit");
    dies("let () = failwith \"why\"", "exception Failure(\"why\")");
    dies("let () =\n  assert (1 > 2)", "exception Assert_failure(\"main.ml\", 2, 2)");
    dies("let () = let exception E of int in raise (E 1)", "exception E(1)");
    dies(
        "exception E of int * bool * int list * int option let () = raise (E (-1, true, [1], None))",
        "exception Main.E(-1, 1, _, 0)",
    );
}

#[test]
fn a_failed_assumption_names_the_predicate_and_its_values() {
    dies(
        "let within hi xs : {n : int | 0 <= n && n < hi} list =\n  assume_ xs\nlet _ = within 5 [1; 7]",
        "exception Assert_failure(\"main.ml\", 2, 2)\n\
         The `assume_` at main.ml:2:3 failed: `n < hi` (at main.ml:1:41) is false\n  \
         with n = 7 and hi = 5",
    );
}

#[test]
fn an_assumption_runs_no_predicate_of_a_field() {
    prints(
        "type 'a t = { model : int @@ ghost; count : {c : int | c = model}; item : 'a }
         let positive x : {n : int | n > 0} t = assume_ x
         let attempt item =
           try print_int (positive { model = ghost_ 1; count = 1; item }).item
           with Assert_failure _ -> print_string \" refused\"
         let () = attempt 5; attempt 0",
        "5 refused",
    );
}

#[test]
fn an_assumption_cannot_compare_functions_or_ghost_fields() {
    let same = "type t = { model : int @@ ghost } let same a b : {r : 'a | r === b} = assume_ a";
    prints(&format!("{same} let _ = same succ succ, same [1] [1]"), "");
    let refused = |what| format!("exception Invalid_argument(\"compare: {what}\")");
    dies(&format!("{same} let _ = same succ pred"), &refused("functional value"));
    dies(&format!("{same} let _ = same {{ model = 1 }} {{ model = 2 }}"), &refused("ghost field"));
}

#[test]
fn running_out_of_memory_is_fatal() {
    dies("let () = try ignore (Iarray.make (1 lsl 59) 0) with _ -> ()", "out of memory");
}

#[test]
fn deep_data_is_built_compared_and_freed_without_recursion() {
    prints(
        "type left = Root | Left of left * int
         let rec left n = if n = 0 then Root else Left (left (n - 1), n)
         let rec chain n k = if n = 0 then k else chain (n - 1) (fun x -> k (x + 1))
         let n = 200_000
         let () = Printf.printf \"%b %d %d\" (left n = left n) (List.length (List.init n succ)) (chain n succ 0)",
        "true 200000 200001",
    );
}

#[test]
fn a_stack_overflow_can_be_caught() {
    // Wide frames fill the stack in few calls.
    let zeros = "0, ".repeat(2000);
    prints(
        &format!(
            "let rec dive n = if n < 0 then 0 else let _ = (dive n, {}0) in 0
             let () = try print_int (dive 0) with Stack_overflow -> print_string \"overflow\"",
            zeros.replace('0', "n + n")
        ),
        "overflow",
    );
}

#[test]
fn primitives_have_their_stated_domains() {
    let int = |op, a, b| apply_primitive(Primitive::Int(op), &[a, b].map(Constant::Int));
    assert_eq!(int(IntOp::Add, MAX_INT, 1), Some(Constant::Int(MIN_INT)));
    assert_eq!(int(IntOp::Div, 1, 0), None);
    assert_eq!(int(IntOp::ShiftLeft, 1, 63), Some(Constant::Int(0)));
    assert_eq!(int(IntOp::ShiftRight, 1, 64), None);

    let big = |n: i64| Constant::Bigint(n.into());
    let bigint = |op, a, b| apply_primitive(Primitive::Bigint(op), &[a, b].map(big));
    assert_eq!(bigint(BigintOp::Div, -7, 2), Some(big(-4)));
    assert_eq!(bigint(BigintOp::Modulo, -7, -2), Some(big(1)));
    assert_eq!(bigint(BigintOp::Div, 7, 0), Some(big(0)));
    assert_eq!(bigint(BigintOp::Modulo, 7, 0), Some(big(7)));
}

#[test]
fn a_path_computes_what_the_lemmas_of_its_types_rest_on() {
    let program = |attribute: &str| {
        format!(
            "module F (X : sig end) = struct
               let absurd : {{u : unit | false}} = failwith \"computed\"
               let stuck (n : int) : {{u : unit | succ n = n}} = absurd {attribute}
               type t = int
             end
             module Nothing = struct end
             let zero : F(Nothing).t = 0"
        )
    };
    dies(&program("[@@auto]"), "exception Failure(\"computed\")");
    prints(&program(""), "");
}

#[test]
fn a_path_computes_an_argument_that_another_path_leads_to() {
    let program = "module Nothing = struct end
         module Limits (X : sig end) = struct module Small = struct let most = 3 end end
         module Reader (X : sig val most : int end) = struct
           module type S = sig let most () = X.most end
         end
         module Small : Reader(Limits(Nothing).Small).S = struct end
         let () = print_int (Small.most ())";
    prints(program, "3");
}
