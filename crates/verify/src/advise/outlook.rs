//! What is known at a place in a definition, and what is still to be shown there.

use std::cmp::Reverse;

use indexmap::IndexSet;
use refrain_diagnostics::{Sources, Span};
use refrain_ir::{Constant, DefId, ExprId, ExprKind, LoopSpec, Node, Program, VarId};
use refrain_logic::Term;
use refrain_modes::Modes;

use super::{names_in, statements};
use crate::Status;
use crate::report::{Level, Printer, Reporter};
use crate::symbolic::{Earlier, Executor, Goal, Obligation, Point, TyKind, Val};

/// Both are in source syntax, in the order that the code meets them.
#[derive(Debug, Default)]
pub struct Outlook {
    pub facts: Vec<String>,
    pub goals: Vec<String>,
}

/// A verification condition, in source syntax.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Duty {
    /// The code that is at fault if the goal is false.
    pub site: Span,
    pub facts: Vec<String>,
    /// `None` for one about running time or the end of a loop, which has no source syntax.
    pub goal: Option<String>,
}

/// Takes every other definition at its word, so that nothing has to be proved.
struct Trusting<'p>(&'p Modes);

impl Earlier for Trusting<'_> {
    fn has_failed(&self, _: DefId) -> bool {
        false
    }

    fn holds(&self, _: DefId) -> bool {
        true
    }

    fn status(&self, _: DefId) -> Status {
        Status::Proved
    }

    fn is_total(&self, global: VarId) -> bool {
        self.0.conditions(global).is_some()
    }
}

/// Runs the definition on unknown values, and never asks the solver.
pub fn outlook(
    program: &Program,
    modes: &Modes,
    sources: &Sources,
    definition: DefId,
    cursor: Span,
) -> Option<Outlook> {
    view(program, modes, sources, definition, |it| Some(it.outlook(it.point_at(cursor)?)))
}

/// What a proof of the definition must show. It never asks the solver.
pub fn duties(program: &Program, modes: &Modes, sources: &Sources, definition: DefId) -> Vec<Duty> {
    view(program, modes, sources, definition, |viewer| {
        let all = (0..viewer.executor.obligations.len()).filter_map(|at| viewer.duty(at));
        IndexSet::<Duty>::from_iter(all).into_iter().collect()
    })
}

fn view<T>(
    program: &Program,
    modes: &Modes,
    sources: &Sources,
    definition: DefId,
    look: impl FnOnce(Viewer) -> T,
) -> T {
    let trusting = Trusting(modes);
    let mut executor = Executor::new(program, modes, &trusting, definition, None).inspected();
    executor.run();
    look(Viewer { reporter: Reporter { program, sources, definition }, executor: &executor })
}

pub(super) struct Viewer<'a, 'p> {
    pub reporter: Reporter<'p>,
    pub executor: &'a Executor<'p>,
}

impl<'a, 'p> Viewer<'a, 'p> {
    pub fn span(&self, point: &Point) -> Span {
        self.executor.program[point.expr].span
    }

    /// Whether its value is that of a statement inside it.
    fn is_compound(&self, point: &Point) -> bool {
        use ExprKind::*;
        matches!(
            self.executor.program[point.expr].kind,
            Let { .. }
                | LetRec { .. }
                | LetException { .. }
                | Sequence(_)
                | If { .. }
                | Match { .. }
                | Try { .. }
                | Lambda(_)
        )
    }

    /// Whether it stands for code that is still to be written.
    fn is_hole(&self, point: &Point) -> bool {
        let program = self.executor.program;
        match program[point.expr].kind {
            ExprKind::Assert(claim) => {
                matches!(program[claim].kind, ExprKind::Constant(Constant::Bool(false)))
            }
            ref other => matches!(other, ExprKind::Error),
        }
    }

    /// The statement around the cursor. In a header or a pattern it is the one that follows.
    fn point_at(&self, cursor: Span) -> Option<&'a Point<'p>> {
        let Reporter { program, definition, .. } = self.reporter;
        let statements = statements(program, definition);
        let steps = self.executor.points().iter().filter(|it| statements.contains(&it.expr));
        let next = |within: Span| {
            let later = Span { start: cursor.start, ..within };
            let inside = steps.clone().rev().filter(|it| later.contains(self.span(it)));
            inside.min_by_key(|it| (self.span(it).start, Reverse(self.span(it).end)))
        };
        // Outermost first. Those after the last statement are parts of it.
        let around: Vec<_> =
            self.executor.points().iter().filter(|it| self.span(it).contains(cursor)).collect();
        let Some(last) = around.iter().rposition(|it| statements.contains(&it.expr)) else {
            let final_step =
                || steps.clone().max_by_key(|it| (self.span(it).end, self.span(it).start));
            return next(program[definition].span).or_else(final_step);
        };
        let (statement, innermost) = (around[last], around[around.len() - 1]);
        if self.is_compound(innermost) && !self.is_in_head(innermost, cursor) {
            next(self.span(innermost)).or(Some(innermost))
        } else if self.is_compound(statement) {
            // The value of a `let`, a condition, or what is matched.
            around.get(last + 1).copied().or(Some(statement))
        } else {
            Some(statement)
        }
    }

