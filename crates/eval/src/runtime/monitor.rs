//! What monitored code remembers as it runs.

use std::rc::Rc;

use refrain_ir::{DeclId, ExprId, VarId};
use rustc_hash::FxHashMap;

use super::loans::Loans;
use super::races::Races;
use super::{Args, Runtime, located_exception};
use crate::Wrap;
use crate::blame::{Blame, Failure, Fault, Place};
use crate::term::MonitorOp;
use crate::trace::Recorder;
use crate::value::{Block, Kind, Step, Stop, Value};

/// How many wraparounds a report lists.
const WRAP_LIMIT: usize = 4;
/// How many calls of tables are remembered.
const LOOKUP_LIMIT: usize = 1000;
const SWEEP_INTERVAL: usize = 4096;
/// A function that a live loop hands on would otherwise gain a wrapper at each turn.
const MOST_LAYERS: usize = 16;

/// A call that a table answered.
pub struct Lookup {
    pub table: *const Block,
    pub argument: Value,
    /// The position of the case, or the number of cases for the default.
    pub case: usize,
}

/// A table that is keyed by address also holds the block, so that no address is used again.
#[derive(Default)]
pub struct Monitor {
    /// The blame of the branch that last gave a value.
    noted: Value,
    /// The value that each wrapper, or copy with wrappers in it, stands for, and in how many layers.
    originals: FxHashMap<*const Block, (Rc<Block>, Value, usize)>,
    /// How many entries of it and of `watchers` were left by the last sweep.
    survivors: usize,
    /// Whether monitored code is running for real.
    pub is_live: bool,
    /// The checker of writes to each field. Mutable types are invariant, so the first will do.
    watchers: FxHashMap<(*const Block, u32), (Rc<Block>, Value)>,
    /// The local function to stop at.
    pub probe: Option<VarId>,
    new_wrap: Option<(&'static str, i64)>,
    /// While there is a doubt, the run may have gone wrong, so no failure counts.
    doubts: i64,
    /// Numbers at which some quantifier is likely to fail.
    pub witnesses: Vec<Value>,
    pub loans: Loans,
    pub cells: super::heaps::Cells,
    pub races: Races,
    /// Whether a predicate is running, to which a resource is only a snapshot.
    in_predicate: bool,
    /// What `[@@cost]` has counted in the running thread.
    pub charged: num_bigint::BigInt,
    pub recorder: Recorder,
    pub wraps: Vec<Wrap>,
    pub lookups: Vec<Lookup>,
    /// For each abstract type: the elements that inputs were given, by parameter, if all are known.
    pub elements: FxHashMap<DeclId, Option<Vec<(usize, Value)>>>,
    /// The exception of the last `assume_` that failed, and why it did.
    pub assumption: Option<(Value, Failure)>,
    /// The places that the last exception has come through, innermost first.
    pub trail: Vec<Place>,
}

impl Monitor {
    pub(super) fn original<'v>(&'v self, value: &'v Value) -> &'v Value {
        let Value::Block(block) = value else { return value };
        self.originals.get(&Rc::as_ptr(block)).map_or(value, |(_, original, _)| original)
    }

    /// Forgets the blocks that nothing else holds, once there may be many.
    fn sweep(&mut self) {
        if self.originals.len() + self.watchers.len() > SWEEP_INTERVAL + 2 * self.survivors {
            self.originals.retain(|_, (block, ..)| Rc::strong_count(block) > 1);
            self.watchers.retain(|_, (block, _)| Rc::strong_count(block) > 1);
            self.survivors = self.originals.len() + self.watchers.len();
        }
    }

    pub(super) fn doubt(&mut self) {
        self.doubts += 1;
    }

    pub(super) fn wrapped(&mut self, operation: &'static str, result: i64) {
        self.new_wrap = Some((operation, result));
    }

    #[inline]
    pub fn has_new_wrap(&self) -> bool {
        self.new_wrap.is_some()
    }

