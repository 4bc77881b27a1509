//! Who owns what in a finished definition, which decides where loans end.

use refrain_ir::Facets;

use super::Inference;
use super::graph::{Reason, Slot, fact};
use super::scope::Variable;
use super::uses::Path;
use crate::loans::finish;

impl Inference<'_> {
    /// A caller may make each of the `exported` slots aliased, or consume what is in it.
    pub fn ownership(&self, exported: Vec<Slot>) -> finish::Ownership {
        let aliased = |slot: Slot| fact(slot, Facets::ALIASED);
        let exported = exported.into_iter().map(aliased);
        let (doomed, wanted) = (self.graph.doomed([]), self.graph.doomed(exported.clone()));
        let open = exported.filter(|it| !doomed.contains(it)).map(|it| (it, &Reason::Obvious));
        let truths = self.graph.truths.iter().map(|(fact, reason)| (*fact, reason));
        let doubtful = self.graph.reach(truths.chain(open), |_| false);
        let is_owned = |slot| !doubtful.0.contains_key(&aliased(slot));

        let mut ownership = finish::Ownership::default();
        for var in &self.named {
            let Variable { place, path, .. } = &self.variables[var];
            let path = path.clone().filter(|_| is_owned(place.slot));
            if let Some(Path { root, fields, is_exact: true }) = path {
                ownership.owners.insert(*var, finish::Place { root, path: fields });
            }
        }
        for (id, path, _) in self.taken.iter().filter(|it| wanted.contains(&aliased(it.2))) {
            ownership.consumed.entry(path.root).or_default().push((*id, path.fields.clone()));
        }
        ownership.unique_calls.extend(self.calls.iter().filter(|it| is_owned(it.1)).map(|it| it.0));
        ownership
    }
}
