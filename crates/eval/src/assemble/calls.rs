//! Calls, and where their arguments go.

use rustc_hash::FxHashMap;

use super::{Assembler, Target};
use crate::code::{Instruction, Operand, Slot};
use crate::term::Term;

impl Assembler<'_> {
    pub(super) fn call(&mut self, callee: &Term, args: &[Term], target: Target) {
        // A replay keeps every frame, to say how it came to a violation.
        if target == Target::Return && !self.image.keeps_frames {
            return self.tail_call(callee, args);
        }
        let at = match target {
            Target::Slot(slot) if self.scope.is_topmost(slot) => slot,
            _ => self.scope.take_slots(1),
        };
        let count = args.len() as u32;
        self.scope.take_slots(count);
        for (position, arg) in args.iter().enumerate().rev() {
            self.term(arg, Target::Slot(at + 1 + position as Slot));
        }
        let callee = self.operand(callee);
        self.emit(Instruction::Call { callee, at, count });
        self.deliver(Operand::Slot(at), target);
    }

    /// Moves the arguments into the running frame, first to last, but for those already in place.
    fn tail_call(&mut self, callee: &Term, args: &[Term]) {
        let count = args.len() as u32;
        self.scope.take_slots_through(count);
        let mut sources = self.operands(args);
        sources.push(self.operand(callee));

        let mut readers = FxHashMap::<Slot, usize>::default();
        for position in 0..sources.len() {
            let from @ Operand::Slot(mut slot) = sources[position] else { continue };
            let is_overwritten_first =
                (1..=position).contains(&(slot as usize)) && sources[slot as usize - 1] != from;
            if is_overwritten_first {
                slot = self.scope.take_slots(1);
                self.emit(Instruction::Move { to: slot, from });
                sources[position] = Operand::Slot(slot);
            }
            *readers.entry(slot).or_default() += 1;
        }
        for (to, &source) in (1..=count).zip(&sources) {
            match source {
                Operand::Slot(from) if from != to && readers[&from] == 1 => {
                    self.emit(Instruction::Take { to, from });
                }
                _ => self.deliver(source, Target::Slot(to)),
            }
        }
        self.emit(Instruction::TailCall { callee: sources[args.len()], count });
    }
}
