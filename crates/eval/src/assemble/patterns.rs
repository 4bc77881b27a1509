//! Pattern matching, as tests that run one case after another.

use refrain_diagnostics::deep;
use refrain_ir::{
    CompareOp, Constant, ConstructorId, IarrayOp, OpaqueOp, PatternId, PatternKind, Primitive,
};

use super::{Assembler, Label, PENDING, Target};
use crate::code::{Instruction, Operand};
use crate::term::{Arm, Name, Node, Operation, Term};
use crate::value::{Kind, Value};

/// How a pattern gives values to its variables.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Binding {
    /// A variable names the place where its value already is.
    Alias,
    /// Inside an or-pattern, whose sides fill the same slots.
    Assign,
}

impl Assembler<'_> {
    pub(super) fn matching(&mut self, subject: &Term, arms: &[Arm], otherwise: &Term, to: Target) {
        // `match a, b with` builds no tuple unless a case names it.
        let takes_apart = |arm: &Arm| {
            matches!(self.program[arm.pattern].kind, PatternKind::Tuple(_) | PatternKind::Any)
        };
        let (subjects, is_spread) = match &*subject.0 {
            Node::Make(Kind::Tuple, parts) if arms.iter().all(takes_apart) => {
                (self.operands(parts), true)
            }
            _ => (vec![self.operand(subject)], false),
        };
        let mut end = Label::default();
        let is_exhaustive = matches!(*otherwise.0, Node::Stuck) && !self.image.monitored;
        for (position, arm) in arms.iter().enumerate() {
            let must_match = is_exhaustive && position + 1 == arms.len() && arm.guard.is_none();
            let (mark, mut next) = (self.scope.mark(), Label::default());
            let patterns = match &self.program[arm.pattern].kind {
                PatternKind::Tuple(parts) if is_spread => parts.as_slice(),
                _ => std::slice::from_ref(&arm.pattern),
            };
            for (&pattern, &subject) in patterns.iter().zip(&subjects) {
                match &self.program[pattern].kind {
                    PatternKind::Construct { fields, .. } if must_match => {
                        self.test_fields(fields, subject, Binding::Alias, &mut next);
                    }
                    _ => self.test(pattern, subject, Binding::Alias, &mut next),
                }
            }
            if let Some(guard) = &arm.guard {
                self.jump_if(guard, false, &mut next);
            }
            self.branch(&arm.body, to, &mut end);
            self.place_label(next);
            self.scope.rewind(mark);
        }
        self.term(otherwise, to);
        self.place_label(end);
    }

    fn test(&mut self, pattern: PatternId, subject: Operand, binding: Binding, fail: &mut Label) {
        let program = self.program;
        deep(|| match &program[pattern].kind {
            PatternKind::Any | PatternKind::Constant(Constant::Unit) => {}
            PatternKind::Bind { var, inner } => {
                if binding == Binding::Alias {
                    self.scope.bind(Name::Var(*var), subject);
                } else if let Operand::Slot(to) = self.read(Name::Var(*var)) {
                    self.emit(Instruction::Move { to, from: subject });
                }
                if let Some(inner) = inner {
                    self.test(*inner, subject, binding, fail);
                }
            }
            PatternKind::Annotated { inner, .. } => {
                self.scope.bind(Name::Matched(pattern), subject);
                self.test(*inner, subject, binding, fail);
            }
            PatternKind::Constant(constant) => {
                self.require(subject, CompareOp::Equal, Value::from_constant(constant), fail);
            }
            PatternKind::CharRange(low, high) => {
                self.require(subject, CompareOp::GreaterEqual, Value::Char((*low).into()), fail);
                self.require(subject, CompareOp::LessEqual, Value::Char((*high).into()), fail);
            }
            PatternKind::Tuple(parts) => self.test_fields(parts, subject, binding, fail),
            PatternKind::Construct { constructor, fields } => {
                self.test_constructor(*constructor, subject, fail);
                self.test_fields(fields, subject, binding, fail);
            }
            PatternKind::Iarray(items) => {
                self.test_length(Primitive::Iarray(IarrayOp::Length), items.len(), subject, fail);
                self.test_fields(items, subject, binding, fail);
            }
            PatternKind::Array(items) => {
                let length = Primitive::Opaque(OpaqueOp::ArrayLength);
                self.test_length(length, items.len(), subject, fail);
                self.test_fields(items, subject, binding, fail);
            }
            PatternKind::Or(left, right) => {
                if binding == Binding::Alias {
                    for var in program.bound_vars(pattern) {
                        let slot = self.scope.take_slots(1);
                        self.scope.bind(Name::Var(var), Operand::Slot(slot));
                    }
                }
                let [mut other_side, mut matched] = Default::default();
                self.test(*left, subject, Binding::Assign, &mut other_side);
                self.jump(&mut matched);
                self.place_label(other_side);
                self.test(*right, subject, Binding::Assign, fail);
                self.place_label(matched);
            }
        });
    }

    fn require(&mut self, subject: Operand, op: CompareOp, value: Value, fail: &mut Label) {
        let value = self.image.constant(value);
        self.jump_if_compare((subject, op, value), false, fail);
    }

    fn load_field(&mut self, from: Operand, index: usize) -> Operand {
        let to = self.scope.take_slots(1);
        self.emit(Instruction::Field { to, from, index: index as u32 });
        Operand::Slot(to)
    }

    fn test_fields(
        &mut self,
        parts: &[PatternId],
        of: Operand,
        binding: Binding,
        fail: &mut Label,
    ) {
        let program = self.program;
        let is_needed = |part: PatternId| !matches!(program[part].kind, PatternKind::Any);
        let needed = parts.iter().filter(|&&part| is_needed(part)).count();
        if needed > 1 && 3 * needed >= 2 * parts.len() {
            let count = parts.len() as u32;
            let to = self.scope.take_slots(count);
            self.emit(Instruction::Unpack { to, from: of, count });
            for (slot, &part) in (to..).zip(parts) {
                self.test(part, Operand::Slot(slot), binding, fail);
            }
            return;
        }
        for (index, &part) in parts.iter().enumerate() {
            if is_needed(part) {
                let field = self.load_field(of, index);
                self.test(part, field, binding, fail);
            }
        }
    }

    fn test_length(&mut self, op: Primitive, length: usize, subject: Operand, fail: &mut Label) {
        let slot = self.scope.take_slots(1);
        self.operate(Operation::Primitive(op), &[subject], Target::Slot(slot));
        self.require(Operand::Slot(slot), CompareOp::Equal, Value::Int(length as i64), fail);
    }

    fn test_constructor(&mut self, constructor: ConstructorId, subject: Operand, fail: &mut Label) {
        let constructor = self.program.representation(constructor);
        let declared = &self.program[constructor];
        if self.program[declared.owner].constructors().len() != 1 {
            let test = Instruction::JumpUnlessBuiltBy { subject, constructor, target: PENDING };
            self.emit_jump(test, fail);
        }
        let stamp = Name::Stamp(constructor);
        if declared.owner == self.program.builtins.exn && self.is_local(stamp) {
            let found = self.load_field(subject, declared.fields.len());
            let wanted = self.read(stamp);
            self.jump_if_compare((found, CompareOp::Equal, wanted), false, fail);
        }
    }
}
