//! Primitives on unknowns. Sums and comparisons become constraints; for anything else the operands
//! are picked, and the machine gives the result.

use refrain_diagnostics::deep;
use refrain_eval::NoValue;
use refrain_ir::{
    BasicOp, BigintOp, CompareOp, Constant, Effect, ExprId, IarrayOp, IntOp, Primitive, Scalar,
    SliceOp, StringOp,
};

use super::linear::{FARTHEST, Linear};
use super::numbers::Role;
use super::value::{Kind, Scope, Value};
use super::{Found, Narrowing, Stop, Want};
use crate::scalars;

impl<'a> Narrowing<'a> {
    pub(super) fn operate(
        &mut self,
        op: Primitive,
        args: &[ExprId],
        scope: &Scope<'a>,
        want: Want,
    ) -> Found<Value<'a>> {
        if op == Primitive::Basic(BasicOp::Not) {
            return Ok(Value::truth(!self.holds(args[0], scope, opposite(want))?));
        }
        let mut args = self.values(args, scope)?;
        if self.survey.has_calls {
            args = args.iter().map(|arg| self.unsealed(arg)).collect::<Found<_>>()?;
        }
        match (op, &args[..]) {
            // To a precondition, a slice or an owned array is the `iarray` that it is made of.
            (Primitive::Slice(SliceOp::OfIarray | SliceOp::Current), [it]) => Ok(it.clone()),
            (Primitive::Slice(SliceOp::Lend), [it]) => {
                Ok(Value::Block(Kind::Tuple, [it.clone(), it.clone()].into()))
            }
            (Primitive::Slice(op), _) if !matches!(op, SliceOp::Length | SliceOp::Get) => {
                Err(Stop::Unknown)
            }
            (Primitive::Heap(op), _) => self.on_heaps(op, &args, want),
            (Primitive::Pref(op), _) => self.on_tokens(op, &args, want),
            _ if matches!(op.effect(), Effect::Partial(_)) => Err(Stop::Unknown),
            (Primitive::Basic(BasicOp::Identity), [only]) => Ok(only.clone()),
            (Primitive::Compare(CompareOp::Compare), [a, b]) => {
                Ok(Value::Comparison([a.clone(), b.clone()].into()))
            }
            (Primitive::Compare(op @ (CompareOp::Min | CompareOp::Max)), [a, b]) => {
                let test = if op == CompareOp::Min {
                    CompareOp::LessEqual
                } else {
                    CompareOp::GreaterEqual
                };
                Ok(if self.compare(test, a, b, None)? { a } else { b }.clone())
            }
            (Primitive::Compare(op), [a, b]) => self.compare(op, a, b, want).map(Value::truth),
            (
                Primitive::Iarray(IarrayOp::Length)
                | Primitive::String(StringOp::Length)
                | Primitive::Slice(SliceOp::Length),
                [it],
            ) => Ok(Value::Number(Scalar::Int, self.length(it)?)),
            (
                Primitive::Iarray(IarrayOp::Get)
                | Primitive::String(StringOp::Get)
                | Primitive::Slice(SliceOp::Get),
                [sequence, Value::Number(_, index)],
            ) => {
                let (_, elements) = self.parts(sequence)?;
                let index = usize::try_from(self.pick(index)?).map_err(|_| Stop::False)?;
                elements.get(index).cloned().ok_or(Stop::False)
            }
            _ => match self.arithmetic(op, &args)? {
                Some(result) => Ok(result),
                None => self.on_machine(op, &args),
            },
        }
    }

    fn on_machine(&mut self, op: Primitive, args: &[Value<'a>]) -> Found<Value<'a>> {
        let args = self.samples(args)?;
        let result = self.primitives.apply(op, &args).map_err(|why| match why {
            NoValue::Raised => Stop::False,
            NoValue::Unknown => Stop::Unknown,
        })?;
        Ok(Value::known(&result))
    }

    /// The result as a sum, on the hope that nothing wraps. A run tells if something does.
    fn arithmetic(&mut self, op: Primitive, args: &[Value<'a>]) -> Found<Option<Value<'a>>> {
        use Primitive::{Basic, Bigint, Int};
        let (Some(Value::Number(_, a)), Some(Value::Number(_, b))) = (args.first(), args.last())
        else {
            return Ok(None);
        };
        if a.terms.is_empty() && b.terms.is_empty() {
            return Ok(None);
        }
        let scalar = match op {
            Bigint(op) if op != BigintOp::ToInt => Scalar::Bigint,
            _ => Scalar::Int,
        };
        let sum = match op {
            Bigint(BigintOp::OfInt | BigintOp::ToInt) | Basic(BasicOp::CharCode) => Some(a.clone()),
            Int(IntOp::Neg) | Bigint(BigintOp::Neg) => Some(a.clone().negated()),
            Int(IntOp::Add) | Bigint(BigintOp::Add) => Some(a.clone().plus(b)),
            Int(IntOp::Sub) | Bigint(BigintOp::Sub) => Some(a.clone().minus(b)),
            Int(IntOp::Mul) | Bigint(BigintOp::Mul) => match self.numbers.value(b) {
                Some(factor) => a.clone().times(factor),
                None => b.clone().times(self.pick(a)?),
            },
            Int(IntOp::Div) | Bigint(BigintOp::Div) => self.divide(scalar, a, b)?.map(|it| it.0),
            Int(IntOp::Rem) | Bigint(BigintOp::Modulo) => self.divide(scalar, a, b)?.map(|it| it.1),
            _ => None,
        };
        Ok(sum.filter(Linear::is_tame).map(|sum| Value::Number(scalar, sum)))
    }

    /// The quotient and the remainder, as two new unknowns.
    fn divide(
        &mut self,
        scalar: Scalar,
        a: &Linear,
        b: &Linear,
    ) -> Found<Option<(Linear, Linear)>> {
        let divisor = self.pick(b)?;
        if divisor <= 0 || self.numbers.value(a).is_some() {
            return Ok(None);
        }
        let is_negative =
            scalar == Scalar::Int && self.is_at_most_zero(a.clone().offset(1), None)?;
        let remainders = if is_negative { 1 - divisor..=0 } else { 0..=divisor - 1 };
        let quotients = scalars::range(scalar).unwrap_or(-FARTHEST..=FARTHEST);
        let guess = self.numbers.guess(a);
        // Most wishes are small, and would all have the same quotient.
        let is_scaled = self.rng.as_mut().is_some_and(|rng| rng.u8(..4) > 0);
        let wish = if is_scaled { guess } else { guess / divisor };
        let quotient = self.numbers.unknown(quotients, wish, Role::Quotient);
        let remainder = self.numbers.unknown(remainders, guess % divisor, Role::Remainder);
        let Some(multiple) = quotient.clone().times(divisor) else { return Ok(None) };
        self.numbers.require_zero(multiple.plus(&remainder).minus(a), &mut self.steps)?;
        Ok(Some((quotient, remainder)))
    }

    /// What `compare a b` gives.
    pub(super) fn sign(&mut self, a: &Value<'a>, b: &Value<'a>) -> Found<Value<'a>> {
        let sign = match self.are_equal(a, b, None)? {
            true => 0,
            false if self.compare(CompareOp::Less, a, b, None)? => -1,
            false => 1,
        };
        Ok(Value::Number(Scalar::Int, sign.into()))
    }

    fn compare(&mut self, op: CompareOp, a: &Value<'a>, b: &Value<'a>, want: Want) -> Found<bool> {
        use CompareOp::*;
        match (op, a, b) {
            (_, Value::Comparison(operands), Value::Number(_, zero))
                if self.numbers.value(zero) == Some(0) =>
            {
                deep(|| self.compare(op, &operands[0], &operands[1], want))
            }
            (Equal, ..) => self.are_equal(a, b, want),
            (NotEqual, ..) => Ok(!self.are_equal(a, b, opposite(want))?),
            (_, Value::Number(_, a), Value::Number(_, b)) => {
                let (low, high) = if matches!(op, Less | LessEqual) { (a, b) } else { (b, a) };
                let is_strict = matches!(op, Less | Greater);
                self.is_at_most_zero(low.clone().minus(high).offset(is_strict.into()), want)
            }
            _ => match (self.forced_tuple(a)?, self.forced_tuple(b)?) {
                (Some(a), Some(b)) => {
                    let mut at = 0;
                    while at + 1 < a.len() && self.are_equal(&a[at], &b[at], None)? {
                        at += 1;
                    }
                    deep(|| self.compare(op, &a[at], &b[at], want))
                }
                _ => self.is_true_on_machine(op, a, b),
            },
        }
    }

    fn is_true_on_machine(&mut self, op: CompareOp, a: &Value<'a>, b: &Value<'a>) -> Found<bool> {
        let result = self.on_machine(Primitive::Compare(op), &[a.clone(), b.clone()])?;
        Ok(matches!(result, Value::Constant(Constant::Bool(true))))
    }

    pub(super) fn are_equal(&mut self, a: &Value<'a>, b: &Value<'a>, want: Want) -> Found<bool> {
        self.steps.spend(1)?;
        match (self.resolved(a), self.resolved(b)) {
            (Value::Hole(a), Value::Hole(b)) if a == b => return Ok(true),
            (Value::Hole(hole), other) | (other, Value::Hole(hole))
                if want == Some(true) && self.fill(hole, other.clone()) =>
            {
                return Ok(true);
            }
            (Value::Hole(hole), Value::Constant(other))
            | (Value::Constant(other), Value::Hole(hole))
                if let Some(is_equal) = self.becomes(hole, &other, want) =>
            {
                return Ok(is_equal);
            }
            _ => {}
        }
        match (self.force(a)?, self.force(b)?) {
            (Value::Number(_, a), Value::Number(_, b)) => self.is_zero(a.minus(&b), want),
            (a @ Value::Block(..), b) | (a, b @ Value::Block(..)) => {
                let ((kind, a), (other, b)) = (self.parts(&a)?, self.parts(&b)?);
                if !kind.is(other, self.program) || a.len() != b.len() {
                    return Ok(false);
                }
                for index in 0..a.len() {
                    let want = want.filter(|&truth| truth || index + 1 == a.len());
                    if !deep(|| self.are_equal(&a[index], &b[index], want))? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            (a, b) => self.is_true_on_machine(CompareOp::Equal, &a, &b),
        }
    }

    pub(super) fn is_at_most_zero(&mut self, sum: Linear, want: Want) -> Found<bool> {
        let is_sure = self.numbers.greatest(&sum) <= 0;
        if is_sure || self.numbers.least(&sum) > 0 {
            return Ok(is_sure);
        }
        let guess = self.numbers.guess(&sum) <= 0;
        let truth = want.unwrap_or_else(|| self.choose(guess.into(), 2) == 1);
        let sum = if truth { sum } else { sum.negated().offset(1) };
        self.numbers.require_at_most_zero(sum, &mut self.steps)?;
        Ok(truth)
    }

    fn is_zero(&mut self, sum: Linear, want: Want) -> Found<bool> {
        let (least, greatest) = (self.numbers.least(&sum), self.numbers.greatest(&sum));
        if least == greatest || least > 0 || greatest < 0 {
            return Ok(least == 0);
        }
        let guess = self.numbers.guess(&sum) == 0;
        let truth = want.unwrap_or_else(|| self.decisions.choose_equal(guess));
        match (truth, least, greatest) {
            (true, ..) => self.numbers.require_zero(sum, &mut self.steps)?,
            (_, 0, _) => {
                self.numbers.require_at_most_zero(sum.negated().offset(1), &mut self.steps)?
            }
            (_, _, 0) => self.numbers.require_at_most_zero(sum.offset(1), &mut self.steps)?,
            _ => self.numbers.require_not_zero(sum, &mut self.steps)?,
        }
        Ok(truth)
    }
}

fn opposite(want: Want) -> Want {
    want.map(|truth| !truth)
}
