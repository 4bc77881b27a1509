//! From the paths on a command line to projects. `docs/projects.md` gives the rules.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use indexmap::{IndexMap, IndexSet};
use walkdir::{DirEntry, WalkDir};

use crate::manifest::{MANIFEST, Manifest};
use crate::project::{Buffers, Source, is_source};
use crate::{Built, Error, Project};

const BUILD_FOLDERS: [&str; 2] = ["_build", "target"];

/// The projects that hold these files and folders. No path at all means the current project.
pub fn find_projects(paths: &[PathBuf]) -> Result<Vec<Project>, Error> {
    let mut finder = Finder::default();
    if paths.is_empty() {
        let here = Viewpoint::of(Path::new(""))?;
        finder.folder(enclosing_root(&here.real).unwrap_or(&here.real), &here)?;
    }
    for path in paths {
        if fs::metadata(path).map_err(Error::unreadable(path))?.is_dir() {
            let view = Viewpoint::of(path)?;
            finder.folder(&view.real, &view)?;
        } else {
            let view = Viewpoint::of(path.parent().unwrap_or(path))?;
            finder.file(view.real.join(path.file_name().unwrap_or_default()), &view)?;
        }
    }
    let mut projects: Vec<_> = finder.found.into_values().map(|found| found.project).collect();
    projects.retain(|project| !project.roots.is_empty() || project.is_misconfigured());
    for source in projects.iter().flat_map(Project::root_files) {
        source.bytes().map_err(|why| unreadable(source, why))?;
    }
    Ok(projects)
}

/// The project whose only root is this file's module.
pub fn find_program(file: &Path) -> Result<Project, Error> {
    if file.is_dir() {
        return Err(Error::NotAFile(file.to_owned()));
    }
    Ok(find_projects(&[file.to_owned()])?.remove(0))
}

/// The project of the nearest manifest, with all its own modules as roots.
pub fn find_whole_project() -> Result<Project, Error> {
    let here = Viewpoint::of(Path::new(""))?;
    enclosing_root(&here.real).ok_or(Error::NoManifest)?;
    Ok(find_projects(&[])?.remove(0))
}

/// The project of the nearest manifest, with one root, and no other implementation that an interface hides.
pub fn find_module_alone(name: &str) -> Result<Project, Error> {
    let here = Viewpoint::of(Path::new(""))?;
    let root = enclosing_root(&here.real).ok_or(Error::NoManifest)?;
    let mut project = here.configured_project(root)?.project;
    if project.is_misconfigured() {
        return Ok(project);
    }
    if project.modules.get(name).is_none_or(|module| module.implementation.is_none()) {
        return Err(Error::NoImplementation(name.to_owned()));
    }
    for (_, other) in project.modules.iter_mut().filter(|&(other, _)| other != name) {
        other.implementation.take_if(|_| other.interface.is_some());
    }
    project.roots.insert(name.to_owned());
    Ok(project)
}

/// The project of a file that an editor has open, with all its modules as roots. If it has no
/// manifest, the roots are the open files of its folder.
pub fn find_open_project(file: &Path, buffers: &Buffers) -> Result<Project, Error> {
    let folder = file.parent().unwrap_or(file);
    let real = enclosing_root(folder).unwrap_or(folder).to_owned();
    let view = Viewpoint { typed: PathBuf::new(), real, buffers };
    let mut finder = Finder::default();
    let is_manifest = file.ends_with(MANIFEST) && is_root(folder);
    let Found { project, own, .. } = match is_manifest {
        true => finder.configured(folder, &view)?,
        false => finder.owner(folder, &view)?,
    };
    let mut project = std::mem::take(project);
    project.roots.extend(own.drain(..));
    let is_loose = project.manifests.is_empty();
    let is_member =
        if is_loose { is_source(file) } else { project.files().any(|it| it.path == file) };
    project.stray = (!is_member && !is_manifest).then(|| file.to_owned());
    let open = buffers.keys().map(PathBuf::as_path);
    let open = open.filter(|it| is_loose && it.parent() == Some(folder) && is_source(it));
    for file in open.chain([file]).filter(|it| !it.ends_with(MANIFEST)) {
        let module = project.add(view.source(file.to_owned()), &project.folder.clone());
        project.roots.insert(module);
    }
    Ok(project)
}

