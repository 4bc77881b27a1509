//! The map as one web page. It has no script and loads nothing, and its policy forbids both.

mod graph;
mod interface;
mod marks;
mod treemap;

use itertools::Itertools;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use refrain_driver::{STATUSES, Status};

use crate::map::{Map, Specification};
use marks::{badge, lines, links, mark};

const STYLE: &str = include_str!("page/style.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub fn to_page(map: &Map) -> String {
    let subject = match &map.modules[..] {
        [only] => only.name.clone(),
        all => format!("{} modules", all.len()),
    };
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "Specification of " (subject) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                a.skip href="#content" { "Skip to the content" }
                (navigation(map))
                main #content tabindex="-1" {
                    h1 { "Specification of " (subject) }
                    (summary(map))
                    (problems(map))
                    section #status { h2 { "Status, by lines" } (treemap::treemap(map)) }
                    section #dependencies { h2 { "Dependencies" } (graph::graph(&map.modules)) }
                    (trust(map))
                    (unspecified(map))
                    @for module in &map.modules { (interface::module(module)) }
                }
            }
        }
    };
    page.into_string()
}

fn navigation(map: &Map) -> Markup {
    html! {
        nav aria-label="Contents" {
            ul {
                @if !map.problems.is_empty() { li { a href="#problems" { "Errors and warnings" } } }
                li { a href="#status" { "Status" } }
                li { a href="#dependencies" { "Dependencies" } }
                li { a href="#trust" { "Taken on trust" } }
                li { a href="#unspecified" { "No specification" } }
            }
            ul.modules {
                @for module in &map.modules {
                    li { a href=(marks::target(module.id)) { (mark(module.status)) (module.name) } }
                }
            }
        }
    }
}

fn summary(map: &Map) -> Markup {
    let functions =
        || map.modules.iter().flat_map(|it| &it.items).filter(|it| it.specification.is_some());
    let counts = functions().filter_map(|it| it.status).counts_by(refrain_driver::badness);
    let tallies: Vec<(Status, usize)> =
        counts.into_iter().sorted().map(|(rank, count)| (STATUSES[rank].0, count)).collect();
    html! {
        dl.summary {
            div {
                dt { "Exported functions" }
                dd.figure { (functions().count()) }
                dd.tallies { @for (status, count) in tallies { span { (count) " " (badge(status)) } } }
            }
            div {
                dt { a href="#unspecified" { "With no specification" } }
                dd.figure { (map.unspecified.len()) }
            }
            div { dt { a href="#trust" { "Taken on trust" } } dd.figure { (map.trust.len()) } }
            div {
                dt { "Lines" }
                dd.figure { (map.lines.total()) }
                dd { (lines(map.lines)) }
            }
        }
    }
}

fn problems(map: &Map) -> Markup {
    html! {
        @if !map.problems.is_empty() {
            section #problems {
                h2 { "Errors and warnings" }
                ul.problems { @for problem in &map.problems { li { (problem) } } }
            }
        }
    }
}

fn trust(map: &Map) -> Markup {
    html! {
        section #trust {
            h2 { "Taken on trust" }
            @if map.trust.is_empty() {
                p.quiet { "Nothing: there is no " code { "assume_" } ", no axiom and no trusted interface." }
            }
            @for trust in &map.trust { (interface::trust(trust)) }
        }
    }
}

fn unspecified(map: &Map) -> Markup {
    let items = map.modules.iter().flat_map(|module| &module.items);
    let asking = items.filter(|item| item.specification == Some(Specification::Precondition));
    let asking: Vec<_> = asking.map(|item| item.reference()).collect();
    html! {
        section #unspecified {
            h2 { "No specification" }
            @if map.unspecified.is_empty() {
                p.quiet { "Something is said of every exported function." }
            }
            dl.facts {
                (links("Nothing is said of", &map.unspecified))
                (links("A precondition, and no promise", &asking))
            }
        }
    }
}
