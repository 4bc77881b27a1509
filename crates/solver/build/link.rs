//! The build script of every crate that links the solver, since Cargo does not pass an rpath on.

mod rpath;

pub fn main() {
    let folder = std::env::var("DEP_REFRAIN_Z3_DIR")
        .expect("a crate that uses this build script must depend directly on refrain-solver");
    rpath::link_to_z3_in(&folder);
    println!("cargo::rerun-if-env-changed=DEP_REFRAIN_Z3_DIR");
}
