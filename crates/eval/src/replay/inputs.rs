//! Building the inputs of a run, as a program would have to.

use std::rc::Rc;

use refrain_diagnostics::deep;
use refrain_ir::{DefId, Node, Program, Type, TypeId, VarId};

use super::Run;
use crate::blame::Failure;
use crate::value::{Fields, Kind, Step, Stop, Value};
use crate::{Gives, Maker, Pick, Sample};

impl Run<'_> {
    /// Builds the argument at `first`, if any, and then the rest from right to left.
    pub(super) fn arguments(
        &mut self,
        function: VarId,
        samples: &[Sample],
        first: Option<usize>,
    ) -> Step<Vec<Value>> {
        let program = self.replayer.program;
        let takes = |ty: Option<TypeId>| ty.map(|ty| takes_partial(program, ty));
        let arrows = std::iter::successors(takes(program[function].declared), |it| takes(it.1));
        let may_raise: Vec<bool> = arrows.map(|(may_raise, _)| may_raise).collect();
        let others = (0..samples.len()).rev().filter(|&at| Some(at) != first);
        let mut values = vec![Value::Unit; samples.len()];
        for at in first.into_iter().chain(others) {
            values[at] = deep(|| self.input(&samples[at], may_raise.get(at) == Some(&true)))?;
        }
        Ok(values)
    }

    fn input(&mut self, sample: &Sample, may_raise: bool) -> Step {
        let may_raise = may_raise && matches!(sample, Sample::Table { .. });
        let mut parts = || {
            let each = sample.parts().into_iter().rev();
            let mut parts: Fields =
                each.map(|part| deep(|| self.input(part, may_raise))).collect::<Step<_>>()?;
            parts.reverse();
            Step::Ok(parts)
        };
        Ok(match sample {
            Sample::Constant(constant) => Value::from_constant(constant),
            Sample::Tuple(_) => Value::new(Kind::Tuple, parts()?),
            Sample::Iarray(_) => Value::new(Kind::Iarray, parts()?),
            Sample::Array(_) => Value::new(Kind::Array, parts()?),
            Sample::Construct(constructor, _) => {
                let (fields, program) = (parts()?, self.replayer.program);
                match &self.replayer.field_checkers[constructor] {
                    // Only its own module may build it, and that may never give this value.
                    _ if program.private.contains(&program[*constructor].owner) => {
                        return Err(self.discard());
                    }
                    Some(checker) => self.machine.apply(checker.clone(), fields.into_vec())?,
                    None => Value::data(program.representation(*constructor), fields),
                }
            }
            Sample::Table { .. } => {
                let table = Value::new(Kind::Table { may_raise }, parts()?);
                self.tables.insert(sample, table.block()?.clone());
                let closure = [self.replayer.lookup.clone(), table];
                Value::new(Kind::Partial, closure.into_iter().collect())
            }
            // Whatever goes wrong in there is no fault of the code under test.
            Sample::Call(maker, args) => self.made(maker, args).map_err(|_| self.discard())?,
            Sample::Hidden(_) => return Err(Stop::Stuck),
        })
    }

    fn discard(&self) -> Stop {
        self.replayer.lowering.blames.get(&self.plan.input_blame).map_or(Stop::Stuck, |blame| {
            Stop::Failed(Box::new(Failure {
                blame,
                value: Value::Unit,
                conjunct: None,
                origin: None,
            }))
        })
    }

    fn made(&mut self, maker: &Maker, samples: &[Sample]) -> Step {
        let (program, function) = (self.replayer.program, maker.function);
        self.start_once(program[function].definition.ok_or(Stop::Stuck)?)?;
        let mutated = if let Gives::Argument(at) = maker.gives { Some(at) } else { None };
        let args = self.arguments(function, samples, mutated)?;
        self.note_elements(maker, samples, &args)?;
        let result = self.apply(function, self.machine.global(function)?, &args)?;
        self.machine.runtime.monitor.wraps.clear();
        let inside = |whole: Value, pick: &Pick| match *pick {
            Pick::Field { constructor, .. }
                if whole.block()?.kind != Kind::Data(program.representation(constructor)) =>
            {
                Err(Stop::Stuck)
            }
            Pick::Field { index, .. } | Pick::Part { index, .. } => whole.field(index),
        };
        match &maker.gives {
            Gives::Argument(at) => Ok(args[*at].clone()),
            Gives::Result(picks) => picks.iter().try_fold(result, inside),
        }
    }

    /// Runs a definition and all that it needs, but none that has run.
    fn start_once(&mut self, definition: DefId) -> Step<()> {
        let (replayer, plan) = (self.replayer, self.plan);
        if self.started.is_empty() {
            self.started.extend(plan.dependencies.iter().map(|it| it.0).chain([plan.definition]));
        }
        if !self.started.contains(&definition) {
            let needed = replayer.plans[&definition].dependencies.iter().map(|it| it.0);
            for id in needed.chain([definition]) {
                if self.started.insert(id) {
                    self.machine.start(&replayer.initialisers[&id])?;
                }
            }
        }
        Ok(())
    }

    /// No checker can look inside an abstract type, so it checks what was put in.
    fn note_elements(&mut self, maker: &Maker, samples: &[Sample], args: &[Value]) -> Step<()> {
        let (decl, elements) = maker.elements(self.replayer.program).ok_or(Stop::Stuck)?;
        let known = self.machine.runtime.monitor.elements.entry(decl).or_insert(Some(Vec::new()));
        // A function is checked by a wrapper, which could not take its place in there.
        match (known.as_mut(), elements) {
            (Some(known), Some(new)) if !new.iter().any(|it| has_table(&samples[it.argument])) => {
                known.extend(new.iter().map(|it| (it.parameter, args[it.argument].clone())));
            }
            _ => *known = None,
        }
        Ok(())
    }

    /// An input with each of its tables cut down to the calls that it has answered.
    pub(super) fn exercised(&self, sample: &Sample) -> Sample {
        let cut = |part| deep(|| self.exercised(part));
        let each = |parts: &[Sample]| parts.iter().map(|it| deep(|| self.exercised(it))).collect();
        match sample {
            Sample::Constant(_) | Sample::Hidden(_) | Sample::Call(..) => sample.clone(),
            Sample::Tuple(parts) => Sample::Tuple(each(parts)),
            Sample::Construct(constructor, parts) => Sample::Construct(*constructor, each(parts)),
            Sample::Iarray(parts) => Sample::Iarray(each(parts)),
            Sample::Array(parts) => Sample::Array(each(parts)),
            Sample::Table { cases, otherwise } => {
                let table = self.tables.get(&std::ptr::from_ref(sample)).map(Rc::as_ptr);
                let lookups = self.machine.runtime.monitor.lookups.iter();
                let mut answered: Vec<(Sample, Sample)> = Vec::new();
                for lookup in lookups.filter(|lookup| Some(lookup.table) == table) {
                    let case = cases.get(lookup.case);
                    let given = || Sample::of(self.replayer.program, &lookup.argument);
                    let argument = case.map_or_else(given, |(argument, _)| argument.clone());
                    if answered.iter().all(|(earlier, _)| *earlier != argument) {
                        let answer = case.map(|(_, answer)| answer).or(otherwise.as_deref());
                        answered.extend(answer.map(|answer| (argument, cut(answer))));
                    }
                }
                Sample::Table { cases: answered, otherwise: None }
            }
        }
    }
}

fn has_table(sample: &Sample) -> bool {
    matches!(sample, Sample::Table { .. })
        || sample.parts().into_iter().any(|part| deep(|| has_table(part)))
}

/// Whether a function of this type surely accepts a function that raises, and its result type.
fn takes_partial(program: &Program, ty: TypeId) -> (bool, Option<TypeId>) {
    let Type::Arrow(arrow) = &program[ty] else { return (false, None) };
    let is_mentioned = |binder| program.mentions(Node::Type(arrow.result)).vars.contains(&binder);
    let is_plain = match &program[arrow.parameter] {
        Type::Arrow(_) | Type::Inferred(_) => {
            program.descendants(Node::Type(arrow.parameter)).all(|node| {
                !matches!(node, Node::Type(inner)
                    if matches!(&program[inner], Type::Arrow(inner) if inner.result_modes.total))
            })
        }
        _ => false,
    };
    let modes = arrow.parameter_modes;
    let accepts =
        is_plain && !modes.total && !modes.ghost && !arrow.binder.is_some_and(is_mentioned);
    (accepts, Some(arrow.result))
}
