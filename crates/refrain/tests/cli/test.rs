//! `refrain test`: which specifications are run, and what is said of each.

mod monitor;
mod saved;
mod schedules;

use serde_json::{Value, json};

use crate::{PROVED, Project, REFUTED, column, project};

const FALSE: &str = "let halve (n : int) : {r : int | r + r = n} = assume_ (n / 2)\n";
const TRUE: &str = "let halve (n : int) : {r : int | r + r + n mod 2 = n} = assume_ (n / 2)\n";

impl Project {
    fn tested(&self, args: &str) -> Value {
        let ran = self.refrain(&format!("test --json --cases 200 {args}"));
        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(ran.status, i32::from(report["ok"] != true), "{ran:?}");
        report
    }
}

fn tested(source: &str, args: &str) -> Value {
    project(&[("a.ml", source)]).tested(args)
}

fn outcomes(report: &Value) -> Vec<&Value> {
    column(&report["properties"], "outcome")
}

fn codes(report: &Value) -> Vec<&Value> {
    column(&report["diagnostics"], "code")
}

#[test]
fn a_false_assumption_is_refuted_and_a_true_one_passes() {
    let report = tested(FALSE, "");
    assert_eq!(report["diagnostics"][0]["kind"], "refuted");
    assert_eq!(report["diagnostics"][0]["counterexample"], json!({"n": "1"}));
    assert_eq!(report["definitions"][0]["status"], "refuted");
    let report = tested(TRUE, "");
    assert_eq!((&report["ok"], &report["properties"][0]["cases"]), (&json!(true), &json!(200)));
}

#[test]
fn a_missing_proof_is_no_error_but_a_type_error_is() {
    let source =
        "let text (n : int) : {r : string | String.length r > 0} = Printf.sprintf \"%d\" n";
    let report = tested(source, "");
    assert_eq!(report["definitions"][0]["status"], "unproved");
    assert_eq!(report["ok"], true);
    assert_eq!(outcomes(&report), ["passed"]);
    for source in ["let x = 1 + true\n", "let x = (\n", REFUTED] {
        let project = project(&[("a.ml", source)]);
        assert_eq!(project.tested("")["diagnostics"], project.json("")["diagnostics"]);
    }
}

#[test]
fn flags_choose_the_properties() {
    let project = project(&[("a.ml", format!("{PROVED}{FALSE}"))]);
    let names = |args| json!(column(&project.tested(args)["properties"], "name"));
    assert_eq!(names(""), json!(["halve"]));
    assert_eq!(names("--all"), json!(["above", "halve"]));
    assert_eq!(names("--all --only A.ab"), json!(["above"]));
    assert_eq!(project.refrain("test --only nothing").status, 2);
    assert_eq!(project.refrain("test --cases 0").status, 2);
}

#[test]
fn a_property_with_no_valid_case_fails() {
    let report = tested("let f (n : {n : int | n < n}) : {r : int | r > 0} = assume_ n", "");
    assert_eq!(outcomes(&report), ["no_valid_case"]);
    assert_eq!(report["ok"], false);
}

#[test]
fn a_run_that_does_not_end_refutes_nothing() {
    let source = "let rec f (n : int) : {r : int | r = 0} = if n = 3 then f n else assume_ 0";
    let project = project(&[("a.ml", source)]);
    let report = project.tested("--steps 500");
    assert_eq!((&report["ok"], &report["properties"][0]["cut_off"]), (&json!(true), &json!(1)));
    assert!(project.refrain("test --steps 500").stdout.contains("Cut off after 500 steps: f 3"));
    let always = tested(&source.replace("n = 3", "n = n"), "--steps 500");
    assert_eq!(outcomes(&always), ["no_valid_case"]);
}

#[test]
fn large_numbers_are_avoided_once_they_have_cut_runs_off() {
    let source = "let rec down (n : int) = if n <= 0 then 0 else down (n - 1)
        let f (ns : int list) : {r : int list | r = List.map down ns} = assume_ (List.map down ns)";
    let report = tested(source, "--steps 50000");
    assert_eq!(report["properties"][0]["cases"], 200);
    assert_eq!(report["properties"][0]["cut_off"], 10);
}

#[test]
fn tested_code_cannot_reach_the_world() {
    let deeds = [
        "ignore (read_line ())",
        "close_out (open_out \"made\")",
        "Sys.remove \"a.ml\"",
        "ignore (Sys.getenv_opt \"HOME\")",
        "print_string \"noise\"; if n > 0 then exit 9",
    ];
    let define = |(at, deed)| format!("let f{at} n : {{r : int | r = n}} = {deed}; assume_ n\n");
    let source: String = deeds.iter().enumerate().map(define).collect();
    let project = project(&[("a.ml", source)]);
    let report = project.tested("");
    assert_eq!(outcomes(&report), ["not_run", "not_run", "not_run", "not_run", "passed"]);
    assert_eq!(report["properties"][0]["reason"], "it needs input, files or the environment");
    assert!(project.0.path().join("a.ml").exists() && !project.0.path().join("made").exists());
}

#[test]
fn a_fault_is_reported_once_and_where_it_is() {
    let report = tested(&format!("{FALSE}let g n : {{r : int | r + r = n}} = halve n\n"), "");
    assert_eq!(column(&report["diagnostics"], "definition"), ["halve"]);
    assert_eq!(outcomes(&report), ["failed", "failed"]);
}

#[test]
fn interfaces_and_functors_are_tested_and_their_failures_replayed() {
    let interface = "type t\nval empty : t\nval push : int -> t -> t\nval size : (s : t) -> {n : int | n < 2}\n";
    let code = "type t = int list\nlet empty = []\nlet push x s = x :: s\nlet size s = assume_ (List.length s)\n";
    let functor = "module Make (O : sig type t val compare : t -> t -> int end) = struct
      let order (a : O.t) (b : O.t) : {r : int | r <= 0} = assume_ (O.compare a b)\nend\n";
    let project = project(&[("pile.mli", interface), ("pile.ml", code), ("sort.ml", functor)]);
    let first = project.tested("");
    assert_eq!(column(&first["diagnostics"], "file"), ["pile.ml", "sort.ml"]);
    assert_eq!(first["diagnostics"][0]["counterexample"], json!({"s": "push 0 (push 0 empty)"}));
    let again = project.tested("");
    assert_eq!(column(&again["properties"], "saved"), [1, 1]);
    assert_eq!(column(&again["definitions"], "status"), column(&first["definitions"], "status"));
}

#[test]
fn the_report_depends_on_the_seed_and_not_on_the_threads() {
    let source = "let f (xs : int list) : {u : unit | List.length xs < 9} = assume_ ()\n";
    let project = project(&[("a.ml", format!("{source}{TRUE}"))]);
    let report = |args| project.tested(&format!("--no-save {args}"))["properties"].clone();
    assert_eq!(report("--jobs 1"), report("--jobs 4"));
    assert!(["--seed 1", "--seed 2", "--seed 3"].into_iter().any(|it| report(it) != report("")));
}
