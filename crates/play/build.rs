//! A release build embeds these folders, and Cargo would not notice a new file in them.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none() {
        println!("cargo::rerun-if-changed=../../examples\ncargo::rerun-if-changed=page/dist");
    }
}
