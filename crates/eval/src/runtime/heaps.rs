//! Pointers, heaps and tokens. Where ghost code is erased, a cell is a block and the rest is empty.
//!
//! Where it is kept, a token holds its heap and goes stale once it is consumed. That check owes
//! nothing to the mode checker.

use refrain_ir::{HeapOp, PrefOp};
use rustc_hash::{FxHashMap, FxHashSet};

use super::slices::pair;
use super::{Args, Runtime};
use crate::value::{Fields, Kind, Step, Stop, Value};

// The fields of a monitored pointer. A plain one has only its value.
const SERIAL: usize = 0;
const CONTENTS: usize = 1;

// The fields of a token.
const IS_STALE: usize = 0;
const HEAP: usize = 1;

/// The cells of an input are numbered from 0, and those that a run allocates from here.
pub const FIRST_NEW_CELL: i64 = 1 << 20;

#[derive(Default)]
pub struct Cells {
    allocated: i64,
    inputs: FxHashMap<i64, Value>,
    /// The cells of the input that some token owns.
    owned: FxHashSet<i64>,
}

/// A heap holds its pointers and their values in turn, in the order of the pointers.
fn new_heap<'v>(cells: impl Iterator<Item = &'v [Value]>) -> Value {
    Value::new(Kind::Heap, cells.flatten().cloned().collect())
}

fn new_token(heap: Value) -> Value {
    Value::new(Kind::Token, [false.into(), heap].into_iter().collect())
}

fn new_pointer(serial: i64, contents: Value) -> Value {
    Value::new(Kind::Pointer, [Value::Int(serial), contents].into_iter().collect())
}

pub fn serial_of(pointer: &Value) -> Option<i64> {
    pointer.field(SERIAL).and_then(|serial| serial.int()).ok()
}

/// The position of a pointer among the cells of a heap, or where it would go.
fn find(heap: &[Value], pointer: &Value) -> Result<usize, usize> {
    heap.as_chunks::<2>().0.binary_search_by_key(&serial_of(pointer), |[it, _]| serial_of(it))
}

