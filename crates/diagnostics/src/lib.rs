//! Spans, errors as data, and their rendering.

mod diagnostic;
mod render;
mod source;

pub use diagnostic::{Code, Diagnostic, Kind, Label, Severity};
pub use render::render;
pub use source::{FileId, Position, SourceFile, Sources, Span};

/// Runs one step of a recursive walk, on a new stack segment if this one is nearly full.
pub fn deep<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, step)
}
