//! Copies of templates, with other definitions in place of some of their own.

use std::sync::Arc;

use refrain_diagnostics::deep;
use refrain_ir::{
    Constructor, ConstructorId, Decl, DeclId, DeclKind, DefId, Definition, DefinitionKind, Shape,
    ShapeId, VarId,
};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::deferred::StandIn;
use super::{Functor, Template};
use crate::names::Address;
use crate::names::Entry;
use crate::typer::Typer;

/// What stands in a copy for each top-level name of the original. A definition that has a stand-in
/// already is not copied.
#[derive(Clone, Default)]
pub struct Renaming {
    pub vars: FxHashMap<VarId, VarId>,
    pub decls: FxHashMap<DeclId, DeclId>,
    pub constructors: FxHashMap<ConstructorId, ConstructorId>,
    pub functors: FxHashMap<Address, StandIn>,
    /// The prefix of the original's names, and that of the copy's.
    pub prefixes: (SmolStr, SmolStr),
}

impl Renaming {
    pub fn var(&self, var: VarId) -> VarId {
        *self.vars.get(&var).unwrap_or(&var)
    }

    pub fn decl(&self, decl: DeclId) -> DeclId {
        *self.decls.get(&decl).unwrap_or(&decl)
    }

    pub fn constructor(&self, constructor: ConstructorId) -> ConstructorId {
        *self.constructors.get(&constructor).unwrap_or(&constructor)
    }

    pub fn name(&self, name: &SmolStr) -> SmolStr {
        let (old, new) = &self.prefixes;
        let own = name.strip_prefix(old.as_str()).filter(|_| !name.is_empty());
        own.map_or(name.clone(), |own| format_smolstr!("{new}{own}"))
    }
}

