//! Bounds on the size of a value, in terms of the parts of a function's arguments.
//!
//! A scalar or a constant constructor has size 0. Anything else has one more than its immutable
//! fields together; those are older than it is, so the size is finite.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::size_change::Change;

/// The most parts that one bound adds up.
const MOST_PARTS: usize = 16;

/// The step to any element of an `iarray`. Two indices may be equal, so they share a position.
pub(super) const ELEMENT: usize = usize::MAX;

/// A place inside the arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Position(usize);

/// Each position is a parameter's index, or a field's index under another position.
#[derive(Default)]
pub(super) struct Positions {
    all: IndexSet<(Option<Position>, usize), FxBuildHasher>,
    /// Those that a pattern around the code at hand has found to have fields.
    pub opened: Vec<Position>,
}

/// At most `extra` more than the sizes at `parts`, none of which holds another.
#[derive(Clone, Default)]
struct Bound {
    extra: isize,
    parts: Vec<Position>,
}

/// What is known of the size of a value. The default is nothing.
#[derive(Clone, Default)]
pub(super) struct Extent {
    /// It is the value that stands here.
    pub position: Option<Position>,
    bound: Option<Bound>,
    /// Its fields, if it was seen being built.
    fields: Option<Arc<[Extent]>>,
}

impl Extent {
    pub fn zero() -> Extent {
        Extent { bound: Some(Bound::default()), ..Extent::default() }
    }

    pub fn at(position: Position) -> Extent {
        let bound = Some(Bound { extra: 0, parts: vec![position] });
        Extent { position: Some(position), bound, fields: None }
    }

    /// Some value that is at least `less` smaller than this one.
    pub fn below(&self, less: isize) -> Extent {
        let bound = self.bound.clone().map(|bound| Bound { extra: bound.extra - less, ..bound });
        Extent { bound, ..Extent::default() }
    }
}

impl Positions {
    pub fn parameter(&mut self, index: usize) -> Position {
        Position(self.all.insert_full((None, index)).0)
    }

    pub fn under(&mut self, whole: Position, index: usize) -> Position {
        Position(self.all.insert_full((Some(whole), index)).0)
    }

    /// The position, and each that holds it.
    fn outward(&self, position: Position) -> impl Iterator<Item = Position> + '_ {
        std::iter::successors(Some(position), |inner| self.all[inner.0].0)
    }

    pub fn holds(&self, whole: Position, part: Position) -> bool {
        self.outward(part).any(|outer| outer == whole)
    }

    /// Whether the one value that stands here is known to have fields.
    pub fn is_opened(&self, position: Position) -> bool {
        self.opened.contains(&position)
            && self.outward(position).all(|step| self.all[step.0].1 != ELEMENT)
    }

    pub fn field(&mut self, whole: &Extent, index: usize) -> Extent {
        match (whole.position, &whole.fields) {
            (Some(position), _) => Extent::at(self.under(position, index)),
            (None, Some(fields)) => fields.get(index).cloned().unwrap_or_default(),
            (None, None) => whole.below(1),
        }
    }

    pub fn built(&self, fields: Vec<Extent>) -> Extent {
        let start = Bound { extra: isize::from(!fields.is_empty()), parts: Vec::new() };
        let bound = fields.iter().try_fold(start, |mut sum, field| {
            let bound = field.bound.as_ref()?;
            let overlaps = |&new: &Position| {
                sum.parts.iter().any(|&old| self.holds(old, new) || self.holds(new, old))
            };
            if sum.parts.len() > MOST_PARTS || bound.parts.iter().any(overlaps) {
                return None;
            }
            sum.extra = sum.extra.checked_add(bound.extra)?;
            sum.parts.extend(&bound.parts);
            Some(sum)
        });
        Extent { position: None, bound, fields: Some(fields.into()) }
    }

    /// A value that is one of these two.
    pub fn either(&self, a: &Extent, b: &Extent) -> Extent {
        if a.position.is_some() && a.position == b.position {
            return a.clone();
        }
        let bound = || {
            let (a, b) = (a.bound.as_ref()?, b.bound.as_ref()?);
            let mut parts = a.parts.iter().chain(&b.parts);
            let Some(&first) = parts.next() else {
                return Some(Bound { extra: a.extra.max(b.extra), parts: Vec::new() });
            };
            let holds_all = |&whole: &Position| parts.clone().all(|&part| self.holds(whole, part));
            // A part tells that all around it has fields. A constant in the other branch does not.
            let is_there = |whole: &Position| {
                !a.parts.is_empty() && !b.parts.is_empty()
                    || self.all[whole.0].0.is_none_or(|outer| self.opened.contains(&outer))
            };
            let whole = self.outward(first).filter(is_there).find(holds_all)?;
            let slack = self.slack(a, whole)?.min(self.slack(b, whole)?);
            Some(Bound { extra: -slack, parts: vec![whole] })
        };
        Extent { bound: bound(), ..Extent::default() }
    }

    /// How a value compares with the one at `whole`, if it is no larger.
    pub fn change(&self, whole: Position, value: &Extent) -> Option<Change> {
        match self.slack(value.bound.as_ref()?, whole)? {
            1.. => Some(Change::Smaller),
            0 => Some(Change::NoLarger),
            _ => None,
        }
    }

    /// By how much, at least, the size at `whole` is above a bound.
    fn slack(&self, bound: &Bound, whole: Position) -> Option<isize> {
        bound.parts.iter().all(|&part| self.holds(whole, part)).then_some(())?;
        let around = bound.parts.iter().flat_map(|&part| self.outward(part).skip(1));
        let is_left_over = |&node: &Position| {
            self.holds(whole, node) && !bound.parts.iter().any(|&part| self.holds(part, node))
        };
        let left_over: FxHashSet<_> =
            around.chain(self.opened.iter().copied()).filter(is_left_over).collect();
        (left_over.len() as isize).checked_sub(bound.extra)
    }
}
