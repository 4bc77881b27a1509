//! The wording of what a test could not do, and of faults in the file of failures.

use std::io;

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_eval::Halt;
use refrain_verify::Obstacle;

use super::property::{Candidate, Property};
use super::saved::{FAILURES, VERSION};
use crate::output::counted;

const NO_VALID_CASE: Code = Code(Kind::Unproved, 90);
const CUT_OFF: Code = Code(Kind::Limit, 90);
const UNREADABLE: Code = Code(Kind::Syntax, 96);
const NO_VERSION: Code = Code(Kind::Syntax, 97);
const DAMAGED: Code = Code(Kind::Syntax, 98);
const NEWER: Code = Code(Kind::Unsupported, 91);
const ORPHAN: Code = Code(Kind::Type, 95);
const ILL_TYPED: Code = Code(Kind::Type, 96);
const MISFIT: Code = Code(Kind::Type, 97);
const HALTED: Code = Code(Kind::Limit, 91);

const KEPT: &str = "the line is kept; edit it, or delete it if it is of no more use";
const UNTOUCHED: &str = "nothing is saved until it is mended; `--no-save` tests without it";

pub fn why_not_run(candidate: &Candidate) -> String {
    match candidate.unrunnable {
        _ if candidate.is_axiom => "it is an axiom, with no code to run".into(),
        Some(why) => why.to_string(),
        None => "it has an error".into(),
    }
}

pub fn obstacle(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::NoInputs => "there is no way to build a value for one of its parameters",
        Obstacle::UniversalPremise => {
            "it takes a total function with a contract, which no generated function is sure to meet"
        }
        Obstacle::Halt(Halt::Steps) => "it does not end within its steps",
        Obstacle::Halt(Halt::Outside) => "it needs input, files or the environment",
        Obstacle::Halt(Halt::NoCode) => "it calls an axiom, which has no code to run",
        Obstacle::Halt(Halt::Stuck) => {
            "it reaches code with an error, or a claim that a run cannot decide"
        }
    }
}

pub fn no_valid_case(
    Candidate { name, span, .. }: &Candidate,
    Property { discarded, cut_off, .. }: &Property,
    long_call: Option<&str>,
    steps: u64,
) -> Diagnostic {
    let error = Diagnostic::error(NO_VALID_CASE, *span, format!("`{name}` has no valid case"));
    if *cut_off > 0 {
        return with_long_call(error.label(*span, "no run ended"), long_call, steps);
    }
    error
        .label(*span, format!("no input met its preconditions, in {}", counted(*discarded, "attempt")))
        .help("check that they can hold together; if they can, test it through a function that builds such inputs")
}

pub fn cut_off(
    Candidate { name, span, .. }: &Candidate,
    Property { cut_off, .. }: &Property,
    long_call: Option<&str>,
    steps: u64,
) -> Diagnostic {
    let warning = Diagnostic::warning(CUT_OFF, *span, format!("some runs of `{name}` did not end"));
    let label = format!("{} cut off, which refutes nothing", counted(*cut_off, "run"));
    with_long_call(warning.label(*span, label), long_call, steps)
}

fn with_long_call(diagnostic: Diagnostic, call: Option<&str>, steps: u64) -> Diagnostic {
    let call = call.unwrap_or("running this definition");
    diagnostic
        .note(format!("Cut off after {steps} steps: {call}"))
        .help("if it is only slow, raise `--steps`")
}

pub fn unreadable(start: Span, why: &io::Error) -> Diagnostic {
    Diagnostic::error(UNREADABLE, start, format!("`{FAILURES}` cannot be read: {why}"))
        .help(UNTOUCHED)
}

pub fn no_version(line: Span) -> Diagnostic {
    Diagnostic::error(NO_VERSION, line, format!("`{FAILURES}` must start with `{VERSION}`"))
        .help(UNTOUCHED)
}

pub fn newer(line: Span) -> Diagnostic {
    Diagnostic::error(
        NEWER,
        line,
        format!("this release of Refrain reads only {VERSION} of `{FAILURES}`"),
    )
    .help("use a newer Refrain, or test without the file by `--no-save`")
}

pub fn damaged(line: Span) -> Diagnostic {
    Diagnostic::error(DAMAGED, line, "this line is not a saved input")
        .label(line, "expected a name and a call, as in `Module.f: f 0`")
        .help(UNTOUCHED)
}

pub fn orphan(line: Span, key: &str) -> Diagnostic {
    Diagnostic::warning(ORPHAN, line, format!("an input is saved for `{key}`, which is gone"))
        .help(KEPT)
}

pub fn ill_typed(line: Span, why: &str) -> Diagnostic {
    Diagnostic::warning(ILL_TYPED, line, "this saved input does not type-check")
        .label(line, why)
        .help(KEPT)
}

pub fn misfit(line: Span) -> Diagnostic {
    Diagnostic::warning(MISFIT, line, "this saved input no longer meets the preconditions")
        .help(KEPT)
}

pub fn halted(line: Span, why: Halt) -> Diagnostic {
    Diagnostic::warning(HALTED, line, "this saved input could not be run to its end")
        .label(line, obstacle(Obstacle::Halt(why)))
        .help(KEPT)
}
