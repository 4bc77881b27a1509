//! The verifier against the machine: what is proved must hold when it runs.

use std::path::Path;

use rayon::prelude::*;
use refrain_diagnostics::render;
use refrain_driver::{Analysis, Options, Project, Report, Status, library_modules, with_workers};
use refrain_verify::Verifier;

fn analysed<T: Send>(text: &str, look: impl FnOnce(Analysis) -> T + Send) -> T {
    let projects = [Project::in_memory(&[("test.ml", text)])];
    with_workers(None, &projects, || look(Analysis::new(&projects[0], Options::default()))).unwrap()
}

fn checked<T: Send>(text: &str, look: impl FnOnce(Report) -> T + Send) -> T {
    analysed(text, |analysis| look(analysis.check(Options::default())))
}

/// The reports of the runs that break a definition with this status.
fn broken_by_running(text: &str, status: Status, in_library: bool) -> Vec<String> {
    analysed(text, |analysis| {
        let (program, sources) = (&analysis.program, &analysis.sources);
        let verifier = Verifier::new(program, analysis.modes(), sources, Default::default());
        // Not the body of a functor, which is proved from laws that no module need have.
        let own = program.run_order.iter().filter(|&&id| program[id].library == in_library);
        let chosen = own.filter(|&&id| verifier.verdict(id).status == status);
        let errors = chosen.flat_map(|&id| verifier.test(id));
        errors.map(|error| render(&error, sources, false)).collect()
    })
}

/// The examples and their mutants are left to the soundness oracle.
#[test]
fn no_run_breaks_a_proved_definition() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/check");
    let files = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| file.extension().is_some_and(|it| it == "ml"));
    files.par_bridge().for_each(|file| {
        let broken =
            broken_by_running(&std::fs::read_to_string(&file).unwrap(), Status::Proved, false);
        assert!(broken.is_empty(), "{}\n{}", file.display(), broken.concat());
    });
}

#[test]
fn no_run_breaks_the_library() {
    let text: String = library_modules().map(|name| format!("module _ = {name}\n")).collect();
    let mut broken = broken_by_running(&text, Status::Proved, true);
    // These trusted contracts are of live shares and copies, and the inputs here are any records.
    // `tests/check/threads_*.ml` run them on live ones.
    let needs_live_inputs = [
        "`Ghost_counter.gathered`",
        "`Ghost_counter.agree`",
        "`Ghost_agreement.compared`",
        "`Ghost_agreement.agree`",
    ];
    broken.retain(|report| !needs_live_inputs.iter().any(|name| report.contains(name)));
    assert!(broken.is_empty(), "{}", broken.concat());
}

#[test]
fn a_run_breaks_a_refuted_definition() {
    let text = "let next (n : int) : {r : int | r > n} = n + 1";
    assert_eq!(broken_by_running(text, Status::Refuted, false).len(), 1);
}

/// The outcomes are the machine's, and OCaml's too: see `tests/run/edge_arguments.ml`.
#[test]
fn each_call_raises_just_what_the_library_says() {
    let (mut text, mut expected) = (String::new(), Vec::new());
    for line in include_str!("../../../tests/run/edge_arguments.out").lines() {
        let (call, outcome) = line.split_once(" raises ").expect("a call and its outcome");
        let wrong = (outcome != "nothing").then_some(("nothing", Status::Refuted));
        for (raises, status) in [(outcome, Status::Proved)].into_iter().chain(wrong) {
            text += &format!("let claim () = ignore ({call}) [@@raises {raises}]\n");
            expected.push(status);
        }
    }
    checked(&text, |report| {
        assert_eq!(report.definitions.len(), expected.len());
        let found = text.lines().zip(&report.definitions).zip(expected);
        let wrong = found.filter(|((_, definition), status)| definition.status != *status);
        assert_eq!(wrong.map(|((line, _), _)| line).collect::<Vec<_>>(), [""; 0]);
    });
}
