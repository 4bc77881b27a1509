//! Copies of types and code, with other types for some type variables, and other definitions for
//! some top-level names.

use refrain_diagnostics::deep;
use refrain_ir::{
    Binding, Case, ConstructorId, ExprId, ExprKind, Field, Instance, Node, PatternId, PatternKind,
    RaisesCase, Shape, ShapeId, Type, TypeId, TypeVarId, VarId,
};
use rustc_hash::FxHashMap;

use crate::modules::Renaming;
use crate::typer::Typer;
use crate::types::Written;

struct Copier<'t, 'a> {
    typer: &'t mut Typer<'a>,
    variables: &'t [TypeVarId],
    types: &'t [Written],
    shapes: Vec<ShapeId>,
    renaming: &'t mut Renaming,
    /// Every variable that the copy binds is a new one, so that no argument can be captured.
    renamed: FxHashMap<VarId, VarId>,
    /// Whether functions are copied with their `Inferred` types.
    keeps_holes: bool,
}

impl<'a> Typer<'a> {
    fn copier<'t>(
        &'t mut self,
        variables: &'t [TypeVarId],
        types: &'t [Written],
        renaming: &'t mut Renaming,
    ) -> Copier<'t, 'a> {
        let shapes = types.iter().map(|written| written.shape).collect();
        Copier {
            typer: self,
            variables,
            types,
            shapes,
            renaming,
            renamed: FxHashMap::default(),
            keeps_holes: false,
        }
    }

    pub fn copy_type(&mut self, ty: TypeId, variables: &[TypeVarId], types: &[Written]) -> TypeId {
        self.renamed_type(ty, variables, types, &mut Renaming::default())
    }

    pub fn renamed_type(
        &mut self,
        ty: TypeId,
        variables: &[TypeVarId],
        types: &[Written],
        renaming: &mut Renaming,
    ) -> TypeId {
        self.copier(variables, types, renaming).copied(ty)
    }

    pub fn renamed_expr(&mut self, mut expr: ExprId, renaming: &mut Renaming) -> ExprId {
        self.copier(&[], &[], renaming).expr(&mut expr);
        expr
    }

    pub fn copy_bindings(&mut self, bindings: &mut [Binding], renaming: &mut Renaming) {
        Copier { keeps_holes: true, ..self.copier(&[], &[], renaming) }.bindings(bindings);
    }

    /// The cases of a claim, over new variables in place of `parameters`.
    pub fn copy_claim(
        &mut self,
        parameters: &mut [VarId],
        cases: &mut [RaisesCase],
        variables: &[TypeVarId],
        types: &[Written],
        renaming: &mut Renaming,
    ) {
        let mut copier = self.copier(variables, types, renaming);
        parameters.iter_mut().for_each(|parameter| copier.binder(parameter));
        copier.raises_cases(cases);
    }

    /// The bound of a cost, over new variables in place of `parameters`.
    pub fn copy_bound(
        &mut self,
        parameters: &mut [VarId],
        bound: &mut ExprId,
        variables: &[TypeVarId],
        types: &[Written],
        renaming: &mut Renaming,
    ) {
        let mut copier = self.copier(variables, types, renaming);
        parameters.iter_mut().for_each(|parameter| copier.binder(parameter));
        copier.expr(bound);
    }

    pub fn copy_fields(
        &mut self,
        fields: &mut [Field],
        variables: &[TypeVarId],
        types: &[Written],
        renaming: &mut Renaming,
    ) {
        let mut copier = self.copier(variables, types, renaming);
        for field in fields {
            copier.ty(&mut field.ty);
            copier.shape(&mut field.shape);
            field.binder.iter_mut().for_each(|binder| copier.binder(binder));
        }
    }

    /// A type that can stand in a second place: each `Inferred` type belongs to one function alone.
    pub fn without_holes(&mut self, ty: TypeId) -> TypeId {
        let is_hole =
            |node| matches!(node, Node::Type(ty) if matches!(self.program[ty], Type::Inferred(_)));
        if self.program.descendants(Node::Type(ty)).any(is_hole) {
            self.copy_type(ty, &[], &[])
        } else {
            ty
        }
    }
}

