//! The monitor of handles and loans, which owes nothing to the mode checker.
//!
//! Each update gives a new handle with its own snapshot, and makes the old one stale. The `final` of
//! an open loan is not known yet: a run guesses it, and judges nothing that rests on the guess. A
//! replay then runs again, knowing how each loan ended.

use indexmap::IndexMap;
use refrain_ir::SliceOp;
use rustc_hash::FxHashMap;

use super::slices::{Range, pair};
use super::{Args, Runtime};
use crate::value::{Kind, Step, Stop, Value};

// The fields of a monitored handle, after its range.
pub const SNAPSHOT: usize = 3;
/// The loan that it belongs to, or `()` for an owner.
const LOAN: usize = 4;
/// For a lender: the loan that it waits for.
const LENT: usize = 5;
const IS_STALE: usize = 6;

// The fields of a loan.
const SERIAL: usize = 0;
/// `()` until the loan is finished.
const FINAL: usize = 1;

/// The final elements of each loan of a run, in the order that they were opened.
pub type Prophecies = FxHashMap<i64, Value>;

#[derive(Default)]
pub struct Loans {
    opened: i64,
    /// Those whose lender has not resumed.
    open: IndexMap<i64, Open>,
    /// What an earlier run of the same call showed.
    pub foreseen: Prophecies,
    /// What this one has shown, if it is a replay.
    ended: Prophecies,
    pub has_guessed: bool,
}

struct Open {
    loan: Value,
    range: Range,
    /// The loans that it was split into.
    pieces: Vec<Value>,
}

fn loan_in(handle: &Value, field: usize) -> Step<Option<Value>> {
    Ok(Some(handle.field(field)?).filter(|loan| !loan.is_immediate()))
}

fn serial(loan: &Value) -> Step<i64> {
    loan.field(SERIAL)?.int()
}

fn known_final(loan: &Value) -> Step<Option<Value>> {
    Ok(Some(loan.field(FINAL)?).filter(|elements| !elements.is_immediate()))
}