/// A folder as it was typed. Other files are named from it, in the way that the user would.
struct Viewpoint<'a> {
    typed: PathBuf,
    real: PathBuf,
    buffers: &'a Buffers,
}

impl Viewpoint<'_> {
    fn of(folder: &Path) -> Result<Self, Error> {
        let typed = folder.components().filter(|&part| part != Component::CurDir).collect();
        let real = Path::new(".").join(folder).canonicalize();
        let real = real.map_err(Error::unreadable(folder))?;
        Ok(Viewpoint { typed, real, buffers: const { &Buffers::new() } })
    }

    fn name(&self, path: &Path) -> PathBuf {
        let mut shown = self.typed.clone();
        for base in self.real.ancestors() {
            if let Ok(rest) = path.strip_prefix(base) {
                shown.extend(rest);
                return if shown.as_os_str().is_empty() { ".".into() } else { shown };
            }
            match shown.file_name() {
                Some(_) => _ = shown.pop(),
                None => shown.push(".."),
            }
        }
        path.to_owned()
    }

    fn source(&self, path: PathBuf) -> Source {
        let name = self.name(&path).display().to_string();
        match self.buffers.get(&path) {
            Some(text) => Source::in_memory(name, path, text.clone()),
            None => Source::on_disk(name, path),
        }
    }

    /// The source files in a folder, to this depth, and the manifest of each project among them.
    fn walk(&self, folder: &Path, depth: usize) -> Result<Vec<PathBuf>, Error> {
        let is_wanted = |entry: &DirEntry| is_searched(entry.file_name());
        let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name();
        let (mut entries, mut found) = (walk.into_iter().filter_entry(is_wanted), Vec::new());
        let mut built = Built::files_in(folder);
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| {
                let name = self.name(error.path().unwrap_or(folder));
                Error::Unreadable(name, error.into_io_error().expect("no link is followed"))
            })?;
            let kind = entry.file_type();
            if !kind.is_dir() {
                // Reading a pipe or a device might never end.
                let is_stored = kind.is_file() || kind.is_symlink();
                found.extend(Some(entry.into_path()).filter(|path| is_stored && is_source(path)));
            } else if entry.depth() < depth && is_root(entry.path()) {
                found.push(entry.path().join(MANIFEST));
                entries.skip_current_dir();
            } else if entry.depth() < depth {
                built.extend(Built::files_in(entry.path()));
            }
        }
        built.sort();
        found.retain(|path| built.binary_search(path).is_err());
        Ok(found)
    }

    /// The files that a walk would find too, if they were saved.
    fn unsaved(&self, folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
        let is_found = move |path: &&PathBuf| {
            path.strip_prefix(folder).is_ok_and(|steps| {
                let mut inner = path.ancestors().skip(1).take_while(|&it| it != folder);
                steps.iter().count() <= depth
                    && steps.iter().all(is_searched)
                    && !inner.any(is_root)
            })
        };
        self.buffers.keys().filter(is_found).cloned()
    }

    /// Adds the modules of one folder, with those under it if it is a source folder.
    fn add_modules(
        &self,
        project: &mut Project,
        owner: &Path,
        folder: &Path,
        depth: usize,
    ) -> Result<Vec<String>, Error> {
        let mut files = if folder.exists() { self.walk(folder, depth)? } else { Vec::new() };
        files.extend(self.unsaved(folder, depth));
        files.sort();
        files.dedup();
        let files = files.into_iter().filter(|path| is_source(path));
        Ok(files.map(|path| project.add(self.source(path), owner)).collect())
    }

    fn loose_project(&self, folder: &Path) -> Found {
        let mut project = Project { folder: folder.to_owned(), ..Project::default() };
        // A file can be checked even where its neighbours cannot be listed.
        _ = self.add_modules(&mut project, folder, folder, 1);
        Found { project, ..Found::default() }
    }

    fn configured_project(&self, root: &Path) -> Result<Found, Error> {
        let mut found = Found::default();
        let project = &mut found.project;
        project.folder = root.to_owned();
        let (mut members, mut visited) = (IndexSet::from([root.to_owned()]), 0);
        while let Some(member) = members.get_index(visited).cloned() {
            visited += 1;
            if !is_root(&member) {
                self.add_modules(project, &member, &member, 1)?;
                project.folders.push(self.name(&member).display().to_string());
                continue;
            }
            let source = self.source(member.join(MANIFEST));
            let bytes = source.bytes().map_err(|why| unreadable(&source, why))?;
            let manifest = Manifest::parse(bytes, &member);
            let mut modules = Vec::new();
            for folder in &manifest.sources {
                modules.extend(self.add_modules(project, &member, folder, usize::MAX)?);
                project.folders.push(self.name(folder).display().to_string());
            }
            // A dependency cannot grant itself trust.
            if member == root {
                (found.own, found.sources) = (modules, manifest.sources);
                project.trusted = manifest.trusted;
            }
            members.extend(manifest.dependencies);
            project.manifests.push((source, manifest.errors));
        }
        Ok(found)
    }
}

