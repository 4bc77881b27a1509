//! Errors in expressions and patterns.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::{Label, Primitive, Scalar, Shape, ShapeId};
use refrain_syntax::ast::{Name, Path};
use smol_str::SmolStr;

use super::{arguments, head_of, type_error};
use crate::infer::Mismatch;
use crate::infer::show::Printer;

/// What has the wrong type.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Expression,
    Pattern,
    Annotation,
    /// What stands before `.field` or `with`. Here the record is `found`.
    Base,
    /// The branch of an `if` with no `else`.
    LoneBranch,
    /// A variable on the right of an or-pattern.
    Alternative,
}

pub fn mismatch(
    printer: &mut Printer,
    subject: Subject,
    span: Span,
    shapes: [ShapeId; 2],
    why: Mismatch,
) -> Diagnostic {
    let [found, expected] = shapes.map(|shape| printer.show(shape));
    let message = match subject {
        Subject::Expression => format!("expected `{expected}`, but this has type `{found}`"),
        Subject::Pattern => {
            format!("this pattern is for `{found}`, but the value has type `{expected}`")
        }
        Subject::Annotation => format!("expected `{expected}`, but this says `{found}`"),
        Subject::Base => format!("expected the record `{found}`, but this has type `{expected}`"),
        Subject::LoneBranch => {
            format!("an `if` with no `else` gives `unit`, but this has type `{found}`")
        }
        Subject::Alternative => {
            format!("this has type `{found}` here, but `{expected}` in an earlier alternative")
        }
    };
    match why {
        Mismatch::Infinite => type_error(21, span, message).note("A type cannot contain itself."),
        Mismatch::Escape(variable) => type_error(22, span, message).note(format!(
            "`{}` must stand for any type, so nothing outside its definition can have it.",
            printer.show(variable)
        )),
        Mismatch::Clash(a, b) => {
            let mut error = type_error(20, span, message);
            let [left, right] = [a, b].map(|shape| printer.show(shape));
            if left == right {
                error = error
                    .note(format!("These are two different types that are both called `{left}`."));
            } else if left != found {
                error = error.note(format!("`{left}` is not `{right}`."));
            }
            match advice(printer.head(a), printer.head(b))
                .filter(|_| subject == Subject::Expression)
            {
                Some(advice) => error.help(advice),
                None => error,
            }
        }
    }
}

pub fn is_mismatch(error: &Diagnostic) -> bool {
    matches!(error.code, Code(Kind::Type, 20..=22))
}

fn advice(found: Option<&Shape>, expected: Option<&Shape>) -> Option<&'static str> {
    use {Scalar::*, Shape::Scalar as Is};
    Some(match (found?, expected?) {
        (Shape::Var(_), _) | (_, Shape::Var(_)) => {
            "the annotation promises that this works for every type"
        }
        (Shape::Arrow(..), Shape::Arrow(..)) => {
            "the labels must be the same, and in the same order"
        }
        (Shape::Arrow(..), _) => "this is a function: is an argument missing?",
        (Is(Int), Is(Bigint)) => "write a literal as `1Z`, or convert with `Bigint.of_int`",
        (Is(Bigint), Is(Int)) => "arithmetic on `Bigint.t` is written `Bigint.(a + b)`",
        (Is(Int), Is(Float)) => "write a literal as `1.0`, or convert with `float_of_int`",
        (Is(Float), Is(Int)) => "arithmetic on `float` is written `+.`, `-.`, `*.` and `/.`",
        _ => return None,
    })
}

fn label_text(label: &Label) -> String {
    match label {
        Label::None => "no label".into(),
        Label::Named(name) => format!("the label `~{name}`"),
        Label::Optional(name) => format!("the label `?{name}`"),
    }
}

pub fn extra_argument(
    printer: &mut Printer,
    callee: Span,
    shape: ShapeId,
    argument: Span,
    label: &Label,
) -> Diagnostic {
    let has_type = format!("this has type `{}`", printer.show(shape));
    match (printer.head(shape), label) {
        (Some(Shape::Arrow(..)), Label::None) => {
            type_error(23, argument, "this argument is one too many")
                .label(callee, has_type)
                .help("is a `;`, a label or a pair of parentheses missing?")
        }
        (Some(Shape::Arrow(..)), _) => {
            type_error(24, argument, format!("no parameter is left with {}", label_text(label)))
                .label(callee, has_type)
        }
        _ => type_error(25, callee, "this is not a function, so it cannot be applied")
            .label(callee, has_type),
    }
}

