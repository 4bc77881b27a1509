//! The module language, which is elaborated away: the IR has only top-level definitions.
//!
//! A signature and the body of a functor are each a [`Template`]: definitions that are checked
//! once and never run. Everything else is done by copying a template under a [`Renaming`].
//!
//! - To match a module with a signature, each `val` becomes `let x : T = M.x`, an ordinary
//!   definition whose obligations are the inclusion.
//! - To seal it, the signature is copied with new abstract types, and each `val` of the copy hides
//!   that checked definition.
//! - To apply a functor, its argument is matched, and its body is copied.

mod application;
mod claims;
mod constraint;
mod copy;
mod deferred;
mod exports;
mod functor;
mod inclusion;
mod inherit;
mod local;
mod matching;
mod nesting;
mod open_types;
mod paths;
mod progress;
mod same;
mod seal;
mod signature;
mod translation;
mod type_of;
mod unit;
mod widening;

use std::mem;
use std::sync::Arc;

use refrain_diagnostics::{Span, deep};
use refrain_ir::DefId;
use refrain_syntax::ast::{self, ModuleExprKind, Name};
use smol_str::{SmolStr, format_smolstr};

pub use application::Applications;
pub use claims::{Claim, Question};
pub use copy::Renaming;
pub use deferred::DeferredApplications;
pub use exports::{Export, Subject};
pub use inherit::Due;
pub use matching::Row;
pub use nesting::Nesting;
use progress::Matching;
pub use translation::Translation;
pub use unit::Units;

use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};
use crate::{MAX_MODULE_SIZE, errors};

/// Definitions that are checked but never run, and the module that they make up.
#[derive(Clone)]
pub struct Template {
    definitions: Vec<DefId>,
    /// A structure or a functor.
    module: Entry,
    /// What qualifies the names of its definitions.
    prefix: SmolStr,
}

/// A functor, or the type of one.
pub struct Functor {
    /// A generative functor has none.
    parameter: Option<Template>,
    body: Template,
    /// Its body is a signature.
    is_declared: bool,
    /// It is in no template, so no copy changes it.
    is_closed: bool,
}

impl Template {
    /// How much work a copy is.
    pub fn size(&self) -> usize {
        self.module.size().max(self.definitions.len())
    }
}

impl Entry {
    /// The names of a structure or a signature, or of what a functor gives in the end.
    pub fn contents(&self) -> Option<&Arc<Table>> {
        let mut entry = self;
        loop {
            entry = match entry {
                Entry::Module(table) => return Some(table),
                Entry::Functor(functor) => &functor.body.module,
                Entry::Signature(signature) => &signature.module,
                _ => return None,
            }
        }
    }
}

impl Functor {
    pub fn size(&self) -> usize {
        self.parameter.as_ref().map_or(0, Template::size) + self.body.size()
    }
}

/// Modules can double with each line, by naming or applying the one before twice.
fn within_limit(module: Entry, span: Span) -> Checked<Entry> {
    if module.size() > MAX_MODULE_SIZE {
        return Err(errors::module_too_large(span).into());
    }
    Ok(module)
}

/// The part of a signature that a module is about to be matched with.
struct Wanted<'m> {
    matching: &'m mut Matching,
    module: &'m Entry,
}

impl Typer<'_> {
    pub fn module(&mut self, module: &ast::ModuleExpr) -> Checked<Entry> {
        self.module_for(module, None)
    }

    /// A structure that is written for a signature takes its contracts and inherits its items.
    fn module_for(&mut self, module: &ast::ModuleExpr, wanted: Option<Wanted>) -> Checked<Entry> {
        let entry = deep(|| match &module.kind {
            ModuleExprKind::Error => Err(Failure::Silent),
            ModuleExprKind::Path(path) => self.lookup(Namespace::Module, path),
            ModuleExprKind::Structure(items) => {
                Ok(Entry::Module(self.structure(items, module.span, wanted)))
            }
            ModuleExprKind::Functor(parameter, body) => self.functor(parameter, body, wanted),
            ModuleExprKind::Apply(functor, argument) => {
                let first_shape = self.program.arenas.shapes.len();
                let applied = self.applied_functor(functor, argument.as_deref(), module.span)?;
                self.check_sizes_from(first_shape, module.span)?;
                Ok(applied)
            }
            ModuleExprKind::Ascribe(inner, signature) => {
                let signature = self.module_type(signature)?;
                let matching = self.matched(inner, &signature)?;
                Ok(self.seal(&signature, Some(&matching)))
            }
        })?;
        within_limit(entry, module.span)
    }

    /// Elaborates a module, and shows that it has a signature.
    fn matched(&mut self, module: &ast::ModuleExpr, signature: &Template) -> Checked<Matching> {
        let mut matching = self.start_matching(signature, module.span);
        let found = self.module_for(
            module,
            Some(Wanted { matching: &mut matching, module: &signature.module }),
        )?;
        self.finish_matching(&found, signature, &mut matching);
        Ok(matching)
    }

    /// The module after `open` or `include`.
    pub fn opened_module(&mut self, module: &ast::ModuleExpr) -> Checked<Arc<Table>> {
        let entry = self.module(module)?;
        self.table_of(entry, module.span)
    }

    pub fn table_of(&self, module: Entry, span: Span) -> Checked<Arc<Table>> {
        match module {
            Entry::Module(table) => Ok(table),
            _ => Err(errors::not_a_structure(span).into()),
        }
    }

    /// `module name = …`
    pub fn module_item(&mut self, name: Option<&Name>, module: &ast::ModuleExpr, item: &ast::Item) {
        self.module_item_for(name, module, item, None);
    }

    fn module_item_for(
        &mut self,
        name: Option<&Name>,
        module: &ast::ModuleExpr,
        item: &ast::Item,
        wanted: Option<Wanted>,
    ) {
        if item.broken {
            self.skim(item.span, |typer| typer.inside(name, |typer| typer.module(module)));
        }
        let entry = self.unless_broken(item, name.as_slice(), |typer| {
            typer.inside(name, |typer| typer.module_for(module, wanted))
        });
        if let Some(name) = name {
            self.declare(Namespace::Module, name, entry.unwrap_or(Entry::Broken));
        }
    }

    /// Runs `step` with the names that it defines qualified by a module's.
    fn inside<T>(&mut self, module: Option<&Name>, step: impl FnOnce(&mut Self) -> T) -> T {
        let prefix = module.map_or(self.scope.prefix.clone(), |name| {
            format_smolstr!("{}{}.", self.scope.prefix, name.text)
        });
        let outer = mem::replace(&mut self.scope.prefix, prefix);
        let result = step(self);
        self.scope.prefix = outer;
        result
    }

    fn template(&mut self, step: impl FnOnce(&mut Self) -> Checked<Entry>) -> Checked<Template> {
        let (module, definitions) = self.collect(step);
        Ok(Template { definitions, module: module?, prefix: self.scope.prefix.clone() })
    }
}
