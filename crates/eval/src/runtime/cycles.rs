//! Freeing the cycles that a replay leaves behind, which counting references never would.

use std::rc::{Rc, Weak};

use crate::value::{Block, Value};

/// The blocks that have been made to point at another. Every cycle runs through one of them.
#[derive(Default)]
pub struct Written(Vec<Weak<Block>>);

impl Written {
    pub fn note(&mut self, target: &Value) {
        if let Value::Block(block) = target
            && Rc::weak_count(block) == 0
        {
            if self.0.len() == self.0.capacity() {
                self.0.retain(|block| block.strong_count() > 0);
                self.0.reserve(self.0.len());
            }
            self.0.push(Rc::downgrade(block));
        }
    }
}

impl Drop for Written {
    fn drop(&mut self) {
        self.0.iter().filter_map(Weak::upgrade).for_each(|block| drop(block.fields.take()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Kind;

    #[test]
    fn a_cycle_is_freed_and_dead_blocks_are_forgotten() {
        let cell = || Value::new(Kind::Array, [Value::Unit].into_iter().collect());
        let (mut written, knot) = (Written::default(), cell());
        written.note(&knot);
        assert!(knot.set_field(0, knot.clone()).is_ok());
        let watched = knot.block().ok().map(Rc::downgrade).expect("it is a block");
        drop(knot);

        (0..1000).for_each(|_| written.note(&cell()));
        assert!(written.0.len() < 10);
        assert_eq!(watched.strong_count(), 1);
        drop(written);
        assert_eq!(watched.strong_count(), 0);
    }
}
