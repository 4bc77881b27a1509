//! The words after `@` and `@@`.

use refrain_diagnostics::Span;
use refrain_ir::{Facets, Modes, Ownership};
use refrain_syntax::ast::Name;

use crate::errors;
use crate::typer::{Checked, Typer};

/// The words of each axis. The default comes first.
const AXES: [&[&str]; 11] = [
    &["partial", "total"],
    &["real", "ghost"],
    &["global", "local"],
    &["aliased", "unique"],
    &["many", "once"],
    &["nonportable", "shareable", "corruptible", "portable"],
    &["uncontended", "shared", "corrupted", "contended"],
    &["stateful", "reading", "writing", "stateless"],
    &["read_write", "read", "write", "immutable"],
    &["unyielding", "yielding"],
    &["forkable", "unforkable"],
];

pub fn mode_words() -> impl Iterator<Item = &'static str> {
    AXES.into_iter().flatten().copied()
}

/// A word with no meaning here restricts nothing that a proof relies on.
fn meaning(word: &str) -> Ownership {
    let (affirmed, denied) = match word {
        "global" => (Facets::empty(), Facets::LOCAL),
        "local" => (Facets::LOCAL, Facets::empty()),
        "aliased" => (Facets::ALIASED, Facets::empty()),
        "unique" => (Facets::empty(), Facets::ALIASED),
        "many" => (Facets::MANY, Facets::empty()),
        "once" => (Facets::empty(), Facets::MANY),
        "portable" | "stateless" => (Facets::PORTABLE, Facets::empty()),
        "nonportable" | "shareable" | "corruptible" => (Facets::empty(), Facets::PORTABLE),
        "uncontended" => (Facets::empty(), Facets::CONTENDED),
        "shared" => (Facets::SHARED, Facets::CORRUPTED),
        "corrupted" => (Facets::CORRUPTED, Facets::SHARED),
        "contended" => (Facets::CONTENDED, Facets::empty()),
        "read_write" => (Facets::empty(), Facets::IMMUTABLE),
        "read" => (Facets::BARS_WRITING, Facets::UNREADABLE),
        "write" => (Facets::BARS_READING, Facets::UNWRITABLE),
        "immutable" => (Facets::ACCESS, Facets::empty()),
        _ => (Facets::empty(), Facets::empty()),
    };
    Ownership { affirmed, denied }
}

impl Typer<'_> {
    pub fn modes(&mut self, words: &[Name]) -> Checked<Modes> {
        let mut chosen: [Option<&Name>; AXES.len()] = Default::default();
        for word in words {
            let Some(axis) = AXES.iter().position(|axis| axis.contains(&word.text.as_str())) else {
                return Err(errors::unknown_mode(word, self.nearest(word, mode_words())).into());
            };
            if let Some(first) = chosen[axis].replace(word) {
                return Err(errors::conflicting_modes(first, word).into());
            }
        }
        // What a word implies of an earlier axis gives way to a word of that axis.
        let meanings = chosen.into_iter().flatten().map(|word| meaning(&word.text));
        let ownership = meanings.fold(Ownership::default(), Ownership::or);
        let has = |wanted: &str| words.iter().any(|word| word.text == wanted);
        let owning = words.first().map(|word| self.owning(ownership, word.span));
        Ok(Modes { total: has("total"), ghost: has("ghost"), ..owning.unwrap_or_default() })
    }

    pub fn owning(&mut self, ownership: Ownership, span: Span) -> Modes {
        self.program.owning_files.extend((ownership != Ownership::default()).then_some(span.file));
        Modes { ownership, ..Modes::default() }
    }
}
