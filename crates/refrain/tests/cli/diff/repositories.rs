//! Finding the old version.

use std::os::unix::fs::symlink;

use super::{DELETED, digest, edited};
use crate::project;

const STRONG: &str = "let one : {n : int | n > 0} = 1\n";
const WEAK: &str = "let one : {n : int | n >= 0} = 1\n";

#[test]
fn what_cannot_be_read_is_wrong_usage() {
    let repository = edited(&[("a.ml", STRONG)], &[]);
    for revision in ["nowhere", "--output=stray", "--all", "^HEAD", "HEAD:a.ml", ""] {
        let ran = repository.refrain(&format!("spec --diff={revision}"));
        assert_eq!(ran.status, 2, "{ran:?}");
        assert!(ran.stderr.contains(&format!("git knows no revision `{revision}`")), "{ran:?}");
    }
    assert_eq!(repository.refrain("spec --diff HEAD typo.ml").status, 2);

    let no_git = repository.command("spec --diff HEAD").env("PATH", "").output().unwrap();
    assert_eq!(no_git.status.code(), Some(2));
    assert!(String::from_utf8(no_git.stderr).unwrap().contains("needs the `git` command"));

    let plain = project(&[("a.ml", STRONG)]);
    let mut command = plain.command("spec --diff HEAD");
    let ran =
        command.env("GIT_CEILING_DIRECTORIES", plain.0.path().parent().unwrap()).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8(ran.stderr).unwrap().contains("needs a git repository"));
}

#[test]
fn the_working_tree_is_left_alone() {
    let repository = edited(&[("é à/a.ml", STRONG)], &[("é à/a.ml", WEAK)]);
    let report = repository.diff("");
    assert_eq!(digest(&report), "fails: weaker A.one");
    assert_eq!(report["changes"][0]["old"]["file"], "é à/a.ml");
    assert_eq!(repository.git("status --short").lines().count(), 1);
}

#[test]
fn it_works_from_a_subfolder_and_on_a_lone_file() {
    let old = [
        ("p/refrain.toml", ""),
        ("p/src/a.ml", STRONG),
        ("p/b.ml", STRONG),
        ("c.ml", STRONG),
        ("d.ml", STRONG),
    ];
    let repository = edited(&old, &[("p/b.ml", WEAK), ("c.ml", DELETED)]);
    let inside = repository
        .command("spec --diff HEAD")
        .current_dir(repository.0.path().join("p/src"))
        .output();
    assert!(
        String::from_utf8(inside.unwrap().stdout).unwrap().starts_with("weaker: B.one (../b.ml:1)")
    );
    assert_eq!(digest(&repository.diff("c.ml")), "fails: removed C.one");
    assert_eq!(
        repository.refrain("spec --diff HEAD d.ml").stdout,
        "No specification changed since HEAD.\n"
    );
}

#[test]
fn a_project_that_did_not_exist_is_all_new() {
    let repository = edited(&[("notes.txt", "")], &[("p/refrain.toml", ""), ("p/a.ml", STRONG)]);
    for paths in ["", "p", "p/a.ml"] {
        assert_eq!(digest(&repository.diff(paths)), "passes: added A.one");
    }
    repository.edit(&[("p/b.ml", "let two : {n : int | n > 0} = assume_ 2")]);
    assert_eq!(digest(&repository.diff("p/b.ml")), "fails: added B.two, assume B.two");
}

#[test]
fn a_link_leads_to_the_old_text() {
    let repository = edited(&[("real/a.ml", STRONG), ("p/refrain.toml", "")], &[]);
    let top = repository.0.path();
    symlink("../real/a.ml", top.join("p/a.ml")).unwrap();
    repository.git("add .");
    repository.git("commit -q -m link");
    repository.edit(&[("real/a.ml", WEAK)]);
    assert_eq!(digest(&repository.diff("p")), "fails: weaker A.one");

    symlink(top.join("real/a.ml"), top.join("p/b.ml")).unwrap();
    repository.git("add p");
    repository.git("commit -q -m absolute");
    assert_eq!(repository.refrain("spec --diff HEAD p").status, 2);
}

#[test]
fn a_dependency_outside_the_repository_is_noted() {
    let outside = project(&[("lib.ml", STRONG)]);
    let manifest =
        format!("dependencies = [\"../{}\"]", outside.0.path().file_name().unwrap().display());
    let repository = edited(
        &[("refrain.toml", &manifest), ("a.ml", "let two : {n : int | n > 0} = Lib.one")],
        &[],
    );
    let report = repository.diff("");
    assert_eq!(digest(&report), "passes: ");
    assert!(report["notes"][0].as_str().unwrap().contains("outside the repository"));
}

#[test]
fn an_old_version_with_an_error_cannot_vouch_for_the_new() {
    let repository = edited(&[("a.ml", "let one : {n : int | n > } = 1")], &[("a.ml", WEAK)]);
    let report = repository.diff("");
    assert!(report["problems"][0].as_str().unwrap().contains(": a.ml:1: "), "{report}");
}
