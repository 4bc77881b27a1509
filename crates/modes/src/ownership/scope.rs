//! Variables, and how they look from inside a closure, ghost code or a predicate.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, Facets, Instance, ShapeId, VarId};

use super::Inference;
use super::errors::{self, Why};
use super::graph::{Reason, Slot, fact};
use super::place::Place;
use super::uses::{Manner, Path, Root, Uses};

/// What lies between a variable and a use of it.
#[derive(Clone, Copy)]
pub enum Frame {
    Closure(Slot),
    Ghost,
}

#[derive(Clone)]
pub struct Variable {
    pub place: Place,
    /// Absent if its uses are not counted, since it is aliased and `many` in any case.
    pub path: Option<Path>,
    /// How many frames are around it.
    depth: usize,
    /// The number of the predicate that binds it, or 0.
    predicate: usize,
}

/// A value that has been named or computed, and not yet used.
#[derive(Clone)]
pub struct Subject {
    pub place: Place,
    /// Absent if nothing else can name it.
    pub path: Option<Path>,
    pub shape: ShapeId,
    pub span: Span,
    /// The variable that it is, or is a part of.
    pub var: Option<VarId>,
    /// That is a tracked variable, so the path may come to lead elsewhere.
    pub is_in_cell: bool,
}

impl Subject {
    pub fn at(&self) -> (Span, Option<VarId>) {
        (self.span, self.var)
    }
}

impl Inference<'_> {
    pub fn new_path(&mut self) -> Path {
        self.roots += 1;
        Path { root: self.roots - 1, fields: Vec::new(), is_exact: true }
    }

    pub fn bind(&mut self, var: VarId, place: Place, path: Option<Path>) {
        let (depth, predicate) = (self.frames.len(), self.predicate);
        self.variables.insert(var, Variable { place, path, depth, predicate });
    }

    pub fn is_erased(&self) -> bool {
        self.predicate != 0 || self.frames.iter().any(|frame| matches!(frame, Frame::Ghost))
    }

    /// The uses of what was in scope before `walk`.
    pub fn scoped(&mut self, walk: impl FnOnce(&mut Self) -> (Place, Uses)) -> (Place, Uses) {
        let first: Root = self.roots;
        let (place, uses) = walk(self);
        (place, uses.before(first))
    }

    pub fn computed(&self, place: Place, id: ExprId) -> Subject {
        let (shape, span) = (self.program[id].shape, self.program[id].span);
        Subject { place, path: None, shape, span, var: None, is_in_cell: false }
    }

    /// `shape` is that of the value, which for a tracked variable is what it holds.
    pub fn variable(&mut self, instance: &Instance, shape: ShapeId, span: Span) -> Subject {
        let (var, types) = (instance.var, self.instance_types(instance));
        let outside = |place| Variable { place, path: None, depth: 0, predicate: 0 };
        let found = match (self.variables.get(&var), self.owners.schemes.get(&var)) {
            (Some(local), _) => {
                let inside = local.place.inside.substituted(&types);
                Variable { place: Place { inside, ..local.place }, ..local.clone() }
            }
            (None, Some(scheme)) => outside(scheme.instance(&mut self.graph, &types)),
            // Its definition has an error, so nothing that uses it counts as proved.
            (None, None) if self.program[var].definition.is_some() => {
                outside(self.open_place(shape))
            }
            (None, None) => outside(self.default_place(shape, span)),
        };
        let slot = self.view(var, &found, shape, span);
        let path = found.path.filter(|_| found.predicate == self.predicate);
        let mut place = Place { slot, ..found.place };
        if found.predicate != self.predicate && self.program[var].definition.is_none() {
            // It may be a `once` function, which a predicate can call twice for the same result.
            let reason = Reason::at(span, Why::Predicate(var));
            let observed = self.open_place(shape).inside;
            self.fit(&place.inside, &observed, &reason);
            observed.slots().iter().for_each(|&it| self.graph.affirm(it, Facets::ALIASED, &reason));
            place.inside = observed;
            if self.takes_receivers(shape) {
                self.errors.push(errors::giver_in_predicate(self.program, var, span));
            }
        }
        Subject { place, path, shape, span, var: Some(var), is_in_cell: false }
    }

    fn view(&mut self, var: VarId, found: &Variable, shape: ShapeId, span: Span) -> Slot {
        let (view, mut facets) = (self.graph.slot(), self.facets(shape));
        if found.predicate != self.predicate {
            // It means a snapshot, which another name may mean too.
            self.graph.affirm(
                view,
                facets & Facets::ALIASED,
                &Reason::at(span, Why::Predicate(var)),
            );
            return view;
        }
        let frames = &self.frames[found.depth.min(self.frames.len())..];
        if frames.iter().any(|frame| matches!(frame, Frame::Ghost)) {
            let mut limits = Facets::DEFAULT;
            if self.program.holds_resource(shape) {
                limits |= Facets::IMMUTABLE;
                // It may outlive its region, unless a closure in it could give a readable borrow.
                if !facets.intersects(Facets::MANY) {
                    facets &= !Facets::LOCAL;
                }
            }
            self.graph.affirm(view, limits & facets, &Reason::at(span, Why::Ghost(var)));
            facets &= Facets::LOCAL | Facets::IMMUTABLE | Facets::MANY;
        }
        let why = if frames.is_empty() { Why::Used(Some(var)) } else { Why::Captured(var) };
        let reason = Reason::at(span, why);
        self.graph.flow(found.place.slot, view, facets, &Reason::at(span, Why::Used(Some(var))));
        for &frame in frames {
            let Frame::Closure(closure) = frame else { continue };
            for (premise, conclusions) in [
                (Facets::MANY, Facets::MANY | Facets::ALIASED),
                (Facets::PORTABLE, Facets::PORTABLE | Facets::CONTENDED),
            ] {
                for index in (conclusions & facets).indices() {
                    self.graph.imply(fact(closure, premise), (view, index), &reason);
                }
            }
            self.graph.flow(view, closure, facets & Facets::LOCAL, &reason);
        }
        view
    }

    pub fn use_of(&mut self, subject: &Subject, manner: Manner) -> Uses {
        let facets = self.facets(subject.shape);
        let of = |path| Uses::of(path, manner, facets, subject.at());
        subject.path.as_ref().map(of).unwrap_or_default()
    }

    /// Passes on the value that an expression names.
    pub fn take(&mut self, subject: &Subject, id: ExprId) -> (Place, Uses) {
        let Some(path) = &subject.path else { return (subject.place.clone(), Uses::default()) };
        let (slot, facets) = (self.graph.slot(), self.facets(subject.shape));
        self.graph.flow(subject.place.slot, slot, facets, &Reason::Obvious);
        self.taken.push((id, path.clone(), slot));
        let place = Place { slot, inside: subject.place.inside.clone() };
        (place, self.use_of(subject, Manner::Taken(slot)))
    }
}
