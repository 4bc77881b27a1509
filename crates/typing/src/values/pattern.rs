//! Checking a pattern, and collecting the variables that it binds.

use indexmap::IndexMap;
use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Constant, ConstructorId, DeclId, Facets, Modes, PatternId, PatternKind, Scalar, ShapeId, VarId,
};
use refrain_syntax::ast::{self, Name, Path, PatternKind as Ast};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;

use super::data::{cell_span, constant_constructor, simple_path};
use crate::build;
use crate::errors::{self, Subject};
use crate::names::{Entry, Namespace};
use crate::recovery::Suspects;
use crate::typer::{Checked, Failure, Typer};

/// A variable of a pattern, and the constructor whose inline record it stands for, if any.
type Variable = (VarId, Option<ConstructorId>);

/// The variables of one pattern, left to right.
#[derive(Default)]
pub struct Binders {
    bound: IndexMap<SmolStr, Variable, FxBuildHasher>,
    /// Those of the alternatives already seen, which the next alternative binds again.
    earlier: FxHashMap<SmolStr, Variable>,
}

impl Binders {
    pub fn entries(self) -> impl Iterator<Item = (SmolStr, Entry)> {
        self.bound.into_iter().map(|(name, (var, inline))| {
            (
                name,
                inline.map_or(Entry::Var(var), |constructor| {
                    Entry::InlineRecord(var, constructor, None)
                }),
            )
        })
    }
}

/// The variables of a pattern that may have errors in it.
pub fn names_in(pattern: &ast::Pattern) -> Vec<&Name> {
    let (mut names, mut pending) = (Vec::new(), vec![pattern]);
    while let Some(pattern) = pending.pop() {
        match &pattern.kind {
            Ast::Error | Ast::Wildcard | Ast::Literal(_) | Ast::CharRange(..) => {}
            Ast::Variable(name) => names.push(name),
            Ast::Alias(inner, name) => {
                names.push(name);
                pending.push(inner);
            }
            Ast::Construct(_, argument) => pending.extend(argument.as_deref()),
            Ast::Tuple(parts) | Ast::List(parts) | Ast::Array(parts) | Ast::Iarray(parts) => {
                pending.extend(parts.iter().rev())
            }
            Ast::Record { fields, .. } => {
                pending.extend(fields.iter().rev().map(|(_, field)| field))
            }
            Ast::Or(alternatives) => pending.extend(alternatives.first()),
            Ast::Annotated(inner, ..) | Ast::Open(_, inner) | Ast::Exception(inner) => {
                pending.push(inner)
            }
        }
    }
    names
}

