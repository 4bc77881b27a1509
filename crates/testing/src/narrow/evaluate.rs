//! Evaluating total code on values with holes.
//!
//! `want` is the truth that the caller needs, if it would fail on the other. A comparison of
//! unknowns is then made to hold, with no choice to come back to.

use std::rc::Rc;

use refrain_diagnostics::deep;
use refrain_ir::{
    Binding, Case, Connective, Constant, ExprId, ExprKind, Hidden, PatternId, PatternKind,
    Quantified, Range, Shape, VarId,
};

use super::linear::Linear;
use super::value::{Closure, Kind, Scope, Value};
use super::{Found, Narrowing, Stop, Want};

impl<'a> Narrowing<'a> {
    pub(super) fn holds(&mut self, expr: ExprId, scope: &Scope<'a>, want: Want) -> Found<bool> {
        let value = self.evaluate(expr, scope, want)?;
        if let (Some(truth), Value::Hole(hole)) = (want, self.resolved(&value)) {
            self.fill(hole, Value::truth(truth));
        }
        match self.force(&value)? {
            Value::Constant(Constant::Bool(truth)) if want == Some(!truth) => Err(Stop::False),
            Value::Constant(Constant::Bool(truth)) => Ok(truth),
            _ => Err(Stop::Unknown),
        }
    }

