//! Starting an implementation from its signature: the whole file, or the items that it lacks.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ide::HOLE;
use refrain_syntax::ast::{
    ArgumentLabel, FunctorParameter, Item, ItemKind, ModuleType, ModuleTypeKind, Name, PatternKind,
    Representation, TypeDeclaration, TypeKind, ValueDeclaration,
};

use crate::layout::{hanging, is_word};
use crate::outline::all_items;
use crate::trial::error_count;
use crate::{Context, Fix, FixKind, NewFile};

const NO_IMPLEMENTATION: Code = Code(Kind::Trust, 2);
const MISSING_ITEM: Code = Code(Kind::Type, 74);

/// A definition for one name of a signature.
struct Stub<'a> {
    name: &'a Name,
    is_type: bool,
    code: String,
}

impl<'a> Context<'a> {
    pub(crate) fn stub(self, at: Span) -> Option<Fix> {
        let is_meant = |it: &Diagnostic| match it.code {
            NO_IMPLEMENTATION => it.span.file == at.file,
            MISSING_ITEM => {
                it.labels.iter().any(|label| label.span.touches(at))
                    || it.span.file == at.file
                        && self.structure_at(it.span).span.is_none_or(|it| it.touches(at))
            }
            _ => false,
        };
        let index = self.diagnostics.iter().position(is_meant)?;
        let error = &self.diagnostics[index];
        let fix = if error.code == MISSING_ITEM {
            self.missing_items(error)
        } else {
            self.whole_file(error.span)
        }?;
        let is_answered = |it: &&Diagnostic| (it.code, it.span) == (error.code, error.span);
        let answered = self.diagnostics.iter().filter(is_answered).count();
        let left = error_count(&self.trial(&fix.edits, fix.new_file.as_ref())?.after.diagnostics);
        (left + answered <= error_count(&self.analysis.diagnostics))
            .then_some(Fix { solves: Some(index), ..fix })
    }

    fn whole_file(self, interface: Span) -> Option<Fix> {
        let path = self.analysis.path(interface.file)?.with_extension("ml");
        let title = format!("Create `{}` with a stub for each item", path.file_name()?.display());
        let stubs = self.stubs(&self.flattened(self.analysis.items(interface.file)));
        let text = self.with_line_ends_of(interface, joined(&stubs) + "\n");
        Some(Fix {
            new_file: Some(NewFile { path, text }),
            ..Fix::new(FixKind::Stub, title, Vec::new(), None)
        })
    }

    /// Types go first, since the rest of the module may name them.
    fn missing_items(self, error: &Diagnostic) -> Option<Fix> {
        let errors =
            self.diagnostics.iter().filter(|it| (it.code, it.span) == (error.code, error.span));
        let declared: Vec<_> = errors.flat_map(|it| &it.labels).map(|label| label.span).collect();
        let (file, structure) = (error.span.file, self.structure_at(error.span));
        let mut stubs = self.stubs(&all_items(self.analysis.items(declared.first()?.file)));
        stubs.retain(|stub| declared.iter().any(|it| it.contains(stub.name.span)));
        // No `val` is reported while a type that it names is missing.
        if stubs.iter().any(|stub| stub.is_type) {
            let is_absent =
                |stub: &Stub| !structure.items.iter().any(|item| defines(item, stub.name));
            stubs.retain(|stub| stub.is_type);
            stubs.extend(
                self.stubs(&structure.declared)
                    .into_iter()
                    .filter(|it| !it.is_type && is_absent(it)),
            );
        }
        let title = match &stubs[..] {
            [] => return None,
            [only] => format!("Add a stub for `{}`", only.name.text),
            _ => format!("Add stubs for the {} missing items", stubs.len()),
        };
        let edits = if let [first, ..] = structure.items {
            let (last, margin) = (structure.items.last()?, self.margin(first.span));
            let (types, values): (Vec<_>, Vec<_>) =
                stubs.into_iter().partition(|stub| stub.is_type);
            let front = (
                self.above_comment(first.span),
                hanging(&(joined(&types) + "\n\n"), margin) + margin,
            );
            let back = (
                self.after_comment(last.span),
                hanging(&format!("\n\n{}", joined(&values)), margin),
            );
            let wanted = [front, back].into_iter().filter(|(_, text)| !text.trim().is_empty());
            wanted.map(|(span, text)| self.edit(span, text)).collect()
        } else if let Some(span) = structure.span {
            vec![self.edit(span, hanging(&enclosed(&stubs), self.margin(span)))]
        } else {
            let text = &self.analysis.sources[file].text;
            let gap = if text.is_empty() { "" } else { "\n" };
            vec![self.edit(
                Span::new(file, text.len()..text.len()),
                format!("{gap}{}\n", joined(&stubs)),
            )]
        };
        Some(Fix::new(FixKind::Stub, title, edits, None))
    }

