//! The refined type of a value in source syntax: what is written, and inferred shapes for the rest.

use std::fmt;

use refrain_diagnostics::Span;
use refrain_driver::Analysis;
use refrain_ir::{Label, Shape, ShapeId};
use refrain_modes::InferredModes;
use refrain_syntax::ast::{
    Attribute, AttributeKind, Binding, ExprKind, Function, Modes, Name, Type, TypeKind,
    ValueParameter,
};
use refrain_typing::{ShapePrinter, label_of};

use crate::declaration::{Declaration, arrows, variable};
use crate::inferred::{all_modes, unwritten_kinds};
use crate::reader::{Reader, is_word};
use crate::tree::value_parameters;

/// A `val` that is longer than this has a line for each parameter.
const WIDTH: usize = 80;

/// It displays as the type alone, on one line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ValueType {
    /// The type variables whose kinds are inferred, such as `('a : immutable_data)`.
    pub kinds: Vec<String>,
    pub parameters: Vec<Parameter>,
    /// With its modes.
    pub result: String,
    /// Those of the value itself, such as `total`.
    pub modes: Vec<String>,
    /// The attributes that callers can rely on, such as `[@@raises …]`.
    pub attributes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub label: Label,
    /// As it stands before its arrow, with label and modes.
    pub text: String,
}

/// The type of the value whose name is declared at a span.
pub fn value_type(analysis: &Analysis, name: Span) -> Option<ValueType> {
    Reader::new(analysis).value_type(name, None, Binders::WhereNeeded)
}

/// Which parameters are shown with their names.
#[derive(Clone, Copy, PartialEq)]
pub enum Binders {
    WhereNeeded,
    All,
}

impl Parameter {
    pub fn label_name(&self) -> Option<&str> {
        match &self.label {
            Label::None => None,
            Label::Named(name) | Label::Optional(name) => Some(name),
        }
    }
}

impl ValueType {
    /// The value as a signature would declare it.
    pub fn to_val(&self, name: &str) -> String {
        let name = if is_word(name) { name.to_owned() } else { format!("( {name} )") };
        let modes = with_modes(String::new(), "@@", self.modes.iter().map(String::as_str));
        let kinds = if self.kinds.is_empty() {
            String::new()
        } else {
            format!(" {}.", self.kinds.join(" "))
        };
        let mut text = format!("val {name} :{kinds} {self}{modes}");
        if text.chars().count() > WIDTH {
            let lines = self.parameters.iter().map(|it| format!("\n  {} ->", it.text));
            text = format!(
                "val {name} :{kinds}{}\n  {}{modes}",
                lines.collect::<String>(),
                self.result
            );
        }
        text.extend(self.attributes.iter().flat_map(|attribute| ["\n", attribute]));
        text
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parameters.iter().try_for_each(|parameter| write!(f, "{} -> ", parameter.text))?;
        f.write_str(&self.result)
    }
}

impl Reader<'_> {
    /// `fallback` is the shape to show if the declaration has none.
    pub fn value_type(
        &self,
        name: Span,
        fallback: Option<ShapeId>,
        binders: Binders,
    ) -> Option<ValueType> {
        let shape = self.value_shape(name);
        let mut declaration = self.declaration(name);
        if let Some(Declaration::Binding(binding)) = declaration
            && binding.function.result.is_none()
            && let [interface] = self.interfaces(name)[..]
        {
            declaration = self.declaration(interface).or(declaration);
        }
        let mut printer = Printer::new(self, shape.or(fallback), binders);
        match declaration {
            Some(Declaration::Binding(binding)) => printer.binding(binding)?,
            Some(Declaration::Value(value, _)) => {
                printer.promises(&value.modalities, &value.attributes);
                printer.written(&value.annotation, &[])?;
            }
            Some(Declaration::Parameter(parameter)) => {
                printer.promises(&parameter.modes, &[]);
                printer.written_or_inferred(parameter.annotation.as_ref(), &[])?;
            }
            Some(Declaration::Annotated(ty)) => printer.written(ty, &[])?,
            _ => printer.inferred(&[])?,
        }
        Some(printer.found)
    }

    /// As the binding itself has it, whatever a signature says of it.
    pub fn binding_type(&self, binding: &Binding, shape: ShapeId) -> Option<ValueType> {
        let mut printer = Printer::new(self, Some(shape), Binders::WhereNeeded);
        printer.binding(binding).map(|()| printer.found)
    }

    pub fn inferred_type(&self, shape: Option<ShapeId>) -> Option<ValueType> {
        let mut printer = Printer::new(self, shape, Binders::WhereNeeded);
        printer.inferred(&[]).map(|()| printer.found)
    }

    /// The type of a name that is spelt `name` and declared, if anywhere, at `declaration`.
    pub fn type_of_name(
        &self,
        name: &str,
        declaration: Option<Span>,
        shape: Option<ShapeId>,
        binders: Binders,
    ) -> Option<ValueType> {
        match declaration {
            Some(function) if name.strip_suffix("_def") == Some(self.text(function)) => {
                self.definition_lemma(function)
            }
            Some(declaration) => self.value_type(declaration, shape, binders),
            None => None,
        }
        .or_else(|| self.inferred_type(shape))
    }

    /// The type of the `f_def` that `let[@def] f` makes.
    fn definition_lemma(&self, name: Span) -> Option<ValueType> {
        let defined = self.implementations(name).first().copied().unwrap_or(name);
        let Declaration::Binding(Binding { function, .. }) = self.declaration(defined)? else {
            return None;
        };
        let shape = self.value_shape(defined);
        let mut printer = Printer::new(self, shape, Binders::All);
        let mut call = self.text(name).to_owned();
        for (parameter, _) in value_parameters(function) {
            printer.parameter(parameter)?;
            call += &format!(" {}", self.quote(parameter.pattern.span));
        }
        let result = format!("{{u : unit | {call} === ({})}}", self.quote(function.body.span));
        Some(ValueType { result, modes: vec!["total".into()], ..printer.found })
    }
}

