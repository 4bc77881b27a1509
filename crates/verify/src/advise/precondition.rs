//! The search for a precondition under which a definition's open obligations hold.
//!
//! It tries conjunctions of conditions, the shortest first. Each that fails leaves a model, and
//! only a conjunction that is false in every such model is worth another query.

use itertools::Itertools;
use refrain_diagnostics::Span;
use refrain_ir::{ExprId, VarId};
use refrain_logic::{Op, Term};
use refrain_solver::Value;

use super::conditions::Conditions;
use super::{Adviser, BUDGET, MOST_WORK};
use crate::prove::{Outcome, Prover};
use crate::report::{Level, Names};
use crate::symbolic::{Goal, Obligation, Val};

const MOST_PARAMETERS: usize = 6;
const MOST_CONJUNCTS: usize = 3;
const MOST_TRIALS: usize = 32;
/// With more, the function is wrong in too many places for one precondition to be the answer.
const MOST_OBLIGATIONS: usize = 6;
/// Stands on both sides of a parameter's position, in a conjunct.
const MARK: char = '\0';

/// Some of the conditions, one bit for each.
type Choice = u64;

/// What a function might ask of its arguments.
#[derive(Clone, Debug)]
pub struct Precondition {
    pub function: VarId,
    conjuncts: Vec<String>,
}

impl Precondition {
    /// For each conjunct, the positions of the parameters in it.
    pub fn mentions(&self) -> impl Iterator<Item = Vec<usize>> {
        let positions =
            |it: &String| it.split(MARK).skip(1).step_by(2).flat_map(str::parse).collect();
        self.conjuncts.iter().map(positions)
    }

    /// The conjuncts in source syntax, with these names for the parameters.
    pub fn conjuncts(&self, names: &[String]) -> impl Iterator<Item = String> {
        let piece = |(at, piece): (usize, &str)| match piece.parse::<usize>() {
            Ok(position) if at % 2 == 1 => names[position].clone(),
            _ => piece.to_owned(),
        };
        self.conjuncts.iter().map(move |it| it.split(MARK).enumerate().map(piece).collect())
    }
}

struct Hunt<'h, 'a, 'p> {
    adviser: &'h mut Adviser<'a, 'p>,
    open: Vec<Obligation<'a>>,
    parameters: Vec<Val<'a>>,
    conditions: Conditions,
    /// For each model in which an obligation fails, the conditions that may be false in it.
    models: Vec<Choice>,
    /// The choices that ask for too much, as does any that holds one of them.
    excessive: Vec<Choice>,
    trials: usize,
    most_work: u64,
}

impl Adviser<'_, '_> {
    /// The weakest simple precondition that was found to mend all of these errors.
    pub fn precondition(&mut self, errors: &[Span]) -> Option<Precondition> {
        let open = self.open_at(errors);
        let input = open.first()?.scope.inputs.outermost.clone()?;
        let is_mendable = |it: &Obligation| {
            it.scope.inputs.outermost.as_ref().is_some_and(|it| it.function == input.function)
                && (it.claim != Term::FALSE || is_about_reaching(it))
        };
        (open.len() <= MOST_OBLIGATIONS && open.iter().all(is_mendable)).then_some(())?;
        let parameters: Vec<_> =
            input.arguments.reverse().iter().take(MOST_PARAMETERS).cloned().collect();
        let marked = |(at, it): (usize, &Val)| (it.term, format!("{MARK}{at}{MARK}"));
        let names: Names = parameters.iter().enumerate().map(marked).collect();
        let mut conditions = self.conditions(&open, &parameters);
        let text = |adviser: &Self, term| adviser.printer(&names).at(Level::And, term);
        conditions.retain(|&term, _| text(self, term).is_some_and(|it| it.contains(MARK)));
        conditions.truncate(Choice::BITS as usize);

        let (models, excessive) = Default::default();
        let most_work = self.prover.solver.work() + MOST_WORK;
        let mut hunt = Hunt {
            adviser: self,
            open,
            parameters,
            conditions,
            models,
            excessive,
            trials: 0,
            most_work,
        };
        let best = hunt.best()?;
        let program = hunt.adviser.program;
        let body = program.spine(program.top_level_binding(input.function)?.value).1;
        let mut chosen = hunt.needed_parts(best, body);
        // Lower bounds come first, as people write them.
        let terms = &self.prover.executor.terms;
        chosen.sort_by_key(|&it| !matches!((terms.op(it), terms.args(it)), (Op::Le, &[low, _]) if terms.is_value(low)));
        let conjuncts = chosen.into_iter().map(|it| text(self, it)).collect::<Option<_>>()?;
        Some(Precondition { function: input.function, conjuncts })
    }
}

/// Whether the goal is that its code is never reached.
fn is_about_reaching(obligation: &Obligation) -> bool {
    obligation.claim == Term::FALSE
        && matches!(
            obligation.goal,
            Goal::Safe(_) | Goal::SafeFor(..) | Goal::Raises(_) | Goal::Unreachable
        )
}

impl<'a> Hunt<'_, 'a, '_> {
    fn best(&mut self) -> Option<Choice> {
        let count = self.conditions.len();
        // The empty choice fails, and leaves the first model.
        for size in 0..=MOST_CONJUNCTS {
            for positions in (0..count).combinations(size) {
                let choice = positions.iter().fold(0, |choice, at| choice | 1 << at);
                if self.is_promising(choice) && self.mends(choice)? {
                    return (size > 0)
                        .then(|| positions.iter().fold(choice, |it, &at| self.weakened(it, at)));
                }
            }
        }
        None
    }

