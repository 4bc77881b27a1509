//! Random inputs of the right shapes, biased towards the values that find bugs.

use fastrand::Rng;
use refrain_diagnostics::deep;
use refrain_eval::Sample;
use refrain_ir::{Constant, MAX_INT, MIN_INT, Scalar, wrap};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::{Form, Grammar, Head, Rule, Ty};
use crate::scalars;

/// Once an input has this many nodes for each unit of its size, the rest is as small as can be.
const NODES_PER_SIZE: usize = 8;
const FEWEST_NODES: usize = 100;

/// How the scalars of one input are drawn. Drawing them alike makes coincidences likely.
#[derive(Clone, Copy, PartialEq)]
enum Mood {
    /// Between 0 and 3: often equal, and often a valid index.
    Natural,
    Small,
    /// About as large as the input.
    Sized,
    /// Rising from left to right.
    Rising,
    /// The ends of the range, and the literals of the code.
    Notable,
    Wide,
}

pub struct Random {
    notable: FxHashMap<Scalar, Vec<Constant>>,
    /// For each type, those that its values may hold.
    inside: Vec<FxHashSet<Ty>>,
}

impl Random {
    pub fn new(grammar: &Grammar, literals: &[Constant]) -> Random {
        let present = grammar.forms.iter().filter_map(|form| match form {
            Form::Scalar(scalar) => Some(*scalar),
            _ => None,
        });
        let notable = present.chain([Scalar::Char]).map(|it| (it, scalars::notable(it, literals)));
        let inside = |ty: Ty| {
            let (mut seen, mut pending) = (FxHashSet::default(), vec![ty]);
            while let Some(ty) = pending.pop() {
                let parts = grammar.rules[ty].iter().flat_map(|rule| &rule.parts);
                pending.extend(parts.filter(|&&part| seen.insert(part)));
            }
            seen
        };
        Random {
            notable: notable.collect(),
            inside: (0..grammar.rules.len()).map(inside).collect(),
        }
    }

    /// Starts on one input, whose lists and trees have up to `size` nodes.
    pub fn draw<'a>(&'a self, grammar: &'a Grammar, rng: &'a mut Rng, size: usize) -> Draw<'a> {
        use Mood::*;
        let moods = [Natural, Small, Small, Sized, Sized, Rising, Notable, Notable, Wide, Wide];
        Draw {
            random: self,
            grammar,
            size,
            mood: moods[rng.usize(..moods.len())],
            left_out: if rng.bool() { rng.u64(..) } else { 0 },
            truths: [0, 1, 4, 4, 4, 4, 7, 8][rng.usize(..8)],
            is_full: rng.u8(..4) == 0,
            is_balanced: rng.u8(..3) == 0,
            nodes_left: FEWEST_NODES + NODES_PER_SIZE * size,
            last: 0,
            earlier: Vec::new(),
            rng,
        }
    }

    /// The value to try when `tried` others would not do. With no seed they come simplest first.
    pub fn other(
        &self,
        grammar: &Grammar,
        scalar: Scalar,
        tried: usize,
        seed: Option<u64>,
    ) -> Constant {
        if let Some(seed) = seed {
            let rng = &mut Rng::with_seed(seed.wrapping_add(tried as u64));
            return self.draw(grammar, rng, 8).scalar(scalar);
        }
        let mut all = scalars::simple(scalar);
        all.extend(self.notable.get(&scalar).into_iter().flatten().cloned());
        all.swap_remove(tried % all.len())
    }
}

/// The state of drawing one input.
pub struct Draw<'a> {
    random: &'a Random,
    grammar: &'a Grammar,
    rng: &'a mut Rng,
    size: usize,
    mood: Mood,
    /// Picks constructors that this input does without: one that absorbs others can hide any bug.
    left_out: u64,
    /// How many booleans in eight are true.
    truths: u8,
    /// Whether each part is as large as it may be, which gives lists of equal lengths.
    is_full: bool,
    is_balanced: bool,
    nodes_left: usize,
    /// The last integer. It starts afresh at each argument that holds several.
    last: i64,
    earlier: Vec<i64>,
}

