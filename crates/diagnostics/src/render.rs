//! Diagnostics as text for a terminal.
//!
//! Ariadne draws the labels. It is given only an excerpt, so the cost of a diagnostic does not
//! depend on the size of its file, and the margin with the true line numbers is added afterwards.

mod excerpt;

use ariadne::{Color, Config, Fmt, Report, ReportKind, Source};

use crate::{Diagnostic, Label, Severity, Sources};
use excerpt::Excerpt;

const SECONDARY: Color = Color::Cyan;

/// The whole report, ending in a newline.
pub fn render(diagnostic: &Diagnostic, sources: &Sources, colour: bool) -> String {
    let (severity, primary) = match diagnostic.severity {
        Severity::Error => ("Error", Color::Red),
        Severity::Warning => ("Warning", Color::Yellow),
    };
    let paint = |text: &str, tint| if colour { text.fg(tint).to_string() } else { text.into() };
    let title = paint(&format!("{severity}[{}]:", diagnostic.code), primary);
    let mut lines = vec![format!("{title} {}", diagnostic.message)];

    let labels = labels_in_order(diagnostic);
    let excerpts: Vec<_> = (labels.chunk_by(|a, b| a.span.file == b.span.file))
        .map(|labels| (labels, Excerpt::new(&sources[labels[0].span.file], labels)))
        .collect();
    let last_line = excerpts.iter().flat_map(|(_, excerpt)| &excerpt.line_numbers).max();
    let width = last_line.map_or(1, |line| line.to_string().len());

    for (labels, excerpt) in &excerpts {
        let file = labels[0].span.file;
        let place = if file == diagnostic.span.file { diagnostic.span } else { labels[0].span };
        let at = sources.start(place);
        lines.push(format!(" {:width$} ╭─ {}:{}:{}", "", sources[file].name, at.line, at.column));
        let tint = |label: &Label| if label.span == diagnostic.span { primary } else { SECONDARY };
        let drawing = draw(excerpt, labels, tint, colour);
        lines.extend(drawing.lines().filter_map(|row| renumber(row, excerpt, width)).skip(1));
    }

    lines.extend(diagnostic.notes.iter().cloned());
    let help = |advice| format!("{} {advice}", paint("Help:", SECONDARY));
    lines.extend(diagnostic.help.iter().map(help));
    let lines = lines.iter().flat_map(|text| text.split('\n'));
    lines.flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// The labels by file, the diagnostic's own first, and then by place. One is at its span.
fn labels_in_order(diagnostic: &Diagnostic) -> Vec<Label> {
    let mut labels = diagnostic.labels.clone();
    if labels.iter().all(|label| label.span != diagnostic.span) {
        labels.push(Label { span: diagnostic.span, message: "here".into() });
    }
    labels.sort_by_key(|label| (label.span.file != diagnostic.span.file, label.span));
    labels
}

fn draw(
    excerpt: &Excerpt,
    labels: &[Label],
    tint: impl Fn(&Label) -> Color,
    colour: bool,
) -> String {
    let mut placed: Vec<_> = labels.iter().zip(&excerpt.ranges).collect();
    // Ariadne starts a new listing whenever a label ends on an earlier line than the one before.
    placed.sort_by_key(|(_, range)| excerpt.row_of(range.end - 1));
    let labels = placed.into_iter().map(|(label, range)| {
        let drawn =
            ariadne::Label::new(range.clone()).with_message(label.message.replace('\n', " "));
        if colour { drawn.with_color(tint(label)) } else { drawn }
    });
    let mut drawing = Vec::new();
    Report::build(ReportKind::Error, 0..0)
        .with_config(Config::new().with_color(colour))
        .with_labels(labels)
        .finish()
        .write(Source::from(&excerpt.text), &mut drawing)
        .expect("writing to memory cannot fail");
    String::from_utf8_lossy(&drawing).replace(excerpt::PADDING, "")
}

/// Replaces the margin of a drawn row. Ariadne's own heading and footer have none.
fn renumber(row: &str, excerpt: &Excerpt, width: usize) -> Option<String> {
    let (margin, rest) = row.split_at(row.find(['│', '┆'])?);
    let digits = margin.trim_end().rsplit(|c: char| !c.is_ascii_digit()).next()?;
    Some(match digits.parse::<usize>() {
        Ok(row) => format!(" {:width$} {rest}", excerpt.line_numbers[row - 1]),
        Err(_) => format!(" {:width$} {rest}", ""),
    })
}
