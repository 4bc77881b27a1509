//! Slots for names, and closures for the names that an inner function captures.

use std::mem::{replace, take};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Assembler, Label, Target};
use crate::code::{FunctionId, Header, Instruction, Operand, Slot};
use crate::term::{Function, Name};
use crate::value::{Kind, Value};

#[derive(Clone, Copy)]
enum Home {
    Operand(Operand),
    Sibling(FunctionId),
}

/// What is known inside one function.
#[derive(Default)]
pub struct Scope {
    homes: FxHashMap<Name, Home>,
    /// Each binding in force, with the one that it hides.
    bound: Vec<(Name, Option<Home>)>,
    /// Shared by a whole recursive group.
    captured: IndexSet<Name, FxBuildHasher>,
    free_slot: Slot,
    frame_size: u32,
}

#[derive(Clone, Copy)]
pub struct Mark {
    bound: usize,
    free_slot: Slot,
}

impl Scope {
    pub fn take_slots(&mut self, count: u32) -> Slot {
        self.free_slot += count;
        self.frame_size = self.frame_size.max(self.free_slot);
        self.free_slot - count
    }

    pub fn take_slots_through(&mut self, last: Slot) {
        self.take_slots((last + 1).saturating_sub(self.free_slot));
    }

    pub fn is_topmost(&self, slot: Slot) -> bool {
        slot + 1 == self.free_slot
    }

    pub fn bind(&mut self, name: Name, value: Operand) {
        self.bound.push((name, self.homes.insert(name, Home::Operand(value))));
    }

    pub fn mark(&self) -> Mark {
        Mark { bound: self.bound.len(), free_slot: self.free_slot }
    }

    /// Gives up the names and slots that were taken since the mark.
    pub fn rewind(&mut self, mark: Mark) {
        self.free_slot = mark.free_slot;
        for (name, hidden) in self.bound.drain(mark.bound..).rev() {
            match hidden {
                Some(home) => self.homes.insert(name, home),
                None => self.homes.remove(&name),
            };
        }
    }
}

impl Assembler<'_> {
    pub(super) fn is_local(&self, name: Name) -> bool {
        let holds =
            |scope: &Scope| scope.homes.contains_key(&name) || scope.captured.contains(&name);
        holds(&self.scope) || self.enclosing.iter().rev().any(holds)
    }

    pub(super) fn read(&mut self, name: Name) -> Operand {
        let is_global = match name {
            Name::Var(var) => self.program[var].definition.is_some(),
            Name::Checker(..) => true,
            Name::Temporary(_) | Name::Stamp(_) | Name::Matched(_) | Name::Activation => false,
        };
        let home = self.scope.homes.get(&name).copied();
        if let Some(Home::Operand(operand)) = home {
            return operand;
        }
        if is_global {
            return Operand::Static(self.image.global(name));
        }
        let to = self.scope.take_slots(1);
        let load = match home {
            Some(Home::Sibling(function)) => Instruction::Sibling { to, function },
            _ if self.is_local(name) => {
                let (index, _) = self.scope.captured.insert_full(name);
                Instruction::Field { to, from: Operand::Slot(0), index: index as u32 }
            }
            _ => Instruction::Stuck,
        };
        self.emit(load);
        Operand::Slot(to)
    }

    /// Compiles functions that may call one another by their names, and builds their closures.
    pub(super) fn closures(&mut self, group: &[(Option<Name>, &Function)]) -> Vec<Operand> {
        let first = self.image.functions.len();
        self.image.functions.resize(first + group.len(), Header::default());
        let members = || (first as u32..).map(FunctionId).zip(group);

        let mut past_bodies = Label::default();
        self.jump(&mut past_bodies);
        let outer = take(&mut self.scope);
        self.enclosing.push(outer);
        let siblings = members().filter_map(|(id, (name, _))| Some(((*name)?, Home::Sibling(id))));
        self.scope.homes.extend(siblings);
        for (id, (name, function)) in members() {
            self.image.functions[id.0 as usize] = self.function(*name, function);
        }
        let outer = self.enclosing.pop().expect("it was pushed above");
        let inner = replace(&mut self.scope, outer);
        self.place_label(past_bodies);

        let captured: Vec<_> = inner.captured.iter().map(|&name| self.read(name)).collect();
        let close = |(id, _)| {
            if captured.is_empty() {
                return self.image.constant(Value::new(Kind::Closure(id), Default::default()));
            }
            let slot = self.scope.take_slots(1);
            self.make(Kind::Closure(id), &captured, Target::Slot(slot));
            Operand::Slot(slot)
        };
        members().map(close).collect()
    }

    fn function(&mut self, name: Option<Name>, function: &Function) -> Header {
        let (mark, entry) = (self.scope.mark(), self.here());
        let arity = function.parameters.len() as u32;
        self.scope.take_slots(1 + arity);
        let parameters = (1..).zip(function.parameters.iter().copied());
        for (slot, name) in name.map(|name| (0, name)).into_iter().chain(parameters) {
            self.scope.bind(name, Operand::Slot(slot));
        }
        // A wrapper runs long after the check that made it.
        let place = self.place.take();
        self.term(&function.body, Target::Return);
        self.place = place;
        self.scope.rewind(mark);
        let frame_size = take(&mut self.scope.frame_size);
        Header { entry, arity, frame_size, is_local_rec: name.is_some() }
    }
}
