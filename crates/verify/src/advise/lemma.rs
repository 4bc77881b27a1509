//! The search for calls of lemmas that close a goal. Their arguments come from matching.

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::Span;
use refrain_ir::{Scalar, Type, TypeId, VarId};
use refrain_logic::{Op, Term};

use super::{Adviser, BUDGET, ProofStep};
use crate::prove::{Budget, Outcome};
use crate::report::Names;
use crate::search::{Match, matches};
use crate::symbolic::{Earlier, FactId, Obligation, Template};

const MOST_LEMMAS: usize = 48;
/// The partial matches that are kept for one lemma, and the calls that are made of them.
const MOST_MATCHES: usize = 200;
const CALLS_PER_LEMMA: usize = 8;
/// How many calls are tried together, and how many of them may be advised.
const MOST_TRIED: usize = 24;
const MOST_ADVISED: usize = 3;
/// All the calls are tried at once, so there is more to unfold.
const JOINT_BUDGET: Budget = Budget { calls: 60, work: 150_000, ..BUDGET };

struct Call {
    code: String,
    facts: Option<FactId>,
    /// How many parts of the lemma's statement were found in the goal.
    likeness: usize,
}

impl<'a> Adviser<'a, '_> {
    /// The fewest calls that were found to settle the obligations of one error.
    pub fn lemma_calls(&mut self, error: Span) -> Option<ProofStep> {
        let open = self.open_at(&[error]);
        let (before, names) = self.place_for(open.first()?.site)?;
        let mut calls = Vec::new();
        for obligation in &open {
            calls.extend(self.calls_for(obligation, &names));
        }
        calls.sort_by_key(|call| std::cmp::Reverse(call.likeness));
        let mut seen = IndexSet::new();
        calls.retain(|call| seen.insert(call.code.clone()));
        calls.truncate(MOST_TRIED);

        let mut settles = |calls: &[&Call]| {
            let facts: Vec<_> = calls.iter().map(|call| call.facts).collect();
            !calls.is_empty()
                && open
                    .iter()
                    .all(|it| self.prover.ask(it, &[], &facts, JOINT_BUDGET) == Outcome::Proved)
        };
        let mut kept: Vec<_> = calls.iter().collect();
        settles(&kept).then_some(())?;
        if let Some(&alone) = kept.iter().find(|&&call| settles(&[call])) {
            kept = vec![alone];
        }
        for at in (0..kept.len()).rev() {
            let call = kept.remove(at);
            if !settles(&kept) {
                kept.insert(at, call);
            }
        }
        let code = kept.iter().map(|call| call.code.as_str()).collect::<Vec<_>>().join("; ");
        (kept.len() <= MOST_ADVISED).then_some(ProofStep { before, code })
    }

    fn calls_for(&mut self, obligation: &Obligation<'a>, names: &Names) -> Vec<Call> {
        let mut query = self.prover.query(obligation);
        self.prover.decide(&mut query, &[], Budget { rounds: 1, ..BUDGET });
        let terms = &self.prover.executor.terms;
        let mut present = IndexSet::<Term>::from_iter(terms.subterms(&[obligation.claim]));
        present.extend(terms.subterms(&[&query.facts()[..], &[obligation.scope.path]].concat()));
        present.retain(|&term| self.is_trigger(term));

        let mut calls = Vec::new();
        for lemma in self.lemmas() {
            let name = self.printer(names).global(lemma);
            for types in self.prover.executor.typings(lemma) {
                let template = self.prover.executor.lemma_template(lemma, &types);
                let mut found = Vec::new();
                for (arguments, likeness) in self.instances(&template, &present, names) {
                    let code = self.printer(names).call(&name, &arguments);
                    found.extend(code.map(|code| (code, arguments, likeness)));
                }
                for (code, arguments, likeness) in found.into_iter().take(CALLS_PER_LEMMA) {
                    let facts = self.prover.executor.lemma_facts(
                        lemma,
                        &types,
                        &arguments,
                        query.in_hand(),
                    );
                    calls.extend(facts.map(|_| Call { code, facts, likeness }));
                }
            }
        }
        calls
    }

    /// The lemmas that could be called here and that speak of what is used, the nearest first.
    fn lemmas(&self) -> Vec<VarId> {
        let (program, executor) = (self.program, &self.prover.executor);
        let result = |&ty: &TypeId| match &program[ty] {
            Type::Arrow(arrow) => Some(arrow.result),
            _ => None,
        };
        let is_lemma = |&var: &VarId| {
            let conclusion = std::iter::successors(program.statement(var), result).last();
            matches!(self.signature(var), (1.., Some(Scalar::Unit)))
                && conclusion.is_some_and(|ty| matches!(program[ty], Type::Refined(_)))
                && !program.lemmas_in_scope(self.definition).contains(&var)
        };
        let is_apt = |&var: &VarId| {
            let subjects = program.subjects(var);
            let is_arithmetic =
                subjects.is_empty() && program[var].span.file == program[self.definition].span.file;
            is_arithmetic || subjects.iter().any(|it| executor.has_used(it.var))
        };
        let earlier = program.definitions().filter(|&(id, it)| {
            (id < self.definition || it.library) && !it.is_inclusion && !it.broken
        });
        let vars = earlier.flat_map(|(_, it)| it.bindings()).filter_map(|it| program.bound_var(it));
        let mut lemmas: Vec<_> = vars.filter(is_lemma).filter(is_apt).collect();
        lemmas.reverse();
        lemmas.sort_by_key(|&var| program.is_library_var(var));
        lemmas.truncate(MOST_LEMMAS);
        lemmas.retain(|&var| {
            program[var].definition.is_some_and(|id| self.verifier.holds(id))
                && self.verifier.is_total(var)
        });
        lemmas
    }

    fn is_trigger(&self, term: Term) -> bool {
        let executor = &self.prover.executor;
        matches!(executor.terms.op(term), Op::Apply(_) | Op::Arith(_))
            && !executor.terms.args(term).is_empty()
            && !executor.is_function(term)
    }

    /// Arguments for a lemma, the likeliest first. What matching leaves open is filled with names.
    fn instances(
        &self,
        template: &Template,
        present: &IndexSet<Term>,
        names: &Names,
    ) -> Vec<(Vec<Term>, usize)> {
        let (terms, variables) = (&self.prover.executor.terms, &template.variables);
        let mut triggers = terms.subterms(&template.roots);
        triggers.retain(|&it| self.is_trigger(it));
        triggers.sort_by_key(|&it| std::cmp::Reverse(terms.weight(it)));
        let mut found = IndexMap::<Match, usize>::from([(vec![None; variables.len()], 0)]);
        for trigger in triggers {
            for (partial, likeness) in found.clone() {
                for &term in present {
                    let mut longer = partial.clone();
                    if matches(terms, variables, trigger, term, &mut longer) {
                        let best = found.entry(longer).or_default();
                        *best = (likeness + 1).max(*best);
                    }
                }
            }
            found.sort_by_cached_key(|_, &likeness| std::cmp::Reverse(likeness));
            found.truncate(MOST_MATCHES);
        }
        let mut named: Vec<_> = names.keys().copied().collect();
        named.sort_unstable();
        let mut instances = IndexMap::new();
        for (partial, likeness) in found.into_iter().filter(|&(_, likeness)| likeness > 0) {
            let choices = partial.iter().zip(variables).map(|(given, &variable)| match given {
                Some(term) => vec![*term],
                None => named
                    .iter()
                    .copied()
                    .filter(|&it| terms.sort(it) == terms.sort(variable))
                    .collect(),
            });
            for arguments in
                itertools::Itertools::multi_cartesian_product(choices).take(CALLS_PER_LEMMA)
            {
                instances.entry(arguments).or_insert(likeness);
            }
        }
        instances.into_iter().collect()
    }
}