impl Runtime<'_> {
    pub(super) fn watched_slice(&mut self, op: SliceOp, args: Args) -> Step {
        use SliceOp::*;
        let [a, b, c, d] = args;
        match op {
            Current => match loan_in(a, LENT)? {
                Some(lent) => self.prophecy(&lent, a),
                None => a.field(SNAPSHOT),
            },
            Final => match loan_in(a, LOAN)? {
                Some(loan) => self.prophecy(&loan, a),
                // An owner has none, and only the library's own contracts can ask.
                None => {
                    self.monitor.doubt();
                    a.field(SNAPSHOT)
                }
            },
            OfIarray => {
                let owner = self.plain_slice(op, args)?;
                self.watched(&owner, None)
            }
            Length | Get | Snapshot if self.is_in_predicate() => {
                self.plain_slice(op, [&Range::whole(a.field(SNAPSHOT)?)?.handle(), b, c, d])
            }
            Length | Get | Snapshot => self.plain_slice(op, args),
            Set | IntoIarray | Split | Append | Lend | Resume | Finish => {
                let second = if op == Append { self.consumed(b)? } else { b.clone() };
                let first = self.consumed(a)?;
                let result = self.plain_slice(op, [&first, &second, c, d])?;
                self.handed_on(op, a, result)
            }
        }
    }

    /// The range to update. A predicate speaks of a snapshot, so it gets a copy of that.
    fn consumed(&mut self, handle: &Value) -> Step {
        if self.is_in_predicate() {
            let copy = self.elements(&Range::whole(handle.field(SNAPSHOT)?)?)?;
            return Ok(Range::whole(copy)?.handle());
        }
        handle.set_field(IS_STALE, true.into())?;
        Ok(handle.clone())
    }

    /// Gives each handle in the result of an update its snapshot and its loan.
    fn handed_on(&mut self, op: SliceOp, old: &Value, result: Value) -> Step {
        let loan = loan_in(old, LOAN)?;
        match op {
            SliceOp::Set | SliceOp::Append => self.watched(&result, loan),
            SliceOp::Split => {
                let [left, right] = [0, 1].map(|at| self.piece(&result.field(at)?, loan.as_ref()));
                Ok(pair(left?, right?))
            }
            SliceOp::Lend => {
                let (lent, lender) = (self.open_loan(old)?, self.watched(old, loan)?);
                lender.set_field(LENT, lent.clone())?;
                Ok(pair(self.watched(old, Some(lent))?, lender))
            }
            SliceOp::Resume => {
                loan_in(old, LENT)?.map(|lent| self.end_loan(&lent)).transpose()?;
                self.watched(old, loan)
            }
            SliceOp::Finish => self.resolve(old),
            _ => Ok(result),
        }
    }

    fn watched(&mut self, handle: &Value, loan: Option<Value>) -> Step {
        let range = Range::of(handle)?;
        let (snapshot, mut fields) = (self.elements(&range)?, range.fields());
        fields.extend([snapshot, loan.unwrap_or_default(), Value::Unit, false.into()]);
        Ok(Value::new(Kind::Handle, fields))
    }

    fn piece(&mut self, handle: &Value, whole: Option<&Value>) -> Step {
        let Some(whole) = whole else { return self.watched(handle, None) };
        let loan = self.open_loan(handle)?;
        let whole = self.monitor.loans.open.get_mut(&serial(whole)?).ok_or(Stop::Stuck)?;
        whole.pieces.push(loan.clone());
        self.watched(handle, Some(loan))
    }

    fn open_loan(&mut self, handle: &Value) -> Step {
        let loans = &mut self.monitor.loans;
        loans.opened += 1;
        let loan = pair(Value::Int(loans.opened), Value::Unit);
        let open = Open { loan: loan.clone(), range: Range::of(handle)?, pieces: Vec::new() };
        loans.open.insert(loans.opened, open);
        Ok(loan)
    }

    /// Declares that the snapshot of a handle is the `final` of its loan.
    pub(super) fn resolve(&mut self, handle: &Value) -> Step {
        if let Some(loan) = loan_in(handle, LOAN)?.filter(|_| !self.is_in_predicate()) {
            loan.set_field(FINAL, handle.field(SNAPSHOT)?)?;
        }
        Ok(Value::Unit)
    }

    /// A loan that was never finished ends with what its range holds.
    fn end_loan(&mut self, loan: &Value) -> Step<()> {
        let serial = serial(loan)?;
        let Some(open) = self.monitor.loans.open.swap_remove(&serial) else { return Ok(()) };
        open.pieces.iter().try_for_each(|piece| self.end_loan(piece))?;
        let elements = self.elements(&open.range)?;
        loan.set_field(FINAL, elements.clone())?;
        if let Some(foreseen) = self.monitor.loans.foreseen.get(&serial).cloned()
            && !self.same(&foreseen, &elements)?
        {
            return Err(Stop::Stuck);
        }
        let is_kept = self.is_replay();
        self.monitor.loans.ended.extend(is_kept.then_some((serial, elements)));
        Ok(())
    }

    fn prophecy(&mut self, loan: &Value, handle: &Value) -> Step {
        let foreseen = self.monitor.loans.foreseen.get(&serial(loan)?).cloned();
        if let Some(elements) = foreseen.or(known_final(loan)?) {
            return Ok(elements);
        }
        self.monitor.loans.has_guessed = true;
        self.monitor.doubt();
        handle.field(SNAPSHOT)
    }

    /// How each loan ended, if the run had to guess. A caller may end those still open at once.
    pub fn prophecies(&mut self) -> Option<Prophecies> {
        self.monitor.loans.has_guessed.then_some(())?;
        while let Some((_, open)) = self.monitor.loans.open.last() {
            self.end_loan(&open.loan.clone()).ok()?;
        }
        Some(std::mem::take(&mut self.monitor.loans.ended))
    }

    /// Whether real code holds a handle that was consumed, or whose lender has resumed.
    pub(super) fn is_stale(&self, handle: &Value) -> Step<bool> {
        let is_over = match loan_in(handle, LOAN)? {
            Some(loan) => !self.monitor.loans.open.contains_key(&serial(&loan)?),
            None => false,
        };
        Ok(!self.is_in_predicate() && (is_over || handle.field(IS_STALE)?.truth()?))
    }

    /// Whether real code holds a handle whose `final` is settled, so that an update would belie it.
    pub(super) fn is_finished(&self, handle: &Value) -> Step<bool> {
        let settled = loan_in(handle, LOAN)?.map(|loan| known_final(&loan)).transpose()?;
        Ok(!self.is_in_predicate() && settled.flatten().is_some())
    }
}
