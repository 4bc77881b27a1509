//! The syntax that declares a name, and the signatures that declare it again.

use std::collections::{BTreeMap, BTreeSet};

use refrain_diagnostics::Span;
use refrain_syntax::ast::{
    ArgumentLabel, Arrow, Binding, ConstructorDeclaration, FieldDeclaration, Item, ItemKind, Name,
    Pattern, PatternKind, Type, TypeDeclaration, TypeKind, ValueDeclaration, ValueParameter,
};

use crate::reader::Reader;
use crate::tree::Node;

#[derive(Clone, Copy)]
pub enum Declaration<'a> {
    Binding(&'a Binding),
    /// A `val` or an `external`.
    Value(&'a ValueDeclaration, &'a Item),
    Parameter(&'a ValueParameter),
    /// Any other variable whose type is written beside it.
    Annotated(&'a Type),
    Type(&'a TypeDeclaration),
    /// It has no type declaration if it is an exception.
    Constructor(&'a ConstructorDeclaration, Option<&'a TypeDeclaration>),
    Field(&'a FieldDeclaration),
    /// A module or a module type.
    Module(&'a Item),
}

impl Declaration<'_> {
    /// The code that a doc comment stands before or after.
    pub fn documented_span(self) -> Option<Span> {
        match self {
            Declaration::Binding(binding) => Some(binding.span),
            Declaration::Value(_, item) | Declaration::Module(item) => Some(item.span),
            Declaration::Type(declaration) => Some(declaration.span),
            Declaration::Constructor(constructor, _) => Some(constructor.span),
            Declaration::Field(field) => Some(field.span),
            Declaration::Parameter(_) | Declaration::Annotated(_) => None,
        }
    }
}

pub fn variable(pattern: &Pattern) -> Option<&Name> {
    match &pattern.kind {
        PatternKind::Variable(name) => Some(name),
        _ => None,
    }
}

pub fn label_name(label: &ArgumentLabel) -> Option<&Name> {
    match label {
        ArgumentLabel::None => None,
        ArgumentLabel::Labelled(name) | ArgumentLabel::Optional(name) => Some(name),
    }
}

/// The arrows of a type from left to right, and what the last one gives.
pub fn arrows(mut ty: &Type) -> (Vec<&Arrow>, &Type) {
    let mut found = Vec::new();
    loop {
        ty = match &ty.kind {
            TypeKind::Forall(_, body) | TypeKind::LocallyAbstract(_, body) => body,
            TypeKind::Arrow(arrow) => {
                found.push(&**arrow);
                &arrow.codomain
            }
            _ => return (found, ty),
        }
    }
}

impl<'a> Reader<'a> {
    /// What declares the name that has this span.
    pub fn declaration(&self, name: Span) -> Option<Declaration<'a>> {
        let is_it = |other: Option<&Name>| other.is_some_and(|other| other.span == name);
        let nodes = self.ancestors(name);
        nodes.iter().enumerate().rev().find_map(|(depth, node)| match *node {
            Node::Binding(it) if is_it(variable(&it.pattern)) => Some(Declaration::Binding(it)),
            Node::Parameter(it, _) if is_it(variable(&it.pattern)) => {
                Some(Declaration::Parameter(it))
            }
            Node::Pattern(Pattern { kind: PatternKind::Annotated(inner, Some(ty), _), .. }) => {
                is_it(variable(inner)).then_some(Declaration::Annotated(ty))
            }
            Node::Type(ty) => match &ty.kind {
                TypeKind::Refined { binder, payload, .. } if binder.span == name => {
                    Some(Declaration::Annotated(payload))
                }
                TypeKind::Arrow(arrow) if is_it(arrow.binder.as_ref()) => {
                    Some(Declaration::Annotated(&arrow.domain))
                }
                _ => None,
            },
            Node::TypeDeclaration(it) if it.name.span == name => Some(Declaration::Type(it)),
            Node::Constructor(it) if it.name.span == name => Some(match nodes[depth - 1] {
                Node::TypeDeclaration(owner) => Declaration::Constructor(it, Some(owner)),
                _ => Declaration::Constructor(it, None),
            }),
            Node::Field(it) if it.name.span == name => Some(Declaration::Field(it)),
            Node::Item(item) => match &item.kind {
                ItemKind::Val(it) | ItemKind::External(it, _) => {
                    (it.name.span == name).then_some(Declaration::Value(it, item))
                }
                ItemKind::Module(Some(it), _)
                | ItemKind::ModuleDeclaration(it, _)
                | ItemKind::ModuleType(it, _) => {
                    (it.span == name).then_some(Declaration::Module(item))
                }
                _ => None,
            },
            _ => None,
        })
    }

    /// Where signatures declare what is defined at a name. The library's signatures are left out
    /// for the project's names, as they say what a functor needs and not what the name is.
    pub fn interfaces(&self, defined: Span) -> Vec<Span> {
        let links = self.analysis.index.links().filter(|link| link.defined == defined);
        self.on_the_same_side(defined, links.map(|link| link.declared))
    }

    /// Where the name that a signature declares is defined.
    pub fn implementations(&self, declared: Span) -> Vec<Span> {
        let links = self.analysis.index.links().filter(|link| link.declared == declared);
        self.on_the_same_side(declared, links.map(|link| link.defined))
    }

    fn on_the_same_side(&self, name: Span, others: impl Iterator<Item = Span>) -> Vec<Span> {
        let side = |span: Span| self.analysis.is_library(span.file);
        let others = others.filter(|&other| other != name && side(other) == side(name));
        others.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The declarations that must share one name, since signatures tie them together. A tie to the
    /// library is given, and is not followed further.
    pub fn family(&self, name: Span) -> BTreeSet<Span> {
        let mut ties: BTreeMap<Span, Vec<Span>> = BTreeMap::new();
        for link in self.analysis.index.links() {
            ties.entry(link.declared).or_default().push(link.defined);
            ties.entry(link.defined).or_default().push(link.declared);
        }
        let side = |span: Span| self.analysis.is_library(span.file);
        let (mut family, mut pending) = (BTreeSet::new(), vec![name]);
        while let Some(member) = pending.pop() {
            if family.insert(member) && side(member) == side(name) {
                pending.extend(ties.get(&member).into_iter().flatten());
            }
        }
        family
    }
}
