//! Signatures that are made from others: `with type`, `with module` and `module type of`.

use std::collections::BTreeSet;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{DeclId, DefId, DefinitionKind, Hidden, Modes, Node, Type, VarId};
use refrain_syntax::ast::{self, ConstraintKind};
use smol_str::SmolStr;

use super::{Renaming, Template};
use crate::errors;
use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};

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
        let mut equations = Vec::new();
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
                same_named_types(
                    &declared,
                    &self.lookup(Namespace::Module, other)?,
                    &mut equations,
                );
                Namespace::Module
            }
            ConstraintKind::ModuleType(_) => {
                return Err(errors::refused(span, "constraints on module types").into());
            }
        };

        let mut renaming = self.renaming_for(signature);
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

    /// Emits a signature that a module has: its own types again, and a `val` for each value.
    pub(super) fn type_of_module(&mut self, module: &Entry, span: Span) -> Checked<Entry> {
        let table = self.table_of(module.clone(), span)?;
        let mut definitions = BTreeSet::new();
        self.find_definitions(&table, &mut definitions);
        let program = &self.program;
        let nodes = definitions.iter().flat_map(|&id| program.descendants(Node::Definition(id)));
        let refinements = nodes.filter(
            |node| matches!(node, Node::Type(ty) if matches!(program[*ty], Type::Refined(_))),
        );
        let mentioned: BTreeSet<VarId> =
            refinements.flat_map(|node| program.mentions(node).vars).collect();
        let mut renaming = Renaming::default();
        for definition in definitions {
            match self.program[definition].kind {
                DefinitionKind::Types(_) | DefinitionKind::Exception(_) => {
                    _ = self.copy_definition(definition, &mut renaming)
                }
                DefinitionKind::Value(_) | DefinitionKind::Recursive(_) => {
                    for var in self.defined_vars(definition) {
                        self.declare_like(var, mentioned.contains(&var), &mut renaming)?;
                    }
                }
            }
        }
        Ok(self.copy_entry(module, &mut renaming))
    }

    fn find_definitions(&self, table: &Table, found: &mut BTreeSet<DefId>) {
        for (_, _, entry) in table.visible() {
            match entry {
                Entry::Module(inner) => deep(|| self.find_definitions(inner, found)),
                _ => found.extend(self.definition_of(entry)),
            }
        }
    }

    /// What a predicate mentions is total, even if that was only inferred.
    fn declare_like(
        &mut self,
        original: VarId,
        is_mentioned: bool,
        renaming: &mut Renaming,
    ) -> Checked<()> {
        let mut var = self.program[original].clone();
        if var.definition.is_some_and(|id| self.program[id].broken) {
            return Err(Failure::Silent);
        }
        let total = is_mentioned
            || self.program.top_level_binding(original).is_some_and(|binding| binding.modes.total);
        var.shape = self.renamed_shape(var.shape, renaming);
        var.declared = var.declared.map(|ty| self.renamed_type(ty, &[], &[], renaming));
        let (span, var) = (var.span, self.program.arenas.vars.alloc(var));
        let mut binding =
            self.hidden_binding(var, Modes { total, ghost: false }, Hidden::Declared, span);
        binding.terminates = self.program.top_level_binding(original).is_some_and(|b| b.terminates);
        self.define(DefinitionKind::Value(binding), &[], span, false);
        renaming.vars.insert(original, var);
        Ok(())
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
    let mut kept = Table::default();
    for (row_namespace, row_name, entry) in table.visible() {
        match steps {
            [] if (row_namespace, row_name) == (namespace, name) => {}
            [step, rest @ ..] if (row_namespace, row_name) == (Namespace::Module, *step) => {
                kept.add(row_namespace, row_name, without(entry, rest, namespace, name));
            }
            _ => kept.add(row_namespace, row_name, entry.clone()),
        }
    }
    Entry::Module(kept.into())
}
