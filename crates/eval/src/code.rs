//! Bytecode, for a machine whose registers are the slots of the current frame.

use std::cmp::Ordering;
use std::ops::Range;

use refrain_ir::{BasicOp, CompareOp, ConstructorId, IntOp};
use rustc_hash::FxHashMap;

use crate::blame::Place;
use crate::term::{Name, Operation};
use crate::value::{Kind, Value};

/// A position in a frame. Slot 0 holds the running closure, and the arguments follow.
pub type Slot = u32;
/// A position in the code.
pub type Address = u32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FunctionId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    /// A constant or a top-level variable.
    Static(u32),
    Slot(Slot),
}

impl Operand {
    /// Where it lies in the stack, when the running frame starts at `base`.
    #[inline(always)]
    pub fn position(self, base: usize) -> usize {
        let (Operand::Static(offset) | Operand::Slot(offset)) = self;
        offset as usize + base * usize::from(matches!(self, Operand::Slot(_)))
    }
}

/// Some outcomes of a comparison, with a bit each: unordered, greater, equal and less.
#[derive(Clone, Copy)]
pub struct Outcomes(u8);

impl Outcomes {
    /// Those under which `=`, `<>` or an ordering has the value `is`.
    pub fn of(op: CompareOp, is: bool) -> Outcomes {
        let satisfying: u8 = match op {
            CompareOp::Less => 0b0001,
            CompareOp::LessEqual => 0b0011,
            CompareOp::Greater => 0b0100,
            CompareOp::GreaterEqual => 0b0110,
            CompareOp::NotEqual => 0b1101,
            _ => 0b0010,
        };
        Outcomes(if is { satisfying } else { !satisfying })
    }

    #[inline(always)]
    pub fn contain(self, order: Option<Ordering>) -> bool {
        u32::from(self.0) >> order.map_or(3, |order| order as i8 + 1) & 1 == 1
    }
}

/// Operands that lie together in [`Image::operands`].
#[derive(Clone, Copy)]
pub struct Operands {
    pub start: u32,
    pub end: u32,
}