impl Typer<'_> {
    /// A renaming that brings a template into the module that is being defined.
    pub(super) fn renaming_for(&self, template: &Template) -> Renaming {
        Renaming {
            prefixes: (template.prefix.clone(), self.scope.prefix.clone()),
            ..Renaming::default()
        }
    }

    /// Makes a copy of a template part of the module that is being defined.
    pub(super) fn adopt(&mut self, template: &Template, renaming: &mut Renaming) -> Entry {
        self.copy_definitions(&template.definitions, renaming);
        self.copy_entry(&template.module, renaming)
    }

    pub(super) fn copy_template(
        &mut self,
        template: &Template,
        renaming: &mut Renaming,
    ) -> Template {
        let (module, definitions) = self.collect(|typer| typer.adopt(template, renaming));
        Template { definitions, module, prefix: renaming.name(&template.prefix) }
    }

    pub(super) fn copy_entry(&mut self, entry: &Entry, renaming: &mut Renaming) -> Entry {
        deep(|| match entry {
            Entry::Var(var) => Entry::Var(renaming.var(*var)),
            Entry::Decl(decl) => Entry::Decl(renaming.decl(*decl)),
            Entry::Constructor(constructor) => {
                Entry::Constructor(renaming.constructor(*constructor))
            }
            Entry::Field(constructor, index) => {
                Entry::Field(renaming.constructor(*constructor), *index)
            }
            Entry::Module(table) => {
                Entry::Module(table.map(|entry| self.copy_entry(entry, renaming)))
            }
            Entry::Functor(functor) if functor.is_closed => entry.clone(),
            // These have definitions of their own, which each copy needs anew.
            Entry::Functor(functor) => Entry::Functor(self.copy_functor(functor, renaming)),
            Entry::Signature(signature) => {
                Entry::Signature(Arc::new(self.copy_template(signature, &mut renaming.clone())))
            }
            other => other.clone(),
        })
    }

    fn copy_functor(&mut self, functor: &Arc<Functor>, renaming: &mut Renaming) -> Arc<Functor> {
        if let Some(given) = renaming.functors.get(&Address::of(functor)) {
            return given.functor.clone();
        }
        let inner = &mut renaming.clone();
        let parameter = functor.parameter.as_ref().map(|it| self.copy_template(it, inner));
        let body = self.copy_template(&functor.body, inner);
        let copy = self.new_functor(parameter, body, functor.is_declared, None);
        if functor.is_declared {
            renaming.functors.insert(Address::of(functor), self.as_stand_in(copy.clone()));
        }
        copy
    }

    pub(super) fn copy_definitions(&mut self, definitions: &[DefId], renaming: &mut Renaming) {
        definitions.iter().for_each(|&definition| _ = self.copy_definition(definition, renaming));
    }

    /// Emits a copy, unless all that the definition binds has a stand-in.
    pub(super) fn copy_definition(&mut self, id: DefId, renaming: &mut Renaming) -> Option<DefId> {
        if let Some(deferred) = self.deferred.get(&id) {
            self.apply_deferred(deferred.clone(), renaming);
            return None;
        }
        let mut copy =
            Definition { names: Vec::new(), original: Some(id), ..self.program[id].clone() };
        let vars = self.defined_vars(id);
        if !vars.is_empty() && vars.iter().all(|var| renaming.vars.contains_key(var)) {
            return None;
        }
        match &mut copy.kind {
            DefinitionKind::Value(binding) => {
                self.copy_bindings(std::slice::from_mut(binding), renaming)
            }
            DefinitionKind::Recursive(bindings) => self.copy_bindings(bindings, renaming),
            DefinitionKind::Exception(constructor)
                if renaming.constructors.contains_key(constructor) =>
            {
                return None;
            }
            DefinitionKind::Exception(constructor) => {
                *constructor = self.copy_constructor(*constructor, renaming)
            }
            DefinitionKind::Types(decls) => {
                decls.retain(|decl| !renaming.decls.contains_key(decl));
                if decls.is_empty() && !copy.broken {
                    return None;
                }
                *decls = self.copy_decls(decls, renaming);
            }
        }
        let copy = self.emit(copy);
        self.copy_lemma_scope(id, copy, renaming);
        for (original, var) in vars.into_iter().zip(self.defined_vars(copy)) {
            self.program[var].name = renaming.name(&self.program[var].name);
            renaming.vars.insert(original, var);
            if let Some(&decl) = self.coerced.get(&original) {
                self.declare_coercion(renaming.decl(decl), var);
            }
        }
        Some(copy)
    }

    fn copy_decls(&mut self, originals: &[DeclId], renaming: &mut Renaming) -> Vec<DeclId> {
        let reserve = |&original: &DeclId| {
            let decl = Decl {
                name: renaming.name(&self.program[original].name),
                ..self.program[original].clone()
            };
            let copy = self.program.arenas.decls.alloc(decl);
            renaming.decls.insert(original, copy);
            copy
        };
        let copies: Vec<DeclId> = originals.iter().map(reserve).collect();
        let pairs = || originals.iter().copied().zip(copies.iter().copied());
        // Every abbreviation has its expansion before any type is copied.
        for (original, copy) in pairs() {
            if let Some(&expansion) = self.expansions.get(&original) {
                let expansion = self.renamed_shape(expansion, renaming);
                self.expansions.insert(copy, expansion);
            }
            if let Some(&behind) = self.program.representations.get(&original) {
                let behind = self.renamed_shape(behind, renaming);
                self.represent(copy, behind, self.program.see_through.contains(&original));
            }
            self.contracts.extend(self.contracts.contains(&original).then_some(copy));
            self.private.extend(self.private.contains(&original).then_some(copy));
            for position in 0..self.program[original].parameters.len() {
                self.unguarded.extend(
                    self.unguarded.contains(&(original, position)).then_some((copy, position)),
                );
            }
        }
        for &copy in &copies {
            let mut kind = self.program[copy].kind.clone();
            match &mut kind {
                DeclKind::Alias(body) => *body = self.renamed_type(*body, &[], &[], renaming),
                DeclKind::Record(constructor) => {
                    *constructor = self.copy_constructor(*constructor, renaming)
                }
                DeclKind::Variant(constructors) => {
                    constructors
                        .iter_mut()
                        .for_each(|id| *id = self.copy_constructor(*id, renaming));
                }
                DeclKind::Iarray
                | DeclKind::Array
                | DeclKind::Exception
                | DeclKind::Abstract
                | DeclKind::Sealed(_) => {}
            }
            self.program[copy].kind = kind;
            self.scoped(|typer| typer.bind_all_members(copy));
        }
        // An abbreviation gains a contract if one that it names has gained one.
        let gains = |typer: &Self, decl: &DeclId| {
            !typer.contracts.contains(decl)
                && matches!(typer.program[*decl].kind, DeclKind::Alias(body) if typer.has_contract(body))
        };
        while let Some(&decl) = copies.iter().find(|decl| gains(self, decl)) {
            self.contracts.insert(decl);
        }
        copies
    }

    pub fn copy_constructor(
        &mut self,
        original: ConstructorId,
        renaming: &mut Renaming,
    ) -> ConstructorId {
        let Constructor { name, owner, behind, mut fields, .. } = self.program[original].clone();
        self.copy_fields(&mut fields, &[], &[], renaming);
        let (name, owner) = (renaming.name(&name), renaming.decl(owner));
        let behind = behind.map(|behind| renaming.constructor(behind));
        let copy = Constructor { name, owner, behind, fields, ..self.program[original].clone() };
        let copy = self.program.arenas.constructors.alloc(copy);
        renaming.constructors.insert(original, copy);
        copy
    }

    /// What holds no renamed type is shared, and so is a weak type variable.
    pub fn renamed_shape(&mut self, shape: ShapeId, renaming: &Renaming) -> ShapeId {
        let shape = self.find(shape);
        let Some(node) = self.head(shape).filter(|_| !renaming.decls.is_empty()).cloned() else {
            return shape;
        };
        let after: Vec<_> =
            node.parts().map(|part| deep(|| self.renamed_shape(part, renaming))).collect();
        match node {
            Shape::Named(decl, _) if renaming.decl(decl) != decl => {
                self.shape_of_decl(renaming.decl(decl), &after)
            }
            _ => self.with_parts(shape, after),
        }
    }

    /// The declarations that a shape names.
    pub fn decls_in(&self, shape: ShapeId) -> Vec<DeclId> {
        let (mut found, mut pending, mut seen) =
            (Vec::new(), vec![shape], rustc_hash::FxHashSet::default());
        while let Some(shape) = pending.pop() {
            if seen.insert(shape) {
                found.extend(self.head_decl(shape));
                pending.extend(self.head(shape).into_iter().flat_map(Shape::parts));
            }
        }
        found
    }
}
