//! A run that breaks a specification: the call, what came out, what is false, and what wrapped.

use indexmap::IndexMap;
use refrain_diagnostics::{Code, Diagnostic, Kind, Label as Hint, Span};
use refrain_eval::{
    Observation, Sample, Subject, Violation, ViolationKind, show, show_argument_in, show_in,
};
use refrain_ir::{Constant, ExprId, Label, Node, Shape, Type, VarId};

use super::{Reporter, clipped, clipped_to};
use crate::refute::{Refutation, parameter_shapes};

const RESULT: Code = Code(Kind::Refuted, 1);
const ARGUMENT: Code = Code(Kind::Refuted, 2);
const INVARIANT: Code = Code(Kind::Refuted, 3);
const ASSERTION: Code = Code(Kind::Refuted, 4);
const RAISES: Code = Code(Kind::Refuted, 5);

/// The most characters of a value that are shown inside a line of code.
const LONGEST_HINT: usize = 40;

impl Reporter<'_> {
    pub fn refuted(
        &self,
        Refutation { target, inputs, violation, trace }: &Refutation,
    ) -> Diagnostic {
        let program = self.program;
        let is_own = violation.within == self.definition
            && program[self.definition].span.contains(violation.site);
        let site = if is_own { violation.site } else { violation.through };
        let subject =
            target.local.map_or_else(|| self.subject(site), |local| self.name(Some(local)));
        let value =
            violation.value.as_ref().filter(|value| **value != Sample::Constant(Constant::Unit));
        let value = value.map(|value| clipped(show(program, value)));
        let of_value = |verb: &str| value.as_ref().map(|value| format!("{verb} {value}"));
        let gives =
            || of_value(if self.is_function_at(site) { "this function gives" } else { "gives" });
        let (code, message, deed) = match &violation.kind {
            ViolationKind::Result | ViolationKind::Annotation
                if program[self.definition].is_inclusion =>
            {
                (RESULT, "does not meet its signature".to_owned(), of_value("gives"))
            }
            ViolationKind::Argument { .. } if program[self.definition].is_inclusion => (
                ARGUMENT,
                "asks for more than its signature does".to_owned(),
                of_value("the signature lets it be given"),
            ),
            // The call is in code that is proved, and that was handed the function or the value.
            ViolationKind::Argument { .. } if !is_own => (
                ARGUMENT,
                "breaks a precondition".to_owned(),
                of_value("this leads to a call with"),
            ),
            ViolationKind::Argument { callee } if self.is_function_at(site) => (
                ARGUMENT,
                format!("gives {} a function that breaks its contract", self.name(*callee)),
                of_value("this function gives or is given"),
            ),
            ViolationKind::Result => {
                (RESULT, "does not meet its specification".to_owned(), of_value("gives"))
            }
            ViolationKind::Argument { callee } => (
                ARGUMENT,
                format!("breaks the precondition of {}", self.name(*callee)),
                of_value("passes"),
            ),
            ViolationKind::Annotation => {
                (INVARIANT, "breaks a type annotation".to_owned(), gives())
            }
            ViolationKind::Field => {
                (INVARIANT, "breaks the invariant of its data".to_owned(), of_value("stores"))
            }
            ViolationKind::Assumption => {
                (ASSERTION, "assumes something false".to_owned(), of_value("checks"))
            }
            ViolationKind::Misuse(what) => (ASSERTION, (*what).to_owned(), None),
            ViolationKind::Cost { taken, bound } => {
                let [taken, bound] = [taken, bound].map(|it| show(program, it).replace('Z', ""));
                let deed = format!("takes {taken} steps, and may take {bound}");
                (super::cost::EXCEEDED, "takes more steps than it claims".to_owned(), Some(deed))
            }
            ViolationKind::Prove => (ASSERTION, "asserts something false".to_owned(), None),
            ViolationKind::Invariant { on_entry } => super::loops::broken_invariant(*on_entry),
            ViolationKind::Unreachable => (
                ASSERTION,
                "reaches code that is marked unreachable".to_owned(),
                Some("this is reached".to_owned()),
            ),
            ViolationKind::Escaped { exception, .. } => {
                let deed = format!("raises {}", clipped(show(program, exception)));
                (
                    RAISES,
                    "raises an exception that its `[@@raises]` rules out".to_owned(),
                    Some(deed),
                )
            }
            ViolationKind::Raised(exception) => {
                let deed = format!("raises {}", clipped(show(program, exception)));
                (RAISES, "raises an exception in code that must be total".to_owned(), Some(deed))
            }
        };

        let mut error = Diagnostic::error(code, site, format!("{subject} {message}"));
        error = self.false_conjunct(error, violation);
        let (here, elsewhere): (Vec<_>, Vec<_>) =
            violation.wraps.iter().partition(|wrap| wrap.site == site);
        if let Some(deed) = deed {
            let wraps = here.last().map(|wrap| format!(": the {} wraps around", wrap.operation));
            error = error.label(site, deed + &wraps.unwrap_or_default());
        } else if error.labels.iter().all(|label| !site.contains(label.span)) {
            error = error.label(site, "here");
        }
        let wraps: IndexMap<_, _> = elsewhere.into_iter().map(|wrap| (wrap.site, wrap)).collect();
        for wrap in wraps.values() {
            let result = show(program, &Sample::Constant(Constant::Int(wrap.result)));
            error =
                error.label(wrap.site, format!("the {} wraps around, to {result}", wrap.operation));
        }

        let (args, local_args) = inputs.split_at(parameter_shapes(program, target.function).len());
        let mut values = IndexMap::new();
        let mut call = |function: Option<VarId>, args| {
            function.map(|var| self.call(var, args, target.alias, &mut values))
        };
        error = match (call(target.function, args), call(target.local, local_args)) {
            (Some(outer), Some(local)) => {
                error.note(format!("Counterexample: {local}, inside {outer}"))
            }
            (Some(call), None) | (None, Some(call)) => {
                error.note(format!("Counterexample: {call}"))
            }
            (None, None) => error.note("Counterexample: running this definition."),
        };
        error = self.with_schedule(error, violation);
        let failing =
            value.filter(|_| is_own && !self.is_function_at(site)).map(|value| (site, value));
        Diagnostic { counterexample: Some(values), trace: self.trace(trace, failing), ..error }
    }

    /// Hints to show after the code that gave each value, in order of position.
    fn trace(&self, met: &[Observation], failing: Option<(Span, String)>) -> Vec<Hint> {
        let program = self.program;
        let equals = |value| format!("= {}", clipped_to(LONGEST_HINT, value));
        let hint = |Observation { subject, value }: &Observation| {
            let message = match subject {
                Subject::Variable(_) => equals(show(program, value)),
                Subject::Condition(_) => format!("is {}", show(program, value)),
            };
            Hint { span: subject.span(program), message }
        };
        let failing = failing.filter(|(site, value)| self.sources.text(*site) != value);
        let failing = failing.map(|(span, value)| Hint { span, message: equals(value) });
        let mut hints: Vec<_> = met.iter().map(hint).chain(failing).collect();
        hints.sort_by_key(|hint| (hint.span.end, hint.span.start));
        hints.dedup_by_key(|hint| hint.span);
        hints
    }

    fn is_function_at(&self, site: Span) -> bool {
        let program = self.program;
        let is_it = |id: ExprId| {
            program[id].span == site && matches!(program[program[id].shape], Shape::Arrow(..))
        };
        program
            .descendants(Node::Definition(self.definition))
            .any(|node| matches!(node, Node::Expr(id) if is_it(id)))
    }

    fn false_conjunct(&self, error: Diagnostic, violation: &Violation) -> Diagnostic {
        let program = self.program;
        let Some((conjunct, values)) = &violation.conjunct else { return error };
        let is_news = |value: &Sample| {
            !matches!(value, Sample::Hidden(_) | Sample::Constant(Constant::Unit))
                && (values.len() > 1 || violation.value.as_ref() != Some(value))
        };
        let values = values.iter().filter(|(_, value)| is_news(value));
        let values: Vec<_> =
            values.map(|(var, value)| self.valuation(*conjunct, *var, value)).collect();
        let with =
            if values.is_empty() { String::new() } else { format!(" with {}", values.join(", ")) };
        error.label(program[*conjunct].span, format!("this is false{with}"))
    }

    /// The call in source syntax. Adds the arguments to `values`, by name.
    pub(super) fn call(
        &self,
        function: VarId,
        args: &[Sample],
        alias: Option<[usize; 2]>,
        values: &mut IndexMap<String, String>,
    ) -> String {
        let program = self.program;
        let name = &program[function].name;
        let is_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
        let mut text = if is_word { name.to_string() } else { format!("( {name} )") };
        let (names, mut shape) = (self.parameter_names(function), program[function].shape);
        for (index, arg) in args.iter().enumerate() {
            let Shape::Arrow(label, _, rest) = &program[shape] else { break };
            shape = *rest;
            let (prefix, label) = match label {
                Label::None => (String::new(), None),
                Label::Named(label) => (format!("~{label}:"), Some(label.to_string())),
                Label::Optional(label) => (format!("?{label}:"), Some(label.to_string())),
            };
            let shared = alias.filter(|pair| pair.contains(&index)).map(|[first, _]| first);
            let arg = shared.map_or(arg, |first| &args[first]);
            if shared == Some(index) {
                text = format!("let it = {} in {text}", show_in(program, self.definition, arg));
            }
            let shown = || show_argument_in(program, self.definition, arg);
            text += &format!(" {prefix}{}", shared.map_or_else(shown, |_| "it".to_owned()));
            if *arg != Sample::Constant(Constant::Unit) {
                let name = names.get(index).cloned().flatten().or(label);
                values.insert(
                    name.unwrap_or_else(|| format!("_{}", index + 1)),
                    show_in(program, self.definition, arg),
                );
            }
        }
        text
    }

    /// From the function's own parameters, or else from the binders in its type.
    pub(super) fn parameter_names(&self, function: VarId) -> Vec<Option<String>> {
        let program = self.program;
        let name = |var: VarId| Some(program[var].name.to_string()).filter(|name| !name.is_empty());
        let arrow = |ty| match &program[ty] {
            Type::Arrow(arrow) => Some(arrow),
            _ => None,
        };
        let first = program[function].declared.and_then(arrow);
        let arrows = std::iter::successors(first, |last| arrow(last.result));
        let mut names: Vec<_> = arrows.map(|arrow| arrow.binder.and_then(name)).collect();
        let mut bindings = program
            .descendants(Node::Definition(self.definition))
            .flat_map(|node| program.bindings_at(node));
        let binding = bindings.find(|binding| program.bound_var(binding) == Some(function));
        let own = binding.map(|binding| program.spine(binding.value).0).unwrap_or_default();
        names.resize(names.len().max(own.len()), None);
        for (slot, var) in names.iter_mut().zip(own) {
            *slot = name(var).or(slot.take());
        }
        names
    }
}
