//! The one traversal of the IR, and what a piece of it mentions.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::{
    Binding, Case, ConstructorId, DeclId, DeclKind, DefId, DefinitionKind, ExprId, ExprKind,
    PatternId, PatternKind, Program, Type, TypeId, VarId,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Definition(DefId),
    Expr(ExprId),
    Pattern(PatternId),
    Type(TypeId),
}

/// The names that a node uses and does not bind, in order of first use.
#[derive(Debug, Default)]
pub struct Mentions {
    pub vars: IndexSet<VarId, FxBuildHasher>,
    pub decls: IndexSet<DeclId, FxBuildHasher>,
    pub constructors: IndexSet<ConstructorId, FxBuildHasher>,
}

impl Program {
    /// The nodes directly inside one, in source order. Types lead on to their predicates.
    pub fn children(&self, node: Node) -> Vec<Node> {
        let mut found = Children(Vec::new());
        self.add_children(node, &mut found);
        found.0
    }

    fn add_children(&self, node: Node, found: &mut Children) {
        match node {
            Node::Definition(id) => self.definition_children(id, found),
            Node::Expr(id) => {
                if let ExprKind::LetException { constructor, .. } = self[id].kind {
                    found.types(self[constructor].fields.iter().map(|field| &field.ty));
                }
                expr_children(&self[id].kind, found)
            }
            Node::Pattern(id) => pattern_children(&self[id].kind, found),
            Node::Type(id) => type_children(&self[id], found),
        }
    }

