//! Errors in written types and declarations.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::Variance;
use refrain_syntax::ast::{Name, Path};

use super::{arguments, suggest, type_error};

pub fn type_arity(span: Span, path: &Path, wanted: usize, given: usize) -> Diagnostic {
    let (wanted, given) = (arguments(wanted), arguments(given));
    type_error(50, span, format!("the type `{path}` takes {wanted}, but is given {given}"))
}

pub fn free_type_variable(span: Span, name: &str) -> Diagnostic {
    type_error(51, span, format!("`{name}` is not a parameter of this declaration"))
        .help("a type must list its variables, as in `type 'a t`, and an exception can have none")
}

pub fn cyclic_abbreviation(span: Span, path: &Path) -> Diagnostic {
    type_error(52, span, format!("the abbreviation `{path}` is defined in terms of itself"))
        .help("recur through a variant or a record; for an earlier type of this name, write `type nonrec`")
}

pub fn constructor_result(span: Span, owner: &str) -> Diagnostic {
    type_error(
        53,
        span,
        format!("this constructor must build a value of `{owner}`, with no refinement"),
    )
}

pub fn misplaced_ghost(span: Span, place: &str) -> Diagnostic {
    type_error(54, span, format!("`ghost` is not allowed on {place}"))
        .help("only an immutable field of a record, or of an inline record, can be ghost")
}

pub fn not_inductive(span: Span, name: &Name) -> Diagnostic {
    type_error(55, span, format!("`{}` is not inductive", name.text))
        .note("An inductive type has a finite value and no mutable field. It recurs only with its own parameters,")
        .note("and never through a function, a mutable part or an abstract type.")
}

pub fn wrong_variance(span: Span, declared: Variance, found: Variance) -> Diagnostic {
    let [declared, found] =
        [declared, found].map(|variance| format!("{variance:?}").to_lowercase());
    type_error(56, span, format!("this parameter is declared {declared}, but it is {found}"))
}

pub fn wrong_kind(span: Span, shown: &str, fault: &str) -> Diagnostic {
    type_error(57, span, format!("`{shown}` does not have the kind that is asked for: it {fault}"))
}

pub fn looser_kind(span: Span, variable: &str, kind: &str) -> Diagnostic {
    type_error(58, span, format!("`{variable}` is declared for more types than this code accepts"))
        .help(format!("in a `val`, give it the kind that the code needs: `({variable} : {kind})`"))
}

pub fn unknown_mode(word: &Name, nearest: Option<&str>) -> Diagnostic {
    suggest(syntax_error(80, word.span, format!("`{}` is not a mode", word.text)), nearest)
}

pub fn conflicting_modes(first: &Name, second: &Name) -> Diagnostic {
    syntax_error(
        81,
        second.span,
        format!("`{}` cannot be written beside `{}`", second.text, first.text),
    )
    .help("they answer the same question, so keep one")
}

pub fn unknown_kind(word: &Name, nearest: Option<&str>) -> Diagnostic {
    suggest(
        syntax_error(82, word.span, format!("`{}` means nothing in a kind", word.text)),
        nearest,
    )
}

fn syntax_error(number: u8, span: Span, message: String) -> Diagnostic {
    Diagnostic::error(Code(Kind::Syntax, number), span, message)
}
