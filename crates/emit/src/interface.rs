//! An interface for a module that has none, so that its contracts read in one place.

use refrain_diagnostics::{FileId, Span, deep};
use refrain_syntax::ast::{self, Item, ItemKind, ModuleExpr, ModuleExprKind};
use rustc_hash::FxHashMap;

use crate::code::{Doc, docs, enclosed, hang, spelled};
use crate::items::Context;
use crate::pattern::variables;
use crate::printer::Printer;
use crate::reach::Role;

impl<'a> Printer<'a> {
    /// There is none if OCaml has no way to write some item's type.
    pub fn derived_interface(&mut self, file: FileId) -> Option<Vec<Doc>> {
        if self.options.executable || self.in_library() || self.files.has_interface(file) {
            return None;
        }
        let errors = self.errors.len();
        let items = self.signature_of(self.analysis.items(file));
        let is_whole = self.errors.split_off(errors).is_empty();
        items.filter(|_| is_whole)
    }

    fn signature_of(&mut self, items: &'a [Item]) -> Option<Vec<Doc>> {
        let last: FxHashMap<&str, Span> =
            items.iter().flat_map(values_of).map(|name| (name.text.as_str(), name.span)).collect();
        let is_last = |name: &ast::Name| last[name.text.as_str()] == name.span;
        let mut printed = Vec::new();
        for item in items {
            printed.extend(self.floating_comments(item));
            match &item.kind {
                ItemKind::Let(group) => {
                    for binding in &group.bindings {
                        for name in variables(&binding.pattern).into_iter().filter(|it| is_last(it))
                        {
                            let declare = |printer: &mut Self| printer.derived_value(binding, name);
                            if let Some(declared) =
                                self.if_live(binding.span, Role::Private, declare)
                            {
                                printed.push(declared?);
                            }
                        }
                    }
                }
                ItemKind::Module(Some(name), module) => {
                    let declare = |printer: &mut Self| {
                        let code = docs![
                            "module ",
                            printer.declared(name),
                            printer.type_of_module(module)?
                        ];
                        Some(printer.commented(item.span, &[], code))
                    };
                    if let Some(declared) = self.if_live(item.span, Role::Private, declare) {
                        printed.push(declared?);
                    }
                }
                ItemKind::ExceptionAlias(..) | ItemKind::Include(_) => return None,
                ItemKind::Open(module) if !matches!(module.kind, ModuleExprKind::Path(_)) => {
                    return None;
                }
                ItemKind::External(declared, _) if !is_last(&declared.name) => {}
                ItemKind::Expr(_) | ItemKind::Module(None, _) => {}
                _ => printed.extend(self.item(item, Context::Interface)),
            }
        }
        Some(printed)
    }

    fn derived_value(&mut self, binding: &'a ast::Binding, name: &ast::Name) -> Option<Doc> {
        let (program, elaborated) =
            (self.program, *self.facts.bindings.get(&binding.pattern.span)?);
        let var = program
            .bound_vars(elaborated.pattern)
            .into_iter()
            .find(|&it| program[it].span == name.span)?;
        if self.may_hide_ghosts(var) {
            return None;
        }
        let (_, contract) = self.header_and_contract(binding);
        let code =
            hang(docs!["val ", spelled(&name.text), " :"], self.type_of(var, binding.span).doc);
        Some(self.commented(binding.span, &contract, code))
    }

    /// What follows the name of a module in a signature.
    fn type_of_module(&mut self, module: &'a ModuleExpr) -> Option<Doc> {
        Some(match &module.kind {
            ModuleExprKind::Path(_) => docs![" = ", self.module(module)],
            ModuleExprKind::Functor(_, body) if matches!(body.kind, ModuleExprKind::Path(_)) => {
                return None;
            }
            ModuleExprKind::Functor(parameter, body) => {
                docs![" ", self.functor_parameter(parameter), deep(|| self.type_of_module(body))?]
            }
            ModuleExprKind::Structure(items) => {
                docs![" : ", enclosed("sig", deep(|| self.signature_of(items))?)]
            }
            ModuleExprKind::Ascribe(_, ty) => docs![" : ", self.module_type(ty)],
            ModuleExprKind::Apply(..) if is_made_of_paths(module) => {
                docs![" : module type of ", self.module(module)]
            }
            ModuleExprKind::Apply(..) | ModuleExprKind::Error => return None,
        })
    }
}

fn values_of(item: &Item) -> Vec<&ast::Name> {
    match &item.kind {
        ItemKind::Let(group) => {
            group.bindings.iter().flat_map(|it| variables(&it.pattern)).collect()
        }
        ItemKind::External(declared, _) => vec![&declared.name],
        _ => Vec::new(),
    }
}

fn is_made_of_paths(module: &ModuleExpr) -> bool {
    match &module.kind {
        ModuleExprKind::Apply(functor, Some(argument)) => {
            deep(|| is_made_of_paths(functor) && is_made_of_paths(argument))
        }
        other => matches!(other, ModuleExprKind::Path(_)),
    }
}
