//! The parts of a program that are there only for a proof: lemmas and their calls, ghost
//! definitions, and every definition that no running code uses although a proof or a predicate does.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Binding, Constant, DefId, ExprId, ExprKind, Hidden, Node, PatternKind, Program, Scalar, Shape,
    Type, TypeId, VarId,
};
use refrain_modes::Modes;
use rustc_hash::{FxHashMap, FxHashSet};

use super::contract::{binding_of, hidden, result_of, stated_types, states_a_fact};
use super::statuses::var_behind;

/// A definition. A copy counts as its original.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Top(DefId),
    Local(Span),
}

struct Use {
    user: Owner,
    used: Owner,
    /// It stands in code, and not in a predicate or a proof.
    runs: bool,
}

struct Walk<'p> {
    program: &'p Program,
    modes: &'p Modes,
    proofs: Vec<Span>,
    uses: Vec<Use>,
    /// Each local definition, and the definition around it.
    locals: Vec<(Span, Owner)>,
    local_owners: FxHashMap<VarId, Owner>,
    local_lemmas: FxHashSet<VarId>,
    /// The definitions around the node at hand, whose uses of themselves do not count.
    enclosing: FxHashSet<Owner>,
    seen_types: FxHashSet<(TypeId, Owner, bool)>,
    /// See [`Walk::step`].
    steps: FxHashMap<ExprId, Step>,
}

/// What a statement does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Nothing,
    Proof,
    Code,
}

pub fn proof_spans(program: &Program, modes: &Modes) -> Vec<Span> {
    let (proofs, uses, locals, local_owners, local_lemmas, enclosing, seen_types, steps) =
        Default::default();
    let mut walk = Walk {
        program,
        modes,
        proofs,
        uses,
        locals,
        local_owners,
        local_lemmas,
        enclosing,
        seen_types,
        steps,
    };
    let mut exported = Vec::new();
    for (id, definition) in program.definitions() {
        let original = program.first_original(id);
        let is_library = definition.library && definition.original.is_none();
        if is_library || is_generated(program, original) {
            continue;
        }
        let owner = Owner::Top(original);
        walk.inside(owner, |walk| walk.children(Node::Definition(id), owner, true));
        let is_sealed = |it| matches!(hidden(program, it), Some(Hidden::Sealed(_)));
        exported.extend(definition.bindings().iter().any(is_sealed).then_some(owner));
    }
    walk.finish(exported)
}

/// Whether it is the `f_def` of a `let[@def] f`, which has no text.
pub fn is_generated(program: &Program, id: DefId) -> bool {
    let lambda = program[id].bindings().first().and_then(|it| program.lambda(it.value));
    lambda.is_some_and(|lambda| match program[program.signature(lambda).1] {
        Type::Refined(claim) => matches!(program[claim.predicate].kind, ExprKind::Unfold(_)),
        _ => false,
    })
}

/// Whether an operation that can fail is there in order to: a `raise` or an `assert` as a statement.
fn is_check(program: &Program, operation: ExprId) -> bool {
    let is_statement = matches!(program[program[operation].shape], Shape::Scalar(Scalar::Unit));
    match program[operation].kind {
        ExprKind::Primitive { .. } => is_statement,
        ExprKind::Assert(test) => !matches!(program[test].kind, ExprKind::Constant(_)),
        _ => false,
    }
}

