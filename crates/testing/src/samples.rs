//! Making a failing input smaller, one greedy step at a time.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use refrain_eval::Sample;
use refrain_ir::{Constant, MAX_INT, MIN_INT, Program, ShapeId};
use rustc_hash::FxHashSet;

use crate::grammar::{Form, Grammar, Head, Rule, Ty};
use crate::tree::{preorder, replaced};
use crate::{compare, scalars};

const MAX_RUNS: usize = 2_000;
/// Bounds the nodes that are copied, since many candidates are dropped without a run.
const MAX_WORK: usize = 3_000_000;

/// A smaller input that still fails, from which no single step leads to a smaller one, unless
/// the runs are spent first. `failing` itself is not run.
pub fn shrink(
    program: &Program,
    shapes: &[ShapeId],
    failing: Vec<Sample>,
    still_fails: &mut dyn FnMut(&[Sample]) -> bool,
) -> Vec<Sample> {
    let grammar = &Grammar::new(program, shapes);
    let types = types_of(grammar, &failing);
    let tried = FxHashSet::default();
    let mut state =
        Shrinker { program, grammar, still_fails, best: failing, types, tried, work: 0 };
    loop {
        let before = state.best.clone();
        state.simplify_nodes();
        state.renumber();
        state.move_integers();
        if state.best == before {
            state.move_integer_pairs();
            state.swap_nodes();
        }
        if state.best == before {
            return state.best;
        }
    }
}

/// The type of each node, in preorder. The grammar may not know that of an exception's argument.
fn types_of(grammar: &Grammar, input: &[Sample]) -> Vec<Option<Ty>> {
    let mut pending: Vec<Option<Ty>> = grammar.roots.iter().rev().copied().map(Some).collect();
    let visit = |node| {
        let ty = pending.pop().flatten();
        let count = Sample::parts(node).len();
        let child = |index| child_type(grammar, ty?, node, index, count);
        pending.extend((0..count).rev().map(child));
        ty
    };
    preorder(input).map(visit).collect()
}

fn child_type(grammar: &Grammar, ty: Ty, node: &Sample, index: usize, count: usize) -> Option<Ty> {
    match (&grammar.forms[ty], node) {
        (_, Sample::Construct(id, _)) => {
            let rule = grammar.rules[ty].iter().find(|rule| rule.head == Head::Construct(*id))?;
            rule.parts.get(index).copied()
        }
        (Form::Tuple(parts), _) => parts.get(index).copied(),
        (Form::Named(_, element), _) => element.first().copied(),
        (Form::Arrow(argument, result), _) => {
            Some(if index.is_multiple_of(2) && index + 1 < count { *argument } else { *result })
        }
        (Form::Scalar(_), _) => None,
    }
}

/// An integer of either type, and its place in the input.
#[derive(Clone)]
struct Integer {
    node: usize,
    value: BigInt,
    unbounded: bool,
}

impl Integer {
    fn set(&self, value: BigInt) -> Option<(usize, Sample)> {
        let constant = if self.unbounded {
            Constant::Bigint(value)
        } else {
            Constant::Int(value.to_i64().filter(|n| (MIN_INT..=MAX_INT).contains(n))?)
        };
        Some((self.node, Sample::Constant(constant)))
    }
}

struct Shrinker<'a> {
    program: &'a Program,
    grammar: &'a Grammar,
    still_fails: &'a mut dyn FnMut(&[Sample]) -> bool,
    best: Vec<Sample>,
    /// One for each node of `best`.
    types: Vec<Option<Ty>>,
    tried: FxHashSet<Vec<Sample>>,
    work: usize,
}

