//! Edits of an input's structure: parts zeroed, deleted, lifted and reordered.

use std::iter::{once, successors};
use std::ops::Range;

use super::layout::{Edited, Layout, Number, Span};
use crate::recording::{Kind, rank, ranks};

pub type Edits<'a> = Box<dyn Iterator<Item = Edited> + 'a>;

/// How many of the nearest candidates are all tried: descendants, partners, cases or integers.
const NEAREST: usize = 8;
const SWAP_PARTNERS: usize = 24;

/// Some elements of a sequence dropped, or a recursive value cut down to one of its descendants.
struct Removal {
    /// The tokens that go.
    gaps: [Range<usize>; 2],
    /// The choice that counts the elements, and its new value.
    length: Option<(usize, i128)>,
    /// How many elements go, and the position of the first.
    count: i128,
    position: i128,
}

impl Removal {
    /// Changes some integers too.
    fn with(&self, layout: &Layout, values: impl IntoIterator<Item = (usize, i128)>) -> Edited {
        let mut tokens = layout.with_values(values.into_iter().chain(self.length));
        for gap in self.gaps.iter().rev() {
            tokens.drain(gap.clone());
        }
        tokens
    }

    fn spares(&self, number: &Number) -> bool {
        self.gaps.iter().all(|gap| !gap.contains(&number.at))
    }
}

/// The boldest first.
fn removals<'a>(layout: &'a Layout, span: &'a Span) -> impl Iterator<Item = Removal> {
    lifts(layout, span).chain(deletions(layout, span))
}

/// Of the far descendants only a few are tried, at doubling distances.
fn lifts<'a>(layout: &'a Layout, span: &'a Span) -> impl Iterator<Item = Removal> {
    let alike = layout.inside(span).iter().filter(|inner| inner.label == span.label).enumerate();
    let is_tried = |(rank, inner): &(usize, &Span)| {
        *rank < NEAREST || rank.is_power_of_two() || inner.depth == span.depth + 1
    };
    let mut tried: Vec<&Span> = alike.filter(is_tried).map(|(_, inner)| inner).collect();
    tried.sort_by_key(|inner| inner.tokens.len());
    tried.into_iter().map(|inner| Removal {
        gaps: [span.tokens.start..inner.tokens.start, inner.tokens.end..span.tokens.end],
        length: None,
        count: (inner.depth - span.depth) as i128,
        position: span.depth as i128,
    })
}

/// Each half of the elements, then each quarter, and so on down to each one.
fn deletions<'a>(layout: &'a Layout, span: &'a Span) -> impl Iterator<Item = Removal> {
    let mut found = Vec::new();
    if let Some((at, length)) = layout.head(span, Kind::Length) {
        let elements = elements(layout, span);
        let widths = successors(Some(elements.len().div_ceil(2)), |width| Some(width / 2));
        for width in widths.take_while(|&width| width > 0) {
            found.extend(elements.chunks(width).enumerate().map(|(nth, run)| {
                let (start, end) = (run[0].tokens.start, run[run.len() - 1].tokens.end);
                let (count, position) = (run.len() as i128, (nth * width) as i128);
                let length = Some((at, length.value - count));
                Removal { gaps: [start..end, end..end], length, count, position }
            }));
        }
    }
    found.into_iter()
}

/// The spans that the length at the start of a span counts.
fn elements<'a>(layout: &'a Layout, span: &Span) -> Vec<&'a Span> {
    let Some((_, length)) = layout.head(span, Kind::Length) else { return Vec::new() };
    let mut elements = layout.children(span);
    elements.truncate(length.value as usize);
    elements
}

/// The simplest value, a part of this one, this one with its integers zeroed, or another case.
pub fn simplifications<'a>(layout: &'a Layout, span: &'a Span) -> Edits<'a> {
    if layout.inside(span).is_empty() {
        // Bisection comes later. Most numbers need none, and then a long input is cheap to tidy.
        let smallest = layout.head(span, Kind::Integer).into_iter().flat_map(move |(at, old)| {
            let simpler = [0, 1, -1].into_iter().filter(move |&new| rank(new) < rank(old.value));
            simpler.map(move |new| layout.with_values([(at, new)]))
        });
        return Box::new(smallest.chain(other_cases(layout, span)));
    }
    let emptied = layout.replaced(span.tokens.start + 1..span.tokens.end - 1, &[]);
    let removed = removals(layout, span).map(|removal| removal.with(layout, []));
    let zeroed = std::iter::once_with(|| layout.with_values(zeros(layout, span)));
    Box::new(once(emptied).chain(removed).chain(zeroed).chain(other_cases(layout, span)))
}

fn zeros(layout: &Layout, span: &Span) -> impl Iterator<Item = (usize, i128)> {
    layout.integers().filter(|n| span.tokens.contains(&n.at)).map(|n| (n.at, 0))
}

