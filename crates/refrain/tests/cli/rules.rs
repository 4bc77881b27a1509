//! `check --alone` and `refrain rules`. The tests that need dune run only with `--ignored`.

use std::fs;

use crate::{Project, column, project};

const POSITIVE: &str = "val one : {n : int | n > 0}";

/// `Main` names `Count`, whose interface names `Level`. Only the body of `Count` names `Far`.
fn layered() -> Project {
    project(&[
        ("dune-project", "(lang dune 2.0)"),
        ("app/dune", "(include refrain.inc)"),
        ("app/refrain.toml", "sources = ['src', 'caf\u{e9} %{x}']\ndependencies = ['../lib']"),
        ("app/src/main.ml", "let two : {n : int | n > 0} = Count.one"),
        ("app/src/count.mli", "val one : Level.t"),
        ("app/src/count.ml", "let one = Far.one"),
        ("app/caf\u{e9} %{x}/level.ml", "type t = {n : int | n > 0}"),
        ("lib/refrain.toml", ""),
        ("lib/far.mli", POSITIVE),
        ("lib/far.ml", "let one = 1"),
        ("lib/unused.ml", "("),
    ])
}

#[test]
fn a_module_is_checked_alone_from_the_interfaces_of_the_others() {
    let project = project(&[
        ("refrain.toml", ""),
        ("client.ml", "let two : {n : int | n > 0} = Far.one"),
        ("far.mli", POSITIVE),
        ("far.ml", "let one = 0"),
        ("bare.mli", POSITIVE),
    ]);
    let report = project.json("--alone Client");
    assert!(report["ok"] == true && report["definitions"][0]["status"] == "trusted", "{report}");
    assert_eq!(column(&project.json("--alone Far")["diagnostics"], "kind"), ["refuted"]);
    for module in ["Bare", "Gone"] {
        let ran = project.refrain(&format!("check --alone {module}"));
        assert!(
            ran.status == 2 && ran.stderr.contains("has no .ml file for the module"),
            "{ran:?}"
        );
    }
}

#[test]
fn each_rule_lists_exactly_the_files_that_its_module_reads() {
    let project = layered();
    let ran = project.command("rules").current_dir(project.0.path().join("app")).output().unwrap();
    insta::assert_snapshot!(String::from_utf8(ran.stdout).unwrap());
}

#[test]
fn rules_are_refused_for_faults_that_no_module_shows_alone() {
    let cycle = [("a.mli", POSITIVE), ("a.ml", "let one = B.one"), ("b.mli", POSITIVE)];
    let weak = [("a.ml", "let r = ref []"), ("c.ml", "let () = A.r := [1]")];
    for (files, last, cause) in [
        (&cycle[..], "let one = A.one", "depends on itself"),
        (&cycle[..1], "let one = A.one", "no implementation"),
        (&weak[..], "let () = A.r := [true]", "expected"),
    ] {
        let project = project(&[files, &[("b.ml", last), ("refrain.toml", "")]].concat());
        assert_eq!(project.refrain("check --alone B").status, 0);
        let ran = project.refrain("rules");
        assert!(ran.status == 1 && ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn rules_need_a_manifest_and_a_module() {
    for (file, cause) in [("a.ml", "no `refrain.toml`"), ("refrain.toml", "no .ml file")] {
        let ran = project(&[(file, "")]).refrain("rules");
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{ran:?}");
    }
}

mod compiled {
    use super::*;

    impl Project {
        fn with_rules(self) -> Project {
            let ran = self.command("rules").current_dir(self.0.path().join("app")).output();
            fs::write(self.0.path().join("app/refrain.inc"), ran.unwrap().stdout).unwrap();
            self
        }

        /// The modules that a build checks, which must pass.
        fn rechecked(&self) -> Vec<String> {
            let ran = self.dune("build @refrain");
            assert_eq!(ran.status, 0, "{ran:?}");
            let log = self.read("_build/log");
            let runs = log.lines().filter_map(|line| line.split_once("--alone="));
            let mut modules: Vec<_> =
                runs.map(|(_, rest)| rest.trim_end_matches([')', '\'']).to_owned()).collect();
            modules.sort();
            modules
        }

        fn fails_with(&self, cause: &str) {
            for build in ["build @refrain", "build"] {
                let ran = self.dune(build);
                assert!(ran.status == 1 && ran.stderr.contains(cause), "{ran:?}");
            }
        }
    }

    #[test]
    #[ignore = "needs dune"]
    fn dune_checks_again_only_what_an_edit_can_affect() {
        let project = layered().with_rules();
        assert_eq!(project.rechecked(), ["Count", "Far", "Level", "Main"]);
        assert!(project.rechecked().is_empty());
        project.write("lib/far.ml", "let one = 2");
        assert_eq!(project.rechecked(), ["Far"]);
        project.write("lib/far.mli", "val one : {n : int | n > 1}");
        assert_eq!(project.rechecked(), ["Count", "Far"]);
        project.write("lib/far.ml", "let one = -1");
        project.fails_with("far.ml:1:11: error[R0403]");
    }

    #[test]
    #[ignore = "needs dune"]
    fn stale_rules_fail_until_they_are_promoted() {
        let project = layered().with_rules();
        project.write("app/src/late.ml", "let one : {n : int | n > 0} = 0");
        project.fails_with("Late.checked");
        assert_eq!(project.dune("promote").status, 0);
        project.fails_with("late.ml:1:31: error[R0403]");

        fs::remove_file(project.0.path().join("app/src/late.ml")).unwrap();
        project.fails_with("Late.checked");
        assert_eq!(project.dune("promote").status, 0);
        project.rechecked();

        project.write("lib/far.ml", "let one = Count.one");
        project.fails_with("depends on itself");
    }
}
