//! The mode checker's state; definitions and bindings; and the two rules that everything else
//! comes down to: `require` that code is total, and `flow` a value into a place.

use refrain_diagnostics::{Diagnostic, Span, deep};
use refrain_ir::{
    Binding, ConstructorId, DeclKind, DefId, DefinitionKind, ExprId, ExprKind, Program, Scalar,
    Shape, Type, TypeId, VarId, Variance,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::claim::Claims;
use crate::errors::{self, GhostUse};
use crate::interface::{Interface, Interfaces, Place};
use crate::ownership::Owners;
use crate::recursion::Helpers;
use crate::totality::{Flaw, Risk, Totality};
use crate::{Cause, Demand, Modes, Reliance, Safety};

/// What is known of a value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Value {
    /// Of calling it, or any function in it.
    pub totality: Totality,
    /// Where it became ghost.
    pub ghost: Option<Span>,
    pub inside: Interface,
}

/// Which values the code at hand may read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Region {
    Real,
    Ghost,
    /// The predicate of an `assume_`, which runs: real code that may use `===`.
    Test,
}

pub(crate) struct Checker<'p> {
    pub program: &'p Program,
    pub modes: Modes,
    pub interfaces: Interfaces<'p>,
    pub vars: FxHashMap<VarId, Value>,
    pub helpers: Helpers,
    pub claims: Claims,
    pub region: Region,
    /// Of all that the innermost function or ghost block has done or mentioned so far.
    pub effects: Totality,
    /// For each parameter in scope, whether its function is inside one that is declared total.
    pub parameters: Vec<bool>,
    pub in_total_function: bool,
    pub in_copy: bool,
    /// The definition at hand, until its tracked variables are found.
    pub unscanned: Option<DefId>,
    pub errors: Vec<Diagnostic>,
    pub reliances: Vec<Reliance>,
    /// Demands on recursive functions and tracked variables whose code is still being checked.
    pub deferred: Vec<Reliance>,
    required: FxHashSet<la_arena::Idx<Risk>>,
}

/// What a checker carries from one definition to the next, besides its results.
#[derive(Clone, Default)]
pub(crate) struct Paused {
    pub definitions: usize,
    pub vars: FxHashMap<VarId, Value>,
    helpers: Helpers,
    claims: Claims,
    required: FxHashSet<la_arena::Idx<Risk>>,
}

impl<'p> Checker<'p> {
    pub fn new(program: &'p Program, mut modes: Modes) -> Self {
        let Paused { vars, helpers, claims, required, .. } = std::mem::take(&mut modes.paused);
        Checker {
            program,
            modes,
            interfaces: Interfaces::new(program),
            vars,
            helpers,
            claims,
            region: Region::Real,
            effects: Totality::default(),
            parameters: Vec::new(),
            in_total_function: false,
            in_copy: false,
            unscanned: None,
            errors: Vec::new(),
            reliances: Vec::new(),
            deferred: Vec::new(),
            required,
        }
    }

    pub fn pause(self) -> Modes {
        let Checker { program, modes, vars, helpers, claims, required, .. } = self;
        let definitions = program.arenas.definitions.len();
        Modes { paused: Paused { definitions, vars, helpers, claims, required }, ..modes }
    }