pub fn unexpected_function(
    printer: &mut Printer,
    span: Span,
    expected: ShapeId,
    label: &Label,
    is_first: bool,
) -> Diagnostic {
    let shown = printer.show(expected);
    match printer.head(expected) {
        Some(Shape::Arrow(wanted, ..)) => {
            let (wanted, found) = (label_text(wanted), label_text(label));
            type_error(
                26,
                span,
                format!("expected a parameter with {wanted}, but this has {found}"),
            )
            .note(format!("The function must have type `{shown}`."))
        }
        _ if is_first => {
            type_error(27, span, format!("expected `{shown}`, but this is a function"))
        }
        _ => type_error(
            28,
            span,
            format!("this parameter is one too many: here the function must give `{shown}`"),
        ),
    }
}

pub fn constructor_arity(span: Span, path: &Path, wanted: usize, given: usize) -> Diagnostic {
    let (wanted, given) = (arguments(wanted), arguments(given));
    type_error(29, span, format!("the constructor `{path}` takes {wanted}, but is given {given}"))
}

pub fn needs_inline_record(span: Span, path: &Path) -> Diagnostic {
    type_error(30, span, format!("the constructor `{path}` takes its fields in braces"))
}

pub fn missing_fields(span: Span, missing: &[SmolStr]) -> Diagnostic {
    let names: Vec<_> = missing.iter().take(8).map(|name| format!("`{name}`")).collect();
    let more = if missing.len() > names.len() { ", …" } else { "" };
    type_error(31, span, format!("this record gives no value for {}{more}", names.join(", ")))
}

pub fn immutable_field(name: &Name) -> Diagnostic {
    type_error(32, name.span, format!("the field `{}` is not mutable", name.text))
        .help("declare it `mutable`, or make a copy with `{ r with … }`")
}

pub fn misplaced_exception_pattern(span: Span) -> Diagnostic {
    type_error(33, span, "an `exception` pattern can only be a whole case of a `match`")
}

pub fn no_value_case(span: Span) -> Diagnostic {
    type_error(34, span, "this `match` has cases only for exceptions").help("use `try … with`")
}

pub fn loop_index(span: Span) -> Diagnostic {
    type_error(35, span, "the index of a `for` loop must be a variable or `_`")
}

pub fn no_indexing(span: Span) -> Diagnostic {
    type_error(36, span, "the library has no such indexing operation")
        .help("strings cannot be changed")
}

pub fn not_a_value(span: Span, variable: &str) -> Diagnostic {
    type_error(37, span, format!("this cannot be general in `{variable}`, because it is computed"))
        .note("Computing it might make a mutable cell, which can hold only one type.")
        .help("make it a function, with `fun x -> …`")
}

pub fn needs_function(span: Span, attribute: &str) -> Diagnostic {
    type_error(
        38,
        span,
        format!("`{attribute}` needs a named function, written with its parameters"),
    )
}

pub fn raises_without_calls(span: Span) -> Diagnostic {
    type_error(43, span, "`[@@raises]` is about calls, but this value is not a function".to_owned())
        .help("naming a value never raises, so remove the attribute")
}

pub fn refined_exception(span: Span) -> Diagnostic {
    type_error(44, span, "an exception in `[@@raises]` cannot have a refined type".to_owned())
        .help("name its argument, and use that in a condition: `Bad n -> n < 0`")
}

pub fn measure_type(span: Span, found: &str) -> Diagnostic {
    type_error(
        39,
        span,
        format!("a measure must be an `int` or a `Bigint.t`, but this has type `{found}`"),
    )
    .help("recursion on the parts of a value needs no measure")
}

pub fn assume_without_type(span: Span) -> Diagnostic {
    type_error(40, span, "nothing here says which refinement `assume_` should test")
        .help("give it a type, as in `(assume_ n : {n : int | n > 0})`")
}

pub fn bad_format(span: Span, conversion: &str, is_cut_short: bool) -> Diagnostic {
    let conversion = conversion.escape_debug();
    let message = match is_cut_short {
        true => format!("this format ends in the middle of `{conversion}`"),
        false => format!("`{conversion}` is not a conversion that a format can hold"),
    };
    type_error(41, span, message).help("write `%%` for a percent sign")
}

pub fn primitive_type(span: Span, op: Primitive) -> Diagnostic {
    type_error(42, span, format!("this is not a type of the primitive `{}`", op.name()))
        .note(format!("Its most general type is `{}`.", op.signature()))
}

pub fn declared_too_late(span: Span, name: &str) -> Diagnostic {
    type_error(82, head_of(span), format!("the type `{name}` would escape its scope"))
        .note(format!("This would put `{name}` in the type of a value that is defined before it."))
        .help(format!("declare `{name}` before that value"))
}
