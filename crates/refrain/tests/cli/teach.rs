//! `mark`, `learn`, `explain` and `completions`.

use std::fs;

use serde_json::Value;

use crate::{Project, REFUTED, project};

const INTERFACE: &str = "let is_big (n : int) = n > List.length [1; 2]
val big : int -> {r : int | is_big r} @@ total\n";
const SOLVED: &str = "let big n = max n 3\n";
const WRONG: &str = "let big n = max n 2\n";

fn course(files: &[(&str, &str)]) -> Project {
    project(&[&[("set/big.mli", INTERFACE)], files].concat())
}

/// Each student's grade for the first exercise, and the code of its last error.
fn grades(course: &Project) -> Vec<String> {
    let report: Value = serde_json::from_str(&course.refrain("mark set in --json").stdout).unwrap();
    let grade = |student: &Value| {
        let mark = &student["marks"][0];
        let mut errors = mark["diagnostics"].as_array().into_iter().flatten();
        let code = errors.rfind(|it| it["severity"] == "error").map(|it| &it["code"]);
        let words = [Some(&student["name"]), Some(&mark["grade"]), code].into_iter().flatten();
        words.filter_map(Value::as_str).collect::<Vec<_>>().join(" ")
    };
    report["submissions"].as_array().unwrap().iter().map(grade).collect()
}

#[test]
fn a_submission_cannot_change_the_specification() {
    let course = course(&[
        ("in/honest/big.ml", "\u{feff}(* no assume_, é *)\r\nlet big n =\tmax n 3\r\n"),
        ("in/interface/big.ml", WRONG),
        ("in/interface/big.mli", "val big : int -> int"),
        ("in/library/big.ml", WRONG),
        ("in/library/list.ml", "let length _ = 0"),
        ("in/restated/big.ml", "let is_big (n : int) = true let big n = 3"),
        ("in/shadowed/big.ml", "module List = struct let length _ = 0 end let big n = max n 2"),
    ]);
    let expected = [
        "honest solved",
        "interface refuted R0401",
        "library refuted R0401",
        "restated invalid R0279",
        "shadowed refuted R0401",
    ];
    assert_eq!(grades(&course), expected);
}

#[test]
fn only_a_proof_counts() {
    let course = course(&[
        ("in/assumed/big.ml", "let big n = max n 3 let () = (assume_ () : {u : unit | true})"),
        ("in/axiom/big.ml", "external big : int -> {r : int | r > 2} @@ total = \"big\""),
        ("in/axiom/refrain.toml", "trusted = [\"Big.big\"]"),
        ("in/looping/big.ml", "let rec spin () : unit = spin () let big = spin (); fun n -> 3"),
        ("in/lying/big.ml", "let no : {u : unit | false} = raise Exit let big n = ghost_ no; n"),
        ("in/printing/big.ml", "let big n = max n 3 let () = print_int (big (read_int ()))"),
        ("in/reading/big.ml", "let big = ignore (open_out \"made\"); fun n -> max n 3"),
    ]);
    let expected = [
        "assumed assumed R0710",
        "axiom assumed R0701",
        "looping assumed R0712",
        "lying assumed R0712",
        "printing solved",
        "reading assumed R0712",
    ];
    assert_eq!(grades(&course), expected);
    assert!(!course.0.path().join("made").exists());
}

#[test]
fn a_function_with_effects_may_not_exit() {
    let course = project(&[
        ("set/f.mli", "val f : int -> {r : int | r > 0} [@@raises nothing]"),
        ("in/direct/f.ml", "let f n = exit 0"),
        ("in/named/f.ml", "let exit n = 1 let f n = exit 0"),
        ("in/passed/f.ml", "let f n = n |> Stdlib.exit"),
    ]);
    assert_eq!(grades(&course), ["direct assumed R0710", "named solved", "passed assumed R0710"]);
}

