//! Records, inline ones too: finding which is meant, building one, reading and writing a field.

use refrain_diagnostics::Span;
use refrain_ir::{ConstructorId, DeclKind, ExprId, ExprKind, ShapeId};
use refrain_syntax::ast::{self, Path};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::errors::{self, Subject};
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Failure, Typer};

impl Typer<'_> {
    fn record_of(&self, shape: ShapeId) -> Option<ConstructorId> {
        match self.program[self.head_decl(shape)?].kind {
            DeclKind::Record(constructor) => Some(constructor),
            _ => None,
        }
    }

    /// The record that these fields belong to: that of `shape` if it is known, else the latest that
    /// has them all. If `complete`, one that has no others is preferred.
    pub fn resolve_record<T>(
        &mut self,
        fields: &[(Path, T)],
        shape: ShapeId,
        complete: bool,
    ) -> Checked<ConstructorId> {
        let qualified = fields.iter().map(|(path, _)| path).find(|path| !path.modules.is_empty());
        let first = qualified.unwrap_or(&fields[0].0);
        let mut entry = self.lookup_member(Namespace::Field, first, shape)?;
        if qualified.is_none() && self.record_of(shape).is_none() {
            let fits = |entry: &Entry, exactly: bool| {
                let Entry::Field(constructor, _) = *entry else { return false };
                let record = &self.program[constructor];
                let has = |path: &Path| {
                    self.members.contains_key(&(record.owner, path.name.text.clone()))
                };
                (!exactly || record.fields.len() == fields.len())
                    && fields.iter().all(|(path, _)| has(path))
            };
            // No record after this field's latest one has them all, so the search starts there.
            let latest = |name: &&SmolStr| match self.scope.get(Namespace::Field, name) {
                Some(Entry::Field(constructor, _)) => Some(*constructor),
                _ => None,
            };
            let oldest = fields
                .iter()
                .map(|(path, _)| &path.name.text)
                .filter(|name| latest(name).is_some())
                .min_by_key(latest);
            let find =
                |exactly| self.scope.find(Namespace::Field, oldest?, |entry| fits(entry, exactly));
            entry =
                find(complete).or_else(|| find(false)).map_or(entry, |named| named.entry.clone());
        }
        let Entry::Field(constructor, _) = entry else {
            unreachable!("only fields are bound as fields")
        };
        Ok(constructor)
    }

    /// The position of each named field. None may be named twice.
    pub fn field_positions<T>(
        &mut self,
        constructor: ConstructorId,
        fields: &[(Path, T)],
    ) -> Checked<Vec<usize>> {
        let names = self.field_names(constructor);
        let declared: FxHashMap<_, _> = names.iter().zip(0..).collect();
        let mut first_uses = vec![None; names.len()];
        let mut positions = Vec::new();
        for (path, _) in fields {
            self.qualifier(path)?;
            let Some(&index) = declared.get(&path.name.text) else {
                let nearest = self.nearest(&path.name, names.iter().map(|name| name.as_str()));
                let owner = self.record_name(constructor);
                return Err(
                    errors::no_such_member(Namespace::Field, &path.name, owner, nearest).into()
                );
            };
            if let Some(first) = first_uses[index].replace(path.name.span) {
                return Err(errors::repeated_name(&path.name, first).into());
            }
            self.note(Namespace::Field, &path.name, &Entry::Field(constructor, index), None);
            positions.push(index);
        }
        Ok(positions)
    }

    fn record_name(&self, constructor: ConstructorId) -> &str {
        let constructor = &self.program[constructor];
        if constructor.name.is_empty() {
            &self.program[constructor.owner].name
        } else {
            &constructor.name
        }
    }

    pub fn record(
        &mut self,
        base: Option<&ast::Expr>,
        fields: &[(Path, ast::Expr)],
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let base = base.map(|base| self.infer(base)).transpose()?;
        let hint = base
            .map(|base| self.program[base].shape)
            .filter(|_| self.record_of(expected).is_none());
        let constructor = self.resolve_record(fields, hint.unwrap_or(expected), base.is_none())?;
        self.fill_record(constructor, base, fields, expected, span)
    }

    /// `C { … }`, `C { r with … }` or `C r`.
    pub fn inline_record(
        &mut self,
        path: &Path,
        constructor: ConstructorId,
        argument: Option<&ast::Expr>,
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        let same_record = |typer: &mut Self, expr: &ast::Expr| match typer.inline_variable(expr) {
            Some((record, bound)) if bound == constructor => Ok(record),
            _ => Err(Failure::from(errors::needs_inline_record(expr.span, path))),
        };
        match argument {
            None => Err(errors::needs_inline_record(span, path).into()),
            Some(ast::Expr { kind: ast::ExprKind::Record { base, fields }, .. }) => {
                let base = base.as_deref().map(|base| same_record(self, base)).transpose()?;
                self.fill_record(constructor, base, fields, expected, span)
            }
            Some(argument) => same_record(self, argument),
        }
    }

    fn inline_variable(&mut self, expr: &ast::Expr) -> Option<(ExprId, ConstructorId)> {
        let ast::ExprKind::Variable(path) = &expr.kind else { return None };
        let &Entry::InlineRecord(var, constructor, seal) =
            self.scope.get(Namespace::Value, &path.unqualified()?.text)?
        else {
            return None;
        };
        if seal.is_some_and(|seal| self.attempt.sealed.contains(&seal)) {
            return None;
        }
        self.note(Namespace::Value, &path.name, &Entry::Var(var), None);
        Some((self.use_of(var, expr.span).ok()?, constructor))
    }

    fn fill_record(
        &mut self,
        constructor: ConstructorId,
        base: Option<ExprId>,
        fields: &[(Path, ast::Expr)],
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        self.check_public(constructor, span)?;
        let positions = self.field_positions(constructor, fields)?;
        let shapes = self.field_shapes(Subject::Expression, constructor, expected, span)?;
        let mut args = vec![None; shapes.len()];
        let mut temporaries = Vec::new();
        if let Some(base) = base {
            // The base may differ in a parameter that only the replaced fields mention.
            let (base_shape, base_span) = (self.program[base].shape, self.program[base].span);
            let kept = self.field_shapes(Subject::Base, constructor, base_shape, base_span)?;
            let base = self.atom(base, &mut temporaries);
            let mut is_kept = vec![true; shapes.len()];
            positions.iter().for_each(|&index| is_kept[index] = false);
            for index in (0..shapes.len()).filter(|&index| is_kept[index]) {
                let record = self.repeat(base);
                let read =
                    self.expr(ExprKind::Field { record, constructor, index }, kept[index], span);
                args[index] = Some(self.fit(read, shapes[index])?);
            }
        }
        for ((_, value), index) in fields.iter().zip(positions) {
            args[index] = Some(self.argument(value, shapes[index])?);
        }
        let Some(args) = args.iter().copied().collect() else {
            let names = self.field_names(constructor).into_iter().zip(&args);
            let missing: Vec<_> =
                names.filter(|(_, arg)| arg.is_none()).map(|(name, _)| name).collect();
            return Err(errors::missing_fields(span, &missing).into());
        };
        let built = self.construct(constructor, args, expected, span);
        Ok(self.with_temporaries(temporaries, built))
    }

    /// The record, its constructor, and the position and shape of the field.
    fn projection(
        &mut self,
        record: &ast::Expr,
        field: &Path,
    ) -> Checked<(ExprId, ConstructorId, usize, ShapeId)> {
        let (record, constructor, index) = match self.inline_variable(record) {
            Some((record, constructor)) => {
                (record, constructor, self.field_positions(constructor, &[(field.clone(), ())])?[0])
            }
            None => {
                let record = self.infer(record)?;
                match self.lookup_member(Namespace::Field, field, self.program[record].shape)? {
                    entry @ Entry::Field(constructor, index) => {
                        self.note(Namespace::Field, &field.name, &entry, None);
                        (record, constructor, index)
                    }
                    _ => unreachable!("only fields are bound as fields"),
                }
            }
        };
        let (owner, whole, span) = (
            self.program[constructor].owner,
            self.program[record].shape,
            self.program[record].span,
        );
        let arguments = self.expect_named(Subject::Base, span, owner, whole)?;
        let mut shape = [self.program[constructor].fields[index].shape];
        self.specialize(owner, &arguments, &mut shape, span)?;
        self.note_shape(&field.name, shape[0]);
        Ok((record, constructor, index, shape[0]))
    }

    pub fn field(&mut self, record: &ast::Expr, field: &Path, span: Span) -> Checked<ExprId> {
        let (record, constructor, index, shape) = self.projection(record, field)?;
        let value = self.expr(ExprKind::Field { record, constructor, index }, shape, span);
        Ok(self.unpack(value))
    }

    pub fn set_field(
        &mut self,
        record: &ast::Expr,
        field: &Path,
        value: &ast::Expr,
        span: Span,
    ) -> Checked<ExprId> {
        let (record, constructor, index, shape) = self.projection(record, field)?;
        self.check_public(constructor, span)?;
        if !self.program[constructor].fields[index].mutable {
            return Err(errors::immutable_field(&field.name).into());
        }
        let value = self.argument(value, shape)?;
        Ok(self.statement(ExprKind::SetField { record, constructor, index, value }, span))
    }
}
