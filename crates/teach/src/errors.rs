//! What `check` accepts, and a solution may not do.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_driver::{Entry, status_word};

pub fn forbidden(at: Span, word: &str) -> Diagnostic {
    Diagnostic::error(Code(Kind::Trust, 10), at, format!("a solution may not use `{word}`"))
        .help("an exercise counts only when all of it is proved")
}

pub fn rests_on_trust(Entry { name, span, status }: &Entry) -> Diagnostic {
    let message = format!("`{name}` is only `{}`, and not proved", status_word(*status));
    Diagnostic::error(Code(Kind::Trust, 11), *span, message)
        .help("it rests on an axiom or an `assume_`; `refrain spec` shows which")
}

pub fn never_computed(at: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code(Kind::Trust, 12), at, format!("`{name}` never gets a value"))
        .label(at, "computing it raises, exits, needs input or takes too long")
        .help("a proof about a module that cannot be loaded says nothing; write the definition out")
}

pub fn need_not_return(at: Span, name: &str) -> Diagnostic {
    let message = format!("a solution could meet `{name}` by never returning");
    Diagnostic::warning(Code(Kind::Trust, 13), at, message)
        .help("add `@@ total`; or, if it has effects, `[@@terminates] [@@raises nothing]`")
}
