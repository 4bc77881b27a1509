//! What a program prints when it dies.

use std::path::Path;

use refrain_diagnostics::{Sources, Span};
use refrain_ir::{ConstructorId, Program};

use crate::blame::Failure;
use crate::value::{Kind, Step, Stop, Value, ocaml_tag};
use crate::{show, text};

pub const OUT_OF_MEMORY: &str = "Fatal error: out of memory";
pub const STUCK: &str = "Fatal error: reached code that did not pass the checker";
pub const UNDECIDED: &str = "Fatal error: the run rests on a claim that the monitor cannot decide";

pub fn out_of_steps(limit: u64) -> String {
    format!("Fatal error: stopped after {limit} steps")
}

pub fn io_failure(error: &std::io::Error) -> String {
    format!("Fatal error: cannot read the input or write the output: {error}")
}

pub fn missing_code(sources: &Sources, declared: Span) -> String {
    let (file, line) = (&sources[declared.file].name, sources.start(declared).line);
    format!("Fatal error: the value declared at {file}:{line} is trusted, and has no code to run")
}

/// OCaml's line for an uncaught exception.
pub fn uncaught(program: &Program, sources: &Sources, exception: &Value) -> String {
    let argument = |field: &Value| match field {
        Value::String(bytes) => format!("\"{}\"", String::from_utf8_lossy(bytes)),
        _ => exception_argument(program, field),
    };
    match applied_exception(program, sources, exception, argument) {
        Ok(text) => format!("Fatal error: exception {text}"),
        Err(_) => STUCK.into(),
    }
}

/// An exception as `Printexc` shows it.
pub fn exception_text(program: &Program, sources: &Sources, exception: &Value) -> Step<String> {
    applied_exception(program, sources, exception, |field| match field {
        Value::String(bytes) => format!("\"{}\"", text::escape(bytes, b'"')),
        Value::Float(bits) => text::float_literal(f64::from_bits(*bits), 12),
        _ => exception_argument(program, field),
    })
}

fn applied_exception(
    program: &Program,
    sources: &Sources,
    exception: &Value,
    argument: impl Fn(&Value) -> String,
) -> Step<String> {
    let block = exception.block()?;
    let Kind::Data(id) = block.kind else { return Err(Stop::Stuck) };
    let mut fields = block.fields.borrow().to_vec();
    fields.truncate(program[id].fields.len());
    if [program.builtins.assert_failure, program.builtins.match_failure].contains(&id) {
        fields = fields.iter().flat_map(Value::fields).flat_map(|place| place.to_vec()).collect();
    }
    let is_real = |index: usize| program[id].fields.get(index).is_none_or(|it| !it.modes.ghost);
    let real = fields.iter().enumerate().filter(|&(index, _)| is_real(index));
    let shown: Vec<_> = real.map(|(_, field)| argument(field)).collect();
    let name = exception_name(program, sources, id);
    Ok(if shown.is_empty() { name } else { format!("{name}({})", shown.join(", ")) })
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
        Some(_) if name.contains('.') => format!("Stdlib.{name}"),
        _ => name.to_string(),
    }
}

/// Besides text, OCaml shows only what it stores as an integer.
fn exception_argument(program: &Program, value: &Value) -> String {
    match value {
        Value::Unit => "0".into(),
        Value::Bool(n) | Value::Char(n) | Value::Int(n) => n.to_string(),
        _ => match value.block().map(|block| block.kind) {
            Ok(Kind::Data(id)) if program[id].fields.is_empty() => {
                ocaml_tag(program, id).map_or("_".into(), |tag| tag.to_string())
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
