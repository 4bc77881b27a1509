//! What may be guessed of some changing numbers, and how each guess gives way when it is broken.

use itertools::Itertools;
use refrain_logic::{Arith, Sort, Term, Terms};

/// The most numbers of one state that are compared, and that are related by how far they move.
pub const MOST_NUMBERS: usize = 8;
const MOST_MOVERS: usize = 6;
const MOST_FLAGS: usize = 2;
/// With more numbers than this, no inequality relates three.
const MOST_FOR_TRIPLES: usize = 4;
const FASTEST_PACE: i64 = 8;
/// A larger weight comes from an arbitrary value in a model, and not from the code.
const HEAVIEST_WEIGHT: i64 = 1024;

/// A multiple of how far each number has moved from its start.
type Weights = [i64; MOST_MOVERS];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// `low <= high + slack`, without wrapping. The slack is -1, 0 or 1.
    Order { low: Side, high: Side, slack: i8, excuse: Excuse },
    /// The weighted moves add up to zero, as in `k = i + j`.
    Balance(Weights),
    /// They add up to at most zero, as in `k <= 2 * i`. The weight of `leader` may be lowered.
    Pace { weights: Weights, leader: Option<usize> },
    /// A number has moved by a multiple of `step`.
    Stride { at: usize, step: i64 },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Changing(usize),
    Fixed(Term),
}

/// When a bound need not hold. One that is false at the start may hold once its number has moved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Excuse {
    None,
    InReserve(usize),
    Unmoved(usize),
    /// The flag at this position has this value.
    Flag(usize, bool),
}

#[derive(Clone, Copy)]
pub struct Number {
    pub sort: Sort,
    pub start: Option<Term>,
}

/// The numbers in the values of one guess, and what is thought to hold between them.
#[derive(Clone, Default)]
pub struct Bounds {
    pub numbers: Vec<Number>,
    /// How many of them are to be bounded. The others only serve as bounds, or are flags.
    pub own: usize,
    pub landmarks: Vec<Term>,
    /// These are still on trial.
    pub open: Vec<Relation>,
    /// Every flow has proved these.
    pub proved: Vec<Relation>,
}

impl Bounds {
    /// Each own number on either side of each other number and each landmark.
    pub fn orders(&self, terms: &Terms, with_excuses: bool) -> Vec<Relation> {
        let mut orders = Vec::new();
        for (at, number) in self.numbers.iter().enumerate().take(self.own.min(MOST_NUMBERS)) {
            let later = self.numbers.iter().enumerate().skip(at + 1);
            let later = later.filter(|(other, _)| !(MOST_NUMBERS..self.own).contains(other));
            let others = (later.map(|(other, it)| (Side::Changing(other), it.sort)))
                .chain(self.landmarks.iter().map(|&term| (Side::Fixed(term), terms.sort(term))));
            for (other, _) in others.filter(|&(_, sort)| sort == number.sort) {
                let excuse = match (other, number.start) {
                    (Side::Fixed(term), Some(start)) if with_excuses && term != start => {
                        Excuse::InReserve(at)
                    }
                    _ => Excuse::None,
                };
                let both = [(Side::Changing(at), other), (other, Side::Changing(at))];
                orders.extend(both.map(|(low, high)| Relation::Order {
                    low,
                    high,
                    slack: -1,
                    excuse,
                }));
            }
        }
        orders
    }

    /// Each order again, for each value of each flag, as in `found ==> i < n`.
    pub fn flagged_orders(&self, terms: &Terms) -> Vec<Relation> {
        let flags = self.numbers.iter().positions(|number| number.sort == Sort::BOOL);
        let excuses = flags.take(MOST_FLAGS).cartesian_product([true, false]);
        let excused = |((at, value), mut order)| {
            if let Relation::Order { excuse, .. } = &mut order {
                *excuse = Excuse::Flag(at, value);
            }
            order
        };
        let mut orders = self.orders(terms, false);
        orders.retain(|order| !self.proved.contains(order));
        excuses.cartesian_product(orders).map(excused).collect()
    }

    /// Relations between how far the numbers move. They begin by saying that none does.
    pub fn movements(&self) -> Vec<Relation> {
        let numbers = self.numbers.iter().take(MOST_MOVERS);
        let movers: Vec<_> =
            numbers.positions(|number| number.sort.is_number() && number.start.is_some()).collect();
        let weigh = |parts: &[(usize, i64)]| {
            let mut weights = Weights::default();
            parts.iter().for_each(|&(at, weight)| weights[at] = weight);
            weights
        };
        let mut found = Vec::new();
        for &x in &movers {
            found.push(Relation::Balance(weigh(&[(x, 1)])));
            if x >= self.own {
                continue;
            }
            found.extend([8, 3].map(|step| Relation::Stride { at: x, step }));
            let others = || movers.iter().copied().filter(move |&y| y != x);
            for (y, direction) in others().cartesian_product([1, -1]) {
                let weights = weigh(&[(x, direction), (y, -1)]);
                found.push(Relation::Pace { weights, leader: Some(y) });
            }
            for [y, z] in others().array_combinations().filter(|_| movers.len() <= MOST_FOR_TRIPLES)
            {
                let sums = [
                    [(x, 1), (y, -1), (z, -1)],
                    [(x, 1), (y, 1), (z, -1)],
                    [(x, 1), (y, -1), (z, 1)],
                ];
                found.extend(
                    sums.map(|parts| Relation::Pace { weights: weigh(&parts), leader: None }),
                );
            }
        }
        found
    }

