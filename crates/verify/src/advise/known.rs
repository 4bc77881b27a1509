//! The facts at a point in the user's words, each with the names in it that have since moved on.

use indexmap::IndexSet;
use refrain_diagnostics::Span;
use refrain_ir::{Node, Scalar, Shape, VarId};

use super::outlook::Viewer;
use super::visible;
use crate::report::operand;
use crate::symbolic::{Bound, Note, Point, Scope};

impl<'a, 'p> Viewer<'a, 'p> {
    pub fn fact(&self, note: &Note<'p>, point: &Point<'p>) -> Option<String> {
        let (program, quote) =
            (self.executor.program, |span: &Span| self.reporter.sources.quote(*span));
        let text = match note {
            Note::Equation(var, _) if program.contents(program[*var].shape).mutable => return None,
            Note::Equation(var, value) => {
                let is_truth = matches!(program[program[*var].shape], Shape::Scalar(Scalar::Bool));
                let value = if is_truth { operand(quote(value)) } else { quote(value) };
                format!("{} = {value}", program[*var].name)
            }
            Note::Matches { pattern, .. } if quote(pattern) == "_" => return None,
            Note::Matches { value, pattern }
                if !quote(pattern).contains(['_', '|']) && !quote(pattern).contains(" as ") =>
            {
                self.reporter.fact(note)?;
                format!("{} = {}", quote(value), quote(pattern))
            }
            Note::Invariant(span) => quote(span),
            _ => self.reporter.fact(note)?,
        };
        let outdated = self.outdated(note, point);
        Some(if outdated.is_empty() {
            text
        } else {
            format!("{text} (* of the earlier {} *)", outdated.join(", "))
        })
    }

    /// The names in a fact that have been bound again or assigned since.
    fn outdated(&self, note: &Note<'p>, point: &Point<'p>) -> Vec<&'p str> {
        let program = self.executor.program;
        let mentioned = |id| program.mentions(Node::Expr(id)).vars.into_iter();
        let mut assigned = Vec::new();
        let vars: Vec<VarId> = match note {
            Note::Predicate(conjunct, env) => {
                let source = |var| {
                    if let Some(Bound::Value(it)) = env.vars.get(&var) {
                        Some(it.source)
                    } else {
                        None
                    }
                };
                let sources: Vec<_> = mentioned(*conjunct).filter_map(source).collect();
                point
                    .env
                    .vars
                    .keys()
                    .copied()
                    .filter(|&var| sources.contains(&program[var].span))
                    .collect()
            }
            Note::Range { index, .. } => vec![*index],
            Note::Condition(span, _)
            | Note::Equation(_, span)
            | Note::Matches { value: span, .. }
            | Note::Invariant(span) => {
                let points =
                    self.executor.points().iter().take_while(|it| !std::ptr::eq(*it, point));
                let then = points.filter(|it| self.span(it) == *span).last();
                let mut vars: Vec<_> = then.iter().flat_map(|it| mentioned(it.expr)).collect();
                let store = match note {
                    Note::Invariant(_) => self.loop_store(*span, point),
                    _ => then.map(|it| &it.scope),
                };
                let value = |scope: &Scope, var| scope.store.get(var).map(|it| it.term);
                assigned.extend(vars.iter().filter(|&var| {
                    store.is_some_and(|then| value(then, var) != value(&point.scope, var))
                }));
                if let Note::Equation(var, _) = note {
                    vars.push(*var);
                }
                vars
            }
        };
        let visible = visible(program, &point.env);
        let name = |var: VarId| program[var].name.as_str();
        let is_outdated = |&var: &VarId| {
            assigned.contains(&var)
                || point.env.vars.contains_key(&var)
                    && visible.get(name(var)).is_some_and(|&it| it != var)
        };
        vars.into_iter()
            .filter(is_outdated)
            .map(name)
            .collect::<IndexSet<_>>()
            .into_iter()
            .collect()
    }

    /// How things stood when an invariant had just been assumed.
    fn loop_store(&self, invariant: Span, point: &Point<'p>) -> Option<&'a Scope<'p>> {
        let knows = |it: &Point| {
            it.scope
                .notes
                .iter()
                .any(|note| matches!(note, Note::Invariant(span) if *span == invariant))
        };
        let is_after = |it: &&Point| {
            knows(it)
                && (it.scope.path == point.scope.path || self.span(it).contains(self.span(point)))
        };
        self.executor.points().iter().find(is_after).map(|it| &it.scope)
    }
}
