//! The parameters of a function.
//!
//! Refrain matches their patterns and runs their defaults once all have been given, those of directly
//! nested functions included. Each version of OCaml has its own rule. So a parameter for which the
//! time matters is put off to the body, and with it those that follow.

use refrain_ir::Shape;
use refrain_syntax::ast::{
    ArgumentLabel, Expr, ExprKind, Function, Parameter, ParameterKind, Pattern, PatternKind,
    ValueParameter,
};

use crate::code::{Code, Doc, Level, docs, hang, parenthesized, spelled};
use crate::expr::labelled;
use crate::pattern::{is_ghost, variables};
use crate::printer::Printer;

/// Functions that are written as one.
pub struct Merged<'a> {
    parameters: Vec<&'a Parameter>,
    /// It gives the result and the body.
    pub last: &'a Function,
    /// The position from which parameters are put off.
    pub first_late: Option<usize>,
}

impl<'a> Printer<'a> {
    /// A function with a parameter to put off takes in the functions that it directly holds.
    pub fn merged(&self, function: &'a Function) -> Merged<'a> {
        let first_late = function.parameters.iter().position(|it| match &it.kind {
            ParameterKind::Value(value) => self.is_late(value, function),
            ParameterKind::Type(_) => false,
        });
        let (parameters, last) = match first_late {
            Some(_) => function.merged(),
            None => (Vec::from_iter(&function.parameters), function),
        };
        Merged { parameters, last, first_late }
    }

    fn is_late(&self, parameter: &ValueParameter, function: &Function) -> bool {
        use ExprKind::{Construct, Literal, Variable};
        let place = &parameter.pattern.span;
        // By its type, since erasing what stands before a `fun` can bring that to the front.
        let shape = self.facts.shape(&function.body);
        let gives_function = shape.is_none_or(|it| matches!(self.program[it], Shape::Arrow(..)));
        let is_timed =
            |it: &Expr| !matches!(it.kind, Literal(_) | Variable(_) | Construct(_, None));
        !self.is_ghost_parameter(parameter)
            && (gives_function && parameter.default.as_ref().is_some_and(is_timed)
                || self.facts.refutable.contains_key(place)
                || self.facts.reading.contains(place))
    }

    pub fn parameters(&mut self, function: &Merged<'a>) -> Doc {
        let mut printed = Vec::new();
        for (position, parameter) in function.parameters.iter().enumerate() {
            printed.push(match &parameter.kind {
                ParameterKind::Type(binder) => docs!["(type ", binder.name.text.as_str(), ")"],
                ParameterKind::Value(value) if self.is_ghost_parameter(value) => {
                    self.ghost_parameter(value)
                }
                ParameterKind::Value(value) => match function.first_late {
                    Some(first) if first <= position => self.put_off(value),
                    _ => self.parameter(value),
                },
            });
        }
        if function.first_late.is_some() && function.last.continuation().is_some() {
            let subject = Code::word(&self.fresh("v"));
            printed.push(subject.doc.clone());
            self.unmatched.insert(function.last.body.span, subject);
        }
        Doc::concat(printed.into_iter().map(|parameter| docs![Doc::softline(), parameter])).nest(4)
    }

    fn is_ghost_parameter(&self, parameter: &ValueParameter) -> bool {
        is_ghost(&parameter.modes)
            || matches!(&parameter.pattern.kind, PatternKind::Variable(name)
                if self.facts.ghost_parameters.contains(&name.span))
    }

    /// It has no type, so that the function still fits where a real parameter is expected.
    fn ghost_parameter(&mut self, parameter: &ValueParameter) -> Doc {
        self.lost_contract = true;
        let name = variables(&parameter.pattern).first().map(|it| it.text.as_str());
        let name = name.filter(|name| spelled(name) == *name).map(|name| format!("_{name}"));
        let name = name.filter(|name| !self.facts.words.contains(name.as_str()));
        labelled(&parameter.label, Code::word(name.as_deref().unwrap_or("_")))
    }

    fn parameter(&mut self, parameter: &'a ValueParameter) -> Doc {
        let ValueParameter { label, pattern, annotation, default, .. } = parameter;
        let pattern = self.pattern(pattern);
        if annotation.is_none() && default.is_none() {
            return labelled(label, pattern);
        }
        let prefix = match label {
            ArgumentLabel::None => String::new(),
            ArgumentLabel::Labelled(name) if pattern.is(&name.text) => "~".into(),
            ArgumentLabel::Optional(name) if pattern.is(&name.text) => "?".into(),
            ArgumentLabel::Labelled(name) => format!("~{}:", name.text),
            ArgumentLabel::Optional(name) => format!("?{}:", name.text),
        };
        let annotation = annotation.as_ref().map(|ty| docs![" : ", self.ty(ty)]);
        let default = default.as_ref().map(|value| docs![" = ", self.locally(|it| it.expr(value))]);
        docs![prefix, parenthesized(docs![pattern, annotation, default])].group()
    }

    fn put_off(&mut self, parameter: &'a ValueParameter) -> Doc {
        let name = Code::word(&self.fresh("v"));
        let mut value = name.clone();
        if let Some(default) = &parameter.default {
            let (given, default) = (self.fresh("given"), self.locally(|it| it.expr(default)));
            let cases = vec![
                (docs!["Some ", given.as_str()], Code::word(&given)),
                (docs!["None"], default),
            ];
            value = Code::cases(docs!["match ", value, " with"], cases);
        }
        let value =
            parameter.annotation.iter().fold(value, |value, ty| value.annotated(self.ty(ty)));
        self.unmatched.insert(parameter.pattern.span, value);
        labelled(&parameter.label, name)
    }

    /// The body, after the patterns that are put off.
    pub fn body(&mut self, function: &Merged<'a>) -> Code {
        let mut body = self.expr(&function.last.body);
        if let Some(subject) = self.unmatched.remove(&function.last.body.span) {
            body = body.call([subject]);
        }
        for parameter in function.parameters.iter().rev() {
            if let ParameterKind::Value(parameter) = &parameter.kind
                && let Some(value) = self.unmatched.remove(&parameter.pattern.span)
            {
                body = self.destructured(value, &parameter.pattern, body);
            }
        }
        body
    }

    /// Unlike OCaml's own, its `Match_failure` names the Refrain source.
    pub fn destructured(&mut self, value: Code, pattern: &'a Pattern, body: Code) -> Code {
        let (place, pattern) =
            (self.facts.refutable.get(&pattern.span).copied(), self.pattern(pattern));
        let Some(place) = place else {
            return body.under(hang(docs!["let ", pattern, " ="], value.doc));
        };
        let cases = vec![(pattern.doc, body), (docs!["_"], self.failure("Match_failure", place))];
        Code::cases(docs!["match ", value.at(Level::If), " with"], cases)
    }
}
