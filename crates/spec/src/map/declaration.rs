//! The names that an item of the syntax tree declares, and the text that shows each.

use refrain_diagnostics::{Sources, Span};
use refrain_ide::tree::{self, Node};
use refrain_syntax::ast::{
    self, Binding, ConstraintKind, FunctorParameter, ModuleExprKind, ModuleTypeKind, Name,
    PatternKind, TypeDeclaration,
};

use super::ItemKind;

#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub name: &'a Name,
    pub kind: ItemKind,
    pub span: Span,
    pub form: Form<'a>,
}

#[derive(Clone, Copy)]
pub enum Form<'a> {
    Whole,
    Let(&'a Binding),
    /// A module or a module type, with its definition.
    Module(Option<Node<'a>>),
}

/// What a module shows of itself.
#[derive(Default)]
pub struct Body<'a> {
    /// Empty unless they are written in place.
    pub items: &'a [ast::Item],
    /// The `sig … end` that holds those items.
    pub signature: Option<Span>,
    /// A signature says what it exports, in place or by name.
    pub is_sealed: bool,
    pub is_alias: bool,
    /// The signatures of its parameters.
    pub parameters: Vec<Span>,
}

pub fn declarations(item: &ast::Item) -> Vec<Declaration<'_>> {
    use ast::ItemKind::*;
    let one = |name, kind, form| vec![Declaration { name, kind, span: item.span, form }];
    match &item.kind {
        Let(group) => group.bindings.iter().flat_map(bound_by).collect(),
        Val(value) | External(value, _) => one(&value.name, ItemKind::Value, Form::Whole),
        Type { declarations, .. } => declarations.iter().map(of_type).collect(),
        Exception(ast::ConstructorDeclaration { name, .. }) | ExceptionAlias(name, _) => {
            one(name, ItemKind::Exception, Form::Whole)
        }
        Module(Some(name), body) => {
            one(name, ItemKind::Module, Form::Module(Some(Node::Module(body))))
        }
        ModuleDeclaration(name, body) => {
            one(name, ItemKind::Module, Form::Module(Some(Node::ModuleType(body))))
        }
        ModuleType(name, body) => {
            one(name, ItemKind::ModuleType, Form::Module(body.as_ref().map(Node::ModuleType)))
        }
        Error
        | Expr(_)
        | Module(None, _)
        | TypeSubstitution(_)
        | ModuleSubstitution(..)
        | Open(_)
        | Include(_)
        | IncludeSignature(..)
        | DefaultModalities(_) => Vec::new(),
    }
}

/// Those of a whole file, at any depth.
pub fn all_declarations(items: &[ast::Item]) -> impl Iterator<Item = Declaration<'_>> {
    tree::walk(items).flat_map(|node| match node {
        Node::Item(ast::Item { kind: ast::ItemKind::TypeSubstitution(types), .. }) => {
            types.iter().map(of_type).collect()
        }
        Node::Item(item) => declarations(item),
        Node::ModuleType(signature) if let ModuleTypeKind::With(_, all) = &signature.kind => {
            let types = all.iter().filter_map(|constraint| match &constraint.kind {
                ConstraintKind::Type(it) => Some(of_type(it)),
                ConstraintKind::Module(_) | ConstraintKind::ModuleType(_) => None,
            });
            types.collect()
        }
        _ => Vec::new(),
    })
}

fn of_type(declaration: &TypeDeclaration) -> Declaration<'_> {
    let TypeDeclaration { name, span, .. } = declaration;
    Declaration { name, kind: ItemKind::Type, span: *span, form: Form::Whole }
}

fn bound_by(binding: &Binding) -> Vec<Declaration<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![Node::Pattern(&binding.pattern)]);
    while let Some(node) = pending.pop() {
        let Node::Pattern(pattern) = node else { continue };
        if let PatternKind::Variable(name) | PatternKind::Alias(_, name) = &pattern.kind {
            let (kind, form) = (ItemKind::Value, Form::Let(binding));
            found.push(Declaration { name, kind, span: binding.span, form });
        }
        pending.extend(node.children().into_iter().rev());
    }
    found
}

