//! Forks, and the checks for races.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, ExprKind, OpaqueOp, PrefOp, Primitive, ThreadOp};

use super::Lowering;
use crate::blame::Fault;
use crate::term::{MonitorOp, Name, Operation, Term};
use crate::value::Value;

const RACE: Fault = Fault::Misuse("has a data race");

impl Lowering<'_> {
    /// `fork (); (first, second)`, which evaluates each component on a thread of its own.
    pub(super) fn fork(&mut self, steps: &[ExprId]) -> Option<Term> {
        let (program, &[mark, pair]) = (self.program, steps) else { return None };
        let ExprKind::Primitive { op: Primitive::Thread(ThreadOp::Fork), .. } = program[mark].kind
        else {
            return None;
        };
        let mut inside = program.descendants(refrain_ir::Node::Expr(pair));
        let components = inside.find_map(|node| match node {
            refrain_ir::Node::Expr(id) if let ExprKind::Tuple(parts) = &program[id].kind => {
                Some(parts)
            }
            _ => None,
        })?;
        let bodies = self.exprs(components).into_iter();
        let threads: Vec<_> = bodies.map(|body| Term::lambda([self.temporary()], body)).collect();
        Some(Term::operate(Operation::Fork, threads))
    }

    /// The check to make before a primitive that reads or writes one field.
    pub(super) fn race_check(&mut self, op: Primitive, args: &[Name], at: Span) -> Option<Term> {
        use OpaqueOp::{ArrayGet, ArraySet, Decr, Incr, Read, Write};
        let (index, writes) = match op {
            Primitive::Opaque(op @ (Read | Write | Incr | Decr)) => (number(0), op != Read),
            Primitive::Opaque(op @ (ArrayGet | ArraySet)) => (args[1].into(), op == ArraySet),
            Primitive::Pref(PrefOp::Read | PrefOp::Fetch) => (number(0), false),
            Primitive::Pref(PrefOp::Write | PrefOp::Keep) => (number(0), true),
            _ => return None,
        };
        self.has_threads().then(|| self.unless_race(args[0], index, writes, at))
    }

    pub(super) fn field_race_check(
        &mut self,
        record: Name,
        index: usize,
        writes: bool,
        at: Span,
    ) -> Option<Term> {
        self.has_threads().then(|| self.unless_race(record, number(index), writes, at))
    }

    pub(super) fn read_field(&mut self, id: ExprId, record: Term, index: usize) -> Term {
        let program = self.program;
        let is_mutable = matches!(program[id].kind,
            ExprKind::Field { constructor, .. } if program[constructor].fields[index].mutable);
        if !is_mutable || !self.has_threads() {
            return record.field(index);
        }
        let name = self.temporary();
        let check = self.field_race_check(name, index, false, program[id].span);
        Term::bind(name, record, Term::sequence(check, Term::from(name).field(index)))
    }

    fn unless_race(&mut self, block: Name, index: Term, writes: bool, at: Span) -> Term {
        let failure = self.fail(RACE, at, Term::unit());
        let is_race = Term::monitor(MonitorOp::IsRace { writes }, [block.into(), index]);
        is_race.choose(failure, Term::unit())
    }

    fn has_threads(&mut self) -> bool {
        let is_fork = |kind: &ExprKind| {
            matches!(kind, ExprKind::Primitive { op: Primitive::Thread(ThreadOp::Fork), .. })
        };
        let mut exprs = self.program.arenas.exprs.values();
        self.is_monitored()
            && *self.has_threads.get_or_insert_with(|| exprs.any(|it| is_fork(&it.kind)))
    }
}

fn number(index: usize) -> Term {
    Term::constant(Value::Int(index as i64))
}
