//! Runs the sample programs and the documentation. Each file or project is one test, found at run time.
//!
//! With `INSTA_UPDATE=always`, snapshots and the output shown in the docs are rewritten.

mod catalogue;
mod docs;
mod explanations;
mod lessons;
mod library;
mod markers;
mod reference;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use libtest_mimic::{Arguments, Failed, Trial};
use refrain_driver::{Options, check_text, to_summary, to_text};
use walkdir::WalkDir;

type Test = fn(&Path) -> Result<(), Failed>;

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    std::env::set_current_dir(root).expect("the repository is there");
    let suites: [(&str, &str, Test); 7] = [
        ("tests/check", "ml", meets_its_markers),
        ("tests/messages", "ml", matches_its_snapshot),
        ("tests/run", "ml", prints_its_output),
        ("examples", "ml", is_a_sound_example),
        ("README.md", "md", docs::is_accurate),
        ("docs", "md", docs::is_accurate),
        ("stdlib", "ml", library::is_sound),
    ];
    let mut trials = vec![Trial::test("markers", markers::notices_wrong_markers)];
    trials.push(Trial::test("reference", reference::is_current));
    for (folder, extension, test) in suites {
        let trial = |file: PathBuf| Trial::test(file.display().to_string(), move || test(&file));
        let cases = cases_under(folder, extension).into_iter();
        let cases = cases.filter(|case| !explanations::includes(case));
        trials.extend(cases.filter(|case| !catalogue::includes(case)).map(trial));
    }
    trials.extend(catalogue::trials());
    trials.extend(lessons::trials().chain(explanations::trials()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// The files with this extension and the projects, but not the files of a project.
fn cases_under(folder: &str, extension: &str) -> Vec<PathBuf> {
    let (mut entries, mut found) = (WalkDir::new(folder).sort_by_file_name().into_iter(), vec![]);
    while let Some(entry) = entries.next() {
        let path = entry.expect("the test folder can be read").into_path();
        let has = |wanted| path.extension().is_some_and(|it| it == wanted);
        if has("project") || path.join("refrain.toml").exists() {
            entries.skip_current_dir();
        } else if !has(extension) {
            continue;
        }
        found.push(path);
    }
    found
}

/// The binary, kept out of the user's cache.
fn refrain() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refrain"));
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

fn is_updating() -> bool {
    std::env::var_os("INSTA_UPDATE").is_some_and(|it| it == "always")
}

/// A generated page must be up to date.
fn holds_text(file: &Path, text: &str) -> Result<(), Failed> {
    if fs::read_to_string(file).is_ok_and(|held| held == text) {
        Ok(())
    } else if is_updating() {
        Ok(fs::write(file, text)?)
    } else {
        Err(format!("{} is out of date: set INSTA_UPDATE=always", file.display()).into())
    }
}

/// A file stands alone: its neighbours are other tests, and not its modules.
fn meets_its_markers(case: &Path) -> Result<(), Failed> {
    match case.is_dir() {
        true => markers::check_path(case),
        false => markers::check(&case.display().to_string(), &fs::read_to_string(case)?),
    }
}

/// A file itself, or the sources of a project.
fn sources_of(case: &Path) -> impl Iterator<Item = PathBuf> {
    let paths = WalkDir::new(case).into_iter().flatten().map(|entry| entry.into_path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "ml" || it == "mli"))
}

fn matches_its_snapshot(file: &Path) -> Result<(), Failed> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let text = fs::read_to_string(file)?;
    let options = Options { review: Some(refrain_fix::add_help), ..Options::default() };
    let reports = [check_text(&format!("{name}.ml"), &text, options)?];
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(fs::canonicalize(file.with_file_name(""))?);
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let shown = to_text(&reports, false) + &to_summary(&reports);
    settings.bind(|| insta::assert_snapshot!(&*name, shown));
    Ok(())
}

/// `NAME.ml`, given `NAME.in` if there is one, must print `NAME.out` and succeed. In a project,
/// the name is `main`.
fn prints_its_output(case: &Path) -> Result<(), Failed> {
    let file = sources_of(case).find(|file| file == case || file.ends_with("main.ml"));
    let file = file.ok_or("there is no main.ml")?;
    let expected = fs::read(file.with_extension("out"))?;
    let input = file.with_extension("in");
    let stdin = if input.exists() { File::open(input)?.into() } else { Stdio::null() };
    let ran = refrain().arg("run").arg(file).stdin(stdin).output()?;
    if ran.status.success() && ran.stdout == expected {
        return Ok(());
    }
    let [expected, stdout, stderr] =
        [&expected, &ran.stdout, &ran.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    Err(format!("{}\n{stderr}\nexpected:\n{expected}\nprinted:\n{stdout}", ran.status).into())
}

/// An example either shows an error, or runs.
fn is_a_sound_example(case: &Path) -> Result<(), Failed> {
    meets_its_markers(case)?;
    let texts: Vec<String> = sources_of(case).map(fs::read_to_string).collect::<Result<_, _>>()?;
    if texts.iter().any(|text| markers::expects_error(text)) {
        Ok(())
    } else {
        prints_its_output(case)
    }
}
