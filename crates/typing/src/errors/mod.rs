//! The wording of every error of this stage.

mod modules;
mod names;
mod refusals;
mod types;
mod values;

pub use modules::*;
pub use names::*;
pub use refusals::*;
pub use types::*;
pub use values::*;

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};

fn type_error(number: u8, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code(Kind::Type, number), span, message)
}

fn suggest(error: Diagnostic, nearest: Option<&str>) -> Diagnostic {
    match nearest {
        Some(nearest) => error.help(format!("did you mean `{nearest}`?")),
        None => error,
    }
}

fn arguments(count: usize) -> String {
    match count {
        0 => "no argument".into(),
        1 => "1 argument".into(),
        _ => format!("{count} arguments"),
    }
}