    /// That a relation holds of some values of the numbers.
    pub fn holds(&self, terms: &mut Terms, values: &[Term], relation: Relation) -> Term {
        let start = |at: usize| self.numbers[at].start.expect("only a number with a start moves");
        match relation {
            Relation::Order { low, high, slack, excuse } => {
                let [low, high] = [low, high].map(|side| match side {
                    Side::Changing(at) => values[at],
                    Side::Fixed(term) => term,
                });
                let ordered = at_most(terms, low, high, slack);
                let is_excused = match excuse {
                    Excuse::None | Excuse::InReserve(_) => Term::FALSE,
                    Excuse::Unmoved(at) => terms.eq(values[at], start(at)),
                    Excuse::Flag(at, true) => values[at],
                    Excuse::Flag(at, false) => terms.not(values[at]),
                };
                terms.or(is_excused, ordered)
            }
            Relation::Balance(weights) | Relation::Pace { weights, .. } => {
                let (sum, zero) = (self.weighed(terms, values, weights), terms.big(0.into()));
                match relation {
                    Relation::Balance(_) => terms.eq(sum, zero),
                    _ => terms.le(sum, zero),
                }
            }
            Relation::Stride { at, step } => {
                let moved = distance(terms, start(at), values[at]);
                let [step, zero] = [step, 0].map(|number| terms.big(number.into()));
                let rest = terms.arith(Arith::Rem, moved, step);
                terms.eq(rest, zero)
            }
        }
    }

    /// The sum of the weighted moves, which does not wrap.
    pub fn weighed(&self, terms: &mut Terms, values: &[Term], weights: Weights) -> Term {
        let mut sum = terms.big(0.into());
        for ((number, &value), weight) in self.numbers.iter().zip(values).zip(weights) {
            if let Some(start) = number.start.filter(|_| weight != 0) {
                let (moved, weight) = (distance(terms, start, value), terms.big(weight.into()));
                let part = terms.arith(Arith::Mul, moved, weight);
                sum = terms.arith(Arith::Add, sum, part);
            }
        }
        sum
    }
}

impl Relation {
    /// What to try next, if this is false. There is no endless chain of these.
    pub fn weakened(mut self) -> Option<Relation> {
        match &mut self {
            Relation::Order { slack: slack @ ..1, .. } => *slack += 1,
            Relation::Order { slack, excuse, .. } => {
                let Excuse::InReserve(at) = *excuse else { return None };
                (*slack, *excuse) = (-1, Excuse::Unmoved(at));
            }
            Relation::Pace { weights, leader: Some(at) } if weights[*at] > -FASTEST_PACE => {
                weights[*at] -= 1
            }
            Relation::Stride { step: step @ (4 | 8), .. } => *step /= 2,
            _ => return None,
        }
        Some(self)
    }
}

/// Balances that are each off by some amount in one state. Combines them into one fewer, which
/// hold there too. This is Karr's analysis, with models for states.
pub fn rebalanced(mut broken: Vec<(Weights, i64)>) -> Vec<Relation> {
    broken.sort_by_key(|(_, excess)| excess.unsigned_abs());
    let Some((&(pivot, pivot_excess), others)) = broken.split_first() else { return Vec::new() };
    let combine = |&(weights, excess): &(Weights, i64)| {
        let exact: [i128; MOST_MOVERS] = std::array::from_fn(|at| {
            i128::from(weights[at]) * i128::from(pivot_excess)
                - i128::from(pivot[at]) * i128::from(excess)
        });
        let divisor = exact.into_iter().fold(0, num_integer::gcd).max(1);
        let reduced = exact.map(|weight| weight / divisor);
        let is_light = reduced.iter().all(|weight| weight.abs() <= HEAVIEST_WEIGHT.into());
        is_light.then(|| Relation::Balance(reduced.map(|weight| weight as i64)))
    };
    others.iter().filter_map(combine).collect()
}

fn at_most(terms: &mut Terms, low: Term, high: Term, slack: i8) -> Term {
    match slack {
        ..0 => terms.lt(low, high),
        0 => terms.le(low, high),
        1.. => {
            let one =
                if terms.sort(high) == Sort::INT { terms.int(1) } else { terms.big(1.into()) };
            let above = terms.arith(Arith::Add, high, one);
            let (within, just_above) = (terms.le(low, high), terms.eq(low, above));
            terms.or(within, just_above)
        }
    }
}

fn distance(terms: &mut Terms, from: Term, to: Term) -> Term {
    let [from, to] =
        [from, to].map(|it| if terms.sort(it) == Sort::INT { terms.widen(it) } else { it });
    terms.arith(Arith::Sub, to, from)
}
