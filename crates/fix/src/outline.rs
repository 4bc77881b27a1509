//! Finding the way among the modules of a file as they are written.

use refrain_diagnostics::{FileId, Span};
use refrain_syntax::ast::{Item, ItemKind, ModuleExpr, ModuleExprKind, ModuleType, ModuleTypeKind};

use crate::Context;

/// A file or a `struct`.
pub struct Structure<'a> {
    pub items: &'a [Item],
    /// From `struct` to `end`, unless it is a file.
    pub span: Option<Span>,
    /// The items of the signatures that it is to meet.
    pub declared: Vec<&'a Item>,
}

impl<'a> Context<'a> {
    /// The innermost structure around a span.
    pub(crate) fn structure_at(self, span: Span) -> Structure<'a> {
        let interface = self.interface_of(span.file).map_or(&[][..], |it| self.analysis.items(it));
        let mut found = Structure {
            items: self.analysis.items(span.file),
            span: None,
            declared: self.flattened(interface),
        };
        while let Some(item) = found.items.iter().find(|item| item.span.contains(span))
            && let ItemKind::Module(name, module) = &item.kind
        {
            let own = |item: &&'a Item| match &item.kind {
                ItemKind::ModuleDeclaration(it, ty)
                    if name.as_ref().is_some_and(|name| name.text == it.text) =>
                {
                    Some(ty)
                }
                _ => None,
            };
            let declared =
                found.declared.iter().filter_map(own).flat_map(|ty| self.signature(ty)).collect();
            match self.body(module, declared) {
                Some(inner) if inner.span.is_some_and(|it| it.contains(span)) => found = inner,
                _ => break,
            }
        }
        found
    }

    fn interface_of(self, file: FileId) -> Option<FileId> {
        let path = self.analysis.path(file)?.with_extension("mli");
        let mut files = self.analysis.files.iter();
        files
            .find(|(it, known)| *it != file && known.file_name() == path.file_name())
            .map(|(it, _)| *it)
    }

    fn body(
        self,
        mut module: &'a ModuleExpr,
        mut declared: Vec<&'a Item>,
    ) -> Option<Structure<'a>> {
        loop {
            module = match &module.kind {
                ModuleExprKind::Structure(items) => {
                    return Some(Structure { items, span: Some(module.span), declared });
                }
                ModuleExprKind::Functor(_, body) => body,
                ModuleExprKind::Ascribe(body, ty) => {
                    declared.extend(self.signature(ty));
                    body
                }
                _ => return None,
            };
        }
    }

    /// The items of a module type, or of a functor's result. A name must be one of the same file.
    pub(crate) fn signature(self, ty: &'a ModuleType) -> Vec<&'a Item> {
        refrain_diagnostics::deep(|| match &ty.kind {
            ModuleTypeKind::Signature(items) => self.flattened(items),
            ModuleTypeKind::Functor(_, inner) | ModuleTypeKind::With(inner, _) => {
                self.signature(inner)
            }
            ModuleTypeKind::Path(path) => {
                let definition = |item: &'a Item| match &item.kind {
                    ItemKind::ModuleType(name, ty) if name.text == path.name.text => ty.as_ref(),
                    _ => None,
                };
                let earlier = all_items(self.analysis.items(ty.span.file))
                    .into_iter()
                    .filter(|it| it.span.end <= ty.span.start);
                earlier
                    .filter_map(definition)
                    .max_by_key(|it| it.span)
                    .map_or_else(Vec::new, |it| self.signature(it))
            }
            ModuleTypeKind::Error | ModuleTypeKind::TypeOf(_) => Vec::new(),
        })
    }

    /// With the items of each included signature in its place.
    pub(crate) fn flattened(self, items: &'a [Item]) -> Vec<&'a Item> {
        let opened = |item: &'a Item| match &item.kind {
            ItemKind::IncludeSignature(ty, _) => self.signature(ty),
            _ => vec![item],
        };
        items.iter().flat_map(opened).collect()
    }
}

/// These items, and those of the modules and signatures in them.
pub fn all_items(items: &[Item]) -> Vec<&Item> {
    let mut found = Vec::from_iter(items);
    let mut next = 0;
    while let Some(item) = found.get(next) {
        next += 1;
        let (mut module, mut types) = match &item.kind {
            ItemKind::Module(_, module) => (Some(module), Vec::new()),
            ItemKind::ModuleDeclaration(_, ty)
            | ItemKind::ModuleType(_, Some(ty))
            | ItemKind::IncludeSignature(ty, _) => (None, vec![ty]),
            _ => continue,
        };
        while let Some(outer) = module.take() {
            match &outer.kind {
                ModuleExprKind::Structure(items) => found.extend(items),
                ModuleExprKind::Functor(_, body) => module = Some(body),
                ModuleExprKind::Ascribe(body, ty) => {
                    module = Some(body);
                    types.push(ty);
                }
                _ => {}
            }
        }
        while let Some(ty) = types.pop() {
            match &ty.kind {
                ModuleTypeKind::Signature(items) => found.extend(items),
                ModuleTypeKind::Functor(_, inner) | ModuleTypeKind::With(inner, _) => {
                    types.push(inner)
                }
                _ => {}
            }
        }
    }
    found
}
