//! The values of some shapes, as a finite grammar: each type has a few ways to build one.

use std::sync::Arc;

use refrain_diagnostics::deep;
use refrain_eval::{Gives, Maker, Sample};
use refrain_ir::{ConstructorId, DeclId, DeclKind, Program, Scalar, Shape, ShapeId, TypeVarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::order::constructor_size;
use crate::{interface, scalars};

/// A type that recurs at ever larger arguments is unrolled this far, and no further.
const MAX_TYPES: usize = 400;
/// A type whose least value has more nodes than this is given no values.
const MAX_NODES: usize = 10_000;
const MAX_ELEMENTS: usize = 6;
const MAX_CASES: usize = 3;

/// An index into a grammar's types.
pub type Ty = usize;

/// A shape whose variables are all replaced. Equal ones share a [`Ty`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Scalar(Scalar),
    Tuple(Vec<Ty>),
    Named(DeclId, Vec<Ty>),
    Arrow(Ty, Ty),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    Leaf(Sample),
    Tuple,
    Construct(ConstructorId),
    Iarray,
    Array,
    Table,
    Call(Arc<Maker>),
}

/// One way to build a value from parts.
#[derive(Clone, Debug)]
pub struct Rule {
    pub head: Head,
    pub parts: Vec<Ty>,
    /// What the node itself adds to the size of the value.
    pub cost: usize,
}

impl Rule {
    pub fn leaf(sample: Sample, cost: usize) -> Rule {
        Rule { head: Head::Leaf(sample), parts: Vec::new(), cost }
    }

