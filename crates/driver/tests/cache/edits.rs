//! After any edits, a run with the cache reports exactly what a run without it does.

use refrain_diagnostics::Span;
use refrain_driver::{Cancel, Outcome, Report, to_json};

use crate::editor::{Editor, ballast, heard};
use crate::{Folder, shown};

const CHOICES: &str = include_str!("choices.txt");

/// Files as lists of pieces. A piece has one text, or several to choose from.
struct Template(Vec<(&'static str, Vec<Vec<&'static str>>)>);

/// A file, a piece of it, and the text that is chosen for that.
type Edit = (usize, usize, usize);

impl Template {
    fn of(parts: &[&'static str]) -> Template {
        let piece = |text: &'static str| match text.rsplit_once(">>") {
            Some((choices, rest)) => vec![choices.split(" ## ").collect(), vec![rest]],
            None => vec![vec![text]],
        };
        let file = |text: &'static str| {
            let (name, text) = text.split_once('\n').unwrap();
            (name, text.split("<<").flat_map(piece).collect())
        };
        Template(parts.iter().flat_map(|part| part.split("\n# ").skip(1)).map(file).collect())
    }

    fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (file, (_, pieces)) in self.0.iter().enumerate() {
            for (piece, texts) in pieces.iter().enumerate() {
                edits.extend((1..texts.len()).map(|choice| (file, piece, choice)));
            }
        }
        edits
    }

    /// Each file starts with this many blank lines.
    fn texts(&self, edits: &[Edit], shift: usize) -> Vec<(&'static str, String)> {
        let text = |(file, (name, pieces)): (usize, &(&'static str, Vec<_>))| {
            let chosen = |(piece, texts): (usize, &Vec<&'static str>)| {
                let edit = edits.iter().find(|edit| (edit.0, edit.1) == (file, piece));
                texts[edit.map_or(0, |edit| edit.2)]
            };
            let text: String = pieces.iter().enumerate().map(chosen).collect();
            (*name, "\n".repeat(shift) + &text)
        };
        self.0.iter().enumerate().map(text).collect()
    }

    fn write(&self, folder: &Folder, edits: &[Edit], shift: usize) {
        self.texts(edits, shift).iter().for_each(|(name, text)| folder.write(name, text));
    }
}

fn parts() -> Vec<&'static str> {
    CHOICES.split("\n==== ").skip(1).collect()
}

#[test]
fn each_edit_that_changes_a_verdict_is_noticed() {
    for part in parts() {
        let (template, folder) = (Template::of(&[part]), Folder::new(&[]));
        template.write(&folder, &[], 0);
        let original = folder.cached(1);
        assert_eq!(Outcome::of(&original), Outcome::Accepted, "{}", shown(&original));
        for edit @ (file, piece, _) in template.edits() {
            template.write(&folder, &[edit], 0);
            let (name, pieces) = &template.0[file];
            let place = format!("{name}: {:?} after {:?}", pieces[piece], pieces[piece - 1]);
            let afresh = folder.afresh();
            assert_ne!(to_json(&afresh), to_json(&original), "{place}");
            assert_eq!(shown(&folder.cached(1)), shown(&afresh), "{place}");
        }
    }
}

#[test]
fn random_edits_give_the_same_report_as_no_cache() {
    let template = Template::of(&parts());
    let possible = template.edits();
    for seed in 0..2 {
        let (mut random, folder) = (fastrand::Rng::with_seed(seed), Folder::new(&[]));
        let mut made = Vec::new();
        for step in 0..15 {
            made.retain(|_| random.u8(..3) > 0);
            made.extend((0..random.usize(..4)).map(|_| possible[random.usize(..possible.len())]));
            template.write(&folder, &made, random.usize(..2));
            let cached = folder.cached(random.usize(1..=4));
            assert_eq!(shown(&cached), shown(&folder.afresh()), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn random_edits_in_an_editor_end_with_the_report_of_a_check() {
    let template = Template::of(&parts());
    let possible = template.edits();
    let (mut random, mut made, mut previews) = (fastrand::Rng::with_seed(2), Vec::new(), 0);
    let fixed = [("refrain.toml", "version = 1"), ("z.ml", &ballast())];
    let (editor, saved) = (Editor::new(&fixed), Folder::new(&fixed));
    for step in 0..40 {
        let edit = possible[random.usize(..possible.len())];
        made.retain(|_| random.bool());
        made.insert(0, edit);
        template.write(&saved, &made, 0);
        for (name, text) in template.texts(&made, 0) {
            if text.trim().is_empty() || random.u8(..4) == 0 {
                editor.folder.write(name, &text);
                editor.workspace.close(&editor.path(name));
            } else {
                editor.set(name, &text);
            }
        }
        let expected = saved.afresh().remove(0);
        let name = template.0[edit.0].0;
        let name = if saved.project.path().join(name).exists() { name } else { "z.ml" };
        let path = editor.path(name);

        if let Some(preview) = editor.workspace.preview(&path) {
            let is_here =
                |span: Span| expected.sources[span.file].name.ends_with(&format!("/{name}"));
            let entries = expected.definitions.iter().filter(|it| is_here(it.span));
            let file = preview.file(&path).unwrap();
            let (heard, _) = heard(&preview, Span { file, start: 0, end: u32::MAX });
            for entry in entries {
                assert!(
                    heard.contains(&(entry.name.clone(), entry.status)),
                    "step {step}, {name}: {entry:?} is not among {heard:?}\n{:?}",
                    preview.diagnostics
                );
                previews += 1;
            }
        }
        let analysis = editor.workspace.analyze(&path).unwrap();
        if random.u8(..4) == 0 {
            let cancel = Cancel::default();
            assert!(analysis.verify(None, &cancel, &|_| cancel.cancel()).is_err());
            continue;
        }
        let (_, report) = heard(&analysis, random.choice(analysis.names()).unwrap().1);
        let seen = |it: &Report| format!("{:#?}", (&it.diagnostics, &it.definitions, &it.crashes));
        assert_eq!(seen(&report), seen(&expected), "step {step}");
    }
    assert!(previews > 20);
}
