//! Choosing a written type for each type variable of a function or a constructor.

use refrain_diagnostics::deep;
use refrain_ir::{ExprId, ExprKind, Shape, ShapeId, TypeId, TypeVarId, Variance};
use rustc_hash::FxHashMap;

use crate::typer::Typer;

/// One place where a type variable meets a type. `None` says no more than its shape.
#[derive(Clone, Copy)]
struct Meeting {
    variance: Variance,
    ty: Option<TypeId>,
    /// The argument is annotated where it stands.
    is_explicit: bool,
}

type Meetings = FxHashMap<TypeVarId, Vec<Meeting>>;

/// A use of something generic. Its shapes are over `variables`.
pub struct Problem<'p> {
    pub variables: &'p [TypeVarId],
    /// The shape of each parameter, with its argument.
    pub operands: Vec<(ShapeId, ExprId)>,
    pub result: ShapeId,
    /// The type that the context asks of the result.
    pub wanted: Option<TypeId>,
}

impl Typer<'_> {
    /// The type of each variable, where the arguments or the context leave no doubt of it.
    pub fn solve_variables(&mut self, problem: &Problem) -> Vec<Option<TypeId>> {
        let nothing = vec![None; problem.variables.len()];
        if nothing.is_empty() {
            return nothing;
        }
        let types: Vec<_> =
            problem.operands.iter().map(|&(_, operand)| self.type_of(operand)).collect();
        if problem.wanted.is_none() && types.iter().all(Option::is_none) {
            return nothing;
        }
        let (mut given, mut asked) = (Meetings::default(), Meetings::default());
        for (&(shape, operand), ty) in problem.operands.iter().zip(types) {
            let is_explicit = matches!(self.program[operand].kind, ExprKind::Annotated { .. });
            if !self.fits_any_refinement(operand) {
                self.meet(
                    shape,
                    Meeting { variance: Variance::Covariant, ty, is_explicit },
                    &mut given,
                );
            }
        }
        let result =
            Meeting { variance: Variance::Covariant, ty: problem.wanted, is_explicit: false };
        self.meet(problem.result, result, &mut asked);
        let of =
            |meetings: &Meetings, variable| meetings.get(variable).cloned().unwrap_or_default();
        problem
            .variables
            .iter()
            .map(|variable| self.choose(&of(&given, variable), &of(&asked, variable)))
            .collect()
    }

    /// A choice must not narrow what the result accepts, unless the program needs or asks for that.
    fn choose(&self, given: &[Meeting], in_result: &[Meeting]) -> Option<TypeId> {
        use Variance::*;
        if let Some(forced) = given.iter().find(|meeting| meeting.variance == Invariant) {
            return forced.ty;
        }
        if let Some(wanted) = in_result.iter().find_map(|meeting| meeting.ty) {
            return Some(wanted);
        }
        let (sources, sinks): (Vec<&Meeting>, Vec<_>) =
            given.iter().partition(|meeting| meeting.variance == Covariant);
        let result_has = |variance| in_result.iter().any(|meeting| meeting.variance == variance);
        if !result_has(Invariant) && !result_has(Contravariant) {
            return self.common(sources.iter().map(|source| source.ty));
        }
        let demands: Vec<_> = sinks.iter().map(|sink| sink.ty).filter(Option::is_some).collect();
        let is_asked_for =
            !result_has(Contravariant) && sources.iter().all(|source| source.is_explicit);
        if demands.is_empty() && !is_asked_for {
            return None;
        }
        self.common(sources.iter().map(|source| source.ty).chain(demands))
    }

    /// The type that all of these agree on.
    pub fn common(&self, mut types: impl Iterator<Item = Option<TypeId>>) -> Option<TypeId> {
        let first = types.next()??;
        types.all(|other| other.is_some_and(|other| self.agree(first, other))).then_some(first)
    }

    /// Lines a generic shape up with a type.
    fn meet(&mut self, shape: ShapeId, at: Meeting, found: &mut Meetings) {
        use Variance::*;
        let inner: Vec<(ShapeId, Variance, Option<TypeId>)> = match self.head(shape).cloned() {
            _ if at.variance == Unused => return,
            None | Some(Shape::Scalar(_)) => return,
            Some(Shape::Var(variable)) => return found.entry(variable).or_default().push(at),
            Some(Shape::Tuple(shapes)) => {
                let types = self.parts_of(at.ty, shapes.len());
                shapes.into_iter().zip(types).map(|(shape, ty)| (shape, Covariant, ty)).collect()
            }
            Some(Shape::Named(decl, shapes)) => {
                let types = self.parts_of(at.ty, shapes.len());
                let variances = self.program[decl].parameters.iter().map(|&(_, variance)| variance);
                shapes
                    .into_iter()
                    .zip(variances)
                    .zip(types)
                    .map(|((shape, variance), ty)| (shape, variance, ty))
                    .collect()
            }
            Some(Shape::Arrow(_, parameter, result)) => {
                let arrow = at.ty.and_then(|ty| self.arrow_of(ty));
                let takes = arrow.as_ref().and_then(|arrow| self.telling(arrow.parameter));
                let gives = arrow.and_then(|arrow| {
                    self.without(arrow.result, |_, var| arrow.binder == Some(var))
                });
                vec![(parameter, Contravariant, takes), (result, Covariant, gives)]
            }
        };
        for (shape, variance, ty) in inner {
            deep(|| {
                self.meet(
                    shape,
                    Meeting { variance: at.variance.compose(variance), ty, ..at },
                    found,
                )
            });
        }
    }
}
