//! The wording of mode errors.

use la_arena::Idx;
use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::{Binding, Decl, DeclKind, Definition, Program, Shape, VarId};

use crate::claim::Doubt;
use crate::totality::{Flaw, ParameterUse};
use crate::{Cause, Demand, Modes};

const NOT_TOTAL: Code = Code(Kind::Mode, 1);
const GHOST_USE: Code = Code(Kind::Mode, 2);
const LOGICAL_EQUALITY: Code = Code(Kind::Mode, 3);
const MODE_MISMATCH: Code = Code(Kind::Mode, 4);
const UNRUNNABLE: Code = Code(Kind::Mode, 5);
const FUNCTION_INSTANCE: Code = Code(Kind::Mode, 6);
const REAL_QUANTIFIER: Code = Code(Kind::Mode, 30);
const BINDER_TYPE: Code = Code(Kind::Mode, 31);
const RANGED_INSTANCE: Code = Code(Kind::Mode, 32);
const RANGED_EXPORT: Code = Code(Kind::Mode, 33);
const NOT_A_LEMMA: Code = Code(Kind::Mode, 34);
const UNMATCHED_PARAMETER: Code = Code(Kind::Mode, 35);
const CIRCULAR_RANGE: Code = Code(Kind::Mode, 36);
const RANGED_PARAMETER: Code = Code(Kind::Unsupported, 56);
const SHARED_EFFECT: Code = Code(Kind::Mode, 20);
const RECURSION: Code = Code(Kind::Termination, 1);
const DOUBTFUL_CLAIM: Code = Code(Kind::Termination, 10);

pub(crate) const PARTIAL_VAL: &str = "is known only by a type that does not say `@@ total`";
pub(crate) const PARTIAL_COMPARISON: &str =
    "compares values of a type where comparison is not total";
const UNDER_CLAIM: &str = "it is used under `[@@terminates]`, and does not have that attribute";

/// The most links of a chain that are shown.
const LONGEST_CHAIN: usize = 6;

/// One step in the explanation of why something is partial.
#[derive(Clone, Debug)]
pub enum Link {
    Uses(Span, VarId),
    /// The words complete "… because it".
    Does(Span, String),
}

fn name(program: &Program, var: VarId) -> String {
    match program[var].name.as_str() {
        "" => "a function".to_owned(),
        name => format!("`{name}`"),
    }
}

/// `links` leads from the code under `demand` to the operation that is partial.
pub fn not_total(program: &Program, demand: Demand, links: &[Link]) -> Diagnostic {
    let in_library = |var: VarId| program.is_library_var(var);
    let first = match links[0] {
        Link::Uses(span, _) | Link::Does(span, _) => span,
    };
    let (subject, why, links_in_words) = match (demand.cause, links) {
        (Cause::Declared(var), _) => (name(program, var), "it is declared so", links),
        (cause, [Link::Uses(span, var), rest @ ..])
            if cause != Cause::Expected || *span == demand.span =>
        {
            let why = match cause {
                Cause::Predicate => "it is used in a predicate",
                Cause::Ghost => "it is used in ghost code",
                Cause::Terminates => UNDER_CLAIM,
                Cause::Expected | Cause::Declared(_) => "a total function is expected here",
            };
            (name(program, *var), why, rest)
        }
        (Cause::Predicate, _) => ("this code".to_owned(), "it is a predicate", links),
        (Cause::Ghost, _) => ("this code".to_owned(), "it is ghost code, which never runs", links),
        (Cause::Terminates, _) => ("this code".to_owned(), UNDER_CLAIM, links),
        (Cause::Expected, _) => {
            ("this function".to_owned(), "its type says so, or a predicate mentions it", links)
        }
    };

    let mut words = Vec::new();
    let mut error = Diagnostic::error(NOT_TOTAL, first, format!("{subject} is not total"));
    let mut in_view = true;
    for (index, link) in links.iter().enumerate() {
        let (span, deed) = match link {
            Link::Uses(span, var) => (*span, format!("uses {}", name(program, *var))),
            Link::Does(span, what) => (*span, what.clone()),
        };
        let is_last = index + 1 == links.len();
        if in_view && (index < LONGEST_CHAIN || is_last) {
            error = error.label(span, format!("this {deed}"));
        }
        if index >= links.len() - links_in_words.len()
            && (is_last || in_view && index < LONGEST_CHAIN)
        {
            words.push(deed);
        }
        // Users know a library function by what it does, not by how.
        in_view &= !matches!(link, Link::Uses(_, var) if in_library(*var));
    }
    if !demand.span.contains(first) || matches!(demand.cause, Cause::Declared(_)) {
        error = error.label(demand.span, "totality is demanded here");
    }
    let reasons = words.join(", which ");
    error.note(format!("{subject} must be total because {why}; it is not, because it {reasons}."))
}

