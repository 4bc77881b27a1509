//! Refinements as tests. A predicate may have been written far away, so it is printed from the
//! IR, with each name looked up where the test stands.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Connective, DeclId, DeclKind, ExprId, ExprKind, HeapType, Label, Quantified, Scalar, Shape,
    ShapeId, Type, TypeId, TypeVarId, VarId,
};
use refrain_syntax::ast::{self, ArgumentLabel, Name};
use refrain_typing::{Item, Meaning};
use rustc_hash::FxHashMap;

use crate::code::{Code, Doc, Level, docs, hang};
use crate::errors;
use crate::expr::labelled;
use crate::facts::is_shift;
use crate::identity::compare_decides;
use crate::pattern::elements;
use crate::printer::Printer;

/// Where a test stands, and what stands for the variables that are not in scope there.
pub struct Site {
    pub at: Span,
    values: FxHashMap<VarId, Code>,
    /// The arguments of the declared types that are being looked into, the innermost last.
    pub types: Vec<FxHashMap<TypeVarId, TypeId>>,
    /// Present in the test of an unverified caller, which leaves out what it cannot afford.
    pub guard: Option<crate::boundary::Guard>,
}

impl Site {
    pub fn at(at: Span) -> Site {
        Site { at, values: FxHashMap::default(), types: Vec::new(), guard: None }
    }

    pub fn bind(&mut self, var: VarId, value: Code) {
        self.values.insert(var, value);
    }
}

impl<'a> Printer<'a> {
    pub fn assumption(&mut self, operand: &'a ast::Expr, span: Span) -> Code {
        let kind = self.facts.assumptions.get(&span).map(|&id| &self.program[id].kind);
        let Some(&ExprKind::Assume { ty, .. }) = kind else {
            return self.refuse(errors::unrunnable(span));
        };
        let value = self.expr(operand);
        let name = value.word.is_none().then(|| self.fresh("v"));
        let subject = name.as_deref().map_or_else(|| value.clone(), Code::word);
        let test = self.test(ty, subject.clone(), &mut Site::at(span));
        let checked =
            Code::sequence(Vec::from_iter(test.map(|it| self.assertion(it, span))), subject);
        name.into_iter().fold(checked, |body, name| body.under_let(&name, value.clone()))
    }

    /// Whether a value has a type, unless every value has. The value may be written many times.
    pub fn test(&mut self, ty: TypeId, value: Code, site: &mut Site) -> Option<Code> {
        let program = self.program;
        deep(|| match &program[ty] {
            Type::Plain(shape) | Type::Inferred(shape)
                if site.guard.is_some()
                    && let Shape::Named(decl, _) = program[*shape] =>
            {
                self.test_named(decl, &[], value, site)
            }
            Type::Plain(shape) => {
                let Shape::Var(variable) = program[*shape] else { return None };
                let arguments = site.types.pop()?;
                let test = arguments.get(&variable).and_then(|&ty| self.test(ty, value, site));
                site.types.push(arguments);
                test
            }
            Type::Inferred(_) | Type::Arrow(_) => None,
            Type::Refined(refinement) => {
                let base = self.test(refinement.base, value.clone(), site);
                site.bind(refinement.binder, value);
                let own = match site.guard {
                    Some(_) => self.affordable(refinement.predicate, site),
                    None => vec![self.predicate(refinement.predicate, site)],
                };
                self.all_of(base.into_iter().chain(own).collect())
            }
            Type::Applied { parameter, argument, body } => {
                let argument = self.predicate(*argument, site);
                site.bind(*parameter, argument);
                self.test(*body, value, site)
            }
            Type::Tuple(parts) => {
                let (names, test) = self.test_parts(parts, site);
                Some(test?.under(docs!["let ", Code::tuple(names), " = ", value]))
            }
            Type::Named(decl, arguments) => self.test_named(*decl, arguments, value, site),
        })
    }

    pub fn all_of(&self, tests: Vec<Code>) -> Option<Code> {
        tests.into_iter().rev().reduce(|rest, first| self.stdlib("&&").call([first, rest]))
    }

    /// A new name for each part, and the test of them all.
    fn test_parts(&mut self, parts: &[TypeId], site: &mut Site) -> (Vec<Code>, Option<Code>) {
        let names: Vec<_> = parts.iter().map(|_| Code::word(&self.fresh("x"))).collect();
        let tests =
            parts.iter().zip(&names).filter_map(|(&ty, it)| self.test(ty, it.clone(), site));
        let tests = tests.collect();
        (names, self.all_of(tests))
    }

