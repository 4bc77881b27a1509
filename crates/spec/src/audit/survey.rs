//! Which functions have a specification to audit, and which contracts and laws make it up.

use refrain_diagnostics::{FileId, Span};
use refrain_driver::{Analysis, module_name};
use refrain_ide::tree::{self, Node as Syntax};
use refrain_ir::{
    DeclKind, DefId, ExprId, ExprKind, Hidden, Node, Program, Shape, ShapeId, Type, TypeId, VarId,
};
use refrain_syntax::ast;
use refrain_verify::is_lemma;
use rustc_hash::{FxHashMap, FxHashSet};

/// A top-level value as it is written. Its span tells it from others, and its copies share that.
pub struct Function<'a> {
    pub var: VarId,
    pub definition: DefId,
    pub span: Span,
    pub binding: &'a ast::Binding,
    pub module: Module,
    pub is_lemma: bool,
    /// It is in a `struct` that is given to a functor, which says only what it needs of it.
    is_argument: bool,
    /// The `val`s that hide it.
    pub views: Vec<VarId>,
}

/// A file, or a `struct` in it.
pub type Module = (FileId, Option<Span>);

pub struct Survey<'a> {
    analysis: &'a Analysis,
    program: &'a Program,
    /// In order of position.
    pub functions: Vec<Function<'a>>,
    /// Those that a law or a contract speaks of.
    mentioned: FxHashSet<Span>,
    /// Those that say what a contract or a law means, and so are their own specification.
    helpers: FxHashSet<Span>,
    users: FxHashMap<DefId, Vec<DefId>>,
}

impl<'a> Survey<'a> {
    pub fn of(analysis: &'a Analysis) -> Self {
        let program = &analysis.program;
        let (mut views, mut users) = <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();
        for (id, definition) in program.definitions().filter(|(_, it)| !it.library) {
            if is_sealed(program, id) {
                let vars = program.defined_vars(id);
                vars.for_each(|var| views.entry(origin(program, var)).or_default().push(var));
            } else {
                let used = program.dependencies(id).into_iter().chain(definition.original);
                used.for_each(|used| users.entry(used).or_default().push(id));
            }
        }
        let mut functions = Vec::new();
        for (definition, written) in analysis.written().filter(|(_, it)| !it.is_inclusion) {
            functions.extend(written.bindings().iter().filter_map(|it| {
                let var = program.bound_var(it).filter(|&var| !program.is_hidden(var))?;
                let span = program[var].span;
                let (binding, module, is_argument) = locate(analysis, span)?;
                let views: Vec<VarId> = views.remove(&span).unwrap_or_default();
                let is_lemma = [var].iter().chain(&views).any(|&var| states_law(program, var));
                Some(Function {
                    var,
                    definition,
                    span,
                    binding,
                    module,
                    is_lemma,
                    is_argument,
                    views,
                })
            }));
        }
        functions.sort_by_key(|it| it.span);
        let (mentioned, helpers) = Default::default();
        let mut survey = Survey { analysis, program, functions, mentioned, helpers, users };
        survey.read_claims();
        survey
    }

    fn read_claims(&mut self) {
        let program = self.program;
        let (mut observers, mut observed) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = Vec::new();
        for (id, _) in self.analysis.written() {
            let is_law = program.defined_vars(id).any(|var| states_law(program, var));
            for claim in claims(program, id) {
                let used = own_globals(program, claim);
                self.mentioned.extend(used.iter().map(|&var| origin(program, var)));
                if !is_law {
                    pending.extend(used);
                    continue;
                }
                for (outer, inner) in nested_calls(program, claim) {
                    observers.insert(outer);
                    observed.insert(inner);
                }
            }
        }
        // In `count v (sort xs)`, `count` is how the law looks at `sort`.
        pending.extend(observers.into_iter().filter(|&var| {
            !observed.contains(&var)
                || matches!(program[result_shape(program, var)], Shape::Scalar(_))
        }));
        while let Some(var) = pending.pop() {
            let binding = program.top_level_binding(var);
            if self.helpers.insert(origin(program, var)) {
                pending.extend(binding.into_iter().flat_map(|it| own_globals(program, it.value)));
            }
        }
    }

    /// Whether it is code, and something other than its own body says what it gives.
    pub fn is_specified(&self, function: &Function) -> bool {
        let program = self.program;
        let is_promising = |&var: &VarId| {
            let mut types = program.statement(var).into_iter().chain(program[var].declared);
            types.any(|ty| promises(program, ty))
        };
        let is_ghost = program.top_level_binding(function.var).is_some_and(|it| {
            let body = program.spine(it.value).1;
            it.modes.ghost || matches!(program[body].kind, ExprKind::Ghost(_))
        });
        // Behind a signature even a predicate is known only by what is said of it.
        let is_hidden = !function.views.is_empty() && !self.reveals(function);
        let is_function = matches!(program[program[function.var].shape], Shape::Arrow(..));
        !function.is_lemma
            && !function.is_argument
            && (is_hidden || is_function && !is_ghost && !self.helpers.contains(&function.span))
            && (self.mentioned.contains(&function.span)
                || [function.var].iter().chain(&function.views).any(is_promising))
    }

    /// Whether a signature exports its defining equation.
    fn reveals(&self, function: &Function) -> bool {
        let program = self.program;
        let name = |var: VarId| program[var].name.as_str();
        let equations: Vec<_> =
            function.views.iter().map(|&it| format!("{}_def", name(it))).collect();
        program.arenas.vars.iter().any(|(_, var)| equations.iter().any(|it| var.name == *it))
    }

