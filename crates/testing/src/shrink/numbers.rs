//! Moving the numbers of an input towards zero: alone, together, and at each other's expense.

use std::iter::successors;

use super::Shrinker;
use super::layout::{Edited, Layout, Number};
use crate::Subject;
use crate::recording::{Choice, rank};

/// Numbers that differ by no more than this may well be related.
const NEARBY: u128 = 16;
/// How many later integers each one is paired with.
const PARTNERS: usize = 8;

/// Where a number is tried, before its least value is sought by bisection.
struct Reach {
    /// Every value up to this magnitude.
    small: i128,
    /// A step of each length. One of two keeps the parity, and one of ten the last digit.
    strides: &'static [i128],
}

const SHORT: Reach = Reach { small: 1, strides: &[1] };
const USUAL: Reach = Reach { small: 2, strides: &[1, 2] };
const LEAPS: Reach = Reach { small: 16, strides: &[3, 4, 5, 6, 7, 8, 9, 10, 16, 100, 256] };

impl<S: Subject> Shrinker<'_, '_, S> {
    /// Moves each number with all that follow it, with those near it, with its equals, and alone.
    pub(super) fn lower_numbers(&mut self) {
        self.keep_first(renumberings(&self.best.clone()));
        let distances = [Some(u128::MAX), Some(NEARBY), Some(0), None];
        self.each_number(|this, index| {
            let mut last = 0;
            for distance in distances {
                let layout = this.best.clone();
                let Some(&leader) = layout.numbers.get(index) else { return };
                let goes_along = |other: &Number| {
                    let apart = other.choice.value.abs_diff(leader.choice.value);
                    other.at == leader.at
                        || other.family == leader.family && distance.is_some_and(|it| apart <= it)
                };
                let group: Vec<Number> =
                    layout.numbers[index..].iter().copied().filter(goes_along).collect();
                if std::mem::replace(&mut last, group.len()) != group.len() {
                    this.slide(leader, &USUAL, |by| shifted(&layout, &group, by));
                }
            }
        });
    }

    /// For failures that skip most values. Says whether it helped.
    pub(super) fn lower_numbers_by_leaps(&mut self) -> bool {
        let shrinks = self.shrinks;
        self.each_number(|this, index| {
            let layout = this.best.clone();
            let leader = layout.numbers[index];
            this.slide(leader, &LEAPS, |by| shifted(&layout, &[leader], by));
        });
        self.shrinks > shrinks
    }

    /// Moves an integer towards zero while a later one keeps their sum, or their difference.
    pub(super) fn redistribute(&mut self) {
        self.each_number(|this, index| {
            for (nth, sign) in (1..=PARTNERS).flat_map(|nth| [(nth, -1), (nth, 1)]) {
                let layout = this.best.clone();
                let Some(&leader) = layout.numbers.get(index) else { return };
                let partner = layout.integers().filter(|n| n.at >= leader.at).nth(nth);
                let (None, Some(partner)) = (leader.family, partner) else { return };
                this.slide(leader, &SHORT, |by| {
                    let follows = wrapped(partner.choice, by.saturating_mul(sign));
                    let leads = leader.choice.value.saturating_add(by);
                    layout.with_values([(leader.at, leads), (partner.at, follows)])
                });
            }
        });
    }

    fn each_number(&mut self, mut visit: impl FnMut(&mut Self, usize)) {
        let mut index = 0;
        while index < self.best.numbers.len() && !self.budget.is_spent() {
            if self.best.numbers[index].choice.value != 0 {
                visit(self, index);
            }
            index += 1;
        }
    }

