//! The parameters of a function.
//!
//! Refrain matches their patterns once all have been given, and OCaml as each arrives. So a pattern
//! that can fail, or that reads mutable data, is put off to the body, and with it those that follow.

use refrain_syntax::ast::{
    ArgumentLabel, Function, ParameterKind, Pattern, PatternKind, ValueParameter,
};

use crate::code::{Code, Doc, Level, docs, hang, parenthesized, spelled};
use crate::expr::labelled;
use crate::pattern::{is_ghost, variables};
use crate::printer::Printer;

impl<'a> Printer<'a> {
    pub fn parameters(&mut self, function: &'a Function) -> Doc {
        let (mut printed, mut is_late) = (Vec::new(), false);
        for parameter in &function.parameters {
            printed.push(match &parameter.kind {
                ParameterKind::Type(binder) => docs!["(type ", binder.name.text.as_str(), ")"],
                ParameterKind::Value(value) if self.is_ghost_parameter(value) => {
                    self.ghost_parameter(value)
                }
                ParameterKind::Value(value) => {
                    let place = &value.pattern.span;
                    is_late |= self.facts.refutable.contains_key(place)
                        || self.facts.reading.contains(place);
                    if is_late { self.put_off(value) } else { self.parameter(value) }
                }
            });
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
    pub fn body(&mut self, function: &'a Function) -> Code {
        let mut body = self.expr(&function.body);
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
