//! Binding variables and using them.

use std::rc::Rc;

use refrain_diagnostics::Span;
use refrain_ir::{Binding, DefinitionKind, ExprId, ExprKind, Instance, Node, PatternKind, VarId};
use refrain_logic::Term;

use super::sorts::Meaning;
use super::ty::{Bound, Defined};
use super::{Env, Executor, Note, Stance, Ty, Val};

impl<'p> Executor<'p> {
    /// From here on reports call the value by this name, if it is one that the user wrote.
    pub(super) fn named(&self, var: VarId, value: Val<'p>) -> Val<'p> {
        let var = &self.program[var];
        if var.name.is_empty() { value } else { Val { source: var.span, ..value } }
    }

    /// `site` is the `let` expression, if the binding is local.
    pub(super) fn binding(
        &mut self,
        binding: &'p Binding,
        env: &Env<'p>,
        site: Option<ExprId>,
    ) -> Env<'p> {
        let program = self.program;
        self.check_stand_in(binding, env);
        if let Some(var) =
            program.bound_var(binding).filter(|_| program.lambda(binding.value).is_some())
        {
            return self.functions(&[(var, binding)], &[], env);
        }
        let ty = binding.annotation.map(|ty| self.annotation(ty, env));
        let value =
            self.watch_value(binding, env, |this, env| this.expr(binding.value, env, ty.as_ref()));
        let value = if ty.is_some() { self.relied_on(value) } else { value };
        let mut inner = env.clone();
        let matches = self.pattern(binding.pattern, value, &mut inner);
        match site {
            Some(site) => self.survive(site, matches),
            None => self.learn(matches),
        }
        // What a container is made with is not what it holds.
        let is_shown = |&var: &VarId| {
            !program[var].name.is_empty() && self.modes.cells.container(var).is_none()
        };
        if let Some(var) = program.bound_var(binding).filter(is_shown) {
            self.note(|| Note::Equation(var, program[binding.value].span));
        } else if matches!(
            program[binding.pattern].kind,
            PatternKind::Tuple(_) | PatternKind::Construct { .. }
        ) {
            let (value, pattern) = (program[binding.value].span, program[binding.pattern].span);
            self.note(|| Note::Matches { value, pattern });
        }
        for var in program.bound_vars(binding.pattern) {
            if program[var].generics.is_empty() && program[var].definition.is_none() {
                continue;
            }
            let Bound::Value(value) = inner.vars[&var].clone() else {
                unreachable!("a pattern binds values")
            };
            let declared =
                program[var].declared.expect("a generalised or top-level variable has a type");
            if self.is_checking() && binding.annotation != Some(declared) {
                let ty = self.annotation(declared, env);
                self.check(value.clone(), &ty, self.span(binding.value));
            }
            let defined = Defined { binding, group: &[], env: env.clone(), identity: value.term };
            inner.vars.insert_mut(var, Bound::Defined(Rc::new(defined)));
        }
        self.with_code(binding, inner)
    }

