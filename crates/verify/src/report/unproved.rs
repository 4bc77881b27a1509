//! An obligation with no proof and no failing run: the goal, the facts, and what would help.

use indexmap::IndexSet;
use itertools::Itertools;
use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::{ExprId, ExprKind, IarrayOp, IntOp, Node, OpaqueOp, Primitive, Program, StringOp};
use refrain_logic::Term;
use refrain_modes::{Link, not_total};

use super::brackets::{operand, substitute};
use super::{Reporter, clipped};
use crate::prove::{Failure, Outcome};
use crate::symbolic::{Bound, Cause, Env, Gap, Goal, Note, Obligation, Val};

const PREDICATE: Code = Code(Kind::Unproved, 1);
const SAFETY: Code = Code(Kind::Unproved, 2);
const UNREACHABLE: Code = Code(Kind::Unproved, 3);
const MEASURE: Code = Code(Kind::Termination, 2);

/// The most facts that are listed: the latest of those that bear on the goal, and then of the others.
const MOST_FACTS: usize = 12;
/// A value whose source is longer goes by the name that the predicate gives it.
const LONGEST_VALUE: u32 = 60;

/// Why an operation that was not proved safe makes its function partial.
pub fn may_raise(program: &Program, obligation: &Obligation) -> Link {
    let what = match obligation.goal {
        Goal::Safe(operation) | Goal::SafeFor(operation, _) => danger(program, operation),
        Goal::Endless(_) => "makes a recursive call that is not shown to be smaller",
        _ => "may raise",
    };
    Link::Does(obligation.site, what.to_owned())
}

pub(super) fn danger(program: &Program, operation: ExprId) -> &'static str {
    use OpaqueOp::*;
    match &program[operation].kind {
        ExprKind::Match { .. } | ExprKind::Let { .. } => "may meet a value that no pattern matches",
        ExprKind::While { .. } => "may loop forever",
        ExprKind::Apply { .. } => "may call a function with an argument that it rejects",
        ExprKind::Primitive { op, .. } => match op {
            Primitive::Int(IntOp::Div | IntOp::Rem) => "may divide by zero",
            Primitive::Int(_) => "may shift by a count outside 0 to 63",
            Primitive::Iarray(IarrayOp::Get | IarrayOp::Sub)
            | Primitive::String(StringOp::Get | StringOp::Sub)
            | Primitive::Opaque(ArrayGet | ArraySub | BytesGet | BytesSub) => {
                "may read out of bounds"
            }
            Primitive::Opaque(ArraySet | BytesSet) => "may write out of bounds",
            Primitive::Iarray(_)
            | Primitive::String(_)
            | Primitive::Opaque(ArrayMake | ArrayAppend) => {
                "may need a length outside 0 to 2^60 - 1"
            }
            _ => "may raise an exception",
        },
        _ => "may raise an exception",
    }
}

