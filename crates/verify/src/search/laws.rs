//! What is known of calls without unfolding them: their contracts, and `[@@auto]` lemmas.

use refrain_logic::Term;

use super::Search;
use super::shape::arguments;
use crate::theory::{Step, Theorem, TheoremId};

/// A lemma, and a call in it that determines all its variables.
pub struct Law {
    theorem: TheoremId,
    variables: Vec<Term>,
    trigger: Term,
}

impl Search<'_, '_> {
    pub(super) fn learn_laws(&mut self) {
        for law in self.executor.laws() {
            let Some(lemma) = self.executor.proved_law(law) else { continue };
            let Some(function) = self.function(lemma) else { continue };
            let (id, variables) = (function.contract, function.schema.variables.clone());
            if self.known.seen_laws.insert(id, function.schema.function).is_some() {
                continue;
            }
            let statement = self.known.theory.instance(&mut self.executor.terms, id, &variables);
            let calls = self.calls(&[statement]);
            let covers = |&call: &Term| variables.iter().all(|&it| self.occurs(it, call));
            let triggers: Vec<_> = calls.iter().map(|call| call.term).filter(covers).collect();
            let law = |trigger| Law { theorem: id, variables: variables.clone(), trigger };
            let rules = self.known.rules.len();
            self.remember(id, Theorem { variables: variables.clone(), statement });
            if self.known.rules.len() == rules {
                self.known.laws.extend(triggers.into_iter().map(law));
            }
        }
    }

    /// The contract of each call in the terms, and each instance of a law that it triggers.
    pub(super) fn contracts(&mut self, roots: &[Term]) -> Vec<Term> {
        let mut uses = Vec::new();
        for call in self.calls(roots) {
            for Law { theorem, variables, trigger } in &self.known.laws {
                let terms = &self.executor.terms;
                uses.extend(
                    arguments(terms, variables, *trigger, call.term).map(|it| (*theorem, it)),
                );
            }
            if call.function.schema.contract != Term::TRUE {
                uses.push((call.function.contract, call.arguments));
            }
        }
        uses.into_iter().map(|(theorem, arguments)| self.cite(theorem, arguments)).collect()
    }

    pub(super) fn cite(&mut self, theorem: TheoremId, arguments: Vec<Term>) -> Term {
        let instance = self.known.theory.instance(&mut self.executor.terms, theorem, &arguments);
        self.steps.push(Step::Use(theorem, arguments));
        instance
    }
}