    pub fn place_wrap(&mut self, place: Option<Place>) {
        let Some(((operation, result), place)) = self.new_wrap.take().zip(place) else { return };
        self.wraps.retain(|earlier| earlier.site != place.span);
        self.wraps.push(Wrap { site: place.span, operation, result });
        if self.wraps.len() > WRAP_LIMIT {
            self.wraps.remove(0);
        }
    }
}

impl Runtime<'_> {
    pub(super) fn monitoring(&mut self, op: MonitorOp, [a, b, c, _]: Args) -> Step {
        match op {
            MonitorOp::AtHand(quantifier, binder) => self.at_hand(quantifier, binder, a),
            MonitorOp::Doubt => {
                self.monitor.doubt();
                Ok(true.into())
            }
            MonitorOp::InPredicate => {
                Ok(std::mem::replace(&mut self.monitor.in_predicate, a.truth()?).into())
            }
            MonitorOp::IsStaleHandle => self.is_stale(a).map(Value::from),
            MonitorOp::IsRace { writes } => {
                let (block, field) = (a.block()?, b.int()? as usize);
                Ok((!self.is_in_predicate() && self.monitor.races.touch(block, field, writes))
                    .into())
            }
            MonitorOp::IsStaleToken => self.is_stale_token(a).map(Value::from),
            MonitorOp::IsFinished => self.is_finished(a).map(Value::from),
            MonitorOp::Resolve => self.resolve(a),
            MonitorOp::Activate => Ok(self.monitor.recorder.activate(a)),
            MonitorOp::Observe(subject) => {
                let original = self.monitor.original(b).clone();
                self.monitor.recorder.observe(a, subject, &original);
                Ok(b.clone())
            }
            MonitorOp::Steps => Ok(self.monitor.charged.clone().into()),
            MonitorOp::SetSteps => {
                self.monitor.charged.clone_from(a.bigint()?);
                Ok(Value::Unit)
            }
            MonitorOp::Charge | MonitorOp::ChargeLength => {
                let steps = if let MonitorOp::Charge = op { a.int()? } else { a.length()? };
                self.monitor.charged += steps.max(0);
                Ok(Value::Unit)
            }
            MonitorOp::Doubts => Ok(Value::Int(self.monitor.doubts)),
            MonitorOp::Settle => self.settle(a, b.int()?, c),
            MonitorOp::Fail(_) if self.monitor.doubts > 0 => Err(Stop::Stuck),
            MonitorOp::Fail(conjunct) => Err(self.fail(a, b, conjunct, c)?),
            MonitorOp::Note => {
                self.monitor.noted = a.clone();
                Ok(b.clone())
            }
            MonitorOp::PassOn => Err(Stop::Raise(a.clone())),
            MonitorOp::IsExhaustion => {
                let overflow = Kind::Data(self.program.builtins.stack_overflow);
                Ok((self.monitor.is_live && a.block()?.kind == overflow).into())
            }
            MonitorOp::Noted => Ok(self.monitor.noted.clone()),
            // Only the machine knows.
            MonitorOp::IsDeep => Err(Stop::Stuck),
            MonitorOp::ResultBlame => self.result_blame(a, b),
            MonitorOp::Disguise => self.disguise(a, b),
            MonitorOp::BuiltBy(constructor) => {
                Ok((a.block()?.kind == Kind::Data(constructor)).into())
            }
            MonitorOp::Elements => {
                self.spend(a.block()?.len() as u64)?;
                Ok(Value::list(&self.program.builtins, &a.fields()?))
            }
            MonitorOp::Supplied(decl, parameter) => self.supplied(a, decl, parameter as usize),
            MonitorOp::Watch(field) => {
                // An empty array can be shared between types, and cannot be written.
                if self.is_monitored() && a.block()?.len() > 0 {
                    self.monitor.sweep();
                    let key = (Rc::as_ptr(a.block()?), field);
                    self.monitor.watchers.entry(key).or_insert((a.block()?.clone(), b.clone()));
                }
                Ok(Value::Unit)
            }
            MonitorOp::Watcher(field) => {
                let found = self.monitor.watchers.get(&(Rc::as_ptr(a.block()?), field));
                Ok(found.map_or(b, |(_, checker)| checker).clone())
            }
            MonitorOp::Lookup => self.lookup(a.block()?, b),
            MonitorOp::Probe(var) => match self.monitor.probe.take_if(|wanted| *wanted == var) {
                Some(_) => Err(Stop::Probed(a.clone())),
                None => Ok(Value::Unit),
            },
        }
    }

    pub(super) fn is_in_predicate(&self) -> bool {
        self.monitor.in_predicate
    }

    /// An input whose elements are not known cannot be shown to have its type.
    fn supplied(&mut self, blame: &Value, decl: DeclId, parameter: usize) -> Step {
        let is_input = matches!(self.blames.get(blame)?.fault, Fault::Input | Fault::Callee);
        let items: Vec<Value> = match self.monitor.elements.get(&decl).filter(|_| is_input) {
            Some(None) => return Err(self.fail(blame, &Value::Unit, None, &Value::Unit)?),
            Some(Some(all)) => {
                all.iter().filter(|it| it.0 == parameter).map(|it| it.1.clone()).collect()
            }
            None => Vec::new(),
        };
        Ok(Value::list(&self.program.builtins, &items))
    }