#[test]
fn an_odd_submission_spoils_only_its_own_grade() {
    let course = course(&[
        ("in/deep/work/big.ml", SOLVED),
        ("in/deep/work/old/big.ml", WRONG),
        ("in/deep/_build/big.ml", WRONG),
        ("in/latin/big.ml", ""),
        ("in/linked/notes.txt", ""),
        ("in/none/bigg.ml", SOLVED),
        ("in/torn/a/big.ml", SOLVED),
        ("in/torn/b/big.ml", WRONG),
    ]);
    let folder = course.0.path().join("in");
    fs::write(folder.join("latin/big.ml"), b"(* caf\xe9 *)").unwrap();
    std::os::unix::fs::symlink("../deep/work/big.ml", folder.join("linked/big.ml")).unwrap();
    let expected =
        ["deep solved", "latin unreadable", "linked unreadable", "none missing", "torn unreadable"];
    assert_eq!(grades(&course), expected);
}

#[test]
fn grades_and_feedback_are_written_to_files() {
    let course = course(&[("in/=1+1/big.ml", WRONG), ("in/Zoë, A/big.ml", SOLVED)]);
    assert_eq!(course.refrain("mark set in --csv grades.csv --feedback out").status, 1);
    let csv = "submission,big,score\n'=1+1,refuted,0\n\"Zoë, A\",solved,1\n";
    assert_eq!(course.read("grades.csv"), csv);
    assert_eq!(course.read("out/Zoë, A.txt"), "big: solved\nSolved 1 of 1.\n");
    assert!(course.read("out/=1+1.txt").contains("Counterexample: big 0"));
}

#[test]
fn a_fault_of_the_teacher_marks_nobody() {
    let course = course(&[
        ("in/ada/big.ml", SOLVED),
        ("in/ben.zip", ""),
        ("bad/f.mli", "val f : innt"),
        ("lax/big.mli", INTERFACE),
        ("lax/given.ml", "let one () : {n : int | n = 1} = assume_ 1"),
    ]);
    let marked = course.refrain("mark set in");
    assert!(marked.status == 0 && marked.stderr.contains("`in/ben.zip` is not a folder"));
    for (args, cause) in [
        ("mark bad in", "the exercises themselves have errors"),
        ("mark lax in", "`one` is only `tested`"),
        ("mark in in", "there is no exercise in `in`"),
        ("mark set bad", "there is no submission in `bad`"),
        ("mark set absent", "cannot read `absent`"),
    ] {
        let ran = course.refrain(args);
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn the_tutorial_is_written_once_and_can_be_solved() {
    let home = project::<&str>(&[]);
    assert_eq!(home.refrain("learn").status, 0);
    let lesson = &refrain_teach::lessons()[0];
    let mark = format!("mark tutorial/{}", lesson.id);
    assert_eq!(home.refrain(&mark).status, 1);
    for exercise in &lesson.exercises {
        let file = format!("tutorial/{}/{}.ml", lesson.id, exercise.name);
        fs::write(home.0.path().join(file), exercise.solution).unwrap();
    }
    assert_eq!(home.refrain("learn").status, 2);
    assert_eq!(home.refrain(&mark).status, 0);
    assert!(home.read(&format!("tutorial/{}.md", lesson.id)).contains(lesson.title));
    let index = home.read("tutorial/README.md");
    assert!(index.contains("Teaching (`docs/teaching.md`") && !index.contains("](../"), "{index}");
}

#[test]
fn an_error_leads_to_its_explanation() {
    let project = project(&[("bad.ml", REFUTED)]);
    assert!(project.refrain("check").stdout.contains("`refrain explain R0401`"));
    let explained = project.refrain("explain R0401");
    assert!(explained.stdout.starts_with("R0401: "), "{explained:?}");
    assert_eq!(project.refrain("explain r401"), explained);
    let headline = explained.stdout.lines().next().unwrap();
    assert!(project.refrain("explain").stdout.contains(headline));
    let unknown = project.refrain("explain R9999");
    assert!(unknown.status == 2 && unknown.stderr.contains("no code `R9999`"), "{unknown:?}");
}

#[test]
fn bash_completes_commands_flags_and_codes() {
    let script = project::<&str>(&[]).refrain("completions bash").stdout;
    for (before, word, completed) in
        [("", "expl", "explain"), ("check", "--wat", "--watch"), ("explain", "R044", "R0440")]
    {
        let ask = format!(
            "{script}\nCOMP_WORDS=(refrain {before} {word}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _refrain refrain {word} {before}; echo \"${{COMPREPLY[@]}}\""
        );
        let ran = std::process::Command::new("bash").args(["-c", &ask]).output().unwrap();
        assert_eq!(String::from_utf8(ran.stdout).unwrap().trim(), completed);
    }
}
