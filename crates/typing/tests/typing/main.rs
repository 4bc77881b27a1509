//! Small programs, with the types and the errors that they must get.

mod damage;
mod declarations;
mod elaboration;
mod index;
mod inference;
mod limits;
mod messages;
mod recovery;

use std::path::Path;
use std::sync::Arc;

use refrain_diagnostics::{Diagnostic, Sources};
use refrain_ir::{Binding, Program};
use refrain_syntax::{ast, parse_implementation};
use refrain_typing::{
    Elaborated, File, Index, Loader, Settings, Unit, elaborate_indexed, show_shape,
};

/// The standard library, and one file.
struct Stdlib<'a>(&'a mut Sources, Option<File>);

impl Loader for Stdlib<'_> {
    fn unit(&mut self, _: &str) -> Option<Unit> {
        self.1.take().map(|file| Unit { interface: None, implementation: Some(file) })
    }

    fn library(&mut self, name: &str) -> Option<Arc<[ast::Item]>> {
        let file = format!("../../stdlib/{}.ml", name.to_lowercase());
        let text =
            std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).ok()?;
        Some(parse_implementation(self.0.add(name, &text), &text).0.into())
    }

    fn names(&self) -> Vec<&str> {
        vec!["List", "String"]
    }
}

struct Typed {
    sources: Sources,
    program: Program,
    errors: Vec<Diagnostic>,
    index: Index,
}

fn typed(text: &str) -> Typed {
    let mut sources = Sources::default();
    let (items, mut errors) = parse_implementation(sources.add("test.ml", text), text);
    let mut loader = Stdlib(
        &mut sources,
        Some(File { id: Default::default(), items: items.into(), is_lost: false }),
    );
    // A deep tree is dropped inside, and needs more stack than a test has.
    let Elaborated { program, errors: more, index, .. } =
        stacker::grow(1 << 28, || elaborate_indexed(&["Test"], &mut loader, &Settings::default()));
    errors.extend(more);

    Typed { sources, program, errors, index }
}

impl Typed {
    fn codes(&self) -> String {
        self.errors.iter().map(|error| error.code.to_string()).collect::<Vec<_>>().join(" ")
    }

    fn last_binding(&self) -> &Binding {
        let mut definitions = self.program.arenas.definitions.values();
        definitions
            .rfind(|it| !it.library)
            .and_then(|last| last.bindings().last())
            .expect("it binds a value")
    }

    fn last_type(&self) -> String {
        show_shape(&self.program, self.program[self.last_binding().pattern].shape)
    }
}

#[track_caller]
fn accepted(text: &str) -> Typed {
    let typed = typed(text);
    assert!(typed.errors.is_empty(), "{text}\n{:#?}", typed.errors);
    typed
}

#[track_caller]
fn has_type(text: &str, shape: &str) {
    assert_eq!(accepted(text).last_type(), shape, "{text}");
}

/// `program` is accepted with `good` in place of its `$`, and gets this one error with `bad`.
#[track_caller]
fn twins(program: &str, good: &str, bad: &str, code: &str) {
    accepted(&program.replace('$', good));
    let text = program.replace('$', bad);
    assert_eq!(typed(&text).codes(), code, "{text}");
}
