//! `module type of`: a module's own types again, and a `val` for each of its values.

use std::collections::BTreeSet;
use std::sync::Arc;

use refrain_diagnostics::deep;
use refrain_ir::{DeclKind, DefId, DefinitionKind, Hidden, Modes, Node, Promise, Type, VarId};
use refrain_syntax::ast::{self, ModuleExprKind};

use super::{Functor, Renaming};
use crate::names::Entry;
use crate::typer::{Checked, Failure, Typer};

impl Typer<'_> {
    pub(super) fn type_of_module(&mut self, module: &ast::ModuleExpr) -> Checked<Entry> {
        let (found, made) = self.collect(|typer| typer.module(module));
        let (found, mut own) = (found?, BTreeSet::from_iter(made));
        if let ModuleExprKind::Path(_) = module.kind {
            self.find_definitions(&found, &mut own);
        }
        let first = self.program.arenas.definitions.len();
        let declared = self.declare_module(&found, own, &mut Renaming::default());
        let made: Vec<_> = self.program.definitions().skip(first).map(|(id, _)| id).collect();
        made.into_iter().for_each(|id| self.prove_anew(id));
        declared
    }

    /// The original's proof knew the module's definitions and lemmas, and a copy has only `val`s.
    fn prove_anew(&mut self, id: DefId) {
        let definition = &mut self.program[id];
        if definition.broken || definition.original.take().is_none() {
            return;
        }
        definition.library = self.scope.in_library;
        if let DefinitionKind::Exception(constructor) = definition.kind {
            self.program[constructor].is_promised = true;
        }
        self.limit_lemmas(id, |typer, lemma| typer.is_of_another_file(lemma));
    }

    /// The `own` definitions may never run, so the signature must mention none of them. Types from
    /// elsewhere stay as they are.
    fn declare_module(
        &mut self,
        module: &Entry,
        mut own: BTreeSet<DefId>,
        renaming: &mut Renaming,
    ) -> Checked<Entry> {
        let (program, mut visible) = (&self.program, BTreeSet::new());
        self.find_definitions(module, &mut visible);
        own.extend(visible.into_iter().filter(|&id| !program[id].bindings().is_empty()));
        let nodes = own.iter().flat_map(|&id| program.descendants(Node::Definition(id)));
        let refinements = nodes.filter(
            |node| matches!(node, Node::Type(ty) if matches!(program[*ty], Type::Refined(_))),
        );
        let claims = own.iter().flat_map(|&id| program[id].bindings()).flat_map(|it| &it.raises);
        let costs = own.iter().flat_map(|&id| program[id].bindings()).flat_map(|it| &it.cost);
        let conditions = claims.flat_map(|raises| raises.conditions());
        let conditions = conditions.chain(costs.map(|cost| cost.bound)).map(Node::Expr);
        let mentioned: BTreeSet<VarId> =
            refinements.chain(conditions).flat_map(|node| program.mentions(node).vars).collect();
        own.retain(|id| !self.deferred.contains_key(id));
        for definition in own {
            match self.program[definition].kind {
                DefinitionKind::Types(_) | DefinitionKind::Exception(_) => {
                    self.declare_types_like(definition, renaming)
                }
                DefinitionKind::Value(_) | DefinitionKind::Recursive(_) => {
                    for var in self.defined_vars(definition) {
                        self.declare_like(var, mentioned.contains(&var), renaming)?;
                    }
                }
            }
        }
        self.declared_entry(module, renaming)
    }

    fn find_definitions(&self, entry: &Entry, found: &mut BTreeSet<DefId>) {
        match entry {
            Entry::Module(table) => {
                table.visible().for_each(|row| deep(|| self.find_definitions(row.2, found)))
            }
            _ => found.extend(self.definition_of(entry)),
        }
    }

    fn declared_entry(&mut self, entry: &Entry, renaming: &mut Renaming) -> Checked<Entry> {
        deep(|| match entry {
            Entry::Module(table) => Ok(Entry::Module(
                table.map(|entry| self.declared_entry(entry, renaming).unwrap_or(Entry::Broken)),
            )),
            Entry::Functor(functor) => self.declare_functor(functor, &mut renaming.clone()),
            _ => Ok(self.copy_entry(entry, renaming)),
        })
    }

    fn declare_functor(
        &mut self,
        functor: &Arc<Functor>,
        renaming: &mut Renaming,
    ) -> Checked<Entry> {
        let parameter = functor.parameter.as_ref().map(|it| self.copy_template(it, renaming));
        let own = functor.body.definitions.iter().copied().collect();
        let mut body =
            self.template(|typer| typer.declare_module(&functor.body.module, own, renaming))?;
        body.prefix = functor.body.prefix.clone();
        Ok(Entry::Functor(self.new_functor(parameter, body, true, None)))
    }

    /// In a structure `type t` has no values, but in a signature it may be any type.
    fn declare_types_like(&mut self, original: DefId, renaming: &mut Renaming) {
        let Some(copy) = self.copy_definition(original, renaming) else { return };
        for decl in self.defined_types(copy).0 {
            self.program.representations.remove(&decl);
            self.program.see_through.remove(&decl);
            if let DeclKind::Abstract = self.program[decl].kind {
                self.program[decl].kind = DeclKind::Sealed(Promise::default());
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
            self.hidden_binding(var, Modes { total, ..Modes::default() }, Hidden::Declared, span);
        binding.terminates = self.program.top_level_binding(original).is_some_and(|b| b.terminates);
        if let Some(claim) = self.claim_of(original, renaming) {
            self.put_claim(&claim, None, &mut binding);
        }
        if let Some(claim) = self.cost_of(original, renaming) {
            self.put_cost(&claim, None, &mut binding);
        }
        self.define(DefinitionKind::Value(binding), &[], span, false);
        renaming.vars.insert(original, var);
        Ok(())
    }
}