    pub fn definition(&mut self, id: DefId) {
        let program = self.program;
        let definition = &program[id];
        (self.effects, self.in_copy) = (Totality::default(), definition.original.is_some());
        self.unscanned = Some(id);
        self.modes.lists.begin(program, id);
        match &definition.kind {
            _ if definition.broken => {
                definition.bindings().iter().for_each(|b| self.broken_binding(b))
            }
            DefinitionKind::Value(binding) => {
                self.binding(binding, None);
                self.unguard(std::slice::from_ref(binding));
            }
            DefinitionKind::Recursive(bindings) => {
                self.recursive_bindings(bindings);
                // Its recursive calls were taken for those of a guarded function.
                if self.unguard(bindings) {
                    self.recursive_bindings(bindings);
                }
            }
            DefinitionKind::Types(decls) => {
                for &decl in decls {
                    if let DeclKind::Alias(ty) = program[decl].kind {
                        self.predicates_in(ty);
                    }
                    program[decl].constructors().iter().for_each(|&id| self.constructor(id));
                }
            }
            DefinitionKind::Exception(constructor) => self.constructor(*constructor),
        }
        let mut misowned = Vec::new();
        if Owners::must_check(program, id) {
            let mut ownership = self.modes.loans.are_used.then(Default::default);
            misowned = self.modes.owners.check(program, &self.modes.cells, id, ownership.as_mut());
            let is_clean = !definition.broken && self.errors.is_empty() && misowned.is_empty();
            if let Some(ownership) = ownership.filter(|_| is_clean) {
                self.finish_loans(id, &ownership);
            }
        }
        if !definition.broken {
            definition.bindings().iter().filter(|it| it.auto).for_each(|it| self.automatic(it));
            if self.modes.has_quantifier {
                self.limit_instances(id);
            }
        }
        if self.in_copy {
            self.errors.clear();
        }
        self.errors.extend(misowned);
        self.limit_elements(id);
        let is_judged = definition.original.is_some_and(|original| program[original].is_shared);
        if definition.is_shared
            && !is_judged
            && self.effects.flaw.is_some()
            && self.errors.is_empty()
        {
            self.errors.push(errors::shared_effect(definition));
        }
        for binding in definition.bindings() {
            for var in program.bound_vars(binding.pattern) {
                let value = self.vars.entry(var).or_default();
                // The original took a type of the parameter for plain, as generic code does.
                if let Some(ty) = program[var].declared.filter(|_| self.in_copy) {
                    value.inside = value.inside.with(&self.interfaces.place(ty).inside);
                }
                if let Some(origin) = value.ghost.take().filter(|_| !self.in_copy) {
                    self.errors.push(errors::ghost_use(
                        program[var].span,
                        origin,
                        GhostUse::TopLevel,
                    ));
                }
                self.modes.globals.insert(var, value.totality);
            }
        }
        if !self.errors.is_empty() {
            self.modes.diagnostics.insert(id, std::mem::take(&mut self.errors));
        }
        if !self.reliances.is_empty() {
            self.modes.reliances.insert(id, std::mem::take(&mut self.reliances));
        }
    }

    /// A broken definition is given the benefit of every doubt, since its users are blocked anyway.
    fn broken_binding(&mut self, binding: &Binding) {
        let program = self.program;
        let written = binding.annotation.or(program.lambda(binding.value).map(|f| f.signature));
        for var in program.bound_vars(binding.pattern) {
            let whole = written.filter(|_| program.bound_var(binding).is_some());
            let inside = whole.map_or(Interface::Lost, |ty| self.interfaces.place(ty).inside);
            self.vars.insert(var, Value { inside, ..Value::default() });
        }
    }

    pub fn constructor(&mut self, constructor: ConstructorId) {
        for field in &self.program[constructor].fields {
            self.predicates_in(field.ty);
            // A mention makes a field total; see `Interfaces::fields`.
            let inside = self.interfaces.place(field.ty).inside;
            self.vars.extend(field.binder.map(|var| (var, Value { inside, ..Value::default() })));
        }
    }

    /// Checks the predicates in a written type, and gives its modes.
    pub fn annotation(&mut self, ty: TypeId) -> Place {
        self.predicates_in(ty);
        self.interfaces.place(ty)
    }

    fn predicates_in(&mut self, ty: TypeId) {
        let program = self.program;
        deep(|| match &program[ty] {
            Type::Plain(_) | Type::Inferred(_) => {}
            Type::Named(_, parts) | Type::Tuple(parts) => {
                parts.iter().for_each(|&part| self.predicates_in(part));
            }
            Type::Arrow(arrow) => {
                let inside = self.annotation(arrow.parameter).inside;
                self.vars
                    .extend(arrow.binder.map(|var| (var, Value { inside, ..Value::default() })));
                self.predicates_in(arrow.result);
            }
            Type::Refined(refinement) => {
                let inside = self.annotation(refinement.base).inside;
                self.vars.insert(refinement.binder, Value { inside, ..Value::default() });
                self.erased(refinement.predicate, Cause::Predicate, None);
            }
            // Only inference builds these, out of types that are checked where they are written.
            Type::Applied { .. } => {}
        })
    }

    /// Checks code that never runs, and so must be total.
    pub fn erased(&mut self, expr: ExprId, cause: Cause, expected: Option<&Place>) -> Value {
        let outer = (self.region, std::mem::take(&mut self.effects));
        self.region = Region::Ghost;
        let value = self.expr(expr, expected);
        self.require(self.effects, Demand { cause, span: self.program[expr].span });
        (self.region, self.effects) = outer;
        Value { totality: Totality::default(), ..value }
    }

    /// `site` is the `let` expression, if the binding is local.
    pub fn binding(&mut self, binding: &Binding, site: Option<ExprId>) {
        if binding.auto && site.is_some() {
            self.errors.push(errors::not_a_lemma(self.program[binding.pattern].span));
        }
        let mut value = self.bound_value(binding);
        if binding.modes.total {
            value.totality = self.declare_total(binding, value.totality);
        }
        if binding.modes.ghost {
            value.ghost = Some(self.program[binding.pattern].span);
        }
        if let Some(site) = site.filter(|_| !binding.exhaustive) {
            self.risky(site);
        }
        self.pattern(binding.pattern, value);
        self.claim(std::slice::from_ref(binding));
    }

