//! Lists the standard library's files, so that they are embedded, and links the solver.

#[path = "../solver/build/link.rs"]
mod link;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    link::main();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../stdlib");
    println!("cargo::rerun-if-changed={}", folder.display());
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