#[derive(Default)]
struct Found {
    project: Project,
    /// The modules that are not a dependency's.
    own: Vec<String>,
    sources: Vec<PathBuf>,
}

#[derive(Default)]
struct Finder {
    /// By folder, and by whether that folder's manifest applies.
    found: IndexMap<(PathBuf, bool), Found>,
}

impl Finder {
    fn folder(&mut self, folder: &Path, view: &Viewpoint) -> Result<(), Error> {
        let files = match is_root(folder) {
            true => vec![folder.join(MANIFEST)],
            false => view.walk(folder, usize::MAX)?,
        };
        if files.is_empty() {
            return Err(Error::NoSources(view.name(folder)));
        }
        files.into_iter().try_for_each(|file| self.file(file, view))
    }

    /// A manifest stands for all the modules of its project.
    fn file(&mut self, file: PathBuf, view: &Viewpoint) -> Result<(), Error> {
        let folder = file.parent().unwrap_or(&file);
        if file.ends_with(MANIFEST) {
            let Found { project, own, .. } = self.configured(folder, view)?;
            if own.is_empty() && !project.is_misconfigured() {
                return Err(Error::NoSources(view.name(folder)));
            }
            project.roots.extend(own.iter().cloned());
            return Ok(());
        }
        let project = &mut self.owner(folder, view)?.project;
        let module = project.add(view.source(file), &project.folder.clone());
        project.roots.insert(module);
        Ok(())
    }

    /// The project that the files of a folder belong to.
    fn owner(&mut self, folder: &Path, view: &Viewpoint) -> Result<&mut Found, Error> {
        if let Some(root) = enclosing_root(folder) {
            let Found { project, sources, .. } = self.configured(root, view)?;
            if project.is_misconfigured() || sources.iter().any(|it| folder.starts_with(it)) {
                return self.configured(root, view);
            }
        }
        let entry = self.found.entry((folder.to_owned(), false));
        Ok(entry.or_insert_with(|| view.loose_project(folder)))
    }

    fn configured(&mut self, root: &Path, view: &Viewpoint) -> Result<&mut Found, Error> {
        let key = (root.to_owned(), true);
        if !self.found.contains_key(&key) {
            self.found.insert(key.clone(), view.configured_project(root)?);
        }
        Ok(&mut self.found[&key])
    }
}

fn is_searched(name: &OsStr) -> bool {
    let name = name.to_string_lossy();
    !name.starts_with('.') && !BUILD_FOLDERS.contains(&&*name)
}

/// A manifest that is a broken link still counts, so that it is reported.
fn is_root(folder: &Path) -> bool {
    let manifest = folder.join(MANIFEST);
    manifest.is_file() || manifest.is_symlink()
}

fn enclosing_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| is_root(folder))
}

fn unreadable(source: &Source, why: &io::Error) -> Error {
    Error::Unreadable(source.name.clone().into(), io::Error::other(why.to_string()))
}