/// Each method turns an id into that of its copy.
impl Copier<'_, '_> {
    fn shape(&mut self, shape: &mut ShapeId) {
        *shape = self.typer.renamed_shape(*shape, self.renaming);
        if !self.variables.is_empty() {
            *shape = self.typer.substituted(self.variables, &self.shapes, *shape);
        }
    }

    fn constructor(&self, constructor: &mut ConstructorId) {
        *constructor = self.renaming.constructor(*constructor);
    }

    fn binder(&mut self, var: &mut VarId) {
        // The sides of an or-pattern bind the same variables.
        if let Some(&renamed) = self.renamed.get(var) {
            return *var = renamed;
        }
        let mut copy = self.typer.program[*var].clone();
        self.shape(&mut copy.shape);
        copy.declared = copy.declared.map(|ty| self.copied(ty));
        let copy = self.typer.program.arenas.vars.alloc(copy);
        self.renamed.insert(std::mem::replace(var, copy), copy);
    }

    fn ty(&mut self, ty: &mut TypeId) {
        *ty = self.copied(*ty);
    }

    fn copied(&mut self, ty: TypeId) -> TypeId {
        let mut copy = self.typer.program[ty].clone();
        match &mut copy {
            Type::Plain(shape) => return self.plain(*shape, Type::Plain),
            Type::Inferred(shape) => {
                return self
                    .plain(*shape, if self.keeps_holes { Type::Inferred } else { Type::Plain });
            }
            Type::Named(decl, parts) => {
                *decl = self.renaming.decl(*decl);
                parts.iter_mut().for_each(|part| deep(|| self.ty(part)))
            }
            Type::Tuple(parts) => parts.iter_mut().for_each(|part| deep(|| self.ty(part))),
            Type::Arrow(arrow) => deep(|| {
                self.ty(&mut arrow.parameter);
                arrow.binder.iter_mut().for_each(|binder| self.binder(binder));
                self.ty(&mut arrow.result);
            }),
            Type::Refined(refinement) => deep(|| {
                self.ty(&mut refinement.base);
                self.binder(&mut refinement.binder);
                self.expr(&mut refinement.predicate);
            }),
            Type::Applied { parameter, argument, body } => deep(|| {
                self.expr(argument);
                self.binder(parameter);
                self.ty(body);
            }),
        }
        self.typer.ty(copy)
    }

    /// A shape drops refinements, so one whose parts gain any is spelled out as a type.
    fn plain(&mut self, mut shape: ShapeId, unrefined: fn(ShapeId) -> Type) -> TypeId {
        if let Some(Shape::Var(variable)) = self.typer.head(shape)
            && let Some(position) = self.variables.iter().position(|known| known == variable)
        {
            return self.types[position].ty;
        }
        let original = self.typer.find(shape);
        self.shape(&mut shape);
        let gains = |decl| self.typer.contracts.contains(&self.renaming.decl(decl));
        let may_gain = shape != original
            && (self.types.iter().any(|given| self.typer.has_contract(given.ty))
                || self.typer.decls_in(original).into_iter().any(gains));
        match may_gain.then(|| self.typer.spelled_out(original)).flatten() {
            Some(spelled) => self.copied(spelled),
            None => self.typer.ty(unrefined(shape)),
        }
    }

    fn instance(&mut self, instance: &mut Instance) {
        instance.var = self
            .renamed
            .get(&instance.var)
            .copied()
            .unwrap_or_else(|| self.renaming.var(instance.var));
        instance.shapes.iter_mut().for_each(|shape| self.shape(shape));
    }

    fn exprs<'e>(&mut self, exprs: impl IntoIterator<Item = &'e mut ExprId>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn expr(&mut self, expr: &mut ExprId) {
        let mut copy = self.typer.program[*expr].clone();
        self.shape(&mut copy.shape);
        deep(|| self.expr_kind(&mut copy.kind));
        *expr = self.typer.program.arenas.exprs.alloc(copy);
    }

