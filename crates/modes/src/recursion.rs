//! Structural recursion: one fixed parameter gets a proper part of itself in every call.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{ExprId, ExprKind, Node, PatternId, PatternKind, Program, VarId};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    /// The function is passed on, renamed or given too few arguments.
    Escapes,
    Mutual,
    NotSmaller,
}

pub(crate) enum Recursion {
    None,
    /// On the parameter at this position of the spine.
    Structural(usize),
    Unsettled(Span, Problem),
}

/// A value that is a parameter, or a proper part of one.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Origin {
    parameter: usize,
    proper: bool,
}

type Origins = FxHashMap<VarId, Origin>;

/// Looks at every occurrence of the `group`'s names in the definition of `function`.
pub(crate) fn classify(
    program: &Program,
    function: VarId,
    lambda: ExprId,
    group: &[VarId],
) -> Recursion {
    let (parameters, _) = program.spine(lambda);
    let whole = |(parameter, &var)| (var, Origin { parameter, proper: false });
    let mut origins: Origins = parameters.iter().enumerate().map(whole).collect();
    let mut candidates: Vec<usize> = (0..parameters.len()).collect();
    let (mut direct_callee, mut stuck_at) = (None, None);
    for node in program.descendants(Node::Expr(lambda)) {
        let Node::Expr(id) = node else { continue };
        match &program[id].kind {
            ExprKind::Let { binding, .. } => {
                let found = matched(program, &origins, binding.pattern, binding.value);
                origins.extend(found);
            }
            ExprKind::Match { scrutinee, cases, .. } => {
                for case in cases {
                    let found = matched(program, &origins, case.pattern, *scrutinee);
                    origins.extend(found);
                }
            }
            ExprKind::Apply { callee, args }
                if args.len() >= parameters.len()
                    && matches!(&program[*callee].kind, ExprKind::Var(used) if used.var == function) =>
            {
                direct_callee = Some(*callee);
                candidates.retain(|&parameter| {
                    origin(program, &origins, args[parameter])
                        == Some(Origin { parameter, proper: true })
                });
                if candidates.is_empty() {
                    stuck_at.get_or_insert(program[id].span);
                }
            }
            ExprKind::Var(used) if group.contains(&used.var) && direct_callee != Some(id) => {
                let problem = if used.var == function { Problem::Escapes } else { Problem::Mutual };
                return Recursion::Unsettled(program[id].span, problem);
            }
            _ => {}
        }
    }
    match (direct_callee, stuck_at) {
        (None, _) => Recursion::None,
        (_, Some(span)) => Recursion::Unsettled(span, Problem::NotSmaller),
        (_, None) => Recursion::Structural(candidates[0]),
    }
}

fn origin(program: &Program, origins: &Origins, expr: ExprId) -> Option<Origin> {
    deep(|| match &program[expr].kind {
        ExprKind::Var(used) => origins.get(&used.var).copied(),
        ExprKind::Annotated { value, .. } | ExprKind::Ghost(value) => {
            origin(program, origins, *value)
        }
        ExprKind::Field { record, constructor, .. }
            if program[program[*constructor].owner].logical =>
        {
            origin(program, origins, *record).map(part)
        }
        _ => None,
    })
}

fn part(of: Origin) -> Origin {
    Origin { proper: true, ..of }
}

/// The origins of a pattern's variables. A tuple that is built only to be matched is seen through.
fn matched(program: &Program, origins: &Origins, pattern: PatternId, value: ExprId) -> Origins {
    deep(|| match (&program[pattern].kind, &program[value].kind) {
        (PatternKind::Tuple(patterns), ExprKind::Tuple(values)) => {
            let pairs = patterns.iter().zip(values);
            pairs.flat_map(|(&pattern, &value)| matched(program, origins, pattern, value)).collect()
        }
        (PatternKind::Or(left, right), ExprKind::Tuple(_)) => common(
            matched(program, origins, *left, value),
            &matched(program, origins, *right, value),
        ),
        _ => {
            let mut found = Origins::default();
            if let Some(origin) = origin(program, origins, value) {
                take_apart(program, pattern, origin, &mut found);
            }
            found
        }
    })
}

fn take_apart(program: &Program, pattern: PatternId, of: Origin, found: &mut Origins) {
    deep(|| match &program[pattern].kind {
        PatternKind::Bind { var, inner } => {
            found.insert(*var, of);
            inner.iter().for_each(|&inner| take_apart(program, inner, of, found));
        }
        PatternKind::Annotated { inner, .. } => take_apart(program, *inner, of, found),
        PatternKind::Construct { constructor, .. }
            if !program[program[*constructor].owner].logical => {}
        PatternKind::Tuple(parts)
        | PatternKind::Iarray(parts)
        | PatternKind::Construct { fields: parts, .. } => {
            parts.iter().for_each(|&inner| take_apart(program, inner, part(of), found));
        }
        PatternKind::Or(left, right) => {
            let [left, right] = [left, right].map(|&side| {
                let mut found = Origins::default();
                take_apart(program, side, of, &mut found);
                found
            });
            found.extend(common(left, &right));
        }
        PatternKind::Any
        | PatternKind::Constant(_)
        | PatternKind::CharRange(..)
        | PatternKind::Array(_) => {}
    })
}

/// What holds whichever side of an or-pattern matched.
fn common(mut left: Origins, right: &Origins) -> Origins {
    left.retain(|var, origin| match right.get(var) {
        Some(other) if other.parameter == origin.parameter => {
            origin.proper &= other.proper;
            true
        }
        _ => false,
    });
    left
}
