//! Read-only copies of the library's files, so that an editor has something to open.

use std::path::{Path, PathBuf};
use std::{fs, io, process};

use refrain_diagnostics::{FileId, SourceFile};
use refrain_driver::{Analysis, Options, Project, library_modules, real_path, user_cache_folder};

#[derive(Clone)]
pub struct Library {
    folder: Option<PathBuf>,
}

impl Library {
    pub fn new() -> Library {
        let name = Path::new("library").join(env!("CARGO_PKG_VERSION"));
        Library { folder: user_cache_folder().map(|it| real_path(&it.with_file_name(name))) }
    }

    /// Writes the copy, unless it is there already.
    pub fn copy(&self, source: &SourceFile) -> Option<PathBuf> {
        let folder = self.folder.as_ref()?;
        let path = folder.join(&source.name);
        write_read_only(&path, &source.text).ok()?;
        // Editors start Refrain only on files that are in a project.
        write_read_only(&folder.join("refrain.toml"), "").ok()?;
        Some(path)
    }

    /// If `path` is a copy: a program that uses its module, and which file of that program it is.
    pub fn analyze(&self, path: &Path) -> Option<(Analysis, FileId)> {
        let name = path.strip_prefix(self.folder.as_ref()?).ok()?;
        let module = library_modules()
            .find(|it| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(it)))?;
        let project = Project::in_memory(&[("reader.ml", &format!("open {module}"))]);
        let analysis = Analysis::new(&project, Options { index: true, ..Options::default() });
        let file = (analysis.index.all_occurrences().map(|it| it.span.file))
            .find(|&file| Path::new(&analysis.sources[file].name) == name)?;
        Some((analysis, file))
    }
}

fn write_read_only(path: &Path, text: &str) -> io::Result<()> {
    if fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()) {
        return Ok(());
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    // Another server may be writing the same file.
    let draft = path.with_extension(process::id().to_string());
    fs::write(&draft, text)?;
    let mut permissions = fs::metadata(&draft)?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&draft, permissions)?;
    fs::rename(draft, path)
}
