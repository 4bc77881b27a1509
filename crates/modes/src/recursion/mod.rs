//! The calls within a recursive group, and which of their arguments are structurally smaller.
//!
//! Every occurrence of a member's name is a call. Of an argument that it lacks nothing is known,
//! unless a generic function supplies it.

mod bound;
mod callback;
mod cases;
mod extent;

use std::collections::BTreeMap;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Binding, DeclKind, ExprId, ExprKind, Node, Program, Shape, TypeId, VarId};
use rustc_hash::FxHashSet;

use crate::size_change::{Change, Graph, Size, endless_cycle};
use bound::Extent;
pub(crate) use extent::Helpers;
use extent::{Extents, is_scalar};

#[derive(Clone, Debug)]
pub struct RecursiveCall {
    /// The occurrence of the function's name.
    pub name: ExprId,
    pub span: Span,
    /// What its structure shows.
    pub graph: Graph,
    /// Whether it is written with all its arguments.
    pub(crate) is_full: bool,
    /// Whether each argument is the caller's own, unchanged.
    pub(crate) repeats: bool,
    /// For each argument that is a parameter or a part of one, which, and whether a proper part.
    parts: Vec<Option<(usize, Change)>>,
}

/// A parameter, or a component of one that is a tuple or a record.
#[derive(Clone, Copy)]
struct Slot {
    parameter: usize,
    component: Option<usize>,
}

struct Member {
    var: VarId,
    parameters: Vec<VarId>,
    slots: Vec<Slot>,
}

struct Finder<'a> {
    group: &'a [Member],
    caller: usize,
    calls: &'a mut Vec<RecursiveCall>,
    seen_types: FxHashSet<TypeId>,
}

pub(crate) fn calls(
    program: &Program,
    helpers: &mut Helpers,
    bindings: &[Binding],
) -> Vec<RecursiveCall> {
    let member = |binding: &Binding| {
        let parameters = program.spine(binding.value).0;
        let var = program.bound_var(binding).expect("a recursive function has a name");
        Member { var, slots: slots(program, &parameters), parameters }
    };
    let group: Vec<_> = bindings.iter().map(member).collect();
    let mut calls = Vec::new();
    for (caller, binding) in bindings.iter().enumerate() {
        let mut extents = Extents::new(program, helpers, &group[caller].parameters);
        Finder { group: &group, caller, calls: &mut calls, seen_types: FxHashSet::default() }
            .walk(&mut extents, Node::Expr(binding.value));
    }
    calls
}

fn slots(program: &Program, parameters: &[VarId]) -> Vec<Slot> {
    let mut found = Vec::new();
    for (parameter, &var) in parameters.iter().enumerate() {
        let components: Vec<_> = match &program[program[var].shape] {
            Shape::Scalar(_) | Shape::Arrow(..) => continue,
            Shape::Tuple(parts) => parts.iter().map(|&part| !is_scalar(program, part)).collect(),
            Shape::Named(decl, _) if let DeclKind::Record(constructor) = program[*decl].kind => {
                let fields = program[constructor].fields.iter();
                fields.map(|field| !field.mutable && !is_scalar(program, field.shape)).collect()
            }
            Shape::Named(..) | Shape::Var(_) => Vec::new(),
        };
        let components = (0..components.len()).filter(|&index| components[index]).map(Some);
        found.extend(components.chain([None]).map(|component| Slot { parameter, component }));
    }
    found
}

/// For each member, a parameter that the calls only ever take apart, if that alone ends them.
pub(crate) fn descents(
    calls: &[RecursiveCall],
    arity: usize,
    members: usize,
) -> Vec<Option<usize>> {
    let starting_with = |parameter| {
        let mut chosen = vec![None; members];
        chosen[0] = Some(parameter);
        let (mut pending, mut graphs) = (vec![0], Vec::new());
        while let Some(caller) = pending.pop() {
            for call in calls.iter().filter(|call| call.graph.caller == caller) {
                let (callee, from) = (call.graph.callee, chosen[caller]);
                let change = |to: usize| call.parts[to].filter(|part| Some(part.0) == from);
                if chosen[callee].is_none() {
                    chosen[callee] = (0..call.parts.len()).find(|&to| change(to).is_some());
                    pending.push(callee);
                }
                let size = Size::Structure(0);
                let changes = BTreeMap::from([((size, size), change(chosen[callee]?)?.1)]);
                graphs.push(Graph { caller, callee, changes });
            }
        }
        (!graphs.is_empty() && endless_cycle(&graphs).is_none()).then_some(chosen)
    };
    (0..arity).find_map(starting_with).unwrap_or_default()
}

