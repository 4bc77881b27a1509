//! `check --dump-smt` and `check --recheck`.

use std::collections::BTreeMap;
use std::fs;

use crate::{PROVED, Project, REFUTED, project};

const INDUCTION: &str = "\
let rec (size @ total) l = match l with [] -> 0 | _ :: rest -> 1 + size rest
let rec (join @ total) a b = match a with [] -> b | x :: rest -> x :: join rest b
let adds (a : int list) (b : int list) = prove_ (size (join a b) = size a + size b)
";
const TOTALITY: &str = "\
let ratio a b = if b > 0 then a / b else 0
let uses (a : int) : {r : int | r = ratio a 2} = ratio a 2
";

fn dumped(project: &Project, folder: &str) -> BTreeMap<String, String> {
    let read = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    fs::read_dir(project.0.path().join(folder)).unwrap().map(read).collect()
}

/// Runs with only the project's own `bin` to find programs in, and this script as `cvc5`.
#[cfg(unix)]
fn with_cvc5(project: &Project, script: Option<&str>, args: &str) -> (i32, String) {
    let bin = project.0.path().join("bin");
    fs::create_dir_all(&bin).unwrap();
    if let Some(script) = script {
        // A program that was just written cannot run while another test's child holds it open.
        fs::write(project.0.path().join("script"), format!("#!/bin/sh\n{script}\n")).unwrap();
        let mut install = std::process::Command::new("install");
        assert!(
            install
                .args(["script", "bin/cvc5"])
                .current_dir(&project.0)
                .status()
                .unwrap()
                .success()
        );
    }
    let output = project.command(args).env("PATH", bin).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

#[cfg(unix)]
fn always(reply: &str) -> String {
    format!("while read -r line; do case $line in *check-sat*) echo '{reply}';; esac; done")
}

#[test]
fn a_dump_is_the_same_for_any_jobs_and_any_cache() {
    let project = project(&[("a.ml", INDUCTION), ("b.ml", TOTALITY), ("c.ml", REFUTED)]);
    let plain = project.refrain("check .");
    assert_eq!(project.refrain("check . --dump-smt one -j 1"), plain);
    assert_eq!(project.refrain("check . --dump-smt four -j 4"), plain);
    let files = dumped(&project, "one");
    assert_eq!(files, dumped(&project, "four"));
    for (start, status) in [("a.adds.", "unsat"), ("b.ratio.total.", "unsat"), ("c.same.", "sat")] {
        let status = format!("(set-info :status {status})");
        let is_there =
            files.iter().any(|(name, it)| name.starts_with(start) && it.contains(&status));
        assert!(is_there, "no {start} in {:?}", files.keys());
    }
}

#[test]
fn a_dump_replaces_only_its_own_files() {
    let project = project(&[("a.ml", PROVED), ("b.ml", REFUTED), ("out/mine.smt2", "; mine\n")]);
    project.refrain("check a.ml b.ml --dump-smt out");
    let edited = dumped(&project, "out").into_keys().next().unwrap();
    fs::write(project.0.path().join("out").join(&edited), "; edited\n").unwrap();

    let ran = project.refrain("check a.ml --dump-smt out");
    assert!(ran.status == 2 && ran.stderr.contains(&edited), "{ran:?}");
    let kept = [(edited, "; edited\n".into()), ("mine.smt2".into(), "; mine\n".into())];
    assert_eq!(dumped(&project, "out"), kept.into());
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_confirms_proofs_of_each_kind() {
    let wraps = "let f (x : {x : int | x = max_int}) : {r : int | r = min_int} = x + 1\n\
                 let g (x : int) (y : int) : {r : int | r = x} = x lxor y lxor y\n";
    let project = project(&[("a.ml", INDUCTION), ("b.ml", TOTALITY), ("c.ml", wraps)]);
    let ran = project.refrain("check . --recheck cvc5 --dump-smt out");
    let proofs = dumped(&project, "out").values().filter(|it| it.contains(":status unsat")).count();
    let counts = format!("{proofs} confirmed, 0 undecided, 0 disputed.\n");
    assert!(ran.status == 0 && proofs > 4 && ran.stdout.ends_with(&counts), "{ran:?}");
}

/// A text that cvc5 could never satisfy would confirm anything.
#[test]
#[ignore = "needs cvc5"]
fn cvc5_gives_each_dumped_query_the_answer_that_refrain_got() {
    let false_claims = "\
let wraps (x : {x : int | x > 0}) = prove_ (x + 1 > 0)
let truncates (x : int) = prove_ (x mod 2 >= 0 || x / 2 * 2 <= x)
let shifts (x : int) = prove_ (x lsr 1 = x asr 1)
let bits (x : int) (y : int) = prove_ (x lor y >= x land y)
let narrows (x : Bigint.t) = prove_ (Bigint.of_int (Bigint.to_int x) = x)
let lists (l : int list) = match l with a :: b :: _ -> prove_ (a <= b) | _ -> ()
";
    let project = project(&[("a.ml", false_claims)]);
    assert!(project.refrain("check a.ml --dump-smt out").stdout.contains(": 6 refuted."));
    let files = dumped(&project, "out");
    let firsts: Vec<_> = files.iter().filter(|(name, _)| name.contains(".001.")).collect();
    assert_eq!(firsts.len(), 6);
    for (name, text) in firsts {
        let path = project.0.path().join("out").join(name);
        let reply = std::process::Command::new("cvc5").arg(path).output().unwrap().stdout;
        let status = format!("(set-info :status {})", String::from_utf8(reply).unwrap().trim());
        assert!(text.contains(&status), "{status}\n{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_disputed_proof_is_an_internal_error() {
    let project = project(&[("a.ml", format!("{PROVED}let user () = above 1\n"))]);
    assert_eq!(project.refrain("check a.ml").status, 0);
    let (status, text) = with_cvc5(&project, Some(&always("sat")), "check a.ml --recheck cvc5");
    assert!(status == 70 && text.contains("cvc5 satisfies query 1 for `above`"), "{text}");
    assert!(text.contains("2 definitions: 1 blocked, 1 invalid."), "{text}");
}

#[cfg(unix)]
#[test]
fn a_solver_that_fails_confirms_nothing() {
    let undecided = "0 confirmed, 1 undecided, 0 disputed.\n  1 undecided in `above` at a.ml:1\n";
    for (script, expected, words) in [
        (Some(&*always("unknown")), 0, undecided),
        (Some("exit 1"), 0, undecided),
        (Some(&*always("(error)")), 2, "did not take a query, and said: (error)"),
        (None, 2, "apt install cvc5"),
    ] {
        let project = project(&[("a.ml", PROVED)]);
        let (status, text) = with_cvc5(&project, script, "check a.ml --recheck cvc5");
        assert!(status == expected && text.contains(words), "{text}");
    }
}

#[test]
#[ignore = "slow"]
fn cvc5_disputes_nothing_in_the_library() {
    use refrain_driver::{Options, Outcome, Smt, check_text, library_modules, to_text};
    let client: String = library_modules().map(|name| format!("module _ = {name}\n")).collect();
    let smt = Smt::new(None, true).unwrap();
    let options = Options { verify_library: true, smt: Some(&smt), ..Options::default() };
    let report = check_text("client.ml", &client, options).unwrap();
    println!("{}", smt.finish().unwrap());
    assert_eq!(report.outcome(), Outcome::Accepted, "{}", to_text(&[report], false));
}
