//! Embeds the standard library, gives this build of the checker an identity, and links the solver.

#[path = "../solver/build/link.rs"]
mod link;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use walkdir::WalkDir;

fn main() -> io::Result<()> {
    link::main();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    list_library(&root.join("stdlib"))?;
    println!("cargo::rustc-env=REFRAIN_IDENTITY={}", identity(&root)?);
    Ok(())
}

fn list_library(folder: &Path) -> io::Result<()> {
    let mut rows = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let Some(stem) = file.strip_suffix(".ml").filter(|_| !file.starts_with('.')) else {
            continue;
        };
        let module = stem[..1].to_uppercase() + &stem[1..];
        rows.push(format!("({module:?}, \"stdlib/{file}\", include_str!({path:?}))"));
    }
    rows.sort();
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    fs::write(out.join("stdlib.rs"), format!("&[{}]", rows.join(",\n")))
}

/// A hash of all that the checker is built from, so that no build believes another's cache.
fn identity(root: &Path) -> io::Result<blake3::Hash> {
    let mut inputs = vec![root.join("Cargo.lock"), root.join("stdlib")];
    for entry in fs::read_dir(root.join("crates"))? {
        inputs.extend(Some(entry?.path().join("src")).filter(|sources| sources.is_dir()));
    }
    inputs.sort();
    let mut hasher = blake3::Hasher::new();
    for input in inputs {
        println!("cargo::rerun-if-changed={}", input.display());
        for entry in WalkDir::new(input).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                hasher.update(entry.file_name().as_encoded_bytes());
                hasher.update(blake3::hash(&fs::read(entry.path())?).as_bytes());
            }
        }
    }
    Ok(hasher.finalize())
}
