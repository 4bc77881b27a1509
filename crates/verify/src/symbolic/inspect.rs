//! What advice needs to know of a run. No proof rests on any of it.

use std::ops::Range;

use refrain_ir::{ExprId, Shape, VarId};
use refrain_logic::{Op, Term};

use super::sequence::SequenceOp;
use super::sorts::Meaning;
use super::{Env, Executor, FactId, Scope, Stance, Ty, Val};

/// An expression, and how things stood when the run came to it.
pub struct Point<'p> {
    pub expr: ExprId,
    pub env: Env<'p>,
    pub scope: Scope<'p>,
    pub expected: Option<Ty<'p>>,
    /// The positions of the obligations that arose inside it.
    pub obligations: Range<usize>,
}

/// What the symbol at the top of a term is called in source.
pub enum Head {
    Global(VarId),
    Lambda(ExprId),
    Length,
    Element,
}

impl<'p> Executor<'p> {
    /// Makes the run keep each point that it passes, and the types of each function that it uses.
    pub fn inspected(mut self) -> Self {
        self.points = Some(Vec::new());
        self
    }

    pub fn points(&self) -> &[Point<'p>] {
        self.points.as_deref().unwrap_or_default()
    }

    pub(super) fn arrive(
        &mut self,
        expr: ExprId,
        env: &Env<'p>,
        expected: Option<&Ty<'p>>,
    ) -> Option<usize> {
        let points = self.points.as_mut().filter(|_| self.stance == Stance::Checking)?;
        let (env, scope, count) = (env.clone(), self.scope.clone(), self.obligations.len());
        points.push(Point {
            expr,
            env,
            scope,
            expected: expected.cloned(),
            obligations: count..count,
        });
        Some(points.len() - 1)
    }

    pub(super) fn leave(&mut self, point: Option<usize>) {
        if let Some((at, points)) = point.zip(self.points.as_mut()) {
            points[at].obligations.end = self.obligations.len();
        }
    }

    pub fn head(&self, term: Term) -> Option<Head> {
        let program = self.program;
        let &Op::Apply(symbol) = self.terms.op(term) else { return None };
        let global = |var: VarId| program[var].definition.map(|_| Head::Global(var));
        match self.sorts.meanings.get(&symbol)? {
            Meaning::Sequence(SequenceOp::Length) => Some(Head::Length),
            Meaning::Sequence(SequenceOp::Get) => Some(Head::Element),
            _ if !self.terms.args(term).is_empty() => None,
            Meaning::Definition(id) => global(program.bound_var(program[*id].bindings().first()?)?),
            Meaning::Instance(var, _) | Meaning::Variable(var, _) => global(*var),
            _ => {
                let closure = self.calls.closure_of(&self.terms, symbol)?;
                closure.named.map_or(Some(Head::Lambda(closure.lambda)), |(var, _)| global(var))
            }
        }
    }

    /// A term that is built away from the run, with the facts that building it gives.
    pub fn aside<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> (T, Option<FactId>) {
        self.apart(Term::TRUE, Stance::Trusting, |this| (build(this), this.scope.known))
    }

    /// The result of a total top-level function, if it can take these arguments.
    pub fn call_on(&mut self, function: VarId, arguments: &[Val<'p>]) -> Option<Term> {
        let program = self.program;
        let (mut shape, mut typing) = (program[function].shape, Default::default());
        for argument in arguments {
            let Shape::Arrow(_, parameter, result) = program[shape] else { return None };
            self.fits(parameter, argument.ty.payload(), &mut typing).then_some(())?;
            shape = result;
        }
        let types = program[function].generics.iter().map(|generic| typing.get(generic).cloned());
        let (types, site) = (types.collect::<Option<_>>()?, program[function].span);
        let mut value = self.variable_at(function, types, &Env::default(), site);
        for argument in arguments {
            (self.parameter_ty(&value.ty).sort == argument.ty.sort).then_some(())?;
            value = self.apply_once(&value, argument, true, false, site);
        }
        Some(value.term)
    }
}
