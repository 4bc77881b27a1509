//! Signatures that are made from others by `with type` and `with module`.

use refrain_diagnostics::deep;
use refrain_ir::{DeclId, DefinitionKind};
use refrain_syntax::ast::{self, ConstraintKind};
use smol_str::SmolStr;

use super::Template;
use crate::errors;
use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Typer};

impl Typer<'_> {
    /// Emits a copy of a signature in which the constraint holds.
    pub(super) fn constrained(
        &mut self,
        signature: &Template,
        constraint: &ast::Constraint,
    ) -> Checked<Entry> {
        let (path, span) = (&constraint.path, constraint.span);
        let mut holder = signature.module.clone();
        for step in &path.modules {
            let table = self.table_of(holder, step.name.span)?;
            holder = self.lookup_in(Some(&table), Namespace::Module, &step.name)?;
        }
        let table = self.table_of(holder, span)?;
        let (mut equations, mut matching) = (Vec::new(), self.start_matching(signature, span));
        let namespace = match &constraint.kind {
            ConstraintKind::Type(declaration) => {
                let declared = self.lookup_in(Some(&table), Namespace::Type, &path.name)?;
                let decls = self.scoped(|typer| {
                    typer.type_group(std::slice::from_ref(declaration), false, span)
                })?;
                self.define(DefinitionKind::Types(decls.clone()), &[], span, false);
                equations.extend(declared.decl().zip(decls.first().copied()));
                Namespace::Type
            }
            ConstraintKind::Module(other) => {
                let declared = self.lookup_in(Some(&table), Namespace::Module, &path.name)?;
                let given = self.lookup(Namespace::Module, other)?;
                // What mentions the values of a module that is removed gets those of the other.
                if constraint.destructive && self.is_ready(&declared, &mut matching) {
                    self.conform(&given, &declared, &mut matching);
                } else {
                    same_named_types(&declared, &given, &mut equations);
                }
                Namespace::Module
            }
            ConstraintKind::ModuleType(_) => {
                return Err(errors::refused(span, "constraints on module types").into());
            }
        };

        let mut renaming = matching.renaming;
        let is_own = |typer: &Self, decl: DeclId| {
            typer.program[decl].definition.is_some_and(|id| signature.definitions.contains(&id))
        };
        equations.retain(|&(declared, _)| is_own(self, declared));
        for &(declared, given) in &equations {
            self.equate(declared, given, &mut renaming);
        }
        let module = self.adopt(signature, &mut renaming);
        for (declared, given) in equations {
            self.check_declaration(declared, given, &mut renaming, span)?;
        }
        let steps: Vec<_> = path.modules.iter().map(|step| &step.name.text).collect();
        Ok(if constraint.destructive {
            without(&module, &steps, namespace, &path.name.text)
        } else {
            module
        })
    }
}

/// Pairs the types of two modules by their paths.
fn same_named_types(declared: &Entry, given: &Entry, found: &mut Vec<(DeclId, DeclId)>) {
    match (declared, given) {
        (Entry::Decl(declared), Entry::Decl(given)) => found.push((*declared, *given)),
        (Entry::Module(declared), Entry::Module(given)) => {
            for (namespace, name, entry) in declared.visible() {
                given
                    .get(namespace, name)
                    .inspect(|given| deep(|| same_named_types(entry, given, found)));
            }
        }
        _ => {}
    }
}

fn without(module: &Entry, steps: &[&SmolStr], namespace: Namespace, name: &SmolStr) -> Entry {
    let Entry::Module(table) = module else { return module.clone() };
    let kept = table.names().filter_map(|named| {
        let key = (named.key.0, &named.key.1);
        match steps {
            [] if key == (namespace, name) => None,
            [step, rest @ ..] if key == (Namespace::Module, *step) => {
                Some(named.meaning(without(&named.entry, rest, namespace, name)))
            }
            _ => Some(named.clone()),
        }
    });
    Entry::Module(kept.collect::<Table>().into())
}
