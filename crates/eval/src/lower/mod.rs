//! From the IR to terms, with ghost code either erased, or kept and monitored.

mod bindings;
mod checkers;
mod cost;
mod live;
mod loans;
mod loops;
mod operations;
mod quantifier;
mod raises;
mod threads;
mod tokens;
mod trace;

use refrain_diagnostics::{Sources, Span, deep};
use refrain_ir::{
    Connective, ConstructorId, DeclId, DefId, ExprId, ExprKind, Hidden, Program, Raises, Shape,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::assemble::assemble;
use crate::blame::{Blames, Fault, Place};
use crate::code::Image;
use crate::term::{MonitorOp, Name, Node, Operation, Term};
use crate::trace::Lookouts;
use crate::value::{Kind, Value};
pub use checkers::Depth;

pub struct Lowering<'a> {
    program: &'a Program,
    sources: &'a Sources,
    /// Present in monitored code, where a function takes a blame before each of its arguments.
    pub must_not_fail: Option<&'a dyn Fn(ExprId) -> bool>,
    /// Whether ghost code runs: in monitored code, and in the predicates of `assume_`.
    keeps_ghosts: bool,
    /// Whether what library functions promise is checked, as it is when one is under test.
    pub checks_library: bool,
    pub blames: Blames,

    current: DefId,
    temporaries: u32,
    local_exceptions: FxHashSet<ConstructorId>,
    /// The constructors whose field checks are being written out, so that none recurs.
    expanding: Vec<ConstructorId>,
    refined_aliases: FxHashMap<DeclId, bool>,
    known_checkers: FxHashSet<(DeclId, Depth)>,
    missing_checkers: Vec<(DeclId, Depth)>,
    has_quantifier: Option<bool>,
    has_threads: Option<bool>,
    /// Where loans are finished automatically. A replay has no need to know, as it runs twice.
    pub loans: Option<&'a refrain_modes::Loans>,
    /// The `[@@raises]` claim of each body that is about to be lowered.
    claims: FxHashMap<ExprId, Raises>,
    costs: FxHashMap<ExprId, refrain_ir::Cost>,
    /// Present in the code of a traced run.
    pub lookouts: Option<Lookouts>,
    /// Present in monitored code that runs for real: the definitions that rest on an axiom.
    live: Option<FxHashSet<DefId>>,
}

/// If a value is about to be checked: the fault of the branch that turns out to give it.
type Traced = Option<Fault>;

