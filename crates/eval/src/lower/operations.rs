//! Lowering calls, primitives, constructors and writes, each with the checks that surround it.

use refrain_diagnostics::Span;
use refrain_ir::{ConstructorId, DefId, ExprId, IntOp, OpaqueOp, Primitive, RaiseOp, Type, VarId};

use super::Lowering;
use super::raises::pass_on;
use crate::blame::Fault;
use crate::runtime::located_exception;
use crate::term::{MonitorOp, Name, Node, Operation, Term};
use crate::value::{Kind, Value};

/// Names and what they are bound to, in the order of evaluation.
type Bindings = Vec<(Name, Term)>;

fn terms(names: &[Name]) -> Vec<Term> {
    names.iter().copied().map(Term::from).collect()
}

impl Lowering<'_> {
    /// Evaluates operands into names, so that checks can come between them and their use.
    fn named(&mut self, args: &[ExprId]) -> (Vec<Name>, Bindings) {
        let names: Vec<_> = args.iter().map(|_| self.temporary()).collect();
        let bindings = names.iter().copied().zip(self.exprs(args)).rev().collect();
        (names, bindings)
    }

    pub(super) fn fail(&mut self, fault: Fault, span: Span, value: Term) -> Term {
        Term::monitor(MonitorOp::Fail(None), [self.blame(fault, span), value])
    }

    /// Raises `Match_failure` or `Assert_failure`, unless the node must not fail.
    pub(super) fn raise_at(&mut self, id: Option<ExprId>, span: Span, name: ConstructorId) -> Term {
        let exception = Term::constant(located_exception(self.sources, name, span));
        if id.is_some_and(|id| self.is_obligation(id)) {
            return self.fail(Fault::Raised, span, exception);
        }
        self.at(span, Term::primitive(Primitive::Raise(RaiseOp::Raise), [exception]))
    }

    pub(super) fn application(&mut self, id: ExprId, callee: ExprId, args: &[ExprId]) -> Term {
        if !self.is_monitored() {
            return self.expr(callee).apply(self.exprs(args));
        }
        let program = self.program;
        let var = program.variable(callee);
        let (names, bindings) = self.named(args);
        let blamed = (args.iter().zip(&names)).flat_map(|(&arg, &name)| {
            [self.blame(Fault::Argument(var), program[arg].span), name.into()]
        });
        let blamed: Vec<_> = blamed.collect();
        let mut call = self.expr(callee).apply(blamed);
        let exception = self.temporary();
        if self.is_obligation(id) {
            let violation = self.fail(Fault::Raised, program[id].span, exception.into());
            if !args.iter().any(|&arg| program.contents(program[arg].shape).callable) {
                call = call.or_catch(exception, violation);
            } else if let Some(is_rejected) =
                var.and_then(|var| self.rejects(var, &names, exception))
            {
                // An exception on an argument that the function accepts is its callback's.
                call = call.or_catch(exception, is_rejected.choose(violation, pass_on(exception)));
            }
        }
        Term::bind_all(bindings, self.at(program[id].span, self.after_a_step(call)))
    }

    /// Whether a library function says that it may raise this exception on these arguments.
    fn rejects(&mut self, function: VarId, args: &[Name], exception: Name) -> Option<Term> {
        let program = self.program;
        let binding = program.top_level_binding(function)?;
        let parameters = program.claim_parameters(binding);
        let args = terms(args.get(..parameters.len())?);
        let condition = self.allows(binding.raises.as_ref()?, exception);
        Some(Term::bind_all(parameters.into_iter().map(Name::Var).zip(args).collect(), condition))
    }

    pub(super) fn primitive(
        &mut self,
        id: ExprId,
        op: Primitive,
        external: VarId,
        args: &[ExprId],
    ) -> Term {
        if !self.is_monitored() {
            let operands = self.exprs(args);
            return match op {
                Primitive::Pref(op) => self.on_cells(id, op, operands),
                _ => Term::primitive(op, operands),
            };
        }
        let (program, span) = (self.program, self.program[id].span);
        let (names, mut bindings) = self.named(args);
        let mut contract = program[external].declared;
        for (&arg, &name) in args.iter().zip(&names) {
            let Some(Type::Arrow(arrow)) = contract.take().map(|ty| &program[ty]) else { break };
            if let Some(check) = self.demand(arrow.parameter) {
                let blame = self.blame(Fault::Argument(Some(external)), program[arg].span);
                bindings.push((name, check.on(blame, name.into())));
            }
            bindings.extend(arrow.binder.map(|binder| (Name::Var(binder), name.into())));
            contract = Some(arrow.result);
        }
        let result = self.watched_primitive(id, op, &names, args);
        let mut result = self.after_its_work(op, args, &names, result);
        if let Some(check) = self.race_check(op, &names, span) {
            result = Term::sequence([check], result);
        }
        if self.is_obligation(id) {
            let exception = self.temporary();
            result = result.or_catch(exception, self.fail(Fault::Raised, span, exception.into()));
        }
        if let Some(check) = contract.and_then(|ty| self.demand(ty)) {
            result = check.on(self.blame(Fault::Result, program[external].span), result);
        }
        self.at(span, Term::bind_all(bindings, result))
    }

    /// A primitive on named arguments. One that writes first asks the watcher of its target.
    fn watched_primitive(
        &mut self,
        id: ExprId,
        op: Primitive,
        names: &[Name],
        args: &[ExprId],
    ) -> Term {
        let mut operands = terms(names);
        match op {
            Primitive::Opaque(OpaqueOp::Write | OpaqueOp::ArraySet) => {
                let last = args.len() - 1;
                let span = self.program[args[last]].span;
                operands[last] = self.watched(names[0], 0, names[last].into(), span);
            }
            Primitive::Pref(op) => {
                let operation = self.on_cells(id, op, operands);
                return self.if_live(id, op, names, operation);
            }
            Primitive::Slice(on_handle) => {
                let span = self.program[id].span;
                return self.if_usable(on_handle, names, span, Term::primitive(op, operands));
            }
            Primitive::Opaque(step @ (OpaqueOp::Incr | OpaqueOp::Decr)) => {
                let by = Term::constant(Value::Int(1));
                let op = if step == OpaqueOp::Incr { IntOp::Add } else { IntOp::Sub };
                let next = Term::primitive(Primitive::Int(op), [Term::from(names[0]).field(0), by]);
                let next = self.watched(names[0], 0, next, self.program[id].span);
                return Term::operate(Operation::SetField(0), [names[0].into(), next]);
            }
            _ => {}
        }
        Term::primitive(op, operands)
    }

    /// Checks a value against the type that a mutable block remembers for this field.
    fn watched(&mut self, block: Name, index: usize, value: Term, span: Span) -> Term {
        let unwatched = self.accept_all();
        let watcher = Term::monitor(MonitorOp::Watcher(index as u32), [block.into(), unwatched]);
        watcher.apply([self.blame(Fault::Field, span), value])
    }

    pub(super) fn set_field(
        &mut self,
        record: ExprId,
        constructor: ConstructorId,
        index: usize,
        value: ExprId,
    ) -> Term {
        let set = Operation::SetField(index as u32);
        if !self.is_monitored() {
            return Term::operate(set, self.exprs(&[record, value]));
        }
        let (fields, span) = (&self.program[constructor].fields, self.program[value].span);
        let (names, mut bindings) = self.named(&[record, value]);
        let (record, mut value) = (names[0], Term::from(names[1]));
        if let Some(check) = self.demand(fields[index].ty) {
            for (position, earlier) in fields[..index].iter().enumerate() {
                let read = |binder| (Name::Var(binder), Term::from(record).field(position));
                bindings.extend(earlier.binder.map(read));
            }
            value = check.on(self.blame(Fault::Field, span), value);
        }
        let mut value = self.watched(record, index, value, span);
        if let Some(check) = self.field_race_check(record, index, true, span) {
            value = Term::sequence([check], value);
        }
        self.at(span, Term::bind_all(bindings, Term::operate(set, [record.into(), value])))
    }

    pub(super) fn construct(&mut self, constructor: ConstructorId, args: &[ExprId]) -> Term {
        let program = self.program;
        let names: Vec<_> = args.iter().map(|_| self.temporary()).collect();
        let blame = |index: usize| (Fault::Field, program[args[index]].span);
        let checks = self.field_checks(constructor, &names, blame);
        let mut values = self.exprs(args);
        if !self.keeps_ghosts {
            let is_ghost = |index: usize| program[constructor].fields[index].modes.ghost;
            let erase = |(index, value)| {
                if is_ghost(index) { Term::sequence([value], Term::unit()) } else { value }
            };
            values = values.into_iter().enumerate().map(erase).collect();
        }
        let Some(checks) = checks else { return self.make(constructor, values) };
        let bindings = names.iter().copied().zip(values).rev().chain(checks).collect();
        Term::bind_all(bindings, self.make(constructor, terms(&names)))
    }

    /// The function that builds an input from its fields, if they need checking.
    pub fn input_constructor(&mut self, constructor: ConstructorId, under: DefId) -> Option<Term> {
        let declared = &self.program[constructor];
        self.current = declared.definition.unwrap_or(under);
        let names: Vec<_> = declared.fields.iter().map(|_| self.temporary()).collect();
        let checks = self.field_checks(constructor, &names, |_| (Fault::Input, declared.span))?;
        let made = self.make(constructor, terms(&names));
        Some(Term::lambda(names, Term::bind_all(checks, made)))
    }

    fn make(&self, constructor: ConstructorId, mut fields: Vec<Term>) -> Term {
        let constructor = self.program.representation(constructor);
        if self.local_exceptions.contains(&constructor) {
            fields.push(Name::Stamp(constructor).into());
        }
        Node::Make(Kind::Data(constructor), fields).into()
    }

    /// Rebinds the name of each field to its checked value, in the scope of the earlier fields.
    fn field_checks(
        &mut self,
        constructor: ConstructorId,
        names: &[Name],
        blame: impl Fn(usize) -> (Fault, Span),
    ) -> Option<Bindings> {
        if !self.is_monitored() || self.expanding.contains(&constructor) {
            return None;
        }
        self.expanding.push(constructor);
        let (mut bindings, mut is_checked) = (Vec::new(), false);
        for (index, (field, &name)) in
            self.program[constructor].fields.iter().zip(names).enumerate()
        {
            if let Some(check) = self.demand(field.ty) {
                let (fault, span) = blame(index);
                let checked = check.on(self.blame(fault, span), name.into());
                bindings.push((name, self.at(span, checked)));
                is_checked = true;
            }
            bindings.extend(field.binder.map(|binder| (Name::Var(binder), name.into())));
        }
        self.expanding.pop();
        is_checked.then_some(bindings)
    }
}