impl Operands {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Instruction {
    Move {
        to: Slot,
        from: Operand,
    },
    /// A move from a slot that is not read again, which then keeps nothing alive.
    Take {
        to: Slot,
        from: Slot,
    },
    Define {
        global: u32,
        from: Operand,
    },
    /// Also reads a captured value, from the closure in slot 0.
    Field {
        to: Slot,
        from: Operand,
        index: u32,
    },
    /// Copies the first fields of a block to consecutive slots, which lie above it.
    Unpack {
        to: Slot,
        from: Operand,
        count: u32,
    },
    Make {
        to: Slot,
        kind: Kind,
        fields: Operands,
    },
    /// Another function of the running one's recursive group, which captures the same values.
    /// Building it afresh keeps closures free of cycles.
    Sibling {
        to: Slot,
        function: FunctionId,
    },
    // The commonest primitives are spared the cost of `Operate`.
    Int {
        to: Slot,
        op: IntOp,
        left: Operand,
        right: Operand,
    },
    AddConstant {
        to: Slot,
        from: Slot,
        constant: i64,
    },
    Float {
        to: Slot,
        op: fn(f64, f64) -> f64,
        left: Operand,
        right: Operand,
    },
    Compare {
        op: CompareOp,
        to: Slot,
        left: Operand,
        right: Operand,
    },
    Basic {
        op: BasicOp,
        to: Slot,
        from: Operand,
    },
    SetField {
        block: Operand,
        index: u32,
        from: Operand,
    },
    Element {
        to: Slot,
        array: Operand,
        index: Operand,
    },
    SetElement {
        array: Operand,
        index: Operand,
        from: Operand,
    },
    Byte {
        to: Slot,
        string: Operand,
        index: Operand,
    },
    Length {
        to: Slot,
        of: Operand,
    },
    Operate {
        to: Slot,
        operation: Operation,
        args: Operands,
    },
    Jump {
        target: Address,
    },
    /// A jump backward, which costs a step.
    Repeat {
        target: Address,
    },
    /// Steps the index of a `for` loop and repeats, unless it is the last.
    Count {
        step: i8,
        index: Slot,
        last: Operand,
        target: Address,
    },
    JumpIf {
        condition: Operand,
        is: bool,
        target: Address,
    },
    JumpIfCompare {
        outcomes: Outcomes,
        left: Operand,
        right: Operand,
        target: Address,
    },
    JumpIfCompareConstant {
        outcomes: Outcomes,
        left: Slot,
        right: i64,
        target: Address,
    },
    JumpUnlessBuiltBy {
        subject: Operand,
        constructor: ConstructorId,
        target: Address,
    },
    /// The arguments lie after `at`. The callee's frame starts there, and its result is left there.
    Call {
        callee: Operand,
        at: Slot,
        count: u32,
    },
    /// The arguments have taken the place of those of the running function.
    TailCall {
        callee: Operand,
        count: u32,
    },
    /// A call of a function that takes just these arguments, and never reads its closure.
    CallKnown {
        callee: Header,
        at: Slot,
    },
    TailCallKnown {
        callee: Header,
    },
    Return {
        from: Operand,
    },
    PushHandler {
        exception: Slot,
        target: Address,
    },
    PopHandler,
    Stuck,
    /// Hands slot 0 back to whoever started the machine.
    Finish,
}

#[derive(Clone, Copy, Default)]
pub struct Header {
    pub entry: Address,
    pub arity: u32,
    pub frame_size: u32,
    /// Whether it finds itself and its siblings through slot 0.
    pub is_local_rec: bool,
}

/// All that has been compiled so far.
pub struct Image {
    pub monitored: bool,
    /// Whether a tail call is made as any other.
    pub keeps_frames: bool,
    pub code: Vec<Instruction>,
    /// Where each instruction comes from, in monitored code.
    pub places: Vec<Option<Place>>,
    pub operands: Vec<Operand>,
    pub functions: Vec<Header>,
    /// What the statics hold when a run starts.
    pub statics: Vec<Value>,
    globals: FxHashMap<Name, u32>,
}

impl Image {
    /// Where the outermost call returns to.
    pub const FINISH: Address = 0;
    /// The body of a call whose result is already in slot 0.
    pub const RETURN: Address = 1;

    pub fn new(monitored: bool) -> Image {
        Image {
            monitored,
            keeps_frames: monitored,
            code: vec![Instruction::Finish, Instruction::Return { from: Operand::Slot(0) }],
            places: vec![None; 2],
            operands: Vec::new(),
            functions: Vec::new(),
            statics: Vec::new(),
            globals: FxHashMap::default(),
        }
    }

    pub fn constant(&mut self, value: Value) -> Operand {
        self.statics.push(value);
        Operand::Static(self.statics.len() as u32 - 1)
    }

    /// The value of an integer constant. A top-level variable is `()` until it is set.
    pub fn known_int(&self, operand: Operand) -> Option<i64> {
        let Operand::Static(index) = operand else { return None };
        self.statics[index as usize].int().ok()
    }

    /// The code of a closure that takes exactly `count` arguments.
    #[inline(always)]
    pub fn exact_callee(&self, callee: &Value, count: u32) -> Option<Header> {
        let Value::Block(block) = callee else { return None };
        let Kind::Closure(function) = block.kind else { return None };
        Some(self.functions[function.0 as usize]).filter(|header| header.arity == count)
    }

    /// The static that holds a top-level name.
    pub fn global(&mut self, name: Name) -> u32 {
        *self.globals.entry(name).or_insert_with(|| {
            self.statics.push(Value::Unit);
            self.statics.len() as u32 - 1
        })
    }

    pub fn find_global(&self, name: Name) -> Option<u32> {
        self.globals.get(&name).copied()
    }
}
