//! Functions: directly nested ones become one lambda, whose parameters are all variables.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Arrow, Case, Constant, ExprId, ExprKind, Label, Modes, PatternId, PatternKind, ShapeId, Type,
    TypeId, VarId,
};
use refrain_syntax::ast::{self, ParameterKind};

use super::cases::Examined;
use super::pattern::Binders;
use crate::MAX_ARITY;
use crate::build::{self, plain_binding};
use crate::errors::{self, Subject};
use crate::index::RegionKind;
use crate::names::{Bar, Entry, Namespace, Seal};
use crate::typer::{Checked, Typer};
use crate::types::Written;

/// The parameters of directly nested functions, up to the first annotation of a result.
pub struct Header<'e> {
    pub parameters: Vec<&'e ast::Parameter>,
    pub result: Option<&'e ast::Type>,
    result_modes: &'e [ast::Name],
    body: &'e ast::Expr,
    /// Those of a final `function`, which adds a parameter.
    cases: Option<&'e [ast::Case]>,
}

impl<'e> Header<'e> {
    pub fn of(function: &'e ast::Function) -> Header<'e> {
        let (parameters, last) = function.merged();
        let ast::Function { result, result_modes, body, .. } = last;
        let cases = last.continuation().and_then(cases_of);
        Header { parameters, result: result.as_ref(), result_modes, body, cases }
    }

    /// The header of an expression, which has no parameters unless that is a function.
    pub fn of_expr(body: &'e ast::Expr) -> Header<'e> {
        if let ast::ExprKind::Fun(function) = &body.kind {
            return Header::of(function);
        }
        let cases = cases_of(&body.kind);
        Header { parameters: Vec::new(), result: None, result_modes: &[], body, cases }
    }

    pub fn labels(&self) -> impl Iterator<Item = Label> {
        let written = self.parameters.iter().filter_map(|parameter| match &parameter.kind {
            ParameterKind::Value(parameter) => Some(build::label_of(&parameter.label)),
            ParameterKind::Type(_) => None,
        });
        written.chain(self.cases.map(|_| Label::None))
    }

    pub fn is_function(&self) -> bool {
        self.labels().next().is_some()
    }
}

fn cases_of(kind: &ast::ExprKind) -> Option<&[ast::Case]> {
    match kind {
        ast::ExprKind::Function(cases) => Some(cases),
        _ => None,
    }
}

/// What a body does first, for a parameter that is more than a variable.
enum Prologue {
    Destructure(VarId, PatternId),
    Default(refrain_ir::Binding),
}

/// A function whose parameters are being read.
struct Partial {
    arrows: Vec<Arrow>,
    prologues: Vec<Prologue>,
    /// The shape of the function that takes the remaining parameters.
    rest: ShapeId,
    /// In force in the signature. The first is for the variables of this function's patterns.
    seals: Vec<Seal>,
}

impl Typer<'_> {
    /// `own` is the seal of the recursive group that this function belongs to.
    pub fn function(
        &mut self,
        header: Header,
        own: Option<Seal>,
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        if header.parameters.len() > MAX_ARITY {
            return Err(errors::too_many("parameters", span).into());
        }
        let abstracts_types = header
            .parameters
            .iter()
            .any(|parameter| matches!(parameter.kind, ParameterKind::Type(_)));
        let (level, depth) = (self.attempt.level, self.attempt.function_depth);
        self.attempt.level += u32::from(abstracts_types);
        self.attempt.function_depth += u32::from(header.is_function());
        // Until its scope ends, nothing outside may mention a locally abstract type.
        let shape = if abstracts_types { self.unknown() } else { expected };
        let mut abstracted = Vec::new();
        let function = self.scoped(|typer| {
            let seals = [typer.new_seal(Bar::NotPlainParameter)].into_iter().chain(own).collect();
            let mut partial =
                Partial { arrows: Vec::new(), prologues: Vec::new(), rest: shape, seals };
            for parameter in &header.parameters {
                match &parameter.kind {
                    ParameterKind::Type(binder) => {
                        abstracted.push(typer.rigid(Namespace::Type, binder, level + 1)?)
                    }
                    ParameterKind::Value(value) => {
                        typer.parameter(value, parameter.span, &mut partial, span)?
                    }
                }
            }
            typer.function_body(&header, partial, own, span)
        })?;
        (self.attempt.level, self.attempt.function_depth) = (level, depth);
        if abstracts_types {
            abstracted.into_iter().for_each(|variable| self.release(variable));
            self.lower_unknowns(shape);
        }
        self.fit(function, expected)
    }

    /// Takes the next arrow off the function's shape, and gives the shape of its parameter.
    fn next_parameter(
        &mut self,
        label: &Label,
        partial: &mut Partial,
        span: Span,
    ) -> Checked<ShapeId> {
        if self.head(partial.rest).is_none() {
            self.guess_arrow(partial.rest, label.clone(), span)?;
        }
        match self.head_arrow(partial.rest) {
            Some((wanted, parameter, result)) if wanted == *label => {
                partial.rest = result;
                Ok(parameter)
            }
            _ => {
                let is_first = partial.arrows.is_empty();
                let error = errors::unexpected_function(
                    &mut self.printer(),
                    span,
                    partial.rest,
                    label,
                    is_first,
                );
                self.despite(Err(error.into()))?;
                partial.rest = self.unknown();
                self.next_parameter(label, partial, span)
            }
        }
    }

    fn parameter(
        &mut self,
        parameter: &ast::ValueParameter,
        span: Span,
        partial: &mut Partial,
        function_span: Span,
    ) -> Checked<()> {
        let label = build::label_of(&parameter.label);
        let place = if partial.arrows.is_empty() { function_span } else { span };
        let shape = self.next_parameter(&label, partial, place)?;
        let var = self.made_up_var(shape, parameter.pattern.span);
        let mut arrow = self.inferred_arrow(label, var);
        // With a default, the pattern and its annotation describe what is inside the option.
        let mut inner = match parameter.default {
            Some(_) => {
                self.field_shapes(Subject::Pattern, self.program.builtins.some, shape, span)?[0]
            }
            None => shape,
        };
        let annotation = parameter.annotation.as_ref();
        let written = self
            .sealing(&partial.seals, |typer| annotation.map(|ty| typer.written(ty)).transpose())?;
        if let Some(written) = written {
            inner = self.agreed(Subject::Pattern, span, written.shape, inner)?;
        }
        arrow.parameter_modes = self.modes(&parameter.modes)?;
        let mut ty = written.map(|written| written.ty);
        if let (ast::PatternKind::Variable(name), None) =
            (&parameter.pattern.kind, &parameter.default)
        {
            let named = &mut self.program[var];
            (named.name, named.span, named.shape) = (name.text.clone(), name.span, inner);
            self.declare(Namespace::Value, name, Entry::Var(var));
        } else {
            let mut binders = Binders::default();
            let pattern = self.sealing(&partial.seals, |typer| {
                typer.pattern(&parameter.pattern, inner, &mut binders)
            })?;
            ty = ty.or_else(|| self.lifted_type(pattern));
            self.note_pattern(pattern, ty);
            if let Some(default) = &parameter.default {
                let mut binding = plain_binding(pattern, self.or_default(var, default, inner)?);
                (binding.annotation, binding.modes) = (ty, arrow.parameter_modes);
                binding.exhaustive = self.covers(&[pattern]);
                partial.prologues.push(Prologue::Default(binding));
                ty = ty.map(|ty| self.optional(Written { ty, shape: inner }).ty);
            } else if !matches!(
                self.program[pattern].kind,
                PatternKind::Any | PatternKind::Constant(Constant::Unit)
            ) {
                partial.prologues.push(Prologue::Destructure(var, pattern));
            }
            let seal = partial.seals[0];
            self.bind_values(binders.entries().map(|(name, entry)| match entry {
                Entry::Var(var) => (name, Entry::Sealed(var, seal)),
                Entry::InlineRecord(var, constructor, _) => {
                    (name, Entry::InlineRecord(var, constructor, Some(seal)))
                }
                other => (name, other),
            }));
        }
        arrow.parameter = ty.unwrap_or(arrow.parameter);
        self.attempt
            .local_types
            .extend(ty.filter(|_| !arrow.parameter_modes.ghost).map(|ty| (var, ty)));
        partial.arrows.push(arrow);
        Ok(())
    }

    /// The annotations inside a parameter's tuples are preconditions, so they belong in its type.
    fn lifted_type(&mut self, pattern: PatternId) -> Option<TypeId> {
        match self.program[pattern].kind.clone() {
            PatternKind::Annotated { ty, .. } => Some(ty),
            PatternKind::Bind { inner, .. } => deep(|| self.lifted_type(inner?)),
            PatternKind::Tuple(parts) => {
                let lifted: Vec<_> =
                    parts.iter().map(|&part| deep(|| self.lifted_type(part))).collect();
                lifted.iter().flatten().next()?;
                let or_hole = |(ty, part): (Option<TypeId>, PatternId)| {
                    ty.unwrap_or_else(|| self.ty(Type::Inferred(self.program[part].shape)))
                };
                let types = lifted.into_iter().zip(parts).map(or_hole).collect();
                Some(self.ty(Type::Tuple(types)))
            }
            _ => None,
        }
    }

    /// `match option with Some given -> given | None -> default`
    fn or_default(
        &mut self,
        option: VarId,
        default: &ast::Expr,
        inner: ShapeId,
    ) -> Checked<ExprId> {
        let (shape, span) = (self.program[option].shape, self.program[option].span);
        let default = self.body(default, inner)?;
        let given = self.made_up_var(inner, span);
        let (some, none) = (self.program.builtins.some, self.program.builtins.none);
        let arms = [
            (some, vec![self.variable_pattern(given)], self.read(given, span)),
            (none, Vec::new(), default),
        ];
        let cases = arms.map(|(constructor, fields, body)| {
            let pattern =
                self.new_pattern(PatternKind::Construct { constructor, fields }, shape, span);
            Case { pattern, guard: None, body }
        });
        let scrutinee = self.read(option, span);
        Ok(self.match_node(scrutinee, cases.into(), Vec::new(), inner, span))
    }

    /// Checks code, unless only the header of a broken definition is wanted.
    pub fn body(&mut self, body: &ast::Expr, expected: ShapeId) -> Checked<ExprId> {
        match self.attempt.salvaging {
            true => Ok(self.expr(ExprKind::Error, expected, body.span)),
            false => self.check(body, expected),
        }
    }

    /// A function that still belongs to the definition's header, or else its body.
    pub fn spine_or_body(
        &mut self,
        expr: &ast::Expr,
        own: Option<Seal>,
        expected: ShapeId,
    ) -> Checked<ExprId> {
        match expr.kind {
            ast::ExprKind::Fun(_) | ast::ExprKind::Function(_) => {
                deep(|| self.function(Header::of_expr(expr), own, expected, expr.span))
            }
            _ => self.body(expr, expected),
        }
    }

    fn function_body(
        &mut self,
        header: &Header,
        mut partial: Partial,
        own: Option<Seal>,
        span: Span,
    ) -> Checked<ExprId> {
        let result = self.sealing(&partial.seals, |typer| {
            header.result.map(|ty| typer.written(ty)).transpose()
        })?;
        if let Some((ty, written)) = header.result.zip(result) {
            partial.rest =
                self.agreed(Subject::Annotation, ty.span, written.shape, partial.rest)?;
        }
        let modes = self.modes(header.result_modes)?;
        let result = result.map(|written| written.ty);
        let mut body = match header.cases {
            Some(cases) => self.function_cases(cases, &mut partial, header.body.span)?,
            None => self.spine_or_body(header.body, own, partial.rest)?,
        };
        let Some(last) = partial.arrows.last_mut() else {
            let is_bare = result.is_none() && modes == Modes::default();
            let kind = ExprKind::Annotated { value: body, ty: result, modes };
            return Ok(if is_bare { body } else { self.expr(kind, partial.rest, span) });
        };
        last.result_modes = modes;
        if let Some(result) = result {
            self.assume_premise(body, result, &[]);
        }
        if self.attempt.salvaging {
            partial.prologues.clear();
        }
        for prologue in partial.prologues.into_iter().rev() {
            body = match prologue {
                Prologue::Default(binding) => self.let_in(binding, body, self.program[body].span),
                Prologue::Destructure(var, pattern) => {
                    let scrutinee = self.read(var, self.program[pattern].span);
                    self.destructure(scrutinee, pattern, body)
                }
            };
        }
        Ok(self.lambda(partial.arrows, result, body, span))
    }

    fn function_cases(
        &mut self,
        cases: &[ast::Case],
        partial: &mut Partial,
        span: Span,
    ) -> Checked<ExprId> {
        self.note_region(span, RegionKind::Expression(partial.rest));
        let shape = self.next_parameter(&Label::None, partial, span)?;
        let var = self.made_up_var(shape, span);
        partial.arrows.push(self.inferred_arrow(Label::None, var));
        if self.attempt.salvaging {
            return Ok(self.expr(ExprKind::Error, partial.rest, span));
        }
        let scrutinee = self.read(var, span);
        let (cases, _) = self.cases(cases, Examined::Parameter(scrutinee), partial.rest)?;
        Ok(self.match_node(scrutinee, cases, Vec::new(), partial.rest, span))
    }
}