    fn bound_value(&mut self, binding: &Binding) -> Value {
        let mut place = binding.annotation.map(|ty| Place { ghost: true, ..self.annotation(ty) });
        if let (Some(place), ExprKind::Hidden(_)) = (&mut place, &self.program[binding.value].kind)
        {
            place.total |= binding.modes.total;
        }
        let outer = (self.in_total_function, self.claims.is_inside);
        self.in_total_function |= binding.modes.total;
        self.claims.is_inside |= binding.terminates;
        let value = self.expr(binding.value, place.as_ref());
        (self.in_total_function, self.claims.is_inside) = outer;
        self.helpers.code.extend(self.program.bound_var(binding).map(|var| (var, binding.value)));
        for &component in &binding.measure {
            self.erased(component, Cause::Predicate, None);
        }
        self.raises(binding);
        self.cost(binding);
        value
    }

    /// A total function is total given total arguments, so a helper inside it may use them.
    fn declare_total(&mut self, binding: &Binding, totality: Totality) -> Totality {
        let program = self.program;
        let parameter = totality.parameter.filter(|used| self.parameters[used.level]);
        let cause = program.bound_var(binding).map_or(Cause::Expected, Cause::Declared);
        let demand = Demand { cause, span: program[binding.pattern].span };
        let rest =
            if parameter.is_some() { Totality { parameter: None, ..totality } } else { totality };
        self.require(rest, demand);
        Totality { parameter, ..Totality::default() }
    }

    pub fn recursive_bindings(&mut self, bindings: &[Binding]) {
        let program = self.program;
        let group: Vec<VarId> = bindings.iter().filter_map(|b| program.bound_var(b)).collect();
        for (binding, &var) in bindings.iter().zip(&group) {
            let written = binding.annotation.or(program.lambda(binding.value).map(|f| f.signature));
            let inside = written.map(|ty| self.interfaces.place(ty).inside).unwrap_or_default();
            let totality = self.modes.ledger.risk(Risk::Recursive(program[var].span, var));
            let ghost = binding.modes.ghost.then_some(program[var].span);
            self.modes.ledger.recursive.remove(&var);
            self.vars.insert(var, Value { totality, ghost, inside });
        }
        let mut finished = Vec::new();
        for (binding, &var) in bindings.iter().zip(&group) {
            let value = self.bound_value(binding);
            finished.push(Value { ghost: self.vars[&var].ghost, ..value });
        }
        let ending = self.termination(bindings);
        self.note(ending);
        // Any member may call the one that uses a parameter from outside.
        let used = finished.iter().filter_map(|value| value.totality.parameter);
        let shared = Totality { parameter: used.min_by_key(|used| used.level), ..ending };
        for ((binding, &var), mut value) in bindings.iter().zip(&group).zip(finished) {
            value.totality = self.modes.ledger.join(value.totality, shared);
            // Recursive calls were checked with the written modes, so an inferred one must agree.
            let written = Place { inside: self.vars[&var].inside.clone(), ..Place::default() };
            if !self.returns_unit(binding.value) {
                let found = Place { inside: value.inside.clone(), ..Place::default() };
                // If its whole body is ghost code, no recursive call takes its result for real.
                let body = &program[program.spine(binding.value).1].kind;
                let is_ghost = bindings.len() == 1 && matches!(body, ExprKind::Ghost(_));
                let outer = self.region;
                self.region = if is_ghost { Region::Ghost } else { outer };
                self.fit(&found, &written, None, program[var].span);
                self.region = outer;
            }
            if binding.modes.total {
                // The demand covers the whole body, so the recursive calls add nothing to it.
                self.modes.ledger.recursive.insert(var, Totality::default());
                value.totality = self.declare_total(binding, value.totality);
            }
            self.modes.ledger.recursive.insert(var, value.totality);
            self.vars.insert(var, value);
        }
        let (ready, waiting): (Vec<_>, _) =
            self.deferred.drain(..).partition(|reliance| group.contains(&reliance.function));
        self.deferred = waiting;
        for reliance in ready {
            self.require(self.modes.ledger.recursive[&reliance.function], reliance.demand);
        }
        self.claim(bindings);
    }

    /// Erased code leaves `()` behind, so a ghost `()` that is taken for a real one does no harm.
    pub fn returns_unit(&self, lambda: ExprId) -> bool {
        let (_, body) = self.program.spine(lambda);
        matches!(self.program[self.program[body].shape], Shape::Scalar(Scalar::Unit))
    }

    pub fn note(&mut self, totality: Totality) {
        self.effects = self.modes.ledger.join(self.effects, totality);
    }