    fn test_named(
        &mut self,
        decl: DeclId,
        arguments: &[TypeId],
        value: Code,
        site: &mut Site,
    ) -> Option<Code> {
        let (declared, builtins) = (&self.program[decl], &self.program.builtins);
        let is_guarded = site.guard.is_some();
        if matches!(declared.kind, DeclKind::Alias(_))
            || is_guarded && matches!(declared.kind, DeclKind::Record(_))
        {
            let parameters = declared.parameters.iter().map(|parameter| parameter.0);
            site.types.push(parameters.zip(arguments.iter().copied()).collect());
            let tests = match declared.kind {
                DeclKind::Alias(body) => Vec::from_iter(self.test(body, value, site)),
                _ => self.field_tests(decl, &value, site),
            };
            site.types.pop();
            return self.all_of(tests);
        }
        let is_sequence =
            decl == builtins.list || matches!(declared.kind, DeclKind::Array | DeclKind::Iarray);
        if is_guarded && decl != builtins.option && !(is_sequence && self.options.check_contracts) {
            return None;
        }
        let mut test_of = |&argument: &TypeId| {
            let element = Code::word(&self.fresh("x"));
            let test = self.test(argument, element.clone(), site)?;
            Some(test.after(docs!["fun ", element, " ->"]))
        };
        let tests = arguments.iter().map(&mut test_of).collect();
        self.test_contents(decl, tests, value, site, &mut Vec::new())
    }

    fn predicates(&mut self, ids: &[ExprId], site: &mut Site) -> Vec<Code> {
        ids.iter().map(|&id| self.predicate(id, site)).collect()
    }

    pub fn predicate(&mut self, id: ExprId, site: &mut Site) -> Code {
        use ExprKind::*;
        let program = self.program;
        let erasure = &self.analysis.modes().erasure;
        if erasure.unread.contains(&id) {
            return Code::unit();
        }
        deep(|| match &program[id].kind {
            Constant(constant) => self.constant(constant, site.at),
            Var(instance) => self.value(instance.var, site),
            Primitive { op, external, args } => {
                let has_labels = labels(program, program[external.var].shape)
                    .take(args.len())
                    .any(|it| *it != Label::None);
                let wanted = |item: &Item| item.meaning == Meaning::Value(external.var);
                let path = (!has_labels && !is_shift(*op)).then(|| self.path_to(site.at, &wanted));
                let function = path
                    .flatten()
                    .map_or_else(|| self.primitive(*op, site.at), |it| Code::word(&it));
                function.call(self.predicates(args, site))
            }
            Apply { callee, args } => self.call(*callee, args, site),
            Lambda(lambda) => {
                let parameters = lambda.parameters.iter().zip(labels(program, program[id].shape));
                let parameters =
                    parameters.map(|(&var, it)| labelled(&label(it), self.binder(var, site)));
                let head = docs!["fun ", Doc::intersperse(parameters, " "), " ->"];
                self.predicate(lambda.body, site).after(head)
            }
            Let { binding, body } => {
                let value = self.predicate(binding.value, site);
                let head = docs!["let ", self.core_pattern(binding.pattern, site), " ="];
                self.predicate(*body, site).under(hang(head, value.doc))
            }
            LetRec { bindings, body } => {
                let names: Vec<_> =
                    bindings.iter().map(|it| self.core_pattern(it.pattern, site)).collect();
                let group = bindings.iter().zip(names);
                let group = group
                    .map(|(it, name)| hang(docs![name, " ="], self.predicate(it.value, site).doc));
                let group =
                    docs!["let rec ", Doc::intersperse(group, docs![Doc::hardline(), "and "])];
                self.predicate(*body, site).under(group)
            }
            Sequence(steps) => self.predicate(steps[steps.len() - 1], site),
            If { condition, then, otherwise } => {
                let (condition, then) =
                    (self.predicate(*condition, site), self.predicate(*then, site));
                condition.choose(then, self.predicate(*otherwise, site))
            }
            Connective { op, left, right } => {
                let (left, right) = (self.predicate(*left, site), self.predicate(*right, site));
                self.connect(*op, left, right)
            }
            Match { scrutinee, cases, .. } => {
                let head = docs!["match ", self.predicate(*scrutinee, site).at(Level::If), " with"];
                Code::cases(head, cases.iter().map(|case| self.core_case(case, site)).collect())
            }
            Tuple(parts) => Code::tuple(self.predicates(parts, site)),
            Array(parts) => elements("[|", self.predicates(parts, site), "|]"),
            Iarray(parts) => {
                let array = elements("[|", self.predicates(parts, site), "|]");
                self.frozen(array)
            }
            Construct { constructor, args } => {
                self.core_data(*constructor, site, |printer, at, site| {
                    printer.predicate(args[at], site)
                })
            }
            Field { record, constructor, index } => {
                self.predicate(*record, site).field(&self.field_path(*constructor, *index, site))
            }
            Annotated { value, .. } | Ghost(value) => self.predicate(*value, site),
            Same { left, right } if !compare_decides(program, program[*left].shape) => {
                match program[program[*left].shape] {
                    Shape::Named(decl, _) if program.heap_type(decl) == Some(HeapType::Pointer) => {
                        self.stdlib("==").call(self.predicates(&[*left, *right], site))
                    }
                    _ => self.refuse(errors::unrunnable(site.at)),
                }
            }
            Same { left, right } => {
                let order = self.stdlib("compare").call(self.predicates(&[*left, *right], site));
                Code::word("Stdlib.Int.equal").call([order, Code::word("0")])
            }
            Quantified(quantified) => self.quantified(quantified, site),
            Prove(_) => Code::unit(),
            Unfold(_) => Code::word("true"),
            Unreachable | Assert(_) => self.failure("Assert_failure", program[id].span),
            LetException { .. } | Try { .. } | SetField { .. } | While { .. } | For { .. } => {
                self.refuse(errors::unrunnable(site.at))
            }
            Assume { .. } | Hidden(_) | Error => self.refuse(errors::unrunnable(site.at)),
        })
    }

