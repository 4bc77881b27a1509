//! Slices and owned arrays. A handle is a range of a block, which is written in place.

use refrain_ir::SliceOp;

use super::sequences::sequence;
use super::{Args, Runtime};
use crate::value::{Fields, Kind, Step, Stop, Value};

/// The first fields of a handle. Its memory becomes an `iarray` with no copy, so it is one already.
#[derive(Clone)]
pub(super) struct Range {
    pub memory: Value,
    offset: usize,
    length: usize,
}

impl Range {
    pub fn of(handle: &Value) -> Step<Range> {
        let [memory, offset, length, ..] = &handle.fields()?[..] else { return Err(Stop::Stuck) };
        let (offset, length) = (offset.int()? as usize, length.int()? as usize);
        Ok(Range { memory: memory.clone(), offset, length })
    }

    pub fn whole(memory: Value) -> Step<Range> {
        Ok(Range { length: memory.block()?.len(), offset: 0, memory })
    }

    pub fn fields(self) -> Fields {
        [self.memory, Value::Int(self.offset as i64), Value::Int(self.length as i64)].into()
    }

    pub fn handle(self) -> Value {
        Value::new(Kind::Handle, self.fields())
    }
}

pub(super) fn pair(first: Value, second: Value) -> Value {
    Value::new(Kind::Tuple, [first, second].into_iter().collect())
}

impl Runtime<'_> {
    pub(super) fn slice(&mut self, op: SliceOp, args: Args) -> Step {
        if self.is_monitored() { self.watched_slice(op, args) } else { self.plain_slice(op, args) }
    }

    pub(super) fn plain_slice(&mut self, op: SliceOp, [a, b, c, _]: Args) -> Step {
        Ok(match op {
            SliceOp::Get => {
                let handle = a.fields()?;
                handle[0].field(self.position(&handle, b)?)?
            }
            SliceOp::Set => {
                let handle = a.fields()?;
                handle[0].set_field(self.position(&handle, b)?, c.clone())?;
                a.clone()
            }
            SliceOp::Length => a.field(2)?,
            SliceOp::Snapshot => self.elements(&Range::of(a)?)?,
            SliceOp::OfIarray => Range::whole(self.elements(&Range::whole(a.clone())?)?)?.handle(),
            SliceOp::IntoIarray => match Range::of(a)? {
                range if range.length == range.memory.block()?.len() => range.memory,
                piece => self.elements(&piece)?,
            },
            SliceOp::Split => {
                let whole = Range::of(a)?;
                let k = self.index(b, whole.length + 1)?;
                let (offset, length) = (whole.offset + k, whole.length - k);
                let right = Range { offset, length, ..whole.clone() };
                pair(Range { length: k, ..whole }.handle(), right.handle())
            }
            SliceOp::Append => self.rejoined(Range::of(a)?, Range::of(b)?)?.handle(),
            SliceOp::Lend => pair(a.clone(), a.clone()),
            SliceOp::Resume => a.clone(),
            SliceOp::Finish => Value::Unit,
            // Only ghost code asks.
            SliceOp::Current | SliceOp::Final => return Err(Stop::Stuck),
        })
    }

    /// Where an index of a handle lies in its memory.
    fn position(&self, handle: &[Value], index: &Value) -> Step<usize> {
        Ok(handle[1].int()? as usize + self.index(index, handle[2].int()? as usize)?)
    }

    /// A copy of what a range holds now.
    pub(super) fn elements(&mut self, range: &Range) -> Step {
        let items = self.joined(&[&range.memory.fields()?[range.offset..][..range.length]])?;
        Ok(sequence(Kind::Iarray, items))
    }

    fn rejoined(&mut self, left: Range, right: Range) -> Step<Range> {
        if left.memory.is(&right.memory) && left.offset + left.length == right.offset {
            return Ok(Range { length: left.length + right.length, ..left });
        }
        let (left, right) = (self.elements(&left)?, self.elements(&right)?);
        let items = self.joined(&[&left.fields()?, &right.fields()?])?;
        Range::whole(sequence(Kind::Iarray, items))
    }
}
