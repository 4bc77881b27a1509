//! Why less is known of a mutable field than an earlier read or write has shown.

use crate::symbolic::Lapse;

/// The label for the code that is the cause, and the help.
pub(super) fn explain(field: &str, lapse: Lapse) -> (String, &'static str) {
    let field =
        if field == "contents" { "a shared `ref`".to_owned() } else { format!("`{field}`") };
    match lapse {
        Lapse::Call => (
            format!("this call has effects, so it may write {field}"),
            "after it, only the type of a mutable field is known; test the field again, or move the call",
        ),
        Lapse::Loop => (
            format!("what was known of {field} is forgotten at this loop"),
            "in each turn and after the last, only the type of a mutable field is known; test the field again",
        ),
        Lapse::Function => (
            format!("this function may run after {field} has changed"),
            "a function starts with only the type of a mutable field; test the field inside it",
        ),
        Lapse::Write => (
            format!("this writes {field}, perhaps of the same record"),
            "two names may stand for one record; test the field again after the write",
        ),
        Lapse::Guard => (
            format!("this may read {field} before or after an earlier guard has run"),
            "compiled code may read a field once for several cases; read it in the case's body instead",
        ),
        Lapse::Interrupted => (
            format!("this may or may not have written {field} when the handler runs"),
            "the handler knows only the type of that field; test it again there",
        ),
    }
}
