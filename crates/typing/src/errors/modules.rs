//! Errors about modules, signatures and files.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::{Constructor, Decl};
use refrain_syntax::ast::Name;
use smol_str::SmolStr;

use super::names::noun;
use super::type_error;
use crate::names::Namespace;

const DECLARED: &str = "the signature declares it here";

/// What to underline of a module, which may be a whole file.
pub fn head_of(module: Span) -> Span {
    if module.range().len() <= 60 { module } else { Span { end: module.start, ..module } }
}

pub fn not_a_structure(span: Span) -> Diagnostic {
    type_error(70, span, "this is a functor, which has no items of its own")
        .help("apply it to a module first")
}

pub fn not_a_functor(span: Span) -> Diagnostic {
    type_error(71, span, "this module is not a functor that can take this argument")
}

pub fn generative_argument(span: Span) -> Diagnostic {
    type_error(72, span, "this functor is generative, so its argument must be `()`")
}

pub fn other_module_form(module: Span, wants_functor: bool) -> Diagnostic {
    let (wanted, found) =
        if wants_functor { ("functor", "structure") } else { ("structure", "functor") };
    type_error(
        73,
        head_of(module),
        format!("the signature asks for a {wanted}, but this has a {found}"),
    )
}

pub fn missing_item(
    module: Span,
    namespace: Namespace,
    name: &str,
    declared: Option<Span>,
) -> Diagnostic {
    let noun = if namespace == Namespace::Constructor { "exception" } else { noun(namespace) };
    let error = type_error(
        74,
        head_of(module),
        format!("this module has no {noun} `{name}`, which its signature needs"),
    );
    declared.into_iter().fold(error, |error, declared| error.label(declared, DECLARED))
}

pub fn shadowed_item(module: Span, name: &str, declared: Span) -> Diagnostic {
    type_error(75, head_of(module), format!("no module can have this signature's `{name}`"))
        .label(declared, "it needs an item that the signature later hides or removes")
}

/// `why` completes "it …".
pub fn other_type(span: Span, declared: &Decl, why: &str) -> Diagnostic {
    type_error(76, span, format!("the type `{}` is not as it is declared", declared.name))
        .label(span, format!("here it {why}"))
        .label(declared.span, "it is declared here")
}

pub fn other_exception(span: Span, declared: &Constructor) -> Diagnostic {
    type_error(
        77,
        span,
        format!("the exception `{}` is not as its signature declares it", declared.name),
    )
    .label(span, "here it has other arguments or refinements")
    .label(declared.span, DECLARED)
}

pub fn other_value(name: &Name, found: &str, wanted: &str, declared: Span) -> Diagnostic {
    type_error(
        78,
        name.span,
        format!("`{}` does not have the type that its signature declares", name.text),
    )
    .label(name.span, format!("this has type `{found}`"))
    .label(declared, format!("the signature needs `{wanted}`"))
}

pub fn other_definition(name: &Name, declared: Span) -> Diagnostic {
    type_error(
        79,
        name.span,
        format!("`{}` is not the definition that its signature gives", name.text),
    )
    .label(name.span, "this differs, once its names are resolved")
    .label(declared, "clients unfold this one")
    .help("leave it out: a module inherits the `let`s of its signature")
}

pub fn pattern_in_signature(span: Span, name: &Name) -> Diagnostic {
    type_error(
        80,
        span,
        format!("`{}` cannot be restated, since its signature binds it by a pattern", name.text),
    )
}

pub fn no_equation(attribute: Span, name: &Name) -> Diagnostic {
    let name = &name.text;
    type_error(81, attribute, format!("`{name}` is transparent, but has no equation"))
        .help(format!("add `val {name}_def : (x : …) -> {{u : unit | {name} x === …}} @@ total`, or define it here with `let`"))
}

pub fn escaping_local_type(span: Span, name: &str) -> Diagnostic {
    type_error(85, head_of(span), format!("the type `{name}` would escape its `let module`"))
        .note("It may be another type in each call of the function around it.")
}

pub fn private_type(span: Span, name: &str) -> Diagnostic {
    type_error(83, span, format!("the type `{name}` is private"))
        .label(span, "only its own module can build or change such a value")
}

/// `loading` starts with the module that is named, and ends with the one that names it.
pub fn module_cycle(name: &Name, loading: &[SmolStr]) -> Diagnostic {
    let chain: Vec<_> =
        loading.iter().chain([&name.text]).map(|module| format!("`{module}`")).collect();
    type_error(84, name.span, format!("the module `{}` depends on itself", name.text))
        .label(name.span, "this use closes the cycle")
        .note(format!("{} uses {}.", chain[0], chain[1..].join(", which uses ")))
}

pub fn no_implementation(interface: Span, name: &str) -> Diagnostic {
    Diagnostic::error(
        Code(Kind::Trust, 2),
        interface,
        format!("the module `{name}` has an interface, but no implementation"),
    )
    .help("write its .ml file, or pass `--interfaces` to take the interface on trust")
}
