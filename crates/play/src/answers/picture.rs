//! The lists, arrays and trees in a counterexample, as shapes for the page to draw.

use refrain_diagnostics::FileId;
use refrain_ir::{DeclId, Program};
use refrain_syntax::ast::{Expr, ExprKind, ItemKind, Path};
use serde::Serialize;

/// A longer value would make a picture that is harder to read than its text.
const LONGEST_VALUE: usize = 2000;

#[derive(Serialize)]
pub struct Picture {
    /// The parameter, and the fields on the way to this part of it.
    caption: String,
    #[serde(flatten)]
    shape: Shape,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Shape {
    List { items: Vec<String> },
    Array { items: Vec<String> },
    Tree { root: Node },
}

#[derive(Serialize)]
struct Node {
    constructor: String,
    /// The arguments that are not subtrees.
    data: Vec<String>,
    children: Vec<Node>,
}

/// `value` is in source syntax.
pub fn pictures(program: &Program, parameter: &str, value: &str) -> Vec<Picture> {
    if value.len() > LONGEST_VALUE {
        return Vec::new();
    }
    let (items, errors) = refrain_syntax::parse_implementation(FileId::default(), value);
    match items.first().filter(|_| errors.is_empty()).map(|it| &it.kind) {
        Some(ItemKind::Expr(whole)) => Painter { program, value }.find(parameter.into(), whole),
        _ => Vec::new(),
    }
}

struct Painter<'a> {
    program: &'a Program,
    value: &'a str,
}

impl Painter<'_> {
    fn find(&self, caption: String, expr: &Expr) -> Vec<Picture> {
        if let Some(shape) = self.shape(expr) {
            return vec![Picture { caption, shape }];
        }
        let inside = |step: &dyn std::fmt::Display, it| self.find(format!("{caption}.{step}"), it);
        match &expr.kind {
            ExprKind::Construct(_, Some(payload)) => self.find(caption, payload),
            ExprKind::Tuple(parts) => (1..).zip(parts).flat_map(|(n, it)| inside(&n, it)).collect(),
            ExprKind::Record { fields, .. } => {
                fields.iter().flat_map(|(label, it)| inside(&label.name.text, it)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn shape(&self, expr: &Expr) -> Option<Shape> {
        let texts = |items: &[Expr]| {
            (!items.is_empty()).then(|| items.iter().map(|it| self.text(it)).collect())
        };
        match &expr.kind {
            ExprKind::List(items) => Some(Shape::List { items: texts(items)? }),
            ExprKind::Array(items) | ExprKind::Iarray(items) => {
                Some(Shape::Array { items: texts(items)? })
            }
            ExprKind::Construct(constructor, _) => {
                let mut readings = self.types_of(constructor).filter_map(|ty| self.node(ty, expr));
                Some(Shape::Tree { root: readings.find(|it| !it.children.is_empty())? })
            }
            _ => None,
        }
    }

    /// `None` unless a constructor of this type made the value.
    fn node(&self, ty: DeclId, expr: &Expr) -> Option<Node> {
        let ExprKind::Construct(constructor, payload) = &expr.kind else { return None };
        self.types_of(constructor).find(|&it| it == ty)?;
        let (mut data, mut children) = (Vec::new(), Vec::new());
        for argument in payload.iter().flat_map(|it| arguments(it)) {
            let subtrees = match &argument.kind {
                ExprKind::List(items) => items.iter().map(|it| self.node(ty, it)).collect(),
                _ => self.node(ty, argument).map(|it| vec![it]),
            };
            match subtrees.filter(|it| !it.is_empty()) {
                Some(subtrees) => children.extend(subtrees),
                None => data.push(self.text(argument)),
            }
        }
        Some(Node { constructor: constructor.name.text.to_string(), data, children })
    }

    /// Several types may have a constructor of this name.
    fn types_of(&self, constructor: &Path) -> impl Iterator<Item = DeclId> {
        let all = self.program.arenas.constructors.values();
        all.filter(|it| it.name.rsplit('.').next() == Some(&constructor.name.text))
            .map(|it| it.owner)
    }

    fn text(&self, expr: &Expr) -> String {
        self.value[expr.span.range()].into()
    }
}

fn arguments(payload: &Expr) -> Vec<&Expr> {
    match &payload.kind {
        ExprKind::Tuple(parts) => parts.iter().collect(),
        ExprKind::Record { fields, .. } => fields.iter().map(|(_, it)| it).collect(),
        _ => vec![payload],
    }
}
