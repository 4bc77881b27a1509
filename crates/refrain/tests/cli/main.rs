//! The real binary: paths, flags, streams, exit statuses and bad input.

mod audit;
mod build;
mod compiled;
mod diff;
mod formats;
mod hardship;
mod long;
mod projects;
mod proofs;
mod rules;
mod shrinking;
mod smt;
mod spec;
mod teach;
mod test;

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const PROVED: &str = "let above (x : {x : int | x < 9}) : {r : int | r > x} = x + 1\n";
const REFUTED: &str = "let same (x : int) : {r : int | r >= 0} =\n  x\n";

/// A folder of files to run the binary in.
struct Project(TempDir);

#[derive(Debug, PartialEq)]
struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

fn project<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Project {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    Project(folder)
}

impl Project {
    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_refrain"));
        command.args(args.split_whitespace()).current_dir(&self.0);
        command.env("XDG_CACHE_HOME", self.0.path().join(".cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, args: &str, input: &str) -> Ran {
        let mut child = self.command(args).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Ran { status: output.status.code().expect("no signal ends it"), stdout, stderr }
    }

    fn refrain(&self, args: &str) -> Ran {
        self.feed(args, "")
    }

    fn json(&self, paths: &str) -> Value {
        let ran = self.refrain(&format!("check --json {paths}"));
        let report: Value = serde_json::from_str(&ran.stdout).unwrap();
        assert_eq!(ran.status, i32::from(report["ok"] != true), "{ran:?}");
        report
    }
}

/// One field of every item of a list.
fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn the_exit_status_and_the_summary_give_the_verdict() {
    let project = project(&[("good.ml", PROVED), ("bad.ml", REFUTED)]);
    let stdout = "No errors. 1 definition: 1 proved.\n".into();
    assert_eq!(
        project.refrain("check good.ml --no-cache"),
        Ran { status: 0, stdout, stderr: "".into() }
    );
    let both = project.refrain("check");
    assert_eq!(both.status, 1);
    assert!(both.stdout.ends_with("\n1 error in 2 files. 2 definitions: 1 proved, 1 refuted.\n"));
    assert!(!both.stdout.contains('\x1b'), "a pipe gets no colour");
}

#[test]
fn json_has_the_promised_fields() {
    let source = format!("{REFUTED}let (a, b) = (same 1, 2)\nlet () = ignore (List.rev [1])\n");
    let mut report = project(&[("bad.ml", source)]).json("bad.ml");
    for field in ["message", "code"] {
        assert!(report["diagnostics"][0][field].take().is_string());
    }
    let expected = json!({
        "version": 1, "ok": false,
        "diagnostics": [{
            "severity": "error", "kind": "refuted", "code": null, "message": null,
            "file": "bad.ml", "line": 2, "column": 3, "end_line": 2, "end_column": 4,
            "definition": "same", "counterexample": { "x": "-1" },
        }],
        "definitions": [
            { "name": "same", "file": "bad.ml", "line": 1, "status": "refuted" },
            { "name": "a", "file": "bad.ml", "line": 3, "status": "blocked" },
            { "name": "b", "file": "bad.ml", "line": 3, "status": "blocked" },
        ],
    });
    assert_eq!(report, expected);
}

#[test]
fn a_folder_means_its_sources_in_order_and_each_once() {
    let names = ["z.ml", "a/b.ml", "b.ml", ".git/x.ml", "_build/x.ml", "target/x.ml", "notes.txt"];
    let project = project(&names.map(|name| (name, "let x = 1")));
    for paths in ["", ". ./b.ml a z.ml"] {
        assert_eq!(column(&project.json(paths)["definitions"], "file"), ["a/b.ml", "b.ml", "z.ml"]);
    }
    assert_eq!(column(&project.json("target")["definitions"], "file"), ["target/x.ml"]);
}

#[test]
fn wrong_usage_and_unreadable_paths_give_status_2() {
    let project = project(&[("good.ml", PROVED), ("notes/a.txt", "")]);
    for (args, cause) in [
        ("check good.ml gone.ml", "cannot read `gone.ml`"),
        ("run gone.ml", "cannot read `gone.ml`"),
        ("check notes", "no .ml file in `notes`"),
        ("run notes", "is a folder"),
        ("check --jobs 0", "--jobs"),
        ("chek", "check"),
        ("", "Usage"),
    ] {
        let ran = project.refrain(args);
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn an_empty_file_is_accepted() {
    let project = project(&[("empty.ml", "")]);
    assert_eq!(project.refrain("check").stdout, "No errors. No definitions.\n");
    assert_eq!(project.refrain("run empty.ml").status, 0);
}

#[test]
fn bytes_that_are_not_text_are_a_syntax_error() {
    let binary: &[u8] = b"\x7fELF\x02\x1b[2J\0\0\xff\xfe";
    let project = project(&[("a.ml", binary), ("b.ml", b"let x = 1\n(* caf\xe9 *)\n")]);
    let errors = &project.json("")["diagnostics"];
    assert_eq!(column(errors, "kind"), ["syntax", "syntax"]);
    assert_eq!([&errors[1]["line"], &errors[1]["column"]], [2, 7]);
    let shown = project.refrain("check").stdout;
    assert!(shown.contains("not UTF-8") && !shown.contains(['\0', '\x1b']), "{shown:?}");
}

#[test]
fn a_file_that_is_not_read_causes_no_other_error() {
    let (interface, user) = (&b"type t = int val x : t"[..], &b"let y : Lib.t = Lib.x"[..]);
    let huge = " ".repeat((16 << 20) + 1);
    for (files, code) in [
        (&[("lib.ml", &b"\xff"[..])][..], "R0190"),
        (&[("lib.mli", &b"\xff"[..]), ("lib.ml", b"let x : t = 1")], "R0190"),
        (&[("lib.mli", interface), ("lib.ml", huge.as_bytes())], "R0902"),
    ] {
        let report = project(&[files, &[("user.ml", user)]].concat()).json("");
        assert_eq!(column(&report["diagnostics"], "code"), [code]);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = format!("let x = {}1{}", "(".repeat(100_000), ")".repeat(100_000));
    let project = project(&[("long.ml", "\u{20ac}".repeat(6 << 20)), ("nested.ml", nested)]);
    assert_eq!(column(&project.json("")["diagnostics"], "kind"), ["limit", "limit"]);
    assert!(project.refrain("check").stdout.len() < 4000);
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let clean = project(&[("a.ml", REFUTED)]);
    let odd = project(&[("a.ml", format!("\u{feff}{}", REFUTED.trim_end().replace('\n', "\r\n")))]);
    for args in ["check", "check --json"] {
        assert_eq!(odd.refrain(args), clean.refrain(args));
    }
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let source = [PROVED, REFUTED, "let user = same (above 1)\nlet wrong = 1 + true\n"].concat();
    let project = project(&[("a.ml", source.repeat(20)), ("b.ml", source.repeat(5))]);
    let alone = project.refrain("check --jobs 1");
    assert!(
        alone.stdout.ends_with("25 proved, 25 blocked, 25 refuted, 25 invalid.\n"),
        "{alone:?}"
    );
    assert_eq!(project.refrain("check --jobs 4"), alone);
}

#[test]
fn a_program_has_its_own_streams_arguments_and_status() {
    let source = "let () = Array.iter print_endline Sys.argv; prerr_string (read_line ()); exit 7";
    let ran = project(&[("echo.ml", source)]).feed("run echo.ml -- --json x", "hello\n");
    assert_eq!(
        ran,
        Ran { status: 7, stdout: "echo.ml\n--json\nx\n".into(), stderr: "hello".into() }
    );
}

#[test]
fn an_uncaught_exception_gives_status_2_after_the_output() {
    let ran = project(&[("a.ml", "let () = print_int 1; failwith \"oops\"")]).refrain("run a.ml");
    assert!(ran.status == 2 && ran.stdout == "1" && ran.stderr.contains("oops"), "{ran:?}");
}

#[test]
fn assume_never_finds_two_slices_the_same() {
    let source = "let make n = Borrow_iarray.Slice.of_iarray [: n :]
        let () = let a = make 1 and b = make 2 in ignore (assume_ () : {u : unit | a === b})";
    let ran = project(&[("a.ml", source)]).refrain("run a.ml");
    assert!(ran.status == 2 && ran.stderr.contains("compare: token or slice"), "{ran:?}");
}

#[test]
fn a_rejected_program_does_not_run() {
    let ran = project(&[("a.ml", format!("let () = print_int 1\n{REFUTED}"))]).refrain("run a.ml");
    assert!(
        ran.status == 1 && ran.stdout.is_empty() && ran.stderr.contains("same (-1)"),
        "{ran:?}"
    );
}

#[test]
#[cfg(unix)]
fn a_closed_pipe_ends_the_run_quietly() {
    let project = project(&[("yes.ml", "let () = while true do print_endline \"y\" done")]);
    let mut child = project.command("run yes.ml").spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(!output.status.success() && output.stderr.is_empty(), "{output:?}");
}

/// No other test of this file may check a program in this process.
#[test]
fn only_an_obligation_starts_the_solver() {
    let contexts_after = |text| {
        let report = refrain_driver::check_text("a.ml", text, Default::default()).unwrap();
        assert_eq!(report.outcome(), refrain_driver::Outcome::Accepted);
        refrain_solver::contexts_made()
    };
    let plain = "let rec gcd a b = if b = 0 then a else gcd b (a mod b)
                 let () = List.iter (Printf.printf \"%d\") (List.map (gcd 12) [List.hd [8]; 9])";
    assert_eq!(contexts_after(plain), 0);
    let claim = "let f (x : int) (y : {y : int | x < y}) (z : {z : int | y < z})
                   : {r : int | x < r && r < z} = x + 1";
    assert!(contexts_after(claim) > 0);
}
