//! The page's listing of a module, and of a piece of trust.

use maud::{Markup, html};

use super::marks::{anchor, badge, lines, links, links_in, source};
use crate::map::{Item, Module, Support, Trust};

pub fn module(module: &Module) -> Markup {
    html! {
        section.module id=(anchor(module.id)) {
            h2 { (module.name) " " (badge(module.status)) }
            dl.facts {
                dt { "Files" } dd { (module.files.join(", ")) }
                dt { "Lines" } dd { (lines(module.lines)) }
                (links("Uses", &module.uses))
            }
            @if let Some(doc) = &module.doc { p.doc { (doc) } }
            @if module.items.is_empty() { p.quiet { "It exports nothing." } }
            @for it in &module.items { (item(it, &module.name, false)) }
            @if !module.helpers.is_empty() { h3 { "Not exported, but contracts rest on" } }
            @for it in &module.helpers { (item(it, &module.name, true)) }
        }
    }
}

fn item(item: &Item, module: &str, is_helper: bool) -> Markup {
    html! {
        div.item id=(anchor(item.id)) {
            div { @if let Some(status) = item.status { (badge(status)) } }
            div.text style=[(item.depth > 0).then(|| format!("--depth:{}", item.depth))] {
                span.place { (item.place) }
                @if is_helper { p.holder { (item.name) } }
                @if let Some(doc) = &item.doc { p.doc { (doc) } }
                (source(&item.text))
                @if let Some(caveat) = item.specification.and_then(|it| it.caveat()) {
                    p.caveat { (caveat) }
                }
                dl.facts {
                    @if let Some(raised) = &item.may_raise { dt { "May raise" } dd { (raised) } }
                    (support(&item.support, module))
                    (links("Given", &item.trusts))
                }
            }
        }
    }
}

pub fn trust(trust: &Trust) -> Markup {
    html! {
        div.item id=(anchor(trust.id)) {
            div { span.badge { (trust.kind.word()) } }
            div.text {
                span.place { (trust.place) }
                p.holder { (trust.name) }
                (source(&trust.text))
                dl.facts {
                    @for claim in &trust.claims { dt { "Claims" } dd { (source(claim)) } }
                    (support(&trust.support, ""))
                    (links("Needed by", &trust.dependents))
                }
            }
        }
    }
}

fn support(Support { rests_on, library }: &Support, module: &str) -> Markup {
    html! {
        (links_in(module, "Rests on", rests_on))
        @if !library.is_empty() { dt { "From the library" } dd { (library.join(", ")) } }
    }
}
