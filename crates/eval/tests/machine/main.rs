//! Small programs, run and replayed.

mod inputs;
mod monitors;
mod raises;
mod running;
mod showing;

use std::sync::Arc;

use refrain_diagnostics::Sources;
use refrain_eval::{Call, Outcome, Replayer, Sample, ViolationKind, show};
use refrain_ir::{Constant, ConstructorId, Program, VarId};
use refrain_syntax::ast::Item;
use refrain_typing::{File, Settings, Unit};

const STEPS: u64 = 20_000;

#[derive(Default)]
struct Files(Sources, Option<File>);

impl Files {
    fn parse(&mut self, name: &str, text: &str) -> Arc<[Item]> {
        let file = self.0.add(name, text);
        let (items, errors) = refrain_syntax::parse_implementation(file, text);
        assert!(errors.is_empty(), "{errors:#?}");
        items.into()
    }
}

impl refrain_typing::Loader for Files {
    fn unit(&mut self, _: &str) -> Option<Unit> {
        self.1.take().map(|file| Unit { interface: None, implementation: Some(file) })
    }

    fn library(&mut self, name: &str) -> Option<Arc<[Item]>> {
        let file = format!("stdlib/{}.ml", name.to_lowercase());
        let text = std::fs::read_to_string(format!("{}/../../{file}", env!("CARGO_MANIFEST_DIR")));
        Some(self.parse(&file, &text.ok()?))
    }

    fn names(&self) -> Vec<&str> {
        Vec::new()
    }
}

struct Fixture {
    program: Program,
    sources: Sources,
}

fn fixture(text: &str) -> Fixture {
    let (fixture, errors) = Fixture::with_errors(text);
    assert!(errors.is_empty(), "{errors:#?}");
    fixture
}

fn int(n: i64) -> Sample {
    Sample::Constant(Constant::Int(n))
}

fn table(cases: &[(i64, i64)], otherwise: Option<i64>) -> Sample {
    let cases = cases.iter().map(|&(argument, result)| (int(argument), int(result))).collect();
    Sample::Table { cases, otherwise: otherwise.map(|result| Box::new(int(result))) }
}

impl Fixture {
    fn with_errors(text: &str) -> (Fixture, Vec<refrain_diagnostics::Diagnostic>) {
        let mut files = Files::default();
        let items = files.parse("main.ml", text);
        files.1 = Some(File { id: Default::default(), items, is_lost: false });
        let (program, errors) =
            refrain_typing::elaborate(&["Main"], &mut files, &Settings::default());
        (Fixture { program, sources: files.0 }, errors)
    }

    fn var(&self, name: &str) -> VarId {
        self.program.arenas.vars.iter().rfind(|(_, var)| var.name == name).unwrap().0
    }

    /// The last constructor of this name. A record's is empty.
    fn constructor(&self, name: &str) -> ConstructorId {
        self.program.arenas.constructors.iter().rfind(|(_, it)| it.name == name).unwrap().0
    }

    fn list(&self, items: &[i64]) -> Sample {
        let builtins = &self.program.builtins;
        let cons = |tail, &head| Sample::Construct(builtins.cons, vec![int(head), tail]);
        items.iter().rev().fold(Sample::Construct(builtins.nil, Vec::new()), cons)
    }

    /// A call of the function named `test`.
    fn call(&self, args: &[Sample]) -> Call {
        let function = self.var("test");
        let definition = self.program[function].definition.unwrap();
        Call { definition, function: Some(function), args: args.to_vec(), probe: None }
    }

    fn replay(&self, args: &[Sample]) -> String {
        self.perform(&self.call(args))
    }

    /// Calls twice, to see that the first call leaves nothing behind.
    fn perform(&self, call: &Call) -> String {
        let modes = refrain_modes::check(&self.program);
        let must_not_fail = |operation| modes.must_not_fail(operation);
        let mut replayer = Replayer::new(&self.program, &self.sources, &must_not_fail);
        let [first, second] = [(); 2].map(|()| self.describe(call, replayer.call(call, STEPS)));
        assert_eq!(first, second);
        first
    }

    fn describe(&self, call: &Call, outcome: Outcome) -> String {
        let Outcome::Violated(violation) = outcome else { return format!("{outcome:?}") };
        let (program, quote) = (&self.program, |span| self.sources.quote(span));
        let mut text = match &violation.kind {
            ViolationKind::Argument { callee: Some(var) } => {
                format!("Argument of {}", program[*var].name)
            }
            ViolationKind::Raised(Sample::Construct(id, _)) => program[*id].name.to_string(),
            ViolationKind::Escaped { exception, origin, .. } => {
                format!("{} from `{}`", show(program, exception), quote(*origin))
            }
            other => format!("{other:?}"),
        };
        text += &format!(" at `{}`", quote(violation.site));
        if violation.within != call.definition {
            let name = &program[violation.within].names[0].0;
            text += &format!(" in {name} through `{}`", quote(violation.through));
        }
        if let Some(value) = &violation.value {
            text += &format!(" is {}", show(program, value));
        }
        if let Some((conjunct, values)) = &violation.conjunct {
            text += &format!(", not `{}`", quote(program[*conjunct].span));
            for (var, value) in values {
                text += &format!(" {}={}", program[*var].name, show(program, value));
            }
        }
        for wrap in &violation.wraps {
            text += &format!("; {} wraps in `{}`", wrap.operation, quote(wrap.site));
        }
        text
    }
}
