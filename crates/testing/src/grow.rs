//! Making a valid input larger, one valid step at a time.
//!
//! A random tree is hardly ever balanced, and mending one tends to cut it down. But a balanced tree
//! often stays so when a leaf becomes a node, or when it goes under a new root beside its like.

use fastrand::Rng;
use refrain_diagnostics::deep;
use refrain_eval::Sample;

use crate::grammar::{Grammar, Ty};
use crate::narrow::{Effort, Mender, Steps};
use crate::spelling::rule_of;

/// Growth ends after this many steps in a row that could not be mended.
const PATIENCE: usize = 8;
const RETRIES: usize = 2;
const STEPS_PER_NODE: usize = 600;

/// A node of a type that holds itself.
struct Place<'a> {
    ty: Ty,
    node: &'a Sample,
    is_root: bool,
    /// How many such nodes it is made of.
    nodes: usize,
}

/// How many nodes of types that hold themselves an input has.
pub fn extent(grammar: &Grammar, input: &[Sample]) -> usize {
    places(grammar, input).len()
}

pub fn grow(
    mender: Mender,
    mut input: Vec<Sample>,
    target: usize,
    rng: &mut Rng,
    steps: &mut Steps,
) -> Vec<Sample> {
    let (grammar, mut before, mut failures) = (mender.grammar, input.clone(), 0);
    loop {
        let size = extent(grammar, &input);
        if size == 0 || size >= target || failures == PATIENCE {
            return input;
        }
        let wish = enlarged(mender, &input, &before, target - size, rng);
        let most_steps = STEPS_PER_NODE * (size + PATIENCE);
        let effort = Effort { steps, most_steps, retries: RETRIES, rng: Some(rng) };
        match mender.mend(&wish, effort).filter(|found| extent(grammar, found) > size) {
            Some(found) => (before, failures) = (std::mem::replace(&mut input, found), 0),
            None => failures += 1,
        }
    }
}

/// The input with one of its nodes put under a new one. The siblings are copies of that node, or
/// the nearest in size that an earlier input has.
fn enlarged(
    mender: Mender,
    input: &[Sample],
    before: &[Sample],
    room: usize,
    rng: &mut Rng,
) -> Vec<Sample> {
    let grammar = mender.grammar;
    let (all, others) = (places(grammar, input), places(grammar, before));
    let among = |wanted: &dyn Fn(&Place) -> bool| all.iter().filter(|it| wanted(it)).collect();
    let likely: Vec<&Place> = match rng.u8(..5) {
        0 | 1 => among(&|place| place.is_root && place.nodes <= room),
        2 => among(&|place| place.nodes > 1 && place.nodes <= room),
        _ => among(&|place| place.nodes == 1),
    };
    let place = rng.choice(likely).unwrap_or(&all[rng.usize(..all.len())]);
    let peers = others.iter().filter(|other| other.ty == place.ty);
    let peer = peers.min_by_key(|other| (other.nodes.abs_diff(place.nodes), rng.u8(..)));
    let sibling = peer.filter(|_| rng.bool()).unwrap_or(place).node;

    let rules = grammar.rules[place.ty].iter().filter(|rule| rule.parts.contains(&place.ty));
    let rule = rng.choice(rules.collect::<Vec<_>>()).expect("a place's type holds itself");
    let slots = rule.parts.iter().filter(|&&part| part == place.ty).count();
    let mut children = vec![sibling; slots];
    children[rng.usize(..slots)] = place.node;
    let mut draw = mender.random.draw(grammar, rng, room.min(4));
    let new = rule.build(|part| match children.pop_if(|_| part == place.ty) {
        Some(child) => child.clone(),
        None => draw.value(part, 2),
    });
    let roots = grammar.roots.iter().zip(input);
    roots.map(|(&ty, root)| replaced(grammar, ty, root, place.node, &new)).collect()
}

fn replaced(grammar: &Grammar, ty: Ty, node: &Sample, old: &Sample, new: &Sample) -> Sample {
    match rule_of(grammar, ty, node) {
        _ if std::ptr::eq(node, old) => new.clone(),
        None => node.clone(),
        Some(index) => {
            let mut parts = node.parts().into_iter();
            grammar.rules[ty][index].build(|ty| {
                replaced(grammar, ty, parts.next().expect("it has its rule's parts"), old, new)
            })
        }
    }
}

fn places<'a>(grammar: &Grammar, input: &'a [Sample]) -> Vec<Place<'a>> {
    let mut found = Vec::new();
    for (&ty, root) in grammar.roots.iter().zip(input) {
        find_places(grammar, ty, root, None, &mut found);
    }
    found
}

fn find_places<'a>(
    grammar: &Grammar,
    ty: Ty,
    node: &'a Sample,
    parent: Option<Ty>,
    found: &mut Vec<Place<'a>>,
) {
    let Some(index) = rule_of(grammar, ty, node) else { return };
    let start = found.len();
    for (&part_ty, part) in grammar.rules[ty][index].parts.iter().zip(node.parts()) {
        deep(|| find_places(grammar, part_ty, part, Some(ty), found));
    }
    if grammar.rules[ty].iter().any(|rule| rule.parts.contains(&ty)) {
        found.push(Place { ty, node, is_root: parent != Some(ty), nodes: found.len() - start + 1 });
    }
}
