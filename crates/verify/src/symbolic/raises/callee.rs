//! What a call may raise. That turns on which code is called, so functions are followed through
//! variables, arguments and partial applications. One that is lost track of may raise anything.

use std::rc::Rc;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Binding, ConstructorId, DefinitionKind, ExprId, ExprKind, Instance, VarId};
use refrain_logic::Term;
use refrain_modes::{Summary, exceptions_of_printing};

use super::{Cause, Escape, Origin};
use crate::symbolic::bounds::Helpers;
use crate::symbolic::{Bound, Env, Executor, Lapse, Ty, TyKind, Val};

pub(super) enum Code<'p> {
    Unknown(Option<VarId>),
    /// It is total, and has this many parameters.
    Total(VarId, usize),
    /// A parameter of the library function whose claim is being proved.
    Callback,
    /// It raises only these, whatever it is given.
    Only(VarId, Vec<ConstructorId>),
    Function(Box<Function<'p>>),
    /// The recursive function whose body is being run at this depth.
    Again(usize),
    Partial(Rc<Code<'p>>, Vec<Argument<'p>>),
    /// It was checked to have this type, so it is only ever given arguments that fit.
    Typed(Rc<Code<'p>>, Ty<'p>),
}

pub(super) struct Function<'p> {
    pub named: Option<(VarId, &'p Binding)>,
    /// Its lambda, or that of its claim.
    pub code: ExprId,
    pub group: &'p [Binding],
    /// Where it is defined, with plain types for its generics.
    pub env: Env<'p>,
    pub helpers: Helpers,
}

#[derive(Clone)]
pub(super) struct Argument<'p> {
    pub value: Val<'p>,
    pub code: Rc<Code<'p>>,
}

impl<'p> Executor<'p> {
    /// Sets down the escapes of a call whose arguments are checked, before it has any effect.
    /// Gives its result, if its body was run in its place.
    pub(in crate::symbolic) fn raise_from_call(
        &mut self,
        id: ExprId,
        values: &[Val<'p>],
        env: &Env<'p>,
    ) -> Option<Term> {
        let program = self.program;
        let ExprKind::Apply { callee, args } = &program[id].kind else { return None };
        if !self.follows_exceptions() {
            return None;
        }
        let code = match &program[*callee].kind {
            ExprKind::Var(used)
                if let Some(it) = exceptions_of_printing(program, used.var, args) =>
            {
                Rc::new(Code::Only(used.var, it))
            }
            _ => self.code(*callee, env),
        };
        let argument = |(value, &arg): (&Val<'p>, _)| {
            let is_function = matches!(value.ty.payload().kind, TyKind::Function { .. });
            let code = if is_function { self.code(arg, env) } else { Rc::new(Code::Unknown(None)) };
            Argument { value: value.clone(), code }
        };
        let arguments: Vec<_> = values.iter().zip(args).map(argument).collect();
        let mut result = None;
        if self.is_watched() && self.modes.safety(id).is_none() {
            let (site, risks) = (self.span(id), self.risks_of(id));
            if risks.as_ref().is_none_or(|risks| !risks.is_empty()) {
                self.raise_early(id, &code, &arguments);
            }
            match (risks.as_deref(), &*code) {
                (Some([]), _) => {}
                (Some(&[only]), Code::Function(function)) if only == id => {
                    self.call_function(function, &arguments, true, site)
                }
                (_, Code::Function(function))
                    if self.is_small_helper(function, arguments.len()) =>
                {
                    result = Some(self.run_through(function, &arguments, site))
                }
                _ => self.call(&code, &arguments, site),
            }
        }
        self.raising.applied.insert(id, Rc::new(Code::Partial(code, arguments)));
        result
    }

    /// Callers take a claim to mean that a call with too few arguments raises nothing. That needs a
    /// proof if `call` is the body of a stand-in, as the function behind it may take fewer.
    fn raise_early(&mut self, call: ExprId, code: &Code<'p>, arguments: &[Argument<'p>]) {
        let claim = self.raising.claims.get(&call).and_then(|binding| binding.raises.as_ref());
        if claim.is_none_or(|raises| raises.stand_in.is_none()) || arguments.len() < 2 {
            return;
        }
        let (fewer, site) = (&arguments[..arguments.len() - 1], self.span(call));
        for escape in self.escapes_of(|this| this.call(code, fewer, site)).1 {
            self.pass_on(Escape {
                origin: Origin { cause: Cause::Early, ..escape.origin },
                ..escape
            });
        }
    }

    /// The operations that have to be safe for a call to be total, if that is all that it takes.
    fn risks_of(&self, call: ExprId) -> Option<Vec<ExprId>> {
        let conditions = self.modes.call_conditions(call, false)?;
        let mut globals = conditions.globals.iter();
        globals.all(|&(global, _)| self.is_proved_total(global)).then_some(conditions.operations)
    }

    fn is_proved_total(&self, global: VarId) -> bool {
        self.program[global].definition != Some(self.definition) && self.earlier.is_total(global)
    }

