//! The checks around the operations on tokens, and the records that some of them give.

use refrain_ir::{CompareOp, ExprId, PrefOp, Primitive, Shape};

use super::Lowering;
use crate::blame::Fault;
use crate::term::{MonitorOp, Name, Node, Term};
use crate::value::Kind;

const STALE: Fault = Fault::Misuse("uses a token that is stale");

impl Lowering<'_> {
    pub(super) fn on_cells(&mut self, id: ExprId, op: PrefOp, operands: Vec<Term>) -> Term {
        let (program, result) = (self.program, Term::primitive(Primitive::Pref(op), operands));
        let (PrefOp::Alloc | PrefOp::Split, Shape::Named(record, _)) =
            (op, &program[program[id].shape])
        else {
            return result;
        };
        let (pair, kind) = (self.temporary(), Kind::Data(program[*record].constructors()[0]));
        let fields = [0, 1].map(|index| Term::from(pair).field(index));
        Term::bind(pair, result, Node::Make(kind, fields.into()).into())
    }

    /// Runs `operation` if the tokens that it is given are live.
    pub(super) fn if_live(
        &mut self,
        id: ExprId,
        op: PrefOp,
        args: &[Name],
        operation: Term,
    ) -> Term {
        use PrefOp::*;
        let is_stale = |at: usize| Term::monitor(MonitorOp::IsStaleToken, [args[at].into()]);
        let tests = match op {
            Own | Empty | Equal | Numbered | Adopt => Vec::new(),
            Alloc | Read | Fetch | Split => vec![is_stale(1)],
            Write => vec![is_stale(2)],
            Keep => vec![is_stale(3)],
            Join => {
                let are_one = Primitive::Compare(CompareOp::Physical);
                vec![
                    is_stale(0),
                    is_stale(1),
                    Term::primitive(are_one, [args[0].into(), args[1].into()]),
                ]
            }
        };
        let span = self.program[id].span;
        tests
            .into_iter()
            .fold(operation, |rest, test| test.choose(self.fail(STALE, span, Term::unit()), rest))
    }
}
