//! Types with their variables resolved. A predicate is a closure, so nothing is ever substituted
//! into one and no name can be captured.

use std::rc::Rc;

use refrain_diagnostics::{Span, deep, exceed_limit};
use refrain_ir::{
    Binding, DeclId, DeclKind, ExprId, Refinement, Scalar, Shape, ShapeId, Type, TypeId, TypeVarId,
    VarId,
};
use refrain_logic::{Sort, Term};
use rpds::RedBlackTreeMap;

use super::sorts::SortKey;
use super::{Executor, GuessId, Stance};

/// Each abbreviation can name the one before it twice, in its predicate too.
const MOST_EXPANSIONS: usize = 500_000;

/// A symbolic value. The refinements at the top of its type are already facts.
#[derive(Clone)]
pub struct Val<'p> {
    pub term: Term,
    pub ty: Ty<'p>,
    /// The source text that stands for it in reports.
    pub source: Span,
}

#[derive(Clone)]
pub struct Ty<'p>(Rc<TyNode<'p>>);

pub struct TyNode<'p> {
    pub kind: TyKind<'p>,
    pub sort: Sort,
    /// There is no refinement in it, written or guessed.
    pub plain: bool,
    /// Total code can reach a function in its values.
    pub callable: bool,
}

pub enum TyKind<'p> {
    Scalar(Scalar),
    Var(TypeVarId),
    Named(DeclId, Vec<Ty<'p>>),
    Tuple(Vec<Ty<'p>>),
    /// If there is a `dependency`, `result` gives only the outline of the result's type.
    Function {
        parameter: Ty<'p>,
        result: Ty<'p>,
        dependency: Option<Dependency<'p>>,
    },
    Refined(Ty<'p>, Refinement, Env<'p>),
    Guessed(Ty<'p>, GuessId),
}

/// The type of a result, which may mention the argument.
pub struct Dependency<'p> {
    binder: VarId,
    result: TypeId,
    env: Env<'p>,
}

#[derive(Clone, Default)]
pub struct Env<'p> {
    pub vars: RedBlackTreeMap<VarId, Bound<'p>>,
    pub types: RedBlackTreeMap<TypeVarId, Ty<'p>>,
    /// The guesses for a function's parameters and result that have no annotation.
    pub inferred: RedBlackTreeMap<TypeId, Ty<'p>>,
    pub raising: super::raises::Known<'p>,
    /// What the tracked containers held, for code that is run later.
    pub contents: RedBlackTreeMap<VarId, Term>,
}

#[derive(Clone)]
pub enum Bound<'p> {
    Value(Val<'p>),
    /// A variable or a constant, read only if a predicate needs it.
    Delayed(ExprId, Env<'p>),
    /// A function or a generalised value, which each use makes anew at its own types.
    Defined(Rc<Defined<'p>>),
}

pub struct Defined<'p> {
    pub binding: &'p Binding,
    /// Its recursive group, or nothing.
    pub group: &'p [Binding],
    pub env: Env<'p>,
    /// Stands for it in the closures that capture it.
    pub identity: Term,
}

impl<'p> std::ops::Deref for Ty<'p> {
    type Target = TyNode<'p>;

    fn deref(&self) -> &TyNode<'p> {
        &self.0
    }
}

impl<'p> Ty<'p> {
    pub fn is(&self, other: &Ty<'p>) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// The type, and each one under it that has one refinement less.
    pub fn layers(&self) -> impl Iterator<Item = &Ty<'p>> {
        std::iter::successors(Some(self), |ty| match &ty.kind {
            TyKind::Refined(base, ..) | TyKind::Guessed(base, _) => Some(base),
            _ => None,
        })
    }

    /// Without the refinements at its top.
    pub fn payload(&self) -> &Ty<'p> {
        self.layers().last().expect("a type is its own first layer")
    }

    /// The components of a tuple, the arguments of a named type, or a parameter and its result.
    pub fn parts(&self) -> Vec<&Ty<'p>> {
        match &self.payload().kind {
            TyKind::Named(_, parts) | TyKind::Tuple(parts) => parts.iter().collect(),
            TyKind::Function { parameter, result, .. } => vec![parameter, result],
            _ => Vec::new(),
        }
    }
}

