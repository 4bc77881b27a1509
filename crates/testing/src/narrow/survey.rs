//! What is worked out once about the preconditions of a function, before any input is mended.

use std::collections::BTreeSet;

use refrain_diagnostics::deep;
use refrain_ir::{
    Connective, DeclId, DeclKind, DefId, DefinitionKind, Effect, ExprId, ExprKind, IarrayOp, Node,
    Primitive, Program, Scalar, Shape, ShapeId, StringOp, Type, TypeId, TypeVarId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::grammar::{Form, Grammar, Head};

#[derive(Clone, Copy)]
pub enum Written {
    Type(TypeId),
    Shape(ShapeId),
}

/// The conjuncts of a predicate, in the order that wastes the fewest choices.
pub struct Order {
    pub conjuncts: Vec<ExprId>,
    /// So many at the start only compare lengths.
    pub lengths: usize,
}

#[derive(Default)]
pub struct Survey {
    /// Types of functions that refine some input, each with the position of its first parameter.
    pub signatures: Vec<(usize, TypeId)>,
    /// The declarations that hold a refinement, whatever their arguments are.
    pub refined: FxHashSet<DeclId>,
    /// Whether an input may hold calls to an interface.
    pub has_calls: bool,
    /// Each `||` of scalars that is no guard of a recursion.
    pub alternatives: FxHashSet<ExprId>,
    /// The functions that give the length of a list, with the type of their result.
    counters: FxHashMap<VarId, Scalar>,
    orders: FxHashMap<ExprId, Order>,
}

impl Survey {
    /// Each function comes with the position of its first parameter. `counts` tells by trial
    /// whether a function gives the length of a list.
    pub fn new(
        program: &Program,
        grammar: &Grammar,
        functions: &[(usize, VarId)],
        counts: impl Fn(&Survey, VarId) -> bool,
    ) -> Survey {
        let mut survey = Survey::default();
        let Some(home) = functions.iter().find_map(|&(_, var)| program[var].definition) else {
            return survey;
        };
        let declarers = grammar.forms.iter().filter_map(|form| match form {
            Form::Named(decl, _) => program[*decl].definition,
            _ => None,
        });
        let mut roots: BTreeSet<DefId> = declarers.chain([home]).collect();
        for (form, rules) in grammar.forms.iter().zip(&grammar.rules) {
            for rule in rules {
                if let (Form::Named(decl, _), Head::Call(maker)) = (form, &rule.head) {
                    survey.has_calls = true;
                    // Any call may raise, so each is tried.
                    survey.refined.insert(*decl);
                    roots.extend(program[maker.function].definition);
                }
            }
        }
        let reached: BTreeSet<DefId> =
            roots.into_iter().flat_map(|root| program.all_dependencies(root)).collect();
        reached.iter().for_each(|&id| survey.find_refined(program, id));
        for &(first, var) in functions {
            let all = signatures(program, home, var).into_iter();
            survey.signatures.extend(all.map(|(offset, ty)| (first + offset, ty)));
        }
        survey.signatures.retain(|&(_, ty)| refines_parameter(program, ty, &survey.refined));
        if survey.signatures.is_empty() {
            return survey;
        }
        for &id in &reached {
            for var in program.defined_vars(id) {
                let counter = measured_in(program, var).filter(|_| counts(&survey, var));
                survey.counters.extend(counter.map(|scalar| (var, scalar)));
            }
        }
        reached.iter().for_each(|&id| survey.find_orders(program, id));
        survey
    }

    /// The type of the result, if a callee gives the length of a list.
    pub fn counter(&self, program: &Program, callee: ExprId) -> Option<Scalar> {
        let ExprKind::Var(instance) = &program[callee].kind else { return None };
        self.counters.get(&instance.var).copied()
    }

    pub fn order(&self, predicate: ExprId) -> Option<&Order> {
        self.orders.get(&predicate)
    }

    fn find_refined(&mut self, program: &Program, definition: DefId) {
        let DefinitionKind::Types(decls) = &program[definition].kind else { return };
        let is_new = |decl: DeclId, known: &FxHashSet<DeclId>| {
            let fields = program[decl].constructors().iter().flat_map(|&id| &program[id].fields);
            let body = match program[decl].kind {
                DeclKind::Alias(body) => Some(body),
                _ => None,
            };
            let mut types = fields.map(|field| field.ty).chain(body).map(Written::Type);
            !known.contains(&decl) && types.any(|ty| is_refined(program, ty, known, &|_| false))
        };
        while let Some(&decl) = decls.iter().find(|&&decl| is_new(decl, &self.refined)) {
            self.refined.insert(decl);
        }
    }

    fn find_orders(&mut self, program: &Program, definition: DefId) {
        let mut inner = FxHashSet::default();
        for node in program.descendants(Node::Definition(definition)) {
            let predicate = match node {
                Node::Type(ty) if let Type::Refined(refinement) = program[ty] => {
                    refinement.predicate
                }
                Node::Expr(id)
                    if let ExprKind::Connective { op: Connective::And, left, right } =
                        program[id].kind =>
                {
                    inner.extend([left, right]);
                    id
                }
                Node::Expr(id) if is_choice_of_scalars(program, id) => {
                    self.alternatives.insert(id);
                    continue;
                }
                _ => continue,
            };
            if !inner.contains(&predicate) {
                self.orders.insert(predicate, self.best_order(program, definition, predicate));
            }
        }
    }

    /// Lengths come first. Then come the subtrees, so that what is said of a node is decided when
    /// their heights and colours are known, and a wrong choice is the latest one.
    fn best_order(&self, program: &Program, definition: DefId, predicate: ExprId) -> Order {
        let is_subtree = |&arg: &ExprId| {
            matches!(program[arg].kind, ExprKind::Var(_) | ExprKind::Field { .. })
                && matches!(program[program[arg].shape], Shape::Named(decl, _) if program[decl].logical)
        };
        let recurs = |conjunct: &ExprId| {
            matches!(&program[*conjunct].kind, ExprKind::Apply { callee, args }
                if args.iter().any(is_subtree) && matches!(&program[*callee].kind,
                    ExprKind::Var(it) if program[it.var].definition == Some(definition)))
        };
        let all = program.conjuncts(predicate).into_iter();
        let (mut conjuncts, mut others): (Vec<_>, Vec<_>) =
            all.partition(|&conjunct| self.compares_lengths(program, conjunct));
        if others.iter().filter(|it| recurs(it)).count() > 1 {
            others.sort_by_key(|conjunct| !recurs(conjunct));
        }
        let lengths = conjuncts.len();
        conjuncts.extend(others);
        Order { conjuncts, lengths }
    }

    /// Such a conjunct needs no other to guard it.
    fn compares_lengths(&self, program: &Program, conjunct: ExprId) -> bool {
        let mut has_length = false;
        let is_plain = program.descendants(Node::Expr(conjunct)).all(|node| {
            let Node::Expr(id) = node else { return false };
            match &program[id].kind {
                ExprKind::Var(_) | ExprKind::Constant(_) | ExprKind::Field { .. } => true,
                ExprKind::Apply { callee, .. } => {
                    has_length = true;
                    self.counter(program, *callee).is_some()
                }
                ExprKind::Primitive { op, .. } => {
                    has_length |= matches!(
                        op,
                        Primitive::Iarray(IarrayOp::Length) | Primitive::String(StringOp::Length)
                    );
                    matches!(op.effect(), Effect::Total | Effect::Comparison)
                }
                _ => false,
            }
        });
        is_plain && has_length
    }
}

impl Written {
    /// The shape, if no more than that is written.
    pub fn shape(self, program: &Program) -> Option<ShapeId> {
        match self {
            Written::Shape(shape) => Some(shape),
            Written::Type(ty) => match program[ty] {
                Type::Plain(shape) | Type::Inferred(shape) => Some(shape),
                _ => None,
            },
        }
    }
}

/// Whether a type asks anything of data, given the declarations and variables that do.
pub fn is_refined(
    program: &Program,
    written: Written,
    decls: &FxHashSet<DeclId>,
    variables: &dyn Fn(TypeVarId) -> bool,
) -> bool {
    let inner = |part| deep(|| is_refined(program, part, decls, variables));
    let any_type = |parts: &[TypeId]| parts.iter().any(|&part| inner(Written::Type(part)));
    let any_shape = |parts: &[ShapeId]| parts.iter().any(|&part| inner(Written::Shape(part)));
    match written {
        Written::Type(ty) => match &program[ty] {
            Type::Plain(shape) | Type::Inferred(shape) => inner(Written::Shape(*shape)),
            Type::Named(decl, parts) => decls.contains(decl) || any_type(parts),
            Type::Tuple(parts) => any_type(parts),
            Type::Applied { body, .. } => inner(Written::Type(*body)),
            Type::Refined(_) => true,
            Type::Arrow(_) => false,
        },
        Written::Shape(shape) => match &program[shape] {
            Shape::Var(var) => variables(*var),
            Shape::Named(decl, parts) => decls.contains(decl) || any_shape(parts),
            Shape::Tuple(parts) => any_shape(parts),
            Shape::Scalar(_) | Shape::Arrow(..) => false,
        },
    }
}

fn is_choice_of_scalars(program: &Program, expr: ExprId) -> bool {
    let is_flat = |node| match node {
        Node::Expr(id) if let ExprKind::Var(instance) = &program[id].kind => {
            match (&program[program[id].shape], program[instance.var].definition) {
                (Shape::Arrow(..), Some(it)) => {
                    matches!(program[it].kind, DefinitionKind::Value(_))
                }
                (shape, _) => matches!(shape, Shape::Scalar(_)),
            }
        }
        _ => true,
    };
    matches!(program[expr].kind, ExprKind::Connective { op: Connective::Or, .. })
        && program.descendants(Node::Expr(expr)).all(is_flat)
}

fn refines_parameter(program: &Program, mut ty: TypeId, decls: &FxHashSet<DeclId>) -> bool {
    loop {
        ty = match &program[ty] {
            Type::Arrow(arrow) => {
                if is_refined(program, Written::Type(arrow.parameter), decls, &|_| false) {
                    return true;
                }
                arrow.result
            }
            Type::Named(decl, parts) if let DeclKind::Alias(body) = program[*decl].kind => {
                let is_refined = |&it| is_refined(program, Written::Type(it), decls, &|_| false);
                if parts.iter().any(is_refined) {
                    return true;
                }
                body
            }
            Type::Refined(refinement) => refinement.base,
            _ => return false,
        };
    }
}

/// The type of a function and of each lambda in its spine, with the number of parameters before it.
fn signatures(program: &Program, home: DefId, var: VarId) -> Vec<(usize, TypeId)> {
    let nodes = program.descendants(Node::Definition(home));
    let mut bindings = nodes.flat_map(|node| program.bindings_at(node));
    let binding = bindings.find(|binding| program.bound_var(binding) == Some(var));
    let whole = program[var].declared.or(binding.and_then(|binding| binding.annotation));
    let mut found: Vec<_> = whole.map(|ty| (0, ty)).into_iter().collect();
    let (mut value, mut passed) = (binding.map(|binding| binding.value), 0);
    while let Some(lambda) = value.and_then(|value| program.lambda(value)) {
        if passed > 0 || whole.is_none() {
            found.push((passed, lambda.signature));
        }
        (value, passed) = (Some(lambda.body), passed + lambda.parameters.len());
    }
    found
}

/// The type of the result, if a function takes a list and gives a number.
fn measured_in(program: &Program, function: VarId) -> Option<Scalar> {
    let Shape::Arrow(_, from, to) = program[program[function].shape] else { return None };
    match (&program[from], &program[to]) {
        (Shape::Named(decl, _), &Shape::Scalar(scalar @ (Scalar::Int | Scalar::Bigint))) => {
            (*decl == program.builtins.list).then_some(scalar)
        }
        _ => None,
    }
}
