//! Diagnostics as text for a terminal.

use crate::{Diagnostic, Sources};

pub fn render(diagnostic: &Diagnostic, sources: &Sources, _colour: bool) -> String {
    let at = sources.start(diagnostic.span);
    format!("{}:{}: {} {}\n", at.line, at.column, diagnostic.code, diagnostic.message)
}
