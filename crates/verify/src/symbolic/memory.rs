//! Mutable fields, which other code may share. A read looks back through what has happened since
//! the function began, as far as a write to that field or anything that may have made one.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{ConstructorId, ExprId, OpaqueOp, Primitive, Program};
use refrain_logic::{Arith, Op, Sort, Term};
use refrain_modes::Operation;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sorts::Meaning;
use super::{Env, Executor, Gap, Val};

/// A point in the history, as the number of its latest event. The default is the start.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Moment(usize);

/// One mutable field of one record.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slot {
    pub record: Term,
    pub constructor: ConstructorId,
    pub index: usize,
    pub sort: Sort,
}

/// What comes between a read and what was known of its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lapse {
    Call,
    Loop,
    /// The start of a function's body, which may run at any later time.
    Function,
    /// A write to a record that may be the same one.
    Write,
    /// An earlier guard of a `match` has had an effect.
    Guard,
    /// A write in code that has raised, before it or after it.
    Interrupted,
}

#[derive(Clone, Copy)]
enum Event {
    Write(Slot, Term, Span),
    Lapse(Lapse, Span),
    /// Where the condition holds, the history is this one instead.
    Branch(Term, Moment),
    /// Any of the events that were recorded after this moment may have happened.
    Raised(Moment),
}

#[derive(Default)]
pub struct Memory {
    /// Each with the moment before it.
    events: Vec<(Event, Moment)>,
    values: FxHashMap<(Moment, Slot), Term>,
    /// The fields of which something has been known.
    met: FxHashSet<(ConstructorId, usize)>,
}

impl Memory {
    pub fn newest(&self) -> Moment {
        Moment(self.events.len())
    }
}

/// Whether a write to the one can change the other. Signatures and functors give one record many
/// types, and all that those must share is the names of its fields.
fn may_overlap(program: &Program, a: Slot, b: Slot) -> bool {
    let names = |slot: Slot| {
        let fields = program[slot.constructor].fields.iter();
        fields.map(|field| field.binder.map(|binder| &program[binder].name))
    };
    a.index == b.index && names(a).eq(names(b))
}

impl<'p> Executor<'p> {
    /// Code that is not being checked either reads no field, or ran at some unknown time.
    pub(super) fn load(&mut self, slot: Slot, site: Span) -> Term {
        if !self.is_checking() {
            return self.fresh(slot.sort);
        }
        let value = self.value_at(self.scope.moment, slot, site);
        self.memory.met.insert((slot.constructor, slot.index));
        value
    }

    /// A new record is taken to have held its first values all along, so making one is no event.
    pub(super) fn initialise(&mut self, slot: Slot, value: Term, site: Span) {
        let found = self.load(slot, site);
        let same = self.terms.eq(found, value);
        self.learn(same);
    }

    /// What a field of an input holds before the run.
    pub(super) fn first_value(&mut self, slot: Slot) -> Term {
        self.stored(Moment::default(), slot)
    }

    /// Whether a term is more than a function of its operands: an unknown, or a field's content.
    pub(super) fn is_state(&self, term: Term) -> bool {
        matches!(self.terms.op(term), Op::Apply(symbol)
            if matches!(self.sorts.meanings.get(symbol), None | Some(Meaning::Stored(..))))
    }

    fn stored(&mut self, moment: Moment, slot: Slot) -> Term {
        let meaning = Meaning::Stored(moment, slot.constructor, slot.index);
        self.uninterpreted(meaning, &[slot.record], slot.sort)
    }

    fn value_at(&mut self, moment: Moment, slot: Slot, site: Span) -> Term {
        if let Some(&known) = self.memory.values.get(&(moment, slot)) {
            return known;
        }
        let value = deep(|| self.look_back(moment, slot, site));
        self.memory.values.insert((moment, slot), value);
        value
    }

    fn look_back(&mut self, moment: Moment, slot: Slot, site: Span) -> Term {
        let Some(latest) = moment.0.checked_sub(1) else {
            return self.unknown(moment, slot, Gap::MutableRead(site));
        };
        let (event, before) = self.memory.events[latest];
        let cause = match event {
            Event::Branch(condition, taken) => {
                let [taken, before] = [taken, before].map(|it| self.value_at(it, slot, site));
                return self.terms.ite(condition, taken, before);
            }
            Event::Write(written, value, span) if self.is_alike(written, slot) => {
                let is_same = self.terms.eq(written.record, slot.record);
                if is_same == Term::TRUE {
                    return value;
                }
                let old = self.value_at(before, slot, site);
                let either = self.terms.ite(is_same, value, old);
                if either != value && either != old {
                    self.gaps.insert(either, self.forgotten(slot, Lapse::Write, span));
                }
                return either;
            }
            Event::Raised(since) => {
                let mut events = self.memory.events[since.0..latest].iter();
                events.find_map(|&(event, _)| match self.threat(event, slot)? {
                    (Lapse::Function | Lapse::Guard, _) => None,
                    (Lapse::Write, span) => Some((Lapse::Interrupted, span)),
                    other => Some(other),
                })
            }
            Event::Write(..) | Event::Lapse(..) => self.threat(event, slot),
        };
        let Some((lapse, span)) = cause else { return self.value_at(before, slot, site) };
        let gap = match self.memory.met.contains(&(slot.constructor, slot.index)) {
            true => self.forgotten(slot, lapse, span),
            false => Gap::MutableRead(site),
        };
        self.unknown(moment, slot, gap)
    }

    /// Whether they are the same field of one type, so that their records can be compared.
    fn is_alike(&self, a: Slot, b: Slot) -> bool {
        let kind = |it: Slot| (it.constructor, it.index, it.sort, self.terms.sort(it.record));
        kind(a) == kind(b)
    }

