//! Where real code meets ghost values, for a compiler that has to keep the program well typed.

use refrain_ir::{ExprId, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::interface::Interface;

#[derive(Clone, Default)]
pub struct Erasure {
    /// The expressions of real code whose value is ghost.
    pub values: FxHashSet<ExprId>,
    /// The arguments of ghost parameters, and the bodies of functions with a ghost result.
    pub unread: FxHashSet<ExprId>,
    pub parameters: FxHashSet<VarId>,
    /// The functions that go where other arguments or results are ghost, with a step for each
    /// parameter up to the last that differs.
    pub adapted: FxHashMap<ExprId, Vec<Adaptation>>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Adaptation {
    /// A real argument is given to a ghost parameter.
    pub drops_argument: bool,
    /// A real result is taken for a ghost.
    pub drops_result: bool,
}

impl Erasure {
    pub(crate) fn note_flow(&mut self, id: ExprId, found: &Interface, wanted: &Interface) {
        let (mut steps, mut rest) = (Vec::new(), [found.clone(), wanted.clone()]);
        while rest.iter().any(|it| matches!(it, Interface::Arrow(_)))
            && !rest.contains(&Interface::Lost)
        {
            let [found, wanted] = rest.map(|it| it.split());
            steps.push(Adaptation {
                drops_argument: found.0.ghost && !wanted.0.ghost,
                drops_result: wanted.1.ghost && !found.1.ghost,
            });
            rest = [found.1.inside, wanted.1.inside];
        }
        if let Some(last) = steps.iter().rposition(|&step| step != Adaptation::default()) {
            self.adapted.insert(id, steps[..=last].to_vec());
        }
    }
}