impl Shrinker<'_> {
    fn is_spent(&self) -> bool {
        self.tried.len() >= MAX_RUNS || self.work >= MAX_WORK
    }

    /// Keeps the changes if they give a smaller input that fails.
    fn attempt(&mut self, changes: Vec<(usize, Sample)>) -> bool {
        if self.is_spent() {
            return false;
        }
        self.work += self.types.len();
        let candidate = replaced(&self.best, changes);
        let better = compare(self.program, &candidate, &self.best) == Ordering::Less
            && self.tried.insert(candidate.clone())
            && (self.still_fails)(&candidate);
        if better {
            self.types = types_of(self.grammar, &candidate);
            self.best = candidate;
        }
        better
    }

    fn node(&self, index: usize) -> Sample {
        preorder(&self.best).nth(index).expect("the node exists").clone()
    }

    fn simplify_nodes(&mut self) {
        let mut index = 0;
        while index < self.types.len() && !self.is_spent() {
            let node = self.node(index);
            let (grammar, types) = (self.grammar, self.types[index..].to_vec());
            let mut candidates = replacements(grammar, &node, &types).chain(reductions(&node));
            while !self.is_spent() {
                match candidates.next() {
                    Some(new) if self.attempt(vec![(index, new.clone())]) => break,
                    Some(_) => {}
                    None => {
                        index += 1;
                        break;
                    }
                }
            }
        }
    }

    fn swap_nodes(&mut self) {
        for left in 0..self.types.len() {
            let node = self.node(left);
            for right in left + preorder(std::slice::from_ref(&node)).count()..self.types.len() {
                if self.is_spent() {
                    return;
                }
                if self.types[left].is_some()
                    && self.types[left] == self.types[right]
                    && self.attempt(vec![(left, self.node(right)), (right, node.clone())])
                {
                    return;
                }
            }
        }
    }

    fn integers(&self) -> Vec<Integer> {
        let integer = |(node, sample): (usize, &Sample)| match sample {
            Sample::Constant(Constant::Int(n)) => {
                Some(Integer { node, value: (*n).into(), unbounded: false })
            }
            Sample::Constant(Constant::Bigint(n)) => {
                Some(Integer { node, value: n.clone(), unbounded: true })
            }
            _ => None,
        };
        preorder(&self.best).enumerate().filter_map(integer).collect()
    }

    fn attempt_integers(&mut self, group: &[Integer], new: impl Fn(&Integer) -> BigInt) -> bool {
        let changes: Option<Vec<_>> = group.iter().map(|n| n.set(new(n))).collect();
        changes.is_some_and(|changes| self.attempt(changes))
    }

    /// Keeps the order among all the integers, but closes the gaps and starts from near 0.
    fn renumber(&mut self) {
        let all = self.integers();
        let mut values: Vec<&BigInt> = all.iter().map(|n| &n.value).collect();
        values.sort();
        values.dedup();
        let rank = |n: &Integer| BigInt::from(values.partition_point(|&value| *value < n.value));
        let Some(first) = all.first() else { return };
        let _ = [0, 1, -1]
            .iter()
            .any(|start| self.attempt_integers(&all, |n| rank(n) - rank(first) + start))
            || self.attempt_integers(&all, rank)
            || self.attempt_integers(&all, |n| -&n.value);
    }

    /// Moves each integer towards 0: with all that follow it, with its equals, and alone.
    fn move_integers(&mut self) {
        let companions: [fn(&Integer, &Integer) -> bool; 3] =
            [|_, _| true, |a, b| a.value == b.value, |a, b| a.node == b.node];
        for index in 0..self.integers().len() {
            for goes_with in companions {
                if self.is_spent() {
                    return;
                }
                let mut group = self.integers().split_off(index);
                let leader = group[0].clone();
                group.retain(|other| goes_with(&leader, other));
                self.slide(&group, |n, shift| &n.value + shift);
            }
        }
    }

    /// Moves an integer towards 0 while a later one keeps their difference, or their sum.
    fn move_integer_pairs(&mut self) {
        let count = self.integers().len();
        for (left, right) in (0..count).flat_map(|l| (l + 1..count).map(move |r| (l, r))) {
            for sign in [1, -1] {
                if self.is_spent() {
                    return;
                }
                self.work += self.types.len();
                let all = self.integers();
                let pair = [all[left].clone(), all[right].clone()];
                let follows = |n: &Integer| if n.node == pair[0].node { 1 } else { sign };
                self.slide(&pair, |n, shift| &n.value + shift * follows(n));
            }
        }
    }

    /// Finds a shift that takes the first of a group as near to 0 as it can go.
    fn slide(&mut self, group: &[Integer], moved: impl Fn(&Integer, &BigInt) -> BigInt) {
        let start = &group[0].value;
        let mut reaches = |target: BigInt| {
            let shift = target - start;
            self.attempt_integers(group, |n| moved(n, &shift))
        };
        if start.is_zero() || [0, 1, -1, 2, -2].into_iter().any(|n| reaches(n.into())) {
            return;
        }
        if reaches(start.abs()) || reaches(-(start - start.signum())) {
            return;
        }
        // A stride of two keeps the parity.
        let strides = [start.signum(), start.signum() * 2];
        let Some(stride) = strides.into_iter().find(|stride| reaches(start - stride)) else {
            reaches(start / 2);
            return;
        };
        let (mut near, mut far): (BigInt, BigInt) = (1.into(), start / &stride + 1);
        while &near + 1 < far {
            let middle: BigInt = (&near + &far) / 2;
            if reaches(start - &middle * &stride) {
                near = middle;
            } else {
                far = middle;
            }
        }
    }
}