impl Walk<'_> {
    /// Code is what is exported through a signature or used by nothing, and all that it runs.
    fn finish(mut self, exported: Vec<Owner>) -> Vec<Span> {
        let program = self.program;
        // A check against a signature is no use by itself.
        let is_inclusion = |owner| matches!(owner, Owner::Top(id) if program[id].is_inclusion);
        let mut used: FxHashSet<Owner> =
            self.uses.iter().filter(|it| !is_inclusion(it.user)).map(|it| it.used).collect();
        for Use { user, used: checked, .. } in self.uses.iter().rev() {
            if used.contains(user) {
                used.insert(*checked);
            }
        }

        let mut runs: FxHashMap<Owner, Vec<Owner>> = FxHashMap::default();
        let running = self.uses.iter().filter(|it| it.runs).map(|it| (it.user, it.used));
        let locals = self.locals.iter().map(|&(span, parent)| (parent, Owner::Local(span)));
        for (user, part) in running.chain(locals.filter(|(_, local)| !used.contains(local))) {
            runs.entry(user).or_default().push(part);
        }
        let written =
            program.definitions().filter(|(_, it)| it.original.is_none() && !it.is_inclusion);
        let written: Vec<_> = written.map(|(id, it)| (Owner::Top(id), it.span)).collect();
        let unused = written.iter().map(|it| it.0).filter(|owner| !used.contains(owner));
        let mut pending: Vec<Owner> = unused.chain(exported).collect();
        let mut code: FxHashSet<Owner> = pending.iter().copied().collect();
        while let Some(owner) = pending.pop() {
            pending.extend(runs.get(&owner).into_iter().flatten().filter(|&&it| code.insert(it)));
        }

        let locals = self.locals.iter().map(|&(span, _)| (Owner::Local(span), span));
        let rest = written.into_iter().chain(locals).filter(|(owner, _)| !code.contains(owner));
        self.proofs.extend(rest.map(|(_, span)| span));
        self.proofs
    }

    fn inside(&mut self, owner: Owner, walk: impl FnOnce(&mut Self)) {
        self.enclosing.insert(owner);
        walk(self);
        self.enclosing.remove(&owner);
    }

    fn node(&mut self, node: Node, owner: Owner, mut runs: bool) {
        let program = self.program;
        match node {
            Node::Type(ty) if !self.seen_types.insert((ty, owner, runs)) => return,
            Node::Expr(id) if runs && self.step(id) == Step::Proof => {
                self.proofs.push(program[id].span);
                runs = false;
            }
            _ => {}
        }
        let used = self.named_by(node).filter(|used| !self.enclosing.contains(used));
        self.uses.extend(used.map(|used| Use { user: owner, used, runs }));
        deep(|| self.children(node, owner, runs));
    }

    fn children(&mut self, node: Node, owner: Owner, runs: bool) {
        let program = self.program;
        let bindings = program.bindings_at(node);
        let local = self.local(node, bindings).filter(|_| runs);
        let vars = bindings.iter().flat_map(|binding| program.bound_vars(binding.pattern));
        if let Some(span) = local {
            self.locals.push((span, owner));
            self.local_owners.extend(vars.map(|var| (var, Owner::Local(span))));
        }

        let mut erased: FxHashSet<Node> =
            self.predicates(node).into_iter().map(Node::Expr).collect();
        let mut parts = FxHashSet::default();
        for binding in bindings {
            let own = [Node::Pattern(binding.pattern), Node::Expr(binding.value)];
            let own = own.into_iter().chain(binding.annotation.map(Node::Type));
            parts.extend(own.clone());
            erased.extend(binding.measure.iter().copied().map(Node::Expr));
            if let Some(cost) = &binding.cost {
                erased.extend(cost.stand_in.into_iter().chain([cost.bound]).map(Node::Expr));
            }
            for raises in binding.raises.iter() {
                erased.extend(raises.conditions().chain(raises.stand_in).map(Node::Expr));
            }
            if runs && self.is_proof(binding) {
                erased.extend(own);
                self.proofs.extend(self.span_of(node, binding));
            }
        }
        for child in program.children(node) {
            let runs = runs && !erased.contains(&child);
            match local.filter(|_| parts.contains(&child)).map(Owner::Local) {
                Some(local) => self.inside(local, |walk| walk.node(child, local, runs)),
                None => self.node(child, owner, runs),
            }
        }
    }

    /// The span of the bindings of a `let … in` that the user wrote, and that names something.
    fn local(&self, node: Node, bindings: &[Binding]) -> Option<Span> {
        let program = self.program;
        let Node::Expr(id) = node else { return None };
        let (first, last) = (bindings.first()?, bindings.last()?);
        let is_named = |&var: &VarId| !program[var].name.is_empty();
        let value = program[last.value].span;
        let is_written = program[id].span.contains(value)
            && program[id].span.start < program[first.pattern].span.start
            && program.bound_vars(first.pattern).iter().any(is_named);
        is_written.then_some(Span { end: value.end, ..program[id].span })
    }

    /// The text of a binding, if it has one.
    fn span_of(&self, node: Node, binding: &Binding) -> Option<Span> {
        let program = self.program;
        match node {
            Node::Definition(id) if program[id].is_inclusion || program[id].original.is_some() => {
                None
            }
            Node::Definition(id) if program[id].bindings().len() == 1 => Some(program[id].span),
            _ => {
                let (pattern, value) = (program[binding.pattern].span, program[binding.value].span);
                (pattern.file == value.file).then(|| pattern.to(value))
            }
        }
    }

    /// The predicates that are directly inside a node. Notes the parameters that are lemmas.
    fn predicates(&mut self, node: Node) -> Vec<ExprId> {
        let program = self.program;
        match node {
            Node::Type(ty) => match &program[ty] {
                Type::Refined(refinement) => vec![refinement.predicate],
                Type::Applied { argument, .. } => vec![*argument],
                Type::Arrow(arrow) => {
                    let is_lemma = |&var: &VarId| states_a_fact(program, var, &[arrow.parameter]);
                    self.local_lemmas.extend(arrow.binder.filter(is_lemma));
                    Vec::new()
                }
                _ => Vec::new(),
            },
            Node::Expr(id) => program[id]
                .kind
                .loop_spec()
                .into_iter()
                .flat_map(|it| it.parts())
                .copied()
                .collect(),
            Node::Definition(_) | Node::Pattern(_) => Vec::new(),
        }
    }

    /// Whether a binding is a lemma, or gives a ghost value.
    fn is_proof(&mut self, binding: &Binding) -> bool {
        let program = self.program;
        let var = program.bound_var(binding);
        let types = stated_types(program, binding);
        let is_local = |&var: &VarId| program[var].definition.is_none();
        let lemma = var.filter(|&var| match is_local(&var) {
            true => states_a_fact(program, var, &types),
            false => self.is_lemma(var),
        });
        self.local_lemmas.extend(lemma.filter(is_local));
        lemma.is_some()
            || binding.modes.ghost
            || types.iter().any(|&ty| result_of(program, ty).1)
            || self.step(program.spine(binding.value).1) == Step::Proof
    }

    /// A function that has an effect, or tests something and raises, is no lemma,
    /// whatever it says of its result.
    fn is_lemma(&self, var: VarId) -> bool {
        let program = self.program;
        let Some(binding) = binding_of(program, var) else {
            return self.local_lemmas.contains(&var);
        };
        let is_total = || match program[var].definition.and_then(|id| var_behind(program, id)) {
            Some(code) => deep(|| self.is_lemma(code)),
            None => (self.modes.conditions(var))
                .is_some_and(|it| !it.operations.iter().any(|&it| is_check(program, it))),
        };
        states_a_fact(program, var, &stated_types(program, binding))
            && (binding.modes.total || is_total())
    }

    /// A branch that only chooses between proofs is a proof too.
    fn step(&mut self, id: ExprId) -> Step {
        if let Some(&step) = self.steps.get(&id) {
            return step;
        }
        let program = self.program;
        let mut most = |parts: &mut dyn Iterator<Item = ExprId>| {
            parts.map(|part| deep(|| self.step(part))).max().unwrap_or(Step::Code)
        };
        let step = match &program[id].kind {
            ExprKind::Constant(Constant::Unit) => Step::Nothing,
            ExprKind::Ghost(_) | ExprKind::Prove(_) => Step::Proof,
            ExprKind::Sequence(steps) => most(&mut steps.iter().copied()),
            ExprKind::If { then, otherwise, .. } => most(&mut [*then, *otherwise].into_iter()),
            ExprKind::Match { cases, handlers, .. } if handlers.is_empty() => {
                most(&mut cases.iter().map(|case| case.body))
            }
            ExprKind::Apply { callee, .. }
                if let ExprKind::Var(function) = &program[*callee].kind
                    && self.is_lemma(function.var) =>
            {
                Step::Proof
            }
            _ => Step::Code,
        };
        self.steps.insert(id, step);
        step
    }

    /// The definition that a node itself names.
    fn named_by(&self, node: Node) -> Option<Owner> {
        let program = self.program;
        let definition = match node {
            Node::Expr(id) => match &program[id].kind {
                ExprKind::Var(instance) => match program[instance.var].definition {
                    None => return self.local_owners.get(&instance.var).copied(),
                    definition => definition,
                },
                ExprKind::Construct { constructor, .. }
                | ExprKind::Field { constructor, .. }
                | ExprKind::SetField { constructor, .. } => program[*constructor].definition,
                _ => None,
            },
            Node::Pattern(id) => match program[id].kind {
                PatternKind::Construct { constructor, .. } => program[constructor].definition,
                _ => None,
            },
            Node::Type(id) => match program[id] {
                Type::Named(decl, _) => program[decl].definition,
                _ => None,
            },
            Node::Definition(_) => None,
        };
        definition.map(|id| Owner::Top(program.first_original(id)))
    }
}