    /// Whether the cursor is on the words that start it, where nothing new is known yet.
    fn is_in_head(&self, point: &Point, cursor: Span) -> bool {
        let (program, node) = (self.executor.program, Node::Expr(point.expr));
        let is_later =
            |child| !matches!(child, Node::Expr(id) if program[id].span.start <= cursor.start);
        let mut values = program.bindings_at(node).iter().map(|it| it.value).chain([point.expr]);
        values.all(|it| program.lambda(it).is_none())
            && program.children(node).into_iter().all(is_later)
    }

    fn outlook(&self, point: &Point<'p>) -> Outlook {
        let is_step =
            !self.is_compound(point) && !self.is_hole(point) && self.spec(point).is_none();
        let own = if is_step { &self.executor.obligations[point.obligations.clone()] } else { &[] };
        // The goals of a function inside have other facts.
        let own: Vec<_> = own
            .iter()
            .filter(|it| it.scope.path == point.scope.path && !self.is_in_function(point, it.site))
            .collect();
        let mut goals: IndexSet<_> =
            own.iter().filter_map(|it| self.obligation(it, point)).collect();
        goals.extend(self.ahead(point));

        let notes = own.last().map_or(&point.scope.notes, |last| &last.scope.notes).reverse();
        let is_earlier = |at: usize| at < point.scope.notes.len();
        let facts = notes.iter().enumerate().filter_map(|(at, note)| {
            self.fact(note, point).filter(|it| is_earlier(at) || !goals.contains(it))
        });
        let facts: IndexSet<_> = facts.collect();
        Outlook { facts: facts.into_iter().collect(), goals: goals.into_iter().collect() }
    }

    /// The obligation at this position, with the names of the innermost code that gave rise to it.
    fn duty(&self, at: usize) -> Option<Duty> {
        let (obligation, points) = (&self.executor.obligations[at], self.executor.points());
        let point = points.iter().rfind(|it| it.obligations.contains(&at)).or(points.first())?;
        let notes = obligation.scope.notes.reverse();
        let facts: IndexSet<_> = notes.iter().filter_map(|note| self.fact(note, point)).collect();
        let goal = self.obligation(obligation, point);
        Some(Duty { site: obligation.site, facts: facts.into_iter().collect(), goal })
    }

    fn spec(&self, point: &Point) -> Option<&'p LoopSpec> {
        self.executor.program[point.expr].kind.loop_spec()
    }

    fn is_in_function(&self, point: &Point, site: Span) -> bool {
        let program = self.executor.program;
        let holds_site = |node| matches!(node, Node::Expr(id) if program.lambda(id).is_some_and(|it| program[it.body].span.contains(site)));
        program.descendants(Node::Expr(point.expr)).any(holds_site)
    }

    fn obligation(&self, obligation: &Obligation<'p>, point: &Point<'p>) -> Option<String> {
        let Viewer { reporter, executor } = self;
        let site = || reporter.sources.quote(obligation.site);
        Some(match &obligation.goal {
            Goal::Predicate(conjunct, env) => reporter.instance(*conjunct, env),
            Goal::Invariant { .. } => site(),
            Goal::Safe(_) | Goal::SafeFor(..) | Goal::Raises(_) | Goal::Unreachable => {
                let printer = Printer {
                    executor,
                    sources: reporter.sources,
                    names: &names_in(executor, &point.env),
                };
                printer
                    .at(Level::Loose, obligation.claim)
                    .unwrap_or_else(|| format!("(* {} does not raise *)", site()))
            }
            Goal::Decreases(measure) => {
                format!("(* {} is smaller in this call *)", reporter.sources.quote(*measure))
            }
            Goal::Cost(_) | Goal::Turn(_) | Goal::Ends(_) | Goal::Endless(_) => return None,
        })
    }

    /// What the nearest loop or refined result around the point asks for.
    fn ahead(&self, point: &Point<'p>) -> Vec<String> {
        let Viewer { reporter, executor } = self;
        let (program, here) = (executor.program, self.span(point));
        let before =
            executor.points().iter().position(|it| std::ptr::eq(it, point)).unwrap_or_default();
        let bodies: Vec<_> = (program.descendants(Node::Definition(reporter.definition)))
            .filter_map(|node| if let Node::Expr(id) = node { program.lambda(id) } else { None })
            .map(|lambda| lambda.body)
            .collect();
        for outer in
            executor.points()[..=before].iter().rev().filter(|it| self.span(it).contains(here))
        {
            let is_here = std::ptr::eq(outer, point);
            let mut goals = Vec::new();
            let when = if is_here { "on entry" } else { "after this turn" };
            for &invariant in self.spec(outer).iter().flat_map(|it| &it.invariants) {
                let text = |it: ExprId| {
                    format!("{} (* {when} *)", reporter.sources.quote(program[it].span))
                };
                goals.extend(program.conjuncts(invariant).into_iter().map(text));
            }
            let layers: Vec<_> = outer.expected.iter().flat_map(|ty| ty.layers()).collect();
            for layer in layers.into_iter().rev() {
                let TyKind::Refined(base, refinement, env) = &layer.kind else { continue };
                let mut env = env.clone();
                if is_here && !self.is_compound(point) && !self.is_hole(point) {
                    let value = Val { term: Term::TRUE, ty: base.clone(), source: here };
                    env = env.with(refinement.binder, value);
                }
                goals.extend(
                    program
                        .conjuncts(refinement.predicate)
                        .into_iter()
                        .map(|it| reporter.instance(it, &env)),
                );
            }
            if !goals.is_empty() || bodies.contains(&outer.expr) {
                return goals;
            }
        }
        Vec::new()
    }
}
