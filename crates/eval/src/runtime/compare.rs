//! OCaml's polymorphic comparison, and logical equality.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::rc::Rc;

use refrain_ir::CompareOp;

use super::Runtime;
use super::numbers::words;
use crate::code::Outcomes;
use crate::value::{Block, Kind, Step, Stop, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    /// `=` and `<`, under which `nan` is unordered.
    Operator,
    /// `compare`, under which `nan` is least and a value equals itself.
    Total,
    /// `===`, which sees ghost fields, the bits of floats and the identity of mutable values.
    Logical,
}

/// Two blocks of one form, and the next of their fields to compare.
type Pending = Vec<(Rc<Block>, Rc<Block>, usize)>;

impl Runtime<'_> {
    #[inline(always)]
    pub fn compares_as(&mut self, outcomes: Outcomes, a: &Value, b: &Value) -> Step<bool> {
        Ok(outcomes.contain(self.order(Relation::Operator, a, b)?))
    }

    #[inline(always)]
    pub fn comparison(&mut self, op: CompareOp, a: &Value, b: &Value) -> Step {
        use CompareOp::*;
        Ok(match op {
            Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual => {
                Value::from(self.compares_as(Outcomes::of(op, true), a, b)?)
            }
            Compare => Value::Int(self.order(Relation::Total, a, b)?.map_or(0, |o| o as i64)),
            Min | Max => {
                let keeps_first =
                    Outcomes::of(if op == Min { LessEqual } else { GreaterEqual }, true);
                if self.compares_as(keeps_first, a, b)? { a } else { b }.clone()
            }
            Physical => Value::from(self.identical(a, b)),
            NotPhysical => Value::from(!self.identical(a, b)),
        })
    }

    pub(super) fn same(&mut self, a: &Value, b: &Value) -> Step<bool> {
        Ok(self.order(Relation::Logical, a, b)? == Some(Equal))
    }

    fn identical(&self, a: &Value, b: &Value) -> bool {
        self.monitor.original(a).is(self.monitor.original(b))
    }

    /// `None` if the values are unordered.
    #[inline(always)]
    fn order(&mut self, relation: Relation, a: &Value, b: &Value) -> Step<Option<Ordering>> {
        match (a, b) {
            (Value::Int(a), Value::Int(b)) | (Value::Char(a), Value::Char(b)) => Ok(Some(a.cmp(b))),
            (Value::Float(a), Value::Float(b)) => Ok(order_floats(relation, *a, *b)),
            _ => self.order_any(relation, a, b),
        }
    }

    fn order_any(&mut self, relation: Relation, a: &Value, b: &Value) -> Step<Option<Ordering>> {
        let mut pending = Pending::new();
        let mut order = self.order_outside(relation, a, b, &mut pending)?;
        while order == Some(Equal)
            && let Some((a, b, index)) = pending.pop()
        {
            self.spend(1)?;
            if index + 1 < a.len() {
                pending.push((a.clone(), b.clone(), index + 1));
            }
            if pending.len() > crate::STACK_LIMIT / 4 {
                return Err(Stop::OutOfMemory);
            }
            match (self.is_ghost(a.kind, index), relation) {
                (true, Relation::Operator | Relation::Total) => continue,
                (true, Relation::Logical) if !self.is_monitored() => {
                    return Err(self.invalid("compare: ghost field"));
                }
                _ => {}
            }
            let (a, b) = (a.fields.borrow(), b.fields.borrow());
            order = self.order_outside(relation, &a[index], &b[index], &mut pending)?;
        }
        Ok(order)
    }

    pub(super) fn is_ghost(&self, kind: Kind, index: usize) -> bool {
        let Kind::Data(constructor) = kind else { return false };
        self.program[constructor].fields.get(index).is_some_and(|field| field.modes.ghost)
    }

    /// Compares all but the fields, which are left pending.
    fn order_outside(
        &mut self,
        relation: Relation,
        a: &Value,
        b: &Value,
        pending: &mut Pending,
    ) -> Step<Option<Ordering>> {
        use Value::*;
        Ok(Some(match (a, b) {
            (Unit, Unit) => Equal,
            (Bool(a), Bool(b)) | (Char(a), Char(b)) | (Int(a), Int(b)) => a.cmp(b),
            (Float(a), Float(b)) => return Ok(order_floats(relation, *a, *b)),
            (String(a), String(b)) => {
                self.spend(a.len().min(b.len()) as u64 / 64)?;
                a.cmp(b)
            }
            (Bigint(a), Bigint(b)) => {
                self.spend(words(a).min(words(b)) / 8)?;
                a.cmp(b)
            }
            // The heap of a token and the `final` of a slice are erased.
            (Block(resource), _)
                if matches!(resource.kind, Kind::Token | Kind::Handle)
                    && relation == Relation::Logical
                    && !self.is_monitored() =>
            {
                return Err(self.invalid("compare: token or slice"));
            }
            _ if relation != Relation::Operator && self.identical(a, b) => Equal,
            (Block(a), Block(b)) => {
                if a.is_function() || b.is_function() {
                    return Err(match relation {
                        Relation::Logical if self.is_replay() => Stop::Stuck,
                        _ => self.invalid("compare: functional value"),
                    });
                }
                // Nothing says whether two handles are the same value.
                if relation == Relation::Logical && a.kind == Kind::Handle {
                    self.monitor.doubt();
                    return Ok(Some(Equal));
                }
                match (a.kind, relation) {
                    (Kind::Pointer | Kind::Atomic, Relation::Logical) => return Ok(None),
                    // Only the last field is the value of a cell or an atomic, or the heap of a token.
                    (Kind::Pointer | Kind::Atomic, _) | (Kind::Token, Relation::Logical) => {
                        pending.push((a.clone(), b.clone(), a.len() - 1));
                        return Ok(Some(Equal));
                    }
                    // Real code sees nothing of these.
                    (Kind::Token | Kind::Heap, Relation::Operator | Relation::Total) => {
                        return Ok(Some(Equal));
                    }
                    _ => {}
                }
                if relation == Relation::Logical && a.is_mutable(self.program) {
                    return Ok(None);
                }
                let order = self.order_forms(a, b);
                if order == Equal && a.len() > 0 {
                    pending.push((a.clone(), b.clone(), 0));
                }
                order
            }
            _ => return Err(Stop::Stuck),
        }))
    }

    /// Constant constructors come before the others, and short arrays before long ones.
    fn order_forms(&self, a: &Block, b: &Block) -> Ordering {
        let rank = |block: &Block| match block.kind {
            Kind::Data(id) => Some((!self.program[id].fields.is_empty(), self.program[id].tag, id)),
            _ => None,
        };
        (rank(a), a.len()).cmp(&(rank(b), b.len()))
    }
}

fn order_floats(relation: Relation, a_bits: u64, b_bits: u64) -> Option<Ordering> {
    let (a, b) = (f64::from_bits(a_bits), f64::from_bits(b_bits));
    match (relation, a.is_nan(), b.is_nan()) {
        (Relation::Logical, ..) => Some(a_bits.cmp(&b_bits)),
        (Relation::Total, true, true) => Some(Equal),
        (Relation::Total, true, false) => Some(Less),
        (Relation::Total, false, true) => Some(Greater),
        _ => a.partial_cmp(&b),
    }
}
