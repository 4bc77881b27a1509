//! Which files make a project, `refrain.toml`, `new`, `--watch`, and where the cache is.

use std::fs;
use std::io::{BufRead, BufReader};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use crate::{PROVED, Project, REFUTED, column, project};

impl Project {
    fn json_in(&self, folder: &str, paths: &str) -> Value {
        let mut command = self.command(&format!("check --json {paths}"));
        let ran = command.current_dir(self.0.path().join(folder)).output().unwrap();
        serde_json::from_slice(&ran.stdout).unwrap()
    }
}

#[test]
fn a_file_pulls_in_the_siblings_that_it_names_and_no_others() {
    let files = [
        ("a.ml", "let x = B.y"),
        ("b.ml", "let y = 1"),
        ("c.ml", "("),
        ("sub/d.ml", "let z = B.y"),
    ];
    let project = project(&files);
    assert_eq!(column(&project.json("a.ml")["definitions"], "file"), ["a.ml", "b.ml"]);
    assert_eq!(column(&project.json("sub")["diagnostics"], "kind"), ["type"]);
}

#[test]
fn either_file_of_a_module_means_both() {
    let interface = "val x : unit -> {n : int | n > 0}";
    let project = project(&[("m.ml", "let x () = 0\nlet () = print_int 1"), ("m.mli", interface)]);
    for paths in ["", "m.ml", "m.mli", "m.ml m.mli"] {
        let report = project.json(paths);
        assert_eq!(column(&report["diagnostics"], "file"), ["m.ml"]);
        let entries = report["definitions"].as_array().unwrap().iter();
        let statuses: Vec<_> =
            entries.filter(|it| it["file"] == "m.ml").map(|it| &it["status"]).collect();
        assert_eq!(statuses, ["refuted"]);
    }
    let ran = project.refrain("run m.ml");
    assert_eq!((ran.status, &*ran.stdout), (1, ""));
}

#[test]
fn an_interface_alone_needs_the_flag_and_is_then_trusted() {
    let client = "let y : {n : int | n >= 0} = M.x";
    let project = project(&[("m.mli", "val x : {n : int | n > 0}"), ("client.ml", client)]);
    assert_eq!(column(&project.json("client.ml")["diagnostics"], "file"), ["m.mli"]);
    let report = project.json("--interfaces client.ml");
    assert!(report["ok"] == true && report["definitions"][0]["status"] == "trusted", "{report}");
}

#[test]
fn a_project_is_its_source_folders_and_what_it_uses_of_its_dependencies() {
    let project = project(&[
        ("app/refrain.toml", "sources = ['src', 'spec']\ndependencies = ['../lib']"),
        ("app/spec/count.mli", "val total : int"),
        ("app/src/deep/count.ml", "let total = Used.n"),
        ("app/src/main.ml", "let () = print_int Count.total"),
        ("app/src/nested/refrain.toml", ""),
        ("app/src/nested/main.ml", "("),
        ("app/scratch/main.ml", "let alone = 1"),
        ("lib/refrain.toml", "dependencies = ['../loose', '../app']"),
        ("lib/used.ml", "let n = Far.n + 1"),
        ("lib/unused.ml", "("),
        ("loose/far.ml", "let n = 6"),
    ]);
    let file_of = |report: Value, name: &str| {
        assert_eq!(report["ok"], true, "{report}");
        let mut entries = report["definitions"].as_array().unwrap().iter();
        entries.rfind(|it| it["name"] == name).unwrap()["file"].clone()
    };
    assert_eq!(file_of(project.json("app"), "n"), "loose/far.ml");
    assert_eq!(file_of(project.json_in("app/src/deep", ""), "n"), "../../../loose/far.ml");
    assert_eq!(file_of(project.json_in("app", "src/main.ml"), "total"), "src/deep/count.ml");
    assert_eq!(file_of(project.json("app/scratch/main.ml"), "alone"), "app/scratch/main.ml");
    assert_eq!(project.refrain("run app/src/main.ml").stdout, "7");
}

#[test]
fn only_the_project_itself_grants_trust() {
    let listed = "trusted = ['Host.size']";
    let kinds = |own: &str| {
        let project = project(&[
            ("app/refrain.toml", &*format!("dependencies = ['../lib']\n{own}")),
            ("app/main.ml", "let size () = Host.size ()"),
            ("lib/refrain.toml", listed),
            ("lib/host.ml", "external size : unit -> int = \"size\""),
        ]);
        column(&project.json("app")["diagnostics"], "kind").into_iter().cloned().collect::<Vec<_>>()
    };
    assert_eq!(kinds(""), ["trust"]);
    assert!(kinds(listed).is_empty());
}

