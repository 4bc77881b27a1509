//! `refrain build`, as far as it needs no OCaml.

use std::fs;
use std::os::unix::fs::symlink;

use super::{PROVED, Project, REFUTED, project};

impl Project {
    pub(super) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub(super) fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn has(&self, name: &str) -> bool {
        self.0.path().join(name).symlink_metadata().is_ok()
    }

    pub(super) fn builds(&self, args: &str) {
        let ran = self.refrain(&format!("build {args}"));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
    }

    pub(super) fn refuses(&self, args: &str, reason: &str) {
        let ran = self.refrain(&format!("build {args}"));
        assert!(ran.status == 2 && ran.stderr.contains(reason), "{ran:?}");
    }
}

#[test]
fn a_program_that_does_not_check_is_not_written() {
    let project = project(&[("bad.ml", REFUTED)]);
    let ran = project.refrain("build bad.ml --out out --exe bad");
    assert!(ran.status == 1 && ran.stderr.contains("bad.ml"), "{ran:?}");
    assert!(!project.has("out") && !project.has("bad"));
    assert!(project.refrain("build bad.ml --out out --json").stdout.contains("\"refuted\""));
}

#[test]
fn a_file_of_the_user_is_never_replaced() {
    for name in ["out/good.ml", "out/dune", "out/.refrain-build", "program"] {
        let project = project(&[("good.ml", PROVED), (name, "mine")]);
        project.refuses("good.ml --out out --exe program", "was not written by `refrain build`");
        assert_eq!(project.read(name), "mine");
        assert!(!project.has("out/dune-project"));
    }
}

#[test]
fn an_edited_file_becomes_the_users() {
    let project = project(&[("good.ml", PROVED)]);
    project.builds("good.ml --out out");
    project.write("out/good.ml", "mine");
    project.refuses("good.ml --out out", "has been edited");
    assert_eq!(project.read("out/good.ml"), "mine");
}

#[test]
fn a_link_is_not_followed() {
    let project = project(&[("good.ml", PROVED), ("out/notes", "")]);
    symlink("../elsewhere", project.0.path().join("out/dune")).unwrap();
    project.refuses("good.ml --out out", "was not written by");
    assert!(!project.has("elsewhere"));
}

#[test]
fn only_its_own_stale_files_are_removed() {
    let library = "let n = 1";
    let files = [("a.ml", library), ("b.ml", library), ("main.ml", "let n = A.n + B.n")];
    let project = project(&files);
    project.builds("main.ml --out out");
    project.write("out/b.ml", "edited");
    project.write("out/notes", "mine");
    project.write("main.ml", library);
    project.builds("main.ml --out out");
    assert!(!project.has("out/a.ml") && !project.read("out/main.ml").contains("A.n"));
    assert_eq!([project.read("out/b.ml"), project.read("out/notes")], ["edited", "mine"]);
}

#[test]
fn the_output_may_lie_under_the_sources_but_not_among_them() {
    let project = project(&[("refrain.toml", ""), ("good.ml", PROVED)]);
    project.refuses(". --out .", "holds sources");
    project.builds(". --out out");
    project.builds(". --out out");
    assert_eq!(project.refrain("check").stdout, "No errors. 1 definition: 1 proved.\n");
    project.write("out/bad.ml", REFUTED);
    assert_eq!(project.refrain("check").status, 1);
}

#[test]
fn it_says_what_to_install() {
    let project = project(&[("good.ml", PROVED)]);
    let mut command = project.command("build good.ml --out out --exe program");
    let ran = command.env("PATH", project.0.path()).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8(ran.stderr).unwrap().contains("apt install ocaml-nox"));
    assert!(project.has("out/dune"));
}

#[test]
fn zarith_is_needed_only_by_code_that_runs() {
    let specified = "let f (xs : {l : int list | List.size l > 1Z}) = List.rev xs";
    let project = project(&[("proof.ml", specified), ("code.ml", "let n = Bigint.succ 1Z")]);
    for (args, is_needed) in
        [("proof.ml", false), ("proof.ml --check-contracts", true), ("code.ml", true)]
    {
        project.builds(&format!("{args} --out out"));
        assert_eq!(project.read("out/dune").contains("zarith"), is_needed, "{args}");
    }
}

#[test]
fn a_primitive_of_the_machine_alone_is_unsupported() {
    let project = project(&[("raw.ml", "external close : int -> unit = \"%close\"")]);
    let ran = project.refrain("build raw.ml --out out");
    assert!(ran.status == 1 && ran.stderr.contains("only on the built-in machine"), "{ran:?}");
}

#[test]
fn logical_equality_is_built_only_where_compare_decides_it() {
    let same = "let same (q : 'a) (p : 'a) = (assume_ p : {p : 'a | p === q})";
    for text in [
        same.to_owned(),
        format!("{same} let same x y = same [x] [y]"),
        format!("include (struct {same} end : sig val same : 'b -> 'b -> 'b end)"),
        format!("module F () = struct {same} end include F ()"),
    ] {
        for (value, status) in [("[1]", 0), ("(ref 1)", 1), ("0.0", 1)] {
            let project = project(&[("a.ml", &format!("{text} let _ = same {value} {value}"))]);
            let ran = project.refrain("build a.ml --out out");
            assert_eq!((ran.status, ran.stderr.contains("R0881")), (status, status == 1), "{text}");
        }
    }
}