impl<'a> Lowering<'a> {
    pub fn erased(program: &'a Program, sources: &'a Sources) -> Lowering<'a> {
        Lowering {
            program,
            sources,
            must_not_fail: None,
            keeps_ghosts: false,
            checks_library: false,

            blames: Blames::default(),
            current: DefId::from_raw(0.into()),
            temporaries: 0,
            local_exceptions: FxHashSet::default(),
            expanding: Vec::new(),
            refined_aliases: FxHashMap::default(),
            known_checkers: FxHashSet::default(),
            missing_checkers: Vec::new(),
            has_quantifier: None,
            has_threads: None,
            loans: None,
            claims: FxHashMap::default(),
            costs: FxHashMap::default(),
            lookouts: None,
            live: None,
        }
    }

    pub fn monitored(
        program: &'a Program,
        sources: &'a Sources,
        must_not_fail: &'a dyn Fn(ExprId) -> bool,
    ) -> Lowering<'a> {
        let erased = Lowering::erased(program, sources);
        Lowering { must_not_fail: Some(must_not_fail), keeps_ghosts: true, ..erased }
    }

    /// Assembles a lambda and the checkers that it needs, and gives its closure.
    pub fn compile(&mut self, image: &mut Image, lambda: Term) -> Value {
        while let Some((decl, depth)) = self.missing_checkers.pop() {
            let checker = assemble(self.program, image, self.declared_checker(decl, depth));
            let global = image.global(Name::Checker(decl, depth));
            image.statics[global as usize] = checker;
        }
        assemble(self.program, image, lambda)
    }

    /// The function that applies a table, as a monitored function is applied.
    pub fn table_lookup(&mut self) -> Term {
        let [table, blame, argument] = self.fresh();
        let result = Term::monitor(MonitorOp::Lookup, [table.into(), argument.into()]);
        Term::lambda([table, blame, argument], result)
    }

    fn is_monitored(&self) -> bool {
        self.must_not_fail.is_some()
    }

    fn is_obligation(&self, expr: ExprId) -> bool {
        self.must_not_fail.is_some_and(|must_not_fail| must_not_fail(expr))
    }

    fn temporary(&mut self) -> Name {
        self.temporaries += 1;
        Name::Temporary(self.temporaries)
    }

    fn fresh<const N: usize>(&mut self) -> [Name; N] {
        std::array::from_fn(|_| self.temporary())
    }

    fn blame(&mut self, fault: Fault, span: Span) -> Term {
        Term::constant(self.blames.add(fault, Place { span, compiled_in: self.current }))
    }

    fn at(&self, span: Span, term: Term) -> Term {
        let place = Place { span, compiled_in: self.current };
        if self.is_monitored() { Node::At(place, term).into() } else { term }
    }

    /// A value that has no code. Naming a function does no harm until it is called.
    fn missing(&mut self, id: ExprId) -> Term {
        let program = self.program;
        let stop = Term::operate(Operation::Missing(id), []);
        let is_function = matches!(program[program[id].shape], Shape::Arrow(..));
        if is_function { Term::lambda(self.ignored_argument(), stop) } else { stop }
    }

    /// A monitored function takes the blame for each argument beside it.
    fn ignored_argument(&mut self) -> Vec<Name> {
        (0..=usize::from(self.is_monitored())).map(|_| self.temporary()).collect()
    }

    fn expr(&mut self, id: ExprId) -> Term {
        self.traced(id, None)
    }

    fn exprs(&mut self, ids: &[ExprId]) -> Vec<Term> {
        ids.iter().map(|&id| self.expr(id)).collect()
    }

    fn traced(&mut self, id: ExprId, traced: Traced) -> Term {
        let code = deep(|| self.any_expr(id, traced));
        let code = self.finishing(id, code);
        let code = self.looked_at(id, code);
        let code = self.under_noted_cost(id, code);
        self.under_noted_claim(id, code)
    }

    fn any_expr(&mut self, id: ExprId, traced: Traced) -> Term {
        let program = self.program;
        let span = program[id].span;
        let leaf = match &program[id].kind {
            _ if self.skips_step(id) => Term::unit(),

            // The forms that give the value of an expression inside them.
            ExprKind::Let { binding, body } => {
                let body = self.traced(*body, traced);
                return self.local_binding(id, binding, body);
            }
            ExprKind::LetRec { bindings, body } => {
                let body = self.traced(*body, traced);
                return self.local_recursion(bindings, body);
            }
            ExprKind::LetException { constructor, body } => {
                self.local_exceptions.insert(*constructor);
                let stamp = Term::operate(Operation::NewStamp, []);
                return Term::bind(Name::Stamp(*constructor), stamp, self.traced(*body, traced));
            }
            ExprKind::Sequence(steps) if let Some(fork) = self.fork(steps) => self.at(span, fork),
            ExprKind::Sequence(steps) => match steps.split_last() {
                Some((last, first)) => {
                    return Term::sequence(self.exprs(first), self.traced(*last, traced));
                }
                None => Term::unit(),
            },
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.expr(*condition);
                return condition
                    .choose(self.traced(*then, traced), self.traced(*otherwise, traced));
            }
            ExprKind::Match { scrutinee, cases, handlers, exhaustive } => {
                let otherwise = self.no_case(Some(id), span, *exhaustive);
                let (body, arms) = (self.expr(*scrutinee), self.arms(cases, traced));
                if handlers.is_empty() {
                    return Node::Match { subject: body, arms, otherwise }.into();
                }
                let outcome = self.temporary();
                let returned = Node::Match { subject: outcome.into(), arms, otherwise }.into();
                let raised = self.handle(outcome, handlers, traced);
                return Node::Try { body, outcome, returned, raised }.into();
            }
            ExprKind::Try { body, handlers } => {
                let exception = self.temporary();
                let raised = self.handle(exception, handlers, traced);
                return self.traced(*body, traced).or_catch(exception, raised);
            }
            ExprKind::Ghost(inner) if self.keeps_ghosts => {
                let code = self.traced(*inner, traced);
                return self.uncounted(code);
            }

            ExprKind::Ghost(_) => Term::unit(),
            ExprKind::Constant(constant) => Term::constant(Value::from_constant(constant)),
            ExprKind::Var(instance) => Name::Var(instance.var).into(),
            ExprKind::Primitive { op, external, args } => {
                self.primitive(id, *op, external.var, args)
            }
            ExprKind::Apply { callee, args } => self.application(id, *callee, args),
            ExprKind::Lambda(lambda) => Node::Lambda(self.function(lambda, None)).into(),
            ExprKind::Connective { op, left, right } => {
                let (left, right) = (self.expr(*left), self.expr(*right));
                match op {
                    Connective::And => left.choose(right, Term::constant(false)),
                    Connective::Or => left.choose(Term::constant(true), right),
                    Connective::Implies => left.choose(right, Term::constant(true)),
                }
            }
            ExprKind::Tuple(parts) => Node::Make(Kind::Tuple, self.exprs(parts)).into(),
            ExprKind::Iarray(items) => Node::Make(Kind::Iarray, self.exprs(items)).into(),
            ExprKind::Array(items) => Node::Make(Kind::Array, self.exprs(items)).into(),
            ExprKind::Construct { constructor, args } => self.construct(*constructor, args),
            ExprKind::Field { record, index, .. } => {
                let record = self.expr(*record);
                self.read_field(id, record, *index)
            }
            ExprKind::SetField { record, constructor, index, value } => {
                self.set_field(*record, *constructor, *index, *value)
            }
            ExprKind::While { condition, body, spec } => self.while_loop(*condition, *body, spec),
            ExprKind::For { index, first, last, upward, body, spec } => {
                self.for_loop(*index, [*first, *last, *body], *upward, spec)
            }
            ExprKind::Annotated { value, ty, .. } => self.annotated(*value, *ty),
            ExprKind::Same { left, right } => {
                Term::operate(Operation::Same, self.exprs(&[*left, *right]))
            }
            ExprKind::Quantified(quantified) => self.quantified(id, quantified),
            ExprKind::Prove(claim) if self.is_monitored() => {
                let [blame, nothing] = self.fresh();
                let names = vec![(blame, self.blame(Fault::Prove, span)), (nothing, Term::unit())];
                Term::bind_all(names, self.require(*claim, blame, nothing))
            }
            ExprKind::Prove(_) => Term::unit(),
            ExprKind::Assert(claim) => {
                let failure = self.raise_at(Some(id), span, program.builtins.assert_failure);
                self.expr(*claim).choose(Term::unit(), failure)
            }
            ExprKind::Assume { value, ty } => self.assumed(*value, *ty, span),
            ExprKind::Unreachable if self.is_monitored() => {
                self.fail(Fault::Unreachable, span, Term::unit())
            }
            ExprKind::Unreachable => self.raise_at(None, span, program.builtins.assert_failure),
            ExprKind::Unfold(_) => Term::constant(true),
            ExprKind::Hidden(Hidden::Sealed(behind)) => self.expr(*behind),
            ExprKind::Hidden(Hidden::Declared | Hidden::Trusted) => self.missing(id),
            ExprKind::Error => Node::Stuck.into(),
        };
        let Some(fault) = traced else { return leaf };
        let blame = self.blame(fault, span);
        let noted = |leaf| Term::monitor(MonitorOp::Note, [blame, leaf]);
        match program[id].kind {
            ExprKind::Apply { .. } | ExprKind::Connective { .. } if fault == Fault::Result => {
                self.unless_deep(leaf, noted)
            }
            _ => noted(leaf),
        }
    }
}
