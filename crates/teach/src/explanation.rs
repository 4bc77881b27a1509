//! What each error code means, from the pages of `docs/errors`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use itertools::Itertools;
use pulldown_cmark::HeadingLevel;
use refrain_diagnostics::Code;
use refrain_driver::Report;
use serde::Serialize;

use crate::markdown::{Section, pages, sections, to_plain_text};

static PAGES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../docs/errors");

#[derive(Serialize)]
pub struct Explanation {
    pub code: &'static str,
    pub title: &'static str,
    /// Markdown with two blocks of code: an example that gets the error, and then its fix.
    pub body: &'static str,
}

/// In order of code.
pub fn explanations() -> &'static [Explanation] {
    static ALL: LazyLock<Vec<Explanation>> = LazyLock::new(|| {
        let sections = pages(&PAGES).flat_map(|(_, page)| sections(page, HeadingLevel::H2));
        let parse = |Section { title, body }: Section<'static>| {
            let (code, title) = title.split_once(": ").expect("a heading starts with its code");
            Explanation { code, title, body: body.trim() }
        };
        sections.map(parse).sorted_by_key(|it| it.code).collect()
    });
    &ALL
}

/// For a code such as `R0401`, `r0401` or `401`.
pub fn explanation(code: &str) -> Option<&'static Explanation> {
    let number: u16 = code.strip_prefix(['R', 'r']).unwrap_or(code).parse().ok()?;
    let code = format!("R{number:04}");
    explanations().iter().find(|it| it.code == code)
}

/// A line that tells where to read about the first error, or else the first warning, if any.
pub fn pointer_to_explanation<'a>(reports: impl IntoIterator<Item = &'a Report>) -> String {
    let diagnostics = reports.into_iter().flat_map(|report| &report.diagnostics);
    let first = diagnostics.min_by_key(|it| !it.is_error());
    first.map_or_else(String::new, |it| pointer_to(it.code) + "\n")
}

pub fn pointer_to(code: Code) -> String {
    format!("For an example and its fix, run `refrain explain {code}`.")
}

impl Explanation {
    pub fn headline(&self) -> String {
        format!("{}: {}\n", self.code, self.title)
    }

    pub fn to_text(&self) -> String {
        format!("{}\n{}\n", self.headline(), to_plain_text(self.body))
    }
}
