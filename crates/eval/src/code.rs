//! Bytecode, for a machine whose registers are the slots of the current frame.

use std::ops::Range;

use refrain_ir::{CompareOp, ConstructorId, IntOp};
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
    Slot(Slot),
    /// A constant or a top-level variable.
    Static(u32),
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
pub enum Instruction {
    Move {
        to: Slot,
        from: Operand,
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
    /// The commonest primitives, spared the cost of `Operate`.
    Int {
        to: Slot,
        op: IntOp,
        left: Operand,
        right: Operand,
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
    JumpIf {
        condition: Operand,
        is: bool,
        target: Address,
    },
    JumpIfCompare {
        op: CompareOp,
        left: Operand,
        right: Operand,
        is: bool,
        target: Address,
    },
    JumpUnlessBuiltBy {
        subject: Operand,
        constructor: ConstructorId,
        target: Address,
    },
    /// The callee lies in `at` and its arguments after it. Its frame starts there, and its result
    /// is left there.
    Call {
        at: Slot,
        count: u32,
    },
    TailCall {
        at: Slot,
        count: u32,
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
