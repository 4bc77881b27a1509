//! The graph of which module uses which: in layers if it is small, and else round a circle.

use std::f64::consts::TAU;

use layout::core::base::Orientation;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use maud::{Markup, html};
use refrain_driver::status_word;

use super::marks::{sign, target};
use crate::map::Module;

/// Layers get hard to follow past these sizes, and slow to find.
const MAX_LAYERED_MODULES: usize = 20;
const MAX_LAYERED_EDGES: usize = 50;
/// That of the style sheet's monospaced font.
const CHARACTER_WIDTH: f64 = 7.9;
const BOX_HEIGHT: f64 = 30.0;
/// How much of the circle each module takes.
const PITCH: f64 = 18.0;

/// The positions of a user and of what it uses.
type Edge = (usize, usize);

struct Drawing {
    /// The corners of the picture.
    bounds: (Point, Point),
    nodes: Vec<Markup>,
    /// The SVG path of each edge.
    paths: Vec<String>,
}

pub fn graph(modules: &[Module]) -> Markup {
    let position = |id| modules.binary_search_by_key(&id, |module| module.id).ok();
    let uses = modules.iter().enumerate().flat_map(|(user, module)| {
        module.uses.iter().filter_map(move |used| Some((user, position(used.id?)?)))
    });
    let edges: Vec<Edge> = uses.collect();
    if edges.is_empty() {
        return html! { p.quiet { "No module uses another, apart from the library's." } };
    }
    let is_small = modules.len() <= MAX_LAYERED_MODULES && edges.len() <= MAX_LAYERED_EDGES;
    let Drawing { bounds: (from, to), nodes, paths } =
        if is_small { in_layers(modules, &edges) } else { in_a_circle(modules, &edges) };

    // Each node has its edges again, to show while it has the pointer or the focus.
    let mut touching = vec![Vec::new(); modules.len()];
    for (&(user, used), path) in edges.iter().zip(&paths) {
        touching[user].push(("out", path));
        touching[used].push(("in", path));
    }
    let size = to.sub(from);
    html! {
        svg.graph.circle[!is_small] role="group" aria-label="Which module uses which"
            width=(size.x.ceil()) viewBox=(format!("{:.0} {:.0} {:.0} {:.0}", from.x, from.y, size.x, size.y)) {
            marker #arrow viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8"
                markerUnits="userSpaceOnUse" orient="auto" { path d="M0 0L8 4L0 8z" {} }
            @for path in &paths { path.edge d=(path) {} }
            @for ((module, node), edges) in modules.iter().zip(nodes).zip(touching) {
                @let word = status_word(module.status);
                g.node.(word) {
                    @for (class, path) in edges { path.edge.(class) d=(path) {} }
                    a href=(target(module.id)) { title { (module.name) ", " (word) } (node) }
                }
            }
        }
        p.quiet {
            "An arrow leads from a module to one that it uses. Point at a module, or give it the focus, "
            "to see what it uses (solid) and what uses it (dashed)."
        }
    }
}

fn label(module: &Module) -> String {
    format!("{} {}", sign(module.status), module.name)
}

fn width_of(module: &Module) -> f64 {
    label(module).chars().count() as f64 * CHARACTER_WIDTH
}

fn in_layers(modules: &[Module], edges: &[Edge]) -> Drawing {
    let mut graph = VisualGraph::new(Orientation::TopToBottom);
    let element = |module| {
        let size = Point::new(width_of(module) + 24.0, BOX_HEIGHT);
        Element::create(ShapeKind::new_box(""), StyleAttr::simple(), Orientation::TopToBottom, size)
    };
    let handles: Vec<_> = modules.iter().map(|module| graph.add_node(element(module))).collect();
    for (at, &(user, used)) in edges.iter().enumerate() {
        graph.add_edge(
            Arrow::simple_with_properties("", at.to_string()),
            handles[user],
            handles[used],
        );
    }
    let mut routes = Routes(vec![String::new(); edges.len()]);
    graph.do_it(false, false, false, &mut routes);

    let corners = graph.iter_nodes().map(|handle| graph.pos(handle).bbox(false));
    let join = |a: (Point, Point), b: (Point, Point)| {
        (
            Point::new(a.0.x.min(b.0.x), a.0.y.min(b.0.y)),
            Point::new(a.1.x.max(b.1.x), a.1.y.max(b.1.y)),
        )
    };
    let (from, to) = corners.reduce(join).expect("an edge has two ends");
    let node = |(module, &handle)| {
        let (place, label) = (graph.pos(handle), label(module));
        let (corner, size, centre) = (place.bbox(false).0, place.size(false), place.center());
        html! {
            rect x=(corner.x) y=(corner.y) width=(size.x) height=(size.y) rx="6" {}
            text x=(centre.x) y=(centre.y) text-anchor="middle" { (label) }
        }
    };
    let margin = Point::splat(12.0);
    let nodes = modules.iter().zip(&handles).map(node).collect();
    Drawing { bounds: (from.sub(margin), to.add(margin)), nodes, paths: routes.0 }
}

fn in_a_circle(modules: &[Module], edges: &[Edge]) -> Drawing {
    let count = modules.len() as f64;
    let radius = (count * PITCH / TAU).max(160.0);
    let angle = |at: usize| TAU * (at as f64 / count - 0.25);
    let point = |at, distance| Point::new(distance, 0.0).rotate(angle(at));
    let node = |(at, module)| {
        // The labels of the left half are turned over, to be read from the left.
        let (turn, x, anchor) = match angle(at).cos() < -1e-9 {
            true => (180.0, -radius - 4.0, "end"),
            false => (0.0, radius + 4.0, "start"),
        };
        let transform = format!("rotate({:.2})", angle(at).to_degrees() + turn);
        html! { text x=(x.round()) transform=(transform) text-anchor=(anchor) { (label(module)) } }
    };
    let path = |&(user, used): &Edge| {
        // Neighbours are joined near the rim, and opposites through the middle.
        let depth = 0.85 * (1.0 - ((angle(user) - angle(used)) / 2.0).sin().abs());
        let points = [(user, 1.0), (user, depth), (used, depth), (used, 1.0)];
        let [a, b, c, d] = points.map(|(at, share)| pair(point(at, radius * share)));
        format!("M{a}C{b} {c} {d}")
    };
    let reach = radius + modules.iter().map(width_of).fold(0.0, f64::max) + 12.0;
    Drawing {
        bounds: (Point::splat(-reach), Point::splat(reach)),
        nodes: modules.iter().enumerate().map(node).collect(),
        paths: edges.iter().map(path).collect(),
    }
}

fn pair(point: Point) -> String {
    format!("{:.1} {:.1}", point.x, point.y)
}

/// Takes the curve of each edge from the layout, and leaves all drawing to the page.
struct Routes(Vec<String>);

impl RenderBackend for Routes {
    fn draw_arrow(
        &mut self,
        curve: &[(Point, Point)],
        _: bool,
        _: (bool, bool),
        _: &StyleAttr,
        edge: Option<String>,
        _: &str,
    ) {
        let edge: usize = edge.and_then(|it| it.parse().ok()).expect("each edge has its position");
        let letters = ["M", " "].into_iter().chain(std::iter::repeat("S"));
        let piece = |(letter, &(first, second)): (&str, _)| {
            let between = if letter == "M" { "C" } else { " " };
            format!("{letter}{}{between}{}", pair(first), pair(second))
        };
        self.0[edge] = letters.zip(curve).map(piece).collect();
    }

    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }

    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_circle(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}

    fn draw_text(&mut self, _: Point, _: &str, _: &StyleAttr) {}

    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}