pub(crate) fn flawed(
    program: &Program,
    Modes { ledger, cells, .. }: &Modes,
    mut flaw: Idx<Flaw>,
    demand: Demand,
) -> Diagnostic {
    let mut links = Vec::new();
    let (repeats, help) = loop {
        match ledger.flaws[flaw] {
            Flaw::Use(span, var, inner) => {
                links.push(Link::Uses(span, var));
                flaw = inner;
            }
            Flaw::Effect(span, what) => {
                links.push(Link::Does(span, what.to_owned()));
                let help = match what {
                    PARTIAL_VAL => Some("if it always returns, add `@@ total` to its `val`"),
                    PARTIAL_COMPARISON => Some(
                        "annotate the operands with a plain type such as `int`; a predicate or ghost code can use `===` at any type",
                    ),
                    _ => None,
                };
                break (false, help);
            }
            Flaw::Repetition(span) => {
                links.push(Link::Does(span, "calls itself with the same arguments".to_owned()));
                break (true, Some("give each recursive call a smaller argument"));
            }
        }
    };
    let mut error = not_total(program, demand, &links);
    let escape = links
        .iter()
        .find_map(|(Link::Uses(span, _) | Link::Does(span, _))| cells.escape_behind(*span));
    if let Some(escape) = escape {
        error = escape.explain(program, error);
    }
    let is_own = !links
        .iter()
        .any(|link| matches!(link, Link::Uses(_, var) if program[*var].definition.is_some()));
    if repeats && is_own {
        error.code = RECURSION;
        error.message = error.message.replace("is not total", "is not shown to end");
    }
    Diagnostic { help: error.help.take().or(help.map(str::to_owned)), ..error }
}

pub(crate) fn unmeasured(program: &Program, function: &Binding, span: Span) -> Diagnostic {
    let name = name(program, program.bound_var(function).expect("a function has a name"));
    Diagnostic::error(RECURSION, span, format!("the measure of {name} cannot be checked"))
        .label(span, "this is not a call with all its arguments")
        .help("call the function directly, or leave the measure to be inferred")
}

pub(crate) fn doubtful(program: &Program, claimant: &Binding, doubt: Doubt) -> Diagnostic {
    let (span, what, help) = match doubt {
        Doubt::Unproved(code) => {
            (program[code].span, "may go on for ever".to_owned(), "name a measure")
        }
        Doubt::Repetition(span) => (
            span,
            "call has the same arguments as its caller".to_owned(),
            "give each recursive call a smaller argument",
        ),
        Doubt::Uses(span, var) => (
            span,
            format!("uses {}, which is not total and does not claim to end", name(program, var)),
            "use only functions that are total or have `[@@terminates]`",
        ),
        Doubt::StoredFunction(span) => (
            span,
            "takes a function out of data that is mutable or not inductive".to_owned(),
            "such a function may call itself through that data; pass it as an argument instead",
        ),
        Doubt::FunctionInstance(span) => (
            span,
            "is generic and has effects, and is used at a type that may hold a function".to_owned(),
            "it could store the function and make it call itself; use it only on plain data",
        ),
        Doubt::Exit(span) => (
            span,
            "ends the program, so it neither returns nor raises".to_owned(),
            "raise an exception, and call `exit` where it is caught",
        ),
        Doubt::CyclicComparison(span) => (
            span,
            "may compare mutable data that holds itself".to_owned(),
            "such a comparison never ends; use `==`, or compare a key",
        ),
    };
    let name = program.bound_var(claimant).map_or("this".to_owned(), |var| name(program, var));
    Diagnostic::error(DOUBTFUL_CLAIM, span, format!("{name} is not shown to end"))
        .label(span, format!("this {what}"))
        .label(program[claimant.pattern].span, "it has `[@@terminates]`")
        .help(help)
}

