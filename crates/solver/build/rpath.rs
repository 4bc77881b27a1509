//! Tells the linker and the loader where Z3 is.

/// Applies to the binaries, examples and tests of the crate whose build script calls it.
pub fn link_to_z3_in(folder: &str) {
    println!("cargo::rustc-link-search=native={folder}");
    let origin = match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("windows") => return,
        Ok("macos") => "@loader_path",
        _ => "$ORIGIN",
    };
    for path in [&format!("{origin}/../lib/refrain"), folder] {
        for arg in ["-Xlinker", "-rpath", "-Xlinker", path] {
            println!("cargo::rustc-link-arg={arg}");
        }
    }
}
