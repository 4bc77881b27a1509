//! A project that is parsed and typed: all that can be known of it without a proof.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use refrain_diagnostics::{Diagnostic, FileId, Sources, Span, catch_fault};
use refrain_ir::{DefId, Definition, Program};
use refrain_modes::Modes;
use refrain_syntax::ast::Item;
use refrain_typing::{Checkpoint, Elaborated, Index};
use refrain_verify::{Findings, Verdict};

use crate::cache::Proofs;
use crate::loader::{Loader, Tree};
use crate::preview::Base;
use crate::report::timed;
use crate::{Crash, Options, Project};

pub struct Analysis {
    /// The roots, and then the modules that they use, the library's among them.
    pub sources: Arc<Sources>,
    /// The sources that are not the library's, and where each is.
    pub files: Vec<(FileId, PathBuf)>,
    pub program: Program,
    /// Empty unless [`Options::index`] asks for it.
    pub index: Index,

    /// Syntax and type errors, in order of position.
    pub diagnostics: Vec<Diagnostic>,
    /// If there is one, the program is empty.
    pub crash: Option<Crash>,
    pub(crate) project: Project,
    pub(crate) settings: Settings,
    pub(crate) spent: Duration,
    /// One for each source.
    pub(crate) trees: Vec<Tree>,
    pub(crate) checkpoint: Option<Checkpoint>,
    /// Only a preview has one.
    pub(crate) base: Option<Base>,
    /// Set once it has been verified to the end.
    pub(crate) findings: OnceLock<Findings>,
    modes: OnceLock<Modes>,
}

/// What an analysis hands on to that of an edited text.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub interfaces: bool,
    pub index: bool,
    pub verifier: refrain_verify::Options,
    pub proofs: Option<Arc<Proofs>>,
}

impl Analysis {
    pub fn new(project: &Project, options: Options) -> Analysis {
        let Options { interfaces, index, verify_library, show_proofs, cache, review, .. } = options;
        let verifier = refrain_verify::Options { verify_library, show_proofs, is_brief: false };
        // A review tries edits, and should not have to prove the rest again.
        let remembers = cache.is_some() || review.is_some();
        let proofs = remembers.then(|| Arc::new(Proofs::of(project, cache)));
        Analysis::after(None, project, &Settings { interfaces, index, verifier, proofs })
    }

    /// The same project with these texts in place of its own. A path may be that of a new file.
    pub fn edited(&self, texts: &[(PathBuf, String)]) -> Analysis {
        let mut project = self.project.clone();
        texts.iter().for_each(|(path, text)| project.set_text(path, text));
        Analysis::after(Some(self), &project, &self.settings)
    }

    /// Makes its verifiers give up early, for an edit that is one of many to be tried.
    pub fn briefly(mut self) -> Analysis {
        self.settings.verifier.is_brief = true;
        self
    }

    /// An earlier analysis only lends the trees of files that are unchanged.
    pub(crate) fn after(
        earlier: Option<&Analysis>,
        project: &Project,
        settings: &Settings,
    ) -> Self {
        Analysis::load(Loader::new(project, earlier), settings, |loader, typing| {
            loader.elaborate(typing, settings.index)
        })
    }

    pub(crate) fn load(
        mut loader: Loader,
        settings: &Settings,
        elaborate: impl FnOnce(&mut Loader, &refrain_typing::Settings) -> Elaborated,
    ) -> Analysis {
        let project = loader.project;
        let (trusted, interfaces) = (project.trusted.clone(), settings.interfaces);
        let typing = refrain_typing::Settings { trusted, interfaces };
        let (typed, spent) = timed(|| catch_fault(|| elaborate(&mut loader, &typing)));
        let typed = typed.map_err(|fault| Crash::of(fault, project, &loader.sources));
        let crash = typed.as_ref().err().cloned();
        let Elaborated { program, errors, index, checkpoint } = typed.unwrap_or_default();
        let Loader { sources, files, mut diagnostics, trees, .. } = loader;
        diagnostics.extend(errors);
        attribute_diagnostics(&program, &mut diagnostics);
        Analysis {
            sources: Arc::new(sources),
            files,
            program,
            index,
            diagnostics,
            crash,
            project: project.clone(),
            settings: settings.clone(),
            spent,
            trees,
            checkpoint,
            base: None,
            findings: OnceLock::new(),
            modes: OnceLock::new(),
        }
    }

    /// That of its `refrain.toml`, or else of its files.
    pub fn folder(&self) -> &Path {
        &self.project.folder
    }

    pub fn file(&self, path: &Path) -> Option<FileId> {
        self.files.iter().find(|(_, known)| known == path).map(|&(file, _)| file)
    }

    pub fn path(&self, file: FileId) -> Option<&Path> {
        let place = self.files.binary_search_by_key(&file, |&(file, _)| file).ok()?;
        Some(&self.files[place].1)
    }

    pub fn is_library(&self, file: FileId) -> bool {
        self.path(file).is_none()
    }

    pub fn items(&self, file: FileId) -> &[Item] {
        &self.trees[file.0 as usize].items
    }

    /// The names that verifying gives a status, in order of position.
    pub fn names(&self) -> Vec<(&str, Span)> {
        let names = self.written().flat_map(|(_, definition)| &definition.names);
        let mut names: Vec<_> = names.map(|(name, span)| (name.as_str(), *span)).collect();
        names.sort_unstable_by_key(|&(name, span)| (span, name));
        names.dedup();
        names
    }

    pub fn modes(&self) -> &Modes {
        self.modes.get_or_init(|| {
            let earlier = self.base.as_ref().map(|base| base.analysis.modes().clone());
            refrain_modes::resume(&self.program, earlier.unwrap_or_default())
        })
    }

    /// Known once it has been verified to the end, but not for library code that nothing uses.
    pub fn verdict(&self, definition: DefId) -> Option<&Verdict> {
        self.findings.get()?.verdict(definition)
    }

    /// The user's definitions. A preview has only those that it typed.
    pub fn written(&self) -> impl Iterator<Item = (DefId, &Definition)> {
        let old = self.base.as_ref().map_or(0, |it| it.analysis.program.arenas.definitions.len());
        self.program.definitions().skip(old).filter(|(_, it)| is_written(it))
    }
}

/// Whether it stands in the user's files, and is not a copy of one that does.
pub(crate) fn is_written(definition: &Definition) -> bool {
    !definition.library && definition.original.is_none()
}

/// Sorts diagnostics, and names the definition that each lies in if its stage did not.
pub(crate) fn attribute_diagnostics(program: &Program, diagnostics: &mut [Diagnostic]) {
    let place = |span: Span| (span.file, span.start);
    diagnostics.sort_by_key(|diagnostic| place(diagnostic.span));
    if diagnostics.iter().all(|it| it.definition.is_some()) {
        return;
    }
    let mut owners: Vec<&Definition> = program.definitions().map(|(_, it)| it).collect();
    owners.retain(|owner| is_written(owner) && !owner.names.is_empty());
    owners.sort_by_key(|owner| place(owner.span));
    for diagnostic in diagnostics.iter_mut().filter(|it| it.definition.is_none()) {
        let at = diagnostic.span;
        let before = &owners[..owners.partition_point(|owner| place(owner.span) <= place(at))];
        let Some(owner) = before.last().filter(|owner| owner.span.contains(at)) else { continue };
        diagnostic.definition = owner.name_at(at).map(String::from);
    }
}
