//! The treemap: a box for each module and a tile for each definition, with areas by lines.

use std::cmp::Reverse;

use itertools::Itertools;
use maud::{Markup, html};
use refrain_driver::{STATUSES, Status, badness, status_word};
use streemap::Rect;

use super::marks::{sign, target};
use crate::map::{Id, Map, Module};

/// Roughly its size on a screen, which decides what has room for a label.
const WHOLE: Rect<f64> = Rect { x: 0.0, y: 0.0, w: 1000.0, h: 480.0 };
/// With more definitions than this, a module has one tile for each status.
const MAX_TILES: usize = 300;
const NEUTRAL: &str = "signatures and other lines";

struct Tile {
    name: String,
    status: Option<Status>,
    lines: usize,
    item: Option<Id>,
}

pub fn treemap(map: &Map) -> Markup {
    let is_detailed = map.modules.iter().map(|it| it.definitions.len()).sum::<usize>() <= MAX_TILES;
    html! {
        div.treemap {
            @for (module, area) in divide(WHOLE, &map.modules, |it| it.lines.total()) {
                div.box style=(position(area, WHOLE)) {
                    @for (it, part) in divide(area, &tiles(module, is_detailed), |it| it.lines) {
                        (tile(it, module, part, area))
                    }
                    a.name href=(target(module.id)) title=(module.name) {
                        span { (sign(module.status)) " " (module.name) }
                    }
                }
            }
        }
        ul.legend aria-label="Legend" {
            @for (status, word) in STATUSES {
                li { span.tile.(word) {} (sign(status)) " " (word) }
            }
            li { span.tile.other {} (NEUTRAL) }
        }
    }
}

/// The keyboard stops at each module and not at each tile, which leads to the same place.
fn tile(tile: &Tile, module: &Module, area: Rect<f64>, within: Rect<f64>) -> Markup {
    let word = tile.status.map(status_word);
    let lines = if tile.lines == 1 { "line" } else { "lines" };
    let status = word.map(|word| format!(", {word}")).unwrap_or_default();
    let title = format!("{}: {} {lines}{status}", tile.name, tile.lines);
    let last = tile.name.strip_prefix(&module.name).and_then(|rest| rest.rsplit('.').next());
    let has_room = area.w >= 44.0 && area.h >= if area.y == within.y { 46.0 } else { 22.0 };
    html! {
        a.tile.(word.unwrap_or("other")) href=(target(tile.item.unwrap_or(module.id)))
            tabindex="-1" title=(title) style=(position(area, within)) {
            @if let Some((status, label)) = tile.status.zip(last).filter(|_| has_room) {
                span { (sign(status)) " " (label) }
            } @else if tile.status.is_none() && has_room && area.w >= 120.0 {
                span { "signatures, other" }
            }
        }
    }
}

fn tiles(module: &Module, is_detailed: bool) -> Vec<Tile> {
    let all = module.definitions.iter();
    let mut tiles: Vec<Tile> = if is_detailed {
        all.map(|it| Tile {
            name: it.name.clone(),
            status: Some(it.status),
            lines: it.lines,
            item: it.item,
        })
        .collect()
    } else {
        let sums = all.map(|it| (badness(it.status), it.lines)).into_grouping_map().sum();
        let tile = |(rank, lines): (usize, usize)| {
            let name = format!("Definitions of {}", module.name);
            Tile { name, status: Some(STATUSES[rank].0), lines, item: None }
        };
        sums.into_iter().sorted().map(tile).collect()
    };
    let lines = module.lines.total() - tiles.iter().map(|tile| tile.lines).sum::<usize>();
    tiles.push(Tile {
        name: format!("{}: {NEUTRAL}", module.name),
        status: None,
        lines,
        item: None,
    });
    tiles
}

/// Shares an area among the things that have some size.
fn divide<T>(area: Rect<f64>, things: &[T], size: impl Fn(&T) -> usize) -> Vec<(&T, Rect<f64>)> {
    let mut parts: Vec<_> = things.iter().filter(|it| size(it) > 0).map(|it| (it, area)).collect();
    parts.sort_by_key(|(it, _)| Reverse(size(it)));
    streemap::squarify(area, &mut parts, |(it, _)| size(it) as f64, |part, found| part.1 = found);
    parts
}

fn position(area: Rect<f64>, within: Rect<f64>) -> String {
    let [left, width] = [area.x - within.x, area.w].map(|it| 100.0 * it / within.w);
    let [top, height] = [area.y - within.y, area.h].map(|it| 100.0 * it / within.h);
    format!("left:{left:.3}%;top:{top:.3}%;width:{width:.3}%;height:{height:.3}%")
}