impl<'a> Draw<'a> {
    /// Every root of the grammar must have a value.
    pub fn input(&mut self) -> Vec<Sample> {
        let (roots, mut input) = (&self.grammar.roots, Vec::<Sample>::new());
        for (position, &ty) in roots.iter().enumerate() {
            if !matches!(self.grammar.forms[ty], Form::Scalar(_)) {
                self.last = self.rng.i64(-2..=2);
            }
            let twin = roots[..position].iter().rposition(|&earlier| earlier == ty);
            input.push(match twin.filter(|_| self.rng.u8(..12) == 0) {
                Some(twin) => input[twin].clone(),
                None => self.value(ty, self.size),
            });
        }
        input
    }

    pub fn value(&mut self, ty: Ty, size: usize) -> Sample {
        if let Form::Scalar(scalar) = self.grammar.forms[ty]
            && scalar != Scalar::String
        {
            return Sample::Constant(self.scalar(scalar));
        }
        let nodes = if self.is_full { size } else { self.rng.usize(..=size) };
        let inner = size.isqrt().max(size / nodes.max(1)).min(size.saturating_sub(1)).max(1);
        let rules = &self.grammar.rules[ty];
        match (&self.grammar.forms[ty], rules.last().map(|rule| &rule.head)) {
            (Form::Scalar(_), _) => Sample::Constant(self.string(nodes)),
            (Form::Named(_, element), Some(head @ (Head::Iarray | Head::Array)))
                if rules.len() > 1 =>
            {
                let length = nodes.min(self.nodes_left);
                self.nodes_left -= length;
                let rule = Rule { head: head.clone(), parts: element.repeat(length), cost: length };
                rule.build(|part| self.value(part, inner))
            }
            _ if self.recurs(ty, ty) => self.tree(ty, nodes, inner),
            _ => {
                let rule = self.rule(ty, |_| true);
                let size = if matches!(rule.head, Head::Table) { size.isqrt() } else { size };
                rule.build(|part| self.value(part, size))
            }
        }
    }

    /// A value of a recursive type with about so many inner nodes. `inner` sizes what they hold.
    fn tree(&mut self, ty: Ty, nodes: usize, inner: usize) -> Sample {
        let random = self.random;
        let recurs = |part: &&Ty| random.inside[**part].contains(&ty);
        let branches = |rule: &Rule| rule.parts.iter().filter(recurs).count();
        let rule = self.rule(ty, |rule| (branches(rule) > 0) == (nodes > 0));
        let (mut sharers, mut left) = (branches(rule), nodes.saturating_sub(rule.cost.max(1)));
        if rule.cost == 0 && sharers == 1 && self.grammar.rules[ty].len() == 1 {
            left = nodes;
        }
        rule.build(|part| {
            if !recurs(&&part) {
                return self.value(part, inner);
            }
            let share = match sharers {
                1 => left,
                _ if self.is_balanced => (left + self.rng.usize(..sharers)) / sharers,
                _ => self.rng.usize(..=left.min(2 * left / sharers + 1)),
            };
            (sharers, left) = (sharers - 1, left - share);
            deep(|| self.tree(part, share, inner))
        })
    }

    fn recurs(&self, part: Ty, whole: Ty) -> bool {
        self.random.inside[part].contains(&whole)
    }

