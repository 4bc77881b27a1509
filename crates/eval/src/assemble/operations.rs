//! Choosing the instructions for a primitive.

use std::ops::{Add, Div, Mul, Sub};

use refrain_ir::{IarrayOp, IntOp, OpaqueOp, Primitive, StringOp};

use super::{Assembler, Target};
use crate::code::{Instruction, Operand};
use crate::term::Operation;
use crate::value::Kind;

impl Assembler<'_> {
    pub(super) fn operate(&mut self, operation: Operation, args: &[Operand], target: Target) {
        use IarrayOp::{Get, Length};
        use OpaqueOp::{ArrayGet, ArrayLength, ArraySet, Decr, Incr, Read, Ref, Write};
        use Primitive::{Basic, Compare, Iarray, Int, Opaque, String};
        let op = match (operation, args) {
            (Operation::Primitive(Opaque(Read)), &[from]) => {
                return self.produce(target, |to| Instruction::Field { to, from, index: 0 });
            }
            // Only the general path looks out for wraparound, and notes where it raises.
            _ if self.image.monitored => return self.general(operation, args, target),
            (Operation::SetField(index), &[block, from]) => {
                return self.effect(Instruction::SetField { block, index, from }, target);
            }
            (Operation::Primitive(op), _) => op,
            _ => return self.general(operation, args, target),
        };
        match (op, args) {
            (Int(op), &[left, right]) => self.arithmetic(op, left, right, target),
            (Opaque(op), &[left, right]) if let Some(op) = float_operator(op) => {
                self.produce(target, |to| Instruction::Float { to, op, left, right });
            }
            (Compare(op), &[left, right]) => {
                self.produce(target, |to| Instruction::Compare { op, to, left, right });
            }
            (Basic(op), &[from]) => self.produce(target, |to| Instruction::Basic { op, to, from }),
            (Opaque(Ref), _) => self.make(Kind::Data(self.program.builtins.cell), args, target),
            (Opaque(Write), _) => self.operate(Operation::SetField(0), args, target),
            (Opaque(step @ (Incr | Decr)), &[cell]) => {
                let (to, constant) = (self.scope.take_slots(1), if step == Incr { 1 } else { -1 });
                self.emit(Instruction::Field { to, from: cell, index: 0 });
                self.emit(Instruction::AddConstant { to, from: to, constant });
                self.operate(Operation::SetField(0), &[cell, Operand::Slot(to)], target);
            }
            (Opaque(ArrayGet) | Iarray(Get), &[array, index]) => {
                self.produce(target, |to| Instruction::Element { to, array, index });
            }
            (Opaque(ArraySet), &[array, index, from]) => {
                self.effect(Instruction::SetElement { array, index, from }, target);
            }
            (String(StringOp::Get), &[string, index]) => {
                self.produce(target, |to| Instruction::Byte { to, string, index });
            }
            (Opaque(ArrayLength) | Iarray(Length) | String(StringOp::Length), &[of]) => {
                self.produce(target, |to| Instruction::Length { to, of });
            }
            _ => self.general(operation, args, target),
        }
    }

    fn arithmetic(&mut self, op: IntOp, left: Operand, right: Operand, target: Target) {
        match (op, left, self.image.known_int(right)) {
            (IntOp::Add | IntOp::Sub, Operand::Slot(from), Some(n)) => {
                let constant = if op == IntOp::Add { n } else { -n };
                self.produce(target, |to| Instruction::AddConstant { to, from, constant });
            }
            _ => self.produce(target, |to| Instruction::Int { to, op, left, right }),
        }
    }

    fn effect(&mut self, instruction: Instruction, target: Target) {
        self.emit(instruction);
        self.deliver_unit(target);
    }

    fn general(&mut self, operation: Operation, args: &[Operand], target: Target) {
        let args = self.pool(args);
        self.produce(target, |to| Instruction::Operate { to, operation, args });
    }
}

fn float_operator(op: OpaqueOp) -> Option<fn(f64, f64) -> f64> {
    match op {
        OpaqueOp::FloatAdd => Some(f64::add),
        OpaqueOp::FloatSub => Some(f64::sub),
        OpaqueOp::FloatMul => Some(f64::mul),
        OpaqueOp::FloatDiv => Some(f64::div),
        _ => None,
    }
}
