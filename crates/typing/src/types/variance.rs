//! The variance of each parameter of a group of declarations, as a least fixed point.

use indexmap::IndexSet;
use refrain_ir::{DeclId, DeclKind, Shape, Type, TypeId, TypeVarId, Variance};
use refrain_syntax::ast::{self, TypeDeclaration};
use rustc_hash::FxHashMap;

use crate::errors;
use crate::typer::{Checked, Typer};

fn declared(parameter: &ast::TypeParameter) -> Variance {
    match parameter.variance {
        Some(ast::Variance::Covariant) => Variance::Covariant,
        Some(ast::Variance::Contravariant) => Variance::Contravariant,
        None => Variance::Invariant,
    }
}

impl Typer<'_> {
    pub(super) fn infer_variance(
        &mut self,
        group: &[TypeDeclaration],
        decls: &[DeclId],
    ) -> Checked<()> {
        for (declaration, &decl) in group.iter().zip(decls) {
            let is_abstract =
                matches!(self.program[decl].kind, DeclKind::Abstract | DeclKind::Sealed(_));
            for (index, shape) in self.parameter_shapes(decl).into_iter().enumerate() {
                let variance = &mut self.program[decl].parameters[index].1;
                if is_abstract {
                    *variance = declared(&declaration.parameters[index]);
                } else if self.attempt.named_in_predicates.contains(&shape) {
                    *variance = Variance::Invariant;
                }
            }
        }
        let mut users: FxHashMap<DeclId, IndexSet<DeclId>> = FxHashMap::default();
        let mut pending: IndexSet<DeclId> = decls.iter().copied().collect();
        while let Some(decl) = pending.pop() {
            let found =
                self.occurrences(decl, |used| _ = users.entry(used).or_default().insert(decl));
            for (variable, variance) in &mut self.program[decl].parameters {
                let joined = variance.join(*found.get(variable).unwrap_or(&Variance::Unused));
                if std::mem::replace(variance, joined) != joined {
                    pending.extend(users.get(&decl).into_iter().flatten());
                }
            }
        }
        for (declaration, &decl) in group.iter().zip(decls) {
            for (parameter, &(_, found)) in
                declaration.parameters.iter().zip(&self.program[decl].parameters)
            {
                if declared(parameter).join(found) != declared(parameter) {
                    return Err(
                        errors::wrong_variance(parameter.span, declared(parameter), found).into()
                    );
                }
            }
        }
        Ok(())
    }

    /// How each parameter occurs in a declaration, given what is known so far of the types it uses.
    fn occurrences(
        &self,
        decl: DeclId,
        mut uses: impl FnMut(DeclId),
    ) -> FxHashMap<TypeVarId, Variance> {
        use Variance::*;
        let fields =
            self.program[decl].constructors().iter().flat_map(|&id| &self.program[id].fields);
        let mut pending: Vec<(TypeId, Variance)> = fields
            .map(|field| (field.ty, if field.mutable { Invariant } else { Covariant }))
            .collect();
        if let DeclKind::Alias(body) = self.program[decl].kind {
            pending.push((body, Covariant));
        }
        let mut found = FxHashMap::default();
        while let Some((ty, at)) = pending.pop() {
            match &self.program[ty] {
                Type::Plain(shape) | Type::Inferred(shape) => {
                    if let Some(Shape::Var(variable)) = self.head(*shape) {
                        let variance: &mut Variance = found.entry(*variable).or_insert(Unused);
                        *variance = variance.join(at);
                    }
                }
                Type::Named(used, arguments) => {
                    uses(*used);
                    let inner =
                        self.program[*used].parameters.iter().map(|&(_, inner)| at.compose(inner));
                    pending.extend(arguments.iter().copied().zip(inner));
                }
                Type::Tuple(components) => pending.extend(components.iter().map(|&ty| (ty, at))),
                Type::Arrow(arrow) => pending
                    .extend([(arrow.parameter, at.compose(Contravariant)), (arrow.result, at)]),
                Type::Refined(refinement) => pending.push((refinement.base, at)),
                Type::Applied { body, .. } => pending.push((*body, at)),
            }
        }
        found
    }
}