    pub fn members(&self, module: Module) -> impl Iterator<Item = &Function<'a>> {
        self.functions.iter().filter(move |it| it.module == module)
    }

    pub fn has_signature(&self, module: Module) -> bool {
        self.members(module).any(|it| !it.views.is_empty())
    }

    /// These functions, and all that rests on their bodies.
    pub fn affected(&self, changed: &[&Function]) -> FxHashSet<DefId> {
        let mut pending: Vec<_> = changed.iter().map(|it| it.definition).collect();
        let mut found = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self.users.get(&id).into_iter().flatten());
            }
        }
        found
    }

    /// What must still verify once these have other bodies: the contracts of their file, and any
    /// law. What a signature hides is only a step of a proof.
    pub fn specification(&self, changed: &[&Function]) -> Vec<VarId> {
        let (program, affected) = (self.program, self.affected(changed));
        let unit = |file| self.analysis.path(file).map(module_name);
        let is_private = |id: DefId| {
            let mut own = self.functions.iter().filter(|it| it.definition == id).peekable();
            own.peek().is_some_and(|it| self.has_signature(it.module))
                && own.all(|it| it.views.is_empty() && !changed.iter().any(|c| c.var == it.var))
        };
        let mut found = Vec::new();
        for (id, definition) in self.analysis.written() {
            if affected.contains(&id) && !is_private(id) {
                let is_near = unit(definition.span.file) == unit(changed[0].span.file);
                found.extend(
                    program.defined_vars(id).filter(|&var| is_near || states_law(program, var)),
                );
            }
        }
        found
    }
}

fn locate(analysis: &Analysis, name: Span) -> Option<(&ast::Binding, Module, bool)> {
    analysis.path(name.file)?;
    let (mut binding, mut structure, mut is_argument) = (None, None, false);
    for node in tree::ancestors(analysis.items(name.file), name) {
        match node {
            Syntax::Binding(it) => binding = Some(it),
            Syntax::Module(it) => {
                structure = Some(it.span);
                is_argument |= matches!(&it.kind, ast::ModuleExprKind::Apply(_, Some(argument))
                    if argument.span.contains(name));
            }
            _ => {}
        }
    }
    Some((binding?, (name.file, structure), is_argument))
}

fn is_sealed(program: &Program, id: DefId) -> bool {
    let mut values = program[id].bindings().iter().map(|it| &program[it.value].kind);
    values.any(|value| matches!(value, ExprKind::Hidden(Hidden::Sealed(_))))
}

/// Where the value is written that stands behind any signatures.
pub fn origin(program: &Program, var: VarId) -> Span {
    let inner = |&var: &VarId| {
        let id = program[var].definition?;
        (program[id].is_inclusion || is_sealed(program, id)).then_some(())?;
        let vars = program.mentions(Node::Expr(program.top_level_binding(var)?.value)).vars;
        vars.into_iter().find(|&var| program[var].definition.is_some())
    };
    program[std::iter::successors(Some(var), inner).last().unwrap_or(var)].span
}

fn states_law(program: &Program, var: VarId) -> bool {
    program.top_level_binding(var).is_some_and(|binding| is_lemma(program, binding))
}

pub fn result_shape(program: &Program, function: VarId) -> ShapeId {
    let mut shape = program[function].shape;
    while let Shape::Arrow(_, _, result) = program[shape] {
        shape = result;
    }
    shape
}

/// Whether the last result of a type has a refinement anywhere in it.
fn promises(program: &Program, ty: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match &program[ty] {
            _ if !seen.insert(ty) => {}
            Type::Refined(_) => return true,
            Type::Arrow(arrow) => pending.push(arrow.result),
            Type::Applied { body, .. } => pending.push(*body),
            Type::Tuple(parts) => pending.extend(parts),
            Type::Named(decl, parts) => {
                pending.extend(parts);
                if let DeclKind::Alias(body) = program[*decl].kind {
                    pending.push(body);
                }
            }
            Type::Plain(_) | Type::Inferred(_) => {}
        }
    }
    false
}

fn claims(program: &Program, definition: DefId) -> Vec<ExprId> {
    let claims_at = |node| match node {
        Node::Type(ty) if let Type::Refined(it) = program[ty] => vec![it.predicate],
        Node::Expr(id) if let Some(it) = program[id].kind.loop_spec() => it.invariants.clone(),
        _ => {
            let raises = program.bindings_at(node).iter().flat_map(|binding| &binding.raises);
            raises.flat_map(|raises| raises.conditions()).collect()
        }
    };
    program.descendants(Node::Definition(definition)).flat_map(claims_at).collect()
}

fn is_own_global(program: &Program, var: VarId) -> bool {
    program[var].definition.is_some_and(|id| !program[id].library)
}

fn own_globals(program: &Program, code: ExprId) -> Vec<VarId> {
    let vars = program.mentions(Node::Expr(code)).vars;
    vars.into_iter().filter(|&var| is_own_global(program, var)).collect()
}

/// Each function that a claim calls, with each other one that it uses in the arguments.
fn nested_calls(program: &Program, claim: ExprId) -> Vec<(VarId, VarId)> {
    let mut found = Vec::new();
    for node in program.descendants(Node::Expr(claim)) {
        if let Node::Expr(id) = node
            && let ExprKind::Apply { callee, args } = &program[id].kind
            && let ExprKind::Var(outer) = &program[*callee].kind
            && is_own_global(program, outer.var)
        {
            let inner = args.iter().flat_map(|&arg| own_globals(program, arg));
            found.extend(inner.filter(|&it| it != outer.var).map(|it| (outer.var, it)));
        }
    }
    found
}
