//! Values as plain trees: the inputs that are tried, and the outputs that are shown.

use std::sync::Arc;

use refrain_ir::{Constant, ConstructorId, HeapMaker, HeapType, Program};

use crate::runtime::{SNAPSHOT, serial_of};
use crate::value::{Block, Kind, Value};
use crate::{Gives, Maker};

/// How many nodes of a value are shown.
const NODE_LIMIT: usize = 200;
/// How many bytes of a string, or bits of a number, are shown.
const SCALAR_LIMIT: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sample {
    /// An `Int` also stands for a value of a type variable.
    Constant(Constant),
    Tuple(Vec<Sample>),
    /// Lists, records, cells and exceptions too. Ghost fields are included.
    Construct(ConstructorId, Vec<Sample>),
    Iarray(Vec<Sample>),
    Array(Vec<Sample>),
    /// A function of one argument, by cases. With no `otherwise` it raises on other arguments.
    Table {
        cases: Vec<(Sample, Sample)>,
        otherwise: Option<Box<Sample>>,
    },
    /// Only in inputs: what a call makes, with one argument for each arrow.
    Call(Arc<Maker>, Vec<Sample>),
    /// Only in outputs: a value that has no source syntax, such as `<fun>`.
    Hidden(&'static str),
}

impl Sample {
    /// A value, with `...` for the rest of a large or cyclic one.
    pub(crate) fn of(program: &Program, value: &Value) -> Sample {
        Sampler { program, nodes_left: NODE_LIMIT, enclosing: Vec::new() }.value(value)
    }

    /// The samples directly inside, in the order of the fields of the value.
    pub fn parts(&self) -> Vec<&Sample> {
        match self {
            Sample::Constant(_) | Sample::Hidden(_) => Vec::new(),
            Sample::Tuple(parts)
            | Sample::Construct(_, parts)
            | Sample::Call(_, parts)
            | Sample::Iarray(parts)
            | Sample::Array(parts) => parts.iter().collect(),
            Sample::Table { cases, otherwise } => {
                let cases = cases.iter().flat_map(|(argument, result)| [argument, result]);
                cases.chain(otherwise.as_deref()).collect()
            }
        }
    }
}

const CLIPPED: Sample = Sample::Hidden("...");

struct Sampler<'a> {
    program: &'a Program,
    nodes_left: usize,
    enclosing: Vec<*const Block>,
}

impl Sampler<'_> {
    fn value(&mut self, value: &Value) -> Sample {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        Sample::Constant(match value {
            Value::Unit => Constant::Unit,
            Value::Bool(truth) => Constant::Bool(*truth != 0),
            Value::Char(code) => Constant::Char(*code as u8),
            Value::Int(n) => Constant::Int(*n),
            Value::Float(bits) => Constant::Float(*bits),
            Value::String(bytes) if bytes.len() > SCALAR_LIMIT => {
                return Sample::Hidden("<long string>");
            }
            Value::String(bytes) => Constant::String(bytes.as_slice().into()),
            Value::Bigint(n) if n.bits() > SCALAR_LIMIT as u64 => {
                return Sample::Hidden("<huge number>");
            }
            Value::Bigint(n) => Constant::Bigint((**n).clone()),
            Value::Block(block) => {
                let address = std::rc::Rc::as_ptr(block);
                if block.len() > 0 && (self.nodes_left == 0 || self.enclosing.contains(&address)) {
                    return CLIPPED;
                }
                self.enclosing.push(address);
                let sample = self.block(block);
                self.enclosing.pop();
                return sample;
            }
        })
    }

    fn block(&mut self, block: &Block) -> Sample {
        let fields = block.fields.borrow();
        match (block.kind, fields.as_slice()) {
            (Kind::Tuple, parts) => Sample::Tuple(self.each(parts)),
            (Kind::Data(id), parts) => {
                let declared = self.program[id].fields.len();
                Sample::Construct(id, self.each(&parts[..declared.min(parts.len())]))
            }
            (Kind::Iarray, items) => Sample::Iarray(self.some(items)),
            (Kind::Array, items) => Sample::Array(self.some(items)),
            (Kind::Handle, fields) => {
                fields.get(SNAPSHOT).map_or(Sample::Hidden("<abstr>"), |it| self.value(it))
            }
            (Kind::Pointer, [serial, _]) => {
                let serial = self.value(serial);
                self.made_by(HeapMaker::Pointer, vec![serial])
            }
            (Kind::Token, [_, heap]) => self.value(heap),
            (Kind::Heap, cells) => self.heap(cells),
            (Kind::Atomic | Kind::Pointer | Kind::Token, _) => Sample::Hidden("<abstr>"),
            (Kind::Table { .. }, entries) => {
                let pairs = entries.chunks_exact(2);
                let otherwise = pairs.remainder().first().map(|last| Box::new(self.value(last)));
                let cases = pairs.map(|pair| (self.value(&pair[0]), self.value(&pair[1])));
                Sample::Table { cases: cases.collect(), otherwise }
            }
            (Kind::Partial, [_, Value::Block(table)])
                if matches!(table.kind, Kind::Table { .. }) =>
            {
                self.block(table)
            }
            (Kind::Partial | Kind::Closure(_), _) => Sample::Hidden("<fun>"),
        }
    }

    fn heap(&mut self, cells: &[Value]) -> Sample {
        let shown = cells.len().min(self.nodes_left / 2 * 2);
        let rest = match shown < cells.len() {
            true => CLIPPED,
            false => self
                .made_by(HeapMaker::Empty(HeapType::Heap), vec![Sample::Constant(Constant::Unit)]),
        };
        cells[..shown].chunks(2).fold(rest, |rest, cell| {
            let serial = Sample::Constant(Constant::Int(serial_of(&cell[0]).unwrap_or(0)));
            let value = self.value(&cell[1]);
            self.made_by(HeapMaker::With(HeapType::Heap), vec![serial, value, rest])
        })
    }

    fn made_by(&self, maker: HeapMaker, args: Vec<Sample>) -> Sample {
        let call = |function| {
            Sample::Call(Maker { function, gives: Gives::Result(Vec::new()) }.into(), args)
        };
        self.program.heap_maker_var(maker).map_or(Sample::Hidden("<abstr>"), call)
    }

    fn each(&mut self, values: &[Value]) -> Vec<Sample> {
        values.iter().map(|value| self.value(value)).collect()
    }

    fn some(&mut self, items: &[Value]) -> Vec<Sample> {
        let shown = items.len().min(self.nodes_left);
        let mut samples = self.each(&items[..shown]);
        samples.extend((shown < items.len()).then_some(CLIPPED));
        samples
    }
}