#[test]
fn a_faulty_manifest_is_explained_and_nothing_is_checked() {
    for (manifest, explanation) in [
        ("trustd = []", "did you mean `trusted`?"),
        ("\u{feff}[dependency]\r\n", "did you mean `dependencies`?"),
        ("name = 'x'", "the keys are `version`, `sources`"),
        ("sources = 'src'", "`sources` must be a list of strings"),
        ("trusted = [1]", "`trusted` must be a list of strings"),
        ("sources = ['gone']", "cannot read the folder `gone`"),
        ("dependencies = ['a.ml']", "cannot read the folder `a.ml`"),
        ("version = 2\nfuture = 1", "reads only version 1"),
        ("trusted = [\"\u{e9}", "is not valid TOML"),
        (&format!("trusted = {}", "[".repeat(100_000)), "is not valid TOML"),
    ] {
        let project = project(&[("refrain.toml", manifest), ("a.ml", REFUTED)]);
        for args in ["check", "check a.ml"] {
            let ran = project.refrain(args);
            assert!(ran.status == 1 && ran.stdout.contains(explanation), "{ran:?}");
            assert!(ran.stdout.ends_with("No definitions.\n"), "{ran:?}");
        }
    }
    let binary = project(&[("refrain.toml", b"# \xff\n"), ("a.ml", b"    ")]).refrain("check");
    assert!(binary.status == 1 && binary.stdout.contains("not UTF-8"), "{binary:?}");
}

#[test]
fn two_files_for_one_module_are_an_error() {
    for (first, second) in [("app/a/m.ml", "app/b/m.ml"), ("app/m.mli", "lib/m.ml")] {
        let manifest = ("app/refrain.toml", "dependencies = ['../lib']");
        let project = project(&[manifest, ("lib/other.ml", ""), (first, ""), (second, "")]);
        let ran = project.refrain("check --interfaces app");
        let message = format!("both `{first}` and `{second}` are the module `M`");
        assert!(ran.status == 1 && ran.stdout.contains(&message), "{ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_module_that_cannot_be_read_is_never_passed_over() {
    let project = project(&[("a.ml", "open B")]);
    std::os::unix::fs::symlink("gone", project.0.path().join("b.ml")).unwrap();
    assert_eq!(column(&project.json("a.ml")["diagnostics"], "file"), ["b.ml"]);
    assert_eq!(project.refrain("check").status, 2);
}

#[test]
fn a_new_project_is_proved_and_runs_and_is_never_overwritten() {
    let project = project::<&str>(&[]);
    assert_eq!(project.refrain("new demo").status, 0);
    assert_eq!(project.json_in("demo", "")["ok"], true);
    assert_eq!(project.refrain("run demo/src/main.ml").stdout, "42% to go\n");
    let again = project.refrain("new demo");
    assert!(again.status == 2 && again.stderr.contains("cannot create `demo`"), "{again:?}");
}

#[test]
fn the_cache_is_in_the_users_folder_and_no_cache_leaves_it_alone() {
    let project = project(&[("a.ml", PROVED)]);
    let cache = project.0.path().join(".cache/refrain");
    let afresh = project.refrain("check --json --no-cache");
    assert!(!cache.exists());
    assert_eq!(project.refrain("check --json"), afresh);
    assert!(cache.exists());
    assert_eq!(project.refrain("check --json"), afresh);
}

#[test]
fn watch_reports_again_after_each_change() {
    let project = project(&[("a.ml", "let x : {n : int | n > 0} = B.y")]);
    let mut child = project.command("check --watch --json a.ml").spawn().unwrap();
    let (sender, receiver) = mpsc::channel();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    std::thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
    let next = || {
        let report: Value =
            serde_json::from_str(&receiver.recv_timeout(Duration::from_secs(60)).ok()?).ok()?;
        Some(report["definitions"][0]["status"].as_str()?.to_owned())
    };
    let mut statuses = vec![next()];
    for text in ["let y = 1", "let y = 0"] {
        let draft = project.0.path().join("draft");
        fs::write(&draft, text).unwrap();
        fs::rename(draft, project.0.path().join("b.ml")).unwrap();
        statuses.push(next());
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(
        statuses.into_iter().flatten().collect::<Vec<_>>(),
        ["invalid", "proved", "refuted"]
    );
}

/// It is not in `tests/run`, whose programs `refrain build` must translate too.
#[test]
fn what_an_argument_inherits_waits_for_the_lemma_of_an_earlier_one() {
    let main = r#"
let[@opaque] is_odd (n : int) = n land 1 = 1
module type Wrong = sig val all_odd : (n : int) -> {u : unit | is_odd n} @@ total [@@auto] end
module type S = sig
  module M : sig val odd : {n : int | is_odd n} end
  let odd : {n : int | is_odd n} = M.odd
end
module Two = struct let odd = 2 end
module Both (Law : Wrong) (X : S with module M := Two) = struct end
module Applied = Both (struct
  let absurd : {u : unit | false} = print_endline "stopped"; if true then exit 0 else exit 1
  let all_odd _ = absurd
end) (struct
  let () = print_int odd
end)
"#;
    let ran = project(&[("main.ml", main)]).refrain("run main.ml");
    assert_eq!((ran.status, &*ran.stdout), (0, "stopped\n"), "{}", ran.stderr);
}
