//! Spans, errors as data, and their rendering.

mod cancel;
mod diagnostic;
mod fault;
mod render;
mod source;

pub use cancel::{Cancel, Cancelled, interruptible, stop_if_cancelled};
pub use diagnostic::{Code, Diagnostic, Kind, Label, Severity};
pub use fault::{Fault, Topic, catch_fault, catch_panic, current_topic, exceed_limit, working_on};
pub use render::render;
pub use source::{FileId, Position, SourceFile, Sources, Span};

/// Runs one step of a recursive walk, on a new stack segment if this one is nearly full.
/// Work that has been cancelled stops here.
pub fn deep<T>(step: impl FnOnce() -> T) -> T {
    stop_if_cancelled();
    stacker::maybe_grow(256 * 1024, 4 * 1024 * 1024, step)
}