impl Reporter<'_> {
    pub fn unproved(&self, failure: &Failure) -> Diagnostic {
        let program = self.program;
        let Obligation { goal, site, .. } = &failure.obligation;
        let (site, subject) = (*site, self.subject(*site));
        let lack = if program[self.definition].is_inclusion {
            "is not proved to meet its signature"
        } else {
            "is not proved"
        };
        let mut error = match goal {
            Goal::Predicate(conjunct, env) => {
                let mut error = Diagnostic::error(PREDICATE, site, format!("{subject} {lack}"));
                if program[*conjunct].span != site
                    && failure.gap.is_none_or(|gap| gap.span() != site)
                {
                    error = error.label(site, "here");
                }
                error
                    .label(program[*conjunct].span, "this is not shown to hold")
                    .note(format!("Goal: {}", clipped(self.instance(*conjunct, env))))
            }
            Goal::Invariant { on_entry } => self.unproved_invariant(site, *on_entry),
            Goal::Turn(measure) => self.endless_loop(site, *measure),
            Goal::Safe(operation) => {
                Diagnostic::error(SAFETY, site, format!("{subject} is not proved safe"))
                    .label(site, format!("this must be total, but {}", danger(program, *operation)))
            }
            Goal::SafeFor(_, reliance) => {
                let links = [
                    Link::Uses(reliance.used_at, reliance.function),
                    may_raise(program, &failure.obligation),
                ];
                return not_total(program, reliance.demand, &links);
            }
            Goal::Cost(excess) => self.unproved_cost(*excess, site),
            Goal::Raises(goal) => self.unproved_claim(goal),
            Goal::Unreachable => {
                Diagnostic::error(UNREACHABLE, site, format!("{subject} is not proved"))
                    .label(site, "this is not shown to be unreachable")
            }
            Goal::Endless(endless) => self.endless(endless, site),
            Goal::Ends(_) => unreachable!("it fails as `Endless`"),
            Goal::Decreases(measure) => {
                Diagnostic::error(MEASURE, site, format!("{subject} is not shown to end"))
                    .label(site, "this call is not shown to be smaller")
                    .label(*measure, "by this measure")
            }
        };

        let facts = self.known(failure);
        error = error.note(if facts.is_empty() {
            "Known: only the types of the variables."
        } else {
            "Known:"
        });
        for fact in facts {
            error = error.note(format!("  {}", clipped(fact)));
        }
        if let Some(escape) = failure.escape {
            error = escape.explain(program, error);
        }
        self.advise(error, failure)
    }

    /// The oldest first, except that the contracts of calls which are not in the goal come last.
    fn known(&self, failure: &Failure) -> Vec<String> {
        let notes = failure.obligation.scope.notes.iter();
        let (near, far): (Vec<_>, Vec<_>) =
            notes.partition(|note| !self.is_about_other_call(note, &failure.in_goal));
        let mut facts = IndexSet::new();
        for notes in [near, far] {
            let new = notes.into_iter().filter_map(|note| self.fact(note)).unique();
            let new = new.filter(|it| !facts.contains(it)).take(MOST_FACTS - facts.len());
            facts.extend(new.collect_vec().into_iter().rev());
        }
        facts.into_iter().collect()
    }

    fn is_about_other_call(&self, note: &Note, in_goal: &[Term]) -> bool {
        let Note::Predicate(conjunct, env) = note else { return false };
        let vars = self.program.mentions(Node::Expr(*conjunct)).vars;
        let values = vars.into_iter().filter_map(|var| match env.vars.get(&var)? {
            Bound::Value(value) => Some(value),
            _ => None,
        });
        let is_call = |it: &&Val| {
            it.source.start < it.source.end && self.sources.text(it.source).contains(' ')
        };
        let mut calls = values.filter(is_call).peekable();
        calls.peek().is_some() && !calls.any(|it| in_goal.contains(&it.term))
    }

    fn advise(&self, error: Diagnostic, failure: &Failure) -> Diagnostic {
        let program = self.program;
        let is_length = |&var: &refrain_ir::VarId| program[var].name == "List.length";
        let in_view = |span: Span| program[self.definition].span.contains(span);
        let at = |error: Diagnostic, span, label: &str| {
            if in_view(span) { error.label(span, label) } else { error }
        };
        let loop_advice = self.loop_advice(&failure.obligation.goal);
        match failure.gap {
            _ if let Goal::Endless(endless) = &failure.obligation.goal => {
                error.help(super::endless::advice(endless))
            }
            _ if let Goal::Raises(goal) = &failure.obligation.goal
                && let Some(advice) = self.claim_advice(goal)
                && !(goal.is_unconditional && failure.gap.is_some() && matches!(goal.origin.cause, Cause::Operation(_))) =>
            {
                error.help(advice)
            }
            _ if failure.outcome == Outcome::Unknown => error.help(
                "the solver ran out of its budget; bound the numbers, or lead up to the goal with `prove_` steps",
            ),
            None | Some(Gap::Loop(..)) if loop_advice.is_some() => {
                loop_advice.into_iter().fold(error, Diagnostic::help)
            }
            Some(Gap::Loop(span, var)) => self.weak_invariant(error, span, var),
            Some(Gap::PartialCall(span, _) | Gap::Effect(span, _)) if failure.escape.is_some() => {
                at(error, span, "this result is known only by its type").help(
                    "to keep a variable tracked, only read and write it, with a loop in place of an inner function; pass on a copy",
                )
            }
            Some(Gap::Raised(span, var)) => {
                let var = self.name(Some(var));
                at(error, span, &format!("this assigns {var}, and may raise at any point"))
                    .help(format!("a handler knows only the type of {var}; write a refined type for it"))
            }
            Some(Gap::ImperativeCall(span, callee)) => {
                let callee = self.name(Some(callee));
                at(error, span, "this result is known only by its type").help(format!(
                    "{callee} has a loop or a mutable variable, so it is not unfolded; say more in its result type"
                ))
            }
            Some(Gap::PartialCall(span, callee)) => {
                let is_parameter = callee.is_some_and(|var| program[var].declared.is_none());
let (callee, or) = (self.name(callee), if is_parameter { ", or mark it `@ total`" } else { "" });
at(error, span, "this result is known only by its type").help(format!(
"this call of {callee} is not total, so only its contract is known; say more in its result type{or}"
))
            }
            Some(Gap::OpaqueCall(span, callee)) if program.is_hidden(callee) => {
let callee = self.name(Some(callee));
at(error, span, "this result is known only by its type").help(format!(
"only the signature of {callee} is known; say more in its `val`, call a law about it, or define it there with `let`"
))
}
Some(Gap::OpaqueCall(span, callee)) => {
                let callee = self.name(Some(callee));
                at(error, span, "this result is known only by its type")
                    .help(format!("{callee} is `[@opaque]`; say more in its result type, or call a lemma about it"))
            }
            Some(Gap::MutableRead(span)) => at(error, span, "this is mutable and may be shared, so it is known by its type")
                .help("test it before it is used, or put the invariant in the type of the field"),
            Some(Gap::Forgotten(span, field, lapse)) => {
                let (cause, help) = super::forgotten::explain(&program[field].name, lapse);
                at(error, span, &cause).help(help)
            }
            Some(Gap::Effect(span, what)) => at(error, span, &format!("this {what}, so it gives an unknown value"))
                .help("bind the result to a variable and test that, or put the invariant in the type of the data"),
            Some(Gap::Comparison(span)) => at(error, span, "the result of this comparison is unknown")
                .help("comparison has a logical meaning only on plain data; annotate the operands' type if it is such"),
            None if failure.endless.iter().any(is_length) => error.help(
                "a list may be too long for `List.length`, which wraps; `List.size` is a `Bigint.t`, and never negative",
            ),
            None if failure.unsearched.is_some() => error.help(format!(
                "this may need an induction, and none is looked for through {}, whose parameters hold a `char`, an abstract type or an inner refinement; write it as a recursive lemma",
                self.name(failure.unsearched)
            )),
            None if !failure.endless.is_empty() => error.help(format!(
                "neither unfolding {} nor induction settles this; state the missing fact as a lemma, or say more in a result type",
                self.names(&failure.endless)
            )),
            None if matches!(failure.obligation.goal, Goal::Decreases(_)) => error.help(
                "an `int` measure must fall even where it wraps, and a `Bigint.t` one must also stay at or above `0Z`",
            ),
            None => error.help("no run that was tried breaks it; if it is true, add the missing fact to a type, or call a lemma"),
        }
    }

    pub fn fact(&self, note: &Note) -> Option<String> {
        let is_written = |span: &Span| span.start < span.end;
        Some(match note {
            Note::Predicate(conjunct, _)
                if matches!(self.program[*conjunct].kind, ExprKind::Unfold(_)) =>
            {
                return None;
            }
            Note::Predicate(conjunct, env) => self.instance(*conjunct, env),
            Note::Condition(span, true) => self.quote(*span),
            Note::Condition(span, false) => format!("not {}", operand(self.quote(*span))),
            Note::Invariant(span) => format!("{}, between iterations", self.quote(*span)),
            Note::Equation(var, value) => {
                format!("{} is {}", self.program[*var].name, self.quote(*value))
            }
            Note::Matches { value, pattern } if self.quote(*value) == self.quote(*pattern) => {
                return None;
            }
            Note::Matches { value, pattern }
                if is_written(value) && !value.contains(*pattern) && !pattern.contains(*value) =>
            {
                format!("{} matches {}", self.quote(*value), self.quote(*pattern))
            }
            Note::Matches { .. } => return None,
            Note::Range { index, .. } if self.program[*index].name.is_empty() => return None,
            Note::Range { index, low, high } => {
                let index = &self.program[*index].name;
                format!("{} <= {index} && {index} <= {}", self.quote(*low), self.quote(*high))
            }
        })
    }

    /// The text of a predicate, with each variable replaced by the user's words for its value.
    pub fn instance(&self, predicate: ExprId, env: &Env) -> String {
        let program = self.program;
        let whole = program[predicate].span;
        let replacement = |node| {
            let Node::Expr(id) = node else { return None };
            let (ExprKind::Var(instance), span) = (&program[id].kind, program[id].span) else {
                return None;
            };
            let source = match env.vars.get(&instance.var)? {
                Bound::Value(value) => value.source,
                Bound::Delayed(argument, _) => program[*argument].span,
                Bound::Defined(_) => return None,
            };
            let is_written =
                whole.contains(span) && self.sources.text(span) == program[instance.var].name;
            (is_written && (1..=LONGEST_VALUE).contains(&(source.end - source.start)))
                .then_some((span, source))
        };
        let mut replacements: Vec<_> =
            program.descendants(Node::Expr(predicate)).filter_map(replacement).collect();
        replacements.sort_unstable();
        replacements.dedup_by_key(|(span, _)| *span);
        let offset = |at: u32| (at - whole.start) as usize;
        let value = |(span, source): (Span, Span)| {
            (offset(span.start)..offset(span.end), self.sources.quote(source))
        };
        let values = replacements.into_iter().map(value).collect();
        substitute(self.sources.text(whole), values).split_whitespace().join(" ")
    }
}
