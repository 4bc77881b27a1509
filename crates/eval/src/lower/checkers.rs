//! Types as code. A checker takes a blame and a value, and gives the value back with its
//! functions wrapped, so that their later calls are checked too.

use std::mem::replace;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Arrow, ConstructorId, DeclId, DeclKind, ExprId, Node as IrNode, OpaqueOp, Primitive,
    Refinement, Shape, ShapeId, Type, TypeId, TypeVarId, VarId,
};

use super::Lowering;
use crate::blame::{Fault, local_variables};
use crate::term::{MonitorOp, Name, Node, Term};
use crate::value::Kind;

/// How much of a type is checked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Depth {
    Whole,
    /// Only the places of a declaration's parameters. That suffices for the fields of data,
    /// whose own predicates were checked when it was built.
    Parameters,
}

#[derive(Clone, Copy)]
struct Context<'a> {
    depth: Depth,
    /// The checkers of the parameters of the declaration at hand. Other variables check nothing.
    parameters: &'a [(TypeVarId, Name)],
    /// Whether a function is wrapped even if its arrow has no refinement, since the arrow
    /// promises that it accepts every argument.
    wraps_all: bool,
}

const WHOLE: Context = Context { depth: Depth::Whole, parameters: &[], wraps_all: false };

/// The code of a checker, to be inlined or made a function.
pub struct Check {
    blame: Name,
    value: Name,
    body: Term,
}

impl Check {
    /// Runs `value`, then `blame`, and then the check.
    pub fn on(self, blame: Term, value: Term) -> Term {
        Term::bind_all(vec![(self.value, value), (self.blame, blame)], self.body)
    }

    fn function(self) -> Term {
        Term::lambda([self.blame, self.value], self.body)
    }
}

fn through(check: Option<Check>, blame: impl Into<Term>, value: Term) -> Term {
    match check {
        Some(check) => check.on(blame.into(), value),
        None => value,
    }
}

fn disguise(original: Name, copy: Term) -> Term {
    Term::monitor(MonitorOp::Disguise, [original.into(), copy])
}

