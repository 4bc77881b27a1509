//! `include_dir!` does not tell Cargo of a page that is added.

fn main() {
    println!("cargo::rerun-if-changed=../../docs/errors");
    println!("cargo::rerun-if-changed=../../docs/tutorial");
}
