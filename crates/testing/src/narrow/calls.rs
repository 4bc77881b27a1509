//! Values of abstract types, which are calls to their interface. A call must meet its own
//! preconditions, and is evaluated when a predicate looks behind the signature.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use refrain_diagnostics::deep;
use refrain_eval::{Gives, Maker, Pick};

use super::value::{Kind, Scope, Value};
use super::{Found, Narrowing, Stop};

pub struct Call<'a> {
    pub maker: Arc<Maker>,
    pub args: Rc<[Value<'a>]>,
    made: OnceCell<Found<Value<'a>>>,
}

impl<'a> Value<'a> {
    pub fn call(maker: Arc<Maker>, args: Rc<[Value<'a>]>) -> Value<'a> {
        Value::Call(Rc::new(Call { maker, args, made: OnceCell::new() }))
    }
}

impl<'a> Narrowing<'a> {
    /// What the call makes, as the implementation sees it.
    pub(super) fn made_by(&mut self, call: &Call<'a>) -> Found<Value<'a>> {
        call.made.get_or_init(|| deep(|| self.perform(call))).clone()
    }

    /// A primitive is applied behind the signature, where an abstract value may be a number.
    pub(super) fn unsealed(&mut self, value: &Value<'a>) -> Found<Value<'a>> {
        if self.is_abstract(value) { self.force(value) } else { Ok(value.clone()) }
    }

    fn perform(&mut self, call: &Call<'a>) -> Found<Value<'a>> {
        let Gives::Result(picks) = &call.maker.gives else { return Err(Stop::Unknown) };
        let function = self.variable(call.maker.function, &Scope::default())?;
        let mut made = self.apply(function, &call.args, None)?;
        for pick in picks {
            let (wanted, index) = match *pick {
                Pick::Part { index, .. } => (Kind::Tuple, index),
                Pick::Field { constructor, index } => (Kind::Construct(constructor), index),
            };
            let (kind, parts) = self.parts(&made)?;
            made =
                kind.is(wanted, self.program).then(|| parts[index].clone()).ok_or(Stop::False)?;
        }
        self.force(&made)
    }
}
