//! Markdown as HTML for the page.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};
use refrain_teach::lessons;

/// A link to a lesson stays one. Other pages are not served, so a link to one is given as its path.
pub fn to_html(markdown: &str) -> String {
    let mut is_served = false;
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).map(|event| match event {
        Event::Start(Tag::Link { dest_url, link_type, title, id }) => {
            let page = dest_url.split('#').next().unwrap_or_default();
            let stem = page.rsplit('/').next().and_then(|it| it.strip_suffix(".md"));
            let lesson = lessons().iter().find(|it| Some(it.id) == stem);
            is_served = lesson.is_some();
            match lesson {
                Some(lesson) => {
                    let dest_url = format!("#lesson/{}", lesson.id).into();
                    Event::Start(Tag::Link { dest_url, link_type, title, id })
                }
                None => Event::InlineHtml(reference(page).into()),
            }
        }
        Event::End(TagEnd::Link) if !is_served => Event::InlineHtml("</cite>".into()),
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        other => other,
    });
    let mut text = String::new();
    html::push_html(&mut text, events);
    text
}

fn reference(page: &str) -> String {
    let is_plain = |it: &char| it.is_ascii_alphanumeric() || "/:._-".contains(*it);
    let path: String = page.trim_start_matches("../").chars().filter(is_plain).collect();
    format!("<cite title=\"See {path} in the manual\">")
}
