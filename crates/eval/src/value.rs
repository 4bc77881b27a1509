//! The values of a running program, and the ways in which a run stops.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use num_bigint::BigInt;
use refrain_ir::{Builtins, Constant, ConstructorId, Program};
use smallvec::SmallVec;

use crate::blame::Failure;
use crate::code::FunctionId;

/// Every payload is one word, so that a value travels in two registers.
#[derive(Default)]
pub enum Value {
    /// Also what is left of erased code.
    #[default]
    Unit,
    Bool(i64),
    Char(i64),
    Int(i64),
    Float(u64),
    String(Rc<Vec<u8>>),
    Bigint(Rc<BigInt>),
    Block(Rc<Block>),
}

pub struct Block {
    pub kind: Kind,
    pub fields: RefCell<Fields>,
}

pub type Fields = SmallVec<[Value; INLINE_FIELDS]>;

/// A block with more takes a second allocation.
pub const INLINE_FIELDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Tuple,
    /// A local exception has one more field, which tells its evaluations apart.
    Data(ConstructorId),
    Iarray,
    Array,
    /// A slice or an owned array: its memory, an offset and a length, and more if it is monitored.
    Handle,
    /// A cell of `Pref`: its number if it is monitored, and its value.
    Pointer,
    /// Pointers and their values in turn. Like a token, it exists only where ghost code is kept.
    Heap,
    /// Whether it is stale, and its heap.
    Token,
    /// What its invariant holds, its key, and its integer.
    Atomic,
    /// Holds the values that the function captures.
    Closure(FunctionId),
    /// Holds a closure, and then too few arguments for it.
    Partial,
    /// The cases of an input function: arguments and results in turn, and then any other result.
    Table {
        may_raise: bool,
    },
}

/// Why a computation gave no value.
pub enum Stop {
    Raise(Value),
    Exit(i32),
    /// A monitor found an obligation to be false.
    Failed(Box<Failure>),
    /// The local function that a replay waits for has been bound.
    Probed(Value),
    /// Another thread is to run. It never leaves the machine.
    Switched,
    OutOfSteps,
    OutOfMemory,
    Io(std::io::Error),
    /// A replay needed input, a file or the environment.
    Outside,
    /// It needed a value that is only declared here.
    Missing(refrain_diagnostics::Span),
    /// It reached broken code, or a replay cannot tell what a real run would do.
    Stuck,
}

pub type Step<T = Value> = Result<T, Stop>;

impl Value {
    pub fn from_constant(constant: &Constant) -> Value {
        match constant {
            Constant::Unit => Value::Unit,
            Constant::Bool(truth) => Value::from(*truth),
            Constant::Int(n) => Value::Int(*n),
            Constant::Bigint(n) => Value::from(n.clone()),
            Constant::Char(byte) => Value::Char((*byte).into()),
            Constant::Float(bits) => Value::Float(*bits),
            Constant::String(bytes) => Value::from(bytes.to_vec()),
        }
    }

    #[inline]
    pub fn new(kind: Kind, fields: Fields) -> Value {
        Value::Block(Block::new(kind, fields))
    }

    /// Whether it owns no memory.
    #[inline(always)]
    pub fn is_immediate(&self) -> bool {
        !matches!(self, Value::String(_) | Value::Bigint(_) | Value::Block(_))
    }

    #[inline(never)]
    fn clone_any(&self) -> Value {
        match self {
            Value::Unit => Value::Unit,
            Value::Bool(truth) => Value::Bool(*truth),
            Value::Char(code) => Value::Char(*code),
            Value::Int(n) => Value::Int(*n),
            Value::Float(bits) => Value::Float(*bits),
            Value::String(bytes) => Value::String(bytes.clone()),
            Value::Bigint(n) => Value::Bigint(n.clone()),
            Value::Block(block) => Value::Block(block.clone()),
        }
    }

    pub fn data(constructor: ConstructorId, fields: impl IntoIterator<Item = Value>) -> Value {
        Value::new(Kind::Data(constructor), fields.into_iter().collect())
    }

    pub fn list(builtins: &Builtins, items: &[Value]) -> Value {
        let cons = |tail, head: &Value| Value::data(builtins.cons, [head.clone(), tail]);
        items.iter().rev().fold(Value::data(builtins.nil, []), cons)
    }

    #[inline]
    pub fn truth(&self) -> Step<bool> {
        if let Value::Bool(truth) = self { Ok(*truth != 0) } else { Err(Stop::Stuck) }
    }

    #[inline]
    pub fn int(&self) -> Step<i64> {
        if let Value::Int(n) = self { Ok(*n) } else { Err(Stop::Stuck) }
    }

    pub fn char(&self) -> Step<u8> {
        if let Value::Char(code) = self { Ok(*code as u8) } else { Err(Stop::Stuck) }
    }

    pub fn float(&self) -> Step<f64> {
        if let Value::Float(bits) = self { Ok(f64::from_bits(*bits)) } else { Err(Stop::Stuck) }
    }

