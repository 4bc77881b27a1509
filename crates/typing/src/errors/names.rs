//! Errors about names and scope.

use refrain_diagnostics::{Diagnostic, Span};
use refrain_syntax::ast::{Name, Path};

use super::{refused, suggest, type_error};
use crate::names::{Bar, Namespace};

pub(super) fn noun(namespace: Namespace) -> &'static str {
    match namespace {
        Namespace::Value => "value",
        Namespace::Constructor => "constructor",
        Namespace::Field => "field",
        Namespace::Type => "type",
        Namespace::TypeVariable => "type variable",
        Namespace::Module => "module",
        Namespace::ModuleType => "module type",
    }
}

pub fn unbound(
    namespace: Namespace,
    name: &Name,
    in_module: bool,
    nearest: Option<&str>,
) -> Diagnostic {
    let (noun, text) = (noun(namespace), &name.text);
    let message = match in_module {
        true => format!("this module has no {noun} `{text}`"),
        false => format!("there is no {noun} named `{text}` here"),
    };
    suggest(type_error(1, name.span, message), nearest)
}

pub fn no_such_member(
    namespace: Namespace,
    name: &Name,
    owner: &str,
    nearest: Option<&str>,
) -> Diagnostic {
    let message = format!("`{owner}` has no {} `{}`", noun(namespace), name.text);
    suggest(type_error(2, name.span, message), nearest)
}

pub fn repeated_name(name: &Name, first: Span) -> Diagnostic {
    type_error(3, name.span, format!("`{}` is given twice", name.text))
        .label(first, "first here")
        .label(name.span, "and again here")
}

/// A name that is used inside its own definition, which has no `rec`.
pub fn own_name(name: &Name, in_predicate: bool) -> Diagnostic {
    match in_predicate {
        true => own_signature(name),
        false => type_error(
            4,
            name.span,
            format!("`{}` is not in scope in its own definition", name.text),
        )
        .help("write `let rec` to make a function recursive"),
    }
}

fn own_signature(name: &Name) -> Diagnostic {
    let message =
        format!("`{}` cannot be used in the types or the measure of its own definition", name.text);
    type_error(5, name.span, message)
        .help("a function is known only once it is checked; state this in a lemma after it")
}

pub fn barred(bar: Bar, name: &Name, declared: Span) -> Diagnostic {
    let (text, span) = (&name.text, name.span);
    match bar {
        Bar::OwnSignature => own_signature(name),
        Bar::NotPlainParameter => type_error(
            6,
            span,
            format!("a function's type cannot mention `{text}`, which is not a whole parameter"),
        )
        .label(declared, "it is bound in a pattern, or has a default")
        .help("make the parameter a plain variable, and take it apart in the predicate"),
        Bar::LaterField => type_error(7, span, format!("the field `{text}` is not in scope yet"))
            .label(declared, "it is declared here")
            .help("the type of a field can mention only the fields before it"),
        Bar::MutableField => {
            type_error(8, span, format!("a type cannot mention the mutable field `{text}`"))
                .label(declared, "a write to this could make the predicate false")
        }
        Bar::OwnDeclaration => type_error(
            9,
            span,
            format!("`{text}` cannot be used in a predicate of its own declaration"),
        )
        .label(declared, "it is declared here")
        .help("declare the plain type first, and then refine it in a second declaration"),
        Bar::CyclicValue => refused(span, "cyclic values")
            .label(span, format!("`{text}` is used while it is being defined"))
            .help("only a function can use the names of its own `let rec`"),
    }
}

pub fn uneven_alternatives(span: Span, name: &str) -> Diagnostic {
    type_error(10, span, format!("this alternative does not bind `{name}`"))
        .help("both sides of `|` must bind the same variables")
}

pub fn captured_mutable(name: &Name, declared: Span) -> Diagnostic {
    type_error(
        11,
        name.span,
        format!("a function cannot capture the mutable variable `{}`", name.text),
    )
    .label(declared, "it is declared outside the function")
    .help("use a `ref` instead")
}

pub fn immutable_variable(name: &Name) -> Diagnostic {
    type_error(12, name.span, format!("`{}` is not a mutable variable", name.text))
        .help("`<-` needs `let mutable`; a `ref` is assigned with `:=`")
}

pub fn inline_record_escapes(name: &Name) -> Diagnostic {
    type_error(
        13,
        name.span,
        format!("`{}` is an inline record, which is not a value by itself", name.text),
    )
    .help("use its fields, or put it back under its constructor")
}

pub fn not_an_exception(path: &Path) -> Diagnostic {
    type_error(14, path.span(), format!("`{path}` is not an exception"))
}
