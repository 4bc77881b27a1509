//! Holding values to refined types, through abbreviations, type arguments and fields.

use std::rc::Rc;

use refrain_diagnostics::deep;
use refrain_ir::{DeclId, DeclKind, ExprId, Refinement, Shape, ShapeId, Type, TypeId, TypeVarId};

use super::calls::Call;
use super::survey::{Written, is_refined};
use super::value::{Kind, Scope, Value};
use super::{Found, Narrowing, Stop};

/// What the names in a type stand for.
#[derive(Clone, Default)]
struct Setting<'a> {
    scope: Scope<'a>,
    /// Those parameters of the declaration at hand whose arguments are refined.
    parameters: Rc<[(TypeVarId, Written, Setting<'a>)]>,
}

/// Whether a value is made to have a type, or only asked if it has.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Require,
    Ask,
}

impl<'a> Narrowing<'a> {
    /// Holds each argument to its parameter in the type of a function.
    pub(super) fn require_arguments(&mut self, ty: TypeId, args: &[Value<'a>]) -> Found<()> {
        self.meet_parameters(ty, args, Setting::default())
    }

    fn meet_parameters(
        &mut self,
        mut ty: TypeId,
        args: &[Value<'a>],
        mut setting: Setting<'a>,
    ) -> Found<()> {
        let (program, mut args) = (self.program, args.iter());
        loop {
            self.steps.spend(1)?;
            ty = match &program[ty] {
                Type::Arrow(arrow) if let Some(argument) = args.next() => {
                    self.meet(argument, Written::Type(arrow.parameter), &setting, Mode::Require)?;
                    arrow
                        .binder
                        .into_iter()
                        .for_each(|it| setting.scope.bind(it, argument.clone()));
                    arrow.result
                }
                Type::Named(decl, parts) if let DeclKind::Alias(body) = program[*decl].kind => {
                    setting =
                        self.inside(*decl, parts.iter().map(|&it| Written::Type(it)), &setting);
                    body
                }
                Type::Refined(refinement) => refinement.base,
                _ => return Ok(()),
            };
        }
    }

    pub(super) fn has_type(
        &mut self,
        it: &Value<'a>,
        ty: TypeId,
        scope: &Scope<'a>,
    ) -> Found<bool> {
        let setting = Setting { scope: scope.clone(), ..Setting::default() };
        self.meet(it, Written::Type(ty), &setting, Mode::Ask)
    }

    fn matters(&self, written: Written, setting: &Setting<'a>) -> bool {
        let is_parameter = |var| setting.parameters.iter().any(|(own, ..)| *own == var);
        is_refined(self.program, written, &self.survey.refined, &is_parameter)
    }

    fn inside(
        &self,
        decl: DeclId,
        arguments: impl Iterator<Item = Written>,
        outer: &Setting<'a>,
    ) -> Setting<'a> {
        let pairs = self.program[decl].parameters.iter().zip(arguments);
        let parameters = pairs.filter(|&(_, argument)| self.matters(argument, outer)).map(
            |(&(parameter, _), argument)| {
                let (argument, setting) = self.substituted(argument, outer);
                (parameter, argument, setting.clone())
            },
        );
        Setting { scope: outer.scope.clone(), parameters: parameters.collect() }
    }

    /// What a type stands for, if it is a parameter.
    fn substituted<'s>(&self, written: Written, at: &'s Setting<'a>) -> (Written, &'s Setting<'a>) {
        let var = written.shape(self.program).and_then(|shape| match self.program[shape] {
            Shape::Var(var) => Some(var),
            _ => None,
        });
        let found = at.parameters.iter().find(|(own, ..)| Some(*own) == var);
        found.map_or((written, at), |(_, argument, setting)| (*argument, setting))
    }

    fn meet(&mut self, it: &Value<'a>, ty: Written, at: &Setting<'a>, mode: Mode) -> Found<bool> {
        if !self.matters(ty, at) {
            return Ok(true);
        }
        self.steps.spend(1)?;
        let (ty, at) = self.substituted(ty, at);
        let met = deep(|| match ty {
            Written::Type(ty) => self.meet_type(it, ty, at, mode),
            Written::Shape(shape) => self.meet_shape(it, shape, at, mode),
        });
        // What cannot be evaluated here is left to the run.
        if mode == Mode::Require && met == Err(Stop::Unknown) { Ok(true) } else { met }
    }

    fn meet_type(
        &mut self,
        it: &Value<'a>,
        ty: TypeId,
        at: &Setting<'a>,
        mode: Mode,
    ) -> Found<bool> {
        match &self.program[ty] {
            Type::Plain(shape) | Type::Inferred(shape) => self.meet_shape(it, *shape, at, mode),
            Type::Named(decl, parts) => {
                let inside = self.inside(*decl, parts.iter().map(|&it| Written::Type(it)), at);
                self.meet_declared(it, *decl, inside, mode)
            }
            Type::Tuple(parts) => {
                self.meet_each(it, parts.iter().map(|&it| Written::Type(it)), at, mode)
            }
            Type::Arrow(_) => Ok(true),
            Type::Refined(refinement) => self.meet_refinement(it, refinement, at, mode),
            Type::Applied { parameter, argument, body } => {
                let mut inner = at.clone();
                inner.scope.bind(*parameter, self.value(*argument, &at.scope)?);
                self.meet(it, Written::Type(*body), &inner, mode)
            }
        }
    }

