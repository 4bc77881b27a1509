//! Pointers and heaps, which no source text can write: `cell0`, and `{cell0 -> 4; cell1 -> 9}`.

use std::collections::BTreeMap;

use refrain_ir::{Constant, HeapMaker};

use super::{Level, Printer};
use crate::Sample;
use crate::runtime::FIRST_NEW_CELL;

fn number(sample: &Sample) -> i64 {
    if let Sample::Constant(Constant::Int(number)) = sample { *number } else { 0 }
}

fn name(number: i64) -> String {
    match number - FIRST_NEW_CELL {
        ..0 => format!("cell{number}"),
        new => format!("new_cell{new}"),
    }
}

impl Printer<'_> {
    pub(super) fn cells(&self, maker: HeapMaker, mut args: &[Sample]) -> String {
        if maker == HeapMaker::Pointer {
            return name(args.first().map_or(0, number));
        }
        let (mut cells, mut clipped) = (BTreeMap::new(), None);
        while let [pointer, value, others] = args {
            cells.entry(number(pointer)).or_insert(value);
            match others {
                Sample::Call(_, inner) => args = inner,
                _ => (args, clipped) = (&[], Some("...".to_owned())),
            }
        }
        let cell = |(at, value)| format!("{} -> {}", name(at), self.at(Level::Application, value));
        format!("{{{}}}", Vec::from_iter(cells.into_iter().map(cell).chain(clipped)).join("; "))
    }
}
