//! What is outside the language, its limits, or what it trusts.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_syntax::ast::{Attribute, Name};

use crate::names::Namespace;
use crate::{MAX_ARITY, MAX_MODULE_SIZE, MAX_TYPE_SIZE};

/// Modules that an OCaml programmer would expect the library to have.
const ABSENT_MODULES: &str = "Arg ArrayLabels Atomic Complex Digest Domain Gc Int32 \
    Int64 Lexing ListLabels Mutex Nativeint Random Scanf Str StringLabels Uchar Unix Weak";

fn unsupported(number: u8, span: Span, message: String) -> Diagnostic {
    Diagnostic::error(Code(Kind::Unsupported, number), span, message)
}

/// `features` is a plural.
pub fn not_yet(span: Span, features: &str) -> Diagnostic {
    unsupported(50, span, format!("{features} are not supported yet"))
}

pub fn refused(span: Span, features: &str) -> Diagnostic {
    unsupported(51, span, format!("{features} are not part of the language"))
}

pub fn attribute_not_yet(attribute: &Attribute) -> Diagnostic {
    not_yet(attribute.span, "attributes in this place")
}

/// The error for an unbound name that is left out on purpose.
pub fn left_out(namespace: Namespace, name: &Name) -> Option<Diagnostic> {
    let (text, span) = (name.text.as_str(), name.span);
    Some(match (namespace, text) {
        (Namespace::Module, "Obj" | "Marshal") => {
            refused(span, &format!("the unchecked operations of `{text}`"))
        }
        (Namespace::Module, "Lazy") => refused(span, "lazy values"),
        (Namespace::Module, "Effect") => refused(span, "effects"),
        (Namespace::Module, _) if ABSENT_MODULES.split(' ').any(|module| module == text) => {
            unsupported(52, span, format!("the library has no module `{text}` yet"))
        }
        (Namespace::Value, _) if text.starts_with("unsafe_") => {
            refused(span, &format!("unchecked operations such as `{text}`"))
        }
        _ => return None,
    })
}

pub fn gadt(span: Span) -> Diagnostic {
    refused(span, "GADTs")
        .help("the result of a constructor must have distinct type variables as its arguments")
}

pub fn inner_polymorphism(span: Span) -> Diagnostic {
    refused(span, "polymorphic parameters")
        .help("`'a.` can only begin the type of a whole `let` or of a record field")
}

pub fn refined_type_alias(span: Span) -> Diagnostic {
    refused(span, "`as` names for refined types").help("declare an abbreviation with `type`")
}

pub fn unknown_primitive(symbol: &Name) -> Diagnostic {
    unsupported(55, symbol.span, format!("there is no primitive `{}`", symbol.text.escape_debug()))
}

pub fn untrusted_external(name: &Name, path: &str, symbol: &Name) -> Diagnostic {
    Diagnostic::error(
        Code(Kind::Trust, 1),
        name.span,
        format!("`{}` would have to be taken on trust", name.text),
    )
    .label(symbol.span, "nothing is known of this code")
    .help(format!("only a `%` primitive can be checked; to trust this, put `trusted = [\"{path}\"]` in refrain.toml"))
}

pub fn type_too_large(span: Span) -> Diagnostic {
    let message = format!("a type here has more than {MAX_TYPE_SIZE} parts");
    Diagnostic::error(Code(Kind::Limit, 20), span, message)
}

pub fn module_too_large(span: Span) -> Diagnostic {
    let message = format!("this module or signature has more than {MAX_MODULE_SIZE} items");
    Diagnostic::error(Code(Kind::Limit, 22), super::head_of(span), message)
}

pub fn too_many(what: &str, span: Span) -> Diagnostic {
    let message = format!("there are more than {MAX_ARITY} {what} here");
    Diagnostic::error(Code(Kind::Limit, 23), span, message).help("put them in a list or a record")
}

pub fn long_format(span: Span, limit: usize) -> Diagnostic {
    Diagnostic::error(
        Code(Kind::Limit, 21),
        span,
        format!("this format has more than {limit} conversions"),
    )
}
