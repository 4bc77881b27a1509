//! A sample as a plain tree, whose nodes are numbered in preorder.

use refrain_eval::Sample;

fn parts_mut(sample: &mut Sample) -> Vec<&mut Sample> {
    match sample {
        Sample::Constant(_) | Sample::Hidden(_) => Vec::new(),
        Sample::Tuple(parts)
        | Sample::Construct(_, parts)
        | Sample::Iarray(parts)
        | Sample::Array(parts) => parts.iter_mut().collect(),
        Sample::Table { cases, otherwise } => {
            let cases = cases.iter_mut().flat_map(|(from, to)| [from, to]);
            cases.chain(otherwise.as_deref_mut()).collect()
        }
    }
}

pub fn preorder(roots: &[Sample]) -> impl Iterator<Item = &Sample> {
    let mut pending: Vec<&Sample> = roots.iter().rev().collect();
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.parts().into_iter().rev());
        Some(next)
    })
}

/// A copy with some nodes replaced. They are given in order, and none lies inside another.
pub fn replaced(roots: &[Sample], changes: Vec<(usize, Sample)>) -> Vec<Sample> {
    let mut copy = roots.to_vec();
    let mut pending: Vec<&mut Sample> = copy.iter_mut().rev().collect();
    let mut index = 0;
    for (target, new) in changes {
        while let Some(node) = pending.pop() {
            if index == target {
                index += preorder(std::slice::from_ref(node)).count();
                *node = new;
                break;
            }
            index += 1;
            pending.extend(parts_mut(node).into_iter().rev());
        }
    }
    copy
}