    /// An implementation inherits every other kind of item.
    fn stubs(self, items: &[&'a Item]) -> Vec<Stub<'a>> {
        let mut stubs = Vec::new();
        for item in items {
            match &item.kind {
                ItemKind::Val(value) => stubs.push(value_stub(value)),
                ItemKind::Type { declarations, .. } => {
                    stubs.extend(declarations.iter().filter_map(type_stub))
                }
                ItemKind::ModuleDeclaration(name, ty) => {
                    stubs.push(refrain_diagnostics::deep(|| self.module_stub(name, ty)))
                }
                _ => {}
            }
        }
        stubs
    }

    fn module_stub(self, name: &'a Name, mut ty: &'a ModuleType) -> Stub<'a> {
        let mut header = format!("module {}", name.text);
        while let ModuleTypeKind::Functor(parameter, result) = &ty.kind {
            header += &match &**parameter {
                FunctorParameter::Unit => " ()".into(),
                FunctorParameter::Module(name, ty) => {
                    format!(
                        " ({} : {})",
                        name.as_ref().map_or("_", |it| &it.text),
                        self.text(ty.span)
                    )
                }
            };
            ty = result;
        }
        let mut stubs = self.stubs(&self.signature(ty));
        if let ModuleTypeKind::With(_, constraints) = &ty.kind {
            stubs.retain(|stub| {
                !stub.is_type || constraints.iter().all(|it| it.path.name.text != stub.name.text)
            });
        }
        Stub { name, is_type: false, code: format!("{header} = {}", enclosed(&stubs)) }
    }
}

fn defines(item: &Item, wanted: &Name) -> bool {
    let is_it = |name: &Name| name.text == wanted.text;
    match &item.kind {
        ItemKind::Let(group) => group
            .bindings
            .iter()
            .any(|it| matches!(&it.pattern.kind, PatternKind::Variable(name) if is_it(name))),
        ItemKind::External(ValueDeclaration { name, .. }, _) | ItemKind::Module(Some(name), _) => {
            is_it(name)
        }
        // It may bring in any name.
        ItemKind::Include(_) => true,
        _ => false,
    }
}

fn joined(stubs: &[Stub]) -> String {
    stubs.iter().map(|stub| stub.code.as_str()).collect::<Vec<_>>().join("\n\n")
}

fn enclosed(stubs: &[Stub]) -> String {
    hanging(&format!("struct\n{}", joined(stubs)), "  ") + "\nend"
}

fn value_stub(ValueDeclaration { name, annotation, .. }: &ValueDeclaration) -> Stub<'_> {
    let mut code = if is_word(&name.text) {
        format!("let {}", name.text)
    } else {
        format!("let ( {} )", name.text)
    };
    for (at, arrow) in refrain_ide::arrows(annotation).0.into_iter().enumerate() {
        code += &match (&arrow.label, &arrow.binder, &arrow.domain.kind) {
            (ArgumentLabel::Labelled(label), ..) => format!(" ~{}", label.text),
            (ArgumentLabel::Optional(label), ..) => format!(" ?{}", label.text),
            (_, Some(binder), _) | (_, _, TypeKind::Refined { binder, .. })
                if !code.split(' ').skip(2).any(|it| it == binder.text) =>
            {
                format!(" {}", binder.text)
            }
            (_, _, TypeKind::Named(path, _)) if path.name.text == "unit" => " ()".into(),
            _ => format!(" x{}", at + 1),
        };
    }
    Stub { name, is_type: false, code: format!("{code} = {HOLE}") }
}

fn type_stub(declaration: &TypeDeclaration) -> Option<Stub<'_>> {
    let TypeDeclaration {
        name,
        parameters,
        manifest: None,
        representation: Representation::Abstract,
        ..
    } = declaration
    else {
        return None;
    };
    let variables = parameters
        .iter()
        .map(|it| it.name.as_ref().map_or("_".into(), |it| format!("'{}", it.text)));
    let variables = match &variables.collect::<Vec<_>>()[..] {
        [] => String::new(),
        [only] => format!("{only} "),
        several => format!("({}) ", several.join(", ")),
    };
    Some(Stub { name, is_type: true, code: format!("type {variables}{} = unit", name.text) })
}
