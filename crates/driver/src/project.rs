//! A project: the modules that may name one another, and those of them that are to be checked.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use refrain_diagnostics::Diagnostic;
use refrain_syntax::MAX_FILE_SIZE;

/// Unsaved texts, by the real paths of the files that they stand for.
pub type Buffers = BTreeMap<PathBuf, Arc<str>>;

#[derive(Clone, Default)]
pub struct Project {
    /// Canonical, and empty for a project that is only in memory.
    pub(crate) folder: PathBuf,
    pub(crate) modules: BTreeMap<String, Module>,
    /// The other modules are checked only if these use them.
    pub(crate) roots: IndexSet<String>,
    pub(crate) trusted: Vec<String>,
    /// Its own and those of its dependencies, with their errors.
    pub(crate) manifests: Vec<(Source, Vec<Diagnostic>)>,
    /// Those that its manifests name for their modules, as reports would show them.
    pub(crate) folders: Vec<String>,
    /// A file that is in it only because an editor asked about that very file.
    pub(crate) stray: Option<PathBuf>,
}

#[derive(Clone, Default)]
pub struct Module {
    pub interface: Option<Source>,
    pub implementation: Option<Source>,
    /// Further files with the same name, which are errors.
    pub duplicates: Vec<Source>,
    /// The folder of the project or the dependency that it belongs to.
    pub owner: PathBuf,
}

/// A file that is read when it is first needed, and never again, so that all see the same bytes.
#[derive(Clone)]
pub struct Source {
    /// As reports show it.
    pub name: String,
    pub path: PathBuf,
    bytes: Arc<OnceLock<io::Result<Arc<[u8]>>>>,
}

impl Project {
    /// A project of files that need not exist, each given by its name and text. All are checked.
    pub fn in_memory(files: &[(&str, &str)]) -> Project {
        let mut project = Project::default();
        for &(name, text) in files {
            let source = Source::in_memory(name.into(), name.into(), text.into());
            let module = project.add(source, Path::new(""));
            project.roots.insert(module);
        }
        project
    }

    /// Makes a root the first to run, after the modules that it uses. Tells whether it is a root.
    pub fn start_with(&mut self, module: &str) -> bool {
        let place = self.roots.get_index_of(module);
        place.inspect(|&place| self.roots.move_index(place, 0)).is_some()
    }

    /// Reads every file that can have a bearing on the result, and changes when any of them does.
    pub fn fingerprint(&self) -> impl Eq + use<> {
        let manifests = self.manifests.iter().map(|(source, _)| source);
        let files =
            manifests.chain(self.files()).map(|source| (source.path.clone(), source.hash()));
        (files.collect::<Vec<_>>(), self.is_misconfigured())
    }

    /// What stays the same while it is edited. A folder may hold lone files beside a manifest.
    pub(crate) fn identity(&self) -> (&Path, bool, Option<&Path>) {
        (&self.folder, self.manifests.is_empty(), self.stray.as_deref())
    }

    pub(crate) fn is_unchanged_since(&self, earlier: &Project) -> bool {
        self.changes_since(earlier).is_some_and(|modules| modules.is_empty())
    }

    /// The modules that are not as a check of `earlier` read them. `None` if more than that differs.
    pub(crate) fn changes_since(&self, earlier: &Project) -> Option<Vec<&str>> {
        let is_alike = self.roots.iter().eq(&earlier.roots)
            && self.manifests == earlier.manifests
            && self.files().map(|it| &it.path).eq(earlier.files().map(|it| &it.path));
        let differs =
            |(now, before): (&Source, &Source)| before.bytes.get().is_some() && now != before;
        let modules = self.modules.iter().zip(earlier.modules.values());
        let changed =
            modules.filter(|((_, now), before)| now.files().zip(before.files()).any(differs));
        is_alike.then(|| changed.map(|((name, _), _)| name.as_str()).collect())
    }

    /// Replaces the text of a file, or adds the file as a root.
    pub(crate) fn set_text(&mut self, path: &Path, text: &str) {
        let module = self.modules.get_mut(&module_name(path));
        let owner = module.as_ref().map_or(&self.folder, |module| &module.owner).clone();
        if let Some(source) = module.and_then(|it| it.files_mut().find(|it| it.path == path)) {
            *source = Source::in_memory(source.name.clone(), path.into(), text.into());
        } else {
            let name = path.strip_prefix(&self.folder).unwrap_or(path).display().to_string();
            let module = self.add(Source::in_memory(name, path.into(), text.into()), &owner);
            self.roots.insert(module);
        }
    }

    /// For a message about the whole of it.
    pub(crate) fn name(&self) -> String {
        self.root_files().last().map_or("", |it| &it.name).to_owned()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &Source> {
        self.modules.values().flat_map(Module::files)
    }

    pub(crate) fn root_files(&self) -> impl Iterator<Item = &Source> {
        self.roots.iter().flat_map(|root| self.modules[root].files())
    }

    pub(crate) fn is_misconfigured(&self) -> bool {
        self.manifests.iter().any(|(_, errors)| !errors.is_empty())
    }

    /// Gives the name of the file's module.
    pub(crate) fn add(&mut self, source: Source, owner: &Path) -> String {
        let name = module_name(&source.path);
        let new = || Module { owner: owner.to_owned(), ..Module::default() };
        let module = self.modules.entry(name.clone()).or_insert_with(new);
        if module.files().all(|known| known.path != source.path) {
            let is_own = module.owner == owner;
            match (source.is_interface(), module) {
                (true, Module { interface: place @ None, .. })
                | (false, Module { implementation: place @ None, .. })
                    if is_own =>
                {
                    *place = Some(source)
                }
                (_, module) => module.duplicates.push(source),
            }
        }
        name
    }
}

impl Module {
    pub fn files(&self) -> impl Iterator<Item = &Source> {
        self.interface.iter().chain(&self.implementation).chain(&self.duplicates)
    }

    fn files_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        self.interface.iter_mut().chain(&mut self.implementation).chain(&mut self.duplicates)
    }
}

impl Source {
    pub fn on_disk(name: String, path: PathBuf) -> Source {
        Source { name, path, bytes: Arc::default() }
    }

    pub fn in_memory(name: String, path: PathBuf, text: Arc<str>) -> Source {
        Source { name, path, bytes: Arc::new(OnceLock::from(Ok(text.into()))) }
    }

    pub fn is_interface(&self) -> bool {
        self.path.extension().is_some_and(|it| it == "mli")
    }

    pub fn bytes(&self) -> Result<&[u8], &io::Error> {
        let read = || {
            // A little more than the limit is enough for the parser to refuse the file.
            let mut bytes = Vec::new();
            File::open(&self.path)?.take(MAX_FILE_SIZE as u64 + 8).read_to_end(&mut bytes)?;
            Ok(bytes.into())
        };
        self.bytes.get_or_init(read).as_deref()
    }

    pub fn hash(&self) -> Option<String> {
        Some(blake3::hash(self.bytes().ok()?).to_string())
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        self.path == other.path && self.bytes().ok() == other.bytes().ok()
    }
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "ml" || it == "mli")
}

/// Any other extension stays in the name, which no program can then write.
pub fn module_name(path: &Path) -> String {
    let stem = if is_source(path) { path.file_stem() } else { path.file_name() };
    let mut name = stem.unwrap_or_default().to_string_lossy().into_owned();
    if let Some(initial) = name.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    name
}
