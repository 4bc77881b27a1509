//! What the thing under the cursor is: its type or declaration, and its doc comment.

use refrain_diagnostics::Span;
use refrain_driver::Analysis;
use refrain_ir::{ConstructorId, Program, ShapeId, VarId};
use refrain_syntax::Token;
use refrain_syntax::ast::{ItemKind, TypeDeclaration};
use refrain_typing::{Meaning, Namespace, Occurrence, show_shape};

use crate::Place;
use crate::declaration::Declaration;
use crate::raises::Inference;
use crate::reader::Reader;
use crate::tree::Node;
use crate::value_type::Binders;

/// A longer declaration is cut.
const MAX_LINES: usize = 30;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hover {
    pub span: Span,
    /// In source syntax.
    pub code: String,
    /// In Markdown.
    pub doc: Option<String>,
}

pub fn hover(analysis: &Analysis, at: Place) -> Option<Hover> {
    let reader = Reader::new(analysis);
    if let Some(name) = reader.name_at(at) {
        return reader.hover_name(name);
    }
    if let Some(label) = reader.label_at(at) {
        let ty = reader.value_type(label.function, None, Binders::WhereNeeded)?;
        let name = reader.text(label.span);
        let parameter = ty.parameters.into_iter().find(|it| it.label_name() == Some(name))?;
        return Some(Hover { span: label.span, code: parameter.text, doc: None });
    }
    let tokens = reader.tokens(at.file);
    let token = tokens.get(tokens.partition_point(|it| it.end <= at.offset))?;
    if token.start > at.offset
        || matches!(token.token, Token::Comment | Token::Lower | Token::Upper)
    {
        return None;
    }
    // A literal, a bracket or a keyword shows the expression that it starts or ends.
    let (span, shape) = analysis.index.expression_at(at.file, at.offset)?;
    let is_edge = span.start == token.start || span.end == token.end;
    is_edge.then(|| Hover { span, code: show_shape(&analysis.program, shape), doc: None })
}