impl<'a> Body<'a> {
    pub fn of(module: Option<Node<'a>>) -> Body<'a> {
        let (mut body, mut next) = (Body::default(), module);
        body.is_alias =
            matches!(module, Some(Node::Module(it)) if matches!(it.kind, ModuleExprKind::Path(_)));
        while let Some(node) = next {
            next = body.enter(node);
        }
        body
    }

    /// Gives the part that decides what the whole exports.
    fn enter(&mut self, node: Node<'a>) -> Option<Node<'a>> {
        let mut take = |parameter: &FunctorParameter| {
            if let FunctorParameter::Module(_, signature) = parameter {
                self.parameters.push(signature.span);
            }
        };
        match node {
            Node::Module(module) => match &module.kind {
                ModuleExprKind::Functor(parameter, body) => {
                    take(parameter);
                    return Some(Node::Module(body));
                }
                ModuleExprKind::Ascribe(_, signature) => return Some(Node::ModuleType(signature)),
                ModuleExprKind::Structure(items) => self.items = items,
                ModuleExprKind::Error | ModuleExprKind::Path(_) | ModuleExprKind::Apply(..) => {}
            },
            Node::ModuleType(signature) => {
                self.is_sealed = true;
                match &signature.kind {
                    ModuleTypeKind::Functor(parameter, result) => {
                        take(parameter);
                        return Some(Node::ModuleType(result));
                    }
                    ModuleTypeKind::With(base, _) => return Some(Node::ModuleType(base)),
                    ModuleTypeKind::Signature(items) => {
                        (self.items, self.signature) = (items, Some(signature.span))
                    }
                    ModuleTypeKind::Error | ModuleTypeKind::Path(_) | ModuleTypeKind::TypeOf(_) => {
                    }
                }
            }
            _ => {}
        }
        None
    }
}

impl Declaration<'_> {
    /// As it is written, less the insides of a module.
    pub fn text(&self, sources: &Sources) -> String {
        match self.form {
            Form::Whole | Form::Let(_) => excerpt(sources, self.span, &[]),
            Form::Module(module) => heading(sources, self.span, module),
        }
    }
}

/// The text of an item that holds a module, with no code and without the items that follow it.
pub fn heading(sources: &Sources, item: Span, module: Option<Node>) -> String {
    let listed = Body::of(module).signature;
    let (mut gaps, mut pending) = (Vec::new(), Vec::from_iter(module));
    while let Some(node) = pending.pop() {
        match node {
            Node::Module(it) if matches!(it.kind, ModuleExprKind::Structure(_)) => {
                let is_bracketed = sources.text(it.span).starts_with('(');
                gaps.push((it.span, if is_bracketed { "(struct … end)" } else { "struct … end" }));
            }
            Node::ModuleType(it) if listed == Some(it.span) => gaps.push((it.span, "sig … end")),
            _ => pending.extend(node.children()),
        }
    }
    gaps.sort();
    excerpt(sources, item, &gaps)
}

/// The text of a span, moved to the margin, with other words in each of the `gaps`.
pub fn excerpt(sources: &Sources, span: Span, gaps: &[(Span, &str)]) -> String {
    let (mut text, mut start) = (String::new(), span.start);
    for (gap, words) in gaps {
        text.extend([sources.text(Span { start, end: gap.start.max(start), ..span }), words]);
        start = gap.end.clamp(start, span.end);
    }
    text += sources.text(Span { start, ..span });

    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let mut lines = text.lines();
    let first = lines.next().unwrap_or_default();
    if lines.clone().next().is_none() {
        return first.to_owned();
    }
    let before = sources.text(Span { start: 0, end: span.start, ..span });
    let margin = indent_of(before.rsplit('\n').next().unwrap_or_default());
    let rest = lines.flat_map(|line| ["\n", &line[margin.min(indent_of(line))..]]);
    std::iter::once(first).chain(rest).collect()
}
