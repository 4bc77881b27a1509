//! Local types that mention a type variable of the function around them. Once their scope ends,
//! they take those variables as further parameters, so that they too can move to the top level.

use la_arena::{Idx, RawIdx};
use refrain_diagnostics::Span;
use refrain_ir::{DeclId, DefId, Node, Shape, ShapeId, Type, TypeVarId, Variance};
use rustc_hash::FxHashSet;

use crate::errors;
use crate::typer::{Checked, Typer};

/// How many shapes and types there were before a local module.
#[derive(Clone, Copy)]
pub struct Start {
    shape: usize,
    ty: usize,
}

fn raw<T>(index: usize) -> Idx<T> {
    Idx::from_raw(RawIdx::from(index as u32))
}

impl Typer<'_> {
    pub(super) fn start_of_types(&self) -> Start {
        Start { shape: self.program.arenas.shapes.len(), ty: self.program.arenas.types.len() }
    }

    /// The variables of enclosing functions in what a definition binds, through open types too.
    pub(super) fn foreign_variables(&mut self, id: DefId) -> Vec<TypeVarId> {
        let program = &self.program;
        let (vars, (decls, constructors)) = (self.defined_vars(id), self.defined_types(id));
        let fields = constructors.iter().flat_map(|&constructor| &program[constructor].fields);
        let own: Vec<_> = (vars.iter().flat_map(|&var| program[var].generics.clone()))
            .chain(decls.iter().flat_map(|&decl| self.parameters_of(decl)))
            .collect();
        let shapes: Vec<_> = (vars.iter().map(|&var| program[var].shape))
            .chain(fields.map(|field| field.shape))
            .chain(decls.iter().filter_map(|decl| self.expansions.get(decl).copied()))
            .collect();
        let named = shapes.iter().flat_map(|&shape| self.decls_in(shape));
        let named = named.chain(program.mentions(Node::Definition(id)).decls);
        let mut found: Vec<TypeVarId> =
            named.filter_map(|decl| self.open_types.get(&decl)).flatten().copied().collect();
        for shape in self.variables_in(&shapes) {
            if let Some(Shape::Var(variable)) = self.head(shape) {
                found.extend(Some(variable).filter(|variable| !own.contains(variable)));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Gives open types their further parameters, and each use of them those arguments.
    pub(super) fn close_types(&mut self, decls: &[DeclId], start: Start) {
        let end = if decls.is_empty() { start } else { self.start_of_types() };
        for &decl in decls {
            for variable in self.open_types.remove(&decl).unwrap_or_default() {
                let argument = self.plain(self.slots.shape_of(variable));
                self.program[decl].parameters.push((variable, Variance::Invariant));
                for shape in (start.shape..end.shape).map(raw::<Shape>) {
                    if let Shape::Named(named, arguments) = &mut self.program[shape]
                        && *named == decl
                    {
                        arguments.push(argument.shape);
                    }
                }
                for ty in (start.ty..end.ty).map(raw::<Type>) {
                    if let Type::Named(named, arguments) = &mut self.program[ty]
                        && *named == decl
                    {
                        arguments.push(argument.ty);
                    }
                }
            }
        }
    }

    /// Types that vary with the enclosing function's must not outlive one call of it. The
    /// module's definitions start at `first_own` among the emitted ones.
    pub(super) fn check_confined(
        &self,
        first_own: usize,
        start: Start,
        result: ShapeId,
        span: Span,
    ) -> Checked<()> {
        let own: FxHashSet<_> = self.emitted[first_own..].iter().collect();
        let older = (self.attempt.first_shape..start.shape).map(raw);
        let changed = self.attempt.trail.iter().map(|&(shape, _)| shape);
        let outside = older.chain(changed).chain([result]);
        let mut reached = outside.flat_map(|shape| self.decls_in(shape));
        match reached
            .find(|&decl| self.program[decl].definition.is_some_and(|id| own.contains(&id)))
        {
            Some(decl) => Err(errors::escaping_local_type(span, &self.program[decl].name).into()),
            None => Ok(()),
        }
    }
}
