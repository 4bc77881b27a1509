//! Applications: matching arguments to labelled parameters, and calls of primitives.

use std::collections::VecDeque;

use refrain_diagnostics::Span;
use refrain_ir::{
    BasicOp, Connective, ExprId, ExprKind, Instance, Label, Primitive, Shape, ShapeId, VarId,
};
use refrain_syntax::ast::{self, ExprKind as Ast, IndexKind, Name};

use crate::MAX_ARITY;
use crate::build;
use crate::errors::{self, Subject};
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Typer};

/// An argument as it is written.
struct Given<'e> {
    label: Label,
    expr: &'e ast::Expr,
    /// The left side of `|>` is checked before the function.
    checked: Option<ExprId>,
}

impl<'e> Given<'e> {
    fn plain(expr: &'e ast::Expr) -> Given<'e> {
        Given { label: Label::None, expr, checked: None }
    }
}

/// What one parameter receives.
enum Passed {
    Value(ExprId),
    /// Nothing yet, though a later parameter has its argument.
    Omitted(Label, ShapeId),
}

enum Callee {
    Function(ExprId),
    Primitive(Primitive, Instance, ShapeId, Span),
}

fn label_name(label: &Label) -> &str {
    match label {
        Label::None => "",
        Label::Named(name) | Label::Optional(name) => name,
    }
}

/// Whether the type of an expression owes nothing to its context.
fn is_inferred(expr: &ast::Expr) -> bool {
    matches!(
        expr.kind,
        Ast::Variable(_) | Ast::Apply(..) | Ast::Field(..) | Ast::Annotated(_, Some(_), _)
    )
}

impl Typer<'_> {
    pub fn application(
        &mut self,
        callee: &ast::Expr,
        arguments: &[ast::Argument],
        span: Span,
    ) -> Checked<ExprId> {
        self.call(callee, arguments, VecDeque::new(), span)
    }

