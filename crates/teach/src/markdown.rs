//! The headings and fenced blocks of a Markdown page.

use std::mem::take;
use std::ops::Range;

use include_dir::Dir;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag, TagEnd};

/// A block that opens with "```language" or "```language label".
pub struct Fence<'a> {
    pub language: &'a str,
    pub label: Option<&'a str>,
    pub code: &'a str,
    /// The place of `code`.
    pub inside: Range<usize>,
    /// The place of the block with its fences.
    pub whole: Range<usize>,
}

pub fn fences(page: &str) -> impl Iterator<Item = Fence<'_>> {
    Parser::new(page).into_offset_iter().filter_map(|(event, whole)| {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) = event else { return None };
        let block = page[whole.clone()].trim_end();
        let (opening, _) = block.split_once('\n')?;
        let inside = whole.start + opening.len() + 1..whole.start + block.rfind('\n')? + 1;
        let mut words = opening.trim_start_matches('`').split_whitespace();
        let (language, label) = (words.next().unwrap_or_default(), words.next());
        Some(Fence { language, label, code: &page[inside.clone()], inside, whole })
    })
}

/// A heading, and the text up to the next one of its level.
pub struct Section<'a> {
    pub title: &'a str,
    pub body: &'a str,
}

pub fn sections(page: &str, wanted: HeadingLevel) -> Vec<Section<'_>> {
    let headings = Parser::new(page).into_offset_iter().filter_map(|(event, place)| {
        matches!(event, Event::Start(Tag::Heading { level, .. }) if level == wanted)
            .then_some(place)
    });
    let headings: Vec<_> = headings.collect();
    let start_of = |index: usize| headings.get(index).map_or(page.len(), |it| it.start);
    let section = |(index, heading): (usize, &Range<usize>)| Section {
        title: page[heading.clone()].trim_start_matches('#').trim(),
        body: &page[heading.end..start_of(index + 1)],
    };
    headings.iter().enumerate().map(section).collect()
}

/// Paragraphs filled for a terminal, and code indented. A link is followed by the page's path.
pub fn to_plain_text(markdown: &str) -> String {
    let (mut blocks, mut text, mut link) = (Vec::new(), String::new(), String::new());
    for event in Parser::new(markdown) {
        match event {
            Event::Text(words) => text += &words,
            Event::Code(code) => text += &format!("`{code}`"),
            Event::SoftBreak => text += " ",
            Event::Start(Tag::Link { dest_url, .. }) => link = path_in_sources(&dest_url),
            Event::End(TagEnd::Link) => text += &format!(" ({link})"),
            Event::End(TagEnd::Paragraph) => {
                blocks.push(textwrap::fill(&take(&mut text), layout()))
            }
            Event::End(TagEnd::CodeBlock) => {
                blocks.push(textwrap::indent(take(&mut text).trim_end(), "    "))
            }
            _ => {}
        }
    }
    blocks.join("\n\n")
}

/// For a page that is taken out of `docs/`: a link that leaves its folder becomes words and a path.
pub fn without_outward_links(page: &str) -> String {
    let (mut text, mut done) = (String::new(), 0);
    for (event, place) in Parser::new(page).into_offset_iter() {
        if let Event::Start(Tag::Link { dest_url, .. }) = event
            && dest_url.starts_with("../")
            && let Some((words, _)) = page[place.start + 1..place.end].rsplit_once("](")
        {
            let (before, path) = (&page[done..place.start], path_in_sources(&dest_url));
            text += &format!("{before}{words} (`{path}` in Refrain's sources)");
            done = place.end;
        }
    }
    text + &page[done..]
}

/// Where a link from a subfolder of `docs/` leads.
fn path_in_sources(link: &str) -> String {
    link.replace("../../", "").replace("../", "docs/")
}

fn layout() -> textwrap::Options<'static> {
    textwrap::Options::new(80).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// The name and text of each page of an embedded folder, in order of name, less its index.
pub fn pages(folder: &'static Dir) -> impl Iterator<Item = (&'static str, &'static str)> {
    let pages = folder.files().filter_map(|file| {
        Some((file.path().to_str()?.strip_suffix(".md")?, file.contents_utf8()?))
    });
    pages.filter(|&(name, _)| name != "README")
}
