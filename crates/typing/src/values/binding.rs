//! `let` and `let rec`, at the top level and inside expressions.

use refrain_diagnostics::Span;
use refrain_ir::{
    Binding, DefinitionKind, ExprId, ExprKind, PatternKind, ShapeId, TypeVarId, VarId,
};
use refrain_syntax::ast::{self, Name, ParameterKind};
use smol_str::SmolStr;

use super::function::Header;
use super::lemma::lemma_name;
use super::pattern::{Binders, names_in};
use crate::build::plain_binding;
use crate::modules::Due;
use crate::names::{Bar, Entry, Namespace, Seal, Table};
use crate::recovery::Suspects;
use crate::typer::{Checked, Typer};
use crate::types::{Written, distinct};

/// Bindings that are generalised together.
pub struct Group<'e> {
    pub bindings: Vec<&'e ast::Binding>,
    pub recursive: bool,
    /// For a value of a `let rec` that is not a function: the names that it may not use.
    barred: &'e [ast::Binding],
}

/// Values to bring into scope.
type Names = Vec<(SmolStr, Entry)>;

/// A checked group.
pub struct Bound {
    pub kind: DefinitionKind,
    /// The `f_def` of each `[@def]` function, to be defined right after.
    pub lemmas: Vec<Binding>,
    pub names: Names,
}

/// A binding, with its type taken off however it was written.
struct Parts<'e> {
    abstracted: Vec<&'e ast::TypeBinder>,
    annotation: Option<&'e ast::Type>,
    /// `None` if the binding has parameters of its own.
    value: Option<&'e ast::Expr>,
}

/// What the annotation of a binding says.
struct Signature {
    explicit: Vec<TypeVarId>,
    /// The names that the explicit variables have in the value.
    type_names: Table,
    annotation: Option<Written>,
    shape: ShapeId,
}

fn parts(binding: &ast::Binding) -> Parts<'_> {
    let function = &binding.function;
    let abstracted = function.parameters.iter().map(|parameter| match &parameter.kind {
        ParameterKind::Type(binder) => Some(binder),
        ParameterKind::Value(_) => None,
    });
    let Some(abstracted) = abstracted
        .collect::<Option<Vec<_>>>()
        .filter(|all| all.is_empty() || function.result.is_some())
    else {
        return Parts { abstracted: Vec::new(), annotation: None, value: None };
    };
    match (&function.result, &function.body.kind) {
        (None, ast::ExprKind::Annotated(value, Some(ty), modes)) if modes.is_empty() => {
            Parts { abstracted, annotation: Some(ty), value: Some(value) }
        }
        _ => {
            Parts { abstracted, annotation: function.result.as_ref(), value: Some(&function.body) }
        }
    }
}

fn header(binding: &ast::Binding) -> Header<'_> {
    parts(binding).value.map_or_else(|| Header::of(&binding.function), Header::of_expr)
}

/// The groups of one `let`, in the order that they run. The outer list is of rounds: a group sees
/// the names of earlier rounds only.
pub fn rounds(written: &ast::Bindings) -> [Vec<Group<'_>>; 2] {
    let is_recursive = |binding: &&ast::Binding| {
        written.recursive
            && matches!(binding.pattern.kind, ast::PatternKind::Variable(_))
            && header(binding).is_function()
    };
    let (functions, values): (Vec<_>, Vec<_>) = written.bindings.iter().partition(is_recursive);
    let barred = if written.recursive { &written.bindings[..] } else { &[] };
    let values =
        values.into_iter().map(|value| Group { bindings: vec![value], recursive: false, barred });
    let functions = (!functions.is_empty()).then_some(Group {
        bindings: functions,
        recursive: true,
        barred: &[],
    });
    [values.collect(), functions.into_iter().collect()]
}

pub fn check_distinct(written: &ast::Bindings) -> Checked<()> {
    match written.bindings.len() {
        1 => Ok(()),
        _ => distinct(written.bindings.iter().flat_map(|binding| names_in(&binding.pattern))),
    }
}

impl<'e> Group<'e> {
    pub fn names(&self) -> Vec<&'e Name> {
        self.bindings.iter().flat_map(|binding| names_in(&binding.pattern)).collect()
    }
}

