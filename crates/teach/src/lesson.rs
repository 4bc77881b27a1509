//! The lessons of `docs/tutorial`, whose README gives their format.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use pulldown_cmark::HeadingLevel;
use serde::Serialize;

use crate::Task;
use crate::markdown::{Section, fences, pages, sections};

pub(crate) static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../docs/tutorial");

#[derive(Serialize)]
pub struct Lesson {
    /// The name of its page, such as `01-wraparound`.
    pub id: &'static str,
    pub title: &'static str,
    pub blocks: Vec<Block>,
    pub exercises: Vec<Exercise>,
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
pub enum Block {
    /// Markdown.
    Prose(&'static str),
    /// A whole program, which a transcript calls `example.ml`.
    Snippet(&'static str),
    /// Commands on the snippet above, with what they print.
    Transcript(&'static str),
}

#[derive(Serialize)]
pub struct Exercise {
    /// Its files are `name.mli` and `name.ml`. No two in the tutorial have the same.
    pub name: &'static str,
    pub title: &'static str,
    /// Markdown.
    pub prose: &'static str,
    pub interface: &'static str,
    pub starter: &'static str,
    pub solution: &'static str,
}

pub fn lessons() -> &'static [Lesson] {
    static LESSONS: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
        let parse = |(id, page)| {
            Lesson::parse(id, page).unwrap_or_else(|| panic!("the lesson {id} is malformed"))
        };
        pages(&PAGES).map(parse).collect()
    });
    &LESSONS
}

impl Lesson {
    fn parse(id: &'static str, page: &'static str) -> Option<Lesson> {
        let Section { title, body } = sections(page, HeadingLevel::H1).pop()?;
        let (text, exercises) = body.split_once("\n## Exercises")?;
        let exercises = sections(exercises, HeadingLevel::H3).into_iter().map(Exercise::parse);
        Some(Lesson {
            id,
            title,
            blocks: blocks(text),
            exercises: exercises.collect::<Option<_>>()?,
        })
    }
}

fn blocks(text: &'static str) -> Vec<Block> {
    let (mut blocks, mut done) = (Vec::new(), 0);
    let prose =
        |text: &'static str| Some(text.trim()).filter(|it| !it.is_empty()).map(Block::Prose);
    for fence in fences(text) {
        let block = match fence.language {
            "ocaml" => Block::Snippet(fence.code),
            "console" => Block::Transcript(fence.code),
            _ => continue,
        };
        blocks.extend(prose(&text[done..fence.whole.start]).into_iter().chain([block]));
        done = fence.whole.end;
    }
    blocks.extend(prose(&text[done..]));
    blocks
}

impl Exercise {
    fn parse(Section { title, body }: Section<'static>) -> Option<Exercise> {
        let fences: Vec<_> = fences(body).collect();
        let [.., interface, starter, solution] = &fences[..] else { return None };
        let name = interface.label?.strip_suffix(".mli")?;
        let is_labelled =
            starter.label?.strip_suffix(".ml") == Some(name) && solution.label? == "solution";
        is_labelled.then(|| Exercise {
            name,
            title,
            prose: body[..interface.whole.start].trim(),
            interface: interface.code,
            starter: starter.code,
            solution: solution.code,
        })
    }

    pub fn task(&self) -> Task {
        Task { name: self.name.into(), interface: self.interface.into(), given: Vec::new() }
    }
}