    /// A node and all that is inside it, parents first. A type that is shared comes once.
    pub fn descendants(&self, root: Node) -> impl Iterator<Item = Node> + '_ {
        let mut pending = vec![root];
        let (mut seen_types, mut children) = (FxHashSet::default(), Children(Vec::new()));
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            self.add_children(node, &mut children);
            pending.extend(children.0.drain(..).rev().filter(|child| match child {
                Node::Type(ty) => seen_types.insert(*ty),
                _ => true,
            }));
            Some(node)
        })
    }

    pub fn mentions(&self, root: Node) -> Mentions {
        let mut mentions = Mentions::default();
        let mut bound = FxHashSet::default();
        for node in self.descendants(root) {
            match node {
                Node::Expr(id) => match &self[id].kind {
                    ExprKind::Var(instance) => _ = mentions.vars.insert(instance.var),
                    ExprKind::For { index, .. } => _ = bound.insert(*index),
                    ExprKind::Quantified(it) => bound.extend(it.binders.iter().map(|(var, _)| var)),
                    ExprKind::Construct { constructor, .. }
                    | ExprKind::Field { constructor, .. }
                    | ExprKind::SetField { constructor, .. }
                    | ExprKind::LetException { constructor, .. } => {
                        mentions.constructors.insert(*constructor);
                    }
                    _ => {}
                },
                Node::Pattern(id) => match &self[id].kind {
                    PatternKind::Bind { var, .. } => _ = bound.insert(*var),
                    PatternKind::Construct { constructor, .. } => {
                        mentions.constructors.insert(*constructor);
                    }
                    _ => {}
                },
                Node::Type(id) => match &self[id] {
                    Type::Named(decl, _) => _ = mentions.decls.insert(*decl),
                    Type::Arrow(arrow) => bound.extend(arrow.binder),
                    Type::Refined(refinement) => _ = bound.insert(refinement.binder),
                    Type::Applied { parameter, .. } => _ = bound.insert(*parameter),
                    Type::Plain(_) | Type::Inferred(_) | Type::Tuple(_) => {}
                },
                Node::Definition(_) => {}
            }
        }
        mentions.vars.retain(|var| !bound.contains(var));
        mentions
    }

    /// The other definitions that one names, in order.
    pub fn dependencies(&self, definition: DefId) -> Vec<DefId> {
        let Mentions { vars, mut decls, constructors } =
            self.mentions(Node::Definition(definition));
        // In a copy, a value's type may gain a refinement that its code does not name.
        for binding in self[definition].bindings() {
            if self[definition].original.is_some() && self.lambda(binding.value).is_none() {
                let own = self.bound_vars(binding.pattern).into_iter();
                let types = own.filter_map(|var| self[var].declared);
                decls.extend(types.flat_map(|ty| self.mentions(Node::Type(ty)).decls));
            }
        }
        let mut found: Vec<DefId> = (vars.iter().filter_map(|&var| self[var].definition))
            .chain(decls.iter().filter_map(|&decl| self[decl].definition))
            .chain(constructors.iter().filter_map(|&constructor| self[constructor].definition))
            .filter(|&other| other != definition)
            .collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// A definition, and all that it uses, directly or not.
    pub fn all_dependencies(&self, definition: DefId) -> impl Iterator<Item = DefId> + '_ {
        let (mut pending, mut seen) = (vec![definition], FxHashSet::from_iter([definition]));
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(self.dependencies(next).into_iter().filter(|&id| seen.insert(id)));
            Some(next)
        })
    }

    /// The bindings that a definition or a `let` makes.
    pub fn bindings_at(&self, node: Node) -> &[Binding] {
        match node {
            Node::Definition(id) => self[id].bindings(),
            Node::Expr(id) => match &self[id].kind {
                ExprKind::Let { binding, .. } => std::slice::from_ref(binding),
                ExprKind::LetRec { bindings, .. } => bindings,
                _ => &[],
            },
            Node::Pattern(_) | Node::Type(_) => &[],
        }
    }

    /// The variables that a pattern binds, left to right, each once.
    pub fn bound_vars(&self, pattern: PatternId) -> Vec<VarId> {
        let (mut vars, mut pending) = (Vec::new(), vec![pattern]);
        while let Some(pattern) = pending.pop() {
            match &self[pattern].kind {
                PatternKind::Any | PatternKind::Constant(_) | PatternKind::CharRange(..) => {}
                PatternKind::Bind { var, inner } => {
                    vars.push(*var);
                    pending.extend(inner);
                }
                PatternKind::Tuple(parts)
                | PatternKind::Iarray(parts)
                | PatternKind::Array(parts)
                | PatternKind::Construct { fields: parts, .. } => {
                    pending.extend(parts.iter().rev())
                }
                PatternKind::Or(inner, _) | PatternKind::Annotated { inner, .. } => {
                    pending.push(*inner);
                }
            }
        }
        vars
    }

    fn definition_children(&self, id: DefId, found: &mut Children) {
        let fields = |constructor: &ConstructorId| {
            self[*constructor].fields.iter().map(|field| Node::Type(field.ty))
        };
        match &self[id].kind {
            DefinitionKind::Value(_) | DefinitionKind::Recursive(_) => {
                self[id].bindings().iter().for_each(|binding| found.binding(binding));
            }
            DefinitionKind::Types(decls) => {
                for &decl in decls {
                    if let DeclKind::Alias(ty) = self[decl].kind {
                        found.types([&ty]);
                    }
                    found.0.extend(self[decl].constructors().iter().flat_map(fields));
                }
            }
            DefinitionKind::Exception(constructor) => found.0.extend(fields(constructor)),
        }
    }
}

struct Children(Vec<Node>);

