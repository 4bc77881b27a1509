//! Strings and both kinds of array, which share their bounds and their costs.

use std::rc::Rc;

use refrain_ir::{IarrayOp, MAX_LENGTH, StringOp};

use super::{Args, Runtime};
use crate::value::{Fields, Kind, Step, Stop, Value};

pub fn sequence(kind: Kind, items: Vec<Value>) -> Value {
    Value::new(kind, Fields::from_vec(items))
}

impl Runtime<'_> {
    pub(super) fn iarray(&mut self, op: IarrayOp, [a, b, c, _]: Args) -> Step {
        let items = match op {
            IarrayOp::Length => return a.length().map(Value::Int),
            IarrayOp::Get => return self.element(&a.fields()?, b).cloned(),
            IarrayOp::Append => self.joined(&[&a.fields()?, &b.fields()?])?,
            IarrayOp::Sub => self.part(&a.fields()?, b, c, "Iarray.sub")?,
            IarrayOp::Make => self.repeated(a, b.clone(), "Iarray.make")?,
        };
        Ok(sequence(Kind::Iarray, items))
    }

    pub(super) fn string(&mut self, op: StringOp, [a, b, c, _]: Args) -> Step {
        let bytes = match op {
            StringOp::Length => return a.length().map(Value::Int),
            StringOp::Get => return Ok(Value::Char((*self.element(a.bytes()?, b)?).into())),
            StringOp::Append => self.joined(&[a.bytes()?, b.bytes()?])?,
            StringOp::Sub => self.part(a.bytes()?, b, c, "String.sub / Bytes.sub")?,
            StringOp::Make => self.repeated(a, b.char()?, "Bytes.create")?,
        };
        Ok(Value::from(bytes))
    }

    /// Replaces the bytes from `position` on, of the string in a cell.
    pub(super) fn overwrite_text(&mut self, cell: &Value, position: &Value, new: &Value) -> Step {
        let (new, length) = (new.bytes()?, cell.field(0)?.bytes()?.len());
        let position = self.index(position, (length + 1).saturating_sub(new.len()))?;
        self.edit_text(cell, new.len(), |text| {
            text[position..][..new.len()].copy_from_slice(new);
            Ok(())
        })
    }

    /// Adds to the end of the string in a cell.
    pub(super) fn extend_text(&mut self, cell: &Value, new: &Value) -> Step {
        let new = new.bytes()?;
        self.edit_text(cell, new.len(), |text| {
            text.try_reserve(new.len()).map_err(|_| Stop::OutOfMemory)?;
            text.extend_from_slice(new);
            Ok(())
        })
    }

    /// Writes `count` bytes in place. A string that something else holds is copied first.
    fn edit_text(
        &mut self,
        cell: &Value,
        count: usize,
        edit: impl FnOnce(&mut Vec<u8>) -> Step<()>,
    ) -> Step {
        let mut fields = cell.block()?.fields.borrow_mut();
        let Some(Value::String(text)) = fields.first_mut() else { return Err(Stop::Stuck) };
        let copied = if Rc::strong_count(text) > 1 { text.len() } else { 0 };
        self.spend((count + copied) as u64 / 16)?;
        edit(Rc::make_mut(text)).map(|()| Value::Unit)
    }

    /// Pays for room, so that a replay runs out of steps long before it runs out of memory.
    pub(super) fn room<T>(&mut self, length: usize) -> Step<Vec<T>> {
        let bytes = length.checked_mul(size_of::<T>()).ok_or(Stop::OutOfMemory)?;
        self.spend(bytes as u64 / 16)?;
        let mut items = Vec::new();
        items.try_reserve_exact(length).map_err(|_| Stop::OutOfMemory)?;
        Ok(items)
    }

    #[inline(always)]
    pub(super) fn index(&self, index: &Value, length: usize) -> Step<usize> {
        match usize::try_from(index.int()?) {
            Ok(index) if index < length => Ok(index),
            _ => Err(self.invalid("index out of bounds")),
        }
    }

    #[inline(always)]
    pub fn set_element(&mut self, array: &Value, index: &Value, value: &Value) -> Step<()> {
        self.write(array, self.index(index, array.block()?.len())?, value)
    }

    #[inline(always)]
    pub fn element<'v, T>(&self, items: &'v [T], index: &Value) -> Step<&'v T> {
        Ok(&items[self.index(index, items.len())?])
    }

    pub(super) fn joined<T: Clone>(&mut self, parts: &[&[T]]) -> Step<Vec<T>> {
        let length = parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.len()));
        let mut items = self.room(length)?;
        parts.iter().for_each(|part| items.extend_from_slice(part));
        Ok(items)
    }

    pub(super) fn part<T: Clone>(
        &mut self,
        items: &[T],
        position: &Value,
        count: &Value,
        name: &str,
    ) -> Step<Vec<T>> {
        let (position, count) = (position.int()?, count.int()?);
        if position < 0 || count < 0 || position + count > items.len() as i64 {
            return Err(self.invalid(name));
        }
        self.joined(&[&items[position as usize..][..count as usize]])
    }

    pub(super) fn repeated<T: Clone>(
        &mut self,
        count: &Value,
        item: T,
        name: &str,
    ) -> Step<Vec<T>> {
        let count = count.int()?;
        if !(0..=MAX_LENGTH).contains(&count) {
            return Err(self.invalid(name));
        }
        let mut items = self.room(count as usize)?;
        items.resize(count as usize, item);
        Ok(items)
    }
}
