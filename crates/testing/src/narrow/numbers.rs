//! Unknown numbers, each with a range that constraints narrow. They get their values last.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use fastrand::Rng;

use super::linear::{Linear, Unknown};
use super::{Found, Steps, Stop};

/// A new constraint that narrows ranges this often is in a cycle, as `a < b` is with `b < a`.
const MOST_ROUNDS: usize = 70;
/// How many values around the preferred one an unknown tries.
const NEIGHBOURS: usize = 256;
/// In a range up to this wide, any value is as likely as one near an end.
const NARROW: i128 = 1 << 33;

/// Those of an earlier role get their wish first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Length,
    Quotient,
    Input,
    Remainder,
}

struct Number {
    low: i128,
    high: i128,
    wish: i128,
    /// The wish, moved to meet the latest constraints. Open comparisons go the way that it says.
    guess: i128,
    role: Role,
    constraints: Vec<usize>,
}

enum Constraint {
    AtMostZero(Linear),
    NotZero(Linear),
}

#[derive(Default)]
pub struct Numbers {
    numbers: Vec<Number>,
    constraints: Vec<Constraint>,
    /// Ranges as they were before each narrowing.
    trail: Vec<(Unknown, i128, i128)>,
    pending: VecDeque<usize>,
    is_pending: Vec<bool>,
}

impl Numbers {
    pub fn unknown(&mut self, range: RangeInclusive<i128>, wish: i128, role: Role) -> Linear {
        let (low, high) = range.into_inner();
        self.numbers.push(Number { low, high, wish, guess: wish, role, constraints: Vec::new() });
        Linear::of(self.numbers.len() - 1)
    }

    pub fn least(&self, sum: &Linear) -> i128 {
        sum.at(|it, factor| if factor > 0 { self.numbers[it].low } else { self.numbers[it].high })
    }

    pub fn greatest(&self, sum: &Linear) -> i128 {
        sum.at(|it, factor| if factor > 0 { self.numbers[it].high } else { self.numbers[it].low })
    }

    pub fn value(&self, sum: &Linear) -> Option<i128> {
        Some(self.least(sum)).filter(|&least| least == self.greatest(sum))
    }

    pub fn guess(&self, sum: &Linear) -> i128 {
        sum.at(|unknown, _| self.numbers[unknown].guess())
    }

    pub fn require_at_most_zero(&mut self, sum: Linear, steps: &mut Steps) -> Found<()> {
        self.move_guess(&sum, -self.guess(&sum).max(0));
        self.require(Constraint::AtMostZero(sum), steps)
    }

    pub fn require_zero(&mut self, sum: Linear, steps: &mut Steps) -> Found<()> {
        self.require_at_most_zero(sum.clone().negated(), steps)?;
        self.require_at_most_zero(sum, steps)
    }

    pub fn require_not_zero(&mut self, sum: Linear, steps: &mut Steps) -> Found<()> {
        self.move_guess(&sum, (self.guess(&sum) == 0).into());
        self.require(Constraint::NotZero(sum), steps)
    }

    /// Gives each unknown a value: the nearest to its wish, or with `rng` one of many.
    pub fn assign(&mut self, mut rng: Option<&mut Rng>, steps: &mut Steps) -> Found<()> {
        let mut order: Vec<Unknown> = (0..self.numbers.len()).collect();
        if let Some(rng) = &mut rng {
            rng.shuffle(&mut order);
            if rng.bool() {
                self.stretch(rng);
            }
        }
        order.sort_by_key(|&unknown| self.numbers[unknown].role);
        for unknown in order {
            let number = &self.numbers[unknown];
            let preferred = number.preferred(rng.as_deref_mut());
            let mut values = around(preferred, number.low..=number.high).take(NEIGHBOURS);
            while !self.fix(unknown, values.next().ok_or(Stop::False)?, steps)? {}
        }
        Ok(())
    }

    /// Moves apart the wishes of inputs that bound each other. Many small ones that must be in
    /// order would leave no gaps.
    fn stretch(&mut self, rng: &mut Rng) {
        let (constraints, count) = (&self.constraints, self.numbers.len() as i128);
        let is_bound = |&index: &usize| matches!(&constraints[index], Constraint::AtMostZero(sum) if sum.terms.len() > 1);
        for number in &mut self.numbers {
            if number.role == Role::Input && number.constraints.iter().any(is_bound) {
                number.wish = (number.wish * count + rng.i128(0..count)) * 2;
            }
        }
    }

