//! The modes of expressions. An expected place is pushed to the branches, so errors sit on them.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Case, Constant, Effect, ExprId, ExprKind, Instance, Lambda, Primitive, ShapeId, Type, Variance,
};

use crate::check::{Checker, Region, Value};
use crate::comparison::{has_logical_meaning, has_lost_type};
use crate::errors::{self, GhostUse};
use crate::interface::{Interface, Place};
use crate::pattern::taken;
use crate::raises::is_plainly_safe;
use crate::totality::{Flaw, ParameterUse, Risk, Totality};
use crate::{Cause, Holder};

impl Checker<'_> {
    pub fn expr(&mut self, id: ExprId, expected: Option<&Place>) -> Value {
        self.note_finish(id);
        let value = deep(|| self.expr_here(id, expected));
        if value.ghost.is_some() && self.region == Region::Real {
            self.modes.erasure.values.insert(id);
        }
        self.note_list(Holder::Expr(id), self.program[id].shape, &value);
        value
    }

    fn expr_here(&mut self, id: ExprId, expected: Option<&Place>) -> Value {
        let program = self.program;
        let span = program[id].span;
        let found = match &program[id].kind {
            _ if self.modes.cells.access(program, id).is_some() => self.cell_access(id),
            _ if self.modes.cells.operation(program, id).is_some() => self.container_operation(id),
            ExprKind::Let { binding, body } => {
                if let Some(value) = self.cell_scope(id, expected) {
                    return value;
                }
                self.binding(binding, Some(id));
                return self.expr(*body, expected);
            }
            ExprKind::LetRec { bindings, body } => {
                self.recursive_bindings(bindings);
                return self.expr(*body, expected);
            }
            ExprKind::LetException { constructor, body } => {
                self.effect(span, "makes a new exception");
                self.constructor(*constructor);
                return self.expr(*body, expected);
            }
            ExprKind::Sequence(steps) => {
                let (last, before) = steps.split_last().expect("a sequence has a step");
                before.iter().for_each(|&step| _ = self.expr(step, None));
                return self.expr(*last, expected);
            }
            ExprKind::If { condition, then, otherwise } => {
                self.operand(*condition, GhostUse::Condition);
                let branches = vec![self.expr(*then, expected), self.expr(*otherwise, expected)];
                return self.either(branches, span);
            }
            ExprKind::Match { scrutinee, cases, handlers, exhaustive } => {
                let value = self.expr(*scrutinee, None);
                if !exhaustive {
                    self.risky(id);
                }
                let mut results = self.cases(cases, &value, expected);
                results.extend(self.handlers(handlers, expected));
                return self.either(results, span);
            }
            ExprKind::Try { body, handlers } => {
                let mut results = vec![self.expr(*body, expected)];
                results.extend(self.handlers(handlers, expected));
                return self.either(results, span);
            }

            ExprKind::Constant(_) | ExprKind::Unreachable => Value::default(),
            ExprKind::Hidden(_) => {
                let place = expected.cloned().unwrap_or_default();
                let unknown = self.modes.ledger.flaw(Flaw::Effect(span, errors::PARTIAL_VAL));
                let totality = self.if_callable(unknown, program[id].shape);
                let value = taken(totality, Place { ghost: false, ..place }, span);
                self.note(value.totality);
                return value;
            }
            ExprKind::Error => Value { inside: Interface::Lost, ..Value::default() },
            ExprKind::Var(instance) => {
                let value = self.variable(instance, span);
                self.note_total_use(id, instance.var, &value);
                value
            }
            ExprKind::Primitive { op, args, .. } => self.primitive(id, *op, args),
            ExprKind::Apply { callee, args } => self.apply(id, *callee, args),
            ExprKind::Lambda(lambda) => {
                let written = self.annotation(lambda.signature).inside;
                let expected = expected
                    .map(|place| &place.inside)
                    .filter(|inside| **inside != Interface::Lost);
                let outer = self.modes.lists.enclosing.replace(id);
                let value = self.lambda(id, lambda, 0, &written, expected);
                self.modes.lists.enclosing = outer;
                value
            }
            ExprKind::Connective { left, right, .. } => self.operands(&[*left, *right]),
            ExprKind::Same { left, right } => {
                self.same(*left, span);
                self.operands(&[*left, *right]);
                Value::default()
            }
            ExprKind::Quantified(quantified) => self.quantified(quantified, span),
            ExprKind::Tuple(parts) => self.tuple(parts, expected),
            ExprKind::Construct { constructor, args } => {
                if program[*constructor].has_mutable_field() {
                    self.effect(span, "allocates mutable data");
                }
                let inside = expected.map(|place| place.inside.clone()).unwrap_or_default();
                let places = self.interfaces.fields(*constructor, program[id].shape, &inside);
                let totality = self.stored(args.iter().copied().zip(places));
                self.modes.owners.partial_data.extend(totality.flaw.map(|_| id));
                Value { totality, ghost: None, inside }
            }
            ExprKind::Iarray(elements) | ExprKind::Array(elements) => {
                if matches!(program[id].kind, ExprKind::Array(_)) {
                    self.effect(span, "allocates an array");
                }
                let inside = expected.map(|place| place.inside.clone()).unwrap_or_default();
                let totality =
                    self.stored(elements.iter().map(|&element| (element, inside.part(0))));
                Value { totality, ghost: None, inside }
            }
            ExprKind::Field { record, constructor, index } => {
                let whole = self.operand(*record, GhostUse::Matched);
                let is_mutable = program[*constructor].fields[*index].mutable;
                let holder = self.look_inside(*constructor, is_mutable, whole.totality, span);
                let shape = program[*record].shape;
                let place = self.interfaces.field(*constructor, *index, shape, &whole.inside);
                taken(self.if_callable(holder, program[id].shape), place, span)
            }
            ExprKind::SetField { record, constructor, index, value } => {
                self.effect(span, "writes mutable data");
                let whole = self.operand(*record, GhostUse::Operand);
                let shape = program[*record].shape;
                let place = self.interfaces.field(*constructor, *index, shape, &whole.inside);
                self.expr(*value, Some(&place));
                Value::default()
            }
            ExprKind::While { .. } | ExprKind::For { .. } => self.loop_expr(id),
            ExprKind::Annotated { value, ty, modes } => {
                let place = ty.map(|ty| Place { ghost: true, ..self.annotation(ty) });
                let found = self.expr(*value, place.as_ref());
                let place = Place { total: modes.total, ghost: true, inside: found.inside.clone() };
                let found = self.flow(found, &place, span);
                Value { ghost: found.ghost.or(modes.ghost.then_some(span)), ..found }
            }
            ExprKind::Ghost(inner) => {
                let place = expected.map(|place| Place { ghost: true, ..place.clone() });
                Value { ghost: Some(span), ..self.erased(*inner, Cause::Ghost, place.as_ref()) }
            }
            ExprKind::Prove(predicate) | ExprKind::Unfold(predicate) => {
                self.erased(*predicate, Cause::Predicate, None);
                Value::default()
            }
            ExprKind::Assert(condition) => {
                match program[*condition].kind {
                    ExprKind::Constant(Constant::Bool(false)) => self.risky(id),
                    _ => self.effect(span, "runs an `assert`"),
                };
                self.operands(&[*condition])
            }
            ExprKind::Assume { value, ty } => {
                self.effect(span, "runs an `assume_`");
                let place = self.interfaces.place(*ty);
                let found = self.expr(*value, Some(&place));
                self.runnable(*ty, program[id].shape, span);
                found
            }
        };
        match expected {
            Some(place) => {
                self.modes.erasure.note_flow(id, &found.inside, &place.inside);
                self.flow(found, place, span)
            }
            None => found,
        }
    }

    /// Data with no function in it, outside its total fields, is total however it was computed.
    pub fn if_callable(&mut self, totality: Totality, shape: ShapeId) -> Totality {
        let matters = totality != Totality::default() && self.interfaces.may_hold_partial(shape);
        if matters { totality } else { Totality::default() }
    }

    pub fn operand(&mut self, expr: ExprId, how: GhostUse) -> Value {
        let value = self.expr(expr, None);
        self.read(&value, self.program[expr].span, how);
        Value { ghost: None, ..value }
    }

    /// Operands go to generic code, which knows only the default modes.
    pub fn operands(&mut self, operands: &[ExprId]) -> Value {
        let mut totality = Totality::default();
        for &operand in operands {
            let value = self.operand(operand, GhostUse::Operand);
            self.modes.erasure.note_flow(operand, &value.inside, &Interface::Plain);
            let value = self.flow(value, &Place::default(), self.program[operand].span);
            totality = self.modes.ledger.join(totality, value.totality);
        }
        Value { totality, ..Value::default() }
    }

    fn stored(&mut self, parts: impl Iterator<Item = (ExprId, Place)>) -> Totality {
        parts.fold(Totality::default(), |totality, (part, place)| {
            let value = self.expr(part, Some(&place));
            self.modes.ledger.join(totality, value.totality)
        })
    }

    fn tuple(&mut self, parts: &[ExprId], expected: Option<&Place>) -> Value {
        if let Some(Place { inside, .. }) = expected {
            let places = parts.iter().enumerate().map(|(index, &part)| (part, inside.part(index)));
            return Value { totality: self.stored(places), ghost: None, inside: inside.clone() };
        }
        let mut totality = Totality::default();
        let inside = Interface::parts(parts.iter().map(|&part| {
            let value = self.operand(part, GhostUse::RealPlace);
            totality = self.modes.ledger.join(totality, value.totality);
            (Variance::Covariant, Place { inside: value.inside, ..Place::default() })
        }));
        Value { totality, ghost: None, inside }
    }

    fn cases(&mut self, cases: &[Case], scrutinee: &Value, expected: Option<&Place>) -> Vec<Value> {
        let case = |case: &Case| {
            self.pattern(case.pattern, scrutinee.clone());
            case.guard.iter().for_each(|&guard| _ = self.operand(guard, GhostUse::Condition));
            self.expr(case.body, expected)
        };
        cases.iter().map(case).collect()
    }

    fn handlers(&mut self, handlers: &[Case], expected: Option<&Place>) -> Vec<Value> {
        if let Some(first) = handlers.first() {
            self.effect(self.program[first.pattern].span, "catches an exception");
        }
        self.cases(handlers, &Value::default(), expected)
    }

    fn variable(&mut self, instance: &Instance, span: Span) -> Value {
        let (program, var) = (self.program, instance.var);
        let raises = self.modes.is_guarded(program, var);
        let mut value = self.mention(instance, span);
        if raises {
            let flaw = self.modes.ledger.flaws.alloc(Flaw::Effect(program[var].span, "can raise"));
            value.totality = self.modes.ledger.flaw(Flaw::Use(span, var, flaw));
        }
        self.note(value.totality);
        value
    }

    fn mention(&mut self, instance: &Instance, span: Span) -> Value {
        let (program, var) = (self.program, instance.var);
        let mut value = self.vars.get(&var).cloned().unwrap_or_default();
        let Totality { flaw, parameter, risk } = value.totality;
        let ledger = &mut self.modes.ledger;
        let through = |risk| match ledger.risks[risk] {
            Risk::Recursive(_, own) if own == var && !ledger.recursive.contains_key(&var) => {
                Risk::Recursive(span, var)
            }
            _ if program[var].definition.is_some() => Risk::Global(span, var),
            _ => Risk::Local(span, var, risk),
        };
        let risk = risk.map(through);
        value.totality = Totality {
            flaw: flaw.map(|flaw| ledger.flaws.alloc(Flaw::Use(span, var, flaw))),
            parameter: parameter.map(|used| ParameterUse { span, ..used }),
            risk: risk.map(|risk| ledger.risks.alloc(risk)),
        };
        if self.region != Region::Ghost && self.may_call_its_type_arguments(instance, &value) {
            self.errors.push(errors::function_instance(program, var, span));
        }
        value
    }

    /// Generic code takes every value of a type variable to be total. That is harmless unless the
    /// variable stands for a function and the code is also given a total function to call it with.
    fn may_call_its_type_arguments(&mut self, instance: &Instance, value: &Value) -> bool {
        let program = self.program;
        instance.shapes.iter().any(|&shape| program.contents(shape).callable)
            && (Place { inside: value.inside.clone(), ..Place::default() }.has_total()
                || self.interfaces.has_total_field(program[instance.var].shape))
    }

    fn primitive(&mut self, id: ExprId, op: Primitive, args: &[ExprId]) -> Value {
        let program = self.program;
        let span = program[id].span;
        let operands = match op {
            // Their externals say which arguments are ghost.
            Primitive::Heap(_) | Primitive::Pref(_) | Primitive::Thread(_) => {
                args.iter().for_each(|&arg| _ = self.expr(arg, None));
                Totality::default()
            }
            _ => self.operands(args).totality,
        };
        let done = match (op.effect(), op) {
            (Effect::Partial(what), _) => self.effect(span, what),
            (Effect::Comparison, Primitive::Compare(op))
                if !has_logical_meaning(program, op, args) && !has_lost_type(program, args) =>
            {
                self.effect(span, errors::PARTIAL_COMPARISON)
            }
            (Effect::Guarded, _) if !is_plainly_safe(program, op, args) => {
                self.risky(id);
                Totality::default()
            }
            (Effect::Total | Effect::Comparison | Effect::Guarded, _) => Totality::default(),
        };
        let totality = self.modes.ledger.join(done, operands);
        Value { totality: self.if_callable(totality, program[id].shape), ..Value::default() }
    }

    fn apply(&mut self, id: ExprId, callee: ExprId, args: &[ExprId]) -> Value {
        let program = self.program;
        let mut function = match (&program[callee].kind, program.guarded_callee(callee, args.len()))
        {
            (ExprKind::Var(instance), Some(_)) if self.modes.is_guarded(program, instance.var) => {
                // The library proves it total inside its domain, so only the domain is at risk.
                let value = self.mention(instance, program[callee].span);
                Value { totality: self.risky(id), ..value }
            }
            _ => self.expr(callee, None),
        };
        let mut call = function.totality;
        for &arg in args {
            self.read(&function, program[callee].span, GhostUse::Called);
            let (parameter, result) = function.inside.split();
            self.modes.erasure.unread.extend(parameter.ghost.then_some(arg));
            let given = self.expr(arg, Some(&parameter)).totality;
            call = self.modes.ledger.join(call, given);
            let holder = self.modes.ledger.join(function.totality, given);
            function = taken(holder, result, program[id].span);
        }
        self.modes.calls.insert(id, call);
        Value { totality: self.if_callable(function.totality, program[id].shape), ..function }
    }

    /// The function that is left once `index` parameters are given.
    fn lambda(
        &mut self,
        id: ExprId,
        lambda: &Lambda,
        index: usize,
        written: &Interface,
        expected: Option<&Interface>,
    ) -> Value {
        let program = self.program;
        let (arrows, result) = program.signature(lambda);
        let (var, arrow) = (lambda.parameters[index], arrows[index]);
        let (mut parameter, rest) = written.split();
        let (given, wanted) = expected.map(Interface::split).unzip();
        if let Some(given) = given {
            parameter.total |= given.total;
            parameter.ghost |= given.ghost;
            if matches!(program[arrow.parameter], Type::Inferred(_)) {
                parameter.inside = given.inside;
            }
        }

        self.modes.erasure.parameters.extend(parameter.ghost.then_some(var));
        let level = self.parameters.len();
        self.parameters.push(self.in_total_function);
        let used = ParameterUse { level, var, span: program[var].span };
        let holder = Totality { parameter: Some(used), ..Totality::default() };
        let holder = self.if_callable(holder, program[var].shape);
        let argument = taken(holder, parameter.clone(), program[var].span);
        self.note_list(Holder::Var(var), program[var].shape, &argument);
        self.vars.insert(var, argument);

        let risk = self.risk_of_bound(id);
        let outer = std::mem::replace(&mut self.effects, risk);
        let body = if index + 1 < arrows.len() {
            let wanted_inside = wanted.as_ref().map(|place| &place.inside);
            let inner = deep(|| self.lambda(id, lambda, index + 1, &rest.inside, wanted_inside));
            let total = wanted.is_some_and(|place| place.total);
            let place = Place { total, ghost: false, inside: inner.inside.clone() };
            self.flow(inner, &place, program[id].span);
            place
        } else {
            let annotated = !matches!(program[result], Type::Inferred(_));
            let place = self.result(id, lambda.body, rest, annotated, wanted);
            self.modes.erasure.unread.extend(place.ghost.then_some(lambda.body));
            place
        };
        let mut totality = std::mem::replace(&mut self.effects, outer);
        totality.parameter = totality.parameter.filter(|used| used.level < level);
        self.parameters.pop();
        self.note(totality);
        Value { totality, ghost: None, inside: Interface::arrow(parameter, body) }
    }

    /// The place of a function's result. It is inferred to be ghost if nothing says otherwise, or
    /// if it is `()`.
    fn result(
        &mut self,
        lambda: ExprId,
        body: ExprId,
        written: Place,
        annotated: bool,
        wanted: Option<Place>,
    ) -> Place {
        // In a copy, a type that was inferred may be spelled out.
        let is_free = wanted.is_none() && (!annotated || self.in_copy || self.returns_unit(lambda));
        let mut place = written;
        if let Some(wanted) = &wanted {
            place.total |= wanted.total;
            place.ghost |= wanted.ghost;
        }
        let inside =
            if annotated { Some(place.inside.clone()) } else { wanted.map(|wanted| wanted.inside) };
        let value = match inside {
            Some(inside) => {
                self.expr(body, Some(&Place { ghost: place.ghost || is_free, inside, ..place }))
            }
            None => {
                let value = self.expr(body, None);
                let place = Place { ghost: true, inside: value.inside.clone(), ..place };
                self.flow(value, &place, self.program[body].span)
            }
        };
        let inferred_ghost = value.ghost.is_some() && self.region != Region::Ghost;
        Place { total: place.total, ghost: place.ghost || inferred_ghost, inside: value.inside }
    }
}
