//! `let`, `match` and annotations, which name a value without using it; and the regions of borrows.

use refrain_diagnostics::deep;
use refrain_ir::{
    Binding, Case, ExprId, ExprKind, Facets, Hidden, Instance, Modes, Ownership, PatternKind,
    ShapeId, TypeId, VarId,
};

use super::Inference;
use super::errors::{self, Why};
use super::graph::Reason;
use super::place::Place;
use super::scope::Subject;
use super::types::Reading;
use super::uses::{Manner, Uses};
use crate::Access;

impl Inference<'_> {
    /// What an expression names, and the uses on the way to that.
    pub fn subject(&mut self, id: ExprId) -> (Subject, Uses) {
        let program = self.program;
        let (shape, span) = (program[id].shape, program[id].span);
        self.visited.insert(id);
        deep(|| match &program[id].kind {
            _ if let Some((cell, Access::Read)) = self.cells.access(program, id) => {
                (self.cell(cell, id, shape), Uses::default())
            }
            ExprKind::Var(instance) => (self.variable(instance, shape, span), Uses::default()),
            ExprKind::Field { record, constructor, index } => {
                let (record, uses) = self.subject(*record);
                let inspected = self.use_of(&record, Manner::Inspected);
                let field = self.field(&record, (*constructor, *index), shape, span);
                (field, uses.then(inspected, &mut self.graph))
            }
            ExprKind::Annotated { value, modes, .. } if modes.borrowed => self.borrow(id, *value),
            ExprKind::Annotated { value, ty, modes } => self.annotated(*value, *ty, *modes, true),
            _ => {
                let (place, uses) = self.compute(id);
                (self.computed(place, id), uses)
            }
        })
    }

    /// The contents of a tracked variable, as the code at `id` sees them.
    pub fn cell(&mut self, var: VarId, id: ExprId, contents: ShapeId) -> Subject {
        let instance = Instance { var, shapes: Vec::new() };
        Subject { is_in_cell: true, ..self.variable(&instance, contents, self.program[id].span) }
    }

    /// Uses a value up, and gives it as one that nothing else names.
    fn moved(&mut self, (subject, uses): (Subject, Uses), id: ExprId) -> (Subject, Uses) {
        let (place, taken) = self.take(&subject, id);
        let subject = Subject { place, path: None, is_in_cell: false, ..subject };
        (subject, uses.then(taken, &mut self.graph))
    }

    pub fn operand(&mut self, id: ExprId) -> (Subject, Uses) {
        let named = self.subject(id);
        self.moved(named, id)
    }

    /// A subject whose parts can be given names.
    fn examined(&mut self, named: (Subject, Uses), id: ExprId) -> (Subject, Uses) {
        let (mut subject, uses) = if named.0.is_in_cell { self.moved(named, id) } else { named };
        subject.path = subject.path.or_else(|| Some(self.new_path()));
        (subject, uses)
    }

    pub fn retyped(
        &mut self,
        subject: &Subject,
        ty: TypeId,
        modes: Modes,
        infers: bool,
    ) -> Subject {
        let span = subject.span;
        let inside =
            self.written(ty, Some(subject.shape), modes, Reading::annotation(span, infers));
        self.fit(&subject.place.inside, &inside, &Reason::at(span, Why::Annotated));
        Subject { place: Place { inside, ..subject.place }, ..subject.clone() }
    }

    fn annotated(
        &mut self,
        value: ExprId,
        ty: Option<TypeId>,
        modes: Modes,
        infers: bool,
    ) -> (Subject, Uses) {
        let (mut subject, mut uses) = self.subject(value);
        if modes.ownership != Ownership::default() {
            (subject, uses) = self.moved((subject, uses), value);
            let (slot, facets) = (self.graph.slot(), self.facets(subject.shape));
            self.graph.declare(
                slot,
                modes.ownership.only(facets),
                Ownership::default(),
                subject.span,
            );
            self.graph.flow(subject.place.slot, slot, facets, &Reason::Obvious);
            subject.place.slot = slot;
        }
        (ty.map(|ty| self.retyped(&subject, ty, modes, infers)).unwrap_or(subject), uses)
    }

    /// The value of a binding. Only a local one may leave the modes inside its annotation open.
    pub fn bound(&mut self, binding: &Binding, is_local: bool) -> (Subject, Uses) {
        let program = self.program;
        let (mut subject, uses) = match program[binding.value].kind {
            ExprKind::Hidden(hidden) => self.hidden(binding, hidden),
            _ if program.is_trusted_external(binding) => self.hidden(binding, Hidden::Trusted),
            _ => self.annotated(binding.value, binding.annotation, binding.modes, is_local),
        };
        subject.span = program[binding.pattern].span;
        self.examined((subject, uses), binding.value)
    }

    /// A value with just the modes of its type. That type does not say how portable a total
    /// function is, or one of the library's, so the code behind it does.
    fn hidden(&mut self, binding: &Binding, hidden: Hidden) -> (Subject, Uses) {
        let program = self.program;
        let (shape, span) = (program[binding.value].shape, program[binding.pattern].span);
        self.visited.extend(program.lambda(binding.value).map(|external| external.body));
        self.visited.insert(binding.value);
        let reading = Reading::declaration(span);
        let inside =
            match binding.annotation.or(program.lambda(binding.value).map(|it| it.signature)) {
                Some(ty) => self.written(ty, Some(shape), binding.modes, reading),
                None => self.unwritten(shape, reading),
            };
        let (place, facets) = (Place { slot: self.graph.slot(), inside }, self.facets(shape));
        let is_open = binding.modes.total || self.is_library;
        let implied = if is_open { facets & !Facets::PORTABLE } else { facets };
        let written = binding.modes.ownership.only(facets);
        self.graph.declare(place.slot, written, Ownership::DEFAULT.only(implied), span);
        let mut uses = Uses::default();
        if let Hidden::Sealed(behind) = hidden {
            let (given, shape);
            ((given, uses), shape) = (self.expr(behind), program[behind].shape);
            self.flow(&given, &place, shape, &Reason::at(span, Why::Annotated));
        }
        (self.computed(place, binding.value), uses)
    }

    pub fn recursive(&mut self, bindings: &[Binding]) -> Uses {
        let program = self.program;
        let mut places = Vec::new();
        for binding in bindings {
            let (shape, span) = (program[binding.value].shape, program[binding.pattern].span);
            let mut place = match program.lambda(binding.value) {
                Some(lambda) => self.function_place(lambda, span),
                None => self.open_place(shape),
            };
            if let Some(ty) = binding.annotation {
                place.inside =
                    self.written(ty, Some(shape), binding.modes, Reading::annotation(span, true));
            }
            self.graph.affirm(place.slot, Facets::MANY, &Reason::at(span, Why::Recursive));
            self.graph.declare(place.slot, binding.modes.ownership, Ownership::default(), span);
            program
                .bound_var(binding)
                .into_iter()
                .for_each(|var| self.bind(var, place.clone(), None));
            places.push(place);
        }
        let mut all = Uses::default();
        for (binding, place) in bindings.iter().zip(places) {
            let (function, uses) = self.expr(binding.value);
            self.flow(&function, &place, program[binding.value].shape, &Reason::Obvious);
            all = all.alongside(uses, &mut self.graph);
        }
        all
    }

    pub fn let_in(&mut self, id: ExprId, binding: &Binding, body: ExprId) -> (Place, Uses) {
        let program = self.program;
        if let Some(cell) = self.cells.declared_by(id) {
            self.visited.insert(binding.value);
            let (initial, uses) = self.annotated(cell.initial, None, binding.modes, true);
            let (initial, uses) = self.moved((initial, uses), cell.initial);
            let (place, path) = (self.open_place(initial.shape), self.new_path());
            self.flow(&initial.place, &place, initial.shape, &Reason::Obvious);
            self.bind(cell.var, place, Some(path));
            self.named.push(cell.var);
            let (place, later) = self.expr(body);
            return (place, uses.then(later, &mut self.graph));
        }
        if binding.annotation.is_none()
            && binding.modes == Modes::default()
            && let ExprKind::Tuple(_) = program[binding.value].kind
        {
            let only = Case { pattern: binding.pattern, guard: None, body };
            return self.matching(id, binding.value, &[only], &[]);
        }
        let is_region = self.allow_borrow(binding.value);
        let (subject, uses) = self.bound(binding, true);
        self.within(is_region, id, uses, |this| {
            let inspected = this.pattern(binding.pattern, &subject);
            let (place, later) = this.expr(body);
            (place, inspected.then(later, &mut this.graph))
        })
    }

    pub fn matching(
        &mut self,
        id: ExprId,
        scrutinee: ExprId,
        cases: &[Case],
        handlers: &[Case],
    ) -> (Place, Uses) {
        let program = self.program;
        let is_split = |case: &Case| {
            matches!(program[case.pattern].kind, PatternKind::Tuple(_) | PatternKind::Any)
        };
        // The parts of a tuple that is never built keep their own modes.
        let parts = match &program[scrutinee].kind {
            ExprKind::Tuple(parts) if cases.iter().all(is_split) => &parts[..],
            _ => std::slice::from_ref(&scrutinee),
        };
        self.visited.insert(scrutinee);
        let (mut subjects, mut uses, mut is_region) = (Vec::new(), Uses::default(), false);
        for &part in parts {
            is_region |= self.allow_borrow(part);
            let named = self.subject(part);
            let (subject, own) = self.examined(named, part);
            uses = own.alongside(uses, &mut self.graph);
            subjects.push(subject);
        }
        let result = self.open_place(program[id].shape);
        let borrows = if is_region { uses.clone() } else { Uses::default() };
        let (_, normal) = self.within(is_region, id, borrows, |this| {
            (result.clone(), this.cases(cases, &subjects, &result))
        });
        (result.clone(), self.handled(uses, normal, handlers, &result, is_region))
    }

    /// `normal` follows `body` unless that raises. It already holds the uses of a borrow's `body`.
    pub fn handled(
        &mut self,
        body: Uses,
        normal: Uses,
        handlers: &[Case],
        result: &Place,
        is_region: bool,
    ) -> Uses {
        let Some(first) = handlers.first() else {
            return if is_region { normal } else { body.then(normal, &mut self.graph) };
        };
        let (shape, span) = (self.program[first.pattern].shape, self.program[first.pattern].span);
        let (place, path) = (self.default_place(shape, span), Some(self.new_path()));
        let raised = Subject { place, path, shape, span, var: None, is_in_cell: false };
        let handlers = self.cases(handlers, &[raised], result);
        body.handled_by(handlers, normal, &mut self.graph)
    }

    /// A guard that fails is followed by the later cases.
    fn cases(&mut self, cases: &[Case], subjects: &[Subject], result: &Place) -> Uses {
        let program = self.program;
        let mut walked = Vec::new();
        for case in cases {
            let patterns = match &program[case.pattern].kind {
                PatternKind::Tuple(parts) if subjects.len() > 1 => &parts[..],
                _ => std::slice::from_ref(&case.pattern),
            };
            let matched =
                patterns.iter().zip(subjects).map(|(&it, subject)| self.pattern(it, subject));
            let inspected = matched.fold(Uses::default(), Uses::or);
            let guard = case.guard.map(|guard| self.expr(guard).1).unwrap_or_default();
            // If the pattern fails, the guard assigns nothing.
            let test = inspected.then(guard.or(Uses::default()), &mut self.graph);
            walked.push((test, self.expr_into(case.body, result)));
        }
        let join = |later: Option<Uses>, (test, body): (Uses, Uses)| {
            Some(test.then(later.into_iter().fold(body, Uses::or), &mut self.graph))
        };
        walked.into_iter().rfold(None, join).unwrap_or_default()
    }

    /// Whether this operand, `let` or scrutinee is a borrow, which may stand nowhere else.
    pub fn allow_borrow(&mut self, mut id: ExprId) -> bool {
        while let ExprKind::Annotated { value, modes, .. } = self.program[id].kind {
            if modes.borrowed {
                self.borrows.insert(id);
                return self.predicate == 0;
            }
            id = value;
        }
        false
    }

    fn borrow(&mut self, id: ExprId, lender: ExprId) -> (Subject, Uses) {
        let (lender, uses) = self.subject(lender);
        let span = self.program[id].span;
        if self.predicate != 0 {
            return (lender, uses);
        }
        if !self.borrows.contains(&id) {
            self.errors.push(errors::misplaced_borrow(span));
        }
        let (slot, facets) = (self.graph.slot(), self.facets(lender.shape));
        self.graph.flow(lender.place.slot, slot, facets, &Reason::Obvious);
        let limits = facets & (Facets::DEFAULT | Facets::LOCAL);
        self.graph.affirm(slot, limits, &Reason::at(span, Why::Borrowed(lender.var)));
        let borrowed = self.use_of(&lender, Manner::Borrowed);
        let view = self.computed(Place { slot, ..lender.place }, id);
        (Subject { var: lender.var, ..view }, uses.then(borrowed, &mut self.graph))
    }

    /// Walks the code that follows `earlier`, which is the region of a borrow if that is one.
    fn within(
        &mut self,
        is_region: bool,
        id: ExprId,
        earlier: Uses,
        walk: impl FnOnce(&mut Self) -> (Place, Uses),
    ) -> (Place, Uses) {
        if !is_region {
            let (place, later) = walk(self);
            return (place, earlier.then(later, &mut self.graph));
        }
        let outer = std::mem::replace(&mut self.region_start, self.roots);
        let (place, later) = walk(self);
        self.region_start = outer;
        self.leave_region(&self.computed(place.clone(), id));
        (place, earlier.alongside(later, &mut self.graph))
    }

    pub fn leave_region(&mut self, value: &Subject) {
        let (outside, facets) = (self.graph.slot(), self.facets(value.shape) & Facets::LOCAL);
        self.graph.flow(value.place.slot, outside, facets, &Reason::Obvious);
        self.graph.deny(outside, facets, &Reason::at(value.span, Why::Region));
    }
}
