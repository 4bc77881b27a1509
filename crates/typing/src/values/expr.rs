//! Checking an expression against the shape that its place expects.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Connective, Constant, ExprId, ExprKind, Facets, Modes, Ownership, Scalar, ShapeId, Type, VarId,
};
use refrain_syntax::MAX_DEPTH;
use refrain_syntax::ast::{self, ExprKind as Ast, Keyword, Literal, Name, Path};

use super::function::Header;
use crate::build::{self, plain_binding};
use crate::errors;
use crate::index::RegionKind;
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Failure, Typer};

impl Typer<'_> {
    pub fn check(&mut self, expr: &ast::Expr, expected: ShapeId) -> Checked<ExprId> {
        self.note_region(expr.span, RegionKind::Expression(expected));
        deep(|| self.or_hole(expr, expected, |typer| typer.check_node(expr, expected)))
    }

    pub fn infer(&mut self, expr: &ast::Expr) -> Checked<ExprId> {
        let shape = self.unknown();
        self.check(expr, shape)
    }

    pub fn check_scalar(&mut self, expr: &ast::Expr, scalar: Scalar) -> Checked<ExprId> {
        self.check(expr, self.scalar(scalar))
    }

    /// Requires an expression that is already built to have a shape.
    pub fn fit(&mut self, expr: ExprId, expected: ShapeId) -> Checked<ExprId> {
        self.expect(self.program[expr].span, self.program[expr].shape, expected)?;
        Ok(expr)
    }

    fn check_node(&mut self, expr: &ast::Expr, expected: ShapeId) -> Checked<ExprId> {
        let span = expr.span;
        let built = match &expr.kind {
            Ast::Error => Err(Failure::Silent),
            Ast::Literal(Literal::String(text)) if self.is_format(expected) => {
                self.format(text, expected, span)
            }
            Ast::Literal(literal) => Ok(self.constant(build::constant(literal), span)),
            Ast::Variable(path) => self.variable(path, span),
            Ast::Construct(path, argument) => {
                self.variant(path, argument.as_deref(), expected, span)
            }
            Ast::Apply(callee, arguments) => self.application(callee, arguments, span),
            Ast::Fun(function) => self.function(Header::of(function), None, expected, span),
            Ast::Function(_) => self.function(Header::of_expr(expr), None, expected, span),
            Ast::Let(bindings, body) => {
                self.scoped(|typer| typer.local_let(bindings, body, expected, span))
            }
            Ast::LetMutable(binding, body) => {
                self.scoped(|typer| typer.let_mutable(binding, body, expected, span))
            }
            Ast::LetModule(name, module, body) => {
                self.with_local_module(name.as_ref(), module, span, |typer, entry| {
                    name.iter()
                        .for_each(|name| typer.declare(Namespace::Module, name, entry.clone()));
                    typer.check(body, expected)
                })
            }
            Ast::LetException(exception, body) => self.scoped(|typer| {
                let constructor = typer.declare_exception(exception)?;
                typer.bind_members(constructor, &exception.name.text);
                let body = typer.check(body, expected)?;
                Ok(typer.expr(ExprKind::LetException { constructor, body }, expected, span))
            }),
            Ast::Open(module, body) => {
                self.with_local_module(None, module, span, |typer, entry| {
                    let module = typer.table_of(entry, module.span)?;
                    typer.scope.open(Some(module));
                    let body = typer.check(body, expected)?;
                    // What is quoted in a report should mean the same outside the module.
                    if span.end <= typer.program[body].span.end + 1 {
                        typer.widen_span(body, span);
                    }
                    Ok(body)
                })
            }
            Ast::Match(scrutinee, cases) => self.match_expr(scrutinee, cases, expected, span),
            Ast::Try(body, cases) => self.try_expr(body, cases, expected, span),
            Ast::If(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise.as_deref(), expected, span)
            }
            Ast::Sequence(steps) => self.sequence(steps, expected, span),
            Ast::While { attributes, condition, body } => {
                self.while_loop(attributes, condition, body, span)
            }
            Ast::For(for_loop) => self.scoped(|typer| typer.for_loop(for_loop, span)),
            Ast::Tuple(components) => self.tuple(components, expected, span),
            Ast::List(elements) => self.list(elements, expected, span),
            Ast::Array(elements) => {
                self.array(self.program.builtins.array, elements, expected, span)
            }
            Ast::Iarray(elements) => {
                self.array(self.program.builtins.iarray, elements, expected, span)
            }
            Ast::Record { base, fields } => self.record(base.as_deref(), fields, expected, span),
            Ast::Field(record, field) => self.field(record, field, span),
            Ast::SetField(record, field, value) => self.set_field(record, field, value, span),
            Ast::Index { kind, subject, index } => {
                self.indexing(*kind, "get", &[subject, index], span)
            }
            Ast::SetIndex { kind, subject, index, value } => {
                self.indexing(*kind, "set", &[subject, index, value], span)
            }
            Ast::Assign(name, value) => self.assignment(name, value, span),
            Ast::Annotated(value, ty, modes) => {
                self.annotated(value, ty.as_deref(), modes, expected, span)
            }
            Ast::Coerce { value, from, to } => self.coercion(value, from.as_deref(), to, span),
            Ast::LogicalEqual(left, right) => self.logical_equality(left, right, span),
            Ast::Implies(left, right) => self.implication(left, right, span),
            Ast::Quantified(which, names, body) => self.quantified(*which, names, body, span),
            Ast::Keyword(keyword, operand) => self.keyword(*keyword, operand, expected, span),
            Ast::Unreachable => Ok(self.expr(ExprKind::Unreachable, expected, span)),
        }?;
        self.fit(built, expected)
    }

    fn variable(&mut self, path: &Path, span: Span) -> Checked<ExprId> {
        let entry = self.lookup(Namespace::Value, path)?;
        self.value_of(entry, &path.name, span)
    }

    pub fn value_of(&mut self, entry: Entry, name: &Name, span: Span) -> Checked<ExprId> {
        let value = match entry {
            Entry::Var(var) => self.use_of(var, span),
            Entry::Primitive(op, external) => self.primitive_as_function(op, external, span),
            Entry::Mutable(cell, depth) => {
                let (record, shape) = self.cell(cell, depth, name)?;
                let constructor = self.program.builtins.cell;
                Ok(self.expr(ExprKind::Field { record, constructor, index: 0 }, shape, span))
            }
            Entry::InlineRecord(..) => Err(errors::inline_record_escapes(name).into()),
            _ => unreachable!("only values are bound as values"),
        }?;
        self.note_shape(name, self.program[value].shape);
        Ok(value)
    }

    pub fn use_of(&mut self, var: VarId, span: Span) -> Checked<ExprId> {
        let (instance, shape) = self.instantiate(var, span)?;
        let value = self.expr(ExprKind::Var(instance), shape, span);
        Ok(self.unpack(value))
    }

    /// The cell of a `let mutable`, and the shape of what it holds.
    fn cell(&mut self, cell: VarId, depth: u32, name: &Name) -> Checked<(ExprId, ShapeId)> {
        if depth != self.attempt.function_depth {
            return Err(errors::captured_mutable(name, self.program[cell].span).into());
        }
        let (reference, shape) = (self.program.builtins.reference, self.program[cell].shape);
        let contents =
            self.expect_named(errors::Subject::Expression, name.span, reference, shape)?;
        Ok((self.read(cell, name.span), contents[0]))
    }

    fn let_mutable(
        &mut self,
        binding: &ast::Binding,
        body: &ast::Expr,
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let ast::PatternKind::Variable(name) = &binding.pattern.kind else {
            return Err(Failure::Silent);
        };
        let (reference, constructor) =
            (self.program.builtins.reference, self.program.builtins.cell);
        let written = binding.function.result.as_ref().map(|ty| self.written(ty)).transpose()?;
        let contents = written.map_or_else(|| self.unknown(), |written| written.shape);
        let modes = self.modes(&binding.modes)?;
        if modes.total {
            return Err(errors::not_yet(name.span, "`total` mutable variables").into());
        }
        let initial = self.check(&binding.function.body, contents)?;
        let shape = self.named(reference, &[contents]);
        let value = self.construct(constructor, vec![initial], shape, binding.span);
        let cell = self.var(name.text.clone(), shape, name.span);
        let mut binding = plain_binding(self.variable_pattern(cell), value);
        binding.modes = modes;
        binding.annotation =
            written.map(|written| self.ty(Type::Named(reference, vec![written.ty])));
        self.attempt.local_types.extend(binding.annotation.map(|ty| (cell, ty)));
        self.declare(Namespace::Value, name, Entry::Mutable(cell, self.attempt.function_depth));
        let body = self.check(body, expected)?;
        Ok(self.let_in(binding, body, span))
    }

    fn assignment(&mut self, name: &Name, value: &ast::Expr, span: Span) -> Checked<ExprId> {
        let Entry::Mutable(cell, depth) = self.lookup_in(None, Namespace::Value, name)? else {
            return Err(errors::immutable_variable(name).into());
        };
        let (record, contents) = self.cell(cell, depth, name)?;
        let (value, constructor) = (self.check(value, contents)?, self.program.builtins.cell);
        Ok(self.statement(ExprKind::SetField { record, constructor, index: 0, value }, span))
    }

    pub fn statement(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.expr(kind, self.scalar(Scalar::Unit), span)
    }

    pub fn condition(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.expr(kind, self.scalar(Scalar::Bool), span)
    }

    fn conditional(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Expr,
        otherwise: Option<&ast::Expr>,
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let condition = self.check_scalar(condition, Scalar::Bool)?;
        let (then, otherwise) = match otherwise {
            Some(otherwise) => (self.check(then, expected)?, self.check(otherwise, expected)?),
            None => {
                let (then, unit) = (self.infer(then)?, self.scalar(Scalar::Unit));
                let (place, shape) = (self.program[then].span, self.program[then].shape);
                self.expect_of(errors::Subject::LoneBranch, place, shape, unit)?;
                (then, self.constant(Constant::Unit, span))
            }
        };
        Ok(self.expr(
            ExprKind::If { condition, then, otherwise },
            self.program[otherwise].shape,
            span,
        ))
    }

    /// As in OCaml, the value before a `;` need not be `()`.
    fn sequence(&mut self, steps: &[ast::Expr], expected: ShapeId, span: Span) -> Checked<ExprId> {
        let (last, before) = steps.split_last().expect("a sequence has steps");
        let mut steps = before.iter().map(|step| self.infer(step)).collect::<Checked<Vec<_>>>()?;
        steps.push(self.check(last, expected)?);
        Ok(self.expr(ExprKind::Sequence(steps), expected, span))
    }

    fn annotated(
        &mut self,
        value: &ast::Expr,
        ty: Option<&ast::Type>,
        modes: &[Name],
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let written = ty.map(|ty| self.written(ty)).transpose()?;
        let shape = written.map_or(expected, |written| written.shape);
        let (modes, value) = (self.modes(modes)?, self.check(value, shape)?);
        let ty = written.map(|written| written.ty);
        Ok(self.expr(ExprKind::Annotated { value, ty, modes }, shape, span))
    }

    /// Only refinements and private abbreviations have subtypes.
    fn coercion(
        &mut self,
        value: &ast::Expr,
        from: Option<&ast::Type>,
        to: &ast::Type,
        span: Span,
    ) -> Checked<ExprId> {
        let to = self.written(to)?;
        let shape = if self.coercions.is_empty() { to.shape } else { self.unknown() };
        let value = match from {
            Some(_) => self.annotated(value, from, &[], shape, value.span)?,
            None => self.check(value, shape)?,
        };
        let value = self.uncovered(value, to.shape, span)?;
        let (value, modes) = (self.fit(value, to.shape)?, Modes::default());
        Ok(self.expr(ExprKind::Annotated { value, ty: Some(to.ty), modes }, to.shape, span))
    }

    /// Reads a value through private abbreviations, as far as `target`.
    pub fn uncovered(&mut self, mut value: ExprId, target: ShapeId, span: Span) -> Checked<ExprId> {
        let mut steps = 0..MAX_DEPTH;
        while let Some(decl) = self.head_decl(self.program[value].shape)
            && let Some(&function) =
                self.coercions.get(&decl).filter(|_| self.head_decl(target) != Some(decl))
        {
            if steps.next().is_none() {
                let name = Name { text: self.program[decl].name.clone(), span };
                return Err(errors::cyclic_abbreviation(span, &name.into()).into());
            }
            let (instance, shape) = self.instantiate(function, span)?;
            // It is no function if the right-hand side of the abbreviation had an error.
            let (_, parameter, result) = self.head_arrow(shape).ok_or(Failure::Silent)?;
            let (callee, args) = (
                self.expr(ExprKind::Var(instance), shape, span),
                vec![self.fit(value, parameter)?],
            );
            value = self.expr(ExprKind::Apply { callee, args }, result, span);
        }
        Ok(value)
    }

    fn logical_equality(
        &mut self,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let left = self.infer(left)?;
        let right = self.check(right, self.program[left].shape)?;
        Ok(self.condition(ExprKind::Same { left, right }, span))
    }

    fn implication(&mut self, left: &ast::Expr, right: &ast::Expr, span: Span) -> Checked<ExprId> {
        let left = self.check_scalar(left, Scalar::Bool)?;
        let right = self.check_scalar(right, Scalar::Bool)?;
        Ok(self.condition(ExprKind::Connective { op: Connective::Implies, left, right }, span))
    }

    fn keyword(
        &mut self,
        keyword: Keyword,
        operand: &ast::Expr,
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        match keyword {
            Keyword::Assert => {
                let condition = self.check_scalar(operand, Scalar::Bool)?;
                let shape =
                    if self.is_false(condition) { expected } else { self.scalar(Scalar::Unit) };
                Ok(self.expr(ExprKind::Assert(condition), shape, span))
            }
            Keyword::Prove => {
                let claim = self.predicate(operand)?;
                Ok(self.statement(ExprKind::Prove(claim), span))
            }
            Keyword::Ghost => {
                let inner = self.check(operand, expected)?;
                Ok(self.expr(ExprKind::Ghost(inner), expected, span))
            }
            Keyword::Assume => {
                // The real type is filled in when the whole definition is there to give it.
                self.attempt.has_assume = true;
                let (value, ty) =
                    (self.check(operand, expected)?, self.ty(Type::Inferred(expected)));
                Ok(self.expr(ExprKind::Assume { value, ty }, expected, span))
            }
            // Nothing is allocated on a stack, so nothing has to leave one.
            Keyword::Refine | Keyword::Stack | Keyword::Exclave => self.check(operand, expected),
            Keyword::Borrow | Keyword::Local => {
                let local = self.owning(Ownership::affirming(Facets::LOCAL), span);
                let modes = Modes { borrowed: matches!(keyword, Keyword::Borrow), ..local };
                let value = self.check(operand, expected)?;
                Ok(self.expr(ExprKind::Annotated { value, ty: None, modes }, expected, span))
            }
        }
    }
}
