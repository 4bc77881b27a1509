//! The checks around the operations on slices and owned arrays.

use refrain_diagnostics::Span;
use refrain_ir::{CompareOp, ExprId, Primitive, SliceOp};
use refrain_modes::{Dropped, Owner};

use super::Lowering;
use crate::blame::Fault;
use crate::term::{MonitorOp, Name, Term};

const STALE: Fault = Fault::Misuse("uses a handle that is stale");
const BELIED: Fault = Fault::Misuse("updates a loan whose `final` is already settled");

impl Lowering<'_> {
    /// Whether the uses of tokens, slices and owned arrays are checked.
    pub(super) fn monitors_resources(&self) -> bool {
        self.is_monitored() && self.program.has_resources()
    }

    /// Runs `operation` if the handles that it is given may be used for it.
    pub(super) fn if_usable(
        &mut self,
        op: SliceOp,
        args: &[Name],
        at: Span,
        mut operation: Term,
    ) -> Term {
        use MonitorOp::{IsFinished, IsStaleHandle};
        use SliceOp::*;
        let checks: &[_] = match op {
            Current | Final | OfIarray => &[],
            Length | Get | Snapshot | IntoIarray | Resume | Finish => &[(IsStaleHandle, 0, STALE)],
            Set | Split | Lend => &[(IsStaleHandle, 0, STALE), (IsFinished, 0, BELIED)],
            Append => &[(IsStaleHandle, 0, STALE), (IsStaleHandle, 1, STALE)],
        };
        if op == Append {
            let both = [args[0].into(), args[1].into()];
            let is_twice = Term::primitive(Primitive::Compare(CompareOp::Physical), both);
            operation = is_twice.choose(self.fail(STALE, at, Term::unit()), operation);
        }
        checks.iter().rfold(operation, |rest, &(test, position, fault)| {
            let failure = self.fail(fault, at, Term::unit());
            Term::monitor(test, [args[position].into()]).choose(failure, rest)
        })
    }

    /// A predicate may name a handle that was consumed, and then means its snapshot.
    pub(super) fn on_snapshots(&mut self, truth: Term) -> Term {
        if !self.monitors_resources() {
            return truth;
        }
        let [outer, result] = self.fresh();
        let set = |flag| Term::monitor(MonitorOp::InPredicate, [flag]);
        let names = vec![(outer, set(Term::constant(true))), (result, truth)];
        Term::bind_all(names, Term::sequence([set(outer.into())], result.into()))
    }

    /// Settles the `final` of each slice that is dropped at this expression.
    pub(super) fn finishing(&mut self, id: ExprId, code: Term) -> Term {
        let Some(all) = self.loans.map(|it| it.dropped_at(id)).filter(|it| !it.is_empty()) else {
            return code;
        };
        let value = self.temporary();
        let resolve = |dropped: &Dropped| {
            let whole = match dropped.owner {
                Owner::Var(var) => Name::Var(var).into(),
                Owner::Cell(var) => Term::from(Name::Var(var)).field(0),
                Owner::Value => value.into(),
            };
            let slice = dropped.path.iter().fold(whole, |whole, &(_, index)| whole.field(index));
            Term::monitor(MonitorOp::Resolve, [slice])
        };
        let (after, before): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.is_after);
        let code = match after.is_empty() {
            true => code,
            false => Term::bind(
                value,
                code,
                Term::sequence(after.into_iter().map(resolve), value.into()),
            ),
        };
        Term::sequence(before.into_iter().map(resolve), code)
    }
}