impl Children {
    fn exprs<'a>(&mut self, ids: impl IntoIterator<Item = &'a ExprId>) {
        self.0.extend(ids.into_iter().copied().map(Node::Expr));
    }

    fn patterns<'a>(&mut self, ids: impl IntoIterator<Item = &'a PatternId>) {
        self.0.extend(ids.into_iter().copied().map(Node::Pattern));
    }

    fn types<'a>(&mut self, ids: impl IntoIterator<Item = &'a TypeId>) {
        self.0.extend(ids.into_iter().copied().map(Node::Type));
    }

    fn binding(&mut self, binding: &Binding) {
        self.patterns([&binding.pattern]);
        self.types(&binding.annotation);
        self.exprs([&binding.value]);
        self.exprs(&binding.measure);
        if let Some(raises) = &binding.raises {
            self.exprs(&raises.stand_in);
            self.0.extend(raises.nodes());
        }
        if let Some(cost) = &binding.cost {
            self.exprs(cost.stand_in.iter().chain([&cost.bound]));
        }
    }

    fn cases(&mut self, cases: &[Case]) {
        for case in cases {
            self.patterns([&case.pattern]);
            self.exprs(case.guard.iter().chain([&case.body]));
        }
    }
}

fn expr_children(kind: &ExprKind, found: &mut Children) {
    use ExprKind::*;
    match kind {
        Hidden(crate::Hidden::Sealed(behind)) => found.exprs([behind]),
        Constant(_) | Var(_) | Unreachable | Hidden(_) | Error => {}
        Primitive { args, .. }
        | Construct { args, .. }
        | Sequence(args)
        | Tuple(args)
        | Iarray(args)
        | Array(args) => found.exprs(args),
        Apply { callee, args } => found.exprs([callee].into_iter().chain(args)),
        Lambda(lambda) => {
            found.types([&lambda.signature]);
            found.exprs([&lambda.body]);
        }
        Let { binding, body } => {
            found.binding(binding);
            found.exprs([body]);
        }
        LetRec { bindings, body } => {
            bindings.iter().for_each(|binding| found.binding(binding));
            found.exprs([body]);
        }
        If { condition, then, otherwise } => found.exprs([condition, then, otherwise]),
        Connective { left, right, .. }
        | Same { left, right }
        | SetField { record: left, value: right, .. } => found.exprs([left, right]),
        While { condition, body, spec } => found.exprs(spec.parts().chain([condition, body])),
        Match { scrutinee, cases, handlers, .. } => {
            found.exprs([scrutinee]);
            found.cases(cases);
            found.cases(handlers);
        }
        Try { body, handlers } => {
            found.exprs([body]);
            found.cases(handlers);
        }
        For { first, last, body, spec, .. } => found.exprs(spec.parts().chain([first, last, body])),
        Annotated { value, ty, .. } => {
            found.exprs([value]);
            found.types(ty);
        }
        Quantified(quantified) => {
            found.types(quantified.binders.iter().map(|(_, ty)| ty));
            found.exprs([&quantified.body]);
        }
        Assume { value, ty } => {
            found.exprs([value]);
            found.types([ty]);
        }
        LetException { body: inner, .. }
        | Field { record: inner, .. }
        | Ghost(inner)
        | Prove(inner)
        | Assert(inner)
        | Unfold(inner) => found.exprs([inner]),
    }
}

fn pattern_children(kind: &PatternKind, found: &mut Children) {
    use PatternKind::*;
    match kind {
        Any | Constant(_) | CharRange(..) => {}
        Bind { inner, .. } => found.patterns(inner),
        Tuple(parts) | Iarray(parts) | Array(parts) | Construct { fields: parts, .. } => {
            found.patterns(parts);
        }
        Or(left, right) => found.patterns([left, right]),
        Annotated { inner, ty } => {
            found.patterns([inner]);
            found.types([ty]);
        }
    }
}

fn type_children(ty: &Type, found: &mut Children) {
    match ty {
        Type::Plain(_) | Type::Inferred(_) => {}
        Type::Named(_, parts) | Type::Tuple(parts) => found.types(parts),
        Type::Arrow(arrow) => found.types([&arrow.parameter, &arrow.result]),
        Type::Refined(refinement) => {
            found.types([&refinement.base]);
            found.exprs([&refinement.predicate]);
        }
        Type::Applied { argument, body, .. } => {
            found.exprs([argument]);
            found.types([body]);
        }
    }
}
