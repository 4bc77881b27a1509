//! Adding a precondition wherever a function's parameters have their types written.

use refrain_diagnostics::Span;
use refrain_ir::{Shape, ShapeId};
use refrain_syntax::ast::{
    ArgumentLabel, Arrow, Expr, ExprKind, Function, ItemKind, ParameterKind, PatternKind, Type,
    TypeKind, ValueParameter,
};
use refrain_verify::Precondition;

use crate::layout::is_enclosed;
use crate::{Context, Edit, Fault, Suggestion};

/// A place where one parameter is declared.
#[derive(Clone, Copy)]
enum Slot<'a> {
    Parameter(&'a ValueParameter, Span),
    Arrow(&'a Arrow),
}

impl Context<'_> {
    /// A precondition under which a definition with these faults holds.
    pub(crate) fn precondition(self, faults: &[Fault]) -> Option<Suggestion> {
        let definition = faults.first()?.definition;
        let sites: Vec<_> = faults.iter().map(|fault| fault.site).collect();
        let wanted = self.advise(definition, |adviser| adviser.precondition(&sites))?;
        let program = &self.analysis.program;
        let function = &program[wanted.function];

        let structure = self.structure_at(function.span);
        let ItemKind::Let(group) =
            &structure.items.iter().find(|it| it.span.contains(function.span))?.kind
        else {
            return None;
        };
        let binding = group.bindings.iter().find(|it| it.span.contains(function.span))?;
        let PatternKind::Variable(name) = &binding.pattern.kind else { return None };
        let mut headers = Vec::new();
        for item in structure.declared {
            if let ItemKind::Val(declaration) = &item.kind
                && declaration.name.text == name.text
            {
                headers.push(arrows(&declaration.annotation));
            }
        }
        // A definition that states no contract of its own has that of its `val`.
        let own = slots(&binding.function);
        if headers.is_empty()
            || binding.function.result.as_ref().is_some_and(|it| self.text(it.span).contains('{'))
        {
            headers.push(own.clone());
        }

        let arrow = |shape| {
            if let Shape::Arrow(_, from, to) = program[shape] { Some((from, to)) } else { None }
        };
        let shapes: Vec<_> = std::iter::successors(arrow(function.shape), |&(_, rest)| arrow(rest))
            .map(|it| it.0)
            .collect();
        let mut edits = Vec::new();
        for header in &headers {
            edits.extend(self.refined_header(
                header,
                &names(header, &own, shapes.len()),
                &shapes,
                &wanted,
            )?);
        }
        let code = wanted
            .conjuncts(&names(&own, &headers[0], shapes.len()))
            .collect::<Vec<_>>()
            .join(" && ");
        self.trial(&edits, None)?
            .holds(definition)
            .then_some(Suggestion { code, edits: edits.clone() })
    }

    /// Each conjunct goes to the last parameter that it mentions.
    fn refined_header(
        self,
        header: &[Slot],
        names: &[String],
        shapes: &[ShapeId],
        wanted: &Precondition,
    ) -> Option<Vec<Edit>> {
        let mentions: Vec<_> = wanted.mentions().collect();
        let last = |mentioned: &Vec<usize>| mentioned.iter().max().copied();
        let mut edits = Vec::new();
        for at in (0..shapes.len()).filter(|at| mentions.iter().any(|it| it.contains(at))) {
            let (slot, name) = (*header.get(at)?, &names[at]);
            let condition = |binder: &str| {
                let mut names = names.to_vec();
                names[at] = binder.to_owned();
                let own =
                    wanted.conjuncts(&names).zip(&mentions).filter(|(_, it)| last(it) == Some(at));
                own.map(|(conjunct, _)| conjunct).collect::<Vec<_>>().join(" && ")
            };
            let is_refined = !condition(name).is_empty();
            let is_named_later = mentions.iter().any(|it| it.contains(&at) && last(it) != Some(at));
            match slot {
                Slot::Arrow(Arrow { binder, domain, .. }) => {
                    let ty = if is_refined {
                        self.refined(domain, name, condition)
                    } else {
                        self.text(domain.span).into()
                    };
                    let ty = if is_named_later && binder.is_none() {
                        format!("({name} : {ty})")
                    } else {
                        ty
                    };
                    edits
                        .extend((ty != self.text(domain.span)).then(|| self.edit(domain.span, ty)));
                }
                _ if slot.name().is_none() => return None,
                Slot::Parameter(..) if !is_refined => {}
                Slot::Parameter(ValueParameter { annotation: Some(ty), .. }, _) => {
                    edits.push(self.edit(ty.span, self.refined(ty, name, condition)));
                }
                Slot::Parameter(_, span) => {
                    let start = span.start + self.text(span).strip_suffix(name)?.len() as u32;
                    let ty = refrain_typing::show_shape(&self.analysis.program, shapes[at]);
                    let text = format!("({name} : {{{name} : {ty} | {}}})", condition(name));
                    edits.push(self.edit(Span { start, ..span }, text));
                }
            }
        }
        Some(edits)
    }

    /// The text of a type with one more condition, which is given the name of the value.
    fn refined(self, ty: &Type, name: &str, condition: impl Fn(&str) -> String) -> String {
        let TypeKind::Refined { binder, predicate, .. } = &ty.kind else {
            return format!("{{{name} : {} | {}}}", self.text(ty.span), condition(name));
        };
        let before = self.text(Span { end: predicate.span.start, ..ty.span });
        let after = self.text(Span { start: predicate.span.end, ..ty.span });
        let (old, new) = (self.text(predicate.span), condition(&binder.text));
        match is_tight(predicate) || is_enclosed(old) {
            true => format!("{before}{old} && {new}{after}"),
            false => format!("{before}({old}) && {new}{after}"),
        }
    }
}

