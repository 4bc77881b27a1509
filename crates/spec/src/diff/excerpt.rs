//! The source text that states an item.

use refrain_diagnostics::Span;
use refrain_driver::Versions;
use refrain_ir::{ExprId, ExprKind, VarId};
use refrain_typing::Subject;

use super::Excerpt;
use super::items::{declaration, is_shown};

pub fn at(versions: &Versions, span: Span) -> Excerpt {
    let sources = &versions.sources;
    Excerpt {
        file: sources[span.file].name.clone(),
        line: sources.start(span).line,
        text: sources.quote(span),
    }
}

pub fn of(versions: &Versions, subject: Subject) -> Option<Excerpt> {
    let program = &versions.typed.program;
    let (_, name, _) = declaration(program, subject)?;
    let whole = subject.definition(program).map(|id| program[id].span);
    let whole = whole.filter(|whole| whole.contains(name)).unwrap_or(name);
    let Subject::Value(var) = subject else { return Some(at(versions, whole)) };
    let header = header(versions, var, whole).filter(|_| !is_shown(program, subject));
    let mut excerpt = at(versions, header.unwrap_or(whole));
    if header.is_some() {
        excerpt.text = excerpt.text.trim_end_matches([' ', '=', '(']).to_owned();
        let cost = program.cost(var).map(|it| it.span);
        for claim in program.raises(var).map(|it| it.span).into_iter().chain(cost) {
            excerpt.text += &format!(" {}", versions.sources.quote(claim));
        }
    }
    Some(excerpt)
}

/// A `let`, up to its code.
fn header(versions: &Versions, var: VarId, whole: Span) -> Option<Span> {
    let program = &versions.typed.program;
    let binding = program.top_level_binding(var).filter(|_| !program.is_hidden(var))?;
    let code = match binding.annotation {
        Some(_) if program.lambda(binding.value).is_none() => binding.value,
        _ => past_parameters(versions, program.spine(binding.value).1),
    };
    let is_first = program[program[var].definition?].bindings()[0].pattern == binding.pattern;
    let start = if is_first { whole.start } else { program[var].span.start };
    let end = program[code].span;
    (whole.contains(end) && start < end.start).then_some(Span { start, end: end.start, ..whole })
}

/// A parameter that is a pattern or has a default becomes a `match` or a `let` around the body.
fn past_parameters(versions: &Versions, mut body: ExprId) -> ExprId {
    let program = &versions.typed.program;
    loop {
        let span = program[body].span;
        body = match &program[body].kind {
            ExprKind::Match { cases, .. }
                if cases.len() == 1 && program[cases[0].pattern].span.start == span.start =>
            {
                cases[0].body
            }
            ExprKind::Let { body, .. }
                if !versions.sources.text(span).trim_start_matches('(').starts_with("let") =>
            {
                *body
            }
            _ => return body,
        };
    }
}
