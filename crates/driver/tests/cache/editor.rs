//! A workspace: unsaved texts, the order of verdicts, previews and cancelling.

use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::channel;
use std::{fs, thread};

use refrain_diagnostics::Span;
use refrain_driver::{
    Analysis, Cancel, Options, Project, Report, Status, Update, Workspace, real_path,
};
use refrain_verify::{Cache, Key, Verifier};

use crate::Folder;

const POSITIVE: &str = "let f (x : int) : {r : int | r > 0} = if x > 0 then x else 1\n";
const WRONG: &str = "let f (x : int) : {r : int | r > 0} = x\n";
const USER: &str = "let g (x : int) : {r : int | r >= 0} = A.f x\n";
/// It makes each of the other files a small part of the project, and so worth a preview.
pub fn ballast() -> String {
    format!("(* {} *)", "ballast ".repeat(1000))
}

pub struct Editor {
    pub folder: Folder,
    pub workspace: Workspace,
}

impl Editor {
    pub fn new(files: &[(&str, &str)]) -> Editor {
        Editor { folder: Folder::new(files), workspace: Workspace::new(None) }
    }

    fn project(files: &[(&str, &str)]) -> Editor {
        Editor::new(&[files, &[("refrain.toml", "version = 1"), ("z.ml", &ballast())]].concat())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        real_path(&self.folder.project.path().join(name))
    }

    pub fn set(&self, name: &str, text: &str) {
        self.workspace.set_text(&self.path(name), text.into());
    }

    pub fn report(&self, name: &str) -> Report {
        let analysis = self.workspace.analyze(&self.path(name)).unwrap();
        analysis.verify(None, &Cancel::default(), &drop).unwrap()
    }

    fn statuses(&self, name: &str) -> String {
        let entries = self.report(name).definitions;
        entries.iter().map(|it| format!("{} {:?}. ", it.name, it.status)).collect()
    }

    /// The statuses in the order that they are heard, when `text` in a file has been edited.
    fn heard(&self, analysis: &Analysis, name: &str, text: &str) -> Vec<(String, Status)> {
        let file = analysis.file(&self.path(name)).unwrap();
        let start = analysis.sources[file].text.find(text).unwrap();
        heard(analysis, Span::new(file, start..start)).0
    }
}

pub fn heard(analysis: &Analysis, focus: Span) -> (Vec<(String, Status)>, Report) {
    let heard = Mutex::new(Vec::new());
    let hear = |update: Update| {
        heard.lock().unwrap().extend(update.entries.into_iter().map(|it| (it.name, it.status)));
    };
    let report = analysis.verify(Some(focus), &Cancel::default(), &hear).unwrap();
    (heard.into_inner().unwrap(), report)
}

#[test]
fn a_buffer_stands_for_its_file_until_it_is_closed() {
    let editor = Editor::project(&[("a.ml", POSITIVE), ("b.ml", USER)]);
    editor.set("b.ml", USER);
    editor.set("a.ml", WRONG);
    assert_eq!(editor.statuses("b.ml"), "f Refuted. g Blocked. ");
    editor.workspace.close(&editor.path("a.ml"));
    assert_eq!(editor.statuses("b.ml"), "f Proved. g Proved. ");
}

#[test]
fn a_file_need_not_be_on_disk_and_nor_need_its_folder() {
    let editor = Editor::project(&[("b.ml", USER)]);
    editor.set("_build/a.ml", WRONG);
    assert_eq!(editor.statuses("b.ml"), "g Invalid. ");
    editor.set("new/a.ml", POSITIVE);
    assert_eq!(editor.statuses("b.ml"), "g Proved. f Proved. ");
}

#[test]
fn a_lone_file_is_checked_with_only_what_it_uses() {
    let editor = Editor::new(&[("a.ml", POSITIVE), ("c.ml", WRONG)]);
    editor.set("b.ml", USER);
    assert_eq!(editor.statuses("b.ml"), "g Proved. f Proved. ");
    editor.folder.write("a.ml", WRONG);
    assert_eq!(editor.statuses("b.ml"), "g Blocked. f Refuted. ");
}

#[test]
fn the_disk_is_looked_at_afresh() {
    let editor = Editor::project(&[("a.ml", "external size : int -> int = \"size\"")]);
    editor.set("b.ml", "let g = A.size");
    let analyze = || editor.workspace.analyze(&editor.path("b.ml")).unwrap();
    assert!(std::sync::Arc::ptr_eq(&analyze(), &analyze()));
    assert_eq!(editor.statuses("b.ml"), "size Invalid. g Blocked. ");
    editor.folder.write("refrain.toml", "trusted = [\"A.size\"]");
    assert_eq!(editor.statuses("b.ml"), "size Trusted. g Trusted. ");
    editor.folder.write("refrain.toml", "sources = [\"src\"]");
    assert!(analyze().diagnostics[0].message.contains("cannot read the folder"));
    fs::create_dir(editor.path("src")).unwrap();
    assert!(analyze().diagnostics.iter().all(|it| !it.message.contains("folder")));
}

#[test]
fn the_edited_definition_comes_first_and_then_its_file() {
    let editor = Editor::project(&[("a.ml", WRONG), ("b.ml", "let g = 1\nlet h = 2\nlet i = g")]);
    let analysis = editor.workspace.analyze(&editor.path("b.ml")).unwrap();
    let names: Vec<_> = editor.heard(&analysis, "b.ml", "2").into_iter().map(|it| it.0).collect();
    assert_eq!(names, ["h", "g", "i", "f"]);
}

