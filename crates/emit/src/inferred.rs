//! Writing what the source does not spell out: a path to a thing, and the types that were inferred.

use std::collections::VecDeque;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    DeclId, DeclKind, Label, Refinement, Scalar, Shape, ShapeId, Type, TypeId, TypeVarId, VarId,
};
use refrain_syntax::ast;
use refrain_typing::{Inherited, Item, Meaning, Namespace};

use crate::code::{Code, Doc, docs, hang, spelled};
use crate::errors;
use crate::printer::Printer;
use crate::types::{arrow, named, product};

/// How many modules deep a name is sought.
const MAX_PATH: usize = 4;

/// Where a type is written, and what to write for its variables.
struct Spelling {
    at: Span,
    generics: Vec<TypeVarId>,
    /// As an annotation, which may leave parts out.
    has_holes: bool,
}

impl Printer<'_> {
    /// The shortest path, at the start of `at`, to something that is `wanted`.
    pub fn path_to(&mut self, at: Span, wanted: &dyn Fn(&Item) -> bool) -> Option<String> {
        let (index, sources) = (&self.analysis.index, &self.analysis.sources);
        let mut scope = index.scope_at(sources, at.file, at.start);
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
            words.push(spelled(&step.name));
        }
        Some(words.join("."))
    }

    pub fn named_type(&mut self, decl: DeclId, arguments: Vec<Code>, at: Span) -> Option<Code> {
        let program = self.program;
        if decl == program.builtins.iarray {
            return Some(named(&self.iarray("t"), arguments));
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

    /// `type t = …`, for a type that a `with` has given its definition.
    pub fn abbreviation(&mut self, inherited: &Inherited, decl: DeclId) -> Doc {
        let (declared, at) = (&self.program[decl], inherited.place);
        let spelling = &mut Spelling { at, generics: Vec::new(), has_holes: false };
        let parameters: Vec<_> =
            declared.parameters.iter().map(|it| spelling.variable(it.0)).collect();
        self.defining = Some(inherited.declared);
        let body = match declared.kind {
            DeclKind::Alias(body) => self.core_type(body, spelling),
            _ => self.applied_type(decl, parameters.clone(), spelling),
        };
        self.defining = None;
        hang(docs!["type nonrec ", named(&inherited.name, parameters), " ="], body.doc)
    }

    fn core_type(&mut self, ty: TypeId, spelling: &mut Spelling) -> Code {
        let program = self.program;
        let mut all = |parts: &[TypeId]| -> Vec<Code> {
            parts.iter().map(|&part| deep(|| self.core_type(part, spelling))).collect()
        };
        match &program[ty] {
            Type::Plain(shape) | Type::Inferred(shape) => self.shape(*shape, spelling),
            Type::Refined(Refinement { base: inner, .. }) | Type::Applied { body: inner, .. } => {
                all(&[*inner]).remove(0)
            }
            Type::Tuple(parts) => product(all(parts)),
            Type::Named(decl, arguments) => {
                let arguments = all(arguments);
                self.applied_type(*decl, arguments, spelling)
            }
            Type::Arrow(it) => {
                let (label, parameter) = match (&it.label, &program[it.parameter]) {
                    (Label::Optional(name), Type::Named(_, payload)) => {
                        (format!("?{name}:"), payload[0])
                    }
                    (Label::Named(name), _) => (format!("{name}:"), it.parameter),
                    _ => (String::new(), it.parameter),
                };
                let mut side =
                    |ty, is_ghost| if is_ghost { Code::word("unit") } else { all(&[ty]).remove(0) };
                arrow(
                    &label,
                    side(parameter, it.parameter_modes.ghost),
                    side(it.result, it.result_modes.ghost),
                )
            }
        }
    }

    fn applied_type(&mut self, decl: DeclId, arguments: Vec<Code>, spelling: &Spelling) -> Code {
        match self.named_type(decl, arguments, spelling.at) {
            Some(ty) => ty,
            None if spelling.has_holes => Code::word("_"),
            None => self.refuse(errors::out_of_scope(spelling.at, &self.program[decl].name)),
        }
    }

    /// The type of a `let` in a signature, for its `val`.
    pub fn type_of(&mut self, var: VarId, at: Span) -> Code {
        let spelling = &mut Spelling { at, generics: Vec::new(), has_holes: false };
        let declared = &self.program[var];
        let is_ghost = |id| {
            let (erasure, body) = (&self.analysis.modes().erasure, self.program.spine(id).1);
            erasure.unread.contains(&body)
        };
        let value = self.program.top_level_binding(var).map(|binding| binding.value);
        let parameters = value.map(|it| self.program.spine(it).0).unwrap_or_default();
        let gives_ghost = value.is_some_and(is_ghost);
        self.function_type(declared.shape, &parameters, gives_ghost, spelling)
    }

    fn function_type(
        &mut self,
        shape: ShapeId,
        parameters: &[VarId],
        gives_ghost: bool,
        spelling: &mut Spelling,
    ) -> Code {
        match (parameters.split_first(), &self.program[shape]) {
            (Some((first, others)), Shape::Arrow(label, parameter, result)) => {
                let (label, parameter) = match self.parameter_type(label, *parameter, spelling) {
                    (label, _) if self.analysis.modes().erasure.parameters.contains(first) => {
                        (label, Code::word("unit"))
                    }
                    real => real,
                };
                arrow(&label, parameter, self.function_type(*result, others, gives_ghost, spelling))
            }
            _ if gives_ghost => Code::word("unit"),
            _ => self.shape(shape, spelling),
        }
    }

    /// OCaml refuses a file that leaves a type open, and erased code may be what settled it.
    pub fn weak_type(&mut self, binding: &ast::Binding) -> Option<Code> {
        let program = self.program;
        let is_exposed =
            !self.is_local && !self.in_library() && !self.files.has_interface(self.file);
        let elaborated = *self.facts.bindings.get(&binding.pattern.span).filter(|_| is_exposed)?;
        let var = program.bound_var(elaborated)?;
        let is_computed = !matches!(
            program[elaborated.value].kind,
            refrain_ir::ExprKind::Lambda(_) | refrain_ir::ExprKind::Var(_)
        );
        let shape = program[var].shape;
        let has_parts = match &program[shape] {
            Shape::Named(_, arguments) => !arguments.is_empty(),
            other => matches!(other, Shape::Tuple(_) | Shape::Arrow(..)),
        };
        let holds = program.contents(shape);
        // A function may take or give ghosts, which its shape does not show.
        let is_plain = !holds.function
            || self
                .analysis
                .modes()
                .erasure
                .parameters
                .iter()
                .all(|&it| self.analysis.is_library(program[it].span.file));
        let may_be_weak = holds.mutable || holds.function || holds.opaque || holds.sealed;
        let generics = program[var].generics.clone();
        let spelling = &mut Spelling { at: binding.span, generics, has_holes: true };
        (is_computed && has_parts && is_plain && may_be_weak).then(|| self.shape(shape, spelling))
    }

    fn parameter_type(
        &mut self,
        label: &Label,
        shape: ShapeId,
        spelling: &mut Spelling,
    ) -> (String, Code) {
        match (label, &self.program[shape]) {
            (Label::Optional(name), Shape::Named(_, payload)) => {
                (format!("?{name}:"), self.shape(payload[0], spelling))
            }
            (Label::Named(name), _) => (format!("{name}:"), self.shape(shape, spelling)),
            _ => (String::new(), self.shape(shape, spelling)),
        }
    }

    fn shape(&mut self, shape: ShapeId, spelling: &mut Spelling) -> Code {
        let program = self.program;
        let mut all = |parts: &[ShapeId]| -> Vec<Code> {
            parts.iter().map(|&part| deep(|| self.shape(part, spelling))).collect()
        };
        match &program[shape] {
            Shape::Var(var) => spelling.variable(*var),
            Shape::Scalar(Scalar::Bigint) => self.zarith("t", spelling.at),
            Shape::Scalar(scalar) => Code::word(&format!("{scalar:?}").to_lowercase()),
            Shape::Tuple(parts) => product(all(parts)),
            Shape::Named(decl, arguments) => {
                let arguments = all(arguments);
                self.applied_type(*decl, arguments, spelling)
            }
            Shape::Arrow(label, parameter, result) => deep(|| {
                let (label, parameter) = self.parameter_type(label, *parameter, spelling);
                arrow(&label, parameter, self.shape(*result, spelling))
            }),
        }
    }
}

impl Spelling {
    fn variable(&mut self, var: TypeVarId) -> Code {
        let position = self.generics.iter().position(|&it| it == var);
        if self.has_holes {
            // Nothing in the program has settled it, so any type will do.
            return Code::word(if position.is_some() { "_" } else { "unit" });
        }
        let position = position.unwrap_or_else(|| {
            self.generics.push(var);
            self.generics.len() - 1
        });
        match u8::try_from(position) {
            Ok(letter @ 0..26) => Code::word(&format!("'{}", char::from(b'a' + letter))),
            _ => Code::word(&format!("'a{position}")),
        }
    }
}