impl Typer<'_> {
    pub fn bind_values(&mut self, entries: impl IntoIterator<Item = (SmolStr, Entry)>) {
        entries
            .into_iter()
            .for_each(|(name, entry)| self.scope.bind(Namespace::Value, &name, entry));
    }

    pub fn pattern(
        &mut self,
        pattern: &ast::Pattern,
        shape: ShapeId,
        binders: &mut Binders,
    ) -> Checked<PatternId> {
        let suspects = |_: &Self| Suspects { variable: None, expected: Some(shape) };
        let check = |typer: &mut Self| deep(|| typer.pattern_node(pattern, shape, binders));
        if let Some(checked) = self.tolerate(suspects, check)? {
            return Ok(checked);
        }
        // A hole still binds its variables, at any type.
        for name in names_in(pattern) {
            if !binders.bound.contains_key(&name.text) {
                let shape = self.unknown();
                binders.bound.insert(name.text.clone(), (self.named_var(name, shape), None));
            }
        }
        Ok(self.new_pattern(PatternKind::Any, shape, pattern.span))
    }

    fn pattern_node(
        &mut self,
        pattern: &ast::Pattern,
        shape: ShapeId,
        binders: &mut Binders,
    ) -> Checked<PatternId> {
        let span = pattern.span;
        let kind = match &pattern.kind {
            Ast::Error => return Err(Failure::Silent),
            Ast::Exception(_) => return Err(errors::misplaced_exception_pattern(span).into()),
            Ast::Wildcard => PatternKind::Any,
            Ast::Variable(name) => {
                PatternKind::Bind { var: self.binder(name, shape, None, binders)?, inner: None }
            }
            Ast::Alias(inner, name) => {
                let inner = Some(self.pattern(inner, shape, binders)?);
                PatternKind::Bind { var: self.binder(name, shape, None, binders)?, inner }
            }
            Ast::Literal(literal) => {
                self.constant_pattern(build::constant(literal), shape, span)?
            }
            Ast::CharRange(a, b) => {
                self.expect_of(Subject::Pattern, span, self.scalar(Scalar::Char), shape)?;
                PatternKind::CharRange(*a.min(b), *a.max(b))
            }
            Ast::Tuple(parts) => {
                let shapes = self.expect_tuple(Subject::Pattern, span, parts.len(), shape)?;
                PatternKind::Tuple(self.patterns(parts, shapes, binders)?)
            }
            Ast::Array(parts) => PatternKind::Array(self.elements(
                self.program.builtins.array,
                parts,
                shape,
                span,
                binders,
            )?),
            Ast::Iarray(parts) => PatternKind::Iarray(self.elements(
                self.program.builtins.iarray,
                parts,
                shape,
                span,
                binders,
            )?),
            Ast::List(elements) => return self.list_pattern(elements, shape, span, binders),
            Ast::Construct(path, argument) => {
                self.variant_pattern(path, argument.as_deref(), shape, span, binders)?
            }
            Ast::Record { fields, .. } => {
                let constructor = self.resolve_record(fields, shape, false)?;
                self.record_pattern(constructor, fields, shape, span, binders)?
            }
            Ast::Or(alternatives) => {
                let alternatives: Vec<_> =
                    alternatives.iter().map(|pattern| (pattern, shape)).collect();
                let alternatives = self.alternatives(&alternatives, binders)?;
                return Ok(self.any_of(&alternatives));
            }
            Ast::Annotated(inner, ty, modes) => {
                let modes = self.modes(modes)?;
                // A limit on access is left to inference, which finds the weakest that will do.
                let ownership = modes.ownership.only(!Facets::ACCESS);
                if (Modes { ownership, ..modes }) != Modes::default() {
                    return Err(errors::not_yet(span, "modes inside a pattern").into());
                }
                let Some(ty) = ty else { return self.pattern(inner, shape, binders) };
                let written = self.written(ty)?;
                self.expect_of(Subject::Pattern, span, written.shape, shape)?;
                PatternKind::Annotated {
                    inner: self.pattern(inner, shape, binders)?,
                    ty: written.ty,
                }
            }
            Ast::Open(path, inner) => {
                let module = self.module_at(path)?;
                return self.scoped(|typer| {
                    typer.scope.open(Some(module));
                    typer.pattern(inner, shape, binders)
                });
            }
        };
        Ok(self.new_pattern(kind, shape, span))
    }

    fn patterns(
        &mut self,
        patterns: &[ast::Pattern],
        shapes: impl IntoIterator<Item = ShapeId>,
        binders: &mut Binders,
    ) -> Checked<Vec<PatternId>> {
        patterns
            .iter()
            .zip(shapes)
            .map(|(pattern, shape)| self.pattern(pattern, shape, binders))
            .collect()
    }

    fn binder(
        &mut self,
        name: &Name,
        shape: ShapeId,
        inline: Option<ConstructorId>,
        binders: &mut Binders,
    ) -> Checked<VarId> {
        if let Some(&(first, _)) = binders.bound.get(&name.text) {
            return Err(errors::repeated_name(name, self.program[first].span).into());
        }
        let var = match binders.earlier.get(&name.text) {
            Some(&(_, earlier)) if earlier != inline => {
                return Err(errors::inline_record_escapes(name).into());
            }
            Some(&(var, _)) => {
                self.note(Namespace::Value, name, &Entry::Var(var), None);
                self.expect_of(Subject::Alternative, name.span, shape, self.program[var].shape)?;
                var
            }
            None => self.named_var(name, shape),
        };
        binders.bound.insert(name.text.clone(), (var, inline));
        Ok(var)
    }

    /// The alternatives of an or-pattern, each with the shape it matches. All bind the same variables.
    pub fn alternatives(
        &mut self,
        alternatives: &[(&ast::Pattern, ShapeId)],
        binders: &mut Binders,
    ) -> Checked<Vec<PatternId>> {
        let (start, (first, shape)) = (binders.bound.len(), alternatives[0]);
        let mut patterns = vec![self.pattern(first, shape, binders)?];
        if alternatives.len() == 1 {
            return Ok(patterns);
        }
        let mut wanted = binders.bound.split_off(start);
        binders.earlier.extend(wanted.iter().map(|(name, &variable)| (name.clone(), variable)));
        for &(alternative, shape) in &alternatives[1..] {
            patterns.push(self.pattern(alternative, shape, binders)?);
            let found = binders.bound.split_off(start);
            let sides = [(&wanted, &found, alternative.span), (&found, &wanted, first.span)];
            let uneven = sides.into_iter().find_map(|(has, lacks, place)| {
                let name = has.keys().find(|&name| !lacks.contains_key(name))?;
                Some(errors::uneven_alternatives(place, name))
            });
            if let Some(error) = uneven {
                self.despite(Err(error.into()))?;
                wanted.extend(found);
            }
        }
        binders.bound.extend(wanted);
        Ok(patterns)
    }

    /// A balanced tree, so that many alternatives make no deep pattern.
    pub fn any_of(&mut self, alternatives: &[PatternId]) -> PatternId {
        if let [only] = *alternatives {
            return only;
        }
        let (left, right) = alternatives.split_at(alternatives.len() / 2);
        let (left, right) = (self.any_of(left), self.any_of(right));
        let span = self.program[left].span.to(self.program[right].span);
        self.new_pattern(PatternKind::Or(left, right), self.program[left].shape, span)
    }

    fn constant_pattern(
        &mut self,
        constant: Constant,
        shape: ShapeId,
        span: Span,
    ) -> Checked<PatternKind> {
        self.expect_of(Subject::Pattern, span, self.constant_shape(&constant), shape)?;
        Ok(PatternKind::Constant(constant))
    }

    fn elements(
        &mut self,
        decl: DeclId,
        elements: &[ast::Pattern],
        shape: ShapeId,
        span: Span,
        binders: &mut Binders,
    ) -> Checked<Vec<PatternId>> {
        let element = self.expect_named(Subject::Pattern, span, decl, shape)?[0];
        self.patterns(elements, std::iter::repeat(element), binders)
    }

    fn list_pattern(
        &mut self,
        elements: &[ast::Pattern],
        shape: ShapeId,
        span: Span,
        binders: &mut Binders,
    ) -> Checked<PatternId> {
        let (mut cells, mut rest) = (Vec::new(), shape);
        for (index, element) in elements.iter().enumerate() {
            let span = cell_span(index, element.span, span);
            let (cons, [head, tail]) = self.resolve_cons(Subject::Pattern, rest, span)?;
            cells.push((cons, self.pattern(element, head, binders)?, rest, span));
            rest = tail;
        }
        let nil = self.variant_pattern(&simple_path("[]", span), None, rest, span, binders)?;
        let nil = self.new_pattern(nil, rest, span);
        Ok(cells.into_iter().rfold(nil, |tail, (constructor, head, shape, span)| {
            self.new_pattern(
                PatternKind::Construct { constructor, fields: vec![head, tail] },
                shape,
                span,
            )
        }))
    }

    fn variant_pattern(
        &mut self,
        path: &Path,
        argument: Option<&ast::Pattern>,
        shape: ShapeId,
        span: Span,
        binders: &mut Binders,
    ) -> Checked<PatternKind> {
        if let Some(constant) = constant_constructor(path) {
            return match argument {
                None => self.constant_pattern(constant, shape, span),
                Some(_) => Err(errors::constructor_arity(span, path, 0, 1).into()),
            };
        }
        let (constructor, shapes) =
            self.resolve_constructor(Subject::Pattern, path, shape, span)?;
        let given = match argument {
            Some(ast::Pattern { kind: Ast::Wildcard, .. }) => {
                return self.record_pattern(constructor, &[], shape, span, binders);
            }
            Some(argument) if self.has_named_fields(constructor) => {
                return self.inline_pattern(path, constructor, argument, shape, span, binders);
            }
            Some(ast::Pattern { kind: Ast::Tuple(given), .. }) if shapes.len() != 1 => given,
            _ => argument.map_or(&[][..], std::slice::from_ref),
        };
        if given.len() != shapes.len() {
            return Err(errors::constructor_arity(span, path, shapes.len(), given.len()).into());
        }
        Ok(PatternKind::Construct { constructor, fields: self.patterns(given, shapes, binders)? })
    }

    /// The argument of a constructor with an inline record, as a pattern for the whole variant.
    fn inline_pattern(
        &mut self,
        path: &Path,
        constructor: ConstructorId,
        argument: &ast::Pattern,
        shape: ShapeId,
        span: Span,
        binders: &mut Binders,
    ) -> Checked<PatternKind> {
        let mut inner = |argument| {
            deep(|| self.inline_pattern(path, constructor, argument, shape, span, binders))
        };
        let (name, inner) = match &argument.kind {
            Ast::Wildcard => return self.record_pattern(constructor, &[], shape, span, binders),
            Ast::Record { fields, .. } => {
                return self.record_pattern(constructor, fields, shape, span, binders);
            }
            Ast::Alias(aliased, name) => (name, inner(aliased)?),
            Ast::Variable(name) => {
                (name, self.record_pattern(constructor, &[], shape, span, binders)?)
            }
            _ => return Err(errors::needs_inline_record(argument.span, path).into()),
        };
        let inner = Some(self.new_pattern(inner, shape, span));
        Ok(PatternKind::Bind { var: self.binder(name, shape, Some(constructor), binders)?, inner })
    }

    /// A field that is not named matches anything.
    fn record_pattern(
        &mut self,
        constructor: ConstructorId,
        named: &[(Path, ast::Pattern)],
        shape: ShapeId,
        span: Span,
        binders: &mut Binders,
    ) -> Checked<PatternKind> {
        let shapes = self.field_shapes(Subject::Pattern, constructor, shape, span)?;
        let mut given = vec![None; shapes.len()];
        for ((_, pattern), index) in named.iter().zip(self.field_positions(constructor, named)?) {
            given[index] = Some(self.pattern(pattern, shapes[index], binders)?);
        }
        let or_any = |(given, shape): (Option<_>, _)| {
            given.unwrap_or_else(|| self.new_pattern(PatternKind::Any, shape, span))
        };
        Ok(PatternKind::Construct {
            constructor,
            fields: given.into_iter().zip(shapes).map(or_any).collect(),
        })
    }
}