/// Each other case takes what parts it can from the old value: as they are, and then zeroed.
fn other_cases<'a>(layout: &'a Layout, span: &'a Span) -> impl Iterator<Item = Edited> {
    layout.head(span, Kind::Case).into_iter().flat_map(move |(at, case)| {
        // A later case can only be smaller by having fewer parts.
        let has_parts = !layout.inside(span).is_empty();
        let others = (case.low..=if has_parts { case.high } else { case.value })
            .filter(move |&other| other != case.value)
            .take(if has_parts { usize::MAX } else { NEAREST });
        others.flat_map(move |other| {
            let zeroed = || layout.with_values(zeros(layout, span).chain([(at, other)]));
            once(layout.with_values([(at, other)])).chain(has_parts.then(zeroed))
        })
    })
}

/// Elements removed, while the integers that may count them or point past them go down as much.
pub fn removals_with_counts<'a>(layout: &'a Layout, span: &'a Span) -> Edits<'a> {
    let whole = &layout.outermost(span).tokens;
    let is_tried = |removal: &Removal| (removal.count as u128).is_power_of_two();
    Box::new(removals(layout, span).filter(is_tried).flat_map(move |removal| {
        let large =
            layout.integers().filter(|n| removal.spares(n) && n.choice.value >= removal.count);
        let counters: Vec<Number> = large.clone().filter(|n| !whole.contains(&n.at)).collect();
        let mut groups: Vec<Vec<Number>> =
            counters.iter().take(NEAREST).map(|&n| vec![n]).collect();
        if counters.len() > 1 {
            groups.push(counters);
        }
        if removal.count == 1 {
            groups.push(large.filter(|n| n.choice.value > removal.position).collect());
        }
        groups.into_iter().filter(|group| !group.is_empty()).map(move |group| {
            removal.with(layout, group.iter().map(|n| (n.at, n.choice.value - removal.count)))
        })
    }))
}

fn partners<'a>(layout: &'a Layout, span: &'a Span) -> impl Iterator<Item = &'a Span> {
    let alike = layout.after(span).iter().filter(|other| other.label == span.label);
    alike.filter(|other| layout.text(other) != layout.text(span)).take(SWAP_PARTNERS)
}

/// A part changes places with a simpler one to its right, or hands its elements over to it.
pub fn rearrangements<'a>(layout: &'a Layout, span: &'a Span) -> Edits<'a> {
    let order = |other: &&Span| ranks(layout.text(other)).collect::<Vec<_>>();
    let own = order(&span);
    let mut simpler: Vec<&Span> = partners(layout, span).filter(|it| order(it) < own).collect();
    simpler.sort_by_cached_key(order);
    let swaps = simpler.into_iter().map(|other| layout.swapped(span, other));
    Box::new(swaps.chain(partners(layout, span).filter_map(|other| joined(layout, span, other))))
}

/// The elements of one sequence, moved to the front of a later one.
fn joined(layout: &Layout, from: &Span, to: &Span) -> Option<Edited> {
    let (from_at, moved) = layout.head(from, Kind::Length)?;
    let (to_at, kept) = layout.head(to, Kind::Length)?;
    let end = elements(layout, from).last()?.tokens.end;
    let mut tokens = layout.with_values([(from_at, 0), (to_at, kept.value + moved.value)]);
    tokens[from_at + 1..=to_at].rotate_left(end - (from_at + 1));
    Some(tokens)
}

/// Two edits at once, of which the first alone would lose the failure or be no smaller.
pub fn detours(layout: &Layout) -> impl Iterator<Item = Edited> {
    let removed = || {
        let spans = layout.spans.iter();
        spans.flat_map(|span| removals(layout, span).filter(|removal| removal.count == 1))
    };
    let then = |second: fn(&Layout) -> Vec<Edited>| move |first| second(&Layout::of(first));
    let shorter = || removed().map(|removal| removal.with(layout, []));
    (shorter().flat_map(then(nudges)))
        .chain(shorter().flat_map(then(swaps)))
        .chain(swaps(layout).into_iter().flat_map(then(steps_down)))
}

fn swaps(layout: &Layout) -> Vec<Edited> {
    let of = |span| partners(layout, span).map(move |other| layout.swapped(span, other));
    layout.spans.iter().flat_map(of).collect()
}

/// One integer changed, in ways that may make up for an element that has gone.
fn nudges(layout: &Layout) -> Vec<Edited> {
    let of = |Number { at, choice, .. }| {
        let n = choice.value;
        let near = [n.saturating_add(1), n.saturating_sub(1), !n, n.saturating_mul(2)];
        let values = near.into_iter().chain([choice.low, choice.high]);
        values.map(move |value| layout.with_values([(at, value)]))
    };
    layout.integers().flat_map(of).collect()
}

/// One integer a step nearer to zero, or all of them.
fn steps_down(layout: &Layout) -> Vec<Edited> {
    let steps = layout.integers().filter(|n| n.choice.value != 0);
    let steps = steps.map(|n| (n.at, n.choice.value - n.choice.value.signum()));
    let each = steps.clone().map(|step| layout.with_values([step]));
    each.chain([layout.with_values(steps)]).collect()
}
