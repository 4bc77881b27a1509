//! The labels of a function, which the index leaves out: where they are declared, and where passed.

use std::collections::BTreeSet;

use refrain_diagnostics::{FileId, Span};
use refrain_syntax::ast::{ArgumentLabel, Expr, ExprKind, ItemKind, Name, Type};
use refrain_typing::Namespace;

use crate::Place;
use crate::declaration::{arrows, label_name, variable};
use crate::reader::Reader;
use crate::references::Reference;
use crate::tree::{self, Node, value_parameters};

/// One place where a label is written.
#[derive(Clone, Copy)]
pub struct LabelUse {
    /// Its letters, without `~`, `?` or `:`.
    pub span: Span,
    /// The name of the function that takes it, where that is declared.
    pub function: Span,
    pub is_declaration: bool,
}

impl Reader<'_> {
    pub fn label_at(&self, at: Place) -> Option<LabelUse> {
        let nodes = self.ancestors(at.span()).into_iter();
        nodes.flat_map(|node| self.labels_of(node)).find(|label| label.span.contains(at.span()))
    }

    pub fn labels_in(&self, file: FileId) -> impl Iterator<Item = LabelUse> {
        tree::walk(self.analysis.items(file)).flat_map(|node| self.labels_of(node))
    }

    /// Every place in the project where the same label of the same function is written.
    pub fn label_references(&self, label: LabelUse, family: &BTreeSet<Span>) -> Vec<Reference> {
        let name = self.text(label.span);
        let files = self.analysis.files.iter().map(|&(file, _)| file);
        let labels = files.filter(|&file| self.file_text(file).contains(name));
        let labels = labels.flat_map(|file| self.labels_in(file));
        let same = labels.filter(|it| family.contains(&it.function) && self.text(it.span) == name);
        let same = same.map(|it| Reference { span: it.span, is_declaration: it.is_declaration });
        same.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The labels that a node declares for one function, or passes to one.
    fn labels_of(&self, node: Node) -> Vec<LabelUse> {
        let mut labels: Vec<&ArgumentLabel> = Vec::new();
        let function: Option<&Name> = match node {
            Node::Expr(Expr { kind: ExprKind::Apply(callee, arguments), .. }) => {
                labels.extend(arguments.iter().map(|argument| &argument.label));
                let ExprKind::Variable(path) = &callee.kind else { return Vec::new() };
                Some(&path.name)
            }
            Node::Binding(binding) => {
                let functions = std::iter::successors(Some(&binding.function), |it| {
                    if let ExprKind::Fun(inner) = &it.body.kind { Some(&**inner) } else { None }
                });
                for function in functions {
                    labels.extend(value_parameters(function).map(|(it, _)| &it.label));
                    labels.extend(function.result.iter().flat_map(labels_of_type));
                }
                variable(&binding.pattern)
            }
            Node::Parameter(parameter, _) => {
                labels.extend(parameter.annotation.iter().flat_map(labels_of_type));
                variable(&parameter.pattern)
            }
            Node::Item(item) => match &item.kind {
                ItemKind::Val(value) | ItemKind::External(value, _) => {
                    labels.extend(labels_of_type(&value.annotation));
                    Some(&value.name)
                }
                _ => None,
            },
            _ => None,
        };
        let labels = labels.into_iter().filter_map(label_name);
        let uses = labels.filter_map(|label| {
            let function = self.name_with_span(function?.span, Namespace::Value)?.declaration?;
            let start = label.span.start + u32::from(self.text(label.span).starts_with(['~', '?']));
            let span = Span { start, end: start + label.text.len() as u32, ..label.span };
            Some(LabelUse { span, function, is_declaration: !matches!(node, Node::Expr(_)) })
        });
        uses.collect()
    }
}

fn labels_of_type(ty: &Type) -> impl Iterator<Item = &ArgumentLabel> {
    arrows(ty).0.into_iter().map(|arrow| &arrow.label)
}
