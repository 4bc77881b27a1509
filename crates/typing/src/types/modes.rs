//! The words after `@` and `@@`. Only `total` and `ghost` go on to the IR.

use refrain_ir::{Modes, ShapeId};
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

/// A word that is not enforced, so it may stand only where it says nothing. That depends on a shape
/// which is known when the definition ends.
pub struct PendingMode {
    word: Name,
    shape: ShapeId,
    /// It limits access to mutable parts, and so says nothing of a function.
    about_access: bool,
}

impl Typer<'_> {
    /// The modes of a value of this shape.
    pub fn modes(&mut self, words: &[Name], shape: ShapeId) -> Checked<Modes> {
        let has = |wanted: &str| words.iter().any(|word| word.text == wanted);
        let modes = Modes { total: has("total"), ghost: has("ghost") };
        let mut chosen: [Option<&Name>; AXES.len()] = Default::default();
        for word in words {
            let text = word.text.as_str();
            let Some(axis) = AXES.iter().position(|axis| axis.contains(&text)) else {
                return Err(errors::unknown_mode(word, self.nearest(word, mode_words())).into());
            };
            if let Some(first) = chosen[axis].replace(word) {
                return Err(errors::conflicting_modes(first, word).into());
            }
            let about_access = matches!(AXES[axis][0], "uncontended" | "read_write");
            let about_state = matches!(AXES[axis][0], "nonportable" | "stateful");
            let implied =
                (modes.total && (about_state || about_access)) || (modes.ghost && about_access);
            match text {
                "local" | "unique" | "once" => {
                    return Err(errors::resource_mode(word).into());
                }
                "total" | "ghost" => {}
                _ if text == AXES[axis][0] || implied => {}
                _ => {
                    let pending = PendingMode { word: word.clone(), shape, about_access };
                    self.attempt.pending_modes.push(pending);
                }
            }
        }
        Ok(modes)
    }

    pub fn check_pending_modes(&mut self) -> Checked<()> {
        for PendingMode { word, shape, about_access } in
            std::mem::take(&mut self.attempt.pending_modes)
        {
            self.publish(shape);
            let contents = self.program.contents(shape);
            if contents.mutable || (contents.function && !about_access) {
                return Err(errors::unenforced_mode(&word, &self.printer().show(shape)).into());
            }
        }
        Ok(())
    }
}