    /// Finds the shift that takes `leader` nearest to zero. `edit` makes the tape for a shift.
    fn slide(&mut self, leader: Number, reach: &Reach, edit: impl Fn(i128) -> Edited) {
        let Choice { value: start, low, .. } = leader.choice;
        let is_simpler = |&target: &i128| rank(target) < rank(start) && (target >= 0 || low < 0);
        let to = |target: i128| edit(target.saturating_sub(start));
        let small = (0..=reach.small).flat_map(|n| [n, -n]).skip(1);
        if self.keep_first(small.filter(is_simpler).map(to)).is_some() {
            return;
        }
        let fits = |stride: &i128| stride.unsigned_abs() <= start.unsigned_abs();
        let strides: Vec<i128> =
            reach.strides.iter().copied().filter(fits).map(|it| it * start.signum()).collect();
        let others = [start / 2, start.saturating_abs(), (start - start.signum()).saturating_neg()];
        let targets = strides.iter().map(|stride| start - stride);
        let kept = self.keep_first(targets.chain(others.into_iter().filter(is_simpler)).map(to));
        if let Some(&stride) = kept.and_then(|kept| strides.get(kept)) {
            self.bisect((start - stride) / stride, |steps| to(start % stride + steps * stride));
        }
    }

    /// Seeks the least count that fails, given that `high` does.
    fn bisect(&mut self, mut high: i128, edit: impl Fn(i128) -> Edited) {
        let mut low = -1;
        // Most answers are small, so it first climbs by squares.
        let squares = successors(Some(2), |n: &i128| n.checked_mul(*n));
        let mut probes: Vec<i128> = squares.take_while(|&probe| probe < high).collect();
        loop {
            let kept = self.keep_first(probes.iter().map(|&probe| edit(probe)));
            let (passing, failing) = probes.split_at(kept.unwrap_or(probes.len()));
            low = passing.last().copied().unwrap_or(low);
            high = failing.first().copied().unwrap_or(high);
            if low + 1 >= high || self.budget.is_spent() {
                return;
            }
            // Two probes cost one thread hardly more than halving does, and give a second one work.
            let third = ((high - low) / 3).max(1);
            probes = vec![low + third, high - third];
            probes.dedup();
        }
    }
}

/// The first of the group leads. It is the one whose target is meant, so it never wraps.
fn shifted(layout: &Layout, group: &[Number], by: i128) -> Edited {
    let leader = (group[0].at, group[0].choice.value.saturating_add(by));
    layout.with_values(group[1..].iter().map(|n| (n.at, wrapped(n.choice, by))).chain([leader]))
}

/// A sum that leaves the bounds comes back in at the other end, as an overflow would.
fn wrapped(Choice { value, low, high, .. }: Choice, by: i128) -> i128 {
    let sum = value.saturating_add(by);
    let within =
        || Some(low + sum.checked_sub(low)?.rem_euclid(high.checked_sub(low)?.checked_add(1)?));
    within().unwrap_or(sum)
}

/// Keeps the order among all the integers, but closes the gaps and starts near zero; or negates all.
fn renumberings(layout: &Layout) -> Vec<Edited> {
    let mut values: Vec<i128> = layout.integers().map(|n| n.choice.value).collect();
    let Some(&first) = values.first() else { return Vec::new() };
    values.sort_unstable();
    values.dedup();
    let place = |value: i128| values.partition_point(|&other| other < value) as i128;
    let mapped = |new: &dyn Fn(i128) -> i128| {
        layout.with_values(layout.integers().map(|n| (n.at, new(n.choice.value))))
    };
    let from = |start| mapped(&|value| place(value) - place(first) + start);
    vec![from(0), from(1), from(-1), mapped(&place), mapped(&i128::saturating_neg)]
}

/// One integer drops to 0 or 1, and a later one makes up for it: by their product, or at a bound.
pub fn trades(layout: &Layout) -> impl Iterator<Item = Edited> {
    layout.integers().filter(|n| n.choice.value != 0).flat_map(move |giver| {
        let takers = layout.integers().filter(move |n| n.at > giver.at).take(PARTNERS);
        takers.flat_map(move |Number { at, choice, .. }| {
            let product = choice.value.saturating_mul(giver.choice.value);
            let Choice { low, high, .. } = choice;
            [(1, product), (0, high), (0, low), (1, high), (1, low)]
                .map(|(given, taken)| layout.with_values([(giver.at, given), (at, taken)]))
        })
    })
}
