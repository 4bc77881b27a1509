//! Building tuples, variants, lists and arrays.

use refrain_diagnostics::Span;
use refrain_ir::{Constant, ConstructorId, DeclId, ExprId, ExprKind, ShapeId};
use refrain_syntax::ast::{self, Name, Path};
use smol_str::SmolStr;

use crate::errors::{self, Subject};
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Typer};

/// `()`, `true` and `false` are constants in the IR.
pub fn constant_constructor(path: &Path) -> Option<Constant> {
    match path.unqualified()?.text.as_str() {
        "()" => Some(Constant::Unit),
        "true" => Some(Constant::Bool(true)),
        "false" => Some(Constant::Bool(false)),
        _ => None,
    }
}

pub fn simple_path(text: &'static str, span: Span) -> Path {
    Name { text: SmolStr::new_static(text), span }.into()
}

/// The span of each cell of a list literal: it covers the rest of the literal.
pub fn cell_span(index: usize, element: Span, literal: Span) -> Span {
    if index == 0 { literal } else { Span { start: element.start, ..literal } }
}

impl Typer<'_> {
    /// The constructor that a path names, and the shapes of its fields in a value of shape `whole`.
    pub fn resolve_constructor(
        &mut self,
        subject: Subject,
        path: &Path,
        whole: ShapeId,
        span: Span,
    ) -> Checked<(ConstructorId, Vec<ShapeId>)> {
        let Entry::Constructor(constructor) =
            self.lookup_member(Namespace::Constructor, path, whole)?
        else {
            unreachable!("only constructors are bound as constructors")
        };
        self.note_shape(&path.name, whole);
        Ok((constructor, self.field_shapes(subject, constructor, whole, span)?))
    }

    pub fn field_shapes(
        &mut self,
        subject: Subject,
        constructor: ConstructorId,
        whole: ShapeId,
        span: Span,
    ) -> Checked<Vec<ShapeId>> {
        let owner = self.program[constructor].owner;
        let arguments = self.expect_named(subject, span, owner, whole)?;
        let mut shapes: Vec<_> =
            self.program[constructor].fields.iter().map(|field| field.shape).collect();
        self.specialize(owner, &arguments, &mut shapes, span)?;
        Ok(shapes)
    }

    pub fn has_named_fields(&self, constructor: ConstructorId) -> bool {
        self.program[constructor].fields.first().is_some_and(|field| field.binder.is_some())
    }

    /// Refuses to build or change a value of a private type.
    pub fn check_public(&self, constructor: ConstructorId, span: Span) -> Checked<()> {
        let owner = self.program[constructor].owner;
        match self.private.contains(&owner) {
            true => Err(errors::private_type(span, &self.program[owner].name).into()),
            false => Ok(()),
        }
    }

    pub fn variant(
        &mut self,
        path: &Path,
        argument: Option<&ast::Expr>,
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        if let Some(constant) = constant_constructor(path) {
            return match argument {
                None => Ok(self.constant(constant, span)),
                Some(_) => Err(errors::constructor_arity(span, path, 0, 1).into()),
            };
        }
        // Its arguments may say more about a mismatch than the constructor alone.
        let mut shape = expected;
        let (constructor, fields) =
            match self.resolve_constructor(Subject::Expression, path, shape, span) {
                Err(_) if self.head(shape).is_some() && self.head_decl(shape).is_none() => {
                    shape = self.unknown();
                    self.resolve_constructor(Subject::Expression, path, shape, span)
                }
                resolved => resolved,
            }?;
        self.check_public(constructor, span)?;
        if self.has_named_fields(constructor) {
            return self.inline_record(path, constructor, argument, shape, span);
        }
        let given = match argument {
            Some(ast::Expr { kind: ast::ExprKind::Tuple(given), .. }) if fields.len() != 1 => given,
            _ => argument.map_or(&[][..], std::slice::from_ref),
        };
        if given.len() != fields.len() {
            return Err(errors::constructor_arity(span, path, fields.len(), given.len()).into());
        }
        let args = given.iter().zip(fields).map(|(given, field)| self.argument(given, field));
        let args = args.collect::<Checked<_>>()?;
        Ok(self.construct(constructor, args, shape, span))
    }

    pub fn tuple(
        &mut self,
        components: &[ast::Expr],
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let shapes = self.expect_tuple(Subject::Expression, span, components.len(), expected)?;
        let components =
            components.iter().zip(shapes).map(|(given, shape)| self.check(given, shape));
        let components = components.collect::<Checked<_>>()?;
        Ok(self.expr(ExprKind::Tuple(components), expected, span))
    }

    /// The `::` of one cell of a list literal, and the shapes of its head and tail.
    pub fn resolve_cons(
        &mut self,
        subject: Subject,
        whole: ShapeId,
        span: Span,
    ) -> Checked<(ConstructorId, [ShapeId; 2])> {
        let path = simple_path("::", span);
        let (cons, fields) = self.resolve_constructor(subject, &path, whole, span)?;
        match fields[..] {
            [head, tail] => Ok((cons, [head, tail])),
            _ => Err(errors::constructor_arity(span, &path, fields.len(), 2).into()),
        }
    }

    pub fn list(
        &mut self,
        elements: &[ast::Expr],
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let (mut cells, mut rest) = (Vec::new(), expected);
        for (index, element) in elements.iter().enumerate() {
            let span = cell_span(index, element.span, span);
            let (cons, [head, tail]) = self.resolve_cons(Subject::Expression, rest, span)?;
            cells.push((cons, self.argument(element, head)?, rest, span));
            rest = tail;
        }
        let end = if elements.is_empty() { span } else { Span { start: span.end - 1, ..span } };
        let nil = self.variant(&simple_path("[]", end), None, rest, end)?;
        Ok(cells.into_iter().rfold(nil, |tail, (cons, head, shape, span)| {
            self.construct(cons, vec![head, tail], shape, span)
        }))
    }

    pub fn array(
        &mut self,
        decl: DeclId,
        elements: &[ast::Expr],
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let shape = self.expect_named(Subject::Expression, span, decl, expected)?[0];
        let elements =
            elements.iter().map(|element| self.check(element, shape)).collect::<Checked<_>>()?;
        let is_mutable = decl == self.program.builtins.array;
        let kind = if is_mutable { ExprKind::Array(elements) } else { ExprKind::Iarray(elements) };
        Ok(self.expr(kind, expected, span))
    }
}