    /// Changes nothing if the value breaks a constraint.
    fn fix(&mut self, unknown: Unknown, value: i128, steps: &mut Steps) -> Found<bool> {
        self.trail.clear();
        self.narrow(unknown, value, value);
        match self.propagate(None, steps) {
            Err(Stop::False) => {
                for (unknown, low, high) in self.trail.drain(..).rev() {
                    (self.numbers[unknown].low, self.numbers[unknown].high) = (low, high);
                }
                self.pending.drain(..).for_each(|index| self.is_pending[index] = false);
                Ok(false)
            }
            done => done.map(|()| true),
        }
    }

    /// Changes the guess of a sum by way of its latest unknown that can do so.
    fn move_guess(&mut self, sum: &Linear, mut by: i128) {
        for &(unknown, factor) in sum.terms.iter().rev().filter(|(_, factor)| factor.abs() == 1) {
            let (number, factor) = (&mut self.numbers[unknown], i128::from(factor));
            let before = number.guess();
            number.guess = before + by * factor;
            by -= (number.guess() - before) * factor;
        }
    }

    fn require(&mut self, constraint: Constraint, steps: &mut Steps) -> Found<()> {
        let index = self.constraints.len();
        let (Constraint::AtMostZero(sum) | Constraint::NotZero(sum)) = &constraint;
        sum.terms.iter().for_each(|&(unknown, _)| self.numbers[unknown].constraints.push(index));
        self.constraints.push(constraint);
        self.is_pending.push(true);
        self.pending.push_back(index);
        self.propagate(Some(index), steps)
    }

    fn propagate(&mut self, new: Option<usize>, steps: &mut Steps) -> Found<()> {
        let mut rounds = 0;
        while let Some(index) = self.pending.pop_front() {
            rounds += usize::from(new == Some(index));
            let holds = self.revise(index, steps);
            self.is_pending[index] = false;
            if !holds? || rounds > MOST_ROUNDS {
                return Err(Stop::False);
            }
        }
        Ok(())
    }

    /// Narrows the ranges of a constraint's unknowns, and says whether it can still hold.
    fn revise(&mut self, index: usize, steps: &mut Steps) -> Found<bool> {
        let sum = match &self.constraints[index] {
            Constraint::NotZero(sum) => return steps.spend(1).map(|()| self.value(sum) != Some(0)),
            Constraint::AtMostZero(sum) => sum,
        };
        steps.spend(1 + sum.terms.len() / 4)?;
        let slack = -self.least(sum);
        if slack < 0 {
            return Ok(false);
        }
        for (unknown, factor) in sum.terms.clone() {
            let Number { low, high, .. } = self.numbers[unknown];
            let room = slack / i128::from(factor).abs();
            if factor > 0 {
                self.narrow(unknown, low, high.min(low + room));
            } else {
                self.narrow(unknown, low.max(high - room), high);
            }
        }
        Ok(true)
    }

    fn narrow(&mut self, unknown: Unknown, low: i128, high: i128) {
        let number = &mut self.numbers[unknown];
        if (number.low, number.high) == (low, high) {
            return;
        }
        self.trail.push((unknown, number.low, number.high));
        (number.low, number.high) = (low, high);
        for &index in &number.constraints {
            let may_matter =
                low == high || matches!(self.constraints[index], Constraint::AtMostZero(_));
            if may_matter && !std::mem::replace(&mut self.is_pending[index], true) {
                self.pending.push_back(index);
            }
        }
    }
}

impl Number {
    fn guess(&self) -> i128 {
        self.guess.clamp(self.low, self.high)
    }

    /// Wishes that miss the range would all land on its ends, so a random input spreads them.
    fn preferred(&self, rng: Option<&mut Rng>) -> i128 {
        let Number { low, high, wish, role, .. } = *self;
        let nearest = wish.clamp(low, high);
        let Some(rng) = rng.filter(|_| nearest != wish) else { return nearest };
        let inward = (nearest - wish).signum();
        let spread = match rng.u8(..8) {
            _ if role == Role::Length => nearest + inward * rng.i128(0..4),
            0 => nearest,
            1 if high - low <= NARROW => low + high - nearest,
            2..6 if high - low <= NARROW => rng.i128(low..=high),
            1..4 => nearest + inward * (nearest - wish).abs(),
            4 | 5 => nearest + inward * rng.i128(0..100),
            _ => nearest + inward * rng.i128(0..8),
        };
        spread.clamp(low, high)
    }
}

/// The values of a range, by their distance from one of them.
pub fn around(centre: i128, range: RangeInclusive<i128>) -> impl Iterator<Item = i128> {
    let reach = (centre - range.start()).max(range.end() - centre);
    let others = (1..=reach).flat_map(move |distance| [centre + distance, centre - distance]);
    std::iter::once(centre).chain(others).filter(move |value| range.contains(value))
}