    pub fn effect(&mut self, span: Span, what: &'static str) -> Totality {
        let totality = self.modes.ledger.flaw(Flaw::Effect(span, what));
        self.note(totality);
        totality
    }

    pub fn risky(&mut self, operation: ExprId) -> Totality {
        let totality = self.modes.ledger.risk(Risk::Operation(operation));
        self.note(totality);
        totality
    }

    /// Reports a flaw, and turns each risk into an obligation.
    pub fn require(&mut self, totality: Totality, demand: Demand) {
        if let Some(flaw) = totality.flaw {
            return self.errors.push(errors::flawed(self.program, &self.modes, flaw, demand));
        }
        if let Some(used) = totality.parameter {
            return self.errors.push(errors::partial_parameter(self.program, used, demand));
        }
        let mut pending = Vec::from_iter(totality.risk.map(|risk| (risk, Safety::Demanded)));
        while let Some((risk, safety)) = pending.pop() {
            if !self.required.insert(risk) {
                continue;
            }
            let reliance = |used_at, function| Reliance { function, used_at, demand };
            match self.modes.ledger.risks[risk] {
                Risk::Operation(operation) => {
                    _ = self.modes.safety.entry(operation).or_insert(safety)
                }
                Risk::Global(span, var) => self.reliances.push(reliance(span, var)),
                Risk::Local(span, var, inner) => {
                    pending.push((inner, Safety::Relied(reliance(span, var))))
                }
                Risk::Recursive(span, var) => match self.modes.ledger.recursive.get(&var) {
                    // Its parameters are counted where the finished group is used.
                    Some(&whole) => self.require(Totality { parameter: None, ..whole }, demand),
                    None => self.deferred.push(reliance(span, var)),
                },
                Risk::ListBound(lambda) => _ = self.modes.lists.demanded.insert(lambda),
                Risk::Both(a, b) => {
                    // The operations in the code itself come before those of its local functions.
                    let is_local = |risk| matches!(self.modes.ledger.risks[risk], Risk::Local(..));
                    for risk in [b, a] {
                        let at = if is_local(risk) { 0 } else { pending.len() };
                        pending.insert(at, (risk, safety));
                    }
                }
            }
        }
    }

    /// Checks that a value may go to a place, and gives it as it is seen there.
    pub fn flow(&mut self, value: Value, place: &Place, span: Span) -> Value {
        if !place.ghost {
            self.read(&value, span, GhostUse::RealPlace);
        }
        let found = Place { inside: value.inside, ..Place::default() };
        self.fit(&found, &Place { ghost: false, ..place.clone() }, Some(value.totality), span);
        let totality = if place.total { Totality::default() } else { value.totality };
        Value { totality, ghost: value.ghost.filter(|_| place.ghost), inside: place.inside.clone() }
    }

    /// Checks that a value may steer or feed real code.
    pub fn read(&mut self, value: &Value, span: Span, how: GhostUse) {
        if let Some(origin) = value.ghost.filter(|_| self.region != Region::Ghost) {
            self.errors.push(errors::ghost_use(span, origin, how));
        }
    }

    /// `holder` is the totality of a value that holds what is at `from` as data, if there is one.
    pub fn fit(&mut self, from: &Place, to: &Place, holder: Option<Totality>, span: Span) {
        if from.ghost && !to.ghost && self.region != Region::Ghost {
            return self.errors.push(errors::ghost_mismatch(span));
        }
        if to.total && !from.total {
            match holder {
                Some(totality) => self.require(totality, Demand { cause: Cause::Expected, span }),
                None => return self.errors.push(errors::total_mismatch(span)),
            }
        }
        deep(|| match (&from.inside, &to.inside) {
            (Interface::Plain, Interface::Plain) | (Interface::Lost, _) | (_, Interface::Lost) => {}
            (Interface::Arrow(_), _) | (_, Interface::Arrow(_)) => {
                let ((takes, gives), (given, wanted)) = (from.inside.split(), to.inside.split());
                self.fit(&given, &takes, None, span);
                self.fit(&gives, &wanted, None, span);
            }
            (Interface::Parts(parts), _) | (_, Interface::Parts(parts)) => {
                for (index, (variance, _)) in parts.iter().enumerate() {
                    let (from, to) = (from.inside.part(index), to.inside.part(index));
                    match variance {
                        Variance::Unused => {}
                        Variance::Covariant => self.fit(&from, &to, None, span),
                        Variance::Contravariant => self.fit(&to, &from, None, span),
                        Variance::Invariant => {
                            self.fit(&from, &to, None, span);
                            self.fit(&to, &from, None, span);
                        }
                    }
                }
            }
        })
    }
}