pub(crate) fn partial_parameter(
    program: &Program,
    used: ParameterUse,
    demand: Demand,
) -> Diagnostic {
    let links = [
        Link::Uses(used.span, used.var),
        Link::Does(
            program[used.var].span,
            "is a parameter, and may be given a partial function".to_owned(),
        ),
    ];
    let parameter =
        Some(program[used.var].name.as_str()).filter(|name| !name.is_empty()).unwrap_or("f");
    let help = match abstract_type(program, used.var) {
        Some(name) => format!(
            "`{name}` may hide a function; rule that out with `: immutable_data` on its declaration, or write `({parameter} @ total)`"
        ),
        None => format!("ask callers for a total one: `({parameter} @ total)`"),
    };
    not_total(program, demand, &links).help(help)
}

/// The name of a variable's type, if a signature hides what that is.
fn abstract_type(program: &Program, var: VarId) -> Option<&str> {
    let Shape::Named(decl, _) = program[program[var].shape] else { return None };
    matches!(program[decl].kind, DeclKind::Sealed(_)).then(|| program[decl].name.as_str())
}

#[derive(Clone, Copy)]
pub(crate) enum GhostUse {
    Operand,
    Condition,
    Matched,
    Called,
    RealPlace,
    TopLevel,
}

pub(crate) fn ghost_use(span: Span, origin: Span, how: GhostUse) -> Diagnostic {
    let (what, help) = match how {
        GhostUse::Operand => {
            ("real code computes with it", "put the computation inside `ghost_ (…)`")
        }
        GhostUse::Condition => {
            ("it decides what real code does", "put the whole choice inside `ghost_ (…)`")
        }
        GhostUse::Matched => ("real code looks inside it", "look inside it within `ghost_ (…)`"),
        GhostUse::Called => ("real code calls it", "put the call inside `ghost_ (…)`"),
        GhostUse::RealPlace => (
            "a real value is needed here",
            "only a parameter, result or field that is marked `ghost` can take it",
        ),
        GhostUse::TopLevel => {
            ("it is bound at top level", "define a function with a `@ ghost` result")
        }
    };
    let mut error =
        Diagnostic::error(GHOST_USE, span, "a ghost value does not exist when the program runs")
            .label(span, format!("this is ghost, but {what}"));
    if origin != span {
        error = error.label(origin, "it is ghost because of this");
    }
    error.help(help)
}

pub(crate) fn logical_equality(span: Span) -> Diagnostic {
    Diagnostic::error(LOGICAL_EQUALITY, span, "`===` cannot be run")
        .label(span, "this belongs in a predicate or in ghost code")
        .help("compare with `=` in real code; if only specifications use this function, put its body in `ghost_ (…)`")
}

pub(crate) fn ghost_mismatch(span: Span) -> Diagnostic {
    Diagnostic::error(
        MODE_MISMATCH,
        span,
        "this function does not have the ghost modes that are needed",
    )
    .label(span, "a ghost value would reach code that takes it for a real one")
    .help("write the same `@ ghost` on the parameter or result in both types")
}

pub(crate) fn total_mismatch(span: Span) -> Diagnostic {
    Diagnostic::error(
        MODE_MISMATCH,
        span,
        "this function does not have the total modes that are needed",
    )
    .label(span, "a partial function could reach code that needs a total one")
    .note("A function that a contract mentions must be total.")
    .help("write the same `@ total` in both types, or wrap this in a `fun` that calls it directly")
}

pub(crate) fn function_instance(program: &Program, var: VarId, span: Span) -> Diagnostic {
    let name = name(program, var);
    Diagnostic::error(FUNCTION_INSTANCE, span, format!("{name} cannot be used at a type that holds a function"))
        .label(span, "one of its type variables would stand for a function here")
        .note(format!("{name} relies on a total function, which could call such a value although it may be partial."))
}

