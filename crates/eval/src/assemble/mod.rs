//! From terms to bytecode.

mod calls;
mod link;
mod operations;
mod patterns;
mod scope;

use refrain_diagnostics::deep;
use refrain_ir::{BasicOp, CompareOp, Primitive, Program};

use crate::blame::Place;
use crate::code::{Address, Image, Instruction, Operand, Operands, Outcomes, Slot};
use crate::term::{Name, Node, Operation, Term};
use crate::value::{Kind, Value};
pub use link::link;
use scope::Scope;

/// Compiles a lambda that uses only global names, and gives its closure.
pub fn assemble(program: &Program, image: &mut Image, lambda: Term) -> Value {
    let mut assembler =
        Assembler { program, image, scope: Scope::default(), enclosing: Vec::new(), place: None };
    match assembler.operand(&lambda) {
        Operand::Static(index) => image.statics[index as usize].clone(),
        Operand::Slot(_) => unreachable!("an outermost lambda has nothing to capture"),
    }
}

struct Assembler<'a> {
    program: &'a Program,
    image: &'a mut Image,
    scope: Scope,
    /// The functions around the one being compiled, outermost first.
    enclosing: Vec<Scope>,
    place: Option<Place>,
}

/// Where the value of a term goes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Target {
    /// A slot that nothing reads until the term has run.
    Slot(Slot),
    Return,
    Nowhere,
}

/// The jumps that wait to learn one address.
#[derive(Default)]
struct Label(Vec<usize>);

/// The target of a jump until its label is placed.
const PENDING: Address = Address::MAX;

