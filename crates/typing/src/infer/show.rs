//! Shapes in source syntax.

use refrain_ir::{Label, Program, Shape, ShapeId, TypeVarId};
use smol_str::{SmolStr, format_smolstr};

use super::{SCALARS, Slot, Slots};
use crate::typer::Typer;

/// Past this many bytes the rest of a type is left out.
const MAX_LENGTH: usize = 300;

/// The name of each variable that inference left unknown. A [`Printer`] tells them apart.
pub const UNKNOWN: &str = "_a";

/// A shape of a finished program, as a user would write it.
pub fn show_shape(program: &Program, shape: ShapeId) -> String {
    Printer::new(program).show(shape)
}

/// `a` to `z`, then `a1` and so on.
pub fn letter_name(index: usize) -> SmolStr {
    let letter = char::from(b'a' + (index % 26) as u8);
    match index / 26 {
        0 => format_smolstr!("{letter}"),
        round => format_smolstr!("{letter}{round}"),
    }
}

/// Shows several shapes, with one name for each unknown that they share.
pub struct Printer<'a> {
    program: &'a Program,
    slots: Option<&'a Slots>,
    unknowns: Vec<Unknown>,
    text: String,
}

#[derive(PartialEq)]
enum Unknown {
    Open(ShapeId),
    Settled(TypeVarId),
}

/// The loosest form that may stand at a place without parentheses.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Place {
    Arrow,
    Tuple,
    Atom,
}

impl Typer<'_> {
    pub fn printer(&self) -> Printer<'_> {
        Printer { slots: Some(&self.slots), ..Printer::new(&self.program) }
    }
}

impl<'a> Printer<'a> {
    /// For the shapes of a finished program.
    pub fn new(program: &'a Program) -> Self {
        Printer { program, slots: None, unknowns: Vec::new(), text: String::new() }
    }

    pub fn show(&mut self, shape: ShapeId) -> String {
        self.write(shape, Place::Arrow, 0);
        std::mem::take(&mut self.text)
    }

    /// The top of a shape, unless it is unknown.
    pub fn head(&self, shape: ShapeId) -> Option<&'a Shape> {
        let Some(slots) = self.slots else { return Some(&self.program[shape]) };
        let root = slots.root(shape);
        (!matches!(slots.get(root), Slot::Unknown { .. })).then(|| &self.program[root])
    }

    fn write(&mut self, shape: ShapeId, place: Place, depth: usize) {
        if self.text.len() + depth * 4 > MAX_LENGTH {
            return self.text.push('…');
        }
        let node = self.head(shape);
        let bracketed = match node {
            Some(Shape::Arrow(..)) => place > Place::Arrow,
            Some(Shape::Tuple(_)) => place > Place::Tuple,
            _ => false,
        };
        self.text.extend(bracketed.then_some('('));
        match node {
            None => self.write_unknown(shape),
            Some(&Shape::Var(variable)) if self.program[variable].name == UNKNOWN => {
                self.write_letter(Unknown::Settled(variable));
            }
            Some(Shape::Var(variable)) => self.text.extend(["'", &self.program[*variable].name]),
            Some(Shape::Scalar(scalar)) => self.text.push_str(SCALARS[*scalar as usize].1),
            Some(Shape::Tuple(components)) => self.write_all(components, " * ", Place::Atom, depth),
            Some(Shape::Named(decl, arguments)) => {
                if let [only] = arguments[..] {
                    self.write(only, Place::Atom, depth + 1);
                    self.text.push(' ');
                } else if !arguments.is_empty() {
                    self.text.push('(');
                    self.write_all(arguments, ", ", Place::Arrow, depth);
                    self.text.push_str(") ");
                }
                self.text.push_str(&self.program[*decl].name);
            }
            Some(Shape::Arrow(label, parameter, result)) => {
                let parameter = self.write_label(label, *parameter);
                self.write(parameter, Place::Tuple, depth + 1);
                self.text.push_str(" -> ");
                self.write(*result, Place::Arrow, depth);
            }
        }
        self.text.extend(bracketed.then_some(')'));
    }

    /// Gives the shape to write after the label: an optional parameter does not show its `option`.
    fn write_label(&mut self, label: &Label, parameter: ShapeId) -> ShapeId {
        match label {
            Label::None => {}
            Label::Named(name) => self.text.extend([name, ":"]),
            Label::Optional(name) => self.text.extend(["?", name, ":"]),
        }
        match (label, self.head(parameter)) {
            (Label::Optional(_), Some(Shape::Named(_, payload))) => payload[0],
            _ => parameter,
        }
    }

    fn write_all(&mut self, shapes: &[ShapeId], separator: &str, place: Place, depth: usize) {
        for (index, &shape) in shapes.iter().enumerate() {
            self.text.extend((index > 0).then_some(separator));
            let is_last_shown = self.text.len() > MAX_LENGTH;
            self.write(shape, place, depth + 1);
            if is_last_shown {
                break;
            }
        }
    }

    /// An unknown that the user did not name is `'_a`, so that it cannot be taken for their `'a`.
    fn write_unknown(&mut self, shape: ShapeId) {
        let slots = self.slots.expect("only inference has unknowns");
        let root = slots.root(shape);
        if let Slot::Unknown { name: Some(variable), .. } = slots.get(root) {
            return self.text.extend(["'", &self.program[variable].name]);
        }
        self.write_letter(Unknown::Open(root));
    }

    fn write_letter(&mut self, unknown: Unknown) {
        let index = self.unknowns.iter().position(|known| *known == unknown).unwrap_or_else(|| {
            self.unknowns.push(unknown);
            self.unknowns.len() - 1
        });
        self.text.extend(["'_", &letter_name(index)]);
    }
}
