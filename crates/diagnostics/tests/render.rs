//! How diagnostics look, on ordinary sources and awkward ones.

use insta::assert_snapshot;
use refrain_diagnostics::{Code, Diagnostic, FileId, Kind, Sources, Span, render};

const CODE: Code = Code(Kind::Type, 1);

fn file(text: &str) -> (Sources, FileId) {
    let mut sources = Sources::default();
    let file = sources.add("a.ml", text);
    (sources, file)
}

fn span_of(sources: &Sources, file: FileId, part: &str) -> Span {
    let start = sources[file].text.find(part).expect("the part is in the file");
    Span::new(file, start..start + part.len())
}

/// An error at the first of `parts`, each labelled with its index.
fn labelled(text: &str, parts: &[&str]) -> String {
    let (sources, file) = file(text);
    let spans: Vec<_> = parts.iter().map(|part| span_of(&sources, file, part)).collect();
    let mut error = Diagnostic::error(CODE, spans[0], "wrong");
    for (index, span) in spans.into_iter().enumerate() {
        error = error.label(span, format!("label {index}"));
    }
    render(&error, &sources, false)
}

fn at(text: &str, offset: usize) -> String {
    let (sources, file) = file(text);
    render(&Diagnostic::warning(CODE, Span::new(file, offset..offset), "odd"), &sources, false)
}

#[test]
fn labels_then_notes_then_help() {
    let (sources, file) = file("let half n : {r : int | r < n} =\n  n / 2\n");
    let error = Diagnostic::error(Code(Kind::Refuted, 1), span_of(&sources, file, "n / 2"), "no")
        .label(span_of(&sources, file, "n / 2"), "gives 0")
        .label(span_of(&sources, file, "r < n"), "this is false")
        .note("Counterexample: half 0")
        .help("require `n > 0`");
    assert_snapshot!(render(&error, &sources, false));
    assert!(render(&error, &sources, true).contains('\x1b'));
}

#[test]
fn distant_lines_and_a_span_over_many() {
    let text = format!("first\nbegin\n{}end\n\n\nlast", "  middle\n".repeat(1000));
    let block = &text[6..text.len() - 7];
    assert_snapshot!(labelled(&text, &["last", block, "first"]));
}

#[test]
fn tabs_and_wide_characters() {
    assert_snapshot!(labelled("\tlet é = \"日本\" ^\tnaïve\n", &["naïve", "日本"]));
}

#[test]
fn crlf_looks_like_lf() {
    let text = "one\ntwo three\nfour\n";
    let parts = ["three", "four"];
    assert_eq!(labelled(&text.replace('\n', "\r\n"), &parts), labelled(text, &parts));
}

#[test]
fn empty_spans() {
    assert_snapshot!([at("", 0), at("a b", 2), at("a b", 3), at("a b\r\n", 5)].concat());
}

#[test]
fn a_huge_line_is_clipped() {
    let text = format!("{0} left {0} right {0}", "é + ".repeat(10_000));
    assert_snapshot!(labelled(&text, &["left", "right"]));
}

#[test]
fn labels_in_two_files() {
    let mut sources = Sources::default();
    let interface = sources.add("a.mli", &format!("{}val x : int\n", "\n".repeat(11)));
    let implementation = sources.add("a.ml", "let x = true\n");
    let error = Diagnostic::error(CODE, span_of(&sources, implementation, "true"), "wrong")
        .label(span_of(&sources, interface, "int"), "declared here");
    assert_snapshot!(render(&error, &sources, false));
}

#[test]
fn every_span_of_an_awkward_file_renders_cleanly() {
    let text = "a\r\n\r\n\té\x1b[0m\u{2028}│ \x0c\r\r\n\n日 \n";
    let (sources, file) = file(text);
    let offsets: Vec<_> = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect();
    for (index, &start) in offsets.iter().enumerate() {
        for &end in &offsets[index..] {
            let error = Diagnostic::error(CODE, Span::new(file, start..end), "wrong");
            let shown = render(&error, &sources, false);
            assert!(shown.contains("here") && !shown.contains(['\x1b', '\r']), "{shown}");
            assert!(shown.lines().all(|line| line == line.trim_end()), "{shown}");
        }
    }
}