    pub(super) fn recursive_bindings(&mut self, group: &'p [Binding], env: &Env<'p>) -> Env<'p> {
        let members: Vec<_> =
            group.iter().filter_map(|b| Some((self.program.bound_var(b)?, b))).collect();
        self.functions(&members, group, env)
    }

    /// Binds named functions, and checks them. `group` is empty unless they are recursive.
    fn functions(
        &mut self,
        members: &[(VarId, &'p Binding)],
        group: &'p [Binding],
        env: &Env<'p>,
    ) -> Env<'p> {
        let mut outer = env.clone();
        for &(var, binding) in members {
            if binding.annotation.is_none() && self.program[var].definition.is_none() {
                self.guess_signature(binding.value, &self.program[var].generics, &mut outer);
            }
        }
        let inner = self.with_functions(members, group, &outer);
        if self.is_checking() {
            let scope = if group.is_empty() { &outer } else { &inner };
            self.recurring(group, |this| {
                for &(var, binding) in members {
                    this.named_function(var, binding, group, scope);
                }
            });
        }
        inner
    }

    fn with_functions(
        &mut self,
        members: &[(VarId, &'p Binding)],
        group: &'p [Binding],
        env: &Env<'p>,
    ) -> Env<'p> {
        let mut inner = env.clone();
        for &(var, binding) in
            members.iter().filter(|(var, _)| self.program[*var].definition.is_none())
        {
            let sort = self.shape_ty(self.program[var].shape, env).sort;
            let identity = self.closure_term(binding.value, true, group, env, sort);
            let defined = Defined { binding, group, env: env.clone(), identity };
            inner.vars.insert_mut(var, Bound::Defined(Rc::new(defined)));
        }
        inner
    }

    /// The scope of the bodies of a recursive group.
    pub(super) fn with_group(&mut self, group: &'p [Binding], env: &Env<'p>) -> Env<'p> {
        let members: Vec<_> =
            group.iter().filter_map(|b| Some((self.program.bound_var(b)?, b))).collect();
        self.with_functions(&members, group, env)
    }

    pub(super) fn variable(
        &mut self,
        instance: &Instance,
        env: &Env<'p>,
        expected: Option<&Ty<'p>>,
        site: Span,
    ) -> Val<'p> {
        let types = self.instantiate(instance, env, &[], expected);
        self.variable_at(instance.var, types, env, site)
    }

    /// The value of a variable, with these types for its generics.
    pub(super) fn variable_at(
        &mut self,
        var: VarId,
        types: Vec<Ty<'p>>,
        env: &Env<'p>,
        site: Span,
    ) -> Val<'p> {
        let program = self.program;
        self.note_use(var, &types);
        let sorts: Vec<_> = types.iter().map(|ty| ty.sort).collect();
        let at_types =
            |env: &Env<'p>| env.with_types(program[var].generics.iter().copied().zip(types));
        let (binding, group, scope, identity) = match (program[var].definition, env.vars.get(&var))
        {
            (Some(definition), _) => {
                let (binding, group) = match &program[definition].kind {
                    DefinitionKind::Recursive(group) => {
                        (program.top_level_binding(var), &group[..])
                    }
                    _ => (program[definition].bindings().first(), &[][..]),
                };
                (
                    binding.expect("a top-level variable has a binding"),
                    group,
                    at_types(&Env::default()),
                    None,
                )
            }
            (None, Some(Bound::Defined(defined))) => {
                (defined.binding, defined.group, at_types(&defined.env), Some(defined.identity))
            }
            (None, Some(Bound::Value(value))) => {
                return Val { ty: self.seen(&value.ty), ..value.clone() };
            }
            (None, Some(Bound::Delayed(expr, env))) => {
                return self.trusting(|this| this.expr(*expr, env, None));
            }
            (None, None) => panic!("`{}` is not in scope", program[var].name),
        };

        let ty = self.declared_ty(var, binding, &scope);
        let is_function =
            program.bound_var(binding).is_some() && program.lambda(binding.value).is_some();
        let term = match identity {
            _ if is_function => {
                self.closure(binding.value, Some((var, binding)), group, &scope, ty.sort)
            }
            None => self.global_value(var, binding, sorts, &scope, ty.sort),
            Some(_)
                if program.bound_var(binding).is_some()
                    && self.is_syntactic_value(binding.value) =>
            {
                self.with_stance(Stance::Unfolding, true, |this| {
                    this.expr(binding.value, &scope, None).term
                })
            }
            Some(identity) => {
                self.uninterpreted(Meaning::Variable(var, sorts), &[identity], ty.sort)
            }
        };
        let source = if program[self.definition].is_inclusion { program[var].span } else { site };
        self.assumed(Val { term, ty, source })
    }

    pub(super) fn declared_ty(&mut self, var: VarId, binding: &Binding, scope: &Env<'p>) -> Ty<'p> {
        let program = self.program;
        let signature =
            program.lambda(binding.value).filter(|_| program.bound_var(binding).is_some());
        let written = signature.map(|lambda| binding.annotation.unwrap_or(lambda.signature));
        let ty = self.written_ty(written.or(program[var].declared).expect("it has a type"), scope);
        let has_failed =
            |this: &Self| program[var].definition.is_some_and(|id| this.has_failed(id));
        if self.stance == Stance::Unfolding && has_failed(self) {
            // A failed definition's refinement is known only to the definitions that name it.
            return self.erase(&ty);
        }
        // A refinement of a recursive function as a whole is not proved until its body is.
        let is_own = program[var].definition == Some(self.definition) || self.is_being_defined(var);
        if is_own { ty.payload().clone() } else { ty }
    }

    pub(super) fn has_failed(&self, definition: refrain_ir::DefId) -> bool {
        definition != self.definition && self.earlier.has_failed(definition)
    }

    fn is_being_defined(&self, var: VarId) -> bool {
        let is_it = |binding| self.program.bound_var(binding) == Some(var);
        self.measures.iter().any(|own| own.function == var || own.group.iter().any(is_it))
    }

    /// Whether evaluating it again gives the same value and does nothing.
    fn is_syntactic_value(&self, value: ExprId) -> bool {
        let program = self.program;
        let mut pending = vec![value];
        while let Some(id) = pending.pop() {
            match &program[id].kind {
                ExprKind::Var(_) | ExprKind::Constant(_) | ExprKind::Lambda(_) => {}
                ExprKind::Annotated { value, .. } => pending.push(*value),
                ExprKind::Tuple(parts) | ExprKind::Iarray(parts) => pending.extend(parts),
                ExprKind::Construct { constructor, args }
                    if program[program[*constructor].owner].logical
                        && !program[*constructor].has_mutable_field() =>
                {
                    pending.extend(args);
                }
                _ => return false,
            }
        }
        true
    }

    /// A closure is its code, its types and the values that it captures.
    pub(super) fn closure_term(
        &mut self,
        lambda: ExprId,
        is_named: bool,
        group: &[Binding],
        env: &Env<'p>,
        sort: refrain_logic::Sort,
    ) -> Term {
        let captured = self.captured_by(lambda, group);
        let value = |var: &VarId| match &env.vars[var] {
            Bound::Value(value) => value.term,
            Bound::Defined(defined) => defined.identity,
            Bound::Delayed(expr, env) => self.trusting(|this| this.expr(*expr, env, None).term),
        };
        let mut values: Vec<_> = captured.iter().map(value).collect();
        values.extend(captured.iter().filter_map(|var| env.contents.get(var)));
        let code = self.codes.representative(self.program, self.modes, lambda, is_named);
        let meaning = match code {
            None => Meaning::Function(
                lambda,
                env.types.iter().map(|(&var, ty)| (var, ty.sort)).collect(),
            ),
            Some(code) => Meaning::Lambda(code),
        };
        self.uninterpreted(meaning, &values, sort)
    }

    pub(super) fn captured_by(&mut self, lambda: ExprId, group: &[Binding]) -> Rc<[VarId]> {
        let program = self.program;
        let find = || {
            let own: Vec<_> =
                group.iter().filter_map(|binding| program.bound_var(binding)).collect();
            let others = group.iter().map(|binding| binding.value).filter(|&other| other != lambda);
            let mentioned =
                others.chain([lambda]).flat_map(|code| program.mentions(Node::Expr(code)).vars);
            mentioned
                .filter(|var| program[*var].definition.is_none() && !own.contains(var))
                .collect()
        };
        self.captured.entry(lambda).or_insert_with(find).clone()
    }
}
