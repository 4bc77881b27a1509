//! The formats for CI.

use serde_json::{Value, json};

use crate::{PROVED, REFUTED, column, project};

const NOT_EMPTY: &str = "(* é😀 *) let f (xs : int list) : {r : bool | r} = xs <> []\r\n";

#[test]
fn the_short_format_has_a_line_for_each_error_and_no_other() {
    let ill_typed = "let n : int =\n  \"two\nlines\"\n";
    let project = project(&[("a.ml", REFUTED), ("b.ml", ill_typed), ("good.ml", PROVED)]);
    let ran = project.refrain("check --format short");
    let lines: Vec<_> = ran.stdout.lines().collect();
    assert_eq!((ran.status, lines.len()), (1, 2), "{ran:?}");
    let refuted = "`same` does not meet its specification. Counterexample: same (-1)";
    assert_eq!(lines[0], format!("a.ml:2:3: error[R0401]: {refuted}"));
    assert!(lines[1].starts_with("b.ml:2:3: error[R02"), "{ran:?}");
    let ran = project.refrain("check good.ml --format short");
    assert_eq!((ran.status, &*ran.stdout), (0, ""));
}

#[test]
fn a_sarif_log_agrees_with_the_json_report_and_escapes_text_and_paths() {
    let project = project(&[("my café/bad.ml", NOT_EMPTY), ("good.ml", PROVED)]);
    let ran = project.refrain("check --format sarif");
    let log: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.status, &log["version"]), (1, &json!("2.1.0")));
    let (run, expected) = (&log["runs"][0], &project.json("")["diagnostics"][0]);
    assert_eq!(column(&run["tool"]["driver"]["rules"], "id"), [&expected["code"]]);
    assert_eq!(column(&run["results"], "ruleId"), [&expected["code"]]);
    let result = &run["results"][0];
    let place = &result["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "my%20caf%C3%A9/bad.ml");
    assert_eq!(place["region"]["startColumn"], expected["column"]);
    assert_eq!(place["region"]["endColumn"], expected["end_column"]);
    assert!(result["message"]["text"].as_str().unwrap().contains(r"Counterexample: f \[\]"));
    assert!(
        column(&result["relatedLocations"], "message").contains(&&json!({"text": "this is false"}))
    );

    let clean: Value =
        serde_json::from_str(&project.refrain("check good.ml --format sarif").stdout).unwrap();
    assert_eq!(clean["runs"][0]["results"], json!([]));
    assert_eq!(clean["runs"][0]["invocations"][0]["executionSuccessful"], true);
}

#[test]
fn two_formats_at_once_are_wrong_usage() {
    assert_eq!(project(&[("a.ml", PROVED)]).refrain("check --json --format sarif").status, 2);
}