    /// A conjunct that is in doubt breaks no obligation, and vouches for no input.
    fn settle(&mut self, blame: &Value, before: i64, truth: &Value) -> Step {
        let after = std::mem::replace(&mut self.monitor.doubts, before);
        // A guess at a prophecy may also have been made by ghost code, before this conjunct.
        if self.monitor.loans.has_guessed
            && after > 0
            && !matches!(self.blames.get(blame)?.fault, Fault::Assumption)
        {
            return Ok(true.into());
        }
        if after == before {
            return Ok(truth.clone());
        }
        match self.blames.get(blame)?.fault {
            Fault::Input => Ok(false.into()),
            Fault::Assumption => Err(Stop::Stuck),
            _ => Ok(true.into()),
        }
    }

    fn fail(
        &mut self,
        blame: &Value,
        value: &Value,
        conjunct: Option<ExprId>,
        locals: &Value,
    ) -> Step<Stop> {
        let shown = |value| self.monitor.original(value).clone();
        let locals = locals.fields().ok();
        let locals = locals.as_deref().into_iter().flatten().map(shown).collect();
        let (mut blame, mut origin) = (self.blames.get(blame)?, None);
        if let Fault::Escaped { .. } = blame.fault {
            let (trail, body) = (&self.monitor.trail, blame.place.span);
            origin =
                trail.iter().find(|at| !self.program[at.compiled_in].library).map(|at| at.span);
            blame.place = *trail.iter().find(|at| body.contains(at.span)).unwrap_or(&blame.place);
        }
        let conjunct = conjunct.zip(Some(locals));
        let failure = Failure { blame, value: shown(value), conjunct, origin };
        let Fault::Assumption = blame.fault else { return Ok(Stop::Failed(Box::new(failure))) };
        let assert_failure = self.program.builtins.assert_failure;
        let exception = located_exception(self.sources, assert_failure, blame.place.span);
        self.monitor.assumption = Some((exception.clone(), failure));
        Ok(Stop::Raise(exception))
    }

    /// A lambda that breaks its own annotation is blamed at the branch that gave the result.
    fn result_blame(&self, blame: &Value, result: &Value) -> Step {
        let Blame { fault, place } = self.blames.get(blame)?;
        let noted = &self.monitor.noted;
        let is_traced = matches!(fault, Fault::Contract)
            && !result.block().is_ok_and(|block| block.is_function())
            && self.blames.get(noted).is_ok_and(|branch| place.span.contains(branch.place.span));
        Ok(if is_traced { noted } else { blame }.clone())
    }

    /// Keeps the original where a copy would be needless, or would miss later writes.
    fn disguise(&mut self, original: &Value, copy: &Value) -> Step {
        let (old, new) = (original.block()?, copy.block()?);
        let is_unchanged =
            || old.fields.borrow().iter().zip(&*new.fields.borrow()).all(|(a, b)| a.is(b));
        if !new.is_function() && (old.is_mutable(self.program) || is_unchanged()) {
            return Ok(original.clone());
        }
        let layers = self.monitor.originals.get(&Rc::as_ptr(old)).map_or(0, |&(.., it)| it);
        if self.monitor.is_live && layers == MOST_LAYERS {
            return Ok(original.clone());
        }
        self.monitor.sweep();
        let original = self.monitor.original(original).clone();
        self.monitor.originals.insert(Rc::as_ptr(new), (new.clone(), original, layers + 1));
        Ok(copy.clone())
    }

    /// A table with no case for the argument fails as the source that is shown for it would.
    fn lookup(&mut self, table: &Block, argument: &Value) -> Step {
        let entries = table.fields.borrow();
        for (case, entry) in entries.chunks(2).enumerate() {
            if let [wanted, _] = entry
                && !self.same(wanted, argument)?
            {
                continue;
            }
            if self.monitor.lookups.len() < LOOKUP_LIMIT {
                self.monitor.lookups.push(Lookup { table, argument: argument.clone(), case });
            }
            return entry.last().cloned().ok_or(Stop::Stuck);
        }
        if table.kind != (Kind::Table { may_raise: true }) {
            return Err(Stop::Stuck);
        }
        let builtins = &self.program.builtins;
        let name =
            if entries.is_empty() { builtins.assert_failure } else { builtins.match_failure };
        let place = [Value::from(String::new()), Value::Int(1), Value::Int(0)];
        Err(Stop::Raise(Value::data(name, [Value::new(Kind::Tuple, place.into())])))
    }
}
