//! Functors that take functors. Applying a parameter only declares its result, after an empty
//! definition that marks the place. A copy applies the functor that it was given there instead.

use std::sync::Arc;

use refrain_ir::{ConstructorId, DeclId, DefId, DefinitionKind, VarId};
use rustc_hash::FxHashMap;

use super::{Functor, Renaming, Template};
use crate::names::Address;
use crate::typer::Typer;

/// All that a template defines, in an order that its copies keep.
#[derive(Clone, Default)]
pub struct Items {
    vars: Vec<VarId>,
    decls: Vec<DeclId>,
    constructors: Vec<ConstructorId>,
}

impl Items {
    pub fn renamed(&self, renaming: &Renaming) -> Items {
        Items {
            vars: self.vars.iter().map(|&var| renaming.var(var)).collect(),
            decls: self.decls.iter().map(|&decl| renaming.decl(decl)).collect(),
            constructors: self.constructors.iter().map(|&id| renaming.constructor(id)).collect(),
        }
    }

    pub fn replace_by(self, others: Items, renaming: &mut Renaming) {
        renaming.vars.extend(self.vars.into_iter().zip(others.vars));
        renaming.decls.extend(self.decls.into_iter().zip(others.decls));
        renaming.constructors.extend(self.constructors.into_iter().zip(others.constructors));
    }
}

/// What takes the place of a declared functor.
#[derive(Clone)]
pub struct StandIn {
    /// Its parameter is a copy of the declared one.
    pub functor: Arc<Functor>,
    /// What its body has for the items of the declared result.
    pub results: Items,
}

#[derive(Clone)]
pub struct Deferred {
    functor: Arc<Functor>,
    arguments: Items,
    results: Items,
}

/// By the definition that marks each.
pub type DeferredApplications = FxHashMap<DefId, Deferred>;

impl Typer<'_> {
    pub(super) fn items_of(&self, template: Option<&Template>) -> Items {
        let mut items = Items::default();
        for &id in template.iter().flat_map(|template| &template.definitions) {
            let (decls, constructors) = self.defined_types(id);
            items.vars.extend(self.defined_vars(id));
            items.decls.extend(decls);
            items.constructors.extend(constructors);
        }
        items
    }

    pub(super) fn as_stand_in(&self, functor: Arc<Functor>) -> StandIn {
        StandIn { results: self.items_of(Some(&functor.body)), functor }
    }

    /// Emits a functor's body, given the stand-ins of its parameter.
    pub(super) fn copy_body(&mut self, functor: &Arc<Functor>, renaming: &mut Renaming) {
        let span = Default::default();
        let mark = functor
            .is_declared
            .then(|| self.define(DefinitionKind::Types(Vec::new()), &[], span, false));
        self.copy_definitions(&functor.body.definitions, renaming);
        if let Some(mark) = mark {
            let arguments = self.items_of(functor.parameter.as_ref()).renamed(renaming);
            let results = self.items_of(Some(&functor.body)).renamed(renaming);
            self.deferred.insert(mark, Deferred { functor: functor.clone(), arguments, results });
        }
    }

    /// Copies an application of a declared functor. Its result then has stand-ins.
    pub(super) fn apply_deferred(&mut self, deferred: Deferred, renaming: &mut Renaming) {
        let Deferred { functor, arguments, results } = deferred;
        let given = renaming.functors.get(&Address::of(&functor)).cloned();
        let given = given.unwrap_or_else(|| self.as_stand_in(functor));
        let mut inner = self.renaming_for(&given.functor.body);
        let parameter = self.items_of(given.functor.parameter.as_ref());
        parameter.replace_by(arguments.renamed(renaming), &mut inner);
        self.copy_body(&given.functor, &mut inner);
        results.replace_by(given.results.renamed(&inner), renaming);
    }

    /// Whether a functor's result depends on one that is not known yet.
    pub(super) fn is_deferred(&self, functor: &Functor) -> bool {
        functor.is_declared || self.has_deferred(&functor.body.definitions)
    }

    pub(super) fn has_deferred(&self, definitions: &[DefId]) -> bool {
        definitions.iter().any(|id| self.deferred.contains_key(id))
    }
}
