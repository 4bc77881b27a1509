//! Recognises the parts of OCaml that the language leaves out, by the token that did not fit.

use refrain_diagnostics::Diagnostic;
use refrain_grammar::Token::*;

use super::explain::Failure;
use crate::errors;

pub fn recognise(failure: &Failure) -> Option<Diagnostic> {
    let found = failure.lexeme(0)?;
    let (feature, instead) = feature(failure)?;
    Some(errors::unsupported(failure.source().span(found), feature, instead))
}

/// The name of the feature, and what to write instead.
fn feature(failure: &Failure) -> Option<(&'static str, &'static str)> {
    const OBJECTS: (&str, &str) = ("objects and classes", "use a record of functions");
    const POLYMORPHIC: (&str, &str) = ("polymorphic variants", "declare a variant type");
    const EXTENSIONS: (&str, &str) = ("extension nodes", "write out the code that it stands for");
    const EXTENSIBLE: (&str, &str) = ("extensible variants", "declare every constructor at once");
    const INDEXING: (&str, &str) = ("custom and Bigarray index operators", "call a function");
    const GADTS: (&str, &str) = ("GADTs", "give every type variable as a parameter of the type");

    let (text, next_text) = (failure.text(0), failure.text(1));
    let in_type_item = failure.piece[0].token == Type;
    let wants_type = failure.stuck.wants_type();
    let extends_type = || {
        let is_extension = |sign: &_| failure.source().text_of(*sign) == "+=";
        in_type_item && failure.piece.iter().any(is_extension)
    };
    Some(match (failure.token(-1), failure.token(0)?, failure.token(1)) {
        (_, Object | Class | Hash, next) if next != Some(Equal) => OBJECTS,
        (_, New, Some(Lower | Upper)) => OBJECTS,
        (previous, Infix, _)
            if text.starts_with('<') && (wants_type || previous == Some(LeftBrace)) =>
        {
            OBJECTS
        }
        (_, Backquote, Some(Upper | Lower)) => POLYMORPHIC,
        (_, LeftBracket, next)
            if wants_type
                && (matches!(next, Some(Backquote | Bar))
                    || next_text.starts_with(['<', '>'])
                    || failure.token(2) == Some(Bar)) =>
        {
            POLYMORPHIC
        }
        (Some(LeftParen), Module | Val, _) => ("first-class modules", "use a functor"),
        (Some(Module), Rec, _) => ("recursive modules", "use `type … and` and `let rec … and`"),
        (_, Lazy, next) if next != Some(Equal) => ("`lazy` values", "use a function from `unit`"),
        (_, BindingOperator, _) => {
            ("binding operators", "call the operator's function with a `fun`")
        }
        (_, SizedInt, _) => {
            ("`int32`, `int64` and `nativeint` literals", "use `int` or `Bigint.t`")
        }
        (_, LeftExtension, _) => EXTENSIONS,
        (previous, Infix, Some(Lower))
            if text.starts_with('%') && (failure.is_keyword(-1) || previous == Some(LeftBrace)) =>
        {
            EXTENSIONS
        }
        (Some(Equal | Private), DotDot, _) if in_type_item => EXTENSIBLE,
        _ if extends_type() => EXTENSIBLE,
        (_, Constraint, _) if in_type_item => ("`constraint` clauses", "write the type out"),
        (_, IndexOperator, Some(LeftParen | LeftBracket | LeftBrace)) => INDEXING,
        (Some(Dot), LeftBrace, _) => INDEXING,
        (Some(TypeVariable), Dot | TypeVariable, _) if in_type_item && failure.text(-2) == ":" => {
            GADTS
        }
        (Some(LeftParen), Type, _) if failure.token(-2) == Some(Upper) => GADTS,
        (Some(LeftParen | Comma), Tilde | Label, _) => ("labelled tuples", "use a record"),
        (_, Upper | LeftParen | Underscore | Lower, _) if failure.text(-1) == "effect" => {
            ("effect handlers", "use exceptions, or pass a function")
        }
        _ => return None,
    })
}
