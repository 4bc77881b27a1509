//! Samples as plain trees.

use refrain_eval::Sample;

pub fn preorder(roots: &[Sample]) -> impl Iterator<Item = &Sample> {
    let mut pending: Vec<&Sample> = roots.iter().rev().collect();
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(next.parts().into_iter().rev());
        Some(next)
    })
}
