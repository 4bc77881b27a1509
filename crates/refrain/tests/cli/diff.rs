//! `spec --diff`, in temporary repositories.

mod contracts;
mod modes;
mod modules;
mod raises;
mod repositories;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::{Project, project};

type Files<'a> = &'a [(&'a str, &'a str)];

/// The text of a file that is to be deleted.
const DELETED: &str = "deleted";

const SORTED: &str = "\
let le (a : int) (b : int) = a <= b
let rec sorted (xs : int list) =
  match xs with a :: (b :: _ as rest) -> le a b && sorted rest | _ -> true
";

impl Project {
    fn git(&self, args: &str) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=A", "-c", "user.email=a@example.org"]).args(args.split(' '));
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE");
        let output = git.current_dir(&self.0).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn edit(&self, files: Files) {
        for &(name, text) in files {
            let path = self.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            if text == DELETED { fs::remove_file(path) } else { fs::write(path, text) }.unwrap();
        }
    }

    fn diff(&self, paths: &str) -> Value {
        let ran = self.refrain(&format!("spec --diff HEAD --json {paths}"));
        let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        assert_eq!(ran.status, i32::from(report["ok"] != true), "{ran:?}");
        report
    }
}

/// A repository whose one commit has the old files, and whose working tree has been edited since.
fn edited(old: Files, edits: Files) -> Project {
    let repository = project(old);
    repository.edit(&[(".gitignore", ".cache\n")]);
    for command in ["init -q", "add .", "commit -q -m old"] {
        repository.git(command);
    }
    repository.edit(edits);
    repository
}

/// The outcome, and then each change, new trust and problem, on one line.
fn digest(report: &Value) -> String {
    let listed = |list: &'static str, word: &'static str| {
        let line = move |it: &Value| {
            format!("{} {}", it[word].as_str().unwrap(), it["name"].as_str().unwrap())
        };
        report[list].as_array().unwrap().iter().map(line)
    };
    let problems = report["problems"].as_array().unwrap().iter().map(|_| "problem".to_owned());
    let all: Vec<_> =
        listed("changes", "change").chain(listed("trust", "kind")).chain(problems).collect();
    format!("{}: {}", if report["ok"] == true { "passes" } else { "fails" }, all.join(", "))
}

#[track_caller]
fn expect_of_files(old: Files, edits: Files, expected: &str) -> Value {
    let report = edited(old, edits).diff("");
    assert_eq!(digest(&report).trim_end(), expected, "{report:#}");
    report
}

/// For the one file `a.ml`, with each of these replacements made in it.
#[track_caller]
fn expect(old: &str, replacements: &[(&str, &str)], expected: &str) -> Value {
    let replace = |text: String, &(from, to): &(&str, &str)| {
        assert!(text.contains(from), "{from}");
        text.replace(from, to)
    };
    let new = replacements.iter().fold(old.to_owned(), replace);
    expect_of_files(&[("a.ml", old)], &[("a.ml", &new)], expected)
}

#[test]
fn the_manual_shows_the_real_report() {
    let page = include_str!("../../../../docs/diff.md");
    let block = |language: &str, index| {
        let after = page.split(&format!("```{language}\n")).nth(index).unwrap();
        after.split("```").next().unwrap()
    };
    let repository = edited(&[("stock.ml", block("ocaml", 1))], &[("stock.ml", block("ocaml", 2))]);
    let ran = repository.refrain("spec --diff HEAD");
    assert_eq!((ran.status, &*ran.stdout), (1, block("text", 1)));
    let shown: Value = serde_json::from_str(block("json", 1)).unwrap();
    assert_eq!(repository.diff("")["changes"][0], shown);
    assert_eq!(repository.diff("")["version"], json!(1));
}
