//! Typing one module again, on top of a program that is finished.

use std::sync::Arc;

use refrain_diagnostics::Span;
use refrain_ir::{DeclId, ExprId, Program, ShapeId, TypeVarId, VarId};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::index::Recorder;
use crate::infer::Slots;
use crate::modules::{Applications, DeferredApplications, Nesting, Units};
use crate::names::{Entry, LibraryNeeds, Table};
use crate::typer::Typer;
use crate::types::kinds::Demand;
use crate::types::logical::Parameter;
use crate::{Elaborated, Loader, Settings};

macro_rules! checkpoint {
    ($($field:ident: $ty:ty),*) => {
        /// What typing knew when it had finished a program.
        pub struct Checkpoint {
            $(pub(crate) $field: $ty),*
        }

        impl Typer<'_> {
            pub fn into_parts(self) -> (Elaborated, Checkpoint) {
                let Typer { program, diagnostics: errors, $($field,)* .. } = self;
                (Elaborated { program, errors, ..Elaborated::default() }, Checkpoint { $($field),* })
            }
        }

        impl Checkpoint {
            /// With no `..`, so that a new part of the state cannot be left out.
            pub(crate) fn restore<'a>(&self, program: Program, loader: &'a mut dyn Loader, settings: &'a Settings) -> Typer<'a> {
                let (diagnostics, emitted, scope, attempt) = Default::default();
                Typer {
                    program, diagnostics, loader, settings, emitted, scope, attempt,
                    $($field: self.$field.clone()),*
                }
            }
        }
    };
}

checkpoint! {
    builtin_names: Arc<Table>,
    units: Units,
    applications: Applications,
    deferred: DeferredApplications,
    nesting: Nesting,
    private: FxHashSet<DeclId>,
    coercions: FxHashMap<DeclId, VarId>,
    coerced: FxHashMap<VarId, DeclId>,
    open_types: FxHashMap<DeclId, Vec<TypeVarId>>,
    slots: Slots,
    expansions: FxHashMap<DeclId, ShapeId>,
    contracts: FxHashSet<DeclId>,
    members: FxHashMap<(DeclId, SmolStr), Entry>,
    unguarded: FxHashSet<Parameter>,
    kinds: FxHashMap<TypeVarId, Demand>,
    weak_kinds: FxHashMap<ShapeId, Demand>,
    proposed: FxHashSet<ExprId>,
    has_auto: bool,
    library_needs: LibraryNeeds,
    recorder: Option<Recorder>
}

impl Checkpoint {
    /// Adds `root` to the program that this was taken with, and whatever it uses that is `changed`
    /// or uses such a module. Their old definitions stay as they are, but no name leads to them.
    pub fn resume(
        &self,
        program: &Program,
        changed: &[&str],
        root: &str,
        loader: &mut dyn Loader,
        settings: &Settings,
    ) -> Elaborated {
        let mut typer = self.restore(program.clone(), loader, settings);
        let stale = typer.units.forget(changed);
        // Or each constructor and field would seem to have two types to choose from.
        let is_written_there = |span: Span| span != Span::default() && stale.contains(&span.file);
        typer.members.retain(|&(owner, _), _| !is_written_there(program[owner].span));
        Elaborated { checkpoint: None, ..typer.elaborate_for_editor(&[root]) }
    }
}

impl Typer<'_> {
    pub fn elaborate_for_editor(mut self, roots: &[&str]) -> Elaborated {
        roots.iter().for_each(|&root| _ = self.project_module(&root.into()));
        let index = self.index();
        self.finish();
        let (elaborated, checkpoint) = self.into_parts();
        let checkpoint = Some(checkpoint).filter(|it| !it.units.share_unknowns);
        Elaborated { index, checkpoint, ..elaborated }
    }
}