    /// `env`, knowing the code of a variable that has just been bound to a function.
    pub(in crate::symbolic) fn with_code(
        &mut self,
        binding: &'p Binding,
        mut env: Env<'p>,
    ) -> Env<'p> {
        if let Some(var) = self.program.bound_var(binding).filter(|_| self.follows_exceptions())
            && let Some(Bound::Value(value)) = env.vars.get(&var)
            && matches!(value.ty.payload().kind, TyKind::Function { .. })
        {
            let code = match self.program.claim_parameters(binding).is_empty() {
                true => self.code(binding.value, &env),
                false => self.function(Some((var, binding)), binding.value, &[], env.clone()),
            };
            env.raising.codes.insert_mut(var, code);
        }
        env
    }

    /// The code of an expression that has just been run.
    fn code(&mut self, id: ExprId, env: &Env<'p>) -> Rc<Code<'p>> {
        match &self.program[id].kind {
            ExprKind::Var(used) => deep(|| self.code_of_variable(id, used, env)),
            ExprKind::Lambda(_) => self.function(None, id, &[], env.clone()),
            ExprKind::Annotated { value, .. } => deep(|| self.code(*value, env)),
            _ => {
                self.raising.applied.get(&id).cloned().unwrap_or_else(|| Code::Unknown(None).into())
            }
        }
    }

    fn code_of_variable(&mut self, id: ExprId, used: &Instance, env: &Env<'p>) -> Rc<Code<'p>> {
        let (program, var) = (self.program, used.var);
        let followed = env.raising.codes.get(&var);
        let otherwise = match self.modes.total_parameters(program, id) {
            Some(count) => Rc::new(Code::Total(var, count)),
            None => Rc::new(Code::Unknown(Some(var))),
        };
        let (binding, group, scope) = match (program[var].definition, env.vars.get(&var)) {
            // A recursive call at other types is not covered by the run that is under way.
            _ if let Some(code) = followed => {
                let is_lost = matches!(**code, Code::Unknown(_)) || !used.shapes.is_empty();
                return if is_lost { otherwise } else { code.clone() };
            }
            (Some(id), _) if let Some(binding) = program.top_level_binding(var) => {
                let is_recursive = matches!(program[id].kind, DefinitionKind::Recursive(_));
                let group = if is_recursive { program[id].bindings() } else { &[] };
                (binding, group, Env::default())
            }
            (None, Some(Bound::Defined(defined)))
                if program.bound_var(defined.binding).is_some() =>
            {
                (defined.binding, defined.group, defined.env.clone())
            }
            _ => return otherwise,
        };
        let generics = &program[var].generics;
        let types: Vec<_> = match used.shapes.is_empty() {
            true => generics.iter().map(|&generic| self.type_variable(generic, env)).collect(),
            false => used.shapes.iter().map(|&shape| self.shape_ty(shape, env)).collect(),
        };
        let mut scope = scope.with_types(generics.iter().copied().zip(types));
        for member in group.iter().filter_map(|member| program.bound_var(member)) {
            let running = env.raising.codes.get(&member).filter(|_| used.shapes.is_empty());
            running
                .into_iter()
                .for_each(|code| scope.raising.codes.insert_mut(member, code.clone()));
        }
        match &program[binding.value].kind {
            ExprKind::Var(alias) if binding.raises.is_none() && self.is_in_sight(var) => {
                deep(|| self.code_of_variable(binding.value, alias, &scope))
            }
            _ => self.function(Some((var, binding)), binding.value, group, scope),
        }
    }

    fn function(
        &mut self,
        named: Option<(VarId, &'p Binding)>,
        value: ExprId,
        group: &'p [Binding],
        env: Env<'p>,
    ) -> Rc<Code<'p>> {
        let code = named.map_or(value, |(_, binding)| self.program.claimed(binding));
        let helpers = self.helpers.clone();
        Rc::new(Code::Function(Box::new(Function { named, code, group, env, helpers })))
    }

    /// Whether the code of a variable may be looked into.
    pub(super) fn is_in_sight(&self, var: VarId) -> bool {
        let definition = self.program[var].definition.map(|id| &self.program[id]);
        definition.is_none_or(|it| it.library || it.span.file == self.raising.home)
    }

    fn call(&mut self, code: &Code<'p>, arguments: &[Argument<'p>], site: Span) {
        match code {
            Code::Callback if self.is_library_watched() => self.raising.deferred += 1,
            Code::Callback => self.may_raise(None, Cause::Unknown(None), site),
            Code::Total(_, count)
                if arguments.len() <= *count
                    && arguments.iter().all(|it| !it.value.ty.callable) => {}
            Code::Total(var, _) => self.may_raise(None, Cause::Unknown(Some(*var)), site),
            Code::Unknown(var) => self.may_raise(None, Cause::Unknown(*var), site),
            Code::Only(var, exceptions) => exceptions
                .iter()
                .for_each(|&it| self.may_raise(Some(it), Cause::Inferred(*var), site)),
            Code::Function(function) => self.call_function(function, arguments, false, site),
            Code::Again(depth) => self.recur(*depth, arguments, site),
            Code::Partial(code, first) => {
                deep(|| self.call(code, &[first, arguments].concat(), site))
            }
            Code::Typed(code, ty) => self.isolated(|this| {
                let mut ty = ty.clone();
                for argument in arguments {
                    if !matches!(ty.payload().kind, TyKind::Function { .. }) {
                        break;
                    }
                    let value =
                        this.assumed(Val { ty: this.parameter_ty(&ty), ..argument.value.clone() });
                    ty = this.result_ty(&ty, &value);
                }
                deep(|| this.call(code, arguments, site))
            }),
        }
    }

    /// With `is_guarded`, it is a guarded function of the library, and its arguments are total.
    fn call_function(
        &mut self,
        function: &Function<'p>,
        arguments: &[Argument<'p>],
        is_guarded: bool,
        site: Span,
    ) {
        let program = self.program;
        let name = function.named.map(|(var, _)| var);
        let global = name.filter(|&var| program[var].definition.is_some());
        // Whatever uses a definition that has an error is blocked, and gets no error on its account.
        if global.and_then(|var| program[var].definition).is_some_and(|id| self.has_failed(id)) {
            return;
        }
        let count = program.spine(function.code).0.len();
        let claim = function.named.filter(|(_, binding)| binding.raises.is_some() && count > 0);
        if arguments.len() < count {
            return;
        }
        if let Some((var, binding)) = claim {
            self.isolated(|this| {
                let (env, _) = this.bind_parameters(function, &arguments[..count], &[]);
                this.raise_as_claimed(var, binding, &env, is_guarded, site);
            });
            if program.is_library(binding) && !is_guarded {
                let callbacks = self.summary(var, count).callbacks;
                let summary = Summary { callbacks, ..Summary::default() };
                self.raise_as_summed_up(var, &summary, function, arguments, site);
            }
        } else {
            let summary = global.map(|var| (var, self.summary(var, arguments.len())));
            // Running it again could only tell more of its own exceptions, or of its callbacks' arguments.
            let is_enough = summary.as_ref().is_some_and(|(var, summary)| {
                let is_library = program.is_library_var(*var);
                let is_walk = is_library && !function.group.is_empty();
                summary.exceptions.is_empty()
                    && !summary.anything
                    && (summary.callbacks.is_empty() || is_walk)
            });
            let is_open = count > 0
                && name.is_none_or(|var| self.is_in_sight(var))
                && (arguments.len() == count || summary.as_ref().is_none_or(|(_, it)| it.anything));
            if is_enough || !is_open || !self.rerun(function, &arguments[..count], site) {
                return match summary {
                    Some((var, it)) => self.raise_as_summed_up(var, &it, function, arguments, site),
                    None => self.may_raise(None, Cause::Unknown(name), site),
                };
            }
        }
        if arguments.len() > count {
            self.may_raise(None, Cause::Returned(name), site);
        }
    }

    fn summary(&mut self, function: VarId, arguments: usize) -> Summary {
        let (program, earlier, own) = (self.program, self.earlier, Some(self.definition));
        let is_total = |var: VarId| program[var].definition != own && earlier.is_total(var);
        self.raising.summaries.of_call(function, arguments, self.raising.home, &is_total)
    }

    fn raise_as_summed_up(
        &mut self,
        var: VarId,
        summary: &Summary,
        function: &Function<'p>,
        arguments: &[Argument<'p>],
        site: Span,
    ) {
        let program = self.program;
        if summary.anything {
            self.may_raise(None, Cause::Unknown(Some(var)), site);
        }
        for &exception in &summary.exceptions {
            let known = (!program.is_local_exception(exception)).then_some(exception);
            self.may_raise(known, Cause::Inferred(var), site);
        }
        for position in self.raising.summaries.compared_generics(var) {
            let ty = self.type_variable(program[var].generics[position], &function.env);
            self.raise_if_functional(&ty, site);
        }
        for &(position, count) in &summary.callbacks {
            self.isolated(|this| this.call_back(&arguments[position], count, site));
        }
    }

    /// A call at some later time, with any arguments that the function's type allows.
    fn call_back(&mut self, callback: &Argument<'p>, count: usize, site: Span) {
        self.forget_fields(Lapse::Function, site);
        let (mut ty, mut arguments) = (callback.value.ty.clone(), Vec::new());
        for _ in 0..count {
            if !matches!(ty.payload().kind, TyKind::Function { .. }) {
                return self.may_raise(None, Cause::Unknown(None), site);
            }
            let value = self.arbitrary(self.parameter_ty(&ty), Span::default());
            ty = self.result_ty(&ty, &value);
            arguments.push(Argument { value, code: Rc::new(Code::Unknown(None)) });
        }
        deep(|| self.call(&callback.code, &arguments, site));
    }
}
