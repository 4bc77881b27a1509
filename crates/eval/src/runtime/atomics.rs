//! The operations on an atomic. Its key and what it holds are `()` unless ghost code is kept.

use refrain_ir::{ThreadOp, wrap};

use super::{Args, Runtime};
use crate::value::{Kind, Step, Value};

const HELD: usize = 0;
const KEY: usize = 1;
pub const INTEGER: usize = 2;

impl Runtime<'_> {
    pub fn atomic(&mut self, op: ThreadOp, [first, second, third, fourth]: Args) -> Step {
        let update = |after: &dyn Fn(i64) -> Step<i64>| {
            let before = first.field(INTEGER)?.int()?;
            first.set_field(INTEGER, Value::Int(after(before)?))?;
            Ok(Value::Int(before))
        };
        match op {
            ThreadOp::Fork => Ok(Value::Unit),
            ThreadOp::Make => {
                Ok(Value::new(Kind::Atomic, [third, first, second].into_iter().cloned().collect()))
            }
            ThreadOp::Load => first.field(INTEGER),
            ThreadOp::Exchange => update(&|_| second.int()),
            ThreadOp::Add => update(&|before| Ok(wrap(before + second.int()?))),
            ThreadOp::Replace => {
                update(&|before| if before == second.int()? { third.int() } else { Ok(before) })
            }
            ThreadOp::Key => first.field(KEY),
            ThreadOp::Take => first.field(HELD),
            ThreadOp::Give => self.write(first, HELD, third).map(|()| fourth.clone()),
            ThreadOp::Claim => Ok(first.clone()),
            ThreadOp::Name => {
                self.stamps += 1;
                Ok(Value::Int(self.stamps))
            }
        }
    }
}
