//! Any text is typed and has its modes checked. What follows a form feed is its interface.

#![no_main]

use refrain_driver::{Analysis, Options, Project, with_workers};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files: Vec<_> = ["input.ml", "input.mli"].into_iter().zip(text.split('\x0c')).collect();
    let project = Project::in_memory(&files);
    let analyze = || {
        let analysis = Analysis::new(&project, Options::default());
        let of_modes = analysis.written().flat_map(|(id, _)| analysis.modes().diagnostics(id));
        refrain_fuzz::show_all(analysis.diagnostics.iter().chain(of_modes), &analysis.sources);
    };
    with_workers(None, &[], analyze).unwrap();
});
