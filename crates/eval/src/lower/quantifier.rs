//! Quantifiers as loops: over the range that the guard gives, or else over the values at hand.

use num_bigint::BigInt;
use refrain_ir::{
    BigintOp, CompareOp, ExprId, IntOp, Primitive, Quantified, Range, Scalar, Shape, VarId,
};

use super::Lowering;
use crate::blame::local_variables;
use crate::term::{Function, MonitorOp, Name, Node, Term};
use crate::value::{Kind, Value};

impl Lowering<'_> {
    pub(super) fn quantified(&mut self, id: ExprId, quantified: &Quantified) -> Term {
        // `exists_` says that the opposite does not hold everywhere.
        let oriented = |truth: Term| match quantified.universal {
            true => truth,
            false => truth.choose(Term::constant(false), Term::constant(true)),
        };
        let mut holds = oriented(self.expr(quantified.body));
        for (&(var, ty), range) in
            quantified.binders.iter().zip(self.program.ranges(quantified)).rev()
        {
            let test = self.has_type(var, ty).choose(holds, Term::constant(true));
            holds = match range {
                Some(range) => self.all_in_range(var, range, test),
                None => self.all_at_hand(id, var, test),
            };
        }
        oriented(holds)
    }

    fn all_in_range(&mut self, var: VarId, range: Range, test: Term) -> Term {
        let ([again, last], index) = (self.fresh(), Name::Var(var));
        let compare = |op| Term::primitive(Primitive::Compare(op), [index.into(), last.into()]);
        let (add, one) = match self.program[self.program[var].shape] {
            Shape::Scalar(Scalar::Int) => (Primitive::Int(IntOp::Add), Value::Int(1)),
            _ => (Primitive::Bigint(BigintOp::Add), BigInt::from(1).into()),
        };
        let next = Term::primitive(add, [index.into(), Term::constant(one)]);
        let rest =
            compare(CompareOp::Less).choose(Term::from(again).apply([next]), Term::constant(true));
        let body = compare(CompareOp::LessEqual)
            .choose(test.choose(rest, Term::constant(false)), Term::constant(true));
        let mut tightest = |op, ends: &[ExprId]| {
            let ends = ends.iter().map(|&end| self.expr(end));
            ends.reduce(|a, b| Term::primitive(Primitive::Compare(op), [a, b])).expect("an end")
        };
        let low = tightest(CompareOp::Max, &range.lows);
        Term::bind(last, tightest(CompareOp::Min, &range.highs), looping(again, index, body, low))
    }

    /// Passing every value at hand shows nothing, so it leaves a doubt.
    fn all_at_hand(&mut self, quantifier: ExprId, var: VarId, test: Term) -> Term {
        let [again, list] = self.fresh();
        let locals = local_variables(self.program, quantifier).map(|var| Name::Var(var).into());
        let locals = Node::Make(Kind::Tuple, locals.collect()).into();
        let values = Term::monitor(MonitorOp::AtHand(quantifier, var), [locals]);
        let rest = Term::from(again).apply([Term::from(list).field(1)]);
        let first = Term::from(list).field(0);
        let step = Term::bind(Name::Var(var), first, test.choose(rest, Term::constant(false)));
        let is_empty = Term::monitor(MonitorOp::BuiltBy(self.program.builtins.nil), [list.into()]);
        looping(again, list, is_empty.choose(Term::monitor(MonitorOp::Doubt, []), step), values)
    }

    /// The truth of a conjunct, where a doubt that arises in it counts against no one.
    pub(super) fn beyond_doubt(&mut self, truth: Term, blame: Name) -> Term {
        let program = self.program;
        if !self.is_monitored()
            || !(*self.has_quantifier.get_or_insert_with(|| program.has_quantifier())
                || self.monitors_resources())
        {
            return truth;
        }
        let before = self.temporary();
        let settled = Term::monitor(MonitorOp::Settle, [blame.into(), before.into(), truth]);
        Term::bind(before, Term::monitor(MonitorOp::Doubts, []), settled)
    }
}

/// `let rec again state = body in again start`
fn looping(again: Name, state: Name, body: Term, start: Term) -> Term {
    let function = Function { parameters: vec![state], body };
    Node::LetRec(vec![(again, function)], Term::from(again).apply([start])).into()
}