    pub fn bytes(&self) -> Step<&[u8]> {
        if let Value::String(bytes) = self { Ok(bytes) } else { Err(Stop::Stuck) }
    }

    pub fn bigint(&self) -> Step<&BigInt> {
        if let Value::Bigint(n) = self { Ok(n) } else { Err(Stop::Stuck) }
    }

    #[inline]
    pub fn block(&self) -> Step<&Rc<Block>> {
        if let Value::Block(block) = self { Ok(block) } else { Err(Stop::Stuck) }
    }

    #[inline]
    pub fn fields(&self) -> Step<Ref<'_, Fields>> {
        Ok(self.block()?.fields.borrow())
    }

    /// Of a string or an array.
    #[inline(always)]
    pub fn length(&self) -> Step<i64> {
        Ok(if let Value::String(bytes) = self { bytes.len() } else { self.block()?.len() } as i64)
    }

    #[inline(always)]
    pub fn field(&self, index: usize) -> Step {
        match self.fields()?.get(index) {
            Some(field) => Ok(field.clone()),
            None => Err(Stop::Stuck),
        }
    }

    #[inline(always)]
    pub fn set_field(&self, index: usize, value: Value) -> Step<()> {
        match (self.block()?.fields.borrow_mut().get_mut(index), value) {
            (Some(Value::Int(old)), Value::Int(new)) => *old = new,
            (Some(field), value) => *field = value,
            (None, _) => return Err(Stop::Stuck),
        }
        Ok(())
    }

    /// The elements of a list.
    pub fn items(&self) -> Step<Vec<Value>> {
        let (mut items, mut rest) = (Vec::new(), self.clone());
        while !rest.fields()?.is_empty() {
            items.push(rest.field(0)?);
            rest = rest.field(1)?;
        }
        Ok(items)
    }

    /// OCaml's `==`, under which there is one empty array and one of each constant constructor.
    pub fn is(&self, other: &Value) -> bool {
        use Value::*;
        match (self, other) {
            (Unit, Unit) => true,
            (Bool(a), Bool(b)) | (Char(a), Char(b)) | (Int(a), Int(b)) => a == b,
            (Float(a), Float(b)) => a == b,
            (String(a), String(b)) => Rc::ptr_eq(a, b),
            (Bigint(a), Bigint(b)) => Rc::ptr_eq(a, b),
            (Block(a), Block(b)) => {
                Rc::ptr_eq(a, b) || (a.kind == b.kind && a.len() == 0 && b.len() == 0)
            }
            _ => false,
        }
    }
}

/// OCaml numbers the constant constructors of a type apart from the others. An exception has none.
pub fn ocaml_tag(program: &Program, id: ConstructorId) -> Option<usize> {
    let is_constant = |id: ConstructorId| program[id].fields.is_empty();
    let siblings = program[program[id].owner].constructors().iter();
    siblings.filter(|&&other| is_constant(other) == is_constant(id)).position(|&other| other == id)
}

/// Two tests for the commonest kinds are quicker than the jump table of a derived `Clone`.
impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Value {
        match self {
            Value::Int(n) => Value::Int(*n),
            Value::Block(block) => Value::Block(block.clone()),
            _ => self.clone_any(),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Bool(truth.into())
    }
}

impl From<f64> for Value {
    fn from(x: f64) -> Value {
        Value::Float(x.to_bits())
    }
}

impl From<BigInt> for Value {
    fn from(n: BigInt) -> Value {
        Value::Bigint(Rc::new(n))
    }
}

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Value {
        Value::String(Rc::new(bytes))
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::from(text.into_bytes())
    }
}

impl Block {
    pub fn new(kind: Kind, fields: Fields) -> Rc<Block> {
        Rc::new(Block { kind, fields: RefCell::new(fields) })
    }

    pub fn len(&self) -> usize {
        self.fields.borrow().len()
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Closure(_) | Kind::Partial)
    }

    pub fn is_mutable(&self, program: &Program) -> bool {
        match self.kind {
            Kind::Data(constructor) => program[constructor].fields.iter().any(|f| f.mutable),
            kind => matches!(kind, Kind::Array | Kind::Atomic),
        }
    }

    /// Lets go of every inner block, and hands over those that nothing else holds.
    fn release(&self, orphans: &mut SmallVec<[Rc<Block>; 8]>) {
        let mut fields = self.fields.borrow_mut();
        while let Some(field) = fields.pop() {
            if let Value::Block(block) = field
                && Rc::strong_count(&block) == 1
            {
                orphans.push(block);
            }
        }
    }
}

/// Frees with a work list, as a chain of blocks may be of any length.
impl Drop for Block {
    fn drop(&mut self) {
        if self.fields.get_mut().is_empty() {
            return;
        }
        let mut orphans = SmallVec::new();
        self.release(&mut orphans);
        while let Some(orphan) = orphans.pop() {
            orphan.release(&mut orphans);
        }
    }
}
