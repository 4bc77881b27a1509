//! What the targets share. The product catches its own panics, but none is missed here:
//! libFuzzer's panic hook aborts before any unwinding starts.

use refrain_diagnostics::{Diagnostic, Sources, render};

/// Panics unless each diagnostic points into its file, and can be shown.
pub fn show_all<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>, sources: &Sources) {
    for diagnostic in diagnostics {
        let labels = diagnostic.labels.iter().map(|label| label.span);
        for span in labels.chain([diagnostic.span]) {
            assert!(sources[span.file].text.get(span.range()).is_some(), "{diagnostic:?}");
        }
        assert!(render(diagnostic, sources, false).contains(&diagnostic.code.to_string()));
    }
}
