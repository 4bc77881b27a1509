//! To a precondition, a pointer is its number, and a heap or a token is its pointers and values in
//! turn, the latest first. Heaps that differ in order seem unequal here; the run has the last word.

use refrain_ir::{HeapOp, PrefOp};

use super::value::{Kind, Value};
use super::{Found, Narrowing, Stop, Want};

fn heap<'a>(cells: impl IntoIterator<Item = Value<'a>>) -> Value<'a> {
    Value::Block(Kind::Iarray, cells.into_iter().collect())
}

impl<'a> Narrowing<'a> {
    pub(super) fn on_tokens(
        &mut self,
        op: PrefOp,
        args: &[Value<'a>],
        want: Want,
    ) -> Found<Value<'a>> {
        match (op, args) {
            (PrefOp::Own | PrefOp::Numbered, [it]) => Ok(it.clone()),
            (PrefOp::Empty, _) => Ok(heap([])),
            (PrefOp::Equal, [p, q]) => self.are_equal(p, q, want).map(Value::truth),
            (PrefOp::Adopt, [pointer, value, token]) => {
                self.on_heaps(HeapOp::Put, &[token.clone(), pointer.clone(), value.clone()], None)
            }
            _ => Err(Stop::Unknown),
        }
    }

    pub(super) fn on_heaps(
        &mut self,
        op: HeapOp,
        args: &[Value<'a>],
        want: Want,
    ) -> Found<Value<'a>> {
        let [first, second, rest @ ..] = args else { return Ok(heap([])) };
        let (cells, builtins) = (self.parts(first)?.1, &self.program.builtins);
        Ok(match op {
            HeapOp::Empty => heap([]),
            HeapOp::Put => heap([second].into_iter().chain(rest).chain(&*cells).cloned()),
            HeapOp::Union => heap(cells.iter().chain(&*self.parts(second)?.1).cloned()),
            HeapOp::Mem => Value::truth(self.look_up(first, second, want)?.is_some()),
            HeapOp::At => match self.look_up(first, second, None)? {
                Some(value) => Value::Block(Kind::Construct(builtins.some), [value].into()),
                None => Value::Block(Kind::Construct(builtins.none), [].into()),
            },
            HeapOp::Restrict | HeapOp::Exclude => {
                let mut kept = Vec::new();
                for cell in cells.chunks(2) {
                    if self.look_up(second, &cell[0], None)?.is_some() == (op == HeapOp::Restrict) {
                        kept.extend_from_slice(cell);
                    }
                }
                heap(kept)
            }
            HeapOp::Disjoint => Value::truth(self.all_are(first, second, false, want)?),
            HeapOp::SameDomain => Value::truth(
                self.all_are(first, second, true, want)?
                    && self.all_are(second, first, true, want)?,
            ),
        })
    }

    /// If the pointer is wanted and no other cell has it, the last cell is made to.
    fn look_up(
        &mut self,
        heap: &Value<'a>,
        pointer: &Value<'a>,
        want: Want,
    ) -> Found<Option<Value<'a>>> {
        let cells = self.parts(heap)?.1;
        for (at, cell) in cells.chunks(2).enumerate() {
            self.steps.spend(1)?;
            let is_last = 2 * at + 2 == cells.len();
            if self.are_equal(&cell[0], pointer, want.filter(|&wanted| is_last || !wanted))? {
                return Ok(Some(cell[1].clone()));
            }
        }
        Ok(None)
    }

    /// Whether each pointer of `heap` is inside `other`, or else whether each is outside it.
    fn all_are(
        &mut self,
        heap: &Value<'a>,
        other: &Value<'a>,
        inside: bool,
        want: Want,
    ) -> Found<bool> {
        let want = (want == Some(true)).then_some(inside);
        for cell in self.parts(heap)?.1.chunks(2) {
            if self.look_up(other, &cell[0], want)?.is_some() != inside {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