impl Assembler<'_> {
    fn emit(&mut self, instruction: Instruction) {
        self.image.code.push(instruction);
        self.image.places.push(self.place);
    }

    fn here(&self) -> Address {
        self.image.code.len() as Address
    }

    fn emit_jump(&mut self, jump: Instruction, label: &mut Label) {
        label.0.push(self.image.code.len());
        self.emit(jump);
    }

    fn jump(&mut self, label: &mut Label) {
        self.emit_jump(Instruction::Jump { target: PENDING }, label);
    }

    fn jump_if_compare(&mut self, test: (Operand, CompareOp, Operand), is: bool, to: &mut Label) {
        let (left, op, right) = test;
        let (outcomes, target) = (Outcomes::of(op, is), PENDING);
        let jump = match (left, self.image.known_int(right)) {
            (Operand::Slot(left), Some(right)) => {
                Instruction::JumpIfCompareConstant { outcomes, left, right, target }
            }
            _ => Instruction::JumpIfCompare { outcomes, left, right, target },
        };
        self.emit_jump(jump, to);
    }

    fn place_label(&mut self, label: Label) {
        use Instruction::*;
        let here = self.here();
        for position in label.0 {
            if let Jump { target }
            | JumpIf { target, .. }
            | JumpIfCompare { target, .. }
            | JumpIfCompareConstant { target, .. }
            | JumpUnlessBuiltBy { target, .. }
            | PushHandler { target, .. } = &mut self.image.code[position]
            {
                *target = here;
            }
        }
    }

    fn pool(&mut self, operands: &[Operand]) -> Operands {
        let start = self.image.operands.len() as u32;
        self.image.operands.extend(operands);
        Operands { start, end: self.image.operands.len() as u32 }
    }

    /// Where the value of a term can be read. Any slot that it takes stays taken.
    fn operand(&mut self, term: &Term) -> Operand {
        match &*term.0 {
            Node::Constant(value) => self.image.constant(value.clone()),
            Node::Make(kind, fields) if fields.is_empty() => {
                self.image.constant(Value::new(*kind, Default::default()))
            }
            Node::Name(name) => self.read(*name),
            Node::Lambda(function) => deep(|| self.closures(&[(None, function)])[0]),
            _ => {
                let slot = self.scope.take_slots(1);
                self.term(term, Target::Slot(slot));
                Operand::Slot(slot)
            }
        }
    }

    fn operands(&mut self, terms: &[Term]) -> Vec<Operand> {
        let mut operands: Vec<_> = terms.iter().rev().map(|term| self.operand(term)).collect();
        operands.reverse();
        operands
    }

    fn deliver(&mut self, from: Operand, target: Target) {
        match target {
            Target::Slot(to) if from != Operand::Slot(to) => {
                self.emit(Instruction::Move { to, from });
            }
            Target::Return => self.emit(Instruction::Return { from }),
            Target::Slot(_) | Target::Nowhere => {}
        }
    }

    fn deliver_unit(&mut self, target: Target) {
        self.term(&Term::unit(), target);
    }

    /// Emits an instruction that writes one slot.
    fn produce(&mut self, target: Target, instruction: impl FnOnce(Slot) -> Instruction) {
        let to = if let Target::Slot(to) = target { to } else { self.scope.take_slots(1) };
        self.emit(instruction(to));
        self.deliver(Operand::Slot(to), target);
    }

    /// Runs one of several branches, and leaves for the place where they meet.
    fn branch(&mut self, term: &Term, target: Target, end: &mut Label) {
        self.term(term, target);
        if target != Target::Return {
            self.jump(end);
        }
    }

    fn term(&mut self, term: &Term, target: Target) {
        let mark = self.scope.mark();
        deep(|| self.node(term, target));
        self.scope.rewind(mark);
    }

    fn node(&mut self, term: &Term, target: Target) {
        match &*term.0 {
            Node::Constant(_) if target == Target::Nowhere => {}
            Node::Make(kind, fields) if !fields.is_empty() => {
                let fields = self.operands(fields);
                self.make(*kind, &fields, target);
            }
            Node::Constant(_) | Node::Name(_) | Node::Lambda(_) | Node::Make(..) => {
                let value = self.operand(term);
                self.deliver(value, target);
            }
            Node::Field(block, index) => {
                let (from, index) = (self.operand(block), *index as u32);
                self.produce(target, |to| Instruction::Field { to, from, index });
            }
            Node::Operate(operation, args) => {
                let args = self.operands(args);
                self.operate(*operation, &args, target);
            }
            Node::Apply(callee, args) => self.call(callee, args, target),
            Node::Define(var, value) => {
                let (from, global) = (self.operand(value), self.image.global(Name::Var(*var)));
                self.emit(Instruction::Define { global, from });
                self.deliver_unit(target);
            }
            Node::Let(name, value, body) => {
                let value = self.operand(value);
                self.scope.bind(*name, value);
                self.term(body, target);
            }
            Node::LetRec(group, body) => {
                let named: Vec<_> = group.iter().map(|(name, code)| (Some(*name), code)).collect();
                for ((name, _), closure) in group.iter().zip(self.closures(&named)) {
                    self.scope.bind(*name, closure);
                }
                self.term(body, target);
            }
            Node::Sequence(steps) => {
                for (position, step) in steps.iter().enumerate() {
                    let is_last = position + 1 == steps.len();
                    self.term(step, if is_last { target } else { Target::Nowhere });
                }
            }
            Node::If(condition, then, otherwise) => {
                let [mut skip, mut end] = Default::default();
                self.jump_if(condition, false, &mut skip);
                if target == Target::Nowhere && matches!(*otherwise.0, Node::Constant(_)) {
                    self.term(then, target);
                } else {
                    self.branch(then, target, &mut end);
                }
                self.place_label(skip);
                self.term(otherwise, target);
                self.place_label(end);
            }
            Node::Match { subject, arms, otherwise } => {
                self.matching(subject, arms, otherwise, target);
            }
            Node::Try { body, outcome, returned, raised } => {
                let [mut handler, mut end] = Default::default();
                let slot = self.scope.take_slots(1);
                let push = Instruction::PushHandler { exception: slot, target: PENDING };
                self.emit_jump(push, &mut handler);
                self.term(body, Target::Slot(slot));
                self.emit(Instruction::PopHandler);
                self.scope.bind(*outcome, Operand::Slot(slot));
                self.branch(returned, target, &mut end);
                self.place_label(handler);
                self.term(raised, target);
                self.place_label(end);
            }
            Node::While(condition, body) => {
                let (start, mut end) = (self.here(), Label::default());
                self.jump_if(condition, false, &mut end);
                self.term(body, Target::Nowhere);
                self.emit(Instruction::Repeat { target: start });
                self.place_label(end);
                self.deliver_unit(target);
            }
            Node::For { index, first, last, upward, body } => {
                self.count(*index, [first, last], *upward, body);
                self.deliver_unit(target);
            }
            Node::At(place, inner) => {
                let outer = self.place.replace(*place);
                self.term(inner, target);
                self.place = outer;
            }
            Node::Stuck => self.emit(Instruction::Stuck),
        }
    }

    fn make(&mut self, kind: Kind, fields: &[Operand], target: Target) {
        let fields = self.pool(fields);
        self.produce(target, |to| Instruction::Make { to, kind, fields });
    }

    /// A `for` loop. It compares before it steps, so that it can end at `max_int`.
    fn count(&mut self, index: Name, [first, last]: [&Term; 2], upward: bool, body: &Term) {
        let (beyond, step) = if upward { (CompareOp::Greater, 1) } else { (CompareOp::Less, -1) };
        let slot = self.scope.take_slots(1);
        self.term(first, Target::Slot(slot));
        let (current, last) = (Operand::Slot(slot), self.operand(last));
        let mut end = Label::default();
        self.jump_if_compare((current, beyond, last), true, &mut end);
        let start = self.here();
        self.scope.bind(index, current);
        self.term(body, Target::Nowhere);
        self.emit(Instruction::Count { step, index: slot, last, target: start });
        self.place_label(end);
    }

    /// Jumps if the condition has the value `is`, and otherwise falls through.
    fn jump_if(&mut self, condition: &Term, is: bool, label: &mut Label) {
        use CompareOp::*;
        let mark = self.scope.mark();
        deep(|| match &*condition.0 {
            Node::Constant(Value::Bool(truth)) => {
                if (*truth != 0) == is {
                    self.jump(label);
                }
            }
            Node::Operate(Operation::Primitive(Primitive::Basic(BasicOp::Not)), args) => {
                self.jump_if(&args[0], !is, label);
            }
            Node::Operate(Operation::Primitive(Primitive::Compare(op)), args)
                if matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual) =>
            {
                let args = self.operands(args);
                self.jump_if_compare((args[0], *op, args[1]), is, label);
            }
            Node::If(first, then, otherwise) if let Some(it) = short_circuit(then, otherwise) => {
                let mut end = Label::default();
                self.jump_if(first, it.when, if it.gives == is { label } else { &mut end });
                self.jump_if(it.second, is, label);
                self.place_label(end);
            }
            Node::If(first, then, otherwise) => {
                let [mut skip, mut end] = Default::default();
                self.jump_if(first, false, &mut skip);
                self.jump_if(then, is, label);
                self.jump(&mut end);
                self.place_label(skip);
                self.jump_if(otherwise, is, label);
                self.place_label(end);
            }
            _ => {
                let condition = self.operand(condition);
                self.emit_jump(Instruction::JumpIf { condition, is, target: PENDING }, label);
            }
        });
        self.scope.rewind(mark);
    }
}

/// `&&`, `||` or `==>`: it `gives` a constant `when` its first operand has that value.
struct ShortCircuit<'t> {
    when: bool,
    gives: bool,
    second: &'t Term,
}

fn short_circuit<'t>(then: &'t Term, otherwise: &'t Term) -> Option<ShortCircuit<'t>> {
    let (when, gives, second) = match (&*then.0, &*otherwise.0) {
        (Node::Constant(Value::Bool(gives)), _) => (true, gives, otherwise),
        (_, Node::Constant(Value::Bool(gives))) => (false, gives, then),
        _ => return None,
    };
    Some(ShortCircuit { when, gives: *gives != 0, second })
}
