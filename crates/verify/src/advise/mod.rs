//! What might mend a definition, and what is known inside it. Nothing here is trusted: advice
//! becomes an edit, and the edited text is checked like any other.

mod conditions;
mod known;
mod lemma;
mod outlook;
mod precondition;
mod proof;

use refrain_diagnostics::{Sources, Span};
use refrain_ir::{DefId, ExprId, ExprKind, Node, Program, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

pub use outlook::{Duty, Outlook, duties, outlook};
pub use precondition::Precondition;
pub use proof::WrittenProof;

use crate::Verifier;
use crate::prove::{Budget, Outcome, Prover};
use crate::report::{Names, Printer};
use crate::symbolic::{Bound, Env, Executor, Goal, Obligation, Point};

/// Enough to unfold a call or two: advice is not worth a long proof.
const BUDGET: Budget = Budget { rounds: 4, depth: 2, work: 40_000, ..Budget::GLANCE };
/// The solver's work on one search for advice.
const MOST_WORK: u64 = 120_000;

/// Ghost code to run just before an expression.
#[derive(Clone, Debug)]
pub struct ProofStep {
    pub before: Span,
    pub code: String,
}

/// Advises on one definition, with a solver of its own.
pub struct Adviser<'a, 'p> {
    verifier: &'a Verifier<'p>,
    program: &'a Program,
    sources: &'a Sources,
    definition: DefId,
    prover: Prover<'a>,
}

impl<'a, 'p> Adviser<'a, 'p> {
    /// Gives nothing for a definition whose obligations are never looked at.
    pub fn new(verifier: &'a Verifier<'p>, definition: DefId) -> Option<Self> {
        let (program, modes, sources) = (verifier.program, verifier.modes, verifier.sources);
        (!program[definition].broken && modes.diagnostics(definition).is_empty()).then(|| {
            let executor = Executor::new(program, modes, verifier, definition, None);
            Adviser {
                verifier,
                program,
                sources,
                definition,
                prover: Prover::new(executor.inspected()),
            }
        })
    }

    /// The obligations at the places of some errors that a short proof does not settle.
    fn open_at(&mut self, errors: &[Span]) -> Vec<Obligation<'a>> {
        let mut open = self.prover.executor.obligations.clone();
        open.retain(|it| {
            !matches!(it.goal, Goal::Ends(_))
                && errors.iter().any(|error| error.contains(it.site) || it.site.contains(*error))
                && self.prover.ask(it, &[], &[], BUDGET) != Outcome::Proved
        });
        open
    }

    /// The innermost place around `site` where a step of a proof can go, and the names there.
    fn place_for(&self, site: Span) -> Option<(Span, Names)> {
        let statements = statements(self.program, self.definition);
        let span = |point: &Point| self.program[point.expr].span;
        let is_fit = |it: &&Point| {
            statements.contains(&it.expr)
                && span(it).contains(site)
                && !is_function(self.sources.text(span(it)))
        };
        let points = self.prover.executor.points().iter().rev().filter(is_fit);
        let point = points.min_by_key(|it| span(it).range().len())?;
        Some((span(point), names_in(&self.prover.executor, &point.env)))
    }

    fn printer<'b>(&'b self, names: &'b Names) -> Printer<'b, 'a> {
        Printer { executor: &self.prover.executor, sources: self.sources, names }
    }
}

fn is_function(code: &str) -> bool {
    matches!(
        code.split(|it: char| !it.is_alphanumeric() && it != '_').next(),
        Some("fun" | "function")
    )
}

/// The expressions of a definition that are bodies, branches or steps.
fn statements(program: &Program, definition: DefId) -> FxHashSet<ExprId> {
    let mut found = FxHashSet::from_iter(program[definition].bindings().iter().map(|it| it.value));
    for node in program.descendants(Node::Definition(definition)) {
        let Node::Expr(id) = node else { continue };
        match &program[id].kind {
            ExprKind::Lambda(refrain_ir::Lambda { body, .. })
            | ExprKind::Let { body, .. }
            | ExprKind::LetRec { body, .. }
            | ExprKind::LetException { body, .. }
            | ExprKind::While { body, .. }
            | ExprKind::For { body, .. } => _ = found.insert(*body),
            ExprKind::Sequence(steps) => found.extend(steps),
            ExprKind::If { then, otherwise, .. } => found.extend([then, otherwise]),
            ExprKind::Match { cases, handlers, .. } => {
                found.extend(cases.iter().chain(handlers).map(|case| case.body))
            }
            ExprKind::Try { body, handlers } => {
                found.extend(handlers.iter().map(|case| case.body).chain([*body]))
            }
            _ => {}
        }
    }
    found
}

/// The local variable that each name means.
fn visible<'a>(program: &'a Program, env: &Env) -> FxHashMap<&'a str, VarId> {
    let mut vars: Vec<_> = env.vars.keys().copied().collect();
    vars.sort_by_key(|&var| program[var].span);
    let named = vars.into_iter().map(|var| (program[var].name.as_str(), var));
    named.filter(|(name, _)| !name.is_empty()).collect()
}

fn names_in(executor: &Executor, env: &Env) -> Names {
    let mut vars = Vec::from_iter(visible(executor.program, env).into_values());
    vars.sort_unstable();
    let name = |var: VarId| match &env.vars[&var] {
        Bound::Value(value) if !executor.terms.is_value(value.term) => {
            Some((value.term, executor.program[var].name.to_string()))
        }
        _ => None,
    };
    vars.into_iter().filter_map(name).collect()
}