impl Typer<'_> {
    pub fn local_let(
        &mut self,
        written: &ast::Bindings,
        body: &ast::Expr,
        expected: ShapeId,
        span: Span,
    ) -> Checked<ExprId> {
        self.despite(check_distinct(written))?;
        let mut steps = Vec::new();
        for round in rounds(written) {
            let mut names = Vec::new();
            for group in round {
                let bound = self.tolerate(|_| Suspects::default(), |typer| typer.group(&group))?;
                let bound = bound.unwrap_or_else(|| self.unknown_group(&group, span));
                steps.push(bound.kind);
                steps.extend(bound.lemmas.into_iter().map(DefinitionKind::Value));
                names.extend(bound.names);
            }
            self.bind_values(names);
        }
        let body = self.check(body, expected)?;
        Ok(self.defining(steps, body, span))
    }

    /// `body`, in the scope of local definitions.
    pub fn defining(&mut self, steps: Vec<DefinitionKind>, body: ExprId, span: Span) -> ExprId {
        let shape = self.program[body].shape;
        steps.into_iter().rfold(body, |body, step| match step {
            DefinitionKind::Value(binding) => self.let_in(binding, body, span),
            DefinitionKind::Recursive(bindings) => {
                self.expr(ExprKind::LetRec { bindings, body }, shape, span)
            }
            DefinitionKind::Exception(constructor) => {
                self.expr(ExprKind::LetException { constructor, body }, shape, span)
            }
            DefinitionKind::Types(_) => body,
        })
    }

    /// Checks and generalises a group. Its names are not yet in scope afterwards.
    pub fn group(&mut self, group: &Group) -> Checked<Bound> {
        let (level, defining) = (self.attempt.level, self.attempt.defining.len());
        let is_top_level = level == self.scope.outer_level.unwrap_or(0) && !self.attempt.declaring;
        let first_inner = self.program.arenas.vars.len() as u32;
        self.attempt.defining.extend(group.names().into_iter().map(|name| name.text.clone()));
        let (bindings, mut names) = self.scoped(|typer| match group.recursive {
            true => typer.recursive_bindings(&group.bindings),
            false => typer.plain_binding(group.bindings[0], group.barred),
        })?;
        self.attempt.level = level;
        self.attempt.defining.truncate(defining);
        let mut vars = Vec::new();
        for binding in &bindings {
            self.restrict(binding.value, binding.annotation)?;
            if is_top_level && !group.recursive && binding.annotation.is_none() {
                self.propose_result(binding.value);
            }
            vars.extend(self.declare_vars(binding, first_inner));
        }
        self.generalize(&vars);
        for var in vars {
            let var_type = self.program[var].declared.expect("it was just declared");
            if !is_top_level && !group.recursive && self.program[var].generics.is_empty() {
                self.program[var].declared = None;
                self.attempt
                    .local_types
                    .extend((!bindings[0].modes.ghost).then_some((var, var_type)));
            }
        }
        let mut lemmas = Vec::new();
        for (written, binding) in group.bindings.iter().zip(&bindings) {
            if let Some((name, lemma)) = self.definition_lemma(written, binding)? {
                names.push((
                    name,
                    Entry::Var(self.program.bound_var(&lemma).expect("a lemma has a name")),
                ));
                lemmas.push(lemma);
            }
        }
        let kind = match group.recursive {
            true => DefinitionKind::Recursive(bindings),
            false => {
                DefinitionKind::Value(bindings.into_iter().next().expect("there is one binding"))
            }
        };
        Ok(Bound { kind, lemmas, names })
    }

    /// What a signature asks of a binding.
    fn due_of(&self, written: &ast::Binding) -> Option<Due> {
        let ast::PatternKind::Variable(name) = &written.pattern.kind else { return None };
        self.scope.due.get(&name.span).cloned()
    }

    fn signature(&mut self, written: &ast::Binding) -> Checked<Signature> {
        let parts = parts(written);
        let mark = self.scope.mark();
        let rigid_level = self.attempt.level + 1;
        let abstracted =
            parts.abstracted.iter().map(|binder| self.rigid(Namespace::Type, binder, rigid_level));
        let mut explicit = abstracted.collect::<Checked<Vec<_>>>()?;
        let scheme = parts.annotation.map(|ty| self.scheme(ty)).transpose()?;
        let annotation = scheme.map(|(variables, written)| {
            explicit.extend(variables);
            written
        });
        let due = self.due_of(written).filter(|_| annotation.is_none());
        let (contract, outline) = due.map_or((None, None), |due| (due.contract, due.outline));
        // That it is as general as the signature says is checked when it is matched.
        let mut instance = |(ty, generics): (_, Vec<TypeVarId>)| {
            let unknowns: Vec<_> =
                self.unknowns(generics.len()).into_iter().map(|shape| self.plain(shape)).collect();
            let ty = self.copy_type(ty, &generics, &unknowns);
            Written { ty, shape: self.erased(ty) }
        };
        let annotation = annotation.or_else(|| contract.map(&mut instance));
        let expected = annotation.or_else(|| outline.map(instance));
        let shape = expected.map_or_else(|| self.unknown(), |written| written.shape);
        Ok(Signature { explicit, type_names: self.scope.close(mark), annotation, shape })
    }

    fn plain_binding(
        &mut self,
        written: &ast::Binding,
        barred: &[ast::Binding],
    ) -> Checked<(Vec<Binding>, Names)> {
        self.attempt.level += 1;
        for name in barred.iter().flat_map(|binding| names_in(&binding.pattern)) {
            self.scope.bind(
                Namespace::Value,
                &name.text,
                Entry::Barred(Bar::CyclicValue, name.span),
            );
        }
        let signature = self.signature(written)?;
        let mut binders = Binders::default();
        let pattern = self.pattern(&written.pattern, signature.shape, &mut binders)?;
        let binding = self.binding(written, pattern, &signature, None)?;
        if let Some(var) = self.program.bound_var(&binding) {
            self.program[var].generics = signature.explicit;
        }
        Ok((vec![binding], binders.entries().collect()))
    }

    fn recursive_bindings(&mut self, written: &[&ast::Binding]) -> Checked<(Vec<Binding>, Names)> {
        self.attempt.level += 1;
        let seal = self.new_seal(Bar::OwnSignature);
        let mut vars = Vec::new();
        for name in written.iter().flat_map(|binding| names_in(&binding.pattern)) {
            let shape = self.unknown();
            let var = self.named_var(name, shape);
            self.scope.bind(Namespace::Value, &name.text, Entry::Sealed(var, seal));
            vars.push(var);
        }
        let mut signatures = Vec::new();
        for (binding, &var) in written.iter().zip(&vars) {
            let signature = self.sealing(&[seal], |typer| typer.signature(binding))?;
            if signature.annotation.is_none() && written.len() > 1 {
                self.sketch(&header(binding), signature.shape, binding.span)?;
            }
            self.program[var].shape = signature.shape;
            self.program[var].generics = signature.explicit.clone();
            signatures.push(signature);
        }
        let mut bindings = Vec::new();
        for ((binding, &var), signature) in written.iter().zip(&vars).zip(&signatures) {
            let pattern = self.variable_pattern(var);
            bindings.push(self.binding(binding, pattern, signature, Some(seal))?);
        }
        Ok((
            bindings,
            vars.iter().map(|&var| (self.program[var].name.clone(), Entry::Var(var))).collect(),
        ))
    }

    /// Gives a function its labels, for the calls that come before its definition in the group.
    fn sketch(&mut self, header: &Header, mut shape: ShapeId, span: Span) -> Checked<()> {
        for label in header.labels() {
            let arrow = self.guess_arrow(shape, label, span)?;
            shape = self.head_arrow(arrow).expect("it is an arrow").2;
        }
        Ok(())
    }

    fn binding(
        &mut self,
        written: &ast::Binding,
        pattern: refrain_ir::PatternId,
        signature: &Signature,
        own: Option<Seal>,
    ) -> Checked<Binding> {
        let level = self.attempt.level;
        self.attempt.level += u32::from(!signature.explicit.is_empty());
        let binding = self.scoped(|typer| {
            typer.scope.bind_all(&signature.type_names);
            let value = match parts(written).value {
                Some(value) => typer.spine_or_body(value, own, signature.shape)?,
                None => {
                    let span = written.function.parameters[0].span.to(written.function.body.span);
                    typer.function(Header::of(&written.function), own, signature.shape, span)?
                }
            };
            let mut binding = plain_binding(pattern, value);
            binding.annotation = signature.annotation.map(|written| written.ty);
            binding.modes = typer.modes(&written.modes)?;
            if let Some(due) = typer.due_of(written) {
                binding.modes.total |= due.modes.total;
                binding.terminates = due.terminates;
            }
            binding.exhaustive = typer.covers(&[pattern]);
            if let Some(annotation) = binding.annotation {
                typer.assume_annotated_premise(value, annotation);
            }
            typer.sealing(own.as_slice(), |typer| {
                typer.read_attributes(&written.attributes, &mut binding)
            })?;
            if let Some(claim) = typer.due_of(written).and_then(|due| due.raises) {
                typer.inherit_claim(&claim, &mut binding);
            }
            if let Some(claim) = typer.due_of(written).and_then(|due| due.cost) {
                typer.inherit_cost(&claim, &mut binding);
            }
            Ok(binding)
        });
        self.attempt.level = level;
        binding
    }

    /// `unknown_binding` for the names of a group and their `f_def`s.
    pub fn unknown_group(&mut self, group: &Group, span: Span) -> Bound {
        let lemmas: Vec<_> =
            group.bindings.iter().filter_map(|binding| lemma_name(binding)).collect();
        self.unknown_binding(&group.names().into_iter().chain(&lemmas).collect::<Vec<_>>(), span)
    }

    /// The last resort for a broken binding: each of its names has every type.
    pub fn unknown_binding(&mut self, names: &[&Name], span: Span) -> Bound {
        self.attempt.level += 1;
        let shapes = self.unknowns(names.len());
        self.attempt.level -= 1;
        let vars: Vec<VarId> =
            names.iter().zip(&shapes).map(|(name, &shape)| self.named_var(name, shape)).collect();
        let patterns: Vec<_> = vars.iter().map(|&var| self.variable_pattern(var)).collect();
        let pattern = match patterns[..] {
            [] => {
                let shape = self.unknown();
                self.new_pattern(PatternKind::Any, shape, span)
            }
            [only] => only,
            _ => {
                let shape = self.shape(refrain_ir::Shape::Tuple(shapes));
                self.new_pattern(PatternKind::Tuple(patterns), shape, span)
            }
        };
        let value = self.expr(ExprKind::Error, self.program[pattern].shape, span);
        let binding = plain_binding(pattern, value);
        self.declare_vars(&binding, 0);
        self.generalize(&vars);
        let names =
            vars.iter().map(|&var| (self.program[var].name.clone(), Entry::Var(var))).collect();
        Bound { kind: DefinitionKind::Value(binding), lemmas: Vec::new(), names }
    }
}