/// Other values of a node's type. `types` starts with that type, and goes on in preorder.
fn replacements<'a>(
    grammar: &'a Grammar,
    node: &'a Sample,
    types: &'a [Option<Ty>],
) -> impl Iterator<Item = Sample> {
    let inner = move || preorder(std::slice::from_ref(node)).zip(types).skip(1);
    // Another constructor takes what parts it can from the old value.
    let rebuilt = move |rule: &Rule| {
        let mut spare: Vec<_> = inner().collect();
        rule.build(|part| match spare.iter().position(|(_, ty)| **ty == Some(part)) {
            Some(index) => spare.remove(index).0.clone(),
            None => grammar.least(part).expect("a rule's parts have values"),
        })
    };
    types[0].into_iter().flat_map(move |ty| {
        let simple = match grammar.forms[ty] {
            Form::Scalar(scalar) => scalars::simple(scalar),
            _ => Vec::new(),
        };
        let same_type = inner().filter(move |(_, inner)| **inner == Some(ty));
        let cases = grammar.rules[ty].iter().filter(|rule| matches!(rule.head, Head::Construct(_)));
        (grammar.least(ty).into_iter())
            .chain(simple.into_iter().map(Sample::Constant))
            .chain(same_type.map(|(sample, _)| sample.clone()))
            .chain(cases.map(rebuilt))
    })
}

/// The node with some of its elements dropped, or a letter made simpler.
fn reductions(node: &Sample) -> Box<dyn Iterator<Item = Sample> + '_> {
    match node {
        Sample::Iarray(elements) => Box::new(shorter(elements).map(Sample::Iarray)),
        Sample::Array(elements) => Box::new(shorter(elements).map(Sample::Array)),
        Sample::Table { cases, otherwise } => {
            let table = |cases| Sample::Table { cases, otherwise: otherwise.clone() };
            let constant = |(_, result): &(Sample, Sample)| Sample::Table {
                cases: Vec::new(),
                otherwise: Some(Box::new(result.clone())),
            };
            Box::new(cases.iter().map(constant).chain(shorter(cases).map(table)))
        }
        Sample::Constant(Constant::String(bytes)) => {
            let edit =
                |at| b"ab".map(|letter| [&bytes[..at], &[letter], &bytes[at + 1..]].concat());
            let texts = shorter(bytes).chain((0..bytes.len()).flat_map(edit));
            Box::new(texts.map(|text| Sample::Constant(scalars::string(&text))))
        }
        Sample::Constant(Constant::Char(byte)) => {
            let rank = byte.wrapping_sub(b'a');
            let ranks = (1..8).map(move |halvings| rank - (rank >> halvings));
            Box::new(ranks.map(|rank| Sample::Constant(Constant::Char(rank.wrapping_add(b'a')))))
        }
        _ => Box::new(std::iter::empty()),
    }
}

/// Each half dropped, then each quarter, and so on down to each element.
fn shorter<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let widths = std::iter::successors(Some(items.len().div_ceil(2)), |width| Some(width / 2));
    widths.take_while(|&width| width > 0).flat_map(move |width| {
        let without = move |at| [&items[..at], &items[items.len().min(at + width)..]].concat();
        (0..items.len()).step_by(width).map(without)
    })
}
