//! Finding the values and constructors of a program again, after an edit has renumbered them.

use std::hash::Hash;
use std::sync::Arc;

use refrain_diagnostics::{Span, deep};
use refrain_driver::Analysis;
use refrain_eval::{Call, Gives, Maker, Pick, Sample};
use refrain_ir::{ConstructorId, VarId};
use rustc_hash::FxHashMap;

/// Its file or its type, its name, and whether it is a copy.
type Label<'a> = (&'a str, &'a str, bool);

pub struct Counterparts<'a> {
    after: &'a Analysis,
    vars: FxHashMap<VarId, VarId>,
    constructors: FxHashMap<ConstructorId, ConstructorId>,
}

impl<'a> Counterparts<'a> {
    pub fn new(before: &Analysis, after: &'a Analysis) -> Self {
        let vars = paired(vars(before), vars(after));
        Counterparts {
            after,
            vars,
            constructors: paired(constructors(before), constructors(after)),
        }
    }

    pub fn var(&self, var: VarId) -> Option<VarId> {
        self.vars.get(&var).copied()
    }

    pub fn call(&self, function: VarId, args: &[Sample]) -> Option<Call> {
        let function = self.var(function)?;
        let definition = self.after.program[function].definition?;
        Some(Call { definition, function: Some(function), args: self.each(args)?, probe: None })
    }

    fn each(&self, samples: &[Sample]) -> Option<Vec<Sample>> {
        samples.iter().map(|it| self.sample(it)).collect()
    }

    pub fn sample(&self, sample: &Sample) -> Option<Sample> {
        deep(|| {
            Some(match sample {
                Sample::Constant(_) | Sample::Hidden(_) => sample.clone(),
                Sample::Tuple(parts) => Sample::Tuple(self.each(parts)?),
                Sample::Iarray(parts) => Sample::Iarray(self.each(parts)?),
                Sample::Array(parts) => Sample::Array(self.each(parts)?),
                Sample::Construct(id, parts) => {
                    Sample::Construct(*self.constructors.get(id)?, self.each(parts)?)
                }
                Sample::Call(maker, args) => {
                    Sample::Call(Arc::new(self.maker(maker)?), self.each(args)?)
                }
                Sample::Table { cases, otherwise } => {
                    let case = |(from, to): &_| Some((self.sample(from)?, self.sample(to)?));
                    let otherwise = match otherwise {
                        Some(it) => Some(Box::new(self.sample(it)?)),
                        None => None,
                    };
                    Sample::Table {
                        cases: cases.iter().map(case).collect::<Option<_>>()?,
                        otherwise,
                    }
                }
            })
        })
    }

    fn maker(&self, maker: &Maker) -> Option<Maker> {
        let mut maker = Maker { function: self.var(maker.function)?, gives: maker.gives.clone() };
        if let Gives::Result(picks) = &mut maker.gives {
            for pick in picks {
                if let Pick::Field { constructor, .. } = pick {
                    *constructor = *self.constructors.get(constructor)?;
                }
            }
        }
        Some(maker)
    }
}

fn file_name(analysis: &Analysis, span: Span) -> &str {
    &analysis.sources[span.file].name
}

fn vars(analysis: &Analysis) -> impl Iterator<Item = (Label<'_>, VarId)> {
    let program = &analysis.program;
    program.definitions().flat_map(move |(id, definition)| {
        let (file, is_copy) = (file_name(analysis, definition.span), definition.original.is_some());
        program.defined_vars(id).map(move |var| ((file, program[var].name.as_str(), is_copy), var))
    })
}

fn constructors(analysis: &Analysis) -> impl Iterator<Item = (Label<'_>, ConstructorId)> {
    let program = &analysis.program;
    program.arenas.constructors.iter().map(move |(id, it)| {
        ((program[it.owner].name.as_str(), it.name.as_str(), it.behind.is_some()), id)
    })
}

/// Matches those with equal labels, in order.
fn paired<'a, Id: Eq + Hash>(
    before: impl Iterator<Item = (Label<'a>, Id)>,
    after: impl Iterator<Item = (Label<'a>, Id)>,
) -> FxHashMap<Id, Id> {
    let mut waiting = FxHashMap::<_, std::collections::VecDeque<_>>::default();
    after.for_each(|(label, id)| waiting.entry(label).or_default().push_back(id));
    before.filter_map(|(label, id)| Some((id, waiting.get_mut(&label)?.pop_front()?))).collect()
}
