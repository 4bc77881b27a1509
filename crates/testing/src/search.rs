//! Every way to build some values at one exact cost, lazily and in the order of the rules.

use std::rc::Rc;

use num_bigint::BigUint;
use refrain_eval::Sample;

use crate::grammar::{Rule, Ty};

/// A set of costs: bit `n` says whether `n` can be reached.
type Costs = BigUint;

pub struct Search {
    rules: Vec<Vec<Rule>>,
    roots: Vec<Ty>,
    /// For each type. With these the search never enters a dead end.
    costs: Vec<Costs>,
    /// Every cost up to the limit.
    mask: Costs,
}

/// A derivation in progress.
struct Draft {
    /// The rule that was chosen for each node so far, in preorder.
    choices: Vec<usize>,
    /// The types that are left to fill, the next one last.
    holes: Vec<Ty>,
    budget: usize,
}

impl Search {
    pub fn new(rules: Vec<Vec<Rule>>, roots: Vec<Ty>, limit: usize) -> Rc<Search> {
        let mask = (Costs::from(2u8) << limit) - 1u8;
        let mut search = Search { costs: vec![Costs::ZERO; rules.len()], rules, roots, mask };
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for ty in (0..search.rules.len()).rev() {
                let each =
                    search.rules[ty].iter().map(|rule| search.sums(&rule.parts) << rule.cost);
                let costs = each.fold(Costs::ZERO, |all, costs| all | costs) & &search.mask;
                changed |= costs != search.costs[ty];
                search.costs[ty] = costs;
            }
        }
        Rc::new(search)
    }

    /// The costs that one value of each type can add up to.
    fn sums(&self, types: &[Ty]) -> Costs {
        types.iter().fold(Costs::from(1u8), |sums, &ty| {
            let costs = (0..self.costs[ty].bits()).filter(|&cost| self.costs[ty].bit(cost));
            costs.fold(Costs::ZERO, |all, cost| all | (&sums << cost)) & &self.mask
        })
    }

    pub fn exactly(self: Rc<Self>, budget: usize) -> impl Iterator<Item = Vec<Sample>> {
        let holes = self.roots.iter().rev().copied().collect();
        let mut drafts = vec![Draft { choices: Vec::new(), holes, budget }];
        std::iter::from_fn(move || {
            loop {
                let Draft { choices, mut holes, budget } = drafts.pop()?;
                if !self.sums(&holes).bit(budget as u64) {
                    continue;
                }
                let Some(ty) = holes.pop() else {
                    let choices = &mut choices.into_iter();
                    return Some(self.roots.iter().map(|&ty| self.build(ty, choices)).collect());
                };
                for (choice, rule) in self.rules[ty].iter().enumerate().rev() {
                    let Some(budget) = budget.checked_sub(rule.cost) else { continue };
                    let holes = holes.iter().chain(rule.parts.iter().rev()).copied().collect();
                    drafts.push(Draft {
                        choices: [&choices[..], &[choice]].concat(),
                        holes,
                        budget,
                    });
                }
            }
        })
    }

    fn build(&self, ty: Ty, choices: &mut impl Iterator<Item = usize>) -> Sample {
        let choice = choices.next().expect("a finished draft has a choice for each node");
        self.rules[ty][choice].build(|part| self.build(part, choices))
    }
}
