//! Random terms at boundary values: folding, the bounds, each encoding and the model must agree.

use fastrand::Rng;
use refrain_logic::{Arith, MAX_INT, MIN_INT, Sort, Term, Terms};

use crate::backend::{Backend, Outcome};
use crate::bounds::Bounds;
use crate::encode::Encoding;
use crate::z3::Limit;
use crate::{Answer, Effort, Solver};

const SEEDS: u64 = 400;
const LIMIT: Limit = Limit { work: 300_000, milliseconds: None };
const OPERATORS: [Arith; 11] = {
    use Arith::*;
    [Add, Sub, Mul, Div, Rem, And, Or, Xor, ShiftLeft, ShiftRightLogical, ShiftRight]
};
const BOUNDARIES: [i64; 12] = [0, 0, 1, 2, 3, 7, 62, 63, 256, 1 << 31, 1 << 61, MAX_INT];

/// One term twice: over variables, and folded from their values.
type Pair = [Term; 2];

struct Generator {
    rng: Rng,
    terms: Terms,
    facts: Vec<Term>,
    made: Vec<Pair>,
}

impl Generator {
    fn literal(&mut self, sort: Sort) -> Term {
        let size = self.rng.choice(BOUNDARIES).unwrap() + self.rng.choice([-1, 0, 0, 1]).unwrap();
        let value = if self.rng.u8(..3) == 0 { -size } else { size };
        match sort {
            Sort::INT => self.terms.int(value.clamp(MIN_INT, MAX_INT)),
            _ if self.rng.u8(..8) == 0 => self.terms.big(num_bigint::BigInt::from(value) << 70),
            _ => self.terms.big(value.into()),
        }
    }

    /// Its value is given only through congruence, so the bounds learn just a few true comparisons.
    fn variable(&mut self, sort: Sort) -> Pair {
        let (value, function) = (self.literal(sort), self.terms.symbol(sort));
        let key = self.terms.opaque_sort();
        let keys = [self.terms.fresh(key), self.terms.fresh(key)];
        let [variable, twin] = keys.map(|key| self.terms.apply(function, &[key]));
        self.facts.extend([self.terms.eq(keys[0], keys[1]), self.terms.eq(twin, value)]);
        for _ in 0..self.rng.u8(..5) {
            let bound = self.literal(sort);
            let comparison = [variable, value].map(|it| self.terms.le(it, bound));
            self.assume(comparison);
        }
        [variable, value]
    }

    fn assume(&mut self, [proposition, truth]: Pair) {
        self.facts.push(self.terms.eq(proposition, truth));
    }

    fn number(&mut self, sort: Sort, depth: u32) -> Pair {
        let earlier = self.made.iter().filter(|pair| self.terms.sort(pair[0]) == sort);
        let earlier = self.rng.choice(earlier.copied().collect::<Vec<_>>());
        let pair = match self.rng.u8(if depth == 0 { 0..4 } else { 3..18 }) {
            0 => [self.literal(sort); 2],
            1 | 2 => self.variable(sort),
            3 => earlier.unwrap_or_else(|| self.variable(sort)),
            4 if sort == Sort::INT => {
                self.number(Sort::BIG, depth - 1).map(|a| self.terms.narrow(a))
            }
            4 => self.number(Sort::INT, depth - 1).map(|a| self.terms.widen(a)),
            5 | 6 => {
                let condition = self.proposition(sort, depth - 1);
                let (a, b) = (self.number(sort, depth - 1), self.number(sort, depth - 1));
                [0, 1].map(|side| self.terms.ite(condition[side], a[side], b[side]))
            }
            7 => {
                let ([body, value], name) = (self.number(sort, depth - 1), self.terms.fresh(sort));
                self.facts.push(self.terms.eq(name, body));
                [name, value]
            }
            _ => {
                let op = OPERATORS[self.rng.usize(..if sort == Sort::INT { 11 } else { 5 })];
                let right_depth = self.rng.u32(..depth);
                let (a, b) = (self.number(sort, depth - 1), self.number(sort, right_depth));
                [0, 1].map(|side| self.terms.arith(op, a[side], b[side]))
            }
        };
        self.made.push(pair);
        pair
    }

    fn proposition(&mut self, sort: Sort, depth: u32) -> Pair {
        let (a, b) = (self.number(sort, depth), self.number(sort, depth));
        let relation = self.rng.choice([Terms::eq, Terms::lt, Terms::le]).unwrap();
        let comparison = [0, 1].map(|side| relation(&mut self.terms, a[side], b[side]));
        if self.rng.u8(..3) > 0 {
            return comparison;
        }
        let other = self.proposition(sort, 0);
        let connective = self.rng.choice([Terms::and, Terms::or, Terms::eq]).unwrap();
        [0, 1].map(|side| connective(&mut self.terms, comparison[side], other[side]))
    }
}

#[test]
fn folding_encodings_and_models_agree() {
    let mut settled = 0;
    for seed in 0..SEEDS {
        let rng = Rng::with_seed(seed);
        let mut made = Generator { rng, terms: Terms::default(), facts: vec![], made: vec![] };
        let sort = if seed % 4 == 0 { Sort::BIG } else { Sort::INT };
        let [term, value] = made.number(sort, 1 + (seed % 3) as u32);
        let known = made.proposition(sort, 1);
        made.assume(known);
        let Generator { mut terms, facts, .. } = made;
        let right = terms.eq(term, value);
        let wrong = terms.not(right);
        let context = format!("seed {seed}\n{}", terms.text(&[&facts[..], &[right]].concat()));

        let answer =
            Solver::default().check(&terms, &[&facts[..], &[right]].concat(), Effort::Quick);
        assert_ne!(answer, Answer::Unsat, "{context}");

        let mut backend = Backend::new().unwrap();
        let mut attempt = |claim: Term, encoding| {
            let Some(bounds) = Bounds::infer(&terms, &[&facts[..], &[claim]].concat(), &[]) else {
                return (Outcome::Unsat, true);
            };
            let constrained: Vec<Term> = bounds.constrained().collect();
            let (outcome, hard) = backend.attempt(&terms, &bounds, &constrained, encoding, LIMIT);
            let is_arithmetic = |&it: &Term| {
                OPERATORS[..5].iter().any(|&op| *terms.op(it) == refrain_logic::Op::Arith(op))
            };
            let is_exact = match encoding {
                Encoding::Linear => hard.is_empty(),
                Encoding::Nonlinear => hard.iter().all(is_arithmetic),
                Encoding::Vectors => true,
            };
            (outcome, is_exact)
        };
        for encoding in [Encoding::Linear, Encoding::Nonlinear, Encoding::Vectors] {
            match attempt(right, encoding) {
                (Outcome::Unsat, _) => panic!("{encoding:?} denies a truth: {context}"),
                (Outcome::Candidate(mut model), true) => {
                    assert!(model.satisfies(&terms, &facts), "{encoding:?}: {context}");
                    let [read, folded] = [term, value].map(|it| model.value(&terms, it));
                    assert_eq!(read, folded, "{encoding:?}: {context}");
                }
                _ => {}
            }
            match attempt(wrong, encoding) {
                (Outcome::Candidate(_), true) => {
                    panic!("{encoding:?} allows a falsehood: {context}")
                }
                (Outcome::Unsat, _) => settled += 1,
                _ => {}
            }
        }
    }
    assert!(settled > SEEDS * 2, "only {settled} attempts were settled");
}