impl Runtime<'_> {
    pub(super) fn heap(&mut self, op: HeapOp, [a, b, c, _]: Args) -> Step {
        if !self.is_monitored() {
            return Ok(Value::Unit);
        }
        if op == HeapOp::Empty {
            return Ok(new_heap(std::iter::empty()));
        }
        let (first, second) = (a.fields()?, b.fields()?);
        if !matches!(op, HeapOp::Mem | HeapOp::At) {
            self.spend((first.len() + second.len()) as u64 / 4)?;
        }
        let cells = || first.chunks(2);
        let is_shared = |cell: &&[Value]| find(&second, &cell[0]).is_ok();
        Ok(match op {
            HeapOp::Empty => unreachable!("it takes no heap"),
            HeapOp::Mem => find(&first, b).is_ok().into(),
            HeapOp::At => match find(&first, b) {
                Ok(at) => Value::data(self.program.builtins.some, [first[2 * at + 1].clone()]),
                Err(_) => Value::data(self.program.builtins.none, []),
            },
            HeapOp::Put => {
                let (before, after) = find(&first, b).map_or_else(|at| (at, at), |at| (at, at + 1));
                new_heap(
                    [&first[..2 * before], &[b.clone(), c.clone()], &first[2 * after..]]
                        .into_iter(),
                )
            }
            HeapOp::Union => {
                let others = second.chunks(2).filter(|cell| find(&first, &cell[0]).is_err());
                let mut all: Vec<_> = cells().chain(others).collect();
                all.sort_by_key(|cell| serial_of(&cell[0]));
                new_heap(all.into_iter())
            }
            HeapOp::Restrict => new_heap(cells().filter(is_shared)),
            HeapOp::Exclude => new_heap(cells().filter(|cell| !is_shared(cell))),
            HeapOp::Disjoint => (!cells().any(|cell| is_shared(&cell))).into(),
            HeapOp::SameDomain => {
                (first.len() == second.len() && cells().all(|cell| is_shared(&cell))).into()
            }
        })
    }

    /// `Alloc` and `Split` give a pair, which the caller makes a record.
    pub(super) fn pref(&mut self, op: PrefOp, args: Args) -> Step {
        let [a, b, c, _] = args;
        Ok(match op {
            PrefOp::Equal => a.is(b).into(),
            _ if self.is_monitored() => self.watched_pref(op, args)?,
            PrefOp::Read | PrefOp::Fetch => a.field(0)?,
            PrefOp::Write | PrefOp::Keep => a.set_field(0, b.clone()).map(|()| c.clone())?,
            PrefOp::Alloc => {
                pair(Value::new(Kind::Pointer, [a.clone()].into_iter().collect()), b.clone())
            }
            PrefOp::Split => pair(b.clone(), b.clone()),
            PrefOp::Empty => Value::new(Kind::Token, Fields::new()),
            PrefOp::Join => a.clone(),
            PrefOp::Own => Value::Unit,
            PrefOp::Numbered | PrefOp::Adopt => return Err(Stop::Stuck),
        })
    }

    fn watched_pref(&mut self, op: PrefOp, args @ [a, b, c, d]: Args) -> Step {
        let none = &Value::Unit;
        Ok(match op {
            PrefOp::Equal => self.pref(op, args)?,
            PrefOp::Own => a.field(HEAP)?,
            PrefOp::Empty => new_token(self.heap(HeapOp::Empty, args)?),
            PrefOp::Read | PrefOp::Fetch => a.field(CONTENTS)?,
            PrefOp::Keep => {
                let token = self.store(a, c, d)?;
                self.write(a, CONTENTS, b)?;
                token
            }
            PrefOp::Write => self.store(a, b, c)?,
            PrefOp::Alloc => {
                let pointer =
                    new_pointer(FIRST_NEW_CELL + self.monitor.cells.allocated, Value::Unit);
                self.monitor.cells.allocated += 1;
                let token = self.store(&pointer, a, b)?;
                pair(pointer, token)
            }
            PrefOp::Split => {
                let whole = self.given_up(b)?;
                let [left, right] = [HeapOp::Restrict, HeapOp::Exclude]
                    .map(|half| self.heap(half, [&whole, a, none, none]).map(new_token));
                pair(left?, right?)
            }
            PrefOp::Join => {
                let (a, b) = (self.given_up(a)?, self.given_up(b)?);
                new_token(self.heap(HeapOp::Union, [&a, &b, none, none])?)
            }
            PrefOp::Numbered => {
                let serial = a.int()?;
                let cell = self.monitor.cells.inputs.entry(serial);
                cell.or_insert_with(|| new_pointer(serial, Value::Unit)).clone()
            }
            // No program has two live tokens for one cell.
            PrefOp::Adopt => {
                let is_its_own =
                    self.heap(HeapOp::Mem, [&c.field(HEAP)?, a, none, none])?.truth()?;
                if !self.monitor.cells.owned.insert(a.field(SERIAL)?.int()?) && !is_its_own {
                    return Err(Stop::Stuck);
                }
                self.store(a, b, c)?
            }
        })
    }

    fn store(&mut self, pointer: &Value, value: &Value, token: &Value) -> Step {
        let old = self.given_up(token)?;
        self.write(pointer, CONTENTS, value)?;
        self.heap(HeapOp::Put, [&old, pointer, value, &Value::Unit]).map(new_token)
    }

    /// The heap of a token that is consumed. To a predicate it is only a snapshot.
    fn given_up(&mut self, token: &Value) -> Step {
        if !self.is_in_predicate() {
            token.set_field(IS_STALE, true.into())?;
        }
        token.field(HEAP)
    }

    pub(super) fn is_stale_token(&self, token: &Value) -> Step<bool> {
        Ok(!self.is_in_predicate() && token.field(IS_STALE)?.truth()?)
    }
}