impl Finder<'_> {
    fn walk(&mut self, extents: &mut Extents, node: Node) {
        let program = extents.program;
        let id = match node {
            Node::Expr(id) => id,
            Node::Type(ty) if !self.seen_types.insert(ty) => return,
            Node::Type(_) => {
                // A type can be shared with a place that the patterns around this one do not cover.
                let opened = std::mem::take(&mut extents.positions.opened);
                self.walk_all(extents, program.children(node));
                return extents.positions.opened = opened;
            }
            Node::Definition(_) | Node::Pattern(_) => {
                return self.walk_all(extents, program.children(node));
            }
        };
        let without = |inner: &FxHashSet<ExprId>| {
            let is_outer = |child: &Node| !matches!(child, Node::Expr(id) if inner.contains(id));
            program.children(node).into_iter().filter(is_outer).collect()
        };
        match &program[id].kind {
            ExprKind::Let { binding, body } => {
                self.walk_all(extents, without(&FxHashSet::from_iter([*body])));
                let value = extents.of(binding.value);
                let body = vec![Node::Expr(*body)];
                extents.matching(binding.pattern, &value, |extents| self.walk_all(extents, body));
            }
            ExprKind::Match { scrutinee, cases, .. } => {
                let code = |case: &refrain_ir::Case| case.guard.into_iter().chain([case.body]);
                self.walk_all(extents, without(&cases.iter().flat_map(code).collect()));
                let value = extents.of(*scrutinee);
                for (index, case) in cases.iter().enumerate() {
                    let code = code(case).map(Node::Expr).collect();
                    extents.matching(case.pattern, &value, |extents| {
                        if let Some(at) = value.position {
                            cases::eliminate(program, &mut extents.positions, at, &cases[..index]);
                        }
                        self.walk_all(extents, code)
                    });
                }
            }
            ExprKind::Var(_) | ExprKind::Apply { .. } => self.application(extents, id, Vec::new()),
            _ => self.walk_all(extents, program.children(node)),
        }
    }

    fn walk_all(&mut self, extents: &mut Extents, nodes: Vec<Node>) {
        nodes.into_iter().for_each(|node| deep(|| self.walk(extents, node)));
    }

    /// Walks an expression that will be given `later` as its next arguments, if it is a function.
    fn application(&mut self, extents: &mut Extents, id: ExprId, later: Vec<Extent>) {
        let program = extents.program;
        let (name, args) = match &program[id].kind {
            ExprKind::Var(_) => (id, &[][..]),
            ExprKind::Apply { callee, args } => (*callee, &args[..]),
            ExprKind::Lambda(_) => {
                extents.vars.extend(program.spine(id).0.into_iter().zip(later));
                return self.walk(extents, Node::Expr(id));
            }
            _ => return self.walk(extents, Node::Expr(id)),
        };
        let ExprKind::Var(used) = &program[name].kind else {
            return self.walk_all(extents, program.children(Node::Expr(id)));
        };
        let callee = self.group.iter().position(|member| member.var == used.var);
        for (index, &arg) in args.iter().enumerate() {
            let is_callback = callee.is_none()
                && matches!(program[program[arg].shape], Shape::Arrow(..))
                && self.is_named_in(program, arg);
            let supplied = match is_callback {
                true => supplied(extents, used.var, args, index),
                false => Vec::new(),
            };
            deep(|| self.application(extents, arg, supplied));
        }
        if let Some(callee) = callee {
            let is_full = args.len() >= self.group[callee].parameters.len();
            let given = args.iter().map(|&arg| extents.of(arg)).chain(later).collect();
            let own = args.iter().zip(&self.group[self.caller].parameters).all(
                |(&arg, &own)| matches!(&program[arg].kind, ExprKind::Var(used) if used.var == own),
            );
            let (graph, parts) = self.compare(extents, callee, given);
            let repeats = is_full && own && callee == self.caller;
            let span = program[id].span;
            self.calls.push(RecursiveCall { name, span, graph, is_full, repeats, parts });
        }
    }

    fn is_named_in(&self, program: &Program, expr: ExprId) -> bool {
        let mentioned = program.mentions(Node::Expr(expr)).vars;
        self.group.iter().any(|member| mentioned.contains(&member.var))
    }

    fn compare(
        &self,
        extents: &mut Extents,
        callee: usize,
        mut given: Vec<Extent>,
    ) -> (Graph, Vec<Option<(usize, Change)>>) {
        let (from, to) = (&self.group[self.caller], &self.group[callee]);
        let positions = &mut extents.positions;
        given.resize(to.parameters.len(), Extent::default());
        let mut changes = BTreeMap::new();
        for (target, Slot { parameter, component }) in to.slots.iter().copied().enumerate() {
            let whole = &given[parameter];
            let now = component.map_or(whole.clone(), |index| positions.field(whole, index));
            for (source, Slot { parameter, component }) in from.slots.iter().copied().enumerate() {
                let whole = positions.parameter(parameter);
                let before = component.map_or(whole, |index| positions.under(whole, index));
                let edge = (Size::Structure(source), Size::Structure(target));
                changes.extend(positions.change(before, &now).map(|change| (edge, change)));
            }
        }
        let part = |argument: &Extent| {
            argument.position?;
            (0..from.parameters.len()).find_map(|parameter| {
                let whole = positions.parameter(parameter);
                Some((parameter, positions.change(whole, argument)?))
            })
        };
        (Graph { caller: self.caller, callee, changes }, given.iter().map(part).collect())
    }
}

/// What `function` gives to the argument at `index`, as far as that is known.
fn supplied(extents: &mut Extents, function: VarId, args: &[ExprId], index: usize) -> Vec<Extent> {
    let parameters = callback::sources(extents.program, function, args.len(), index);
    let extent = |sources: Option<Vec<callback::Source>>| {
        let each: Vec<_> = (sources.iter().flatten())
            .map(|source| extents.of(args[source.argument]).below(source.is_proper.into()))
            .collect();
        each.into_iter().reduce(|a, b| extents.positions.either(&a, &b)).unwrap_or_default()
    };
    parameters.into_iter().map(extent).collect()
}
