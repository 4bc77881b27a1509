//! What `[@@auto]` asks of a definition: that it is a lemma, which matching can give its arguments.

use refrain_diagnostics::Span;
use refrain_ir::{
    BigintOp, Binding, ExprId, ExprKind, IntOp, Node, Primitive, Program, Scalar, Shape, Type,
    TypeId, VarId,
};
use rustc_hash::FxHashSet;

use crate::check::Checker;
use crate::errors;

impl Checker<'_> {
    /// Checks an automatic lemma, and files it under each function that it mentions.
    pub fn automatic(&mut self, binding: &Binding) {
        let program = self.program;
        let span = program[binding.pattern].span;
        let lemma = program.bound_var(binding);
        let Some((lemma, statement)) = lemma.and_then(|var| Some((var, program.statement(var)?)))
        else {
            return self.errors.push(errors::not_a_lemma(span));
        };
        let Some(parameters) = parameters(program, lemma, statement) else {
            return self.errors.push(errors::not_a_lemma(span));
        };
        let matched = matched_variables(program, statement);
        let is_open = |var: &Option<VarId>| var.is_none_or(|var| !matched.contains(&var));
        if let Some(open) = parameters.into_iter().find(is_open) {
            let place: Span = open.map_or(span, |var| program[var].span);
            return self.errors.push(errors::unmatched_parameter(place));
        }
        for subject in program.subjects(lemma) {
            let lemmas = self.modes.lemmas.entry(subject.var).or_default();
            if lemmas.last() != Some(&lemma) {
                lemmas.push(lemma);
            }
        }
    }
}

/// The names of a lemma's parameters, but for those of type `unit`. Nothing if it is no lemma.
fn parameters(program: &Program, lemma: VarId, mut ty: TypeId) -> Option<Vec<Option<VarId>>> {
    let is_unit = |shape| matches!(program[shape], Shape::Scalar(Scalar::Unit));
    let (mut found, mut shape) = (Vec::new(), program[lemma].shape);
    while let (Type::Arrow(arrow), &Shape::Arrow(_, parameter, result)) =
        (&program[ty], &program[shape])
    {
        found.extend((!is_unit(parameter)).then_some(arrow.binder));
        (ty, shape) = (arrow.result, result);
    }
    (is_unit(shape) && matches!(program[ty], Type::Refined(_))).then_some(found)
}

/// The variables whose values can be read off the calls in a statement.
fn matched_variables(program: &Program, statement: TypeId) -> FxHashSet<VarId> {
    let (mut pending, mut aliases) = (Vec::<ExprId>::new(), Vec::new());
    for node in program.descendants(Node::Type(statement)) {
        match node {
            Node::Expr(id)
                if let ExprKind::Apply { callee, args } = &program[id].kind
                    && let ExprKind::Var(function) = &program[*callee].kind
                    && program[function.var].definition.is_some() =>
            {
                pending.extend(args)
            }
            Node::Type(ty) if let Type::Arrow(arrow) = &program[ty] => {
                let mut ty = arrow.parameter;
                while let Type::Refined(refinement) = program[ty] {
                    aliases.extend(arrow.binder.map(|parameter| (refinement.binder, parameter)));
                    ty = refinement.base;
                }
            }
            _ => {}
        }
    }
    let mut found = FxHashSet::default();
    while let Some(argument) = pending.pop() {
        match &program[argument].kind {
            ExprKind::Var(instance) => _ = found.insert(instance.var),
            ExprKind::Annotated { value, .. } => pending.push(*value),
            ExprKind::Field { record, .. } => pending.push(*record),
            ExprKind::Apply { callee, args } => pending.extend(args.iter().chain([callee])),
            ExprKind::Construct { args, .. } | ExprKind::Tuple(args) => pending.extend(args),
            ExprKind::Primitive {
                op:
                    Primitive::Int(IntOp::Add | IntOp::Sub | IntOp::Mul | IntOp::Div | IntOp::Rem)
                    | Primitive::Bigint(BigintOp::Add | BigintOp::Sub | BigintOp::Mul | BigintOp::OfInt)
                    | Primitive::Iarray(_)
                    | Primitive::String(_),
                args,
                ..
            } => pending.extend(args),
            _ => {}
        }
    }
    aliases.retain(|(binder, _)| found.contains(binder));
    found.extend(aliases.into_iter().map(|(_, parameter)| parameter));
    found
}
