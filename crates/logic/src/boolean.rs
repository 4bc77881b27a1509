//! Building connectives, conditionals and equalities.

use crate::{Op, Sort, Term, Terms};

impl Terms {
    pub fn bool(&self, value: bool) -> Term {
        if value { Term::TRUE } else { Term::FALSE }
    }

    pub fn not(&mut self, a: Term) -> Term {
        debug_assert_eq!(self.sort(a), Sort::BOOL);
        match *self.op(a) {
            Op::Bool(value) => self.bool(!value),
            Op::Not => self.args(a)[0],
            _ => self.intern(Op::Not, &[a], Sort::BOOL),
        }
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.connect(Op::And, Term::TRUE, Term::FALSE, a, b)
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.connect(Op::Or, Term::FALSE, Term::TRUE, a, b)
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let unless = self.not(a);
        self.or(unless, b)
    }

    pub fn ite(&mut self, condition: Term, a: Term, b: Term) -> Term {
        debug_assert_eq!((self.sort(condition), self.sort(a)), (Sort::BOOL, self.sort(b)));
        match (condition, a, b) {
            (Term::TRUE, ..) => a,
            (Term::FALSE, ..) => b,
            _ if a == b => a,
            (_, Term::TRUE, _) => self.or(condition, b),
            (_, _, Term::FALSE) => self.and(condition, a),
            (_, _, Term::TRUE) => self.implies(condition, a),
            (_, Term::FALSE, _) => {
                let otherwise = self.not(condition);
                self.and(otherwise, b)
            }
            _ if *self.op(condition) == Op::Not => self.ite(self.args(condition)[0], b, a),
            _ => self.intern(Op::Ite, &[condition, a, b], self.sort(a)),
        }
    }

    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.sort(a), self.sort(b));
        let (a, b) = (a.min(b), a.max(b));
        match a {
            _ if a == b => Term::TRUE,
            _ if self.is_value(a) && self.is_value(b) => Term::FALSE,
            Term::TRUE => b,
            Term::FALSE => self.not(b),
            _ if self.negates(b, a) => Term::FALSE,
            _ if [a, b].iter().all(|&side| *self.op(side) == Op::Widen) => {
                self.eq(self.args(a)[0], self.args(b)[0])
            }
            _ => {
                self.eq_by_fields(a, b).unwrap_or_else(|| self.intern(Op::Eq, &[a, b], Sort::BOOL))
            }
        }
    }

    fn connect(&mut self, op: Op, neutral: Term, absorbing: Term, a: Term, b: Term) -> Term {
        debug_assert_eq!((self.sort(a), self.sort(b)), (Sort::BOOL, Sort::BOOL));
        if a == absorbing || b == absorbing || self.negates(a, b) || self.negates(b, a) {
            absorbing
        } else if a == neutral || a == b {
            b
        } else if b == neutral {
            a
        } else {
            self.intern(op, &[a, b], Sort::BOOL)
        }
    }

    fn negates(&self, a: Term, b: Term) -> bool {
        *self.op(a) == Op::Not && self.args(a)[0] == b
    }
}