#[test]
fn a_name_is_heard_once_with_the_worse_of_its_checks() {
    let interface = "val f : int -> {r : int | r > 1}";
    let editor = Editor::project(&[("a.ml", POSITIVE), ("a.mli", interface)]);
    let analysis = editor.workspace.analyze(&editor.path("a.ml")).unwrap();
    let heard = editor.heard(&analysis, "a.ml", "else");
    assert_eq!(heard[0], ("f".into(), Status::Refuted));
    assert_eq!(heard.len(), analysis.names().len());
}

#[test]
fn a_known_failure_blocks_the_focus_and_is_still_reported() {
    let editor = Editor::new(&[]);
    let text = format!("{WRONG}let g (x : int) : {{r : int | r >= 0}} = f x");
    editor.set("a.ml", &text);
    let before = editor.report("a.ml");
    editor.set("a.ml", &format!("{text} - 1"));
    let analysis = editor.workspace.analyze(&editor.path("a.ml")).unwrap();
    let (heard, after) = heard(&analysis, analysis.names()[1].1);
    assert_eq!(heard, [("g".into(), Status::Blocked), ("f".into(), Status::Refuted)]);
    assert_eq!(after.diagnostics, before.diagnostics);
}

#[test]
fn a_preview_sees_the_edits_since_the_last_whole_check() {
    let editor = Editor::project(&[("a.ml", POSITIVE), ("b.ml", USER)]);
    editor.set("b.ml", USER);
    editor.report("b.ml");
    let status = || {
        let preview = editor.workspace.preview(&editor.path("b.ml")).unwrap();
        editor.heard(&preview, "b.ml", "A.f")
    };
    editor.set("b.ml", &USER.replace("f x", "f x - 1"));
    assert_eq!(status(), [("g".into(), Status::Proved)]);
    editor.set("a.ml", &POSITIVE.replace('>', ">="));
    assert_eq!(status(), [("g".into(), Status::Refuted)]);
    editor.set("a.ml", WRONG);
    assert_eq!(status(), [("g".into(), Status::Blocked)]);
}

#[test]
fn a_preview_finds_the_errors_that_a_whole_check_does() {
    let text = "type t = A of int\nlet f () = ignore oops; ignore (A true)\n";
    let editor = Editor::project(&[("a.ml", text)]);
    editor.set("a.ml", text);
    let whole = editor.workspace.analyze(&editor.path("a.ml")).unwrap();
    editor.set("a.ml", &format!("{text}\n"));
    let preview = editor.workspace.preview(&editor.path("a.ml")).unwrap();
    assert_eq!([whole.diagnostics.len(), preview.diagnostics.len()], [2, 2]);
}

#[test]
fn there_is_no_preview_where_another_module_can_settle_a_type() {
    for (cell, has_preview) in [("let r = ref []", false), ("let r = ref [0]", true)] {
        let editor = Editor::project(&[("a.ml", cell)]);
        editor.set("b.ml", "let () = A.r := [1]");
        editor.report("b.ml");
        editor.set("b.ml", "let () = A.r := [true]");
        assert_eq!(editor.workspace.preview(&editor.path("b.ml")).is_some(), has_preview);
    }
}

#[test]
fn a_cancelled_proof_leaves_no_trace() {
    let hard = "let cubes (a : {a : int | 0 < a && a < 999999}) (b : {b : int | 0 < b && b < 999999})
        (c : {c : int | 0 < c && c < 999999}) : {u : unit | a * a * a + b * b * b <> c * c * c} = ()";
    let editor = Editor::new(&[]);
    editor.set("a.ml", &format!("let first = 1\n{hard}"));
    let analysis = editor.workspace.analyze(&editor.path("a.ml")).unwrap();
    let (cancel, (send, receive)) = (Cancel::default(), channel());
    let contexts = refrain_solver::contexts_made();
    thread::scope(|scope| {
        let hear = |update: Update| send.send(update).unwrap();
        let (analysis, cancel) = (&analysis, &cancel);
        let run = scope.spawn(move || analysis.verify(Some(analysis.names()[0].1), cancel, &hear));
        assert_eq!(receive.recv().unwrap().entries[0].name, "first");
        while refrain_solver::contexts_made() == contexts {
            thread::yield_now();
        }
        cancel.cancel();
        assert!(run.join().unwrap().is_err());
    });
    assert!(receive.try_recv().is_err());
    assert_eq!(editor.statuses("a.ml"), "first Proved. cubes Unproved. ");
}

#[test]
fn a_crash_costs_one_definition_and_blocks_its_users() {
    /// Panics when it is first asked.
    struct Faulty(AtomicBool);

    impl Cache for Faulty {
        fn contains(&self, _: &Key) -> bool {
            assert!(self.0.swap(true, Ordering::Relaxed), "a fault");
            false
        }
        fn insert(&self, _: Key) {}
        fn has_failed(&self, _: &Key) -> bool {
            false
        }
        fn insert_failure(&self, _: Key) {}
    }

    let text = format!("{POSITIVE}let g x = f x\n{}", POSITIVE.replace("let f", "let h"));
    let analysis = Analysis::new(&Project::in_memory(&[("a.ml", &text)]), Options::default());
    let (program, faulty) = (&analysis.program, Faulty(false.into()));
    let verifier = Verifier::new(program, analysis.modes(), &analysis.sources, Default::default())
        .with_cache(Some(&faulty));
    let own = program.definitions().filter(|(_, it)| !it.library);
    let found: Vec<_> =
        own.map(|(id, _)| (verifier.verdict(id).status, verifier.crash(id))).collect();
    let crashed = (Status::Invalid, Some("a fault"));
    assert_eq!(found, [crashed, (Status::Blocked, None), (Status::Proved, None)]);
}