    fn connect(&self, op: Connective, left: Code, right: Code) -> Code {
        match op {
            Connective::And => self.stdlib("&&").call([left, right]),
            Connective::Or => self.stdlib("||").call([left, right]),
            Connective::Implies => self.implication(left, right),
        }
    }

    fn value(&mut self, var: VarId, site: &mut Site) -> Code {
        if let Some(value) = site.values.get(&var) {
            return value.clone();
        }
        if let Some(&operand) = self.facts.temporaries.get(&var)
            && self.facts.effects.of(operand) == crate::effects::Effect::None
        {
            return self.predicate(operand, site);
        }
        let declared = &self.program[var];
        // A definition may be typed twice, so a local variable is known by its place.
        let wanted = |item: &Item| match declared.definition {
            Some(_) => item.meaning == Meaning::Value(var),
            None => item.declaration == Some(declared.span) && item.name == declared.name,
        };
        match self.path_to(site.at, &wanted) {
            Some(path) => Code::word(&path),
            None => self.refuse(errors::out_of_scope(site.at, &declared.name)),
        }
    }

    pub fn binder(&mut self, var: VarId, site: &mut Site) -> Code {
        let name = self.program[var].name.as_str();
        let is_word = name.starts_with(|it: char| it.is_ascii_lowercase());
        if !site.values.contains_key(&var) {
            site.bind(var, Code::word(&self.fresh(if is_word { name } else { "x" })));
        }
        site.values[&var].clone()
    }

    fn call(&mut self, callee: ExprId, args: &[ExprId], site: &mut Site) -> Code {
        let (function, values) = (self.predicate(callee, site), self.predicates(args, site));
        let labels = labels(self.program, self.program[callee].shape).map(label);
        let labels: Vec<_> =
            labels.chain(std::iter::repeat(ArgumentLabel::None)).take(args.len()).collect();
        if labels.iter().all(|label| *label == ArgumentLabel::None) {
            return function.call(values);
        }
        function.applied(labels.iter().zip(values).map(|(label, value)| labelled(label, value)))
    }

    /// A loop over the range that the guard gives each variable.
    fn quantified(&mut self, quantified: &Quantified, site: &mut Site) -> Code {
        let Quantified { universal, binders, body } = quantified;
        let names: Vec<_> = binders.iter().map(|&(var, _)| self.binder(var, site)).collect();
        let (guard, step) = match universal {
            true => (Connective::Implies, Connective::And),
            false => (Connective::And, Connective::Or),
        };
        let mut holds = self.predicate(*body, site);
        let ranges = self.program.ranges(quantified);
        for ((&(var, ty), range), index) in binders.iter().zip(ranges).zip(names).rev() {
            let Some(range) = range else { return self.refuse(errors::unrunnable(site.at)) };
            if let Some(has_type) = self.test(ty, index.clone(), site) {
                holds = self.connect(guard, has_type, holds);
            }
            let next = match self.program[self.program[var].shape] {
                Shape::Scalar(Scalar::Bigint) => self.zarith("succ", site.at),
                _ => Code::word("Stdlib.succ"),
            };
            let (from, last) = (self.fresh("from"), self.fresh("last"));
            let compare = |op| {
                Code::word(&format!("Stdlib.( {op} )")).call([index.clone(), Code::word(&last)])
            };
            let again = Code::word(&from).call([next.call([index.clone()])]);
            let rest = self.connect(guard, compare("<"), again);
            let body = self.connect(guard, compare("<="), self.connect(step, holds, rest));
            let search = hang(docs!["let rec ", from.as_str(), " ", index, " ="], body.doc);
            let mut tightest = |choice, ends: &[ExprId]| {
                let ends = ends.iter().map(|&end| self.predicate(end, site));
                ends.reduce(|a, b| Code::word(choice).call([a, b])).expect("a range has ends")
            };
            let start = Code::word(&from).call([tightest("Stdlib.max", &range.lows)]);
            holds = start.under(search).under_let(&last, tightest("Stdlib.min", &range.highs));
        }
        holds
    }
}

pub fn labels(program: &refrain_ir::Program, mut shape: ShapeId) -> impl Iterator<Item = &Label> {
    std::iter::from_fn(move || {
        let Shape::Arrow(label, _, result) = &program[shape] else { return None };
        shape = *result;
        Some(label)
    })
}

pub fn label(label: &Label) -> ArgumentLabel {
    let name = |text: &ast::SmolStr| Name { text: text.clone(), span: Span::default() };
    match label {
        Label::None => ArgumentLabel::None,
        Label::Named(text) => ArgumentLabel::Labelled(name(text)),
        Label::Optional(text) => ArgumentLabel::Optional(name(text)),
    }
}
