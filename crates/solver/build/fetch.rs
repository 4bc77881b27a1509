//! Finds Z3 where `REFRAIN_Z3_DIR` says, or else installs the pinned release for this user.

mod rpath;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};
use std::{env, fs, io};

const VERSION: &str = "5.4.1";
const REQUIREMENTS: &str = "build/requirements.txt";

fn main() {
    println!("cargo::rerun-if-env-changed=REFRAIN_Z3_DIR");
    println!("cargo::rerun-if-changed={REQUIREMENTS}");
    println!("cargo::rustc-env=REFRAIN_Z3_VERSION={VERSION}");
    match locate() {
        Ok(folder) => {
            rpath::link_to_z3_in(&folder.to_string_lossy());
            println!("cargo::metadata=dir={}", folder.display());
            println!("cargo::rerun-if-changed={}", folder.join(library_name()).display());
        }
        Err(problem) => {
            let advice = format!(
                "To use a Z3 of your own, set REFRAIN_Z3_DIR to the absolute path of a folder \
                 that holds {} from Z3 {VERSION}.",
                library_name()
            );
            let lines = problem.lines().filter(|line| !line.trim().is_empty());
            lines.chain([advice.as_str()]).for_each(|line| println!("cargo::error={line}"));
        }
    }
}

/// The file that the linker looks for.
fn library_name() -> &'static str {
    match env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => "libz3.lib",
        Ok("macos") => "libz3.dylib",
        _ => "libz3.so",
    }
}

fn locate() -> Result<PathBuf, String> {
    let library = library_name();
    if let Some(folder) = env::var_os("REFRAIN_Z3_DIR").map(PathBuf::from) {
        return match (folder.is_absolute(), folder.join(library).is_file()) {
            (true, true) => Ok(folder),
            (true, false) => Err(format!("REFRAIN_Z3_DIR is {folder:?}, which has no {library}.")),
            (false, _) => Err(format!("REFRAIN_Z3_DIR is {folder:?}, which is not absolute.")),
        };
    }
    let target = env::var("TARGET").expect("Cargo sets TARGET");
    if cfg!(windows) || env::var("HOST").as_ref() != Ok(&target) {
        return Err(format!(
            "Z3 is fetched only for native builds on Linux and macOS, and this is for {target}."
        ));
    }
    let data = dirs::data_local_dir().ok_or("There is no home folder in which to keep Z3.")?;
    let folder = data.join("refrain").join(format!("z3-{VERSION}-{target}"));
    if !folder.join(library).is_file() {
        install(&folder)?;
    }
    Ok(folder)
}

/// Works in a scratch folder beside the libraries' final place, so that an interrupted or
/// concurrent build never shows half a file.
fn install(folder: &Path) -> Result<(), String> {
    let unwritable = |error| format!("Could not install Z3 in {}: {error}.", folder.display());
    fs::create_dir_all(folder).map_err(unwritable)?;
    let scratch = tempfile::tempdir_in(folder).map_err(unwritable)?;
    download(scratch.path())?;
    move_libraries(&scratch.path().join("z3/lib"), folder).map_err(unwritable)
}

fn download(into: &Path) -> Result<(), String> {
    let pip = Command::new("python3")
        .args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-input"])
        .args(["--no-deps", "--no-compile", "--only-binary=:all:", "--require-hashes"])
        .args(["--requirement", REQUIREMENTS, "--target"])
        .arg(into)
        .env("PIP_REQUIRE_VIRTUALENV", "false")
        .env("PIP_USER", "false")
        .output()
        .map_err(|error| {
            format!("Fetching Z3 needs Python 3 with pip, but `python3` did not start: {error}.")
        })?;
    if pip.status.success() {
        return Ok(());
    }
    let complaint = String::from_utf8_lossy(&pip.stderr);
    Err(format!("`python3 -m pip` could not fetch z3-solver {VERSION}. It said:\n{complaint}"))
}

fn move_libraries(from: &Path, to: &Path) -> io::Result<()> {
    let mut names: Vec<_> =
        fs::read_dir(from)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<_>>()?;
    // The linker's file goes last: its presence says that the installation is whole.
    names.sort_by_key(|name| name == library_name());
    for name in names {
        // A file newer than the start of this script would make Cargo run it again.
        let earlier = SystemTime::now() - Duration::from_secs(24 * 60 * 60);
        fs::File::open(from.join(&name))?.set_modified(earlier)?;
        fs::rename(from.join(&name), to.join(&name))?;
    }
    Ok(())
}