    pub fn build(&self, part: impl FnMut(Ty) -> Sample) -> Sample {
        let mut parts: Vec<Sample> = deep(|| self.parts.iter().copied().map(part).collect());
        match &self.head {
            Head::Leaf(sample) => sample.clone(),
            Head::Tuple => Sample::Tuple(parts),
            Head::Construct(constructor) => Sample::Construct(*constructor, parts),
            Head::Iarray => Sample::Iarray(parts),
            Head::Array => Sample::Array(parts),
            Head::Call(maker) => Sample::Call(maker.clone(), parts),
            Head::Table => {
                let otherwise = parts.pop().map(Box::new);
                let mut seen = FxHashSet::default();
                let cases = parts.chunks(2).filter(|case| seen.insert(&case[0]));
                let cases = cases.map(|case| (case[0].clone(), case[1].clone())).collect();
                Sample::Table { cases, otherwise }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Least {
    size: usize,
    rule: usize,
    nodes: usize,
}

pub struct Grammar {
    pub forms: Vec<Form>,
    /// Only those whose parts all have a value. A scalar has one, for its least value.
    pub rules: Vec<Vec<Rule>>,
    /// The type of each shape that was asked for.
    pub roots: Vec<Ty>,
    least: Vec<Option<Least>>,
}

impl Grammar {
    pub fn new(program: &Program, shapes: &[ShapeId]) -> Grammar {
        let mut types = Types { program, forms: Vec::new(), ids: FxHashMap::default() };
        let roots = types.instantiate(shapes.iter().copied(), &[]);
        let mut rules = Vec::new();
        while rules.len() < types.forms.len() {
            rules.push(types.rules(rules.len()));
        }
        let least = vec![None; rules.len()];
        let mut grammar = Grammar { forms: types.forms, rules, roots, least };
        grammar.find_least();
        for ty in 0..grammar.rules.len() {
            let mut rules = std::mem::take(&mut grammar.rules[ty]);
            rules.retain(|rule| grammar.measure(rule, 0).is_some());
            grammar.rules[ty] = rules;
        }
        for ty in 0..grammar.rules.len() {
            // No case of a table matches a function or a mutable value, so such a table is constant.
            if matches!(grammar.forms[ty], Form::Arrow(from, _) if grammar.has_identity(program, from))
            {
                grammar.rules[ty].truncate(1);
            }
        }
        grammar.least.fill(None);
        grammar.find_least();
        grammar
    }

    /// The rule that builds the least value of a type, if it has any value.
    pub fn least_rule(&self, ty: Ty) -> Option<&Rule> {
        Some(&self.rules[ty][self.least[ty]?.rule])
    }

    pub fn least(&self, ty: Ty) -> Option<Sample> {
        let part = |part| self.least(part).expect("a rule's parts have values");
        Some(self.least_rule(ty)?.build(part))
    }

    pub fn least_size(&self, ty: Ty) -> Option<usize> {
        Some(self.least[ty]?.size)
    }

    fn measure(&self, rule: &Rule, index: usize) -> Option<Least> {
        let mut total = Least { size: rule.cost, rule: index, nodes: 1 };
        for &part in &rule.parts {
            let least = self.least[part]?;
            total.size += least.size;
            total.nodes += least.nodes;
        }
        (total.nodes <= MAX_NODES).then_some(total)
    }

    fn find_least(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for ty in (0..self.rules.len()).rev() {
                let rules = self.rules[ty].iter().enumerate();
                let found = rules.filter_map(|(index, rule)| self.measure(rule, index));
                let best = found.chain(self.least[ty]).min();
                changed |= best != self.least[ty];
                self.least[ty] = best;
            }
        }
    }

    fn has_identity(&self, program: &Program, ty: Ty) -> bool {
        let is_mutable = |rule: &Rule| match &rule.head {
            Head::Construct(id) => program[*id].fields.iter().any(|field| field.mutable),
            Head::Call(maker) => matches!(maker.gives, Gives::Argument(_)),
            head => *head == Head::Array,
        };
        let (mut seen, mut pending) = (FxHashSet::default(), vec![ty]);
        while let Some(ty) = pending.pop() {
            if matches!(self.forms[ty], Form::Arrow(..)) || self.rules[ty].iter().any(is_mutable) {
                return true;
            }
            let parts = self.rules[ty].iter().flat_map(|rule| &rule.parts);
            pending.extend(parts.filter(|&&part| seen.insert(part)));
        }
        false
    }
}

/// The types that have been met so far.
struct Types<'a> {
    program: &'a Program,
    forms: Vec<Form>,
    ids: FxHashMap<Form, Ty>,
}

impl Types<'_> {
    fn instantiate(
        &mut self,
        shapes: impl Iterator<Item = ShapeId>,
        arguments: &[(TypeVarId, Ty)],
    ) -> Vec<Ty> {
        let mut done = FxHashMap::default();
        shapes.map(|shape| self.ty(shape, arguments, &mut done)).collect()
    }

    fn ty(
        &mut self,
        shape: ShapeId,
        arguments: &[(TypeVarId, Ty)],
        done: &mut FxHashMap<ShapeId, Ty>,
    ) -> Ty {
        if let Some(&ty) = done.get(&shape) {
            return ty;
        }
        let program = self.program;
        let mut part = |&part: &ShapeId| deep(|| self.ty(part, arguments, done));
        let form = match &program[shape] {
            Shape::Var(var) => match arguments.iter().find(|(parameter, _)| parameter == var) {
                Some(&(_, argument)) => return argument,
                None => Form::Scalar(Scalar::Int),
            },
            Shape::Scalar(scalar) => Form::Scalar(*scalar),
            Shape::Named(decl, parts) => Form::Named(*decl, parts.iter().map(part).collect()),
            Shape::Tuple(parts) => Form::Tuple(parts.iter().map(part).collect()),
            Shape::Arrow(_, argument, result) => Form::Arrow(part(argument), part(result)),
        };
        let ty = *self.ids.entry(form).or_insert_with_key(|form| {
            self.forms.push(form.clone());
            self.forms.len() - 1
        });
        done.insert(shape, ty);
        ty
    }

    fn rules(&mut self, ty: Ty) -> Vec<Rule> {
        match self.forms[ty].clone() {
            Form::Scalar(scalar) => {
                vec![Rule::leaf(Sample::Constant(scalars::simple(scalar).swap_remove(0)), 0)]
            }
            Form::Tuple(parts) => vec![Rule { head: Head::Tuple, parts, cost: 0 }],
            // Each table has a default: one that raises would be no value of a total type.
            Form::Arrow(argument, result) => {
                let table = |cases| {
                    let parts = [[argument, result].repeat(cases), vec![result]].concat();
                    Rule { head: Head::Table, parts, cost: cases }
                };
                (0..=MAX_CASES).map(table).collect()
            }
            Form::Named(..) if ty >= MAX_TYPES => Vec::new(),
            Form::Named(decl, _) if interface::is_abstract(self.program, decl) => {
                let makers = interface::makers(self.program, decl).into_iter();
                makers.filter_map(|maker| self.call_rule(maker, ty)).collect()
            }
            Form::Named(decl, arguments) => self.named_rules(decl, &arguments),
        }
    }

    /// `None` if it makes the type only with other arguments.
    fn call_rule(&mut self, maker: Maker, ty: Ty) -> Option<Rule> {
        let (parameters, made) = maker.shapes(self.program)?;
        let mut arguments = Vec::new();
        self.fits(made, ty, &mut arguments).then(|| Rule {
            head: Head::Call(Arc::new(maker)),
            parts: self.instantiate(parameters.into_iter(), &arguments),
            cost: 1,
        })
    }

    /// Whether a type is an instance of a shape. Adds what its variables stand for to `arguments`.
    fn fits(&self, shape: ShapeId, ty: Ty, arguments: &mut Vec<(TypeVarId, Ty)>) -> bool {
        let mut all = |shapes: &[ShapeId], types: &[Ty]| {
            let mut pairs = shapes.iter().zip(types);
            shapes.len() == types.len()
                && pairs.all(|(&shape, &ty)| deep(|| self.fits(shape, ty, arguments)))
        };
        match (&self.program[shape], &self.forms[ty]) {
            (Shape::Scalar(a), Form::Scalar(b)) => a == b,
            (Shape::Tuple(shapes), Form::Tuple(types)) => all(shapes, types),
            (Shape::Named(a, shapes), Form::Named(b, types)) => a == b && all(shapes, types),
            (Shape::Arrow(_, a, b), Form::Arrow(from, to)) => all(&[*a, *b], &[*from, *to]),
            (Shape::Var(var), _) => {
                arguments.push((*var, ty));
                arguments.iter().all(|other| other.0 != *var || other.1 == ty)
            }
            _ => false,
        }
    }

    fn named_rules(&mut self, decl: DeclId, arguments: &[Ty]) -> Vec<Rule> {
        let program = self.program;
        let sequences = |head: Head| {
            let rule = |cost| Rule { head: head.clone(), parts: arguments.repeat(cost), cost };
            (0..=MAX_ELEMENTS).map(rule).collect()
        };
        let constructors = match program[decl].kind {
            DeclKind::Iarray => return sequences(Head::Iarray),
            DeclKind::Array => return sequences(Head::Array),
            DeclKind::Exception => {
                let known = &program.builtins;
                &[known.failure, known.division_by_zero, known.end_of_file]
            }
            _ => program[decl].constructors(),
        };
        let parameters = program[decl].parameters.iter().map(|&(parameter, _)| parameter);
        let arguments: Vec<_> = parameters.zip(arguments.iter().copied()).collect();
        let rule = |&id: &ConstructorId| Rule {
            head: Head::Construct(id),
            parts: self.instantiate(program[id].fields.iter().map(|field| field.shape), &arguments),
            cost: constructor_size(program, id),
        };
        constructors.iter().map(rule).collect()
    }
}
