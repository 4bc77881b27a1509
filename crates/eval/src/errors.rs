//! What a program prints when it dies.

use std::path::Path;

use refrain_diagnostics::{Sources, Span};
use refrain_ir::{ConstructorId, Program};

use crate::blame::Failure;
use crate::value::{Kind, Value};
use crate::{Sample, show};

pub const OUT_OF_MEMORY: &str = "Fatal error: out of memory";
pub const STUCK: &str = "Fatal error: reached code that did not pass the checker";

pub fn io_failure(error: &std::io::Error) -> String {
    format!("Fatal error: cannot read the input or write the output: {error}")
}

pub fn missing_code(sources: &Sources, declared: Span) -> String {
    let (file, line) = (&sources[declared.file].name, sources.start(declared).line);
    format!("Fatal error: the value declared at {file}:{line} is trusted, and has no code to run")
}

/// OCaml's line for an uncaught exception.
pub fn uncaught(program: &Program, sources: &Sources, exception: &Value) -> String {
    let Ok(block) = exception.block() else { return STUCK.into() };
    let Kind::Data(id) = block.kind else { return STUCK.into() };
    let mut fields = block.fields.borrow().to_vec();
    fields.truncate(program[id].fields.len());
    if [program.builtins.assert_failure, program.builtins.match_failure].contains(&id) {
        fields = fields.iter().flat_map(Value::fields).flat_map(|place| place.to_vec()).collect();
    }
    let shown: Vec<_> = fields.iter().map(|field| exception_argument(program, field)).collect();
    let arguments =
        if shown.is_empty() { String::new() } else { format!("({})", shown.join(", ")) };
    format!("Fatal error: exception {}{arguments}", exception_name(program, sources, id))
}

/// With the name of its file's module, unless it is local or one of OCaml's predefined ones.
fn exception_name(program: &Program, sources: &Sources, id: ConstructorId) -> String {
    let constructor = &program[id];
    let name = &constructor.name;
    match constructor.definition {
        Some(definition) if !program[definition].library || name == "Exit" => {
            let file = Path::new(&sources[constructor.span.file].name);
            let mut module = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if let Some(initial) = module.get_mut(..1) {
                initial.make_ascii_uppercase();
            }
            format!("{module}.{name}")
        }
        _ => name.to_string(),
    }
}

/// OCaml shows strings and whatever it stores as an integer, and nothing else.
fn exception_argument(program: &Program, value: &Value) -> String {
    match value {
        Value::Unit => "0".into(),
        Value::Bool(n) | Value::Char(n) | Value::Int(n) => n.to_string(),
        Value::String(bytes) => format!("\"{}\"", String::from_utf8_lossy(bytes)),
        _ => match Sample::of(program, value) {
            Sample::Construct(id, fields) if fields.is_empty() => {
                let siblings = program[program[id].owner].constructors().iter();
                let mut constants = siblings.filter(|&&other| program[other].fields.is_empty());
                constants.position(|&other| other == id).map_or("_".into(), |n| n.to_string())
            }
            _ => "_".into(),
        },
    }
}

/// The lines that follow an `Assert_failure` from `assume_`.
pub fn false_assumption(program: &Program, sources: &Sources, failure: &Failure) -> String {
    let place = |span: Span| {
        let start = sources.start(span);
        format!("{}:{}:{}", sources[span.file].name, start.line, start.column)
    };
    let mut message = format!("The `assume_` at {} failed", place(failure.blame.place.span));
    if let Some((conjunct, values)) = failure.witness(program) {
        let span = program[conjunct].span;
        message += &format!(": `{}` (at {}) is false", sources.quote(span), place(span));
        let equations: Vec<_> = (values.iter())
            .map(|(var, value)| format!("{} = {}", program[*var].name, show(program, value)))
            .collect();
        if !equations.is_empty() {
            message += &format!("\n  with {}", equations.join(" and "));
        }
    }
    message
}
