//! A quick look at an edit: its module is typed again on top of an earlier analysis.
//!
//! The old definitions stay in the program, where no name leads to them. So all that was worked out
//! for the other modules still stands, and the cost is that of the one module.

use std::path::Path;
use std::sync::Arc;

use refrain_diagnostics::FileId;

use crate::loader::Loader;
use crate::project::module_name;
use crate::{Analysis, Project};

/// What a preview is made on top of.
pub(crate) struct Base {
    pub analysis: Arc<Analysis>,
    /// The files that have been read again, under new ids.
    pub replaced: Vec<FileId>,
}

/// `None` if a whole analysis is needed, or would be about as quick.
pub(crate) fn preview(base: Arc<Analysis>, project: Project, path: &Path) -> Option<Analysis> {
    let module = module_name(path);
    let mut changed = project.changes_since(&base.project)?;
    changed.push(&module);
    let size = |file: FileId| base.sources[file].text.len();
    if 2 * size(base.file(path)?) > base.files.iter().map(|&(file, _)| size(file)).sum() {
        return None;
    }
    let checkpoint = base.checkpoint.as_ref()?;
    let loader = Loader::on_top_of(&project, &base);
    let mut preview = Analysis::load(loader, &base.settings, |loader, settings| {
        checkpoint.resume(&base.program, &changed, &module, loader, settings)
    });
    let replaced = base.files.iter().filter(|(_, path)| preview.file(path).is_some());
    let replaced: Vec<FileId> = replaced.map(|&(file, _)| file).collect();
    let kept = base.files.iter().filter(|(file, _)| !replaced.contains(file));
    preview.files.splice(..0, kept.cloned());
    preview.base = Some(Base { analysis: base.clone(), replaced });
    preview.crash.is_none().then_some(preview)
}
