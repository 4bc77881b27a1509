//! Other bodies for a function: trivial ones, and mutants of its own.

use itertools::Itertools;
use refrain_diagnostics::Span;
use refrain_driver::Analysis;
use refrain_ide::Edit;
use refrain_ide::tree::{Node, value_parameters};
use refrain_ir::{DeclKind, Program, Scalar, Shape, ShapeId, split_path};
use refrain_syntax::ast::{ExprKind, Keyword};
use refrain_testing::parameter_shapes;

use super::slips;
use super::survey::{Function, result_shape};

const MOST_TRIVIAL: usize = 8;
/// A function with more has an even sample of them tried.
const MOST_MUTANTS: usize = 48;
/// How deep constructors are nested in a trivial result.
const DEEPEST: usize = 2;

/// Bodies that give no result, and so meet any postcondition.
pub const RAISING: &str = "raise Exit";
pub const ENDLESS: &str = "let rec loop () = loop () in loop ()";

pub struct Body {
    /// The whole function, as in `fun _ -> []`.
    pub code: String,
    pub edit: Edit,
}

/// A body that is just `result`, which may use the parameter at one position.
pub fn just(program: &Program, function: &Function, result: &str, uses: Option<usize>) -> Body {
    let names = parameter_names(program, function);
    let pattern = |at: usize| if uses == Some(at) { names[at].as_str() } else { "_" };
    let from = |first: usize| match first < names.len() {
        true => format!("fun {} -> {result}", (first..names.len()).map(pattern).join(" ")),
        false => result.to_owned(),
    };
    let written = &function.binding.function;
    let text = format!("({})", from(value_parameters(written).count()));
    Body { code: from(0), edit: Edit { span: written.body.span, text } }
}

fn parameter_names(program: &Program, function: &Function) -> Vec<String> {
    let binding = program.top_level_binding(function.var);
    let spine = binding.map(|it| program.spine(it.value).0).unwrap_or_default();
    let name = |at: usize| {
        let written = spine.get(at).map(|&var| program[var].name.as_str());
        written.filter(|name| !name.is_empty()).map_or(format!("x{}", at + 1), str::to_owned)
    };
    (0..parameter_shapes(program, function.var).len()).map(name).collect()
}

/// Constants first, and then each argument: as it is, or alone in a list or an option.
pub fn trivial(program: &Program, function: &Function) -> Vec<Body> {
    let result = result_shape(program, function.var);
    let constants = constants(program, result, DEEPEST).into_iter().take(MOST_TRIVIAL);
    let mut found: Vec<_> = constants.map(|it| just(program, function, &it, None)).collect();
    let names = parameter_names(program, function);
    for (at, shape) in parameter_shapes(program, function.var).into_iter().enumerate() {
        let name = &names[at];
        let holds_it = |container| {
            matches!(&program[result], Shape::Named(decl, parts)
                if *decl == container && is_same(program, parts[0], shape))
        };
        let forms = [
            is_same(program, result, shape).then(|| name.clone()),
            holds_it(program.builtins.list).then(|| format!("[{name}]")),
            holds_it(program.builtins.option).then(|| format!("Some {name}")),
        ];
        found.extend(forms.iter().flatten().map(|it| just(program, function, it, Some(at))));
    }
    found
}