    fn expr_kind(&mut self, kind: &mut ExprKind) {
        use ExprKind::*;
        match kind {
            LetException { constructor, .. } => {
                *constructor = self.typer.copy_constructor(*constructor, self.renaming)
            }
            Construct { constructor, .. }
            | Field { constructor, .. }
            | SetField { constructor, .. } => self.constructor(constructor),
            _ => {}
        }
        match kind {
            Hidden(refrain_ir::Hidden::Sealed(behind)) => self.expr(behind),
            Constant(_) | Unreachable | Hidden(_) | Error => {}
            Var(instance) => self.instance(instance),
            Primitive { external, args, .. } => {
                self.instance(external);
                self.exprs(args);
            }
            Apply { callee, args } => self.exprs(args.iter_mut().chain([callee])),
            Lambda(lambda) => {
                self.ty(&mut lambda.signature);
                lambda.parameters.iter_mut().for_each(|parameter| self.binder(parameter));
                self.expr(&mut lambda.body);
            }
            Let { binding, body } => {
                self.bindings(std::slice::from_mut(binding));
                self.expr(body);
            }
            LetRec { bindings, body } => {
                self.bindings(bindings);
                self.expr(body);
            }
            Construct { args, .. } | Sequence(args) | Tuple(args) | Iarray(args) | Array(args) => {
                self.exprs(args)
            }
            If { condition, then, otherwise } => self.exprs([condition, then, otherwise]),
            Connective { left, right, .. }
            | Same { left, right }
            | SetField { record: left, value: right, .. } => self.exprs([left, right]),
            While { condition, body, spec } => {
                self.exprs([condition, body]);
                self.exprs(spec.invariants.iter_mut().chain(&mut spec.measure));
            }
            Match { scrutinee, cases, handlers, .. } => {
                self.expr(scrutinee);
                cases.iter_mut().chain(handlers).for_each(|case| self.case(case));
            }
            Try { body, handlers } => {
                self.expr(body);
                handlers.iter_mut().for_each(|case| self.case(case));
            }
            For { index, first, last, body, spec, .. } => {
                self.binder(index);
                self.exprs([first, last, body].into_iter().chain(&mut spec.invariants));
            }
            Annotated { value, ty, .. } => {
                self.expr(value);
                ty.iter_mut().for_each(|ty| self.ty(ty));
            }
            Quantified(quantified) => {
                for (var, ty) in &mut quantified.binders {
                    self.ty(ty);
                    self.binder(var);
                }
                self.expr(&mut quantified.body);
            }
            Assume { value, ty } => {
                self.expr(value);
                self.ty(ty);
            }
            LetException { body: inner, .. }
            | Field { record: inner, .. }
            | Ghost(inner)
            | Prove(inner)
            | Assert(inner)
            | Unfold(inner) => self.expr(inner),
        }
    }

    fn bindings(&mut self, bindings: &mut [Binding]) {
        bindings.iter_mut().for_each(|binding| self.pattern(&mut binding.pattern));
        for binding in bindings {
            binding.annotation.iter_mut().for_each(|ty| self.ty(ty));
            self.expr(&mut binding.value);
            self.exprs(&mut binding.measure);
            if let Some(raises) = &mut binding.raises {
                self.exprs(&mut raises.stand_in);
                self.raises_cases(&mut raises.cases);
            }
            if let Some(cost) = &mut binding.cost {
                self.exprs(cost.stand_in.iter_mut().chain([&mut cost.bound]));
            }
        }
    }

    fn raises_cases(&mut self, cases: &mut [RaisesCase]) {
        for case in cases {
            self.pattern(&mut case.pattern);
            self.exprs(&mut case.condition);
        }
    }

    fn case(&mut self, case: &mut Case) {
        self.pattern(&mut case.pattern);
        self.exprs(case.guard.iter_mut().chain([&mut case.body]));
    }

    fn pattern(&mut self, pattern: &mut PatternId) {
        use PatternKind::*;
        let mut copy = self.typer.program[*pattern].clone();
        self.shape(&mut copy.shape);
        if let Construct { constructor, .. } = &mut copy.kind {
            self.constructor(constructor);
        }
        deep(|| match &mut copy.kind {
            Any | Constant(_) | CharRange(..) => {}
            Bind { var, inner } => {
                self.binder(var);
                inner.iter_mut().for_each(|inner| self.pattern(inner));
            }
            Tuple(parts) | Iarray(parts) | Array(parts) | Construct { fields: parts, .. } => {
                parts.iter_mut().for_each(|part| self.pattern(part))
            }
            Or(left, right) => [left, right].into_iter().for_each(|side| self.pattern(side)),
            Annotated { inner, ty } => {
                self.pattern(inner);
                self.ty(ty);
            }
        });
        *pattern = self.typer.program.arenas.patterns.alloc(copy);
    }
}