    /// One of the rules that fit, or else the least.
    fn rule(&mut self, ty: Ty, fits: impl Fn(&Rule) -> bool) -> &'a Rule {
        let rules = &self.grammar.rules[ty];
        let least = self.grammar.least_rule(ty).expect("only a type with a value is drawn");
        if self.nodes_left == 0 {
            return least;
        }
        self.nodes_left -= 1;
        let left_out = self.left_out;
        let is_kept = |index: usize| left_out.rotate_right((7 * ty + index) as u32) & 1 == 0;
        let fitting = || rules.iter().enumerate().filter(|(_, rule)| fits(rule));
        let keeps_all = !fitting().any(|(index, _)| is_kept(index));
        let open = || fitting().filter(|&(index, _)| keeps_all || is_kept(index));
        let chosen = open().nth(self.rng.usize(..open().count().max(1)));
        chosen.map_or(least, |(_, rule)| rule)
    }

    fn notable(&mut self, scalar: Scalar) -> Option<Constant> {
        let odds = if self.mood == Mood::Notable { 20 } else { (self.mood == Mood::Wide).into() };
        let notable = self.random.notable.get(&scalar).filter(|_| self.rng.u8(..30) < odds)?;
        self.rng.choice(notable).cloned()
    }

    fn scalar(&mut self, scalar: Scalar) -> Constant {
        if let Some(constant) = self.notable(scalar) {
            if let Constant::Int(n) = constant {
                self.earlier.push(n);
            }
            return constant;
        }
        match scalar {
            Scalar::Unit => Constant::Unit,
            Scalar::Bool => Constant::Bool(self.rng.u8(..8) < self.truths),
            Scalar::Int => Constant::Int(self.integer()),
            Scalar::Bigint => {
                let is_huge = self.mood == Mood::Wide && self.rng.u8(..8) == 0;
                Constant::Bigint((i128::from(self.integer()) << (8 * u8::from(is_huge))).into())
            }
            Scalar::Char => Constant::Char(b'a'.wrapping_add(self.integer() as u8)),
            Scalar::String => {
                let length = self.rng.usize(..=self.size);
                self.string(length)
            }
            Scalar::Float => Constant::Float(self.float().to_bits()),
        }
    }

    fn string(&mut self, length: usize) -> Constant {
        self.notable(Scalar::String).filter(|_| self.rng.bool()).unwrap_or_else(|| {
            let letters = (0..length).map(|_| Sample::Constant(self.scalar(Scalar::Char)));
            scalars::text(&letters.collect::<Vec<_>>())
        })
    }

    fn float(&mut self) -> f64 {
        match (self.mood, self.rng.u8(..4)) {
            (Mood::Rising, _) | (Mood::Sized, 0 | 1) => self.integer() as f64,
            (Mood::Sized, _) => self.rng.f64(),
            (Mood::Wide, 0) => {
                Some(f64::from_bits(self.rng.u64(..))).filter(|x| !x.is_nan()).unwrap_or(0.1)
            }
            (Mood::Wide, _) | (Mood::Small, 0 | 1) => self.integer() as f64 / 4.0,
            _ => scalars::FLOATS[self.rng.usize(..scalars::FLOATS.len())],
        }
    }

    fn integer(&mut self) -> i64 {
        let (rng, size) = (&mut *self.rng, self.size as i64);
        let near = rng.choice(&self.earlier).filter(|_| rng.u8(..4) == 0);
        self.last = match (self.mood, near) {
            (Mood::Natural, _) => rng.i64(0..=3),
            (Mood::Rising, _) => self.last + [0, 1, 1, 2, 3][rng.usize(..5)],
            (_, Some(earlier)) if self.earlier.len() > 1 && rng.u8(..3) == 0 => {
                wrap(earlier + [1, 1, -1][rng.usize(..3)] * self.earlier[self.earlier.len() - 1])
            }
            (_, Some(earlier)) => {
                wrap(earlier + [0, 0, 0, 1, -1, 1, -1, 2, -2, 4][rng.usize(..10)])
            }
            (Mood::Small | Mood::Notable, _) => rng.i64(-5..=8),
            (Mood::Sized, _) => rng.i64(-size / 2 - 1..=2 * size + 2),
            (Mood::Wide, _) if rng.bool() => rng.i64(MIN_INT..=MAX_INT) >> rng.u32(..62),
            (Mood::Wide, _) => rng.i64(-1000..=1000),
        };
        self.earlier.push(self.last);
        self.last
    }
}
