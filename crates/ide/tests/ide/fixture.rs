//! A project in one string. A line `--- name.ml` starts a file, and `$0` is the cursor.

use refrain_diagnostics::Span;
use refrain_driver::{Analysis, Options, Project};
use refrain_ide::Place;

pub fn analyze(files: &[(String, String)]) -> Analysis {
    let files: Vec<(&str, &str)> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    let options = Options { index: true, ..Options::default() };
    let analysis = Analysis::new(&Project::in_memory(&files), options);
    assert!(analysis.crash.is_none(), "typing crashed on {files:#?}");
    analysis
}

pub fn fixture(text: &str) -> (Analysis, Place) {
    let text = if text.starts_with("--- ") { text.into() } else { format!("--- main.ml\n{text}") };
    let parts = text.split("--- ").skip(1).map(|part| part.split_once('\n').unwrap());
    let cursor = parts.clone().find_map(|(name, text)| Some((name, text.find("$0")?)));
    let files: Vec<_> = parts.map(|(name, text)| (name.into(), text.replace("$0", ""))).collect();
    let analysis = analyze(&files);
    let (name, offset) = cursor.unwrap_or((&files[0].0, 0));
    let at = Place::new(analysis.file(name.as_ref()).unwrap(), offset as u32);
    (analysis, at)
}

/// `file:line:column` for each span.
pub fn places(analysis: &Analysis, spans: impl IntoIterator<Item = Span>) -> String {
    let place = |span: Span| {
        let start = analysis.sources.start(span);
        format!("{}:{}:{}", analysis.sources[span.file].name, start.line, start.column)
    };
    spans.into_iter().map(place).collect::<Vec<_>>().join(" ")
}

/// Compares the answer for each fixture with the one expected, and reports all that differ.
#[track_caller]
pub fn check(answer: impl Fn(&Analysis, Place) -> String, cases: &[(&str, &str)]) {
    let mut failures = String::new();
    for (text, expected) in cases {
        let (analysis, at) = fixture(text);
        let found = answer(&analysis, at);
        if found != *expected {
            failures += &format!("\n{text}\n  expected {expected:?}\n     found {found:?}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}