    /// Applies `callee` to `arguments` and then to `given`, which came through `|>` or `@@`.
    fn call<'e>(
        &mut self,
        callee: &'e ast::Expr,
        arguments: &'e [ast::Argument],
        mut given: VecDeque<Given<'e>>,
        span: Span,
    ) -> Checked<ExprId> {
        for ast::Argument { label, value } in arguments.iter().rev() {
            given.push_front(Given { label: build::label_of(label), ..Given::plain(value) });
        }
        let Ast::Variable(path) = &callee.kind else {
            let function = self.infer(callee)?;
            return self.apply(Callee::Function(function), given, span);
        };
        let entry = self.lookup(Namespace::Value, path)?;
        if let Some(function_at) = self.piped_function(&entry)
            && let [
                Given { label: Label::None, checked: None, .. },
                Given { label: Label::None, checked: None, .. },
                ..,
            ] = given.make_contiguous()
        {
            let function = given.remove(function_at).expect("there are two operands").expr;
            if function_at == 1 && is_inferred(given[0].expr) {
                given[0].checked = Some(self.infer(given[0].expr)?);
            }
            return refrain_diagnostics::deep(|| match &function.kind {
                Ast::Apply(callee, arguments) => self.call(callee, arguments, given, span),
                _ => self.call(function, &[], given, span),
            });
        }
        let callee = self.callee(entry, &path.name, callee.span)?;
        self.apply(callee, given, span)
    }

    /// For the library's `|>` and `@@`, which operand is the function.
    fn piped_function(&self, entry: &Entry) -> Option<usize> {
        let &Entry::Var(var) = entry else { return None };
        let position = ["@@", "|>"].iter().position(|&name| self.program[var].name == name)?;
        self.program[self.program[var].definition?].library.then_some(position)
    }

    fn callee(&mut self, entry: Entry, name: &Name, span: Span) -> Checked<Callee> {
        let Entry::Primitive(op, external) = entry else {
            return self.value_of(entry, name, span).map(Callee::Function);
        };
        let (instance, shape) = self.instantiate(external, span)?;
        self.note_shape(name, shape);
        Ok(Callee::Primitive(op, instance, shape, span))
    }

    /// `a.(i)` and its kin.
    pub fn indexing(
        &mut self,
        kind: IndexKind,
        name: &str,
        operands: &[&ast::Expr],
        span: Span,
    ) -> Checked<ExprId> {
        let module = match kind {
            IndexKind::Array => "Array",
            IndexKind::String => "String",
            IndexKind::Iarray => "Iarray",
        };
        let module = self.library_module(&module.into());
        let name = Name { text: name.into(), span };
        let Some(entry) =
            module.and_then(|module| module.get(Namespace::Value, &name.text).cloned())
        else {
            return Err(errors::no_indexing(span).into());
        };
        let callee = self.callee(entry, &name, span)?;
        self.apply(callee, operands.iter().map(|operand| Given::plain(operand)).collect(), span)
    }

    fn apply(&mut self, callee: Callee, mut given: VecDeque<Given>, span: Span) -> Checked<ExprId> {
        if given.len() > MAX_ARITY {
            return Err(errors::too_many("arguments", span).into());
        }
        let (whole, callee_span) = match callee {
            Callee::Function(function) => {
                (self.program[function].shape, self.program[function].span)
            }
            Callee::Primitive(_, _, shape, span) => (shape, span),
        };
        let ignores_labels = self.is_total_without_labels(whole, &given);
        let (mut passed, mut rest) = (Vec::new(), whole);
        // Checking some arguments can show that the result is a function, as a format does.
        while let Some(next) = given.front() {
            if self.head(rest).is_none() {
                if given.iter().any(|argument| argument.label != Label::None) {
                    self.refuse_to_guess()?;
                }
                rest = self.guess_arrow(rest, next.label.clone(), callee_span)?;
            }
            let mut matched = Vec::new();
            while let Some((label, parameter, result)) =
                self.head_arrow(rest).filter(|_| !given.is_empty())
            {
                let takes = |next: &Given| match ignores_labels {
                    true => !matches!(label, Label::Optional(_)),
                    false => label_name(&next.label) == label_name(&label),
                };
                let argument = given.iter().position(takes).and_then(|at| given.remove(at));
                let is_defaulted = argument.is_none()
                    && matches!(label, Label::Optional(_))
                    && given.iter().any(|later| later.label == Label::None);
                matched.push((label, parameter, argument, is_defaulted));
                rest = result;
            }
            if let Some(extra) = given.front().filter(|_| matched.is_empty()) {
                let (place, label) = (extra.expr.span, &extra.label);
                return Err(errors::extra_argument(
                    &mut self.printer(),
                    callee_span,
                    whole,
                    place,
                    label,
                )
                .into());
            }
            for (_, parameter, argument, _) in &matched {
                if let Some(Given { checked: Some(checked), .. }) = argument
                    && !self.starts_optional(self.program[*checked].shape)
                {
                    self.fit(*checked, *parameter)?;
                }
            }
            for (label, parameter, argument, is_defaulted) in matched {
                passed.push(match argument {
                    Some(argument) => Passed::Value(self.pass(argument, &label, parameter)?),
                    None if is_defaulted => Passed::Value(self.absent(parameter, callee_span)),
                    None => Passed::Omitted(label, parameter),
                });
            }
        }
        let value = |passed: &Passed| match passed {
            Passed::Value(value) => Some(*value),
            Passed::Omitted(..) => None,
        };
        Ok(match passed.iter().map(value).collect() {
            Some(args) => self.call_node(callee, args, rest, span),
            None => self.call_with_gaps(callee, passed, rest, span),
        })
    }

    /// A call that gives every required argument may leave all the labels out.
    fn is_total_without_labels(&self, mut shape: ShapeId, given: &VecDeque<Given>) -> bool {
        let (mut required, mut has_labels) = (0, false);
        while let Some(Shape::Arrow(label, _, result)) =
            self.head(shape).filter(|_| required <= given.len())
        {
            required += usize::from(!matches!(label, Label::Optional(_)));
            has_labels |= matches!(label, Label::Named(_));
            shape = *result;
        }
        has_labels
            && required == given.len()
            && self.head(shape).is_some()
            && given.iter().all(|argument| argument.label == Label::None)
    }

    /// Makes `shape` a function of one parameter, of which only the label is known.
    pub fn guess_arrow(&mut self, shape: ShapeId, label: Label, span: Span) -> Checked<ShapeId> {
        let (mut parameter, result) = (self.unknown(), self.unknown());
        if matches!(label, Label::Optional(_)) {
            parameter = self.named(self.program.builtins.option, &[parameter]);
        }
        let arrow = self.shape(Shape::Arrow(label, parameter, result));
        self.expect(span, arrow, shape)?;
        Ok(arrow)
    }

    fn pass(&mut self, argument: Given, label: &Label, parameter: ShapeId) -> Checked<ExprId> {
        match (label, argument.label, argument.checked) {
            (_, _, Some(checked)) => self.adapt(checked, parameter),
            (Label::Optional(_), Label::Named(_), _) => {
                let (span, some) = (argument.expr.span, self.program.builtins.some);
                let payload = self.field_shapes(Subject::Expression, some, parameter, span)?[0];
                let value = self.argument(argument.expr, payload)?;
                Ok(self.construct(some, vec![value], parameter, span))
            }
            _ => self.argument(argument.expr, parameter),
        }
    }

    fn absent(&mut self, parameter: ShapeId, span: Span) -> ExprId {
        self.construct(self.program.builtins.none, Vec::new(), parameter, span)
    }

    /// Like `check`, but a function loses its leading optional parameters if a plain one is expected.
    pub fn argument(&mut self, expr: &ast::Expr, expected: ShapeId) -> Checked<ExprId> {
        if let Some(body) = self.packed_type(expected) {
            return self.pack(expr, body, expected);
        }
        if !is_inferred(expr) || !matches!(self.head(expected), Some(Shape::Arrow(Label::None, ..)))
        {
            return self.check(expr, expected);
        }
        let function = self.infer(expr)?;
        self.adapt(function, expected)
    }

    fn starts_optional(&self, shape: ShapeId) -> bool {
        matches!(self.head(shape), Some(Shape::Arrow(Label::Optional(_), ..)))
    }

    fn adapt(&mut self, callee: ExprId, expected: ShapeId) -> Checked<ExprId> {
        let (mut shape, span, mut args) =
            (self.program[callee].shape, self.program[callee].span, Vec::new());
        if matches!(self.head(expected), Some(Shape::Arrow(Label::None, ..))) {
            while let Some((Label::Optional(_), parameter, result)) = self.head_arrow(shape) {
                args.push(self.absent(parameter, span));
                shape = result;
            }
        }
        let adapted = if args.is_empty() {
            callee
        } else {
            self.expr(ExprKind::Apply { callee, args }, shape, span)
        };
        self.fit(adapted, expected)
    }

    fn call_node(
        &mut self,
        callee: Callee,
        mut args: Vec<ExprId>,
        result: ShapeId,
        span: Span,
    ) -> ExprId {
        let callee = match callee {
            Callee::Function(function) => function,
            Callee::Primitive(op, external, shape, place) if args.len() < op.arity() => {
                self.eta_expand(op, external, shape, place)
            }
            Callee::Primitive(op, external, mut shape, _) => {
                let extra = args.split_off(op.arity());
                for _ in &args {
                    shape = self.head_arrow(shape).expect("an external has its arrows").2;
                }
                let kind = match (op, &args[..]) {
                    (Primitive::Basic(BasicOp::And), &[left, right]) => {
                        ExprKind::Connective { op: Connective::And, left, right }
                    }
                    (Primitive::Basic(BasicOp::Or), &[left, right]) => {
                        ExprKind::Connective { op: Connective::Or, left, right }
                    }
                    _ => ExprKind::Primitive { op, external, args },
                };
                let call = self.expr(kind, shape, span);
                if extra.is_empty() {
                    return call;
                }
                args = extra;
                call
            }
        };
        self.expr(ExprKind::Apply { callee, args }, result, span)
    }

    /// `f ~b` for `f : a:… -> b:… -> …` is `let v = b in fun ~a -> f a v`.
    fn call_with_gaps(
        &mut self,
        mut callee: Callee,
        passed: Vec<Passed>,
        result: ShapeId,
        span: Span,
    ) -> ExprId {
        let (mut temporaries, mut args) = (Vec::new(), Vec::new());
        let mut arrows = Vec::new();
        for (position, passed) in passed.into_iter().enumerate().rev() {
            args.push(match passed {
                Passed::Value(value) => self.atom(value, &mut temporaries),
                Passed::Omitted(label, shape) => {
                    let var = self.made_up_var(shape, span);
                    arrows.push((position, self.inferred_arrow(label, var)));
                    self.read(var, span)
                }
            });
        }
        args.reverse();
        arrows.reverse();
        let mut declared = None;
        if let Callee::Function(function) = &mut callee {
            declared = self.type_of(*function).and_then(|ty| self.call_type(ty, &args));
            *function = self.atom(*function, &mut temporaries);
        }
        // The new function has the callee's contract, with the given arguments in place.
        let mut promise = None;
        if let Some(declared) = declared {
            let mut keep = |ty| self.telling(ty).map(|ty| self.without_holes(ty));
            for (position, arrow) in &mut arrows {
                arrow.parameter_modes = declared.arrows[*position].parameter_modes;
                arrow.parameter =
                    keep(declared.arrows[*position].parameter).unwrap_or(arrow.parameter);
            }
            promise = keep(declared.result);
            if let Some(((_, last), declared)) = arrows.last_mut().zip(declared.arrows.last()) {
                last.result_modes = declared.result_modes;
            }
        }
        let call = self.call_node(callee, args, result, span);
        let function =
            self.lambda(arrows.into_iter().map(|(_, arrow)| arrow).collect(), promise, call, span);
        self.with_temporaries(temporaries, function)
    }

    pub fn primitive_as_function(
        &mut self,
        op: Primitive,
        external: VarId,
        span: Span,
    ) -> Checked<ExprId> {
        let (instance, shape) = self.instantiate(external, span)?;
        Ok(self.eta_expand(op, instance, shape, span))
    }

    fn eta_expand(
        &mut self,
        op: Primitive,
        external: Instance,
        mut shape: ShapeId,
        span: Span,
    ) -> ExprId {
        let (mut arrows, mut args) = (Vec::new(), Vec::new());
        for _ in 0..op.arity() {
            let (label, parameter, result) =
                self.head_arrow(shape).expect("an external has its arrows");
            let var = self.made_up_var(parameter, span);
            arrows.push(self.inferred_arrow(label, var));
            args.push(self.read(var, span));
            shape = result;
        }
        let body = self.expr(ExprKind::Primitive { op, external, args }, shape, span);
        self.lambda(arrows, None, body, span)
    }
}
