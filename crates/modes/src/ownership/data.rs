//! What happens to a value that is put into data, and taken out again.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    ConstructorId, DeclKind, ExprId, Facets, Ownership, PatternId, PatternKind, Shape, ShapeId,
};

use super::Inference;
use super::errors::Why;
use super::graph::{Reason, Slot, fact};
use super::place::{Inside, Place};
use super::scope::Subject;
use super::types::Reading;
use super::uses::{Manner, Path, Uses};

impl Inference<'_> {
    /// A value goes where any alias may fetch it, at any time.
    pub fn store(&mut self, value: Slot, facets: Facets, span: Span) {
        let reason = Reason::at(span, Why::Stored);
        self.graph.affirm(value, facets & Facets::MANY, &reason);
        self.graph.deny(value, facets & (Facets::LOCAL | Facets::ACCESS), &reason);
    }

    /// A value comes from such a place.
    pub fn fetch(&mut self, holder: Slot, value: Slot, facets: Facets, span: Span) {
        let reason = Reason::at(span, Why::Fetched);
        self.graph.affirm(value, facets & Facets::ALIASED, &reason);
        self.graph.deny(value, facets & Facets::PORTABLE, &reason);
        self.graph.flow(holder, value, facets & Facets::ACCESS, &Reason::Obvious);
    }

    pub fn touch(&mut self, holder: Slot, shape: ShapeId, barred: Facets, span: Span) {
        let why = if barred.intersects(Facets::BARS_WRITING) { Why::Writes } else { Why::Reads };
        let (access, facets) = (self.graph.slot(), self.facets(shape) & barred);
        self.graph.flow(holder, access, facets, &Reason::Obvious);
        self.graph.deny(access, facets, &Reason::at(span, why));
    }

    /// The type is read as it is declared, so that every instance of the record agrees on its modes.
    fn field_inside(&mut self, at: (ConstructorId, usize), whole: &Inside) -> Inside {
        let constructor = &self.program[at.0];
        let field = &constructor.fields[at.1];
        let parameters = self.program[constructor.owner].parameters.iter().enumerate();
        let types = parameters.map(|(index, it)| (it.0, whole.part(index))).collect();
        let span = field.binder.map_or(constructor.span, |var| self.program[var].span);
        let reading = Reading::declaration(span);
        self.written(field.ty, Some(field.shape), field.modes, reading).substituted(&types)
    }

    /// A slot with the modality of a field, and the facets that this leaves to the record.
    fn modal_slot(
        &mut self,
        (id, index): (ConstructorId, usize),
        shape: ShapeId,
    ) -> (Slot, Facets) {
        let constructor = &self.program[id];
        let (field, facets) = (&constructor.fields[index], self.facets(shape));
        let is_exception = matches!(self.program[constructor.owner].kind, DeclKind::Exception);
        let implied =
            Ownership::affirming(if is_exception { Facets::ALIASED } else { Facets::empty() });
        let (written, implied) = (field.modality().only(facets), implied.only(facets));
        let span = field.binder.map_or(constructor.span, |var| self.program[var].span);
        let slot = self.graph.slot();
        self.graph.declare(slot, written, implied, span);
        (slot, facets & !written.or(implied).stated())
    }

    pub fn put_field(&mut self, value: &Subject, record: &Place, at: (ConstructorId, usize)) {
        let ((slot, free), reason) =
            (self.modal_slot(at, value.shape), Reason::at(value.span, Why::Put));
        let inside = self.field_inside(at, &record.inside);
        self.flow(&value.place, &Place { slot, inside }, value.shape, &reason);
        match self.program[at.0].fields[at.1].mutable {
            true => self.store(slot, free, value.span),
            false => self.graph.flow(slot, record.slot, free, &Reason::Obvious),
        }
    }

    /// A predicate may mention a record any number of times, and cannot see the modes in its fields.
    /// So a total function there that gives a unique value must be `many`.
    pub fn limit_giver(&mut self, value: &Subject, record: ExprId, at: (ConstructorId, usize)) {
        let modes = self.program[at.0].fields[at.1].modes;
        if self.facets(value.shape).intersects(Facets::MANY)
            && (modes.total || modes.ghost || !self.owners.partial_data.contains(&record))
            && let declared = self.field_inside(at, &Inside::Plain)
            && self.gives_unique(&declared, true)
        {
            self.graph.affirm(value.place.slot, Facets::MANY, &Reason::at(value.span, Why::Giver));
        }
    }

    fn gives_unique(&self, inside: &Inside, is_giving: bool) -> bool {
        let is_unique = |slot| self.is_unique(slot);
        match inside {
            Inside::Arrow(ends) => ends.iter().zip([!is_giving, is_giving]).any(|(end, gives)| {
                gives && is_unique(end.slot) || deep(|| self.gives_unique(&end.inside, gives))
            }),
            _ => inside.slots().into_iter().any(is_unique),
        }
    }

    fn is_unique(&self, slot: Slot) -> bool {
        self.graph.falsehoods.contains_key(&fact(slot, Facets::ALIASED))
    }

    /// Whether a function in it takes data with a `unique` in the type of a field. It could hand
    /// a unique value to that field, and no slot of its own would show it.
    pub fn takes_receivers(&mut self, shape: ShapeId) -> bool {
        if let Some(&known) = self.owners.takes_receivers.get(&shape) {
            return known;
        }
        let program = self.program;
        let taken = program.shapes_held(shape).filter_map(|it| match program[it] {
            Shape::Arrow(_, parameter, _) => Some(parameter),
            _ => None,
        });
        let mut constructors = taken.flat_map(|it| program.shapes_held(it)).flat_map(|it| {
            let Shape::Named(decl, _) = program[it] else { return Vec::new() };
            match program[decl].kind {
                DeclKind::Exception => {
                    let all = program.arenas.constructors.iter();
                    all.filter(|(_, it)| it.owner == decl).map(|(id, _)| id).collect()
                }
                _ => program[decl].constructors().to_vec(),
            }
        });
        let found = constructors.any(|id| {
            (0..program[id].fields.len()).any(|index| {
                let slots = self.field_inside((id, index), &Inside::Plain).slots();
                slots.into_iter().any(|slot| self.is_unique(slot))
            })
        });
        *self.owners.takes_receivers.entry(shape).or_insert(found)
    }

    pub fn field(
        &mut self,
        record: &Subject,
        at: (ConstructorId, usize),
        shape: ShapeId,
        span: Span,
    ) -> Subject {
        let (slot, free) = self.modal_slot(at, shape);
        let place = Place { slot, inside: self.field_inside(at, &record.place.inside) };
        let part = part_of(record, at.1, place, shape, span);
        if self.program[at.0].fields[at.1].mutable {
            self.touch(record.place.slot, record.shape, Facets::BARS_READING, span);
            self.fetch(record.place.slot, slot, free, span);
            return Subject { path: None, ..part };
        }
        self.graph.flow(record.place.slot, slot, free, &Reason::Obvious);
        if (self.facets(shape) & !free).intersects(Facets::ALIASED) {
            self.graph.affirm(slot, free & Facets::MANY, &Reason::at(span, Why::Used(record.var)));
            return Subject { path: None, ..part };
        }
        part
    }

    /// Binds the variables of a pattern to the parts of a value, and gives what it inspects.
    pub fn pattern(&mut self, id: PatternId, subject: &Subject) -> Uses {
        let program = self.program;
        let subject = &Subject { span: program[id].span, ..subject.clone() };
        let (parts, constructor) = match &program[id].kind {
            PatternKind::Any => return Uses::default(),
            PatternKind::Bind { var, inner } => {
                match self.variables.get(var).filter(|_| self.alternatives.is_some()) {
                    Some(other) => {
                        let place = other.place.clone();
                        self.flow(&subject.place, &place, subject.shape, &Reason::Obvious);
                    }
                    None if let Some(common) = self.alternatives.clone() => {
                        let place = self.open_place(subject.shape);
                        self.flow(&subject.place, &place, subject.shape, &Reason::Obvious);
                        self.bind(*var, place, Some(common));
                    }
                    None => {
                        let path = subject.path.clone().unwrap_or_else(|| self.new_path());
                        self.named.push(*var);
                        self.bind(*var, subject.place.clone(), Some(path));
                    }
                }
                return inner.map(|it| deep(|| self.pattern(it, subject))).unwrap_or_default();
            }
            PatternKind::Annotated { inner, ty } => {
                let subject = self.retyped(subject, *ty, Default::default(), true);
                return deep(|| self.pattern(*inner, &subject));
            }
            // A variable may be another part on each side, so it counts as the whole.
            PatternKind::Or(left, right) => {
                let outer = self.alternatives.clone();
                let common = outer.clone().or(subject.path.clone());
                let common = common.unwrap_or_else(|| self.new_path());
                self.alternatives = Some(Path { is_exact: false, ..common });
                let [left, right] = [left, right].map(|&it| deep(|| self.pattern(it, subject)));
                self.alternatives = outer;
                return left.or(right);
            }
            PatternKind::Constant(_) | PatternKind::CharRange(..) => (&[][..], None),
            PatternKind::Construct { constructor, fields } => (&fields[..], Some(*constructor)),
            PatternKind::Tuple(parts) | PatternKind::Iarray(parts) | PatternKind::Array(parts) => {
                (&parts[..], None)
            }
        };
        let mut uses = self.use_of(subject, Manner::Inspected);
        for (index, &part) in parts.iter().enumerate() {
            let (shape, span) = (program[part].shape, program[part].span);
            let position = if let PatternKind::Tuple(_) = program[id].kind { index } else { 0 };
            let place = Place { inside: subject.place.inside.part(position), ..subject.place };
            let mut value = part_of(subject, index, place, shape, span);
            if let PatternKind::Any = program[part].kind {
                continue;
            } else if let Some(constructor) = constructor {
                value = self.field(subject, (constructor, index), shape, span);
            } else if let PatternKind::Array(_) = program[id].kind {
                let (slot, facets) = (self.graph.slot(), self.facets(shape));
                self.touch(subject.place.slot, subject.shape, Facets::BARS_READING, span);
                self.fetch(subject.place.slot, slot, facets, span);
                (value.place.slot, value.path) = (slot, None);
            }
            uses = uses.or(deep(|| self.pattern(part, &value)));
        }
        uses
    }
}

fn part_of(whole: &Subject, index: usize, place: Place, shape: ShapeId, span: Span) -> Subject {
    let mut path = whole.path.clone();
    path.iter_mut().filter(|path| path.is_exact).for_each(|path| path.fields.push(index));
    Subject { place, path, shape, span, ..*whole }
}
