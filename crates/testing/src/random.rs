//! Seeded random inputs, biased towards those that meet preconditions and find bugs.

use fastrand::Rng;
use refrain_eval::Sample;
use refrain_ir::{Constant, MAX_INT, MIN_INT, Scalar, wrap};
use rustc_hash::FxHashMap;

use crate::grammar::{Form, Grammar, Rule, Ty};
use crate::scalars;

const SEED: u64 = 1;
const MAX_DEPTH: usize = 12;
/// Once an input has this many nodes, the rest of it is as small as can be.
const MAX_NODES: usize = 150;

/// How the scalars of one input are drawn. Drawing them alike makes coincidences likely.
#[derive(Clone, Copy, PartialEq)]
enum Mood {
    /// Between 0 and 3: often equal, and often a valid index.
    Natural,
    Small,
    /// Rising from left to right, which makes sorted lists and search trees.
    Rising,
    Notable,
    Wide,
}

pub struct Random {
    grammar: Grammar,
    notable: FxHashMap<Scalar, Vec<Constant>>,
    rng: Rng,
    drawn: usize,
}

impl Random {
    pub fn new(grammar: Grammar, literals: &[Constant]) -> Random {
        let notable = grammar.forms.iter().filter_map(|form| match form {
            Form::Scalar(scalar) => Some((*scalar, scalars::notable(*scalar, literals))),
            _ => None,
        });
        Random { notable: notable.collect(), grammar, rng: Rng::with_seed(SEED), drawn: 0 }
    }

    /// Every root of the grammar must have a value.
    pub fn input(&mut self) -> Vec<Sample> {
        use Mood::*;
        let moods = [Natural, Natural, Small, Small, Rising, Rising, Notable, Notable, Wide];
        let mood = moods[self.drawn % moods.len()];
        let depth = 4 + self.drawn / 200 % (MAX_DEPTH - 3);
        self.drawn += 1;
        let Random { grammar, notable, rng, .. } = self;
        let left_out = if rng.bool() { rng.u64(..) } else { 0 };
        let mut draw =
            Draw { grammar, notable, rng, mood, left_out, nodes: 0, last: 0, earlier: Vec::new() };
        let argument = |&ty| {
            draw.last = draw.rng.i64(-2..=2);
            let depth = draw.rng.usize(1..=depth);
            draw.value(ty, depth)
        };
        grammar.roots.iter().map(argument).collect()
    }
}

/// The state of drawing one input.
struct Draw<'a> {
    grammar: &'a Grammar,
    notable: &'a FxHashMap<Scalar, Vec<Constant>>,
    rng: &'a mut Rng,
    mood: Mood,
    /// Picks constructors that this input does without: one that absorbs others can hide any bug.
    left_out: u64,
    nodes: usize,
    /// The last integer of this argument.
    last: i64,
    earlier: Vec<i64>,
}

impl<'a> Draw<'a> {
    fn value(&mut self, ty: Ty, depth: usize) -> Sample {
        self.nodes += 1;
        if let Form::Scalar(scalar) = self.grammar.forms[ty] {
            return Sample::Constant(self.scalar(scalar));
        }
        let rule = self.rule(ty, depth);
        let is_choice = self.grammar.rules[ty].len() > 1;
        let branches = rule.parts.iter().filter(|&&part| part == ty).count() > 1;
        let depth = depth.saturating_sub(is_choice.into());
        rule.build(|part| {
            let depth = if branches { self.rng.usize(0..=depth) } else { depth };
            self.value(part, depth)
        })
    }

    fn rule(&mut self, ty: Ty, depth: usize) -> &'a Rule {
        let rules = &self.grammar.rules[ty];
        let least = self.grammar.least_rule(ty).expect("only a type with a value is drawn");
        let is_last = depth == 0 || self.nodes > MAX_NODES;
        let fits = |&(index, rule): &(usize, &Rule)| {
            let is_left_out =
                rules.len() > 2 && self.left_out.rotate_right((7 * ty + index) as u32) & 1 == 1;
            !is_left_out && (!is_last || rule.parts.iter().all(|&part| self.is_flat(part)))
        };
        let open: Vec<_> = rules.iter().enumerate().filter(fits).map(|(_, rule)| rule).collect();
        // Drawing again lets a recursive value reach its depth more often than not.
        let mut draws = std::iter::from_fn(|| self.rng.choice(&open).copied());
        let recursive = draws.by_ref().take(2).find(|rule| rule.parts.contains(&ty));
        recursive.or_else(|| draws.next()).unwrap_or(least)
    }

    /// Whether it is a scalar, or has only constant constructors.
    fn is_flat(&self, ty: Ty) -> bool {
        self.grammar.rules[ty].iter().all(|rule| rule.parts.is_empty())
    }

    fn scalar(&mut self, scalar: Scalar) -> Constant {
        let notable = &self.notable[&scalar];
        if self.mood == Mood::Notable && !notable.is_empty() && self.rng.u8(..3) > 0 {
            return notable[self.rng.usize(..notable.len())].clone();
        }
        match scalar {
            Scalar::Int => Constant::Int(self.integer()),
            Scalar::Bigint => Constant::Bigint(self.integer().into()),
            Scalar::Char => Constant::Char(self.byte()),
            Scalar::String => {
                let bytes: Vec<u8> = (0..self.rng.usize(..6)).map(|_| self.byte()).collect();
                scalars::string(&bytes)
            }
            Scalar::Float if self.mood == Mood::Wide => {
                Constant::Float((self.integer() as f64 / 4.0).to_bits())
            }
            Scalar::Unit | Scalar::Bool | Scalar::Float => {
                self.rng.choice(scalars::simple(scalar)).expect("each scalar has a value")
            }
        }
    }

    fn byte(&mut self) -> u8 {
        b'a'.wrapping_add(self.integer() as u8)
    }

    fn integer(&mut self) -> i64 {
        let rng = &mut *self.rng;
        self.last = match self.mood {
            Mood::Natural => rng.i64(0..=3),
            Mood::Small | Mood::Notable => rng.i64(-5..=8),
            Mood::Rising => self.last + [0, 1, 1, 2, 3][rng.usize(..5)],
            Mood::Wide => match (rng.u8(..3), rng.choice(&self.earlier)) {
                (0, Some(earlier)) => wrap(earlier + rng.i64(-1..=1)),
                (1, _) => rng.i64(MIN_INT..=MAX_INT) >> rng.u32(..62),
                _ => rng.i64(-100..=100),
            },
        };
        self.earlier.push(self.last);
        self.last
    }
}
