//! The path to something that the source does not name at this place.

use std::collections::VecDeque;

use refrain_diagnostics::{FileId, Span};
use refrain_driver::Analysis;
use refrain_ir::{DeclId, DeclKind, Shape, Type, TypeId};
use refrain_syntax::Token;
use refrain_typing::{Item, Meaning, Namespace};
use rustc_hash::FxHashMap;

use crate::code::Code;
use crate::names::declared_by;
use crate::printer::Printer;
use crate::types::named;

/// How many modules deep a name is sought.
const MAX_PATH: usize = 4;

impl Printer<'_> {
    /// The shortest path, at the start of `at`, to something that is `wanted`.
    pub fn path_to(&mut self, at: Span, wanted: &dyn Fn(&Item) -> bool) -> Option<String> {
        let (index, sources) = (&self.analysis.index, &self.analysis.sources);
        let mut scope =
            index.scope_after(at).unwrap_or_else(|| index.scope_at(sources, at.file, at.start));
        scope.retain(|item| self.defining.is_none() || item.declaration != self.defining);
        let is_visible = |&file: &_| {
            let name = self.files.module(file);
            name != self.files.module(at.file)
                && !scope.iter().any(|it| it.namespace == Namespace::Module && it.name == name)
        };
        let files =
            self.files.project.iter().chain(&self.files.library).copied().filter(is_visible);
        let files = files
            .filter_map(|it| Some((Some(it), Vec::new(), index.exports(it)?.iter().collect())));
        let mut pending: VecDeque<(_, Vec<&Item>, Vec<&Item>)> = files.collect();
        pending.push_front((None, Vec::new(), scope));
        let (file, steps) = loop {
            let (file, steps, items) = pending.pop_front()?;
            if let Some(&found) = items.iter().find(|item| wanted(item)) {
                break (file, [steps, vec![found]].concat());
            }
            let modules = items.into_iter().filter(|it| it.namespace == Namespace::Module);
            for module in modules.filter(|_| steps.len() < MAX_PATH) {
                let contents = index.contents(module).unwrap_or_default().iter().collect();
                pending.push_back((file, [&steps[..], &[module]].concat(), contents));
            }
        };
        let mut words = Vec::from_iter(file.map(|file| self.file_module(file)));
        for step in steps {
            step.declaration.into_iter().for_each(|declaration| self.note_use(declaration));
            words.push(self.spelling(step.declaration, &step.name));
        }
        Some(words.join("."))
    }

    pub fn named_type(&mut self, decl: DeclId, arguments: Vec<Code>, at: Span) -> Option<Code> {
        let program = self.program;
        if decl == program.builtins.iarray {
            return Some(named(&self.iarray("t"), arguments));
        }
        let own = &program[decl];
        if own.definition.is_none()
            && own.span == Span::default()
            && !self.is_bound(Namespace::Type, &own.name)
            && ![program.builtins.packed, program.builtins.bound].contains(&decl)
        {
            return Some(named(&own.name, arguments));
        }
        if !self.is_local
            && own.span.file == at.file
            && own.span.end <= at.start
            && self.facts.unhidden_types.contains(&own.span)
        {
            self.note_use(own.span);
            return Some(named(self.analysis.sources.text(own.span), arguments));
        }
        let is_other_name = |alias: DeclId| {
            let DeclKind::Alias(body) = program[alias].kind else { return false };
            let Type::Named(named, arguments) = &program[body] else { return false };
            let variable = |&ty: &TypeId| match program[ty] {
                Type::Plain(shape) if let Shape::Var(it) = program[shape] => Some(it),
                _ => None,
            };
            let parameters = program[alias].parameters.iter().map(|it| Some(it.0));
            *named == decl && arguments.iter().map(variable).eq(parameters)
        };
        let path = self.path_to(at, &|item| item.meaning == Meaning::Type(decl)).or_else(|| {
            self.path_to(at, &|item| matches!(item.meaning, Meaning::Type(it) if is_other_name(it)))
        })?;
        Some(named(&path, arguments))
    }
}

/// The top-level types of a file that nothing in it can hide. They need no search of the scope,
/// which for every `val` of a long file would take quadratic time.
pub fn unhidden_types(analysis: &Analysis, file: FileId) -> Vec<Span> {
    let tokens = refrain_syntax::tokens(&analysis.sources[file].text);
    if tokens.iter().any(|it| matches!(it.token, Token::Open | Token::Include)) {
        return Vec::new();
    }
    let mut declarations: FxHashMap<&str, usize> = FxHashMap::default();
    for name in analysis.index.occurrences(file) {
        if name.namespace == Namespace::Type && name.declaration == Some(name.span) {
            *declarations.entry(analysis.sources.text(name.span)).or_default() += 1;
        }
    }
    let names = analysis.items(file).iter().flat_map(declared_by);
    let types = names.filter(|(namespace, name)| {
        *namespace == Namespace::Type && declarations.get(name.text.as_str()) == Some(&1)
    });
    types.map(|(_, name)| name.span).collect()
}