    fn meet_shape(
        &mut self,
        it: &Value<'a>,
        ty: ShapeId,
        at: &Setting<'a>,
        mode: Mode,
    ) -> Found<bool> {
        match &self.program[ty] {
            Shape::Named(decl, parts) => {
                let inside = self.inside(*decl, parts.iter().map(|&it| Written::Shape(it)), at);
                self.meet_declared(it, *decl, inside, mode)
            }
            Shape::Tuple(parts) => {
                self.meet_each(it, parts.iter().map(|&it| Written::Shape(it)), at, mode)
            }
            Shape::Var(_) | Shape::Scalar(_) | Shape::Arrow(..) => Ok(true),
        }
    }

    fn meet_each(
        &mut self,
        whole: &Value<'a>,
        types: impl Iterator<Item = Written>,
        at: &Setting<'a>,
        mode: Mode,
    ) -> Found<bool> {
        for (part, ty) in self.parts(whole)?.1.iter().zip(types) {
            if !self.meet(part, ty, at, mode)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn meet_declared(
        &mut self,
        it: &Value<'a>,
        decl: DeclId,
        mut inside: Setting<'a>,
        mode: Mode,
    ) -> Found<bool> {
        let program = self.program;
        if let DeclKind::Alias(body) = program[decl].kind {
            return self.meet(it, Written::Type(body), &inside, mode);
        }
        if let Value::Call(call) = self.opened(it)? {
            return self.meet_call(&call, decl, &inside);
        }
        let (Kind::Construct(constructor), parts) = self.parts(it)? else {
            let Some((_, element, at)) = inside.parameters.first() else { return Ok(true) };
            return self.meet_each(it, std::iter::repeat(*element), at, mode);
        };
        inside.scope = Scope::default();
        for (field, part) in program[constructor].fields.iter().zip(&*parts) {
            if !self.meet(part, Written::Type(field.ty), &inside, mode)? {
                return Ok(false);
            }
            field.binder.into_iter().for_each(|binder| inside.scope.bind(binder, part.clone()));
        }
        Ok(true)
    }

    /// What is asked of the elements of an abstract type is asked of the call's arguments.
    fn meet_call(&mut self, call: &Call<'a>, decl: DeclId, inside: &Setting<'a>) -> Found<bool> {
        let program = self.program;
        let (_, made) = call.maker.shapes(program).ok_or(Stop::Unknown)?;
        let Shape::Named(_, arguments) = &program[made] else { return Err(Stop::Unknown) };
        let renamed = |(&(parameter, _), &argument): (&(TypeVarId, _), &ShapeId)| {
            let Shape::Var(var) = program[argument] else { return None };
            let (_, written, at) = inside.parameters.iter().find(|(own, ..)| *own == parameter)?;
            Some((var, *written, at.clone()))
        };
        let parameters =
            program[decl].parameters.iter().zip(arguments).filter_map(renamed).collect();
        let ty = program[call.maker.function].declared.ok_or(Stop::Unknown)?;
        self.meet_parameters(ty, &call.args, Setting { scope: Scope::default(), parameters })?;
        self.made_by(call).map(|_| true)
    }

    /// What it says of lengths comes first, while they are still free.
    fn meet_refinement(
        &mut self,
        it: &Value<'a>,
        refinement: &Refinement,
        at: &Setting<'a>,
        mode: Mode,
    ) -> Found<bool> {
        let (base, mut scope) = (Written::Type(refinement.base), at.scope.clone());
        scope.bind(refinement.binder, it.clone());
        if mode == Mode::Ask {
            return Ok(
                self.meet(it, base, at, mode)? && self.holds(refinement.predicate, &scope, None)?
            );
        }
        let (lengths, others) = match self.survey.order(refinement.predicate) {
            Some(order) => order.conjuncts.split_at(order.lengths),
            None => (&[][..], std::slice::from_ref(&refinement.predicate)),
        };
        self.require(lengths, &scope)?;
        self.meet(it, base, at, mode)?;
        self.require(others, &scope).map(|()| true)
    }

    fn require(&mut self, conjuncts: &[ExprId], scope: &Scope<'a>) -> Found<()> {
        conjuncts.iter().try_for_each(|&conjunct| match self.holds(conjunct, scope, Some(true)) {
            Ok(_) | Err(Stop::Unknown) => Ok(()),
            Err(stop) => Err(stop),
        })
    }
}