impl Reader<'_> {
    fn hover_name(&self, name: &Occurrence) -> Option<Hover> {
        let text = self.text(name.span);
        let mut notes: Vec<String> =
            name.declaration.and_then(|it| self.doc(it)).into_iter().collect();
        let code = match name.namespace {
            Namespace::Value => {
                let mut ty =
                    self.type_of_name(text, name.declaration, name.shape, Binders::WhereNeeded)?;
                if let Meaning::Value(var) = name.meaning {
                    let is_unsaid = !ty.parameters.is_empty() && ty.modes.is_empty();
                    ty.modes.extend((is_unsaid && self.is_total(var)).then(|| "total".into()));
                    notes.extend(self.instance(var, self.shape(name)));
                    let inferred = Inference::new(self.analysis).may_raise(var);
                    notes.extend(inferred.map(|it| format!("May raise: {it}.")));
                    let modes = self.analysis.modes().inferred(&self.analysis.program, var);
                    let is_bound = modes.is_some_and(|it| it.is_nonportable);
                    notes.extend(
                        is_bound.then(|| "Not portable: it cannot run on another thread.".into()),
                    );
                }
                ty.to_val(text)
            }
            namespace => self.describe(text, namespace, name.declaration, name.meaning)?,
        };
        let doc = (!notes.is_empty()).then(|| notes.join("\n\n"));
        Some(Hover { span: name.span, code, doc })
    }

    /// Whether a top-level value is total with no proof needed.
    fn is_total(&self, var: VarId) -> bool {
        let program = &self.analysis.program;
        program[var].definition.is_some_and(|id| !program[id].broken)
            && (self.analysis.modes().conditions(var))
                .is_some_and(|it| it.operations.is_empty() && it.globals.is_empty())
    }

    /// A note of the shape that a polymorphic value has at one use.
    fn instance(&self, var: VarId, shape: Option<ShapeId>) -> Option<String> {
        let program = &self.analysis.program;
        let here = show_shape(program, shape?);
        let differs = here != show_shape(program, program[var].shape);
        (differs && !program[var].generics.is_empty()).then(|| format!("Here: `{here}`"))
    }

    /// The declaration of a name that is no value.
    pub fn describe(
        &self,
        name: &str,
        namespace: Namespace,
        declaration: Option<Span>,
        meaning: Meaning,
    ) -> Option<String> {
        let program = &self.analysis.program;
        Some(match (declaration.and_then(|it| self.declaration(it)), meaning, namespace) {
            (Some(Declaration::Type(it)), ..) => {
                format!("{}{}", self.type_head(it), self.excerpt(it.name.span, it.span))
            }
            (Some(Declaration::Constructor(it, owner)), ..) => {
                let case = self.quote(Span { start: it.name.span.start, ..it.span });
                let Some(owner) = owner else { return Some(format!("exception {case}")) };
                let cases = Node::TypeDeclaration(owner).children();
                let has = |other: fn(Span, Span) -> bool| {
                    let mut cases =
                        cases.iter().filter(|node| matches!(node, Node::Constructor(_)));
                    cases.any(|node| other(node.span(), it.span))
                };
                let before = if has(|other, own| other < own) { "… | " } else { "" };
                let after = if has(|other, own| other > own) { " | …" } else { "" };
                format!("{}{} = {before}{case}{after}", self.type_head(owner), owner.name.text)
            }
            (Some(Declaration::Field(it)), ..) => self.quote(it.span),
            (Some(Declaration::Module(item)), ..) => match &item.kind {
                ItemKind::Module(_, module) => {
                    let text = self.excerpt(item.span, item.span);
                    let is_long = self.text(module.span).contains('\n');
                    match text.split_once("struct").filter(|_| is_long) {
                        Some((head, _)) => format!("{head}struct … end"),
                        None => text,
                    }
                }
                _ => self.excerpt(item.span, item.span),
            },
            (_, Meaning::Constructor(id), _) => built_in_constructor(program, id),
            (_, Meaning::Field(id, at), _) => {
                let field = program[id].fields.get(at)?;
                let mutable = if field.mutable { "mutable " } else { "" };
                format!("{mutable}{name} : {}", show_shape(program, field.shape))
            }
            (_, Meaning::Type(id), _) if program[id].parameters.len() == 1 => {
                format!("type 'a {name}")
            }
            (.., Namespace::Type) => format!("type {name}"),
            (.., Namespace::Module) => format!("module {name}"),
            (.., Namespace::ModuleType) => format!("module type {name}"),
            _ => return None,
        })
    }

    /// What comes before the name of a type.
    fn type_head(&self, declaration: &TypeDeclaration) -> String {
        let parameters: Vec<_> =
            declaration.parameters.iter().map(|it| self.text(it.span)).collect();
        match parameters[..] {
            [] => "type ".to_owned(),
            [only] => format!("type {only} "),
            _ => format!("type ({}) ", parameters.join(", ")),
        }
    }

    /// The source from `first` to `last` in its own layout, less the indentation of its first line.
    fn excerpt(&self, first: Span, last: Span) -> String {
        let span = Span { end: last.end.max(first.end), ..first };
        let before = &self.file_text(span.file)[..span.start as usize];
        let line = before.rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let lines = self.text(span).lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
        let mut lines: Vec<&str> = lines.take(MAX_LINES + 1).collect();
        if let Some(first_unshown) = lines.get_mut(MAX_LINES) {
            *first_unshown = "  …";
        }
        lines.join("\n")
    }
}

fn built_in_constructor(program: &Program, id: ConstructorId) -> String {
    let constructor = &program[id];
    let fields: Vec<_> =
        constructor.fields.iter().map(|it| show_shape(program, it.shape)).collect();
    let of = if fields.is_empty() { "" } else { " of " };
    let keyword = if constructor.owner == program.builtins.exn { "exception " } else { "" };
    format!("{keyword}{}{of}{}", constructor.name, fields.join(" * "))
}