fn constants(program: &Program, shape: ShapeId, depth: usize) -> Vec<String> {
    let words = |words: &[&str]| words.iter().map(|&it| it.to_owned()).collect();
    let first = |shape| constants(program, shape, depth.checked_sub(1)?).into_iter().next();
    match &program[shape] {
        Shape::Scalar(Scalar::Unit) => words(&["()"]),
        Shape::Scalar(Scalar::Bool) => words(&["false", "true"]),
        Shape::Scalar(Scalar::Int) => words(&["0", "1", "-1", "max_int", "min_int"]),
        Shape::Scalar(Scalar::Bigint) => words(&["0Z", "1Z"]),
        Shape::Scalar(Scalar::Char) => words(&["'a'"]),
        Shape::Scalar(Scalar::Float) => words(&["0."]),
        Shape::Scalar(Scalar::String) => words(&["\"\""]),
        Shape::Var(_) | Shape::Arrow(..) => Vec::new(),
        Shape::Tuple(parts) => {
            let parts: Option<Vec<_>> = parts.iter().map(|&part| first(part)).collect();
            Vec::from_iter(parts.map(|parts| format!("({})", parts.join(", "))))
        }
        Shape::Named(decl, _) if matches!(program[*decl].kind, DeclKind::Array) => words(&["[||]"]),
        Shape::Named(decl, _) if matches!(program[*decl].kind, DeclKind::Iarray) => {
            words(&["[::]"])
        }
        Shape::Named(decl, _) => {
            let built = |&id: &refrain_ir::ConstructorId| {
                let field = |field: &refrain_ir::Field| {
                    let value = first(field.shape)?;
                    Some(match field.binder {
                        Some(var) => format!("{} = {value}", split_path(&program[var].name).1),
                        None => value,
                    })
                };
                let constructor = &program[id];
                let fields: Vec<_> = constructor.fields.iter().map(field).collect::<Option<_>>()?;
                let name = constructor.name.rsplit('.').next()?;
                Some(match constructor.fields.first().map(|it| it.binder) {
                    None => name.to_owned(),
                    Some(None) => format!("{name} ({})", fields.join(", ")),
                    Some(Some(_)) => format!("{name} {{ {} }}", fields.join("; ")).trim().into(),
                })
            };
            program[*decl].constructors().iter().filter_map(built).collect()
        }
    }
}

fn is_same(program: &Program, a: ShapeId, b: ShapeId) -> bool {
    let mut pending = vec![(a, b)];
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some((a, b)) = pending.pop() {
        let (left, right) = match (&program[a], &program[b]) {
            _ if a == b || !seen.insert((a, b)) => continue,
            (Shape::Var(a), Shape::Var(b)) if a == b => continue,
            (Shape::Scalar(a), Shape::Scalar(b)) if a == b => continue,
            (Shape::Named(a, left), Shape::Named(b, right)) if a == b => (left, right),
            (Shape::Tuple(left), Shape::Tuple(right)) if left.len() == right.len() => (left, right),
            _ => return false,
        };
        pending.extend(left.iter().copied().zip(right.iter().copied()));
    }
    true
}

/// Edits of the code that runs: a slip, a branch that is always taken, or a step that is left out.
pub fn mutants(analysis: &Analysis, function: &Function) -> Vec<Edit> {
    let (body, sources) = (&function.binding.function.body, &analysis.sources);
    let (mut found, mut specifications) = (Vec::new(), Vec::new());
    let mut pending = vec![Node::Expr(body)];
    while let Some(node) = pending.pop() {
        let mut replace = |span, text: &str| found.push(Edit { span, text: text.to_owned() });
        let kind = match node {
            Node::Expr(expr) => Some(&expr.kind),
            _ => None,
        };
        if matches!(node, Node::Type(_) | Node::Attribute(_))
            || matches!(
                kind,
                Some(ExprKind::Keyword(Keyword::Ghost | Keyword::Prove | Keyword::Assert, _))
            )
        {
            specifications.push(node.span());
            continue;
        }
        match kind {
            Some(ExprKind::If(condition, ..)) => {
                ["true", "false"].into_iter().for_each(|it| replace(condition.span, it));
            }
            Some(ExprKind::Construct(name, Some(pair))) if name.name.text == "::" => {
                if let ExprKind::Tuple(parts) = &pair.kind
                    && let [head, tail] = &parts[..]
                {
                    replace(Span { end: tail.span.start, ..head.span }, "");
                }
            }
            Some(ExprKind::SetIndex { .. } | ExprKind::SetField(..) | ExprKind::Assign(..)) => {
                replace(node.span(), "()");
            }
            _ => {}
        }
        pending.extend(node.children());
    }
    for (place, word) in slips(sources.text(body.span)) {
        let start = body.span.start as usize;
        let span = Span::new(body.span.file, start + place.start..start + place.end);
        if !specifications.iter().any(|it| it.contains(span)) {
            found.push(Edit { span, text: word.to_owned() });
        }
    }
    found.sort_by_key(|edit| edit.span);
    let stride = found.len().div_ceil(MOST_MUTANTS).max(1);
    found.into_iter().step_by(stride).collect()
}
