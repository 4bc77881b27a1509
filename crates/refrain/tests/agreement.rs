//! The verifier against the machine: what is proved must hold when it runs.

use std::path::Path;

use refrain_diagnostics::render;
use refrain_driver::{Analysis, Options, Project, Report, Status, library_modules, with_workers};
use refrain_eval::{Sample, apply_primitive, show_argument};
use refrain_ir::{Constant, Effect, MAX_INT, MIN_INT, Primitive, Program};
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
    for file in files.filter(|file| file.extension().is_some_and(|it| it == "ml")) {
        let broken =
            broken_by_running(&std::fs::read_to_string(&file).unwrap(), Status::Proved, false);
        assert!(broken.is_empty(), "{}\n{}", file.display(), broken.concat());
    }
}

#[test]
fn no_run_breaks_the_library() {
    let text: String = library_modules().map(|name| format!("module _ = {name}\n")).collect();
    let broken = broken_by_running(&text, Status::Proved, true);
    assert!(broken.is_empty(), "{}", broken.concat());
}

#[test]
fn a_run_breaks_a_refuted_definition() {
    let text = "let next (n : int) : {r : int | r > n} = n + 1";
    assert_eq!(broken_by_running(text, Status::Refuted, false).len(), 1);
}

fn boundary_values(ty: &str) -> Vec<Constant> {
    let ints = [0, 1, -1, 2, -7, 62, 63, 64, 255, 256, MAX_INT, MIN_INT];
    let big = |n: i64| Constant::Bigint(n.into());
    match ty {
        "int" | "'a" => ints.map(Constant::Int).into(),
        "Bigint.t" => [0, 1, -1, 3, -7, MAX_INT + 1, MIN_INT - 1].map(big).into(),
        "bool" => [false, true].map(Constant::Bool).into(),
        "char" => [0, b'a', 255].map(Constant::Char).into(),
        "string" => ["", "abc"].map(|text| Constant::String(text.as_bytes().into())).into(),
        _ => Vec::new(),
    }
}

/// Every call of a primitive on boundary values, as source text, with what the machine gives.
fn calls(op: Primitive) -> Vec<(String, Option<Constant>)> {
    let mut parameters: Vec<_> = op.signature().split(" -> ").collect();
    parameters.pop();
    let inputs = parameters.into_iter().fold(vec![Vec::new()], |inputs, ty| {
        let longer = |input: Vec<Constant>| {
            boundary_values(ty).into_iter().map(move |value| [&input[..], &[value]].concat())
        };
        inputs.into_iter().flat_map(longer).collect()
    });
    let call = |args: Vec<Constant>| {
        (args.iter().map(source).collect::<Vec<_>>().join(" "), apply_primitive(op, &args))
    };
    inputs.into_iter().map(call).collect()
}

fn source(constant: &Constant) -> String {
    show_argument(&Program::default(), &Sample::Constant(constant.clone()))
}

#[test]
fn each_primitive_means_what_it_computes() {
    // The others give values that no constant can stand for, or that are too large to make.
    let is_interpreted = |op: &&Primitive| {
        !matches!(op, Primitive::Opaque(_) | Primitive::Raise(_) | Primitive::Iarray(_))
            && op.name() != "%string_make"
    };
    let mut text = String::new();
    let mut claims = 0;
    for &op in Primitive::ALL.iter().filter(is_interpreted) {
        let signature = op.signature().replace("'a", "int");
        text += &format!("external op : {signature} = \"{}\"\n", op.name());

        for (args, result) in calls(op) {
            // A call in a predicate must be in its domain, and one outside it must not return.
            let raises =
                if result.is_some() { "nothing" } else { "Invalid_argument _ | Division_by_zero" };
            let claim = match result {
                Some(Constant::String(bytes)) => {
                    format!("prove_ (String.length (op {args}) = {})", bytes.len())
                }
                Some(result) if matches!(op.effect(), Effect::Partial(_)) => {
                    format!("let r = op {args} in prove_ (r = {})", source(&result))
                }
                Some(result) => format!("prove_ (op {args} = {})", source(&result)),
                None => format!("ignore (op {args}); prove_ (false)"),
            };
            text += &format!("let claim () = {claim} [@@raises {raises}]\n");
            claims += 1;
        }
    }
    checked(&text, |report| {
        let errors = report.diagnostics.iter().map(|error| render(error, &report.sources, false));
        assert_eq!(errors.take(3).collect::<String>(), "");
        assert!(claims > 2000 && report.definitions.len() == claims);
    });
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
