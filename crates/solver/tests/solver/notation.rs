//! Writes queries as text: `fact; fact |- goal`, with spaces between all tokens but brackets.
//!
//! Lower-case names are `INT`s and upper-case ones `BIG`s; `f(..)` is an uninterpreted function.

use std::collections::BTreeMap;

use refrain_logic::{Arith, MAX_INT, MIN_INT, Sort, Symbol, Term, Terms};

const LEVELS: [&[&str]; 7] = [
    &["==>"],
    &["||"],
    &["&&"],
    &["=", "<>", "<", "<=", ">", ">="],
    &["+", "-"],
    &["*", "/", "mod", "land", "lor", "lxor"],
    &["lsl", "lsr", "asr"],
];

#[derive(Default)]
pub struct Notation {
    pub terms: Terms,
    symbols: BTreeMap<String, Symbol>,
    /// The constants, in order of appearance.
    pub variables: Vec<Term>,
    /// Reversed.
    tokens: Vec<String>,
}

impl Notation {
    /// The facts, then the negated goal.
    pub fn query(&mut self, text: &str) -> Vec<Term> {
        let (facts, goal) = text.split_once("|-").unwrap_or(("", text));
        let facts = facts.split(';').filter(|fact| !fact.trim().is_empty());
        let mut assertions: Vec<Term> = facts.map(|fact| self.term(fact)).collect();
        let goal = self.term(goal);
        assertions.push(self.terms.not(goal));
        assertions
    }

    pub fn term(&mut self, text: &str) -> Term {
        let spaced = text.replace('(', " ( ").replace(')', " ) ").replace(',', " , ");
        self.tokens = spaced.split_whitespace().rev().map(String::from).collect();
        let term = self.level(0);
        assert!(self.tokens.is_empty(), "cannot read {text}");
        term
    }

    fn eat(&mut self, wanted: &[&str]) -> Option<String> {
        self.tokens.pop_if(|token| wanted.contains(&token.as_str()))
    }

    fn level(&mut self, level: usize) -> Term {
        let Some(operators) = LEVELS.get(level) else { return self.atom() };
        let mut left = self.level(level + 1);
        while let Some(operator) = self.eat(operators) {
            let right = self.level(level + 1);
            left = self.binary(&operator, left, right);
        }
        left
    }

    fn binary(&mut self, operator: &str, a: Term, b: Term) -> Term {
        let terms = &mut self.terms;
        let op = match operator {
            "==>" => return terms.implies(a, b),
            "||" => return terms.or(a, b),
            "&&" => return terms.and(a, b),
            "=" => return terms.eq(a, b),
            "<>" => {
                let equal = terms.eq(a, b);
                return terms.not(equal);
            }
            "<" => return terms.lt(a, b),
            "<=" => return terms.le(a, b),
            ">" => return terms.lt(b, a),
            ">=" => return terms.le(b, a),
            "+" => Arith::Add,
            "-" => Arith::Sub,
            "*" => Arith::Mul,
            "/" => Arith::Div,
            "mod" => Arith::Rem,
            "land" => Arith::And,
            "lor" => Arith::Or,
            "lxor" => Arith::Xor,
            "lsl" => Arith::ShiftLeft,
            "lsr" => Arith::ShiftRightLogical,
            _ => Arith::ShiftRight,
        };
        terms.arith(op, a, b)
    }

    fn arguments(&mut self) -> Vec<Term> {
        let mut args = Vec::new();
        if self.eat(&["("]).is_some() {
            while self.eat(&[")"]).is_none() {
                args.push(self.level(0));
                self.eat(&[","]);
            }
        }
        args
    }

    fn atom(&mut self) -> Term {
        if self.tokens.last().is_some_and(|token| token == "(") {
            return self.arguments()[0];
        }
        let word = self.tokens.pop().expect("an operand");
        if let Ok(number) = word.parse() {
            return self.terms.int(number);
        }
        if let Some(Ok(number)) = word.strip_suffix('Z').map(str::parse) {
            return self.terms.big(number);
        }
        match (word.as_str(), &self.arguments()[..]) {
            ("min", []) => self.terms.int(MIN_INT),
            ("max", []) => self.terms.int(MAX_INT),
            ("if", &[condition, a, b]) => self.terms.ite(condition, a, b),
            ("widen", &[a]) => self.terms.widen(a),
            ("narrow", &[a]) => self.terms.narrow(a),
            (_, args) => {
                let sort = if word.starts_with(char::is_uppercase) { Sort::BIG } else { Sort::INT };
                let symbol = *self.symbols.entry(word).or_insert_with(|| self.terms.symbol(sort));
                let term = self.terms.apply(symbol, args);
                if args.is_empty() && !self.variables.contains(&term) {
                    self.variables.push(term);
                }
                term
            }
        }
    }
}
