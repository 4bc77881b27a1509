//! Values that may have holes in them, and the scopes that hold them.

use std::rc::Rc;

use num_traits::ToPrimitive;
use refrain_diagnostics::deep;
use refrain_eval::Sample;
use refrain_ir::{Binding, Constant, ConstructorId, Lambda, Program, Scalar, VarId};

use super::calls::Call;
use super::linear::{FARTHEST, Linear};

#[derive(Clone)]
pub enum Value<'a> {
    /// An `int`, a `Bigint.t` or the code of a `char`.
    Number(Scalar, Linear),
    /// Any other scalar, or a number that is too large to take part in a sum.
    Constant(Constant),
    Block(Kind, Rc<[Value<'a>]>),
    /// An index into the holes of the evaluation.
    Hole(usize),
    /// `compare a b`. It waits, since it is mostly compared with zero.
    Comparison(Rc<[Value<'a>; 2]>),
    Closure(Rc<Closure<'a>>),
    Call(Rc<Call<'a>>),
    /// A part of the input that is kept as it is, and that nothing is learned of.
    Foreign(Rc<Sample>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Tuple,
    Construct(ConstructorId),
    Iarray,
    Array,
    /// A string, by its characters.
    Text,
}

pub struct Closure<'a> {
    pub lambda: &'a Lambda,
    /// Holds the arguments that it has been given so far too.
    pub scope: Scope<'a>,
    pub given: usize,
}

impl<'a> Value<'a> {
    pub const UNIT: Value<'a> = Value::Constant(Constant::Unit);

    pub fn truth(truth: bool) -> Value<'a> {
        Value::Constant(Constant::Bool(truth))
    }

    pub fn constant(constant: &Constant) -> Value<'a> {
        match number_of(constant) {
            Some((scalar, n)) => Value::Number(scalar, n.into()),
            None => Value::Constant(constant.clone()),
        }
    }

    pub fn known(sample: &Sample) -> Value<'a> {
        let (kind, parts) = match sample {
            Sample::Constant(constant) => return Value::constant(constant),
            Sample::Tuple(parts) => (Kind::Tuple, parts),
            Sample::Construct(constructor, parts) => (Kind::Construct(*constructor), parts),
            Sample::Iarray(parts) => (Kind::Iarray, parts),
            _ => return Value::Foreign(Rc::new(sample.clone())),
        };
        Value::Block(kind, deep(|| parts.iter().map(Value::known).collect()))
    }

    pub fn function(lambda: &'a Lambda, scope: Scope<'a>) -> Value<'a> {
        Value::Closure(Rc::new(Closure { lambda, scope, given: 0 }))
    }
}

impl Kind {
    /// A signature's constructor is the same as the one behind it.
    pub fn is(self, other: Kind, program: &Program) -> bool {
        match (self, other) {
            (Kind::Construct(a), Kind::Construct(b)) => {
                program.representation(a) == program.representation(b)
            }
            _ => self == other,
        }
    }
}

pub fn number_of(constant: &Constant) -> Option<(Scalar, i128)> {
    Some(match constant {
        Constant::Int(n) => (Scalar::Int, (*n).into()),
        Constant::Char(code) => (Scalar::Char, (*code).into()),
        Constant::Bigint(n) => {
            (Scalar::Bigint, n.to_i128().filter(|n| (-FARTHEST..=FARTHEST).contains(n))?)
        }
        _ => return None,
    })
}

/// The local variables, the innermost first.
#[derive(Clone, Default)]
pub struct Scope<'a>(Option<Rc<(Entry<'a>, Scope<'a>)>>);

enum Entry<'a> {
    Value(VarId, Value<'a>),
    /// Its closures are built at each use, which keeps them free of cycles.
    Recursive(&'a [Binding]),
}

impl<'a> Scope<'a> {
    pub fn bind(&mut self, var: VarId, value: Value<'a>) {
        self.push(Entry::Value(var, value));
    }

    pub fn bind_recursive(&mut self, bindings: &'a [Binding]) {
        self.push(Entry::Recursive(bindings));
    }

    fn push(&mut self, entry: Entry<'a>) {
        self.0 = Some(Rc::new((entry, std::mem::take(self))));
    }

    pub fn find(&self, program: &'a Program, var: VarId) -> Option<Value<'a>> {
        let mut scope = self;
        loop {
            let (entry, outer) = &**scope.0.as_ref()?;
            match entry {
                Entry::Value(own, value) if *own == var => return Some(value.clone()),
                Entry::Value(..) => {}
                Entry::Recursive(bindings) => {
                    let is_its = |binding: &&Binding| program.bound_var(binding) == Some(var);
                    if let Some(binding) = bindings.iter().find(is_its) {
                        return Some(Value::function(
                            program.lambda(binding.value)?,
                            scope.clone(),
                        ));
                    }
                }
            }
            scope = outer;
        }
    }
}
