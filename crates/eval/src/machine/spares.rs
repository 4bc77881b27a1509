//! Storing values, and using dead blocks again, which costs far less than allocating.

use std::mem::{forget, replace};
use std::rc::Rc;

use crate::value::{Block, Fields, INLINE_FIELDS, Kind, Value};

/// Together these keep the spares to some tens of megabytes.
const MOST_SPARES: usize = 1 << 16;
const MOST_FIELDS: usize = 16;

#[derive(Default)]
pub struct Spares {
    /// Blocks with no fields, which nothing else holds: narrow ones, and those with room elsewhere.
    empty: [Vec<Rc<Block>>; 2],
    /// The work list of `reclaim`.
    dead: Vec<Rc<Block>>,
}

impl Spares {
    /// `*slot = value`, with no call in the common cases.
    #[inline(always)]
    pub fn store(&mut self, slot: &mut Value, value: Value) {
        let old = replace(slot, value);
        if old.is_immediate() {
            forget(old);
        } else if let Value::Block(block) = old {
            if Rc::strong_count(&block) == 1 {
                self.reclaim(block);
            }
        } else {
            drop(old);
        }
    }

    #[inline(always)]
    pub fn make(&mut self, kind: Kind, fields: impl ExactSizeIterator<Item = Value>) -> Value {
        let spare = self.empty[usize::from(fields.len() > INLINE_FIELDS)].pop();
        let mut block =
            spare.unwrap_or_else(|| Block::new(kind, Fields::with_capacity(fields.len())));
        let spare = Rc::get_mut(&mut block).expect("nothing else holds a spare");
        spare.kind = kind;
        for field in fields {
            spare.fields.get_mut().push(field);
        }
        Value::Block(block)
    }

    /// Empties a dead block at once, so that a spare keeps nothing alive.
    #[inline(never)]
    fn reclaim(&mut self, first: Rc<Block>) {
        let mut next = Some(first);
        while let Some(mut block) = next.take().or_else(|| self.dead.pop()) {
            let Some(fields) = Rc::get_mut(&mut block).map(|it| it.fields.get_mut()) else {
                continue;
            };
            if fields.capacity() > MOST_FIELDS {
                continue;
            }
            while let Some(field) = fields.pop() {
                if field.is_immediate() {
                    forget(field);
                } else if let Value::Block(inner) = field
                    && Rc::strong_count(&inner) == 1
                    && let Some(other) = next.replace(inner)
                {
                    self.dead.push(other);
                }
            }
            let empty = &mut self.empty[usize::from(fields.spilled())];
            if empty.len() < MOST_SPARES {
                empty.push(block);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dead_block_is_used_again_and_keeps_nothing_alive() {
        let (mut spares, text) = (Spares::default(), Rc::new(Vec::new()));
        let shared = spares.make(Kind::Tuple, [Value::Int(7)].into_iter());
        let inner = spares.make(Kind::Tuple, [Value::String(text.clone())].into_iter());
        let mut slot = spares.make(Kind::Tuple, [inner, shared.clone()].into_iter());

        spares.store(&mut slot, Value::Unit);
        assert_eq!((spares.empty[0].len(), Rc::strong_count(&text)), (2, 1));
        assert!(matches!(shared.field(0), Ok(Value::Int(7))));

        let again = spares.make(Kind::Array, [Value::Unit].into_iter());
        assert!(again.block().is_ok_and(|block| block.kind == Kind::Array && block.len() == 1));
        assert_eq!(spares.empty[0].len(), 1);
    }
}
