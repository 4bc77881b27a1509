//! Any text parses, as an implementation and as an interface, with errors that can be shown.

#![no_main]

use refrain_diagnostics::Sources;
use refrain_syntax::{parse_implementation, parse_interface};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut sources = Sources::default();
    let file = sources.add("input.ml", text);
    for parse in [parse_implementation, parse_interface] {
        let (_, errors) = parse(file, &sources[file].text);
        refrain_fuzz::show_all(&errors, &sources);
    }
});