struct Printer<'a> {
    reader: &'a Reader<'a>,
    shapes: ShapePrinter<'a>,
    /// The shape of what is left to print.
    rest: Option<ShapeId>,
    binders: Binders,
    /// The words of the predicates, which may mention the parameters.
    mentioned: Vec<&'a str>,
    inferred: InferredModes,
    found: ValueType,
}

impl<'a> Printer<'a> {
    fn new(reader: &'a Reader<'a>, rest: Option<ShapeId>, binders: Binders) -> Printer<'a> {
        let shapes = ShapePrinter::new(&reader.analysis.program);
        Printer {
            reader,
            shapes,
            rest,
            binders,
            mentioned: Vec::new(),
            inferred: InferredModes::default(),
            found: ValueType::default(),
        }
    }

    fn promises(&mut self, modes: &Modes, attributes: &[Attribute]) {
        self.found.modes.extend(words(modes).map(str::to_owned));
        let shown = attributes.iter().filter(|it| is_promise(it));
        self.found.attributes.extend(shown.map(|it| self.reader.quote(it.span)));
    }

    fn binding(&mut self, binding: &Binding) -> Option<()> {
        self.promises(&binding.modes, &binding.attributes);
        let var = self.reader.top_level_var(binding);
        let (program, modes) = (&self.reader.analysis.program, self.reader.analysis.modes());
        self.inferred = var.and_then(|var| modes.inferred(program, var)).unwrap_or_default();
        let mut functions: Vec<&Function> = vec![&binding.function];
        while let Some(Function { result: None, body, .. }) = functions.last()
            && let ExprKind::Fun(inner) = &body.kind
        {
            functions.push(inner);
        }
        let last = functions[functions.len() - 1];
        let parameters = || functions.iter().flat_map(|it| value_parameters(it).map(|it| it.0));
        let annotations = parameters().flat_map(|it| &it.annotation).chain(&last.result);
        let types = annotations.map(|ty| self.reader.text(ty.span)).filter(|ty| ty.contains('|'));
        let attributes = binding.attributes.iter().filter(|it| is_promise(it));
        let contract = types.chain(attributes.map(|it| self.reader.text(it.span)));
        let is_apart = |it: char| !it.is_alphanumeric() && !matches!(it, '_' | '\'');
        self.mentioned = contract.flat_map(|text| text.split(is_apart)).collect();
        parameters().try_for_each(|parameter| self.parameter(parameter))?;
        self.written_or_inferred(last.result.as_ref(), &last.result_modes)?;
        self.found.kinds = var.map_or(Vec::new(), |var| unwritten_kinds(program, var, &self.found));
        Some(())
    }

    fn parameter(&mut self, parameter: &ValueParameter) -> Option<()> {
        let label = label_of(&parameter.label);
        let inferred = self.next_arrow().map(|(_, domain)| domain);
        // Such an annotation is the `option` that the body sees, and not what a caller passes.
        let is_option = matches!(label, Label::Optional(_)) && parameter.default.is_none();
        let (ty, is_arrow) = match parameter.annotation.as_ref().filter(|ty| is_whole(ty)) {
            Some(ty) if !is_option => {
                (self.reader.quote(ty.span), matches!(ty.kind, TypeKind::Arrow(_)))
            }
            _ => inferred?,
        };
        let is_named = |name: &Name| match label {
            Label::None => self.binders == Binders::All || !self.mentioned.is_empty(),
            _ => self.mentioned.contains(&name.text.as_str()),
        };
        let domain = match variable(&parameter.pattern) {
            Some(name) if is_named(name) => {
                format!("({} : {ty})", name.text)
            }
            _ => bracket((ty, is_arrow)),
        };
        self.push(label, domain, &parameter.modes);
        Some(())
    }

    fn written_or_inferred(&mut self, ty: Option<&Type>, modes: &[Name]) -> Option<()> {
        match ty {
            Some(ty) => self.written(ty, modes),
            None => self.inferred(modes),
        }
    }

    fn written(&mut self, ty: &Type, modes: &[Name]) -> Option<()> {
        if !is_whole(ty) {
            return self.inferred(modes);
        }
        let (arrows, result) = arrows(ty);
        for arrow in &arrows {
            let domain = self.reader.quote(arrow.domain.span);
            let domain = match &arrow.binder {
                Some(binder) => format!("({} : {domain})", binder.text),
                None => domain,
            };
            self.push(label_of(&arrow.label), domain, &arrow.domain_modes);
        }
        let modes = arrows.last().map_or(modes, |last| &last.codomain_modes);
        self.found.result = self.result(self.reader.quote(result.span), modes);
        Some(())
    }

    fn inferred(&mut self, modes: &[Name]) -> Option<()> {
        while let Some((label, domain)) = self.next_arrow() {
            self.push(label, bracket(domain), &[]);
        }
        let result = self.shapes.show(self.rest?);
        self.found.result = self.result(result, modes);
        Some(())
    }

    fn result(&self, ty: String, modes: &[Name]) -> String {
        // An abbreviation may hide arrows, whose result is another.
        let is_last = self.found.parameters.len() == self.inferred.parameters.len();
        let inferred = if is_last { &self.inferred.result[..] } else { &[] };
        with_modes(ty, "@", all_modes(modes, inferred))
    }

    /// Steps over an arrow. Gives its label, its domain, and whether that is an arrow itself.
    fn next_arrow(&mut self) -> Option<(Label, (String, bool))> {
        let program = &self.reader.analysis.program;
        let Shape::Arrow(label, domain, rest) = &program[self.rest?] else { return None };
        self.rest = Some(*rest);
        let domain = match (label, &program[*domain]) {
            (Label::Optional(_), Shape::Named(_, payload)) => *payload.first()?,
            _ => *domain,
        };
        let is_arrow = matches!(program[domain], Shape::Arrow(..));
        Some((label.clone(), (self.shapes.show(domain), is_arrow)))
    }

    fn push(&mut self, label: Label, domain: String, modes: &[Name]) {
        let text = match &label {
            Label::None => domain,
            Label::Named(name) => format!("{name}:{domain}"),
            Label::Optional(name) => format!("?{name}:{domain}"),
        };
        let inferred = self.inferred.parameters.get(self.found.parameters.len());
        let text = with_modes(text, "@", all_modes(modes, inferred.map_or(&[], Vec::as_slice)));
        self.found.parameters.push(Parameter { label, text });
    }
}

fn is_promise(attribute: &Attribute) -> bool {
    use AttributeKind::{Auto, Cost, Raises, Terminates};
    matches!(attribute.kind, Auto | Cost(_) | Raises(_) | Terminates)
}

/// Whether a written type says more than the inferred one would.
fn is_whole(ty: &Type) -> bool {
    !matches!(ty.kind, TypeKind::Error | TypeKind::Wildcard)
}

fn bracket((ty, is_arrow): (String, bool)) -> String {
    if is_arrow { format!("({ty})") } else { ty }
}

fn words(modes: &[Name]) -> impl Iterator<Item = &str> {
    modes.iter().map(|mode| mode.text.as_str())
}

fn with_modes<'m>(text: String, sign: &str, modes: impl Iterator<Item = &'m str>) -> String {
    let modes: Vec<&str> = modes.collect();
    if modes.is_empty() { text } else { format!("{text} {sign} {}", modes.join(" ")) }
}
