//! One file's way through the stages.

use rayon::prelude::*;
use refrain_diagnostics::{Diagnostic, Span};
use refrain_ir::{DefId, Definition, Program};
use refrain_syntax::MAX_FILE_SIZE;
use refrain_verify::{Options, Status, Verifier};

use crate::library::Loader;
use crate::{Crash, Entry, Input, Report, errors, with_workers};

/// Checks each input as a program of its own. Call it inside [`with_workers`].
pub fn check(inputs: &[Input], options: Options) -> Vec<Report> {
    inputs.par_iter().map(|input| Checked::new(input, options).report).collect()
}

/// Checks a text that need not be in any file.
pub fn check_text(name: &str, text: &str, options: Options) -> Result<Report, crate::Error> {
    let inputs = [Input { name: name.into(), bytes: text.into() }];
    with_workers(None, &inputs, || Checked::new(&inputs[0], options).report)
}

/// A program, and what checking it found.
pub struct Checked {
    pub program: Program,
    pub report: Report,
}

impl Checked {
    /// Call it inside [`with_workers`].
    pub fn new(input: &Input, options: Options) -> Checked {
        let mut report = Report::default();
        let stages = || {
            let program = elaborate(input, &mut report);
            verify(&program, options, &mut report);
            attribute_diagnostics(&program, &mut report.diagnostics);
            program
        };
        let program = Crash::catch(|| input.name.clone(), stages).unwrap_or_else(|crash| {
            report.crashes.push(crash);
            Program::default()
        });
        Checked { program, report }
    }
}

/// Parses a file and infers its types. Its text and its errors are added to the report.
fn elaborate(input: &Input, report: &mut Report) -> Program {
    let Some(text) = decode(input, report) else { return Program::default() };
    let mut loader = Loader { sources: &mut report.sources, diagnostics: &mut report.diagnostics, root: None };
    let items = loader.parse(&input.name, text);
    loader.root = Some(refrain_typing::File { id: Default::default(), items });
    let (program, errors) = refrain_typing::elaborate(&["Main"], &mut loader, &Default::default());
    report.diagnostics.extend(errors);
    program
}

/// The text of an implementation. Any other input is reported.
fn decode<'a>(input: &'a Input, report: &mut Report) -> Option<&'a str> {
    if input.is_interface() {
        let file = report.sources.add(&input.name, &String::from_utf8_lossy(&input.bytes));
        report.diagnostics.push(errors::interface_file(Span::new(file, 0..0)));
        return None;
    }
    let Some(chunk) = input.bytes.utf8_chunks().next() else { return Some("") };
    let text = chunk.valid();
    // A file that is too long was cut anywhere, and its length is the error.
    let Some(&byte) = chunk.invalid().first().filter(|_| text.len() <= MAX_FILE_SIZE) else {
        return Some(text);
    };
    let file = report.sources.add(&input.name, &format!("{text}\u{fffd}"));
    let end = report.sources[file].text.len();
    let at = Span::new(file, end - char::REPLACEMENT_CHARACTER.len_utf8()..end);
    report.diagnostics.push(errors::not_utf8(at, byte));
    None
}

fn verify(program: &Program, options: Options, report: &mut Report) {
    let Report { sources, diagnostics, definitions, crashes } = report;
    let modes = refrain_modes::check(program);
    let verifier = Verifier::new(program, &modes, sources, options);
    let subject = |id: DefId| {
        let span = program[id].span;
        format!("the definition at {}:{}", sources[span.file].name, sources.start(span).line)
    };

    // The bridge hands out definitions in order, so a thread seldom waits for a dependency.
    let wanted = program.definitions().filter(|(_, it)| options.verify_library || !it.library);
    let ids: Vec<DefId> = wanted.map(|(id, _)| id).collect();
    let settle = |&id| (id, Crash::catch(|| subject(id), || verifier.verdict(id)));
    let mut verdicts: Vec<_> = ids.iter().par_bridge().map(settle).collect();
    verdicts.sort_by_key(|&(id, _)| id);

    let mut first_failure = None;
    for (id, verdict) in verdicts {
        let status = match verdict {
            Ok(verdict) => {
                diagnostics.extend_from_slice(&verdict.diagnostics);
                verdict.status
            }
            Err(crash) => {
                crashes.push(crash);
                Status::Invalid
            }
        };
        if !matches!(status, Status::Proved | Status::Tested | Status::Trusted) {
            first_failure.get_or_insert(id);
        }
        if !program[id].library {
            let entry = |(name, span): &(_, Span)| Entry {
                name: ToString::to_string(name),
                span: *span,
                status,
            };
            definitions.extend(program[id].names.iter().map(entry));
        }
    }

    // Success is decided by the errors, so a failure without one must not pass for it.
    let is_explained = !crashes.is_empty() || diagnostics.iter().any(Diagnostic::is_error);
    if let Some(id) = first_failure.filter(|_| !is_explained) {
        crashes.push(Crash { subject: subject(id), message: "it failed with no error".into() });
    }
}

/// Sorts diagnostics, and names the definition that each lies in if its stage did not.
fn attribute_diagnostics(program: &Program, diagnostics: &mut [Diagnostic]) {
    let place = |span: Span| (span.file, span.start);
    diagnostics.sort_by_key(|diagnostic| place(diagnostic.span));
    let mut owners: Vec<&Definition> = program.definitions().map(|(_, it)| it).collect();
    owners.retain(|owner| !owner.library && !owner.names.is_empty());
    owners.sort_by_key(|owner| place(owner.span));
    for diagnostic in diagnostics.iter_mut().filter(|it| it.definition.is_none()) {
        let at = diagnostic.span;
        let before = &owners[..owners.partition_point(|owner| place(owner.span) <= place(at))];
        let Some(owner) = before.last().filter(|owner| owner.span.contains(at)) else { continue };
        let nearest = owner.names.iter().rfind(|(_, span)| span.start <= at.start);
        diagnostic.definition = Some(nearest.unwrap_or(&owner.names[0]).0.to_string());
    }
}
