//! From a name to its definition, and between a definition and its signature.

use refrain_diagnostics::Span;
use refrain_driver::Analysis;
use refrain_ir::{Program, VarId};
use refrain_typing::Meaning;

use crate::Place;
use crate::reader::Reader;

/// From a use, the code that it runs. From a `let` its `val`, and from a `val` its `let`.
pub fn definition(analysis: &Analysis, at: Place) -> Vec<Span> {
    let reader = Reader::new(analysis);
    let Some(name) = reader.name_at(at) else { return reader.label_declarations(at) };
    let Some(declared) = name.declaration else { return Vec::new() };
    let mut found = reader.implementations(declared);
    if name.span == declared {
        return or_itself(
            if found.is_empty() { reader.interfaces(declared) } else { found },
            declared,
        );
    }
    // A signature may have several implementations, and a use means one of them or none.
    if let Meaning::Value(var) = name.meaning {
        let program = &analysis.program;
        let behind = std::iter::successors(Some(var), |&var| unsealed(program, var));
        let behind = behind.last().unwrap_or(var);
        if program.is_declared(behind) {
            found.clear();
        } else if behind != var && program[behind].span.end > 0 {
            found = vec![program[behind].span];
        }
    }
    or_itself(found, declared)
}

/// Where a signature declares a name, or else where it is defined.
pub fn declaration(analysis: &Analysis, at: Place) -> Vec<Span> {
    let reader = Reader::new(analysis);
    let Some(name) = reader.name_at(at) else { return reader.label_declarations(at) };
    let Some(declared) = name.declaration else { return Vec::new() };
    if declared.end == 0 {
        let interface = analysis.path(declared.file).map(|path| path.with_extension("mli"));
        let file = interface.and_then(|path| analysis.file(&path)).unwrap_or(declared.file);
        return vec![Span { file, ..declared }];
    }
    or_itself(reader.interfaces(declared), declared)
}

impl Reader<'_> {
    fn label_declarations(&self, at: Place) -> Vec<Span> {
        let Some(label) = self.label_at(at) else { return Vec::new() };
        let family = self.family(label.function);
        let labels = family.iter().flat_map(|&function| {
            self.labels_in(function.file).filter(move |it| it.function == function)
        });
        let same = labels.filter(|it| self.text(it.span) == self.text(label.span));
        same.filter(|it| it.is_declaration && it.span != label.span).map(|it| it.span).collect()
    }
}

/// The variable that stands behind a signature.
fn unsealed(program: &Program, var: VarId) -> Option<VarId> {
    let value = program.top_level_binding(var)?.value;
    program.variable(program.behind_seal(value)?)
}

fn or_itself(found: Vec<Span>, name: Span) -> Vec<Span> {
    if found.is_empty() { vec![name] } else { found }
}