    /// The choice, with a weaker condition in the place of one, if that still mends.
    fn weakened(&mut self, mut choice: Choice, mut at: usize) -> Choice {
        for other in 0..self.conditions.len() {
            let rival = choice & !(1 << at) | 1 << other;
            if choice & 1 << other == 0
                && self.is_promising(rival)
                && self.implies(at, other)
                && !self.implies(other, at)
                && self.mends(rival) == Some(true)
            {
                (choice, at) = (rival, other);
            }
        }
        choice
    }

    /// The conjuncts of a choice, less those that follow from the others and from the types.
    fn needed_parts(&mut self, choice: Choice, body: ExprId) -> Vec<Term> {
        let (chosen, prover) = (self.terms(choice), &mut self.adviser.prover);
        let terms = &prover.executor.terms;
        let split =
            |&it: &Term| if *terms.op(it) == Op::And { terms.args(it).to_vec() } else { vec![it] };
        let mut parts: Vec<_> = chosen.iter().flat_map(split).collect();
        let scope =
            prover.executor.points().iter().find(|it| it.expr == body).map(|it| it.scope.clone());
        let scope = scope.unwrap_or_default();
        for at in (0..parts.len()).rev() {
            let claim = parts.remove(at);
            let obligation = Obligation { claim, scope: scope.clone(), ..self.open[0].clone() };
            if prover.ask(&obligation, &parts, &[], BUDGET) != Outcome::Proved {
                parts.insert(at, claim);
            }
        }
        parts
    }

    fn is_promising(&self, choice: Choice) -> bool {
        self.models.iter().all(|model| model & choice != 0)
            && self.excessive.iter().all(|excess| excess & choice != *excess)
    }

    fn has_work_left(&self) -> bool {
        self.adviser.prover.solver.work() < self.most_work
    }

    fn implies(&mut self, premise: usize, conclusion: usize) -> bool {
        let claim = self.terms(1 << conclusion)[0];
        let obligation = Obligation { claim, scope: Default::default(), ..self.open[0].clone() };
        self.has_work_left() && self.ask(&obligation, 1 << premise, &[]) == Outcome::Proved
    }

    /// Gives nothing once the search has had its share.
    fn mends(&mut self, choice: Choice) -> Option<bool> {
        (self.trials < MOST_TRIALS && self.has_work_left()).then_some(())?;
        self.trials += 1;
        let open = self.open.clone();
        for obligation in &open {
            match self.ask(obligation, choice, &[]) {
                Outcome::Proved => continue,
                Outcome::Model => self.keep_model(choice),
                Outcome::Unknown => {}
            }
            return Some(false);
        }
        let is_fair = open.iter().all(|it| self.leaves_inputs(it, choice));
        if !is_fair {
            self.excessive.push(choice);
        }
        Some(is_fair)
    }

    fn keep_model(&mut self, choice: Choice) {
        let prover = &mut self.adviser.prover;
        let mut model = 0;
        for (at, &condition) in self.conditions.keys().enumerate() {
            // The model knows nothing of a call that was not in the query.
            let is_call = prover.executor.as_application(condition).is_some();
            let holds =
                prover.solver.value(&prover.executor.terms, condition) == Some(Value::Bool(true));
            model |= Choice::from(is_call || !holds) << at;
        }
        self.models.push(model & !choice);
    }

    /// Whether the code at fault is still reached, and by more than one input. A precondition that
    /// shuts a branch off hides what is wrong in it.
    fn leaves_inputs(&mut self, obligation: &Obligation<'a>, choice: Choice) -> bool {
        let mut reached = Obligation { claim: Term::FALSE, ..obligation.clone() };
        if is_about_reaching(obligation) {
            reached.scope.path = Term::TRUE;
        }
        self.ask(&reached, choice, &[]) == Outcome::Model
            && (self.departures(choice).into_iter())
                .all(|it| self.ask(&reached, choice, &[it]) == Outcome::Model)
    }

    /// Ways to differ from the model at hand: in each parameter of the choice, and in each tie.
    fn departures(&mut self, choice: Choice) -> Vec<Term> {
        let chosen = self.terms(choice);
        let Prover { executor, solver, .. } = &mut self.adviser.prover;
        let terms = &mut executor.terms;
        let mentioned = terms.subterms(&chosen);
        let mut ties = Vec::new();
        for parameter in
            self.parameters.iter().map(|it| it.term).filter(|it| mentioned.contains(it))
        {
            let value = match solver.value(terms, parameter) {
                Some(Value::Int(value)) => terms.int(value),
                Some(Value::Big(value)) => terms.big(value),
                Some(Value::Construct(tag, fields)) if fields.is_empty() => {
                    terms.construct(terms.sort(parameter), tag, &[])
                }
                _ => continue,
            };
            ties.push(terms.eq(parameter, value));
        }
        for condition in chosen {
            if let (Op::Le, &[low, high]) = (terms.op(condition), terms.args(condition)) {
                ties.push(terms.eq(low, high));
            }
        }
        ties.into_iter().map(|tie| terms.not(tie)).collect()
    }

    fn terms(&self, choice: Choice) -> Vec<Term> {
        let chosen = self.conditions.keys().enumerate().filter(|(at, _)| choice & 1 << at != 0);
        chosen.map(|(_, &term)| term).collect()
    }

    fn ask(&mut self, obligation: &Obligation<'a>, choice: Choice, also: &[Term]) -> Outcome {
        let chosen = self.terms(choice);
        let facts: Vec<_> = chosen.iter().map(|it| self.conditions[it]).collect();
        self.adviser.prover.ask(obligation, &[&chosen, also].concat(), &facts, BUDGET)
    }
}