pub(crate) fn shared_effect(definition: &Definition) -> Diagnostic {
    let span = definition.names.first().map_or(definition.span, |(_, span)| *span);
    Diagnostic::error(
        SHARED_EFFECT,
        span,
        "this must have the same value each time that it is computed, but it has an effect",
    )
    .label(span, "a signature defines this, or a type of a functor mentions it")
    .note("A module and its clients each compute a `let` of its signature, and applications of a functor to one module share their types.")
    .help("make it a `val` in the signature, or give the functor a last parameter `()`")
}

/// `cause` is the first error of the predicate, were it real code.
pub(crate) fn unrunnable(span: Span, cause: Diagnostic) -> Diagnostic {
    let read = cause.span;
    if cause.code == REAL_QUANTIFIER {
        return Diagnostic::error(UNRUNNABLE, span, "`assume_` cannot run this quantifier")
            .label(span, "this runs the predicate")
            .label(read, "its guard must bound each variable, as in `lo <= i && i < hi ==> …`");
    }
    Diagnostic::error(
        UNRUNNABLE,
        span,
        "`assume_` cannot test a predicate that reads a ghost value",
    )
    .label(span, "this runs the predicate")
    .label(read, "this does not exist when the program runs")
}

pub(crate) fn untestable(span: Span) -> Diagnostic {
    Diagnostic::error(UNRUNNABLE, span, "`assume_` cannot test this type")
        .label(span, "no test shows a refinement inside a function, mutable data or a ghost field")
}

pub(crate) fn real_quantifier(span: Span) -> Diagnostic {
    Diagnostic::error(REAL_QUANTIFIER, span, "a quantifier cannot stand in code that runs")
        .help("use it in a predicate, or inside `ghost_ (…)`")
}

pub(crate) fn binder_type(program: &Program, var: VarId) -> Diagnostic {
    let message = format!("a quantifier cannot range over the type of {}", name(program, var));
    let error = Diagnostic::error(BINDER_TYPE, program[var].span, message)
        .note("The type must be logical, and hold no function and no mutable part.");
    let help = |name| {
        format!("`{name}` is abstract; promise that with `: logical_data` on its declaration")
    };
    abstract_type(program, var).map(help).into_iter().fold(error, Diagnostic::help)
}

pub(crate) fn ranged_instance(program: &Program, var: VarId, span: Span) -> Diagnostic {
    let message = format!("{} cannot be used at this type", name(program, var));
    Diagnostic::error(RANGED_INSTANCE, span, message)
        .label(span, "it has a quantifier over one of its type variables")
        .note("That variable must stand for a logical type with no function, no mutable part, no `char`, and no type that a signature or a functor's parameter leaves open.")
}

pub(crate) fn ranged_export(program: &Program, var: VarId, span: Span) -> Diagnostic {
    let message =
        format!("the signature hides that {} ranges over a type variable", name(program, var));
    Diagnostic::error(RANGED_EXPORT, span, message)
        .help("put its `let` in the signature, or give its `val` a type with no variable")
}

pub(crate) fn ranged_parameter(span: Span) -> Diagnostic {
    let message = "quantifiers over a parameter of a type declaration are not supported";
    Diagnostic::error(RANGED_PARAMETER, span, message)
        .help("write the refinement on the functions that use the type")
}

pub(crate) fn circular_range(decl: &Decl, span: Span) -> Diagnostic {
    let message = format!("a quantifier cannot range over `{}` in its own declaration", decl.name);
    Diagnostic::error(CIRCULAR_RANGE, span, message)
        .label(decl.span, "which values this has would depend on which values it has")
        .help("declare the plain type first, and then refine it in a second declaration")
}

pub(crate) fn not_a_lemma(span: Span) -> Diagnostic {
    Diagnostic::error(NOT_A_LEMMA, span, "`[@@auto]` needs a lemma")
        .help("it must be a top-level function whose result is written `{u : unit | …}`")
}

pub(crate) fn unmatched_parameter(span: Span) -> Diagnostic {
    Diagnostic::error(UNMATCHED_PARAMETER, span, "`[@@auto]` could never choose this argument")
        .label(span, "no call in the lemma's statement is given this parameter")
        .help("drop the attribute, and call the lemma where it is needed")
}