/// Whether it can stand to the left of `&&` as it is.
fn is_tight(predicate: &Expr) -> bool {
    match &predicate.kind {
        ExprKind::Apply(operator, operands) => {
            !matches!(&operator.kind, ExprKind::Variable(path) if path.name.text == "||")
                && operands
                    .last()
                    .is_none_or(|last| refrain_diagnostics::deep(|| is_tight(&last.value)))
        }
        ExprKind::Implies(..)
        | ExprKind::Quantified(..)
        | ExprKind::If(..)
        | ExprKind::Match(..)
        | ExprKind::Let(..)
        | ExprKind::Open(..) => false,
        _ => true,
    }
}

impl Slot<'_> {
    fn name(self) -> Option<String> {
        match self {
            Slot::Parameter(ValueParameter { label: ArgumentLabel::Optional(_), .. }, _) => None,
            Slot::Parameter(parameter, _) => match &parameter.pattern.kind {
                PatternKind::Variable(name) => Some(name.text.to_string()),
                _ => None,
            },
            Slot::Arrow(arrow) => arrow.binder.as_ref().map(|name| name.text.to_string()),
        }
    }
}

/// A name for each parameter: that of the header, or else that of another one, or else a new one.
fn names(header: &[Slot], other: &[Slot], count: usize) -> Vec<String> {
    let name = |slots: &[Slot], at: usize| slots.get(at)?.name();
    let is_free = |it: &String| header.iter().all(|slot| slot.name().as_ref() != Some(it));
    let chosen =
        |at| name(header, at).or(name(other, at).filter(is_free)).unwrap_or(format!("x{}", at + 1));
    (0..count).map(chosen).collect()
}

fn slots(mut function: &Function) -> Vec<Slot<'_>> {
    let mut found = Vec::new();
    loop {
        for parameter in &function.parameters {
            if let ParameterKind::Value(value) = &parameter.kind {
                found.push(Slot::Parameter(value, parameter.span));
            }
        }
        match (&function.result, &function.body.kind) {
            (None, ExprKind::Fun(inner)) => function = inner,
            (result, _) => return [found, result.iter().flat_map(arrows).collect()].concat(),
        }
    }
}

fn arrows(ty: &Type) -> Vec<Slot<'_>> {
    refrain_ide::arrows(ty).0.into_iter().map(Slot::Arrow).collect()
}
