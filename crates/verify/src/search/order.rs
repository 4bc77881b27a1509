//! A path order on terms, by which equations rewrite in one direction only.

use refrain_logic::{Op, Term};

use super::{Search, Work};

/// Variables are least, then constructors and operators, then functions in the order of definition.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Head {
    Literal(Term),
    Variable(Term),
    Constructor(usize),
    Operator(usize),
    Unknown(Term),
    Function(u32),
}

impl Search<'_, '_> {
    pub(super) fn is_greater(&mut self, a: Term, b: Term) -> Work<bool> {
        self.spend(1)?;
        if a == b {
            return Ok(false);
        }
        let ((first, left), (second, right)) = (self.head(a), self.head(b));
        for &part in &left {
            if part == b || self.is_greater(part, b)? {
                return Ok(true);
            }
        }
        let leads = match left.iter().zip(&right).find(|(a, b)| a != b) {
            Some((&a, &b)) if first == second => self.is_greater(a, b)?,
            _ => first > second,
        };
        for &part in right.iter().filter(|_| leads) {
            if !self.is_greater(a, part)? {
                return Ok(false);
            }
        }
        Ok(leads)
    }

    fn head(&mut self, term: Term) -> (Head, Vec<Term>) {
        let (applied, arguments) = self.executor.spine(term);
        if !arguments.is_empty() {
            let function = self.function(applied).and_then(|it| it.schema.function);
            let rank = |var: refrain_ir::VarId| Head::Function(var.into_raw().into_u32());
            return (function.map_or(Head::Unknown(applied), rank), arguments);
        }
        let terms = &self.executor.terms;
        let head = match *terms.op(term) {
            _ if self.executor.is_unknown(term) => Head::Variable(term),
            _ if terms.args(term).is_empty() => Head::Literal(term),
            Op::Construct(tag) => Head::Constructor(tag),
            Op::Arith(op) => Head::Operator(1 + op as usize),
            _ => Head::Operator(0),
        };
        (head, terms.args(term).to_vec())
    }
}
