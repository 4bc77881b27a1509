//! The files of a dune project: a library of all the modules, and a program that starts it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use refrain_diagnostics::Diagnostic;
use refrain_driver::{Analysis, module_name};
use refrain_emit::{Emitted, Options, Support};
use refrain_ir::{ExprKind, Hidden};

use crate::Error;
use crate::support::Ocaml;

/// The module that a folder's program starts from.
pub const MAIN: &str = "Main";
const ORIGIN: &str = "Written by `refrain build`.";

pub struct Settings<'a> {
    /// Of the library.
    pub name: &'a str,
    /// The module that the program runs. Without one, it runs them all.
    pub entry: Option<&'a str>,
    pub options: Options,
    /// The OCaml libraries, and the unverified files, that `external`s are bound to.
    pub libraries: &'a [String],
    pub foreign: &'a [PathBuf],
}

#[derive(Default)]
pub struct DuneProject {
    pub(crate) files: BTreeMap<String, Vec<u8>>,
    /// The files that it was made from.
    pub(crate) inputs: Vec<PathBuf>,
    pub(crate) launcher: String,
    pub(crate) has_externals: bool,
    pub(crate) has_threads: bool,
}

impl DuneProject {
    /// The inner error lists what has no translation. Call it inside `with_workers`.
    pub fn new(
        analysis: &Analysis,
        settings: &Settings,
    ) -> Result<Result<DuneProject, Vec<Diagnostic>>, Error> {
        let is_name = |name: &str| {
            !name.is_empty()
                && name.chars().all(|it| it.is_ascii_alphanumeric() || "_.-".contains(it))
        };
        let bad_name = Some(settings.name).filter(|name| library_name(name) != *name);
        let mut libraries = settings.libraries.iter().map(String::as_str);
        if let Some(name) = bad_name.or(libraries.find(|name| !is_name(name))) {
            return Err(Error::BadLibrary(name.into()));
        }
        let support = Ocaml::for_library(settings.name);
        let emitted = match refrain_emit::emit(analysis, &support, settings.options) {
            Ok(emitted) => emitted,
            Err(errors) => return Ok(Err(errors)),
        };
        let mut exprs = analysis.program.arenas.exprs.values();
        let mut project = DuneProject {
            has_externals: exprs.any(|it| matches!(it.kind, ExprKind::Hidden(Hidden::Trusted)))
                || settings.libraries.len() + settings.foreign.len() > 0,
            ..DuneProject::default()
        };
        project.add_modules(analysis, &emitted, settings.entry)?;
        project.add_support(&support, emitted.library)?;
        settings.foreign.iter().try_for_each(|path| project.add_foreign(path))?;
        let last = analysis.program.units.last().map(|(name, _)| name.as_str());
        let dune = project.library_stanza(settings, &support, emitted.needs_zarith)
            + &project.add_launcher(settings.entry.or(last).unwrap_or(MAIN), settings.name)?;
        project.add("dune".into(), dune)?;
        // Only a public library can be seen from another dune project.
        let package =
            format!("(lang dune 2.0)\n\n; {ORIGIN}\n\n(package (name {}))\n", settings.name);
        project.add("dune-project".into(), package)?;
        Ok(Ok(project))
    }

    fn add(&mut self, name: String, text: impl Into<Vec<u8>>) -> Result<(), Error> {
        match self.files.insert(name.clone(), text.into()) {
            Some(_) => Err(Error::SameName(name)),
            None => Ok(()),
        }
    }

    /// Each module names the one before it, so that dune links them in the order that they run.
    fn add_modules(
        &mut self,
        analysis: &Analysis,
        emitted: &Emitted,
        entry: Option<&str>,
    ) -> Result<(), Error> {
        let mut earlier: Option<String> = None;
        for file in &emitted.files {
            let Some(path) = analysis.path(file.source) else { continue };
            self.inputs.push(path.into());
            let module = module_name(path);
            let stem = file_stem(&module);
            if path.extension().is_some_and(|it| it == "mli") {
                self.add(stem + ".mli", file.text.clone())?;
                continue;
            }
            if let Some(interface) = &file.interface {
                self.add(format!("{stem}.mli"), interface.clone())?;
            }
            let (origin, code) = file.text.split_once("\n\n").unwrap_or_default();
            let order =
                earlier.iter().map(|it| initialises(it) + " (* It runs before this. *)\n\n");
            self.add(
                format!("{stem}.ml"),
                format!("{origin}\n\n{}{code}", String::from_iter(order)),
            )?;
            // A client of the library must not start the program.
            earlier = if entry == Some(&module) { earlier } else { Some(module) };
        }
        Ok(())
    }

