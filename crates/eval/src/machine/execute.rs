//! The interpreter loop: what each instruction does.

use std::mem::take;

use refrain_ir::ThreadOp::{Add, Exchange, Load, Replace};
use refrain_ir::{Primitive, wrap};

use super::{Frame, Handler, Machine};
use crate::code::{Address, Instruction, Operand, Operands, Slot};
use crate::term::{MonitorOp, Operation};
use crate::value::{Kind, Step, Stop, Value};

/// Beyond this many waiting calls, a live monitor checks no results.
const DEEP: usize = 200_000;

impl Machine<'_> {
    /// Runs until the outermost call returns, or anything is raised.
    pub(super) fn execute(&mut self, mut next: Address, mut base: usize) -> Step {
        let image = self.image;
        let code = image.code.as_slice();
        // A local slice stays in registers. It is borrowed anew after whatever may move it.
        let mut stack = self.stack.as_mut_slice();
        // Macros, so that the borrows of `self` stay field by field.
        macro_rules! slot {
            ($slot:expr) => {
                stack[base + $slot as usize]
            };
        }
        macro_rules! read {
            ($operand:expr) => {
                &stack[$operand.position(base)]
            };
        }
        macro_rules! store {
            ($slot:expr, $value:expr) => {{
                let value = $value;
                self.spares.store(&mut slot!($slot), value)
            }};
        }
        macro_rules! reborrowing {
            ($call:expr) => {{
                let result = $call;
                stack = self.stack.as_mut_slice();
                result
            }};
        }
        macro_rules! enter_known {
            ($header:expr) => {{
                self.runtime.spend(1)?;
                let size = base + $header.frame_size as usize;
                if size > stack.len() {
                    reborrowing!(self.grow(size)?);
                }
                next = $header.entry;
            }};
        }
        macro_rules! enter {
            ($count:expr) => {
                match image.exact_callee(&slot!(0), $count) {
                    Some(header) => enter_known!(header),
                    None => next = reborrowing!(self.enter(base, $count as usize)?),
                }
            };
        }
        loop {
            let instruction = &code[next as usize];
            next += 1;
            match *instruction {
                Instruction::Move { to, from } => store!(to, read!(from).clone()),
                Instruction::Take { to, from } => store!(to, take(&mut slot!(from))),
                Instruction::Define { global, from } => {
                    stack[global as usize] = read!(from).clone()
                }
                Instruction::Field { to, from, index } => {
                    store!(to, read!(from).field(index as usize)?);
                }
                Instruction::Unpack { to, from, count } => {
                    let (below, slots) = stack.split_at_mut(base + to as usize);
                    let fields = below[from.position(base)].fields()?;
                    for (slot, field) in slots[..count as usize].iter_mut().zip(fields.iter()) {
                        self.spares.store(slot, field.clone());
                    }
                }
                Instruction::SetField { block, index, from } => {
                    self.runtime.write(read!(block), index as usize, read!(from))?;
                }
                Instruction::Element { to, array, index } => store!(to, {
                    let elements = read!(array).fields()?;
                    self.runtime.element(&elements, read!(index))?.clone()
                }),
                Instruction::SetElement { array, index, from } => {
                    self.runtime.set_element(read!(array), read!(index), read!(from))?;
                }
                Instruction::Byte { to, string, index } => {
                    let byte = *self.runtime.element(read!(string).bytes()?, read!(index))?;
                    store!(to, Value::Char(byte.into()));
                }
                Instruction::Length { to, of } => store!(to, Value::Int(read!(of).length()?)),
                Instruction::Make { to, kind, fields } => {
                    let fields = image.operands[fields.range()].iter();
                    store!(
                        to,
                        self.spares.make(kind, fields.map(|field| Value::clone(read!(field))))
                    );
                }
                Instruction::Sibling { to, function } => store!(to, {
                    let captured = slot!(0).fields()?;
                    self.spares.make(Kind::Closure(function), captured.iter().cloned())
                }),
                Instruction::Int { to, op, left, right } => {
                    let result = self.runtime.int(op, read!(left).int()?, read!(right).int()?)?;
                    store!(to, Value::Int(result));
                }
                Instruction::AddConstant { to, from, constant } => {
                    store!(to, Value::Int(wrap(slot!(from).int()? + constant)));
                }
                Instruction::Float { to, op, left, right } => {
                    store!(to, Value::from(op(read!(left).float()?, read!(right).float()?)));
                }
                Instruction::Compare { op, to, left, right } => {
                    store!(to, self.runtime.comparison(op, read!(left), read!(right))?);
                }
                Instruction::Basic { op, to, from } => {
                    store!(to, self.runtime.basic(op, read!(from), &Value::Unit)?);
                }
                Instruction::Operate { to, ref operation, args } => {
                    reborrowing!(self.operate(operation, args, to, base, next - 1)?);
                }
                Instruction::Jump { target } => next = target,
                Instruction::Repeat { target } => {
                    self.runtime.spend(1)?;
                    next = target;
                }
                Instruction::Count { index, last, step, target } => {
                    let current = slot!(index).int()?;
                    if current != read!(last).int()? {
                        self.runtime.spend(1)?;
                        store!(index, Value::Int(current + i64::from(step)));
                        next = target;
                    }
                }
                Instruction::JumpIf { condition, is, target } => {
                    if read!(condition).truth()? == is {
                        next = jump(target);
                    }
                }
                Instruction::JumpIfCompare { left, right, outcomes, target } => {
                    if self.runtime.compares_as(outcomes, read!(left), read!(right))? {
                        next = jump(target);
                    }
                }
                Instruction::JumpIfCompareConstant { left, right, outcomes, target } => {
                    if outcomes.contain(Some(slot!(left).int()?.cmp(&right))) {
                        next = jump(target);
                    }
                }
                Instruction::JumpUnlessBuiltBy { subject, constructor, target } => {
                    if read!(subject).block()?.kind != Kind::Data(constructor) {
                        next = jump(target);
                    }
                }
                Instruction::Call { callee, at, count } => {
                    if callee != Operand::Slot(at) {
                        store!(at, read!(callee).clone());
                    }
                    self.frames.push(Frame { resume: next, base: base as u32, waiting: 0 });
                    base += at as usize;
                    enter!(count);
                }
                Instruction::CallKnown { callee, at } => {
                    self.frames.push(Frame { resume: next, base: base as u32, waiting: 0 });
                    base += at as usize;
                    enter_known!(callee);
                }
                Instruction::TailCall { callee, count } => {
                    if callee != Operand::Slot(0) {
                        store!(0, read!(callee).clone());
                    }
                    enter!(count);
                }
                Instruction::TailCallKnown { callee } => enter_known!(callee),
                Instruction::Return { from } => {
                    match from {
                        Operand::Slot(slot) => store!(0, take(&mut slot!(slot))),
                        Operand::Static(_) => store!(0, read!(from).clone()),
                    }
                    let Some(frame) = self.frames.pop() else { return Err(Stop::Stuck) };
                    if frame.waiting == 0 {
                        (next, base) = (frame.resume, frame.base as usize);
                    } else {
                        next = reborrowing!(self.apply_waiting(frame, base)?);
                    }
                }
                Instruction::PushHandler { exception, target } => {
                    let (frames, waiting) = (self.frames.len(), self.waiting.len());
                    let exception = base + exception as usize;
                    self.handlers.push(Handler { target, base, exception, frames, waiting });
                }
                Instruction::PopHandler => _ = self.handlers.pop(),
                Instruction::Stuck => return Err(Stop::Stuck),
                Instruction::Finish => return Ok(take(&mut slot!(0))),
            }
        }
    }

    #[inline(never)]
    fn operate(
        &mut self,
        operation: &Operation,
        args: Operands,
        to: Slot,
        base: usize,
        at: Address,
    ) -> Step<()> {
        let args = &self.image.operands[args.range()];
        let arg = |index| {
            args.get(index).map_or(&Value::Unit, |it: &Operand| &self.stack[it.position(base)])
        };
        let result = match *operation {
            Operation::Monitor(MonitorOp::IsDeep) => (self.frames.len() > DEEP).into(),
            Operation::Fork => {
                let functions = [0, 1].map(|index| arg(index).clone());
                return self.fork(functions, (at + 1, base), base + to as usize);
            }
            Operation::Primitive(Primitive::Thread(op @ (Load | Exchange | Add | Replace))) => {
                let args = [0, 1, 2].map(|index| arg(index).clone());
                self.access(op, args, (at, base))?
            }
            _ => match self.runtime.operate(*operation, [arg(0), arg(1), arg(2), arg(3)]) {
                Ok(result) => result,
                Err(stop) => return Err(self.note_stop(stop, *operation, at)),
            },
        };
        self.spares.store(&mut self.stack[base + to as usize], result);
        if self.runtime.monitor.has_new_wrap() {
            self.place_wrap(at)?;
        }
        Ok(())
    }
}

/// Keeps a conditional jump a branch, which the processor predicts. Compiled as a conditional
/// move, it would make every later instruction wait for the comparison.
#[inline(always)]
fn jump(target: Address) -> Address {
    std::hint::cold_path();
    target
}
