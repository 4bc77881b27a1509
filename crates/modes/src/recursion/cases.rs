//! What the cases of a `match` show by not being taken.

use refrain_ir::{Case, ConstructorId, PatternId, PatternKind, Program};

use super::bound::{Position, Positions};

/// How many cases are consulted, and how far inside their patterns.
const MOST_CASES: usize = 8;
const DEEPEST: usize = 4;

/// Notes the positions that must have fields if none of the `earlier` cases has matched.
pub(super) fn eliminate(
    program: &Program,
    positions: &mut Positions,
    at: Position,
    earlier: &[Case],
) {
    let unguarded = earlier.iter().take(MOST_CASES).filter(|case| case.guard.is_none());
    let mut pending = vec![(at, unguarded.map(|case| case.pattern).collect::<Vec<_>>(), DEEPEST)];
    while let Some((at, failed, depth)) = pending.pop() {
        let failed: Vec<_> = failed.into_iter().flat_map(|it| alternatives(program, it)).collect();
        let failed: Vec<_> = failed.into_iter().filter_map(|it| constructed(program, it)).collect();
        let Some(owner) = failed.first().map(|&(first, _)| &program[program[first].owner]) else {
            continue;
        };
        let (constant, others): (Vec<ConstructorId>, Vec<_>) =
            owner.constructors().iter().partition(|&&id| program[id].fields.is_empty());
        if !owner.logical || !constant.iter().all(|id| failed.iter().any(|(it, _)| it == id)) {
            continue;
        }
        positions.opened.push(at);
        let (&[only], 1..) = (&others[..], depth) else { continue };
        let fields = &program[only].fields;
        for index in (0..fields.len()).filter(|&index| !fields[index].mutable) {
            let decides = |fields: &[PatternId]| {
                let is_free = |&field: &PatternId| {
                    matches!(
                        program[field].kind,
                        PatternKind::Any | PatternKind::Bind { inner: None, .. }
                    )
                };
                fields[..index].iter().chain(&fields[index + 1..]).all(is_free)
            };
            let deciding = failed.iter().filter(|(id, fields)| *id == only && decides(fields));
            let inner = deciding.map(|(_, fields)| fields[index]).collect();
            pending.push((positions.under(at, index), inner, depth - 1));
        }
    }
}

/// Whether a pattern needs a constant where the value is known to have fields.
pub(super) fn cannot_match(
    program: &Program,
    positions: &mut Positions,
    at: Position,
    pattern: PatternId,
) -> bool {
    alternatives(program, pattern).into_iter().all(|pattern| {
        let Some((constructor, fields)) = constructed(program, pattern) else { return false };
        positions.is_opened(at)
            && program[program[constructor].owner].logical
            && (fields.is_empty()
                || fields.iter().enumerate().any(|(index, &field)| {
                    let inner = positions.under(at, index);
                    refrain_diagnostics::deep(|| cannot_match(program, positions, inner, field))
                }))
    })
}

fn alternatives(program: &Program, pattern: PatternId) -> Vec<PatternId> {
    let (mut found, mut pending) = (Vec::new(), vec![pattern]);
    while let Some(pattern) = pending.pop() {
        match program[pattern].kind {
            PatternKind::Or(left, right) => pending.extend([right, left]),
            PatternKind::Bind { inner: Some(inner), .. } | PatternKind::Annotated { inner, .. } => {
                pending.push(inner)
            }
            _ => found.push(pattern),
        }
    }
    found
}

fn constructed(program: &Program, pattern: PatternId) -> Option<(ConstructorId, &[PatternId])> {
    match &program[pattern].kind {
        PatternKind::Construct { constructor, fields } => Some((*constructor, fields)),
        _ => None,
    }
}
