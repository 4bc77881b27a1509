//! The functions of an interface, as ways to make a value whose type hides its constructors.

use refrain_ir::{ConstructorId, DeclId, Program, Shape, ShapeId, VarId};

/// A top-level value, and where a call with all its arguments leaves what it makes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Maker {
    pub function: VarId,
    pub gives: Gives,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Gives {
    /// The result, or the part of it that these steps lead to.
    Result(Vec<Pick>),
    /// The argument at this position, which the call mutates.
    Argument(usize),
}

/// A step into a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pick {
    Part { index: usize, of: usize },
    Field { constructor: ConstructorId, index: usize },
}

impl Pick {
    /// The steps to the parts of a tuple, or to the fields that are a parameter of their type.
    pub fn all(program: &Program, whole: ShapeId) -> Vec<(Pick, ShapeId)> {
        let (decl, arguments) = match &program[whole] {
            Shape::Named(decl, arguments) => (&program[*decl], arguments),
            Shape::Tuple(parts) => {
                let pick = |(index, &part)| (Pick::Part { index, of: parts.len() }, part);
                return parts.iter().enumerate().map(pick).collect();
            }
            Shape::Var(_) | Shape::Scalar(_) | Shape::Arrow(..) => return Vec::new(),
        };
        let mut found = Vec::new();
        for &constructor in decl.constructors() {
            for (index, field) in program[constructor].fields.iter().enumerate() {
                if let Shape::Var(var) = program[field.shape]
                    && let Some(at) = decl.parameters.iter().position(|it| it.0 == var)
                {
                    found.push((Pick::Field { constructor, index }, arguments[at]));
                }
            }
        }
        found
    }
}

impl Maker {
    /// The shapes of its parameters, and that of what it makes.
    pub fn shapes(&self, program: &Program) -> Option<(Vec<ShapeId>, ShapeId)> {
        let (mut parameters, mut result) = (Vec::new(), program[self.function].shape);
        while let Shape::Arrow(_, parameter, rest) = program[result] {
            parameters.push(parameter);
            result = rest;
        }
        let made = match &self.gives {
            Gives::Argument(position) => *parameters.get(*position)?,
            Gives::Result(picks) => picks.iter().try_fold(result, |whole, pick| {
                Some(Pick::all(program, whole).into_iter().find(|it| it.0 == *pick)?.1)
            })?,
        };
        Some((parameters, made))
    }

    /// The type that it makes, and for which of that type's parameters each argument is an element.
    /// Being polymorphic, it can add no others. There is no list if elements could come in unseen.
    pub(crate) fn elements(&self, program: &Program) -> Option<(DeclId, Option<Vec<Element>>)> {
        let (parameters, made) = self.shapes(program)?;
        let Shape::Named(decl, arguments) = &program[made] else { return None };
        let variable = |&shape: &ShapeId| match program[shape] {
            Shape::Var(var) if program[self.function].generics.contains(&var) => Some(var),
            _ => None,
        };
        let variables =
            |shapes: &[ShapeId]| shapes.iter().map(variable).collect::<Option<Vec<_>>>();
        let Some(own) = variables(arguments) else { return Some((*decl, None)) };
        let mut elements = Vec::new();
        for (argument, shape) in parameters.iter().enumerate() {
            let is_alike = matches!(&program[*shape], Shape::Named(other, arguments)
                if other == decl && variables(arguments).as_ref() == Some(&own));
            for (parameter, &var) in own.iter().enumerate() {
                if variable(shape) == Some(var) {
                    elements.push(Element { argument, parameter });
                } else if !is_alike && program.has_type_variable(*shape, var) {
                    return Some((*decl, None));
                }
            }
        }
        Some((*decl, Some(elements)))
    }
}

/// An argument of a call, whose type is a parameter of the type that the call makes.
pub(crate) struct Element {
    pub argument: usize,
    pub parameter: usize,
}