impl Lowering<'_> {
    /// The monitor of a value that is received at this type, if it needs one.
    pub(super) fn demand(&mut self, ty: TypeId) -> Option<Check> {
        self.is_monitored().then(|| self.check(ty, WHOLE))?
    }

    /// The monitor of a value that is offered at this type, if it needs one.
    pub(super) fn promise(&mut self, ty: TypeId) -> Option<Check> {
        self.is_monitored().then(|| self.check(ty, Context { wraps_all: true, ..WHOLE }))?
    }

    pub(super) fn assumed(&mut self, value: ExprId, ty: TypeId, span: Span) -> Term {
        let (check, blame) = (self.check(ty, WHOLE), self.blame(Fault::Assumption, span));
        let checked = through(check, blame, self.expr(value));
        self.at(span, checked)
    }

    /// Whether the value of a variable has a type.
    pub(super) fn has_type(&mut self, var: VarId, ty: TypeId) -> Term {
        let Some(check) = self.check(ty, WHOLE) else { return Term::constant(true) };
        let blame = self.blame(Fault::Assumption, self.program[var].span);
        Term::sequence([check.on(blame, Name::Var(var).into())], Term::constant(true))
            .or_catch(self.temporary(), Term::constant(false))
    }

    /// The checker of a top-level variable's type, unless its own code holds that check already.
    pub fn declared_type(&mut self, var: VarId) -> Option<Term> {
        let (program, declared) = (self.program, self.program[var].declared?);
        let written = program.top_level_binding(var).and_then(|binding| {
            binding.annotation.or(program.lambda(binding.value).map(|lambda| lambda.signature))
        });
        self.current = program[var].definition.filter(|_| written != Some(declared))?;
        self.demand(declared).map(Check::function)
    }

    pub(super) fn accept_all(&mut self) -> Term {
        let [blame, value] = self.fresh();
        Term::lambda([blame, value], value.into())
    }

    /// The value of a predicate. A replay learns nothing from one that raises.
    pub(super) fn truth(&mut self, predicate: ExprId) -> Term {
        if self.skips(predicate) {
            return Term::constant(true);
        }
        let kept_ghosts = replace(&mut self.keeps_ghosts, true);
        let truth = self.expr(predicate);
        let truth = self.uncounted(truth);
        self.keeps_ghosts = kept_ghosts;
        if self.live.is_some() {
            let truth = truth.or_catch(self.temporary(), Term::constant(true));
            self.on_snapshots(truth)
        } else if self.is_monitored() {
            let truth = truth.or_catch(self.temporary(), Node::Stuck.into());
            self.on_snapshots(truth)
        } else {
            truth
        }
    }

    /// Fails at the first false conjunct, and otherwise gives `value`.
    pub(super) fn require(&mut self, predicate: ExprId, blame: Name, value: Name) -> Term {
        let program = self.program;
        let test = |conjunct| {
            let locals = local_variables(program, conjunct).map(|var| Name::Var(var).into());
            let locals = Node::Make(Kind::Tuple, locals.collect()).into();
            let args = [blame.into(), value.into(), locals];
            let failure = Term::monitor(MonitorOp::Fail(Some(conjunct)), args);
            let truth = self.truth(conjunct);
            self.beyond_doubt(truth, blame).choose(Term::unit(), failure)
        };
        Term::sequence(program.conjuncts(predicate).into_iter().map(test), value.into())
    }

    fn check(&mut self, ty: TypeId, context: Context) -> Option<Check> {
        let program = self.program;
        let [blame, value] = self.fresh();
        let body = deep(|| match &program[ty] {
            Type::Plain(shape) => self.shape_check(*shape, context, [blame, value]),
            Type::Inferred(_) => None,
            Type::Named(decl, args) => {
                let inner = Context { wraps_all: false, ..context };
                let checks = args.iter().map(|&arg| self.check(arg, inner)).collect();
                self.named_check(*decl, checks, context.depth, [blame, value])
            }
            Type::Tuple(parts) => {
                let checks: Vec<_> = parts.iter().map(|&part| self.check(part, context)).collect();
                let is_checked = checks.iter().any(Option::is_some);
                is_checked.then(|| self.rebuild(Kind::Tuple, checks, [blame, value]))
            }
            Type::Arrow(arrow) => self.wrapper(arrow, context, [blame, value]),
            Type::Refined(refinement) => self.refined(refinement, context, [blame, value]),
            Type::Applied { parameter, argument, body } => {
                let checked = self.check(*body, context)?.on(blame.into(), value.into());
                Some(match context.depth {
                    Depth::Whole => {
                        Term::bind(Name::Var(*parameter), self.expr(*argument), checked)
                    }
                    Depth::Parameters => checked,
                })
            }
        })?;
        Some(Check { blame, value, body })
    }

    fn refined(
        &mut self,
        ty: &Refinement,
        context: Context,
        [blame, value]: [Name; 2],
    ) -> Option<Term> {
        let base = self.check(ty.base, context);
        if context.depth == Depth::Parameters {
            return Some(base?.on(blame.into(), value.into()));
        }
        let binder = Name::Var(ty.binder);
        let required = self.require(ty.predicate, blame, binder);
        Some(Term::bind(binder, through(base, blame, value.into()), required))
    }

    /// A bad argument is the caller's fault. Whatever else goes wrong is the function's.
    fn wrapper(
        &mut self,
        arrow: &Arrow,
        context: Context,
        [blame, value]: [Name; 2],
    ) -> Option<Term> {
        if !self.is_monitored() {
            return None;
        }
        let program = self.program;
        let is_inferred =
            |node| matches!(node, IrNode::Type(ty) if matches!(program[ty], Type::Inferred(_)));
        let is_written = !program.descendants(IrNode::Type(arrow.parameter)).any(is_inferred);
        let parameter = self.check(arrow.parameter, Context { wraps_all: false, ..context });
        // What the library promises of a handle takes as long to check as the array is.
        let is_proved = context.wraps_all
            && matches!(program[arrow.result], Type::Refined(_))
            && self.trusts_library()
            && self.monitors_resources();
        let result = if is_proved { None } else { self.check(arrow.result, context) };
        if parameter.is_none() && result.is_none() && !(context.wraps_all && is_written) {
            return None;
        }
        let [caller, given, returned] = self.fresh();
        let argument = arrow.binder.map_or(given, Name::Var);
        // An inferred parameter may have a refinement that only the function itself knows.
        let answerable = if is_written { blame } else { caller };
        let call = Term::from(value).apply([answerable.into(), argument.into()]);

        let origin = Term::monitor(MonitorOp::ResultBlame, [blame.into(), returned.into()]);
        let checked = |call| Term::bind(returned, call, through(result, origin, returned.into()));
        let rest = match program[arrow.result] {
            Type::Arrow(_) => checked(call),
            _ => self.unless_deep(call, checked),
        };
        let body = Term::bind(argument, through(parameter, caller, given.into()), rest);
        Some(disguise(value, Term::lambda([caller, given], body)))
    }

    /// Checks the fields of a block from left to right.
    fn rebuild(
        &mut self,
        kind: Kind,
        checks: Vec<Option<Check>>,
        [blame, value]: [Name; 2],
    ) -> Term {
        let checked = |(index, check)| {
            (self.temporary(), through(check, blame, Term::from(value).field(index)))
        };
        let fields: Vec<_> = checks.into_iter().enumerate().map(checked).collect();
        let copy = Node::Make(kind, fields.iter().map(|&(name, _)| name.into()).collect());
        Term::bind_all(fields, disguise(value, copy.into()))
    }

    /// A shape has no refinement, but it may hold a parameter, as the tail of a list does.
    fn shape_check(&mut self, shape: ShapeId, context: Context, names: [Name; 2]) -> Option<Term> {
        match &self.program[shape] {
            Shape::Var(variable) => {
                let (_, checker) = context.parameters.iter().find(|(own, _)| own == variable)?;
                Some(Term::from(*checker).apply(names.map(Term::from)))
            }
            Shape::Named(decl, args) if !context.parameters.is_empty() => {
                let check = |&arg| {
                    let [blame, value] = self.fresh();
                    let body = deep(|| self.shape_check(arg, context, [blame, value]))?;
                    Some(Check { blame, value, body })
                };
                let checks = args.iter().map(check).collect();
                self.named_check(*decl, checks, context.depth, names)
            }
            Shape::Named(..) | Shape::Scalar(_) | Shape::Tuple(_) | Shape::Arrow(..) => None,
        }
    }

    /// `checks` are those of the type's arguments.
    fn named_check(
        &mut self,
        decl: DeclId,
        checks: Vec<Option<Check>>,
        depth: Depth,
        [blame, value]: [Name; 2],
    ) -> Option<Term> {
        let is_refined = depth == Depth::Whole && self.is_refined_alias(decl);
        if !is_refined && checks.iter().all(Option::is_none) {
            return None;
        }
        let checker =
            self.global_checker(decl, if is_refined { Depth::Whole } else { Depth::Parameters });
        let functions = (checks.into_iter())
            .map(|check| check.map_or_else(|| self.accept_all(), Check::function));
        Some(checker.apply(functions.chain([blame.into(), value.into()]).collect::<Vec<_>>()))
    }

    fn is_refined_alias(&mut self, decl: DeclId) -> bool {
        let program = self.program;
        let DeclKind::Alias(body) = program[decl].kind else { return false };
        if let Some(&known) = self.refined_aliases.get(&decl) {
            return known;
        }
        self.refined_aliases.insert(decl, false);
        let is_refined = program.descendants(IrNode::Type(body)).any(|node| match node {
            IrNode::Type(ty) => match program[ty] {
                Type::Named(inner, _) => deep(|| self.is_refined_alias(inner)),
                ref other => matches!(other, Type::Refined(_)),
            },
            _ => false,
        });
        self.refined_aliases.insert(decl, is_refined);
        is_refined
    }

    fn global_checker(&mut self, decl: DeclId, depth: Depth) -> Term {
        if self.known_checkers.insert((decl, depth)) {
            self.missing_checkers.push((decl, depth));
        }
        Name::Checker(decl, depth).into()
    }

    /// The checker of a declared type, which first takes a checker for each parameter.
    pub(super) fn declared_checker(&mut self, decl: DeclId, depth: Depth) -> Term {
        let declared = &self.program[decl];
        self.current = declared.definition.unwrap_or(self.current);
        let parameters: Vec<_> =
            declared.parameters.iter().map(|&(variable, _)| (variable, self.temporary())).collect();
        let context = Context { depth, parameters: &parameters, wraps_all: false };
        let [blame, value] = self.fresh();
        let body = match declared.kind {
            DeclKind::Alias(body) => through(self.check(body, context), blame, value.into()),
            DeclKind::Iarray => {
                let items = self.check_elements(parameters[0].1, [blame, value]);
                let overwrite = Primitive::Opaque(OpaqueOp::IarrayOverwrite);
                disguise(value, Term::primitive(overwrite, [value.into(), items]))
            }
            DeclKind::Array => {
                let element = parameters[0].1;
                let watch = Term::monitor(MonitorOp::Watch(0), [value.into(), element.into()]);
                Term::sequence([self.check_elements(element, [blame, value]), watch], value.into())
            }
            DeclKind::Sealed(_) => {
                let check = |(index, &(_, element)): (u32, &(TypeVarId, Name))| {
                    let items = Term::monitor(MonitorOp::Supplied(decl, index), [blame.into()]);
                    self.check_list(element, blame, items)
                };
                Term::sequence((0..).zip(&parameters).map(check), value.into())
            }
            DeclKind::Variant(_)
            | DeclKind::Record(_)
            | DeclKind::Exception
            | DeclKind::Abstract => {
                declared.constructors().iter().fold(value.into(), |others, &constructor| {
                    let Some(checked) = self.check_fields(constructor, context, [blame, value])
                    else {
                        return others;
                    };
                    Term::monitor(
                        MonitorOp::BuiltBy(self.program.representation(constructor)),
                        [value.into()],
                    )
                    .choose(checked, others)
                })
            }
        };
        let parameters = parameters.iter().map(|&(_, checker)| checker).chain([blame, value]);
        Term::lambda(parameters.collect::<Vec<_>>(), body)
    }

    /// The checked elements of an array, as a list.
    fn check_elements(&mut self, element: Name, [blame, value]: [Name; 2]) -> Term {
        self.check_list(element, blame, Term::monitor(MonitorOp::Elements, [value.into()]))
    }

    fn check_list(&mut self, element: Name, blame: Name, items: Term) -> Term {
        let list = self.global_checker(self.program.builtins.list, Depth::Parameters);
        list.apply([element.into(), blame.into(), items])
    }

    fn check_fields(
        &mut self,
        constructor: ConstructorId,
        context: Context,
        [blame, value]: [Name; 2],
    ) -> Option<Term> {
        let (mut checks, mut watches) = (Vec::new(), Vec::new());
        for (index, field) in self.program[constructor].fields.iter().enumerate() {
            let is_erased = field.modes.ghost && !self.is_monitored();
            checks.push(if is_erased { None } else { self.check(field.ty, context) });
            if field.mutable
                && let Some(check) = self.check(field.ty, context)
            {
                let args = [value.into(), check.function()];
                watches.push(Term::monitor(MonitorOp::Watch(index as u32), args));
            }
        }
        let is_checked = checks.iter().any(Option::is_some);
        let checked = is_checked.then(|| {
            self.rebuild(
                Kind::Data(self.program.representation(constructor)),
                checks,
                [blame, value],
            )
        })?;
        Some(Term::sequence(watches, checked))
    }
}
