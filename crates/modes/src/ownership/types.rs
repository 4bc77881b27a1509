//! The places that types describe.

use std::sync::Arc;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    DeclKind, Facets, Instance, Lambda, Modes, Ownership, Shape, ShapeId, Type, TypeId,
};

use super::Inference;
use super::place::{Inside, Place, Substitution};

/// How a written type is read.
#[derive(Clone, Copy)]
pub struct Reading {
    /// Where errors point.
    pub span: Span,
    /// Whether the modes inside a `_` or a type variable are inferred, and not the defaults.
    pub infers: bool,
    /// Whether it annotates code, which then decides if a partial application is portable.
    pub has_code: bool,
}

impl Reading {
    /// A type that is all there is to know.
    pub fn declaration(span: Span) -> Reading {
        Reading { span, infers: false, has_code: false }
    }

    pub fn annotation(span: Span, infers: bool) -> Reading {
        Reading { span, infers, has_code: true }
    }
}

impl Inference<'_> {
    pub fn facets(&mut self, shape: ShapeId) -> Facets {
        *self.owners.facets.entry(shape).or_insert_with(|| self.program.facets(shape))
    }

    /// A place whose modes are all to be inferred.
    pub fn open_place(&mut self, shape: ShapeId) -> Place {
        let reading = Reading::annotation(self.span, true);
        Place { slot: self.graph.slot(), inside: self.unwritten(shape, reading) }
    }

    pub fn default_place(&mut self, shape: ShapeId, span: Span) -> Place {
        let facets = self.facets(shape);
        let inside = self.unwritten(shape, Reading::declaration(span));
        Place { slot: self.default_slot(facets, span), inside }
    }

    pub fn unwritten(&mut self, shape: ShapeId, reading: Reading) -> Inside {
        if self.owners.plain.contains(&shape) {
            return Inside::Plain;
        }
        let program = self.program;
        let mut all = |head, parts: &[ShapeId]| {
            Inside::parts(
                head,
                parts.iter().map(|&it| deep(|| self.unwritten(it, reading))).collect(),
            )
        };
        let inside = match &program[shape] {
            Shape::Scalar(_) => Inside::Plain,
            Shape::Var(var) => Inside::Var(*var),
            Shape::Named(decl, arguments) => all(Some(*decl), arguments),
            Shape::Tuple(parts) => all(None, parts),
            Shape::Arrow(_, parameter, result) => {
                Inside::Arrow(Arc::new([*parameter, *result].map(|end| match reading.infers {
                    true => deep(|| self.open_place(end)),
                    false => deep(|| self.default_place(end, reading.span)),
                })))
            }
        };
        if let Inside::Plain = inside {
            self.owners.plain.insert(shape);
        }
        inside
    }

    /// What each of a variable's generics stands for at one use.
    pub fn instance_types(&mut self, instance: &Instance) -> Substitution {
        let generics = self.program[instance.var].generics.iter().zip(&instance.shapes);
        generics.map(|(&generic, &shape)| (generic, self.open_place(shape).inside)).collect()
    }

    /// `own` are the modes of the value itself, which its partial applications inherit.
    pub fn written(
        &mut self,
        ty: TypeId,
        shape: Option<ShapeId>,
        own: Modes,
        reading: Reading,
    ) -> Inside {
        let program = self.program;
        if shape.is_some_and(|shape| self.owners.plain.contains(&shape)) {
            return Inside::Plain;
        }
        let part_shape = |index: usize| match &program[shape?] {
            Shape::Named(_, parts) | Shape::Tuple(parts) => parts.get(index).copied(),
            Shape::Arrow(_, parameter, result) => Some([*parameter, *result][index.min(1)]),
            Shape::Var(_) | Shape::Scalar(_) => None,
        };
        let mut all = |parts: &[TypeId], has_shapes: bool| -> Vec<Inside> {
            let each = |(index, &part): (usize, &TypeId)| {
                let shape = part_shape(index).filter(|_| has_shapes);
                deep(|| self.written(part, shape, Modes::default(), reading))
            };
            parts.iter().enumerate().map(each).collect()
        };
        match &program[ty] {
            Type::Plain(shape) | Type::Inferred(shape) => self.unwritten(*shape, reading),
            Type::Refined(it) => deep(|| self.written(it.base, shape, own, reading)),
            Type::Applied { body, .. } => deep(|| self.written(*body, shape, own, reading)),
            Type::Tuple(parts) => Inside::parts(None, all(parts, true)),
            Type::Named(decl, arguments) if let DeclKind::Alias(body) = program[*decl].kind => {
                let parameters = program[*decl].parameters.iter().map(|it| it.0);
                let types = parameters.zip(all(arguments, false)).collect();
                let reading = Reading { infers: false, ..reading };
                deep(|| self.written(body, shape, own, reading)).substituted(&types)
            }
            Type::Named(decl, arguments) => Inside::parts(Some(*decl), all(arguments, true)),
            Type::Arrow(arrow) => {
                let [takes, gives] = [part_shape(0), part_shape(1)];
                let (mut result_modes, mut is_partial) = (arrow.result_modes, false);
                if let Type::Arrow(_) = program[arrow.result] {
                    let facets = takes.map_or(Facets::all(), |it| self.facets(it));
                    let closure = partial_application(own, arrow.parameter_modes, facets);
                    result_modes.ownership = result_modes.ownership.or(closure);
                    result_modes.total |= own.total;
                    is_partial = true;
                }
                let open =
                    if is_partial && reading.has_code { Facets::PORTABLE } else { Facets::empty() };
                let ends = [
                    (arrow.parameter, takes, arrow.parameter_modes, Facets::empty()),
                    (arrow.result, gives, result_modes, open),
                ];
                Inside::Arrow(Arc::new(ends.map(|(ty, shape, modes, open)| {
                    deep(|| self.declared_place(ty, shape, modes, open, reading))
                })))
            }
        }
    }

    /// In a written arrow, each axis that has no word has its default, unless it is `open`.
    fn declared_place(
        &mut self,
        ty: TypeId,
        shape: Option<ShapeId>,
        modes: Modes,
        open: Facets,
        reading: Reading,
    ) -> Place {
        let facets = shape.map_or(Facets::all(), |it| self.facets(it));
        let is_portable = modes.total && shape.is_some_and(|it| self.gives_no_state(it));
        let implied = facets & !if is_portable { Facets::PORTABLE } else { open };
        let (slot, written) = (self.graph.slot(), modes.ownership.only(facets));
        self.graph.declare(slot, written, Ownership::DEFAULT.only(implied), reading.span);
        Place { slot, inside: self.written(ty, shape, modes, reading) }
    }

    /// A total function touches no state, but it could hand out some that it has captured.
    fn gives_no_state(&mut self, shape: ShapeId) -> bool {
        match self.program[shape] {
            Shape::Arrow(_, parameter, result) => {
                !self.program.contents(parameter).function && deep(|| self.gives_no_state(result))
            }
            _ => !self.facets(shape).intersects(Facets::CONTENDED | Facets::PORTABLE),
        }
    }

    /// In a function's own header, each axis that has no word is inferred.
    pub fn function_place(&mut self, lambda: &Lambda, span: Span) -> Place {
        let program = self.program;
        let (arrows, result) = program.signature(lambda);
        let mut place = |ty: TypeId, shape: ShapeId, modes: Modes, span: Span| {
            let (slot, facets) = (self.graph.slot(), self.facets(shape));
            self.graph.declare(slot, modes.ownership.only(facets), Ownership::default(), span);
            let reading = Reading::annotation(span, true);
            Place { slot, inside: self.written(ty, Some(shape), modes, reading) }
        };
        let modes = arrows.last().map_or(Modes::default(), |last| last.result_modes);
        let result = place(result, program[lambda.body].shape, modes, span);
        let parameters = arrows.iter().zip(&lambda.parameters).map(|(arrow, &var)| {
            place(arrow.parameter, program[var].shape, arrow.parameter_modes, program[var].span)
        });
        let parameters: Vec<_> = parameters.collect();
        parameters.into_iter().rfold(result, |result, parameter| Place {
            slot: self.graph.slot(),
            inside: Inside::Arrow(Arc::new([parameter, result])),
        })
    }
}

/// The modes of a closure over a function and its argument, of which these `facets` matter.
fn partial_application(function: Modes, argument: Modes, facets: Facets) -> Ownership {
    let (function, argument) = (function.ownership, argument.ownership.only(facets));
    let is_once =
        function.denied.intersects(Facets::MANY) || argument.denied.intersects(Facets::DEFAULT);
    let can_travel =
        !(facets & !argument.affirmed).intersects(Facets::PORTABLE | Facets::CONTENDED);
    let portable = if can_travel { function.affirmed & Facets::PORTABLE } else { Facets::empty() };
    Ownership {
        affirmed: (function.affirmed | argument.affirmed) & Facets::LOCAL | portable,
        denied: if is_once { Facets::MANY } else { Facets::empty() },
    }
}
