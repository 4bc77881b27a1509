//! What cannot be written as OCaml.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};

fn unsupported(number: u8, span: Span, message: String) -> Diagnostic {
    Diagnostic::error(Code(Kind::Unsupported, number), span, message)
}

pub fn out_of_scope(span: Span, name: &str) -> Diagnostic {
    let subject = if name.is_empty() { "a value".into() } else { format!("`{name}`") };
    unsupported(80, span, format!("the OCaml for this needs {subject}, which has no name here"))
        .help("name it with a `let` or in an interface, and let no later definition hide it")
}

pub fn unrunnable(span: Span) -> Diagnostic {
    unsupported(81, span, "the test of this `assume_` cannot be written as OCaml".into())
        .help("test the value with a function of your own")
}

pub fn not_inherited(span: Span, name: &str) -> Diagnostic {
    let message = format!("`build` cannot copy `{name}` from the signature into this module");
    unsupported(82, span, message).help(format!("write the definition of `{name}` here too"))
}

pub fn zarith_is_hidden(span: Span) -> Diagnostic {
    unsupported(83, span, "`Bigint` needs Zarith's module `Z`, which this program hides".into())
        .help("give your own module `Z` another name")
}

pub fn machine_only(span: Span, primitive: &str) -> Diagnostic {
    unsupported(87, span, format!("`{primitive}` exists only on the built-in machine"))
        .help("use the library's channels and `Printf` instead")
}