    fn threat(&self, event: Event, slot: Slot) -> Option<(Lapse, Span)> {
        match event {
            Event::Write(written, _, span) => {
                may_overlap(self.program, written, slot).then_some((Lapse::Write, span))
            }
            Event::Lapse(lapse, span) => Some((lapse, span)),
            Event::Branch(..) | Event::Raised(_) => None,
        }
    }

    fn unknown(&mut self, moment: Moment, slot: Slot, gap: Gap) -> Term {
        let value = self.stored(moment, slot);
        self.gaps.insert(value, gap);
        value
    }

    fn forgotten(&self, slot: Slot, lapse: Lapse, span: Span) -> Gap {
        let field = &self.program[slot.constructor].fields[slot.index];
        Gap::Forgotten(span, field.binder.expect("a mutable field has a name"), lapse)
    }

    fn happen(&mut self, event: Event) {
        if self.is_checking() {
            self.memory.events.push((event, self.scope.moment));
            self.scope.moment = self.memory.newest();
        }
    }

    pub(super) fn forget_fields(&mut self, lapse: Lapse, site: Span) {
        self.happen(Event::Lapse(lapse, site));
    }

    /// Until some field is read there is nothing to forget, and a model then gives the inputs' fields.
    pub(super) fn enter_function(&mut self, lambda: ExprId) {
        if !self.memory.met.is_empty() {
            self.forget_fields(Lapse::Function, self.span(lambda));
        }
    }

    /// A call that has no effect but to raise, or not to end, writes nothing.
    pub(super) fn return_from_call(&mut self, call: ExprId) {
        if !self.in_total_code
            && self.modes.call_conditions(call, false).is_none()
            && !self.touches_elements_only(call)
        {
            self.forget_fields(Lapse::Call, self.span(call));
        }
    }

    /// A buffer is a `ref`, but only the library can see it as one.
    fn touches_elements_only(&self, call: ExprId) -> bool {
        !self.program[self.definition].library
            && Operation::of(self.program, call).is_some_and(|(it, _)| !it.calls_back())
    }

    /// Runs a pattern of a `match` that began at `start`. Compiled code may read a field once for
    /// several cases, and so before a guard has written it.
    pub(super) fn read_since<T>(
        &mut self,
        start: Moment,
        site: Span,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let now = self.scope.moment;
        if now != start {
            self.forget_fields(Lapse::Guard, site);
        }
        let result = run(self);
        self.scope.moment = now;
        result
    }

    /// Enters the handler of the code that was run after `since`, which was then the newest moment.
    pub(super) fn interrupt(&mut self, since: Moment) {
        self.happen(Event::Raised(since));
    }

    /// Makes the history that of `other` where `condition` holds.
    pub(super) fn prefer_moment(&mut self, condition: Term, other: Moment) {
        if condition == Term::TRUE {
            self.scope.moment = other;
        } else if other != self.scope.moment {
            self.happen(Event::Branch(condition, other));
        }
    }

    /// `record.field <- value`, where the value runs first.
    pub(super) fn set_field(
        &mut self,
        id: ExprId,
        [record, value]: [ExprId; 2],
        (constructor, index): (ConstructorId, usize),
        env: &Env<'p>,
    ) {
        let given = self.operands(&[value], env, |_, _| None).remove(0);
        let record = self.expr(record, env, None);
        let ty = self.field_ty_in(&record, constructor, index);
        let value = self.operand(given, value, &ty, env);
        self.store(Slot { record: record.term, constructor, index, sort: ty.sort }, value.term, id);
    }

    fn store(&mut self, slot: Slot, value: Term, write: ExprId) {
        self.memory.met.insert((slot.constructor, slot.index));
        self.happen(Event::Write(slot, value, self.span(write)));
    }

    /// Runs `!`, `:=`, `incr` or `decr`, as the uses of the field `contents` that they are.
    pub(super) fn cell_operation(
        &mut self,
        id: ExprId,
        op: Primitive,
        args: &[ExprId],
        env: &Env<'p>,
    ) -> Option<Val<'p>> {
        let (cell, source) = (self.program.builtins.cell, self.span(id));
        let Primitive::Opaque(op) = op else { return None };
        match op {
            OpaqueOp::Read => {
                let record = Val { source, ..self.expr(args[0], env, None) };
                return Some(self.field(&record, cell, 0));
            }
            OpaqueOp::Write => self.set_field(id, [args[0], args[1]], (cell, 0), env),
            OpaqueOp::Incr | OpaqueOp::Decr => {
                let record = self.expr(args[0], env, None);
                let old = self.field(&record, cell, 0);
                let step = self.terms.int(if op == OpaqueOp::Incr { 1 } else { -1 });
                let term = self.terms.arith(Arith::Add, old.term, step);
                self.check(Val { term, ty: old.ty.payload().clone(), source }, &old.ty, source);
                self.store(self.contents(record.term, Sort::INT), term, id);
            }
            _ => return None,
        }
        Some(Val { term: self.unit(), ty: self.shape_ty(self.program[id].shape, env), source })
    }

    /// What any other primitive that has returned does to the cells.
    pub(super) fn return_from_primitive(
        &mut self,
        op: Primitive,
        args: &[Term],
        result: Term,
        site: Span,
    ) {
        match op {
            Primitive::Opaque(OpaqueOp::Ref) => {
                self.initialise(self.contents(result, self.terms.sort(args[0])), args[0], site)
            }
            Primitive::Opaque(OpaqueOp::TextAdd) => self.forget_fields(Lapse::Call, site),
            _ => {}
        }
    }

    fn contents(&self, record: Term, sort: Sort) -> Slot {
        Slot { record, constructor: self.program.builtins.cell, index: 0, sort }
    }
}
