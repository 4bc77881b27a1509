//! Writing the types that were inferred.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Arrow, DeclId, DeclKind, Label, Refinement, Scalar, Shape, ShapeId, Type, TypeId, TypeVarId,
    VarId,
};
use refrain_syntax::ast;
use refrain_typing::Inherited;

use crate::code::{Code, Doc, docs, hang};
use crate::errors;
use crate::printer::Printer;
use crate::types::{arrow, named, product};

/// Where a type is written, and what to write for its variables.
struct Spelling {
    at: Span,
    generics: Vec<TypeVarId>,
    /// As an annotation, which may leave parts out.
    has_holes: bool,
}

impl Printer<'_> {
    /// `type t = …`, for a type that a `with` has given its definition.
    pub fn abbreviation(&mut self, inherited: &Inherited, decl: DeclId) -> Doc {
        let (declared, at) = (&self.program[decl], inherited.place);
        let generics = declared.parameters.iter().map(|parameter| parameter.0).collect();
        let spelling = &Spelling { at, generics, has_holes: false };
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

    fn core_type(&mut self, ty: TypeId, spelling: &Spelling) -> Code {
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
            Type::Arrow(it) => deep(|| {
                let parameter = self.written_parameter(it, spelling);
                let result = match it.result_modes.ghost {
                    true => Code::word("unit"),
                    false => self.core_type(it.result, spelling),
                };
                arrow(&prefix(&it.label), parameter, result)
            }),
        }
    }

    fn applied_type(&mut self, decl: DeclId, arguments: Vec<Code>, spelling: &Spelling) -> Code {
        match self.named_type(decl, arguments, spelling.at) {
            Some(ty) => ty,
            None if spelling.has_holes => Code::word("_"),
            None => self.refuse(errors::out_of_scope(spelling.at, &self.program[decl].name)),
        }
    }

    /// The type of a top-level value, for its `val`. It keeps the abbreviations that were written,
    /// if they are in scope.
    pub fn type_of(&mut self, var: VarId, at: Span) -> Code {
        let (declared, errors) = (&self.program[var], self.errors.len());
        let spine = self.program.top_level_binding(var).map(|it| self.program.spine(it.value));
        let parameters = spine.as_ref().map_or(&[][..], |(parameters, _)| parameters);
        let erasure = &self.analysis.modes().erasure;
        let gives_ghost = spine.as_ref().is_some_and(|(_, body)| erasure.unread.contains(body));
        let spelling = &Spelling { at, generics: declared.generics.clone(), has_holes: false };
        let written = self.function_type(
            declared.declared,
            declared.shape,
            parameters,
            gives_ghost,
            spelling,
        );
        if self.errors.split_off(errors).is_empty() {
            return written;
        }
        self.function_type(None, declared.shape, parameters, gives_ghost, spelling)
    }

    fn function_type(
        &mut self,
        written: Option<TypeId>,
        shape: ShapeId,
        parameters: &[VarId],
        gives_ghost: bool,
        spelling: &Spelling,
    ) -> Code {
        let program = self.program;
        match (parameters.split_first(), &program[shape], written) {
            (Some((first, others)), Shape::Arrow(label, parameter, result), _) => {
                let written = written.and_then(|ty| {
                    if let Type::Arrow(it) = &program[ty] { Some(it) } else { None }
                });
                let parameter = match written {
                    _ if self.analysis.modes().erasure.parameters.contains(first) => {
                        Code::word("unit")
                    }
                    Some(arrow) => self.written_parameter(arrow, spelling),
                    None => self.parameter_type(label, *parameter, spelling),
                };
                let written = written.map(|arrow| arrow.result);
                let result =
                    deep(|| self.function_type(written, *result, others, gives_ghost, spelling));
                arrow(&prefix(label), parameter, result)
            }
            _ if gives_ghost => Code::word("unit"),
            (.., Some(written)) => self.core_type(written, spelling),
            (.., None) => self.shape(shape, spelling),
        }
    }

    fn written_parameter(&mut self, arrow: &Arrow, spelling: &Spelling) -> Code {
        let mut ty = arrow.parameter;
        while let Type::Refined(refinement) = self.program[ty] {
            ty = refinement.base;
        }
        match (&arrow.label, &self.program[ty]) {
            _ if arrow.parameter_modes.ghost => Code::word("unit"),
            (Label::Optional(_), Type::Named(_, payload)) if payload.len() == 1 => {
                self.core_type(payload[0], spelling)
            }
            (label, Type::Plain(shape) | Type::Inferred(shape)) => {
                self.parameter_type(label, *shape, spelling)
            }
            _ => self.core_type(ty, spelling),
        }
    }

    /// Whether it may hold a function that takes or gives a ghost, which its shape does not show.
    pub fn may_hide_ghosts(&self, var: VarId) -> bool {
        let program = self.program;
        let value = program.top_level_binding(var).map(|it| program.spine(it.value).1);
        self.facts.has_ghost_functions
            && program.contents(value.map_or(program[var].shape, |it| program[it].shape)).function
    }

    /// OCaml refuses a file that leaves a type open, and erased code may be what settled it.
    pub fn weak_type(&mut self, binding: &ast::Binding) -> Option<Code> {
        let program = self.program;
        let is_exposed =
            !self.is_local && !self.in_library() && !self.files.has_interface(self.file);
        let elaborated = *self.facts.bindings.get(&binding.pattern.span).filter(|_| is_exposed)?;
        let vars = program.bound_vars(elaborated.pattern);
        let is_computed = !matches!(
            program[elaborated.value].kind,
            refrain_ir::ExprKind::Lambda(_) | refrain_ir::ExprKind::Var(_)
        );
        let shape = program[elaborated.pattern].shape;
        let has_parts = match &program[shape] {
            Shape::Named(_, arguments) => !arguments.is_empty(),
            other => matches!(other, Shape::Tuple(_) | Shape::Arrow(..)),
        };
        let holds = program.contents(shape);
        let hides_ghosts = holds.function && self.facts.has_ghost_functions;
        let is_plain = !vars.is_empty() && !hides_ghosts;
        let may_be_weak = holds.mutable || holds.function || holds.opaque || holds.sealed;
        let generics = vars.iter().flat_map(|&var| program[var].generics.clone()).collect();
        let spelling = &Spelling { at: binding.span, generics, has_holes: true };
        (is_computed && has_parts && is_plain && may_be_weak).then(|| self.shape(shape, spelling))
    }

    fn parameter_type(&mut self, label: &Label, shape: ShapeId, spelling: &Spelling) -> Code {
        match (label, &self.program[shape]) {
            (Label::Optional(_), Shape::Named(_, payload)) => self.shape(payload[0], spelling),
            _ => self.shape(shape, spelling),
        }
    }

    fn shape(&mut self, shape: ShapeId, spelling: &Spelling) -> Code {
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
                let parameter = self.parameter_type(label, *parameter, spelling);
                arrow(&prefix(label), parameter, self.shape(*result, spelling))
            }),
        }
    }
}

impl Spelling {
    fn variable(&self, var: TypeVarId) -> Code {
        match self.generics.iter().position(|&it| it == var) {
            // Nothing in the program has settled it, so any type will do.
            None => Code::word("unit"),
            Some(_) if self.has_holes => Code::word("_"),
            Some(letter @ 0..26) => Code::word(&format!("'{}", char::from(b'a' + letter as u8))),
            Some(position) => Code::word(&format!("'a{position}")),
        }
    }
}

fn prefix(label: &Label) -> String {
    match label {
        Label::None => String::new(),
        Label::Named(name) => format!("{name}:"),
        Label::Optional(name) => format!("?{name}:"),
    }
}