impl<'p> Env<'p> {
    pub fn with(&self, var: VarId, value: Val<'p>) -> Env<'p> {
        Env { vars: self.vars.insert(var, Bound::Value(value)), ..self.clone() }
    }

    pub fn with_types(&self, types: impl IntoIterator<Item = (TypeVarId, Ty<'p>)>) -> Env<'p> {
        let mut env = self.clone();
        types.into_iter().for_each(|(var, ty)| env.types.insert_mut(var, ty));
        env
    }
}

impl<'p> Executor<'p> {
    pub(super) fn make(&mut self, kind: TyKind<'p>) -> Ty<'p> {
        let program = self.program;
        let sorts = |parts: &[Ty]| parts.iter().map(|part| part.sort).collect();
        let plain = |parts: &[Ty]| parts.iter().all(|part| part.plain);
        let callable = |parts: &[Ty]| parts.iter().any(|part| part.callable);
        let (sort, plain, callable) = match &kind {
            TyKind::Scalar(scalar) => (self.sort(SortKey::Scalar(*scalar)), true, false),
            TyKind::Var(var) => (self.sort(SortKey::Var(*var)), true, false),
            TyKind::Tuple(parts) => {
                (self.sort(SortKey::Tuple(sorts(parts))), plain(parts), callable(parts))
            }
            TyKind::Named(decl, parts) => {
                let callable = program[*decl].is_reachable() && callable(parts)
                    || self.has_callable_field(*decl);
                (self.sort(SortKey::Named(*decl, sorts(parts))), plain(parts), callable)
            }
            TyKind::Function { parameter, result, .. } => (
                self.sort(SortKey::Function(parameter.sort, result.sort)),
                parameter.plain && result.plain,
                true,
            ),
            TyKind::Refined(base, ..) | TyKind::Guessed(base, _) => {
                (base.sort, false, base.callable)
            }
        };
        Ty(Rc::new(TyNode { kind, sort, plain, callable }))
    }

    fn has_callable_field(&mut self, decl: DeclId) -> bool {
        let program = self.program;
        *self.sorts.callable_decls.entry(decl).or_insert_with(|| program.has_callable_field(decl))
    }

    pub(super) fn scalar(&mut self, scalar: Scalar) -> Ty<'p> {
        self.make(TyKind::Scalar(scalar))
    }

    pub(super) fn shape_ty(&mut self, shape: ShapeId, env: &Env<'p>) -> Ty<'p> {
        let program = self.program;
        let mut ty = |&shape: &ShapeId| deep(|| self.shape_ty(shape, env));
        let kind = match &program[shape] {
            Shape::Var(var) => return self.type_variable(*var, env),
            Shape::Scalar(scalar) => TyKind::Scalar(*scalar),
            Shape::Named(decl, parts) => TyKind::Named(*decl, parts.iter().map(ty).collect()),
            Shape::Tuple(parts) => TyKind::Tuple(parts.iter().map(ty).collect()),
            Shape::Arrow(_, parameter, result) => {
                TyKind::Function { parameter: ty(parameter), result: ty(result), dependency: None }
            }
        };
        self.make(kind)
    }

    /// A variable that is not bound stands for any one type.
    pub(super) fn type_variable(&mut self, var: TypeVarId, env: &Env<'p>) -> Ty<'p> {
        match env.types.get(&var) {
            Some(ty) => self.seen(ty),
            None => self.make(TyKind::Var(var)),
        }
    }

    /// A type from the environment, as the code at hand may rely on it.
    pub(super) fn seen(&mut self, ty: &Ty<'p>) -> Ty<'p> {
        if self.stance == Stance::Unfolding { self.erase(ty) } else { ty.clone() }
    }

    pub(super) fn written_ty(&mut self, id: TypeId, env: &Env<'p>) -> Ty<'p> {
        let program = self.program;
        let mut ty = |&id: &TypeId| deep(|| self.written_ty(id, env));
        let kind = match &program[id] {
            Type::Inferred(_) if env.inferred.contains_key(&id) => {
                return self.seen(&env.inferred[&id]);
            }
            Type::Plain(shape) | Type::Inferred(shape) => return self.shape_ty(*shape, env),
            Type::Named(decl, parts) => {
                let parts = parts.iter().map(ty).collect();
                match program[*decl].kind {
                    DeclKind::Alias(body) => {
                        self.count_expansion();
                        let env = self.decl_env(*decl, parts);
                        return deep(|| self.written_ty(body, &env));
                    }
                    _ => TyKind::Named(*decl, parts),
                }
            }
            Type::Tuple(parts) => TyKind::Tuple(parts.iter().map(ty).collect()),
            Type::Arrow(arrow) => {
                let (parameter, result) = (ty(&arrow.parameter), ty(&arrow.result));
                let binder = arrow.binder.filter(|_| !result.plain);
                let dependency = binder.map(|binder| Dependency {
                    binder,
                    result: arrow.result,
                    env: env.clone(),
                });
                TyKind::Function { parameter, result, dependency }
            }
            Type::Refined(refinement) => {
                TyKind::Refined(ty(&refinement.base), *refinement, env.clone())
            }
            Type::Applied { parameter, argument, body } => {
                let vars = env.vars.insert(*parameter, Bound::Delayed(*argument, env.clone()));
                return deep(|| self.written_ty(*body, &Env { vars, ..env.clone() }));
            }
        };
        self.make(kind)
    }

    fn count_expansion(&mut self) {
        self.sorts.expansions += 1;
        if self.sorts.expansions > MOST_EXPANSIONS {
            exceed_limit(format!(
                "its proof expands abbreviations more than {MOST_EXPANSIONS} times"
            ));
        }
    }

    /// The scope of a declaration's right-hand side.
    pub(super) fn decl_env(&self, decl: DeclId, arguments: Vec<Ty<'p>>) -> Env<'p> {
        Env::default()
            .with_types(self.program[decl].parameters.iter().map(|&(var, _)| var).zip(arguments))
    }

    pub(super) fn parameter_ty(&self, function: &Ty<'p>) -> Ty<'p> {
        let TyKind::Function { parameter, .. } = &function.payload().kind else {
            panic!("not a function")
        };
        parameter.clone()
    }

    pub(super) fn result_ty(&mut self, function: &Ty<'p>, argument: &Val<'p>) -> Ty<'p> {
        let TyKind::Function { parameter, result, dependency } = &function.payload().kind else {
            panic!("not a function")
        };
        let Some(Dependency { binder, result, env }) = dependency else { return result.clone() };
        self.written_ty(
            *result,
            &env.with(*binder, Val { ty: parameter.clone(), ..argument.clone() }),
        )
    }

    /// The same outline, with each of its parts changed.
    pub(super) fn map_parts(
        &mut self,
        ty: &Ty<'p>,
        change: fn(&mut Self, &Ty<'p>) -> Ty<'p>,
    ) -> Ty<'p> {
        let mut changed = |part| deep(|| change(self, part));
        let kind = match &ty.payload().kind {
            TyKind::Named(decl, parts) => TyKind::Named(*decl, parts.iter().map(changed).collect()),
            TyKind::Tuple(parts) => TyKind::Tuple(parts.iter().map(changed).collect()),
            TyKind::Function { parameter, result, .. } => TyKind::Function {
                parameter: changed(parameter),
                result: changed(result),
                dependency: None,
            },
            _ => return ty.payload().clone(),
        };
        self.make(kind)
    }

    pub(super) fn erase(&mut self, ty: &Ty<'p>) -> Ty<'p> {
        if ty.plain { ty.clone() } else { self.map_parts(ty, Self::erase) }
    }
}
