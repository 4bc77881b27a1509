//! Programs that explode while they are checked, and surroundings that are unkind.

use super::{PROVED, REFUTED, column, project};

/// `first`, and then `line` for each of 1 to `count`, with that number for `#` and the one before for `$`.
fn tower(first: &str, line: &str, count: usize) -> String {
    let numbered = |i: usize| line.replace('#', &i.to_string()).replace('$', &(i - 1).to_string());
    [first.into()].into_iter().chain((1..=count).map(numbered)).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_definition_that_explodes_is_invalid_and_the_others_are_checked() {
    let squares = |count| {
        let steps = tower("let x0 = 99Z in", "let x# = Bigint.mul x$ x$ in", count);
        format!("let f () : {{r : Bigint.t | r > 0Z}} = {steps} x{count}")
    };
    let records = |count| {
        let types = tower("type t0 = {v : int}", "type t# = {a# : t$; b# : t$}", count);
        let ordered = "(a : int) (b : {b : int | a < b}) (c : {c : int | b < c})";
        let claim = "{r : int | (x = y || y <> z || x <> z) && a < r && r < c}";
        format!("{types} let f (x : t{count}) y z {ordered} : {claim} = a + 1")
    };
    let instances = |count| {
        let types = tower("type 'a t0 = Z of 'a", "type 'a t# = C# of 'a t$ t$", count);
        format!("{types} let f (x : int t{count}) : {{r : _ | r === x}} = x")
    };
    for program in [&squares as &dyn Fn(usize) -> String, &records, &instances] {
        assert_eq!(project(&[("a.ml", program(3))]).json("")["ok"], true);
        let report = project(&[("a.ml", format!("{}\n{PROVED}", program(40)))]).json("");
        assert_eq!(column(&report["diagnostics"], "code"), ["R0930"], "{}", program(40));
        let statuses = column(&report["definitions"], "status");
        assert_eq!(statuses[statuses.len() - 2..], ["invalid", "proved"]);
    }
}

#[test]
fn a_lone_carriage_return_ends_a_line() {
    let (clean, odd) = (REFUTED.to_owned(), REFUTED.replace('\n', "\r"));
    let [clean, odd] = [clean, odd].map(|text| project(&[("a.ml", text)]).refrain("check"));
    assert_eq!(odd, clean);
}

#[test]
fn a_character_from_a_word_processor_gets_advice() {
    for (text, advice) in [("let\u{a0}x = 1", "type a plain one"), ("let x = “a”", "plain `\"`")]
    {
        let ran = project(&[("a.ml", text)]).refrain("check");
        assert!(ran.status == 1 && ran.stdout.contains(advice), "{ran:?}");
    }
}

#[test]
fn a_solution_in_another_encoding_is_told_its_line() {
    let files: [(_, &[u8]); 2] = [("a.mli", b"val x : int"), ("a.ml", b"let x = 1\n(* caf\xe9 *)")];
    let ran = project(&files).refrain("mark");
    assert!(ran.status == 1 && ran.stdout.contains("line 2 is not UTF-8"), "{ran:?}");
}

#[test]
fn a_path_may_have_spaces_and_accents() {
    let project = project(&[("mes élèves/été 1.ml", "let () = print_int 7")]);
    let ran = project.command("run").arg("mes élèves/été 1.ml").output().unwrap();
    assert_eq!(ran.stdout, b"7");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;
    use std::process::Command;

    use super::*;

    #[test]
    fn a_loop_of_links_and_a_named_pipe_are_passed_over() {
        let project = project(&[("a.ml", PROVED)]);
        symlink(".", project.0.path().join("again")).unwrap();
        assert!(
            Command::new("mkfifo").arg(project.0.path().join("b.ml")).status().unwrap().success()
        );
        assert_eq!(column(&project.json("")["definitions"], "file"), ["a.ml"]);
    }

    #[test]
    fn a_manifest_that_is_a_broken_link_is_not_passed_over() {
        let project = project(&[("a.ml", PROVED)]);
        symlink("refrain.toml", project.0.path().join("refrain.toml")).unwrap();
        let ran = project.refrain("check");
        assert!(ran.status == 2 && ran.stderr.contains("cannot read `refrain.toml`"), "{ran:?}");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_gives_status_2() {
        let full = || std::fs::File::create("/dev/full").unwrap();
        let project = project(&[("a.ml", PROVED)]);
        let status = project.command("check").stdout(full()).stderr(full()).status().unwrap();
        assert_eq!(status.code(), Some(2));
    }
}
