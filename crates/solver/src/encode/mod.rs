//! From terms to Z3 formulas: the propositions and the data, which all encodings share.
//!
//! A proof rests on one property. Under any interpretation that satisfies the assertions, each
//! expression made here has the value of its term and each required formula is true. An encoding
//! may therefore say too little, but never too much.

mod atoms;
mod bits;
mod congruence;
mod division;
mod integers;
mod vectors;

use std::rc::Rc;

use refrain_diagnostics::deep;
use refrain_logic::{Op, Sort, Term, Terms};
use rustc_hash::FxHashMap;

use self::congruence::Congruences;
pub use self::integers::definitions;
use crate::bounds::Bounds;
use crate::declarations::{Declarations, Name};
use crate::frames::Formulas;
use crate::interval::Interval;
use crate::polynomial::Polynomial;
use crate::z3::{Ast, Binary, Context};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// `INT` as integers with explicit wrapping. Products of unknowns, and bit operations between
    /// unknowns, are uninterpreted but for a few laws.
    Linear,
    /// The same, with true products.
    Nonlinear,
    /// `INT` as bit vectors. Nothing is left out.
    Vectors,
}

#[derive(Default)]
pub struct Query {
    pub formulas: Formulas,
    /// The applications and selections, whose values make up a model.
    pub unknowns: Vec<(Term, Ast)>,
    /// The operations that linear arithmetic cannot express.
    pub hard: Vec<Term>,
}

/// Says that each of `constrained` lies within its bounds.
pub fn encode(
    terms: &Terms,
    bounds: &Bounds,
    constrained: &[Term],
    encoding: Encoding,
    declarations: &mut Declarations,
) -> Query {
    let mut encoder = Encoder {
        terms,
        bounds,
        encoding,
        z3: declarations.z3.clone(),
        declarations,
        query: Query::default(),
        definitions: definitions(terms, bounds, constrained),
        expressions: FxHashMap::default(),
        values: FxHashMap::default(),
        residues: FxHashMap::default(),
        atom_bounds: FxHashMap::default(),
        congruences: Congruences::default(),
    };
    constrained.iter().for_each(|&term| encoder.constrain(term));
    encoder.query.unknowns.sort_unstable();
    encoder.query.unknowns.dedup();
    encoder.query.hard.sort_unstable();
    encoder.query.hard.dedup();
    encoder.query
}

struct Encoder<'a> {
    terms: &'a Terms,
    bounds: &'a Bounds<'a>,
    encoding: Encoding,
    z3: Rc<Context>,
    declarations: &'a mut Declarations,
    query: Query,
    /// Numeric unknowns that an asserted equation lets us replace.
    definitions: FxHashMap<Term, Term>,
    expressions: FxHashMap<Term, Ast>,
    values: FxHashMap<Term, Polynomial>,
    residues: FxHashMap<Term, Polynomial>,
    atom_bounds: FxHashMap<Ast, Interval>,
    congruences: Congruences,
}

impl Encoder<'_> {
    fn require(&mut self, formula: Ast) {
        self.query.formulas.insert(formula);
    }

    fn require_if(&mut self, conditions: &[Ast], conclusions: &[Ast]) {
        let (condition, conclusion) = (self.z3.and(conditions), self.z3.and(conclusions));
        self.require(self.z3.binary(Binary::Implies, condition, conclusion));
    }

    /// Elsewhere a term with one possible value is replaced by it, so here it is spelled out.
    fn constrain(&mut self, term: Term) {
        let bounds = self.bounds.of(term);
        if self.is_integer(term) {
            let value = self.compute_value(term);
            let value = self.render(&value);
            return self.require_within(value, bounds);
        }
        let expression = self.translate(term);
        match self.terms.sort(term) {
            Sort::INT => self.require_vector_within(expression, bounds),
            _ if bounds == Interval::TRUE => self.require(expression),
            _ => self.require(self.z3.not(expression)),
        }
    }

    /// Whether Z3 sees `term` as a mathematical integer.
    fn is_integer(&self, term: Term) -> bool {
        let sort = self.terms.sort(term);
        sort == Sort::BIG || (sort == Sort::INT && self.encoding != Encoding::Vectors)
    }

    fn expression(&mut self, term: Term) -> Ast {
        if let Some(&known) = self.expressions.get(&term) {
            return known;
        }
        let expression = deep(|| match self.bounds.of(term).as_point() {
            _ if self.is_integer(term) => {
                let value = self.value(term);
                self.render(&value)
            }
            Some(truth) if self.terms.sort(term) == Sort::BOOL => self.z3.bool(truth == 1),
            Some(number) => self.vector(number),
            None => self.translate(term),
        });
        self.expressions.insert(term, expression);
        expression
    }

    /// One level of `term`, which is not integer arithmetic.
    fn translate(&mut self, term: Term) -> Ast {
        let (terms, z3) = (self.terms, self.z3.clone());
        let args = terms.args(term);
        match *terms.op(term) {
            Op::Bool(value) => z3.bool(value),
            Op::Not => z3.not(self.expression(args[0])),
            Op::And => z3.and(&self.expressions(args)),
            Op::Or => z3.or(&self.expressions(args)),
            Op::Ite => match self.bounds.truth(args[0]) {
                Some(truth) => self.expression(if truth { args[1] } else { args[2] }),
                None => {
                    let args = self.expressions(args);
                    z3.ite(args[0], args[1], args[2])
                }
            },
            Op::Eq if self.is_integer(args[0]) => self.integers_equal(args[0], args[1]),
            Op::Eq => self.binary(Binary::Eq, args),
            Op::Le if self.is_integer(args[0]) => self.integers_ordered(args[0], args[1]),
            Op::Le => self.binary(Binary::VectorLe, args),
            Op::Construct(tag) => {
                let sort = self.declarations.sort(terms, terms.sort(term));
                z3.apply(z3.constructor(sort, tag), &self.expressions(args))
            }
            Op::Is(tag) => {
                let sort = self.declarations.sort(terms, terms.sort(args[0]));
                z3.apply(z3.tester(sort, tag), &self.expressions(args))
            }
            Op::Select(tag, index) => {
                let sort = self.declarations.sort(terms, terms.sort(args[0]));
                self.unknown(term, z3.selector(sort, tag, index))
            }
            Op::Apply(symbol) => {
                let (name, domain) = (Name::Symbol(symbol), args.iter().map(|&it| terms.sort(it)));
                let function = self.declarations.function(terms, name, domain, terms.sort(term));
                self.unknown(term, function)
            }
            Op::Int(value) => self.vector(value.into()),
            Op::Arith(op) => self.vector_arithmetic(op, args),
            Op::Narrow => self.narrow_to_vector(args[0]),
            Op::Big(_) | Op::Widen => unreachable!("these are always integers"),
        }
    }

    fn unknown(&mut self, term: Term, function: crate::z3::Function) -> Ast {
        let args = self.expressions(self.terms.args(term));
        let unknown = self.z3.apply(function, &args);
        self.query.unknowns.push((term, unknown));
        unknown
    }

    fn binary(&mut self, op: Binary, args: &[Term]) -> Ast {
        let args = self.expressions(args);
        self.z3.binary(op, args[0], args[1])
    }

    fn expressions(&mut self, terms: &[Term]) -> Vec<Ast> {
        terms.iter().map(|&term| self.expression(term)).collect()
    }
}