    pub(super) fn value(&mut self, expr: ExprId, scope: &Scope<'a>) -> Found<Value<'a>> {
        self.evaluate(expr, scope, None)
    }

    fn evaluate(&mut self, expr: ExprId, scope: &Scope<'a>, want: Want) -> Found<Value<'a>> {
        self.steps.spend(1)?;
        match &self.program[expr].kind {
            ExprKind::Constant(constant) => Ok(Value::constant(constant)),
            ExprKind::Var(instance) => self.variable(instance.var, scope),
            _ => deep(|| self.compound(expr, scope, want)),
        }
    }

    fn compound(&mut self, expr: ExprId, scope: &Scope<'a>, want: Want) -> Found<Value<'a>> {
        let program = self.program;
        match &program[expr].kind {
            ExprKind::Primitive { op, args, .. } => self.operate(*op, args, scope, want),
            ExprKind::Apply { callee, args } => {
                let args = self.values(args, scope)?;
                if let Some(scalar) = self.survey.counter(program, *callee) {
                    return Ok(Value::Number(scalar, self.length(&args[0])?));
                }
                let callee = self.value(*callee, scope)?;
                self.apply(callee, &args, want)
            }
            ExprKind::Lambda(lambda) => Ok(Value::function(lambda, scope.clone())),
            ExprKind::Let { binding, body } => {
                let inner = self.bound(binding, scope)?;
                self.evaluate(*body, &inner, want)
            }
            ExprKind::LetRec { bindings, body } => {
                let mut inner = scope.clone();
                inner.bind_recursive(bindings);
                self.evaluate(*body, &inner, want)
            }
            ExprKind::Sequence(steps) => {
                let (&last, earlier) = steps.split_last().ok_or(Stop::Unknown)?;
                for &step in earlier {
                    if !matches!(program[step].kind, ExprKind::Ghost(_)) {
                        self.value(step, scope)?;
                    }
                }
                self.evaluate(last, scope, want)
            }
            &ExprKind::If { condition, then, otherwise } => {
                let spoils = |branch: ExprId| {
                    matches!(program[branch].kind,
                        ExprKind::Constant(Constant::Bool(truth)) if want == Some(!truth))
                };
                let needed = (spoils(then) || spoils(otherwise)).then(|| spoils(otherwise));
                let branch = if self.holds(condition, scope, needed)? { then } else { otherwise };
                self.evaluate(branch, scope, want)
            }
            &ExprKind::Connective { op, left, right } => {
                if op == Connective::And
                    && want == Some(true)
                    && let Some(order) = self.survey.order(expr)
                {
                    for &conjunct in &order.conjuncts {
                        self.holds(conjunct, scope, want)?;
                    }
                    return Ok(Value::truth(true));
                }
                let (deciding, result) = (op == Connective::Or, op != Connective::And);
                let needed = match want {
                    Some(truth) if truth != result => Some(!deciding),
                    Some(true) if self.prefers_left(expr) => want,
                    _ => None,
                };
                if self.holds(left, scope, needed)? == deciding {
                    return Ok(Value::truth(result));
                }
                self.evaluate(right, scope, want)
            }
            ExprKind::Match { scrutinee, cases, handlers, .. } if handlers.is_empty() => {
                let subject = self.value(*scrutinee, scope)?;
                self.first_case(&subject, cases, scope, want)
            }
            ExprKind::Tuple(parts) => self.block(Kind::Tuple, parts, scope),
            ExprKind::Iarray(parts) => self.block(Kind::Iarray, parts, scope),
            ExprKind::Construct { constructor, args } => {
                self.block(Kind::Construct(*constructor), args, scope)
            }
            ExprKind::Field { record, index, .. } => {
                let record = self.value(*record, scope)?;
                self.parts(&record)?.1.get(*index).cloned().ok_or(Stop::Unknown)
            }
            ExprKind::Same { left, right } => {
                let (left, right) = (self.value(*left, scope)?, self.value(*right, scope)?);
                self.are_equal(&left, &right, want).map(Value::truth)
            }
            ExprKind::Quantified(quantified) => {
                let ranges = program.ranges(quantified);
                self.quantify(quantified, &ranges, scope, want).map(Value::truth)
            }
            ExprKind::Annotated { value, .. }
            | ExprKind::Assume { value, .. }
            | ExprKind::Ghost(value)
            | ExprKind::Hidden(Hidden::Sealed(value)) => self.evaluate(*value, scope, want),
            ExprKind::Assert(test) => self.holds(*test, scope, Some(true)).map(|_| Value::UNIT),
            ExprKind::Prove(_) => Ok(Value::UNIT),
            ExprKind::Unfold(_) => Ok(Value::truth(true)),
            ExprKind::Unreachable => Err(Stop::False),
            _ => Err(Stop::Unknown),
        }
    }

    /// Only the last of some alternatives is made to hold, unless a random input asks for another.
    fn prefers_left(&mut self, alternatives: ExprId) -> bool {
        let is_open = !self.is_settled && self.survey.alternatives.contains(&alternatives);
        let first = self.rng.as_mut().filter(|_| is_open).map(|rng| rng.u8(..5) < 2);
        first.is_some_and(|first| self.choose(first.into(), 2) == 1)
    }

    pub(super) fn values(&mut self, all: &[ExprId], scope: &Scope<'a>) -> Found<Vec<Value<'a>>> {
        all.iter().map(|&expr| self.value(expr, scope)).collect()
    }

    fn block(&mut self, kind: Kind, parts: &[ExprId], scope: &Scope<'a>) -> Found<Value<'a>> {
        Ok(Value::Block(kind, self.values(parts, scope)?.into()))
    }

    pub(super) fn parts(&mut self, value: &Value<'a>) -> Found<(Kind, Rc<[Value<'a>]>)> {
        match self.force(value)? {
            Value::Block(kind, parts) => Ok((kind, parts)),
            Value::Constant(Constant::String(bytes)) => {
                self.steps.spend(bytes.len() / 4)?;
                let letters = bytes.iter().map(|&byte| Value::constant(&Constant::Char(byte)));
                Ok((Kind::Text, letters.collect()))
            }
            _ => Err(Stop::Unknown),
        }
    }

    pub(super) fn variable(&mut self, var: VarId, scope: &Scope<'a>) -> Found<Value<'a>> {
        let program = self.program;
        if program[var].definition.is_none() {
            return scope.find(program, var).ok_or(Stop::Unknown);
        }
        if let Some(value) = self.globals.get(&var) {
            return Ok(value.clone());
        }
        let binding = program.top_level_binding(var).ok_or(Stop::Unknown)?;
        let value = self.value(binding.value, &Scope::default())?;
        self.globals.insert(var, value.clone());
        Ok(value)
    }

    fn bound(&mut self, binding: &Binding, scope: &Scope<'a>) -> Found<Scope<'a>> {
        let (value, mut inner) = (self.value(binding.value, scope)?, scope.clone());
        self.matches(binding.pattern, &value, &mut inner)?.then_some(inner).ok_or(Stop::False)
    }

    pub(super) fn apply(
        &mut self,
        mut callee: Value<'a>,
        mut args: &[Value<'a>],
        want: Want,
    ) -> Found<Value<'a>> {
        while !args.is_empty() {
            let Value::Closure(closure) = callee else { return Err(Stop::Unknown) };
            let Closure { lambda, given, .. } = *closure;
            let (parameters, mut scope) = (&lambda.parameters[given..], closure.scope.clone());
            parameters.iter().zip(args).for_each(|(&var, arg)| scope.bind(var, arg.clone()));
            let Some(rest) = args.get(parameters.len()..) else {
                let given = given + args.len();
                return Ok(Value::Closure(Rc::new(Closure { lambda, scope, given })));
            };
            callee = self.evaluate(lambda.body, &scope, want.filter(|_| rest.is_empty()))?;
            args = rest;
        }
        Ok(callee)
    }

    fn first_case(
        &mut self,
        subject: &Value<'a>,
        cases: &[Case],
        scope: &Scope<'a>,
        want: Want,
    ) -> Found<Value<'a>> {
        for case in cases {
            let mut inner = scope.clone();
            if self.matches(case.pattern, subject, &mut inner)?
                && case.guard.map_or(Ok(true), |guard| self.holds(guard, &inner, None))?
            {
                return self.evaluate(case.body, &inner, want);
            }
        }
        Err(Stop::False)
    }

    fn matches(&mut self, id: PatternId, value: &Value<'a>, scope: &mut Scope<'a>) -> Found<bool> {
        let program = self.program;
        let (kind, patterns) = match &program[id].kind {
            PatternKind::Any => return Ok(true),
            PatternKind::Bind { var, inner } => {
                scope.bind(*var, value.clone());
                return inner.map_or(Ok(true), |inner| self.matches(inner, value, scope));
            }
            PatternKind::Annotated { inner, .. } => return self.matches(*inner, value, scope),
            PatternKind::Constant(constant) => {
                return self.are_equal(value, &Value::constant(constant), None);
            }
            &PatternKind::CharRange(low, high) => {
                let Value::Number(_, code) = self.force(value)? else { return Err(Stop::Unknown) };
                return Ok(self
                    .is_at_most_zero(Linear::from(i128::from(low)).minus(&code), None)?
                    && self.is_at_most_zero(code.offset(-i128::from(high)), None)?);
            }
            PatternKind::Or(left, right) => {
                return deep(|| {
                    Ok(self.matches(*left, value, scope)? || self.matches(*right, value, scope)?)
                });
            }
            PatternKind::Tuple(parts) => (Kind::Tuple, parts),
            PatternKind::Iarray(parts) => (Kind::Iarray, parts),
            PatternKind::Array(parts) => (Kind::Array, parts),
            PatternKind::Construct { constructor, fields } => {
                (Kind::Construct(*constructor), fields)
            }
        };
        let (found, parts) = self.parts(value)?;
        if !found.is(kind, program) || parts.len() != patterns.len() {
            return Ok(false);
        }
        for (&pattern, part) in patterns.iter().zip(&*parts) {
            if !deep(|| self.matches(pattern, part, scope))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// `ranges` are those of the variables that are not bound yet.
    fn quantify(
        &mut self,
        quantified: &Quantified,
        ranges: &[Option<Range>],
        scope: &Scope<'a>,
        want: Want,
    ) -> Found<bool> {
        let Some((range, ranges)) = ranges.split_first() else {
            return self.holds(quantified.body, scope, want);
        };
        let (program, universal) = (self.program, quantified.universal);
        let (var, ty) = quantified.binders[quantified.binders.len() - 1 - ranges.len()];
        let (Some(Range { lows, highs }), Shape::Scalar(scalar)) =
            (range, &program[program[var].shape])
        else {
            return Err(Stop::Unknown);
        };
        let mut end = |&end: &ExprId| match self.value(end, scope)? {
            Value::Number(_, sum) => self.pick(&sum),
            _ => Err(Stop::Unknown),
        };
        let low = lows.iter().try_fold(i128::MIN, |low, it| Ok(low.max(end(it)?)))?;
        let high = highs.iter().try_fold(i128::MAX, |high, it| Ok(high.min(end(it)?)))?;
        for index in low..=high {
            self.steps.spend(1)?;
            let (value, mut inner) = (Value::Number(*scalar, index.into()), scope.clone());
            inner.bind(var, value.clone());
            let want = want.filter(|&truth| truth == universal);
            if self.has_type(&value, ty, scope)?
                && self.quantify(quantified, ranges, &inner, want)? != universal
            {
                return Ok(!universal);
            }
        }
        Ok(universal)
    }
}
