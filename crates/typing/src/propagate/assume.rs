//! The type that each `assume_` tests: the one that its context asks for.

use refrain_diagnostics::deep;
use refrain_ir::{
    Binding, ConstructorId, DefinitionKind, ExprId, ExprKind, Lambda, Node, PatternKind, Shape,
    Type, TypeId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::form::Fixed;
use crate::errors;
use crate::typer::{Checked, Failure, Typer};

/// The types that a node asks of its children.
type Wants = Vec<(ExprId, Option<TypeId>)>;

/// A parameter or a field: its name in the types of later ones, and its own type.
type Position = (Option<VarId>, Option<TypeId>);

impl Typer<'_> {
    pub fn type_assumptions(&mut self, kind: &DefinitionKind) -> Checked<()> {
        let bindings = match kind {
            DefinitionKind::Value(binding) if self.attempt.has_assume => {
                std::slice::from_ref(binding)
            }
            DefinitionKind::Recursive(bindings) if self.attempt.has_assume => bindings,
            _ => return Ok(()),
        };
        for binding in bindings {
            let mut holders = FxHashSet::default();
            self.find_holders(binding.value, &mut holders);
            let pushed = self.push(binding.value, self.wanted_by(binding), &holders);
            // The missing type may be one that a broken definition has lost.
            pushed.map_err(|failure| {
                if self.uses_broken(binding.value) { Failure::Silent } else { failure }
            })?;
        }
        Ok(())
    }

    fn uses_broken(&self, expr: ExprId) -> bool {
        let vars = self.program.mentions(Node::Expr(expr)).vars;
        vars.iter()
            .filter_map(|&var| self.program[var].definition)
            .any(|id| self.program[id].broken)
    }

    fn subexpressions(&self, expr: ExprId) -> Vec<ExprId> {
        let children = self.program.children(Node::Expr(expr)).into_iter();
        children
            .filter_map(|child| if let Node::Expr(child) = child { Some(child) } else { None })
            .collect()
    }

    /// Collects the expressions that are an `assume_` or hold one.
    fn find_holders(&self, expr: ExprId, holders: &mut FxHashSet<ExprId>) {
        let children = self.subexpressions(expr);
        children.iter().for_each(|&child| deep(|| self.find_holders(child, holders)));
        let is_assume = matches!(self.program[expr].kind, ExprKind::Assume { .. });
        if is_assume || children.iter().any(|child| holders.contains(child)) {
            holders.insert(expr);
        }
    }

    fn wanted_by(&self, binding: &Binding) -> Option<TypeId> {
        match self.program[binding.pattern].kind {
            PatternKind::Annotated { ty, .. } => binding.annotation.or(Some(ty)),
            _ => binding.annotation,
        }
    }

    fn push(
        &mut self,
        expr: ExprId,
        wanted: Option<TypeId>,
        holders: &FxHashSet<ExprId>,
    ) -> Checked<()> {
        if !holders.contains(&expr) {
            return Ok(());
        }
        let wanted = wanted.and_then(|ty| self.telling(ty));
        if let ExprKind::Assume { value, .. } = self.program[expr].kind {
            let ty = wanted.ok_or_else(|| errors::assume_without_type(self.program[expr].span))?;
            self.program[expr].kind = ExprKind::Assume { value, ty: self.without_holes(ty) };
        }
        let mut children = self.subexpressions(expr);
        let mut hoisted = Vec::new();
        let wants: FxHashMap<_, _> = self.wants(expr, wanted, &mut hoisted).into_iter().collect();
        children.append(&mut hoisted);
        for child in children {
            deep(|| self.push(child, wants.get(&child).copied().flatten(), holders))?;
        }
        Ok(())
    }

    /// `hoisted` gets the operands of any `assume_` that now run before `expr`.
    fn wants(&mut self, expr: ExprId, wanted: Option<TypeId>, hoisted: &mut Vec<ExprId>) -> Wants {
        use ExprKind::*;
        let all = |exprs: Vec<ExprId>, ty| exprs.into_iter().map(|expr| (expr, ty)).collect();
        match self.program[expr].kind.clone() {
            Let { binding, body } => {
                vec![(binding.value, self.wanted_by(&binding)), (body, wanted)]
            }
            LetRec { bindings, body } => bindings
                .iter()
                .map(|binding| (binding.value, binding.annotation))
                .chain([(body, wanted)])
                .collect(),
            LetException { body, .. } | Ghost(body) => vec![(body, wanted)],
            Sequence(steps) => vec![(steps[steps.len() - 1], wanted)],
            If { then, otherwise, .. } => all(vec![then, otherwise], wanted),
            Match { cases, handlers, .. } => {
                all(cases.iter().chain(&handlers).map(|case| case.body).collect(), wanted)
            }
            Try { body, handlers } => {
                all(handlers.iter().map(|case| case.body).chain([body]).collect(), wanted)
            }
            Annotated { value, ty, .. } => {
                vec![(value, ty.and_then(|ty| self.telling(ty)).or(wanted))]
            }
            Lambda(lambda) => vec![(lambda.body, self.wanted_of_body(&lambda, wanted))],
            Tuple(components) => {
                components.iter().copied().zip(self.parts_of(wanted, components.len())).collect()
            }
            Iarray(elements) | Array(elements) => all(elements, self.parts_of(wanted, 1)[0]),
            SetField { record, constructor, index, value } => {
                let whole = self.type_of(record);
                vec![(
                    value,
                    self.field_type(constructor, index, whole, self.program[record].shape),
                )]
            }
            Construct { constructor, args } => {
                let positions = self.field_positions_at(expr, constructor, &args, wanted);
                self.wants_of_operands(expr, args, &positions, hoisted)
            }
            Apply { callee, args } => {
                let callee = self.callee_type(callee, &args, wanted);
                let positions = self.parameter_positions(callee, args.len());
                self.wants_of_operands(expr, args, &positions, hoisted)
            }
            Primitive { external, args, .. } => {
                let callee = self.instance_type(&external, &args, wanted);
                let positions = self.parameter_positions(callee, args.len());
                self.wants_of_operands(expr, args, &positions, hoisted)
            }
            _ => Vec::new(),
        }
    }

    fn wanted_of_body(&mut self, lambda: &Lambda, wanted: Option<TypeId>) -> Option<TypeId> {
        let own = self.telling(self.program.signature(lambda).1);
        let span = self.program[lambda.body].span;
        let args: Vec<_> =
            lambda.parameters.iter().map(|&parameter| self.read(parameter, span)).collect();
        let Some(call) = wanted.and_then(|ty| self.call_type(ty, &args)) else { return own };
        for (&parameter, arrow) in lambda.parameters.iter().zip(call.arrows) {
            self.attempt.local_types.entry(parameter).or_insert(arrow.parameter);
        }
        own.or(Some(call.result))
    }

    fn parameter_positions(&mut self, mut callee: Option<TypeId>, count: usize) -> Vec<Position> {
        let next = || {
            let arrow = self.arrow_of(callee?)?;
            callee = Some(arrow.result);
            Some((arrow.binder, Some(arrow.parameter)))
        };
        std::iter::from_fn(next).take(count).collect()
    }

    fn field_positions_at(
        &mut self,
        expr: ExprId,
        constructor: ConstructorId,
        args: &[ExprId],
        wanted: Option<TypeId>,
    ) -> Vec<Position> {
        let (owner, shape) = (self.program[constructor].owner, self.program[expr].shape);
        let arguments = self.constructor_arguments(constructor, args, wanted);
        let shapes: Vec<_> = self.head(shape).into_iter().flat_map(Shape::parts).collect();
        let arguments =
            self.or_plain(arguments, &shapes).into_iter().map(|argument| argument.ty).collect();
        let whole = Some(self.ty(Type::Named(owner, arguments)));
        let position = |index: usize| {
            (
                self.program[constructor].fields[index].binder,
                self.field_type(constructor, index, whole, shape),
            )
        };
        (0..args.len()).map(position).collect()
    }

    /// The type of each operand, with the operands before it in place of their names.
    fn wants_of_operands(
        &mut self,
        expr: ExprId,
        args: Vec<ExprId>,
        positions: &[Position],
        hoisted: &mut Vec<ExprId>,
    ) -> Wants {
        let names: FxHashMap<VarId, usize> = positions
            .iter()
            .enumerate()
            .filter_map(|(index, (name, _))| Some(((*name)?, index)))
            .collect();
        let unnamed = |typer: &Self, ty: Option<TypeId>, atoms: &[ExprId]| {
            let mentioned =
                ty.map(|ty| typer.program.mentions(Node::Type(ty)).vars).unwrap_or_default();
            let needed = mentioned.into_iter().filter_map(|var| names.get(&var).copied());
            needed.filter(|&index| typer.atom_of(atoms[index]).is_none()).min()
        };
        let waits = |(&arg, &(_, ty)): (&ExprId, &Position)| match self.program[arg].kind {
            ExprKind::Assume { .. } => unnamed(self, ty, &args),
            _ => None,
        };
        let waiting: Vec<_> = args.iter().zip(positions).map(waits).collect();
        let atoms = match waiting.iter().flatten().min() {
            Some(&first) => self.name_operands(expr, args.clone(), first, &waiting, hoisted),
            None => args.clone(),
        };
        let (mut wants, mut fixed) = (Wants::new(), Fixed::new());
        for (index, &(name, ty)) in positions.iter().enumerate() {
            // An operand that now runs early cannot mention the ones that are named after it.
            let visible = if atoms[index] == args[index] { &atoms } else { &args };
            let ty = ty.filter(|_| unnamed(self, ty, visible).is_none());
            wants.push((args[index], ty.map(|ty| self.fix(&fixed, ty))));
            fixed.extend(name.zip(self.atom_of(atoms[index])));
        }
        wants
    }

    /// Binds the operands from `first` on to variables, in the order that they run. The test of an
    /// `assume_` that is `waiting` for another operand stays behind, until that one has its value.
    fn name_operands(
        &mut self,
        expr: ExprId,
        mut args: Vec<ExprId>,
        first: usize,
        waiting: &[Option<usize>],
        hoisted: &mut Vec<ExprId>,
    ) -> Vec<ExprId> {
        let mut temporaries = Vec::new();
        for (index, arg) in args.iter_mut().enumerate().skip(first).rev() {
            match self.program[*arg].kind {
                ExprKind::Assume { value, ty }
                    if waiting.get(index).is_some_and(Option::is_some) =>
                {
                    hoisted.push(value);
                    self.program[*arg].kind =
                        ExprKind::Assume { value: self.atom(value, &mut temporaries), ty };
                }
                _ => *arg = self.atom(*arg, &mut temporaries),
            }
        }
        let call = self.repeat(expr);
        if let ExprKind::Apply { args: old, .. }
        | ExprKind::Primitive { args: old, .. }
        | ExprKind::Construct { args: old, .. } = &mut self.program[call].kind
        {
            old.clone_from(&args);
        }
        let whole = self.with_temporaries(temporaries, call);
        self.program[expr] = self.program[whole].clone();
        args
    }
}
