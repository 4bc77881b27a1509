//! The primitives on their own, for those who evaluate part of a program by other means.

use refrain_diagnostics::{Sources, deep};
use refrain_ir::{Primitive, Program};

use crate::Sample;
use crate::blame::Blames;
use crate::runtime::Runtime;
use crate::term::Operation;
use crate::value::{Kind, Step, Stop, Value};

const STEPS: u64 = 1 << 16;

pub struct Primitives<'a> {
    program: &'a Program,
    sources: Sources,
    blames: Blames,
}

/// Why a primitive gave no value.
#[derive(Debug, PartialEq, Eq)]
pub enum NoValue {
    Raised,
    /// An argument is not plain data, or the work is too much.
    Unknown,
}

impl<'a> Primitives<'a> {
    pub fn new(program: &'a Program) -> Self {
        Primitives { program, sources: Sources::default(), blames: Blames::default() }
    }

    pub fn apply(&self, op: Primitive, args: &[Sample]) -> Result<Sample, NoValue> {
        let values = args.iter().map(|arg| self.value(arg)).collect::<Step<Vec<_>>>();
        let result = values.and_then(|values| {
            let args = std::array::from_fn(|index| values.get(index).unwrap_or(&Value::Unit));
            let mut runtime = Runtime::replaying(self.program, &self.sources, &self.blames, STEPS);
            runtime.operate(Operation::Primitive(op), args)
        });
        match result {
            Ok(value) => Ok(Sample::of(self.program, &value)),
            Err(Stop::Raise(_)) => Err(NoValue::Raised),
            Err(_) => Err(NoValue::Unknown),
        }
    }

    fn value(&self, sample: &Sample) -> Step {
        let (kind, parts) = match sample {
            Sample::Constant(constant) => return Ok(Value::from_constant(constant)),
            Sample::Tuple(parts) => (Kind::Tuple, parts),
            Sample::Iarray(parts) => (Kind::Iarray, parts),
            Sample::Construct(id, parts) => (Kind::Data(self.program.representation(*id)), parts),
            _ => return Err(Stop::Stuck),
        };
        Ok(Value::new(kind, deep(|| parts.iter().map(|it| self.value(it)).collect::<Step<_>>())?))
    }
}
