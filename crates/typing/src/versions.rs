//! Several versions of a project in one program, where they share the library and nothing else.

use std::mem::take;
use std::sync::Arc;

use refrain_diagnostics::Diagnostic;
use refrain_ir::{DeclId, DefId, Program, TypeId, TypeVarId, VarId};
use refrain_syntax::ast;
use rustc_hash::FxHashMap;

use crate::modules::{Claim, Export, Subject, Translation};
use crate::names::{Entry, LibraryNeeds, Table};
use crate::typer::Typer;
use crate::{Checkpoint, Loader, Settings, Unit};

#[derive(Default)]
pub struct Versions {
    pub program: Program,
    checkpoint: Option<Checkpoint>,
    /// The files of each version.
    modules: Vec<Vec<Arc<Table>>>,
    /// The type as it was written, of each value that inference has given a contract.
    written: FxHashMap<VarId, TypeId>,
}

impl Versions {
    /// Adds these modules and all that they name, and gives what they export.
    pub fn add(
        &mut self,
        roots: &[&str],
        loader: &mut dyn Loader,
        settings: &Settings,
    ) -> (Vec<Export>, Vec<Diagnostic>) {
        let mut typer = self.resume(loader, settings);
        typer.units.forget_project();
        typer.library_needs = LibraryNeeds::default();
        roots.iter().for_each(|&root| _ = typer.project_module(&root.into()));
        typer.finish();

        let (mut exports, mut tables) = (Vec::new(), Vec::new());
        for (name, module) in typer.units.project_modules() {
            exports.extend(typer.exports(&name, &module));
            if let Entry::Module(table) = module {
                tables.push(table);
            }
        }
        self.modules.push(tables);
        for export in &exports {
            if let Subject::Value(var) = export.subject {
                self.written.extend(typer.without_proposal(var).map(|ty| (var, ty)));
            }
        }
        (exports, self.pause(typer))
    }

    /// Adds a definition for each claim, which the verifier proves only if the claim holds. There
    /// is none if the plain types do not fit. Each pair is one thing, in versions 0 and 1.
    pub fn state(&mut self, pairs: &[[Subject; 2]], claims: &[Claim]) -> Vec<Option<DefId>> {
        let (loader, settings) = (&mut NoFiles, &Settings::default());
        let mut typer = self.resume(loader, settings);
        let mut stated = vec![None; claims.len()];
        for (version, modules) in self.modules.iter().enumerate() {
            typer.scope.lemmas = Default::default();
            modules.iter().for_each(|module| typer.scope.lemmas.name_file(module));
            let pairs = pairs.iter().map(|pair| (pair[1 - version], pair[version]));
            let mut translation = Translation::new(&typer.program, pairs, &self.written);
            for (claim, definition) in claims.iter().zip(&mut stated) {
                if claim.version == version {
                    *definition = typer.state(claim, &mut translation);
                }
            }
        }
        self.pause(typer);
        stated
    }

    /// The type of a top-level value, with the refinements that its author wrote.
    pub fn contract(&self, var: VarId) -> TypeId {
        contract(&self.program, &self.written, var)
    }

    pub fn is_private(&self, decl: DeclId) -> bool {
        self.checkpoint.as_ref().is_some_and(|it| it.private.contains(&decl))
    }

    /// What the kind of a type variable rules out, as a set of bits.
    pub fn kind(&self, variable: TypeVarId) -> u8 {
        self.checkpoint.as_ref().and_then(|it| it.kinds.get(&variable)).map_or(0, |kind| kind.0)
    }

    fn resume<'a>(&mut self, loader: &'a mut dyn Loader, settings: &'a Settings) -> Typer<'a> {
        match &self.checkpoint {
            Some(checkpoint) => checkpoint.restore(take(&mut self.program), loader, settings),
            None => Typer::new(loader, settings),
        }
    }

    fn pause(&mut self, mut typer: Typer) -> Vec<Diagnostic> {
        typer.finish();
        let (elaborated, checkpoint) = typer.into_parts();
        (self.program, self.checkpoint) = (elaborated.program, Some(checkpoint));
        elaborated.errors
    }
}

pub fn contract(program: &Program, written: &FxHashMap<VarId, TypeId>, var: VarId) -> TypeId {
    written.get(&var).copied().or(program[var].declared).expect("a top-level value has a type")
}

/// A claim names only what is already read.
struct NoFiles;

impl Loader for NoFiles {
    fn library(&mut self, _: &str) -> Option<Arc<[ast::Item]>> {
        None
    }

    fn unit(&mut self, _: &str) -> Option<Unit> {
        None
    }

    fn names(&self) -> Vec<&str> {
        Vec::new()
    }
}
