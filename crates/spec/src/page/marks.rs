//! The small parts that recur on the page: statuses, links and source text.

use maud::{Markup, html};
use refrain_driver::{Status, status_word};
use refrain_syntax::Token;

use crate::map::{Id, Lines, Reference};

/// Tells the statuses apart where colour does not.
pub fn sign(status: Status) -> &'static str {
    match status {
        Status::Proved => "✓",
        Status::Tested => "≈",
        Status::Trusted => "◆",
        Status::Blocked => "–",
        Status::Unproved => "?",
        Status::Refuted => "✗",
        Status::Invalid => "!",
    }
}

pub fn mark(status: Status) -> Markup {
    let word = status_word(status);
    html! { span.mark.(word) role="img" aria-label=(word) title=(word) { (sign(status)) } }
}

pub fn badge(status: Status) -> Markup {
    let word = status_word(status);
    html! { span.badge.(word) { span aria-hidden="true" { (sign(status)) " " } (word) } }
}

pub fn lines(Lines { spec, code, proof }: Lines) -> String {
    format!("{spec}\u{a0}specification, {code}\u{a0}code, {proof}\u{a0}proof")
}

pub fn anchor(id: Id) -> String {
    format!("n{id}")
}

pub fn target(id: Id) -> String {
    format!("#{}", anchor(id))
}

/// A row of a definition list, or nothing if there are no references.
pub fn links(title: &str, references: &[Reference]) -> Markup {
    links_in("", title, references)
}

/// The same, with names as they would be written inside a module.
pub fn links_in(module: &str, title: &str, references: &[Reference]) -> Markup {
    html! {
        @if !references.is_empty() {
            dt { (title) }
            dd {
                @for (at, reference) in references.iter().enumerate() {
                    @let name = reference.name_in(module);
                    @if at > 0 { ", " }
                    @if let Some(id) = reference.id { a href=(target(id)) { (name) } } @else { (name) }
                }
            }
        }
    }
}

pub fn source(text: &str) -> Markup {
    let (mut parts, mut done) = (Vec::new(), 0);
    for lexeme in refrain_syntax::tokens(text) {
        let range = lexeme.start as usize..lexeme.end as usize;
        if let Some(class) = class_of(lexeme.token, &text[range.clone()]) {
            parts.push((&text[done..range.start], class, &text[range.clone()]));
            done = range.end;
        }
    }
    html! {
        pre { @for (plain, class, word) in parts { (plain) span class=(class) { (word) } } (&text[done..]) }
    }
}

fn class_of(token: Token, text: &str) -> Option<&'static str> {
    match token {
        Token::Comment => Some("comment"),
        Token::String | Token::Char | Token::Int | Token::Bigint | Token::Float | Token::Bool => {
            Some("literal")
        }
        Token::Lower | Token::Label => None,
        _ => text.starts_with(|first: char| first.is_ascii_lowercase()).then_some("keyword"),
    }
}
