//! After any edits, a run with the cache reports exactly what a run without it does.

use refrain_driver::{Outcome, to_json};

use crate::{Workspace, shown};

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
    fn write(&self, workspace: &Workspace, edits: &[Edit], shift: usize) {
        for (file, (name, pieces)) in self.0.iter().enumerate() {
            let chosen = |(piece, texts): (usize, &Vec<&'static str>)| {
                let edit = edits.iter().find(|edit| (edit.0, edit.1) == (file, piece));
                texts[edit.map_or(0, |edit| edit.2)]
            };
            let text: String = pieces.iter().enumerate().map(chosen).collect();
            workspace.write(name, &("\n".repeat(shift) + &text));
        }
    }
}

fn parts() -> Vec<&'static str> {
    CHOICES.split("\n==== ").skip(1).collect()
}

#[test]
fn each_edit_that_changes_a_verdict_is_noticed() {
    for part in parts() {
        let (template, workspace) = (Template::of(&[part]), Workspace::new(&[]));
        template.write(&workspace, &[], 0);
        let original = workspace.cached(1);
        assert_eq!(Outcome::of(&original), Outcome::Accepted, "{}", shown(&original));
        for edit @ (file, piece, _) in template.edits() {
            template.write(&workspace, &[edit], 0);
            let (name, pieces) = &template.0[file];
            let place = format!("{name}: {:?} after {:?}", pieces[piece], pieces[piece - 1]);
            let afresh = workspace.afresh();
            assert_ne!(to_json(&afresh), to_json(&original), "{place}");
            assert_eq!(shown(&workspace.cached(1)), shown(&afresh), "{place}");
        }
    }
}

#[test]
fn random_edits_give_the_same_report_as_no_cache() {
    let template = Template::of(&parts());
    let possible = template.edits();
    for seed in 0..2 {
        let (mut random, workspace) = (fastrand::Rng::with_seed(seed), Workspace::new(&[]));
        let mut made = Vec::new();
        for step in 0..15 {
            made.retain(|_| random.u8(..3) > 0);
            made.extend((0..random.usize(..4)).map(|_| possible[random.usize(..possible.len())]));
            template.write(&workspace, &made, random.usize(..2));
            let cached = workspace.cached(random.usize(1..=4));
            assert_eq!(shown(&cached), shown(&workspace.afresh()), "seed {seed}, step {step}");
        }
    }
}
