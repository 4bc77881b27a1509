//! Two versions of a project in one program, so that a proof can speak of both.

use std::mem::take;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use refrain_diagnostics::{Diagnostic, FileId, Sources};
use refrain_ir::DefId;
use refrain_modes::Modes;
use refrain_typing::{Claim, Elaborated, Export, Subject};
use refrain_verify::Verifier;

use crate::analysis::Settings;
use crate::cache::Proofs;
use crate::loader::Loader;
use crate::project::module_name;
use crate::{Analysis, Options, Project, Report};

pub struct Versions {
    pub typed: refrain_typing::Versions,
    pub sources: Sources,
    pub new: Version,
    pub old: Version,
    /// Of checking the new version. Of the old one, only as much is verified as is asked for.
    pub report: Report,
    analysis: Analysis,
    pub modes: Modes,
}

#[derive(Default)]
pub struct Version {
    pub exports: Vec<Export>,
    /// Its own files, each with the name of its module.
    pub files: Vec<(FileId, String)>,
    /// The positions of its definitions, among which are the library's that it was first to use.
    pub definitions: Range<usize>,
    /// Those of its manifests, syntax and types.
    pub errors: Vec<Diagnostic>,
}

impl Versions {
    /// The place of the new version in a pair or a claim.
    pub const NEW: usize = 0;
    pub const OLD: usize = 1;

    /// An interface with no implementation is taken on trust. Call it inside `with_workers`.
    pub fn new(old: &Project, new: &Project, options: Options) -> Versions {
        let proofs = Some(Arc::new(Proofs::of(new, options.cache)));
        let settings = Settings { interfaces: true, proofs, ..Settings::default() };
        let (mut typed, mut latest) = Default::default();
        let analysis = Analysis::load(Loader::new(new, None), &settings, |loader, _| {
            latest = Version::add(&mut typed, loader);
            let errors = latest.errors.clone();
            Elaborated { program: typed.program.clone(), errors, ..Elaborated::default() }
        });
        let report = analysis.check(options);

        let mut loader = Loader::on_top_of(old, &analysis);
        let old = Version::add(&mut typed, &mut loader);
        Versions {
            modes: refrain_modes::resume(&typed.program, analysis.modes().clone()),
            sources: loader.sources,
            report,
            typed,
            new: latest,
            old,
            analysis,
        }
    }

    /// See [`refrain_typing::Versions::state`].
    pub fn state(&mut self, pairs: &[[Subject; 2]], claims: &[Claim]) -> Vec<Option<DefId>> {
        if claims.is_empty() {
            return Vec::new();
        }
        let stated = self.typed.state(pairs, claims);
        self.modes = refrain_modes::resume(&self.typed.program, take(&mut self.modes));
        stated
    }

    /// What is unchanged in the old version has the proofs of the new.
    pub fn with_verifier<T>(&self, work: impl FnOnce(&Verifier) -> T) -> T {
        let Analysis { settings, findings, .. } = &self.analysis;
        let replaced: Vec<FileId> = self.new.files.iter().map(|&(file, _)| file).collect();
        let verifier =
            Verifier::new(&self.typed.program, &self.modes, &self.sources, settings.verifier)
                .with_cache(settings.proofs.as_deref().map(|proofs| proofs as _))
                .on_top_of(findings.get(), &replaced);
        work(&verifier)
    }
}

impl Version {
    fn add(typed: &mut refrain_typing::Versions, loader: &mut Loader) -> Version {
        let (project, first) = (loader.project, typed.program.arenas.definitions.len());
        let roots: Vec<&str> = project.roots().filter(|_| !project.is_misconfigured()).collect();
        if project.is_misconfigured() {
            loader.report_manifests();
        }
        loader.parse_modules(&roots);
        let trusted = project.trusted.clone();
        let (exports, errors) =
            typed.add(&roots, loader, &refrain_typing::Settings { trusted, interfaces: true });
        let mut errors = [take(&mut loader.diagnostics), errors].concat();
        errors.retain(Diagnostic::is_error);
        Version {
            exports,
            files: loader.files.iter().map(|(file, path)| (*file, module_name(path))).collect(),
            definitions: first..typed.program.arenas.definitions.len(),
            errors,
        }
    }
}

impl Project {
    /// That of its `refrain.toml`, or else of its files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn roots(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().map(String::as_str)
    }

    /// The paths of the axioms that it accepts.
    pub fn trusted(&self) -> &[String] {
        &self.trusted
    }

    /// The folder of each module's project, which may be a dependency.
    pub fn owners(&self) -> impl Iterator<Item = &Path> {
        self.modules.values().map(|module| &*module.owner)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files().map(|source| &*source.path)
    }
}