    fn add_support(&mut self, support: &Ocaml, library: Option<String>) -> Result<(), Error> {
        if let Some(text) = library {
            self.add(file_stem(&support.modules().library) + ".ml", text)?;
        }
        for (module, text) in &support.helpers {
            if self.files.values().any(|it| String::from_utf8_lossy(it).contains(module)) {
                self.add(file_stem(module) + ".ml", text.as_str())?;
                self.has_threads |= module.ends_with("_threads");
            }
        }
        Ok(())
    }

    fn add_foreign(&mut self, path: &Path) -> Result<(), Error> {
        let (stem, extension) = (path.file_stem(), path.extension().and_then(|it| it.to_str()));
        let stem = stem.unwrap_or_default().to_string_lossy();
        let name = match extension {
            Some(extension @ ("ml" | "mli" | "c")) => format!("{}.{extension}", file_stem(&stem)),
            Some("h") if !stem.contains('\n') => format!("{stem}.h"),
            _ => return Err(Error::NotForeign(path.into())),
        };
        self.inputs.push(path.into());
        self.add(name, fs::read(path).map_err(|why| Error::Unreadable(path.into(), why))?)
    }

    /// The modules are not wrapped, so that they and their exceptions keep their names.
    fn library_stanza(&self, settings: &Settings, support: &Ocaml, needs_zarith: bool) -> String {
        let stems = |suffix| self.files.keys().filter_map(move |name| name.strip_suffix(suffix));
        let frozen = file_stem(&support.modules().frozen);
        let zarith = needs_zarith.then_some("zarith");
        let libraries = zarith.into_iter().chain(settings.libraries.iter().map(String::as_str));
        let stubs = field("names", stems(".c"));
        let fields = [
            field("name", [settings.name]),
            field("public_name", [settings.name]),
            field("wrapped", ["false"]),
            field("modules", stems(".ml")),
            field("private_modules", stems(".ml").filter(|&it| it == frozen)),
            field("libraries", libraries),
            stubs.map(|names| format!("(foreign_stubs (language c) {names})")),
        ];
        let fields: String = fields.into_iter().flatten().map(|it| format!("\n {it}")).collect();
        format!("; {ORIGIN}\n\n(library{fields})\n")
    }

    /// Gives its stanza.
    fn add_launcher(&mut self, entry: &str, library: &str) -> Result<String, Error> {
        let mut name = String::from("run");
        while name == library || self.files.contains_key(&format!("{name}.ml")) {
            name.push('_');
        }
        self.add(format!("{name}.ml"), format!("(* {ORIGIN} *)\n\n{}\n", initialises(entry)))?;
        let stanza =
            format!("\n(executable\n (name {name})\n (modules {name})\n (libraries {library}))\n");
        self.launcher = name;
        Ok(stanza)
    }
}

fn field<'a>(name: &str, values: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let values: Vec<_> = values.into_iter().collect();
    (!values.is_empty()).then(|| format!("({name} {})", values.join(" ")))
}

fn initialises(module: &str) -> String {
    let module = module_name(format!("{}.ml", file_stem(module)).as_ref());
    format!("include ({module} : sig end)")
}

/// OCaml is stricter about the name of a file, even if no program mentions its module.
fn file_stem(module: &str) -> String {
    let mut stem = module.replace(|it: char| !it.is_ascii_alphanumeric() && it != '\'', "_");
    if !stem.starts_with(|it: char| it.is_ascii_alphabetic()) {
        stem.insert_str(0, "m_");
    }
    stem[..1].make_ascii_lowercase();
    stem
}

/// The nearest name that dune allows.
pub fn library_name(name: &str) -> String {
    file_stem(name).replace('\'', "_").to_ascii_lowercase()
}
